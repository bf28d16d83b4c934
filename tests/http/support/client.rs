//! A client that talks to the server as curl would.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::ops::Index;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request, Response};

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    /// The objects of a body of JSON lines.
    pub fn lines(&self) -> Vec<Value> {
        assert_eq!((self.status, self.header("content-type")), (200, "application/x-ndjson"), "{}", self.body);
        self.body.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        assert!(matches!(self.status, 200 | 201), "{} {}", self.status, self.body);
        self.json()
    }

    #[track_caller]
    pub fn problem(&self, status: u16, code: &str, mentions: &str) -> Value {
        assert_eq!((self.status, self.header("content-type")), (status, "application/problem+json"), "{}", self.body);
        let problem = self.json();
        assert_eq!((&problem["status"], text(&problem["code"])), (&json!(status), code), "{problem}");
        assert!(text(&problem["detail"]).contains(mentions), "{problem} does not mention {mentions}");
        problem
    }
}

#[derive(Clone)]
pub struct Client {
    agent: ureq::Agent,
    address: Arc<Mutex<SocketAddr>>,
    headers: Vec<(String, String)>,
}

impl Client {
    pub fn new(address: SocketAddr) -> Self {
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        let agent = config.timeout_global(Some(std::time::Duration::from_secs(90))).build().into();
        Self { agent, address: Arc::new(address.into()), headers: Vec::new() }
    }

    pub fn address(&self) -> SocketAddr {
        *self.address.lock().unwrap()
    }

    pub fn redirect_to(&self, address: SocketAddr) {
        *self.address.lock().unwrap() = address;
    }

    /// The same headers, to another server.
    pub fn at(&self, address: SocketAddr) -> Self {
        Self { address: Arc::new(address.into()), ..self.clone() }
    }

    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.retain(|(other, _)| other != name);
        client.headers.push((name.into(), value.into()));
        client
    }

    pub fn with_token(&self, token: &str) -> Self {
        self.with_header("authorization", &format!("Bearer {token}"))
    }

    pub fn open(&self, method: &str, path: &str, body: &[u8]) -> Result<Response<ureq::Body>, ureq::Error> {
        let request = Request::builder().method(method).uri(format!("http://{}{path}", self.address()));
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        match method {
            "POST" if self.headers.iter().any(|(name, _)| name == "content-type") => {
                self.agent.run(request.body(body)?)
            }
            "POST" | "PATCH" | "PUT" => {
                self.agent.run(request.header("content-type", "application/x-www-form-urlencoded").body(body)?)
            }
            _ => self.agent.run(request.body(())?),
        }
    }

    pub fn try_send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Result<Reply, ureq::Error> {
        let (head, body) = self.open(method, path, body.as_ref())?.into_parts();
        Ok(Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            body: body.into_with_config().read_to_vec().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())?,
        })
    }

    pub fn send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Reply {
        self.try_send(method, path, body).unwrap()
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "")
    }

    /// The value of a series, named without its prefix.
    pub fn metric(&self, name: &str) -> usize {
        let metrics = self.get("/metrics").body;
        metrics.lines().find_map(|line| line.strip_prefix(&format!("turnkeep_{name} "))).unwrap().parse().unwrap()
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", path, body.to_string())
    }

    pub fn patch(&self, path: &str, body: Value) -> Reply {
        self.send("PATCH", path, body.to_string())
    }

    /// Gives the status.
    pub fn delete(&self, path: &str) -> u16 {
        self.send("DELETE", path, "").status
    }

    /// Every item of a list, in pages of `limit`.
    pub fn items(&self, path: &str, limit: usize) -> Vec<Value> {
        let first_page = format!("{path}{}limit={limit}", if path.contains('?') { '&' } else { '?' });
        let (mut items, mut path) = (Vec::new(), first_page.clone());
        loop {
            let page = self.get(&path).ok();
            items.extend(page["items"].as_array().unwrap().iter().cloned());
            let Some(cursor) = page["next_cursor"].as_str() else { return items };
            path = format!("{first_page}&cursor={cursor}");
        }
    }

    /// Opens an event stream now, and gives each event's game as it comes.
    pub fn stream(&self, path: &str) -> impl Iterator<Item = Value> + use<> {
        let response = self.open("GET", path, &[]).unwrap();
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        let mut id = String::new();
        BufReader::new(response.into_body().into_reader()).lines().map_while(Result::ok).filter_map(move |line| {
            if let Some(rest) = line.strip_prefix("id: ") {
                id = rest.into();
            }
            let game: Value = serde_json::from_str(line.strip_prefix("data: ")?).unwrap();
            assert_eq!(game["version"].to_string(), id);
            Some(game)
        })
    }

    /// A new player's client and id.
    pub fn player(&self, name: &str) -> (Self, String) {
        let player = self.post("/v1/players", json!({"name": name})).ok();
        (self.with_token(text(&player["token"])), text(&player["id"]).into())
    }

    pub fn game(&self, request: Value) -> Game {
        self.seat_in(self.post("/v1/games", request).ok())
    }

    /// The game in an answer that gave this client a seat.
    pub fn seat_in(&self, now: Value) -> Game {
        let player = now["token"].as_str().map_or_else(|| self.clone(), |token| self.with_token(token));
        Game { player, path: format!("/v1/games/{}", text(&now["id"])), now }
    }

    pub fn twenty48(&self, side: u32) -> Game {
        self.game(json!({"kind": "2048", "options": {"width": side, "height": side}}))
    }
}

/// A game as one player last saw it.
#[derive(Clone)]
pub struct Game {
    pub player: Client,
    pub path: String,
    pub now: Value,
}

impl Game {
    pub fn attempt(&self, action: &str, body: Value) -> Reply {
        self.player.post(&format!("{}/{action}", self.path), body)
    }

    #[track_caller]
    pub fn act(&mut self, action: &str, body: Value) -> &Value {
        self.now = self.attempt(action, body).ok();
        &self.now
    }

    pub fn get(&self, rest: &str) -> Reply {
        self.player.get(&format!("{}{rest}", self.path))
    }

    pub fn fetch(&mut self) -> &Value {
        self.now = self.get("").ok();
        &self.now
    }

    pub fn version(&self) -> u64 {
        self["version"].as_u64().unwrap()
    }

    /// One of the legal moves, and not always the same.
    pub fn some_move(&self) -> Value {
        let moves = self["legal_moves"].as_array().unwrap();
        moves[self.version() as usize * 7 / 3 % moves.len()].clone()
    }

    #[track_caller]
    pub fn step(&mut self) -> &Value {
        self.act("moves", json!({"move": self.some_move()}))
    }

    pub fn play_out(mut self) -> Self {
        while self["status"] == "active" {
            self.step();
        }
        self
    }

    #[track_caller]
    pub fn assert_verifies(&self) {
        let (holds, output) = super::turnkeep(&["verify", "-"], self.get("/replay").body.as_bytes());
        assert!(holds, "{output}");
    }
}

impl Index<&str> for Game {
    type Output = Value;

    fn index(&self, field: &str) -> &Value {
        &self.now[field]
    }
}
