//! Pieces that several pages show.

use maud::{Markup, html};
use time::macros::format_description;

use crate::engine::json::word;
use crate::engine::{Outcome, Status, Timestamp};
use crate::model::Player;
use crate::service::levels::title_without_number;
use crate::service::ranking::{BoardEntry, BoardInfo, BoardPage};
use crate::service::views::GameView;

/// Makes the first letter of a text a capital.
pub(super) fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A metric's name in words, as in "highest tile" for `max_tile`.
pub(super) fn label(name: &str) -> String {
    let in_full = |word| match word {
        "max" => "highest",
        "min" => "lowest",
        _ => word,
    };
    Vec::from_iter(name.split('_').map(in_full)).join(" ")
}

/// Writes a count with its noun, as in "1 push" or "1,200 pushes".
pub(super) fn counted(count: i64, plural: &str) -> String {
    let ending = if ["shes", "ches", "sses", "xes"].iter().any(|end| plural.ends_with(end)) { "es" } else { "s" };
    format!("{} {}", number(count), plural.strip_suffix(ending).filter(|_| count == 1).unwrap_or(plural))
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

/// Writes an entry's value of a metric with its name, as in "12 moves" or "score 2,340".
pub(super) fn result(board: &BoardInfo, entry: &BoardEntry, name: &str) -> String {
    let is_plural = name.ends_with('s') && !name.ends_with("ss") && !name.ends_with("us");
    match entry.metrics.get(name).and_then(|value| value.as_i64()) {
        Some(count) if is_plural => counted(count, &label(name)),
        _ => format!("{} {}", label(name), metric(board, entry, name)),
    }
}

/// A leaderboard as a line of a list: its title, and who leads it with what.
pub(super) fn board_line(root: &str, BoardPage { info, items, total, .. }: &BoardPage) -> Markup {
    let (Some(leader), Some(decisive)) = (items.first(), info.board.metrics.first()) else { return html! {} };
    html! {
        li {
            div {
                a href={ (root) "/leaderboards/" (info.id) } { bdi { (info.title) } }
                div.muted { bdi { (leader.player.name) } " leads with " span.unbroken { (result(info, leader, decisive.name())) } }
            }
            span.muted.unbroken { (counted(*total as i64, "players")) }
        }
    }
}

/// A game's outcome in words, or its status while it has none.
pub(super) fn standing(game: &GameView) -> String {
    match game.outcome {
        Some(Outcome::Overvictory) => "won".into(),
        Some(Outcome::Completed) => "finished".into(),
        Some(outcome) => word(&outcome).replace('_', " "),
        None if game.status == Status::Active => "in play".into(),
        None => word(&game.status),
    }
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
                            " · " span.unbroken { (counted(game.move_count.into(), "moves")) }
                            @if let Some(score) = game.score.filter(|_| game.level.is_none()) { " · " span.unbroken { "score " (number(score)) } }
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
