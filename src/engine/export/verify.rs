//! Checks an export against the rules, with nothing but the file.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{EntryType, Export, FORMAT, GameResult, LogEntry, MovesInEffect, Seated};
use crate::engine::{
    Action, AnyKind, By, Catalog, Entry, Game, Origin, Outcome, PlayerId, Position, Replay, RulesAccess, Seed,
    Timestamp, Visibility, json, text,
};

/// A game whose export has passed [`verify`].
#[derive(Debug)]
pub struct Verified(Position);

impl Verified {
    /// The game's `kind`.
    pub fn kind(&self) -> &str {
        self.0.game().about().id
    }

    /// How the verified game ended; `None` if it goes on. An unfinished game can be verified only if its seed is public.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }

    /// The game's score, if its kind has one.
    pub fn score(&self) -> Option<i64> {
        self.0.score()
    }

    /// The number of moves in effect.
    pub fn move_count(&self) -> u32 {
        self.0.move_count()
    }
}

/// The first thing in an export that cannot be read, or that differs from the replay.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct VerifyError(String);

/// Replays an export against the rules in `catalog`, as `turnkeep verify` does. `seed_hash` is the one that the
/// game showed at its start, in hex; without it, the file is only shown to agree with itself.
///
/// ```
/// let export = std::fs::read("tests/fixtures/v1/sokoban.json")?;
/// let game = turnkeep::verify(&turnkeep::cli::built_in_games(), &export, None)?;
/// assert_eq!(game.kind(), "sokoban");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file is no export, its kind or rules version is not in `catalog`, its seed is still secret or is not the
/// promised one, or any of its claims differs from the replay.
pub fn verify(catalog: &Catalog, export: &[u8], seed_hash: Option<&str>) -> Result<Verified, VerifyError> {
    let read_hash = |text: &str| Seed::from_hex(text.trim()).ok_or_else(|| "a seed hash is 64 hex digits".to_owned());
    let promised = seed_hash.map(read_hash).transpose();
    promised.and_then(|promised| verify_export(catalog, export, promised)).map(Verified).map_err(VerifyError)
}

/// Replays an export, and gives its last position or the first thing that differs.
pub(crate) fn verify_export(catalog: &Catalog, file: &[u8], promised_hash: Option<Seed>) -> Result<Position, String> {
    // Windows PowerShell saves a program's output as UTF-16.
    check_built_in(catalog, &read_text(&text::decode(file))?, promised_hash)
}

/// Replays a parsed export against the rules in Rust that `catalog` has.
pub(crate) fn check_built_in(
    catalog: &Catalog,
    export: &Export,
    promised_hash: Option<Seed>,
) -> Result<Position, String> {
    if export.rules_hash.is_some() {
        return Err(format!(
            "the game's rules are a script, which an export never carries; fetch {} from its server, and pass that file as --rules",
            rules_route(export)
        ));
    }
    let kind = catalog.version(&export.kind, export.rules).map_err(|error| error.to_string())?;
    check(kind, export, promised_hash, RulesAccess::to_rust(&**kind).ok_or("a catalog holds no scripts")?)
}

/// The route at which a server offers the script that an export was played by.
pub(crate) fn rules_route(export: &Export) -> String {
    format!("/v1/kinds/{}/rules/{}", export.kind.escape_debug(), export.rules)
}

