//! A webhook's receiver on loopback, which checks each signature and answers as it is told.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ring::hmac;
use serde_json::Value;

const KEY: &[u8] = b"the key of these tests' webhooks";

pub fn secret() -> String {
    format!("whsec_{}", STANDARD.encode(KEY))
}

#[derive(Clone, Copy)]
pub enum Answer {
    Status(u16),
    Silence,
    /// A success whose body never ends.
    Flood,
}

#[derive(Debug, PartialEq)]
pub struct Received {
    pub id: String,
    pub event: Value,
}

pub struct Receiver {
    pub url: String,
    answer: Arc<Mutex<Answer>>,
    received: mpsc::Receiver<Result<Received, String>>,
}

impl Receiver {
    pub fn start(first_answer: Answer) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/hook", listener.local_addr().unwrap());
        let (answer, (sender, received)) = (Arc::new(Mutex::new(first_answer)), mpsc::channel());
        let present = answer.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (answer, sender) = (*present.lock().unwrap(), sender.clone());
                std::thread::spawn(move || serve(stream, answer, &sender));
            }
        });
        Self { url, answer, received }
    }

    pub fn answer(&self, answer: Answer) {
        *self.answer.lock().unwrap() = answer;
    }

    #[track_caller]
    pub fn next(&self) -> Received {
        self.received.recv_timeout(Duration::from_secs(60)).unwrap().unwrap()
    }

    /// All that arrives before it has been quiet for this many seconds.
    pub fn rest(&self, seconds: u64) -> Vec<Received> {
        std::iter::from_fn(|| self.received.recv_timeout(Duration::from_secs(seconds)).ok())
            .map(Result::unwrap)
            .collect()
    }
}

fn serve(mut stream: TcpStream, answer: Answer, sender: &Sender<Result<Received, String>>) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name| head.iter().find_map(|line| line.strip_prefix(&format!("{name}: "))).unwrap_or_default();
    let mut body = String::new();
    reader.by_ref().take(header("content-length").parse().unwrap_or(0)).read_to_string(&mut body)?;
    let signed = format!("{}.{}.{body}", header("webhook-id"), header("webhook-timestamp"));
    let signature = STANDARD.encode(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, KEY), signed.as_bytes()));
    let is_sound = header("webhook-signature") == format!("v1,{signature}") && head[0] == "POST /hook HTTP/1.1";
    let received = || Received { id: header("webhook-id").into(), event: serde_json::from_str(&body).unwrap() };
    let _ = sender.send(is_sound.then(received).ok_or_else(|| format!("{head:?} {body}")));
    match answer {
        Answer::Status(status) => {
            write!(
                stream,
                "HTTP/1.1 {status} X\r\nlocation: /elsewhere\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"
            )
        }
        Answer::Silence => reader.read(&mut [0]).map(drop),
        Answer::Flood => {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            std::io::copy(&mut std::io::repeat(b'x'), &mut stream).map(drop)
        }
    }
}
