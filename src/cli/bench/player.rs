//! One of the benchmark's players.

use std::time::{Duration, Instant};

use rand::seq::IndexedRandom;
use serde::Deserialize;
use serde_json::json;

use super::connection::Connection;
use super::report::Counts;
use crate::cli::CliResult;
use crate::engine::{MoveText, Status};

/// A benchmark player's pause after an error, so that a server which refuses everything is not asked in a tight loop.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(10);

#[derive(Deserialize)]
struct Seen {
    id: String,
    status: Status,
    legal_moves: Vec<MoveText>,
}

pub(super) struct Player {
    connection: Connection,
    token: String,
    new_game: String,
}

impl Player {
    pub(super) async fn sign_up(host: &str, kind: &str) -> CliResult<Self> {
        let mut connection = Connection::connect(host).await?;
        let (_, body) = connection.post("/v1/players", None, json!({"bot": true}).to_string()).await?;
        let token = field(&body, "token").ok_or_else(|| {
            format!("cannot sign up: {}", field(&body, "detail").unwrap_or_else(|| "this is no turnkeep".into()))
        })?;
        Ok(Self { connection, token, new_game: json!({"kind": kind}).to_string() })
    }

    /// Plays random legal moves, game after game.
    pub(super) async fn play(mut self, until: Instant) -> CliResult<Counts> {
        let (mut counts, mut game) = (Counts::default(), None::<Seen>);
        while Instant::now() < until {
            let step = game
                .as_ref()
                .and_then(|game| game.legal_moves.choose(&mut rand::rng()))
                .map(|step| json!({"move": step}).to_string());
            let is_move = step.is_some();
            let (path, body) = match (&game, step) {
                (None, _) => ("/v1/games".into(), self.new_game.clone()),
                (Some(game), Some(step)) => (format!("/v1/games/{}/moves", game.id), step),
                (Some(game), None) => (format!("/v1/games/{}/resign", game.id), String::new()),
            };
            let sent = Instant::now();
            let (status, answer) = self.connection.post(&path, Some(&self.token), body).await?;
            if status.is_success() {
                counts.micros.extend(is_move.then(|| sent.elapsed().as_micros() as u32));
                let seen: Seen = serde_json::from_slice(&answer)?;
                if seen.status == Status::Waiting {
                    return Err("--kind must be a game for one player".into());
                }
                counts.games_finished += u64::from(seen.status == Status::Finished);
                game = Some(seen).filter(|seen| seen.status == Status::Active);
            } else if game.is_none() && status == hyper::StatusCode::UNPROCESSABLE_ENTITY {
                return Err(field(&answer, "detail").unwrap_or_default().into());
            } else {
                *counts
                    .errors
                    .entry(format!("{} {}", status.as_u16(), field(&answer, "code").unwrap_or_default()))
                    .or_default() += 1;
                // After any other error the game's position is in doubt.
                game = game.filter(|_| status == hyper::StatusCode::TOO_MANY_REQUESTS);
                tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            }
        }
        Ok(counts)
    }
}

fn field(body: &[u8], name: &str) -> Option<String> {
    serde_json::from_slice::<serde_json::Value>(body).ok()?.get(name)?.as_str().map(Into::into)
}