/// Replays a parsed export against `kind`, and gives its last position or the first thing that differs.
pub(crate) fn check(
    kind: &Arc<dyn AnyKind>,
    export: &Export,
    promised: Option<Seed>,
    access: RulesAccess,
) -> Result<Position, String> {
    same("kind", &&*export.kind, &kind.about().id)?;
    let seed = export
        .seed
        .ok_or("the seed is still secret, so the game cannot be checked yet; export it again once it is finished, and any contest of it closed")?;
    same("seed_hash", &export.seed_hash, &seed.hash())?;
    same("deal_seed_hash", &export.deal_seed_hash, &export.deal_seed.as_ref().map(Seed::hash))?;
    if export.deal_seed.is_some() && (export.contest.is_none() || kind.about().has_open_seed) {
        return Err("it has a `deal_seed`, as only a contest's game without an open seed can".into());
    }
    let is_kept = |promised: &Seed| *promised == export.seed_hash || Some(*promised) == export.deal_seed_hash;
    if let Some(promised) = promised.filter(|promised| !is_kept(promised)) {
        return Err(format!("`seed_hash` is {}, but {} was promised", export.seed_hash.to_hex(), promised.to_hex()));
    }
    if export.seed_chosen && (kind.about().has_secrets || export.contest.is_some()) {
        return Err("`seed_chosen` is true, but no client may choose this game's seed".into());
    }
    let created_at = export
        .created_at
        .or((!kind.about().is_timed).then_some(Timestamp(i64::MIN)))
        .ok_or("`created_at` is missing")?;
    let origin = origin_of(export, seed, created_at);
    let game = Game::new(kind.clone(), export.options.get(), origin).map_err(|error| error.to_string())?;

    let (mut replay, mut in_effect) =
        (Replay::new(game.clone(), access).map_err(|fault| fault.to_string())?, MovesInEffect::default());
    for (index, (logged, version)) in export.log.iter().zip(1..).enumerate() {
        if index == 0 || export.log[index - 1].r#type != EntryType::Move {
            let moves = export.log[index..].iter().take_while(|next| next.r#type == EntryType::Move);
            replay.expect(moves.map_while(|next| Some((next.seat?, next.r#move.clone()?, next.at))));
        }
        same("version", &logged.version, &version)
            .and_then(|()| entry_of(logged))
            .and_then(|entry| replay.perform_recorded(entry))
            .map(|entry| in_effect.follow(&entry.action))
            .and_then(|()| same_state(logged, replay.now()))
            .map_err(|cause| format!("entry {version} of `log`: {cause}"))?;
    }
    let end = replay.now();
    same_moves(export, &in_effect, &game)?;
    same_players(&export.players, end)?;
    same_result(export, end)?;
    same("unranked", &export.unranked, &end.plays_for().err())?;
    same("leaderboards", &export.leaderboards, &end.plays_for().unwrap_or_default())?;
    if Visibility::of(end, None).seed.is_none() {
        return Err("`seed` is shown, but the game is not finished and its seed was not chosen".into());
    }
    Ok(end.fork())
}

/// The origin of an exported game. The log names nobody, and whoever has left is not in `players`, so every player
/// gets the same id.
pub(crate) fn origin_of(export: &Export, seed: Seed, created_at: Timestamp) -> Origin {
    Origin {
        seed_chosen: export.seed_chosen,
        contest: export.contest.clone().map(Box::new),
        deal_seed: export.deal_seed.map(Box::new),
        ..Origin::new(export.id, seed, PlayerId::default(), created_at)
    }
}

pub(crate) fn same_result(export: &Export, end: &Position) -> Result<(), String> {
    same("result", &export.result, &GameResult::from(end))
}

pub(crate) fn read_text(text: &str) -> Result<Export, String> {
    #[derive(Deserialize)]
    struct Envelope {
        format: u32,
    }
    let not_an_export = |error| format!("this is not a whole turnkeep export: {error}");
    match json::read_object::<Envelope>(text.as_bytes()).map_err(not_an_export)?.format {
        FORMAT => json::read_object(text.as_bytes()).map_err(not_an_export),
        other => Err(format!(
            "the export has `format` {other}, and this build reads format {FORMAT}; a newer turnkeep may read it"
        )),
    }
}

pub(crate) fn entry_of(logged: &LogEntry) -> Result<Entry, String> {
    if logged.note.is_some() && logged.r#type != EntryType::Move {
        return Err("only a move has a `note`".into());
    }
    let joiner = (logged.by != By::Bot).then(PlayerId::default);
    let action = match (logged.r#type, &logged.r#move, logged.count) {
        (EntryType::Join, None, None) => {
            logged.order.clone().map_or(Action::Join(joiner), |order| Action::JoinAndReseat(joiner, order))
        }
        _ if logged.order.is_some() => return Err("only a join has an `order`".into()),
        (EntryType::Move, Some(step), None) => Action::Move(step.clone()),
        (EntryType::Undo, None, Some(count)) => Action::Undo(count),
        (EntryType::Redo, None, Some(count)) => Action::Redo(count),
        (EntryType::Leave, None, None) => Action::Leave,
        (EntryType::Assist, None, None) => Action::Assist,
        (EntryType::Resign, None, None) => Action::Resign,
        (EntryType::Abandon, None, None) => Action::Abandon,
        (EntryType::Retire, None, None) => Action::Retire,
        (EntryType::TimeUp, None, None) => Action::TimeUp,
        (EntryType::Pause, None, None) => Action::Pause(logged.milliseconds.ok_or("a pause has `milliseconds`")?),
        _ => return Err("its `move` and `count` do not fit its `type`".into()),
    };
    Ok(Entry::new(action, logged.seat, logged.by, logged.at))
}

/// Checks the state and score of a log entry that was exported with them.
pub(crate) fn same_state(logged: &LogEntry, after: &Position) -> Result<(), String> {
    // A script's text may hold half of a surrogate pair, which only compares as it is written.
    let as_value =
        |state: &RawValue| serde_json::from_str::<serde_json::Value>(state.get()).map_err(|_| state.to_string());
    let is_seen_by = |seat| Visibility::of_seat(after, seat).state(after).map(|state| as_value(&state));
    let mut viewers = [None].into_iter().chain((0..after.game().seats()).map(Some));
    if let Some(state) = logged.state.as_deref().map(as_value)
        && !viewers.any(|seat| is_seen_by(seat).as_ref() == Some(&state))
    {
        return Err("its `state` is not what the replay gives".into());
    }
    logged.score.map_or(Ok(()), |score| same("score", &score, &after.score()))
}

fn same_moves(export: &Export, in_effect: &MovesInEffect, game: &Game) -> Result<(), String> {
    for index in 0..export.moves.len().max(in_effect.moves().len()) {
        let (claimed, played) = (export.moves.get(index), in_effect.moves().get(index));
        if claimed != played {
            return same(&format!("moves[{index}]"), &claimed, &played);
        }
    }
    if export.notation != in_effect.notation(game) {
        return Err("`notation` does not spell the moves in effect".into());
    }
    Ok(())
}

fn same_players(players: &[Seated], end: &Position) -> Result<(), String> {
    let claimed: Vec<_> = players.iter().map(|player| (player.seat, player.server_bot)).collect();
    let seated: Vec<_> = end.occupants().map(|occupant| occupant.is_none()).enumerate().collect();
    if claimed != seated || players.iter().any(|player| player.id.is_none() != player.server_bot) {
        return Err("the seats and server bots in `players` are not those of the log".into());
    }
    if players.iter().any(|player| player.retired != end.retired().contains(&player.seat)) {
        return Err("the retired seats in `players` are not those of the log".into());
    }
    Ok(())
}

fn same<T: PartialEq + Serialize>(field: &str, claimed: &T, replayed: &T) -> Result<(), String> {
    if claimed == replayed {
        return Ok(());
    }
    Err(format!("`{field}` is {}, but the replay gives {}", json::raw(claimed), json::raw(replayed)))
}
