//! What a model reads: each answer as text, and what to do next.

use std::fmt::Write;

use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::Value;

use super::api::{Game, Refusal, Result};

pub(super) const INSTRUCTIONS: &str = "This server hosts turn-based games, checks every move, and ranks the results. \
    Choose a kind with list_games, and start it with new_game. If that gives you a token, pass it in every later call. \
    Then call move on your turn, and get_game with wait while others move, until the status is finished. \
    The last line of each game says what to do next.";

/// A tool's answer, for a model and for a program.
pub(super) struct Answer {
    text: String,
    object: Value,
}

/// A tool's result. A new player's token is given even with a refusal, since it is shown only once.
pub(super) fn result(outcome: Result<Answer>, new_token: Option<&str>) -> CallToolResult {
    let is_error = outcome.is_err();
    let Answer { mut text, mut object } = outcome.unwrap_or_else(refusal);
    if let Some(token) = new_token {
        text.insert_str(0, &format!("You are a new player. Pass this as `token` in every later call: {token}\n\n"));
        object["token"] = token.into();
    }
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    (result.is_error, result.structured_content) = (Some(is_error), Some(object));
    result
}

fn refusal(Refusal(problem): Refusal) -> Answer {
    let mut text = format!("{}: {}\n", plain(&problem["code"]), plain(&problem["detail"]));
    if let Some(moves) = problem.get("legal_moves") {
        let _ = writeln!(text, "legal moves: {}", joined(moves, " "));
    }
    let next = match (problem["code"].as_str(), problem.get("retry_after")) {
        (_, Some(seconds)) => &format!("Wait {seconds} s, and call again."),
        (Some("unauthorized"), _) => {
            "Pass the `token` that new_game gave you. Without one, new_game makes a new player."
        }
        (Some("not_your_turn" | "game_waiting"), _) => "Call get_game with wait 30, until it is your turn.",
        (Some("illegal_move"), _) => "Nothing was played. Call move with a legal move.",
        (Some("game_finished"), _) => "Call get_game for the result, or new_game to play again.",
        (Some("no_deals_left"), _) => "You are done. Call leaderboard with `contest.` and the contest's id.",
        _ => return Answer { text, object: problem },
    };
    Answer { text: format!("{text}next: {next}\n"), object: problem }
}

pub(super) fn kinds(page: Value) -> Answer {
    let mut text = String::new();
    for kind in items(&page["items"]) {
        let [id, name, rules, moves] = ["id", "name", "rules_text", "move_help"].map(|field| plain(&kind[field]));
        let (min, max) = (&kind["players"]["min"], &kind["players"]["max"]);
        let players = if min == max { min.to_string() } else { format!("{min} to {max}") };
        let _ = writeln!(text, "kind: {id}\nname: {name}\nplayers: {players}\nrules: {rules}\nmoves: {moves}");
        let _ = writeln!(text, "options, as JSON Schema: {}\n", kind["options_schema"]);
    }
    Answer { text: text + "next: Call new_game with one of these kinds.\n", object: page }
}

pub(super) fn leaderboard(board: Value, own_row: Option<&Value>) -> Answer {
    let line = |row: &Value| format!("{}. {} {}\n", row["rank"], row["player"]["name"], row["metrics"]);
    let (title, order) = (plain(&board["title"]), joined(&board["order"], ", "));
    let mut text =
        format!("{title}\nplayers: {}\nordered by: {order} (a minus means that more is better)\n", board["total"]);
    text.extend(items(&board["items"]).map(line));
    text.extend(own_row.map(|row| format!("you: {}", line(row))));
    Answer { text, object: board }
}

pub(super) fn new_game(new: Game) -> Answer {
    let text = format!("Rules: {}\nHow moves are written: {}\n\n{}", new.rules_text, new.move_help, new.text);
    game(Game { text, ..new })
}

pub(super) fn game(Game { mut text, object, .. }: Game) -> Answer {
    if !object["you"].is_null() && (object["status"] == "waiting" || items(&object["players"]).count() > 1) {
        let _ = writeln!(text, "your seat: {} (seats count from 0)", object["you"]);
    }
    let _ = writeln!(text, "next: {}", next_step(&object));
    Answer { text, object }
}

fn next_step(game: &Value) -> String {
    let wait = format!("Call get_game with game {} and wait 30", game["id"]);
    match (game["status"].as_str(), own_seat(game)) {
        (Some("finished"), _) => {
            let place = game["you"].as_u64().and_then(|seat| game["places"].get(seat as usize));
            let place = place.map(|place| format!(", and your place is {place}")).unwrap_or_default();
            let onward = match (game["contest"].get("id"), joined(&game["leaderboards"], " or ")) {
                (Some(contest), _) => format!("Call new_game with contest {contest} for your next game."),
                (None, boards) if boards.is_empty() => "Call new_game to play again.".into(),
                (None, boards) => format!("Call leaderboard with id {boards}, or new_game to play again."),
            };
            format!("The game is over{place}. {onward}")
        }
        (_, None) => {
            "You are not playing in this game. If you should be, pass your token. Otherwise call new_game.".into()
        }
        (Some("waiting"), _) => format!("Seats are still free. {wait}, again and again until the game begins."),
        (_, Some(seat)) if is_on_turn(game, seat) => {
            let deadline = game["turn_deadline"].as_str().map(|time| format!(" before {time}")).unwrap_or_default();
            format!("It is your turn. Call move with game {}{deadline}.", game["id"])
        }
        _ => format!("It is not your turn. {wait}."),
    }
}

/// The caller's seat, unless they have none or have retired from it.
pub(super) fn own_seat(game: &Value) -> Option<u64> {
    game["you"].as_u64().filter(|&seat| game["players"][seat as usize]["retired"] != true)
}

pub(super) fn is_on_turn(game: &Value, seat: u64) -> bool {
    items(&game["turns"]).any(|turn| *turn == seat)
}

/// A value as text, without a string's quotes.
pub(super) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn joined(list: &Value, separator: &str) -> String {
    items(list).map(plain).collect::<Vec<_>>().join(separator)
}
