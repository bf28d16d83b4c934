//! Pieces that several pages show.

use maud::{Markup, html};
use time::macros::format_description;

use crate::engine::Timestamp;
use crate::engine::json::word;
use crate::model::Player;
use crate::service::levels::title_without_number;
use crate::service::ranking::{BoardEntry, BoardInfo};
use crate::service::views::GameView;

/// Makes the first letter of a text a capital.
pub(super) fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(crate) fn label(name: &str) -> String {
    sentence(&name.replace('_', " "))
}

/// Writes a number with commas between its thousands, as in "20,480".
pub(super) fn number(value: i64) -> String {
    format!("{}{}", if value < 0 { "-" } else { "" }, indicatif::HumanCount(value.unsigned_abs()))
}

pub(super) fn day(time: Timestamp) -> Markup {
    let shown = time.to_utc().format(format_description!("[day padding:none] [month repr:short] [year]"));
    html! { time datetime=(time) title=(time) { (shown.unwrap_or_default()) } }
}

/// Writes an entry's value of a metric. The server's own `time` is written as in "1:07.4".
pub(super) fn metric(board: &BoardInfo, entry: &BoardEntry, name: &str) -> String {
    let value = entry.metrics.get(name).and_then(|value| value.as_i64()).unwrap_or(0);
    match name {
        "time" if board.board.is_by_clock => {
            format!("{}:{:02}.{}", value / 60_000, value / 1000 % 60, value / 100 % 10)
        }
        _ => number(value),
    }
}

/// A game's outcome in words, or its status while it has none.
pub(super) fn standing(game: &GameView) -> String {
    game.outcome.map_or_else(|| word(&game.status), |outcome| word(&outcome)).replace('_', " ")
}

pub(super) fn rank(entry: &BoardEntry) -> Markup {
    html! { span.rank.podium[entry.rank <= 3 && entry.game_id.is_some()] { (number(entry.rank as i64)) } }
}

pub(super) fn player_link(root: &str, entry: &BoardEntry) -> Markup {
    html! {
        @if entry.player.name == Player::DELETED_NAME { span.name.muted { (entry.player.name) } }
        @else { a.name href={ (root) "/players/" (entry.player.id) } { bdi { (entry.player.name) } } }
        @if entry.player.bot { " " span.badge { "bot" } }
    }
}

pub(super) fn replay_link(root: &str, entry: &BoardEntry) -> Markup {
    let Some(game) = entry.game_id else { return html! {} };
    html! { a.replay href={ (root) "/games/" (game) } aria-label={ "Replay of " (entry.player.name) } { span aria-hidden="true" { "▶\u{fe0e}" } span.wide { " Replay" } } }
}

/// A game's title: its kind's name, with its level's number and title if it has a level.
pub(super) fn game_title(game: &GameView) -> String {
    let name = game.position.game().about().name;
    match &game.level {
        Some(level) => match title_without_number(level.title.as_deref(), level.number) {
            Some(title) => format!("{name} {}: {title}", level.number),
            None => format!("{name} {}", level.number),
        },
        None => name.into(),
    }
}

/// What sets a game apart from others of its kind: its contest, the board that its options play for, or why it has none.
pub(super) fn variant_of(game: &GameView) -> Option<String> {
    let (kind, help) = (&game.position.game().kind, game.position.help());
    match (&game.contest, game.leaderboards.first().filter(|_| game.level.is_none())) {
        (Some(_), _) => Some("contest".into()),
        (_, Some(id)) => {
            let title = kind.leaderboard(id)?.title;
            let rest = title.strip_prefix(kind.about().name).unwrap_or(&title).trim_start_matches([',', ':', ' ']);
            Some(rest.strip_prefix("on ").unwrap_or(rest).to_owned()).filter(|rest| !rest.is_empty())
        }
        _ if help.assisted => Some("with help".into()),
        _ => game.unranked.map(|_| "unranked".into()),
    }
}

pub(super) fn game_list(root: &str, games: &[GameView]) -> Markup {
    html! {
        ul.lines {
            @for game in games {
                li {
                    div {
                        a href={ (root) "/games/" (game.id) } { bdi { (game_title(game)) } }
                        div.muted {
                            @for (index, player) in game.players.iter().enumerate() { @if index > 0 { ", " } bdi { (player.name) } }
                            @if let Some(variant) = variant_of(game) { " · " (variant) }
                            " · " (number(game.move_count.into())) @if game.move_count == 1 { " move" } @else { " moves" }
                            @if let Some(score) = game.score.filter(|_| game.level.is_none()) { " · score " (number(score)) }
                        }
                    }
                    span.badge.strong[game.outcome.is_none()] { (standing(game)) }
                }
            }
        }
    }
}

/// One link in a row of tabs, marked if it leads to the current page.
pub(super) fn tab(text: &str, address: &str, is_current: bool) -> Markup {
    html! { a.tab href=(address) aria-current=[is_current.then_some("page")] { (text) } }
}
