//! The `turnkeep` binary, in a process of its own.

use std::io::{BufRead, BufReader, Write};
use std::ops::Deref;
use std::process::{Child, Command, Stdio};

use super::Client;

pub const BINARY: &str = env!("CARGO_BIN_EXE_turnkeep");

/// Runs a command to its end, and gives whether it succeeded and all that it printed.
pub fn turnkeep(arguments: &[&str], input: &[u8]) -> (bool, String) {
    let mut child = Command::new(BINARY)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// `turnkeep serve` in a process of its own, which is killed when this is dropped.
pub struct Process {
    pub child: Child,
    client: Client,
}

impl Process {
    pub fn serve(database: &str, flags: &[&str]) -> Self {
        Self::spawn(Command::new(BINARY).args(["serve", "--bind", "127.0.0.1:0", "--database", database]).args(flags))
    }

    pub fn spawn(command: &mut Command) -> Self {
        Self::try_spawn(command).expect("the server did not start")
    }

    /// Gives the standard error, if that is piped, of a server that does not start.
    pub fn try_spawn(command: &mut Command) -> Result<Self, String> {
        let mut child = command
            .env("TURNKEEP_RATE_LIMIT", "0")
            .env("TURNKEEP_PUBLIC_METRICS", "true")
            .env("TURNKEEP_LOG_LEVEL", "error")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut banner = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut banner).unwrap();
        let Some(url) = banner.split("http://").nth(1) else {
            return Err(String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap());
        };
        let address = url.trim_end().split('"').next().unwrap().parse().unwrap();
        Ok(Self { child, client: Client::new(address) })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Deref for Process {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}
