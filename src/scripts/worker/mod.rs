//! A worker process: it reads requests from its standard input until that ends, and runs scripts for them.

#[cfg(target_os = "linux")]
mod confinement;
mod host;
mod quickjs;
mod tasks;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::time::Duration;

use super::protocol::{Edition, GREETING, Purpose, Reply, Request};

/// The size of the script thread's stack: room for the deepest script, and for the frames around it.
const STACK_BYTES: usize = Purpose::Replay.limits(Edition::NEWEST).stack_bytes + (4 << 20);
/// The time after which no more of a group's requests are begun, so that a slow one delays the others only once.
const GROUP_TIME: Duration = Duration::from_millis(10);
const CLOCK_INTERVAL: Duration = Duration::from_millis(100);

pub(super) fn run() -> ! {
    std::process::exit(serve().is_err().into())
}

fn serve() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    confinement::detach();
    // The lock is kept, so that no other thread of the program prints among the replies.
    let mut output = io::stdout().lock();
    output.write_all(GREETING.as_bytes())?;
    // Rust's own standard output would split a reply at each newline.
    #[cfg(unix)]
    host::init(File::from(std::os::fd::AsFd::as_fd(&output).try_clone_to_owned()?));
    #[cfg(windows)]
    host::init(File::from(std::os::windows::io::AsHandle::as_handle(&output).try_clone_to_owned()?));
    let scripts = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(answer_requests)?;
    while !scripts.is_finished() {
        std::thread::sleep(CLOCK_INTERVAL);
        host::call().exit_if_stuck();
    }
    Err(io::ErrorKind::UnexpectedEof.into())
}

fn answer_requests() -> io::Result<()> {
    let mut input = BufReader::with_capacity(64 << 10, io::stdin().lock());
    let mut scripts = tasks::Scripts::new();
    #[cfg(target_os = "linux")]
    confinement::restrict_system_calls();
    let mut spent = Duration::ZERO;
    loop {
        // Requests that came in one write get their replies in one.
        if input.buffer().is_empty() {
            host::call().flush();
            spent = Duration::ZERO;
        }
        let mut length = [0; 4];
        input.read_exact(&mut length)?;
        let mut message = vec![0; u32::from_le_bytes(length) as usize];
        input.read_exact(&mut message)?;
        let (request, task): (Request, _) = postcard::from_bytes(&message).map_err(io::Error::other)?;
        if request.can_wait && spent > GROUP_TIME {
            host::call().end(&Reply::NotBegun);
        } else {
            spent += scripts.answer(&request, &task);
        }
    }
}
