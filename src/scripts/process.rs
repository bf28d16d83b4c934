//! The server's side of one worker process: starting it, asking it, and replacing it once it is lost.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout;

use super::protocol::{Cause, Failure, GREETING, Reply, Request, Task, WORKER_ARGUMENT, encode};

const START_TIME: Duration = Duration::from_secs(5);
/// How long past a call's time limit a silent worker is waited for. A running worker reports the overrun itself.
const GRACE: Duration = Duration::from_millis(1500);
/// The largest reply that is read from a worker: more than a state's views for 16 seats, each at its limit.
const MAX_REPLY_BYTES: u32 = 16 << 20;
/// How often a request is sent when its worker is ended by something other than the script.
const ATTEMPTS: usize = 4;

/// Whether this program may be started as a worker. One that does not expect it would run its `main` a second time.
static MAY_START_WORKERS: AtomicBool = AtomicBool::new(false);

pub(super) fn allow_workers() {
    MAY_START_WORKERS.store(true, Relaxed);
}

/// A worker's answers to one request, up to its first failure.
#[derive(Default)]
pub(super) struct Response {
    pub(super) answers: Vec<String>,
    pub(super) failure: Option<Failure>,
    /// How long the worker took over the request.
    pub(super) time: Duration,
    /// The function that the worker said it had entered last.
    function: String,
}

/// A worker process, which is started when it is needed. On Linux it ends with the thread that started it.
pub(super) struct Worker {
    // First, since it has to be dropped before its runtime.
    process: Option<Process>,
    /// The runtime that gives the worker's pipes their timeouts.
    runtime: Runtime,
}

impl Worker {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self { process: None, runtime: Builder::new_current_thread().enable_all().build()? })
    }

    /// Sends one request to the worker, again if the worker is lost. An error is the system's, and never the script's.
    pub(super) fn ask(&mut self, request: Request, task: &Task, source: &str, log: fn(&str)) -> io::Result<Response> {
        let slot = &mut self.process;
        self.runtime.block_on(async {
            for attempt in 0..ATTEMPTS {
                let mut process = slot.take().map_or_else(Process::start, Ok)?;
                let request = Request { is_traced: request.is_traced || attempt > 0, ..request };
                let mut response = Response::default();
                let asked = process.ask(request, task, source, &mut response, log).await;
                if let Ok(Next::Request) = asked {
                    *slot = Some(process);
                    return Ok(response);
                }
                let status = process.end().await?;
                if asked.is_ok() {
                    return Ok(response);
                }
                if request.is_traced && process.has_greeted && !was_ended_from_outside(status) {
                    let (function, cause) = (response.function.clone(), Cause::Crash(status.to_string()));
                    return Ok(Response { failure: Some(Failure { function, stack: Vec::new(), cause }), ..response });
                }
                tracing::warn!(%status, "a script worker was lost, and its call goes to a new one");
            }
            Err(io::Error::other(format!("{ATTEMPTS} in a row have ended or stopped")))
        })
    }

    /// Sends several encoded requests in one write, which saves switching between the processes. It gives `None` for
    /// one that has to be asked again by itself, and leaves out those after a lost worker.
    pub(super) fn ask_together(
        &mut self,
        messages: &[u8],
        count: usize,
        time: Duration,
        log: fn(&str),
    ) -> Vec<Option<Response>> {
        let (slot, mut responses) = (&mut self.process, Vec::with_capacity(count));
        self.runtime.block_on(async {
            let Some(Process { requests, replies, .. }) = slot else { return };
            let read = async {
                while responses.len() < count {
                    let mut response = Response::default();
                    let next = read_response(replies, time + GRACE, &mut response, log).await?;
                    responses.push((next != Next::Source).then_some(response));
                    if next == Next::Exit {
                        return Err(io::ErrorKind::UnexpectedEof.into());
                    }
                }
                Ok(())
            };
            if tokio::try_join!(requests.write_all(messages), read).is_err()
                && let Some(mut process) = slot.take()
            {
                let _ = process.end().await;
            }
        });
        responses
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = self.runtime.block_on(process.end());
        }
    }
}

