//! Stands between a server and its database, and fails as a network does.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone, Copy, Default)]
pub enum Fault {
    #[default]
    None,
    /// Once, cuts the connection in place of passing on an answer that holds these bytes.
    CutAt(&'static [u8]),
    /// Passes nothing on, and closes nothing.
    Silence,
}

pub struct Relay {
    pub url: String,
    fault: Arc<Mutex<Fault>>,
}

impl Relay {
    pub fn before(database: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let target = database.split(['@', '/']).nth(3).unwrap().to_owned();
        let url = database.replace(&target, &listener.local_addr().unwrap().to_string()) + "?sslmode=disable";
        let fault = Arc::<Mutex<Fault>>::default();
        let shared = fault.clone();
        std::thread::spawn(move || {
            for near in listener.incoming().map(Result::unwrap) {
                let far = TcpStream::connect(&target).unwrap();
                for (from, to, is_answer) in [(&near, &far, false), (&far, &near, true)] {
                    let (from, to, fault) = (from.try_clone().unwrap(), to.try_clone().unwrap(), shared.clone());
                    std::thread::spawn(move || pass_on(from, to, is_answer, &fault));
                }
            }
        });
        Self { url, fault }
    }

    pub fn set(&self, fault: Fault) {
        *self.fault.lock().unwrap() = fault;
    }
}

fn pass_on(mut from: TcpStream, mut to: TcpStream, is_answer: bool, fault: &Mutex<Fault>) {
    let mut buffer = [0; 16_384];
    let _ = to.set_nodelay(true);
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        let (bytes, mut fault) = (&buffer[..length], fault.lock().unwrap());
        match *fault {
            Fault::CutAt(sign) if is_answer && bytes.windows(sign.len()).any(|window| window == sign) => {
                *fault = Fault::None;
                break;
            }
            Fault::Silence => {}
            _ => drop(to.write_all(bytes)),
        }
    }
    let _ = to.shutdown(Shutdown::Both);
}
