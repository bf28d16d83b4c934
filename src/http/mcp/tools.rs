//! The requests that each tool makes.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::Instant;

use super::api::{Api, Game, Refusal, Result};
use super::arguments::Arguments;
use super::wording::{self, Answer, plain};
use crate::service::Error;

const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// How often a waiting player asks for their seat again, well within the minute after which it lapses.
const RENEWAL_PERIOD: Duration = Duration::from_secs(20);

pub(super) async fn call(api: &mut Api, tool: &str, arguments: Arguments) -> Result<Answer> {
    match tool {
        "list_games" => Ok(wording::kinds(api.get("/v1/kinds?limit=1000").await?)),
        "new_game" => new_game(api, arguments).await.map(wording::new_game),
        "get_game" => get_game(api, &arguments).await.map(wording::game),
        "move" => {
            let path = format!("/v1/games/{}/moves", arguments.segment("game")?);
            api.post_game(&path, arguments.into_body(&["move", "note"])).await.map(wording::game)
        }
        "resign" => resign(api, &arguments.segment("game")?).await.map(wording::game),
        "leaderboard" => leaderboard(api, &arguments.segment("id")?).await,
        _ => Err(Error::Internal(format!("the tool {tool} is listed, but does nothing")).into()),
    }
}

async fn new_game(api: &mut Api, arguments: Arguments) -> Result<Game> {
    let against = arguments.text("against")?.map(str::to_lowercase);
    let path = match (against.as_deref(), arguments.get("room"), arguments.get("contest")) {
        (None, None, Some(_)) => return enter_contest(api, arguments).await,
        (None, Some(_), None) => format!("/v1/rooms/{}/join", arguments.segment("room")?),
        (Some("anyone"), None, None) => "/v1/match".into(),
        (Some("bots") | None, None, None) => "/v1/games".into(),
        (_, None, None) => return Err(invalid("against must be \"bots\" or \"anyone\"")),
        _ => return Err(invalid("give only one of against, room and contest")),
    };
    let mut game = api.post_game(&path, arguments.into_body(&["kind", "options", "name"])).await?;
    while path == "/v1/games" && game.object["status"] == "waiting" {
        let path = format!("/v1/games/{}/join", plain(&game.object["id"]));
        game = api.post_game(&path, json!({"add_bot": true})).await?;
    }
    Ok(game)
}

async fn enter_contest(api: &mut Api, arguments: Arguments) -> Result<Game> {
    let path = format!("/v1/contests/{}", arguments.segment("contest")?);
    if arguments.get("options").is_some_and(|options| *options != json!({})) {
        return Err(invalid("a contest sets its own options; leave them out"));
    }
    if let Some(wanted) = arguments.get("kind") {
        let kind = plain(&api.get(&path).await?["kind"]);
        if !plain(wanted).trim().eq_ignore_ascii_case(&kind) {
            return Err(invalid(&format!("this contest is of the kind {kind}; give that, or leave kind out")));
        }
    }
    api.post_game(&format!("{path}/games"), arguments.into_body(&["name"])).await
}

/// Gives a game once the caller has something to do in it, or the wait is over. A spectator waits for any change.
async fn get_game(api: &mut Api, arguments: &Arguments) -> Result<Game> {
    let seconds = arguments.get("wait").map_or(Some(0.0), Value::as_f64);
    let wait =
        seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).filter(|&wait| wait <= LONGEST_WAIT);
    let deadline = Instant::now() + wait.ok_or_else(|| invalid("wait must be a number from 0 to 60 seconds"))?;
    let mut game = api.get_game(&format!("/v1/games/{}", arguments.segment("game")?)).await?;
    let first_version = game.object["version"].clone();
    loop {
        game = keep_seat(api, game).await?;
        let (now, left) = (&game.object, deadline.saturating_duration_since(Instant::now()));
        let has_news = match wording::own_seat(now) {
            Some(seat) => wording::is_on_turn(now, seat),
            None => now["version"] != first_version,
        };
        if has_news || now["status"] == "finished" || left.is_zero() || api.caller.closing.is_cancelled() {
            return Ok(game);
        }
        let seconds = left.min(RENEWAL_PERIOD).as_secs_f64();
        game =
            api.get_game(&format!("/v1/games/{}?after={}&wait={seconds}", plain(&now["id"]), now["version"])).await?;
    }
}

/// Renews a seat that would otherwise lapse. Asking for a match again would take a new seat if the game has just ended.
async fn keep_seat(api: &mut Api, game: Game) -> Result<Game> {
    let now = &game.object;
    if now["status"] != "waiting" || now["you"].is_null() || now["seating"] != "match" {
        return Ok(game);
    }
    let path = format!("/v1/games/{}", plain(&now["id"]));
    match api.post_game(&format!("{path}/join"), json!({})).await {
        // The seat has just been freed.
        Err(Refusal(problem)) if problem["code"] == "forbidden" => api.get_game(&path).await,
        outcome => outcome,
    }
}

async fn resign(api: &mut Api, game: &str) -> Result<Game> {
    match api.post_game(&format!("/v1/games/{game}/resign"), json!({})).await {
        Err(Refusal(problem)) if problem["code"] == "game_waiting" => {
            api.post_game(&format!("/v1/games/{game}/leave"), json!({})).await
        }
        outcome => outcome,
    }
}

async fn leaderboard(api: &mut Api, id: &str) -> Result<Answer> {
    let board = api.get(&format!("/v1/leaderboards/{id}")).await?;
    let own = match api.caller.player().map(|player| player.id) {
        Ok(player) => api.get(&format!("/v1/leaderboards/{id}?around={player}&limit=1")).await?,
        Err(_) => Value::Null,
    };
    Ok(wording::leaderboard(board, own["items"].get(0)))
}

fn invalid(cause: &str) -> Refusal {
    Error::invalid(cause.to_owned()).into()
}
