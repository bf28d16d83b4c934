//! `/mcp`, as a client of the Model Context Protocol meets it.

mod limits;
mod protocol;
mod tables;
mod tools;

use serde_json::{Value, json};

use crate::support::{Client, Reply, text};

fn speaking_mcp(client: &Client) -> Client {
    client
        .with_header("content-type", "application/json")
        .with_header("accept", "application/json, text/event-stream")
        .with_header("mcp-protocol-version", "2025-11-25")
}

fn request(client: &Client, method: &str, params: Value) -> Reply {
    speaking_mcp(client).post("/mcp", json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
}

fn send_call(client: &Client, tool: &str, arguments: Value) -> Reply {
    request(client, "tools/call", json!({"name": tool, "arguments": arguments}))
}

/// A tool's result.
#[derive(Debug)]
struct Answer {
    text: String,
    object: Value,
    is_error: bool,
}

#[track_caller]
fn call(client: &Client, tool: &str, arguments: Value) -> Answer {
    let message = send_call(client, tool, arguments).ok();
    let result = message.get("result").unwrap_or_else(|| panic!("{message}"));
    Answer {
        text: text(&result["content"][0]["text"]).into(),
        object: result["structuredContent"].clone(),
        is_error: result["isError"] == true,
    }
}

impl Answer {
    #[track_caller]
    fn says(self, words: &str) -> Value {
        assert!(!self.is_error && self.text.contains(words), "{self:?} does not say {words}");
        self.object
    }

    #[track_caller]
    fn refuses(self, code: &str, words: &str) {
        assert!(self.is_error && self.object["code"] == code && self.text.contains(words), "{self:?}");
    }
}

/// The arguments for a game that `new_game` gave to a new player, and some more.
fn seated(game: &Value, mut more: Value) -> Value {
    (more["game"], more["token"]) = (game["id"].clone(), game["token"].clone());
    more
}