/// Whether the signal is one that an operator or the kernel sends: SIGHUP, SIGINT, SIGKILL or SIGTERM.
fn was_ended_from_outside(_status: ExitStatus) -> bool {
    #[cfg(unix)]
    return matches!(std::os::unix::process::ExitStatusExt::signal(&_status), Some(1 | 2 | 9 | 15));
    #[cfg(not(unix))]
    false
}

/// What a worker expects once it has answered.
#[derive(PartialEq)]
enum Next {
    Request,
    Source,
    Exit,
}

struct Process {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    has_greeted: bool,
}

impl Process {
    fn start() -> io::Result<Self> {
        if !MAY_START_WORKERS.load(Relaxed) {
            return Err(io::Error::other("this program's `main` has to call `turnkeep::init_script_workers` first"));
        }
        // That link is this very program, even after an upgrade has replaced its file.
        let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
        let mut command = Command::new(program);
        #[cfg(unix)]
        command.arg0("turnkeep");
        command.arg(WORKER_ARGUMENT).env_clear().env("TZ", "UTC").kill_on_drop(true);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (requests, replies) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        Ok(Self { child, requests, replies: BufReader::with_capacity(64 << 10, replies), has_greeted: false })
    }

    async fn end(&mut self) -> io::Result<ExitStatus> {
        let _ = self.child.start_kill();
        self.child.wait().await
    }

    async fn ask(
        &mut self,
        request: Request<'_>,
        task: &Task<'_>,
        source: &str,
        response: &mut Response,
        log: fn(&str),
    ) -> io::Result<Next> {
        while !self.has_greeted {
            let mut line = Vec::new();
            if timeout(START_TIME, self.replies.read_until(b'\n', &mut line)).await?? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            self.has_greeted = line.ends_with(GREETING.as_bytes());
        }
        match self.exchange(request, task, response, log).await? {
            Next::Source => self.exchange(Request { source: Some(source), ..request }, task, response, log).await,
            next => Ok(next),
        }
    }

    async fn exchange(
        &mut self,
        request: Request<'_>,
        task: &Task<'_>,
        response: &mut Response,
        log: fn(&str),
    ) -> io::Result<Next> {
        // Loading has as much time as a call.
        let calls = 1 + u32::from(request.source.is_some());
        let patience = calls * request.purpose.limits(request.script.edition).time + GRACE;
        timeout(patience, self.requests.write_all(&encode(&(request, task)))).await??;
        read_response(&mut self.replies, patience, response, log).await
    }
}

/// Reads the replies to one request, each within `patience`.
async fn read_response(
    replies: &mut BufReader<ChildStdout>,
    patience: Duration,
    response: &mut Response,
    log: fn(&str),
) -> io::Result<Next> {
    loop {
        let reply = timeout(patience, read_reply(replies)).await??;
        match postcard::from_bytes(&reply).map_err(io::Error::other)? {
            Reply::Answer(text) => response.answers.push(text.into()),
            Reply::Failed(failure) => response.failure = Some(failure),
            Reply::Logged(line) => log(line),
            Reply::Entered(function) => response.function = function.into(),
            Reply::NotBegun => return Ok(Next::Source),
            ref last @ (Reply::Done(time) | Reply::Exiting(time)) => {
                response.time = time;
                return Ok(if let Reply::Done(_) = last { Next::Request } else { Next::Exit });
            }
        }
    }
}

async fn read_reply(replies: &mut BufReader<ChildStdout>) -> io::Result<Vec<u8>> {
    let length = replies.read_u32_le().await?;
    if length > MAX_REPLY_BYTES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut reply = vec![0; length as usize];
    replies.read_exact(&mut reply).await.map(|_| reply)
}
