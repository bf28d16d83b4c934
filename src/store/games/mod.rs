//! Reading games.

pub(super) mod appends;
pub(super) mod chunk;
pub(super) mod deletion;
pub(super) mod effects;
pub(super) mod endings;
pub(super) mod lingering;
pub(super) mod listing;
pub(super) mod notes;
pub(super) mod plans;
pub(super) mod seating;
pub(super) mod turns;
pub(super) mod unloadable;
pub(super) mod writing;

use std::ops::RangeInclusive;

use super::connection::{Connection, Row, args};
use super::{Result, Seating, Store, StoreError};
use crate::engine::{ContestDeal, GameId, Origin, Status, Timestamp, Version, json};
use crate::model::LevelPlace;
use turns::Turn;

/// What is stored of a game when it is created.
#[derive(Clone, Debug)]
pub(crate) struct GameRecord {
    pub(crate) origin: Origin,
    pub(crate) kind: String,
    pub(crate) rules: u32,
    pub(crate) options: StoredOptions,
    pub(crate) room: Option<String>,
    pub(crate) seating: Seating,
    pub(crate) level: Option<Box<LevelPlace>>,
}

/// The SHA-256 of a game's options as JSON.
pub(crate) type OptionsHash = [u8; 32];

/// A game's options: their JSON, or the key of long ones that are stored once for all games.
#[derive(Clone, Debug)]
pub(crate) enum StoredOptions {
    Inline(String),
    Shared(OptionsHash),
}

/// What lists and timers need to know of a game without replaying it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Summary {
    pub(crate) status: Status,
    /// When the server must next act in the game by itself.
    pub(crate) wake_at: Option<Timestamp>,
    /// The turns of the players who may move; `None` in a game for one.
    pub(crate) turns: Option<Vec<Turn>>,
}

impl Summary {
    pub(super) fn stored_turns(&self) -> Option<String> {
        self.turns.as_ref().map(|turns| json::raw(turns).to_string())
    }

    /// The start of the earliest turn.
    pub(super) fn on_turn_since(&self) -> Option<Timestamp> {
        self.turns.iter().flatten().map(|turn| turn.since).min()
    }
}

impl Store {
    pub(crate) async fn shared_options(&self, hash: &OptionsHash) -> Result<String> {
        let sql = "SELECT options FROM shared_options WHERE hash = $1";
        self.first(sql, &args![hash]).await?.ok_or_else(|| StoreError::Damaged("its options are missing".into()))
    }

    /// The id of the unfinished game in a room.
    pub(crate) async fn game_in_room(&self, room: &str) -> Result<Option<GameId>> {
        let sql = "SELECT id FROM games WHERE room = $1 AND status <> 'finished'";
        self.first(sql, &args![room]).await
    }

    /// Whether any game, finished or not, is stored with this room.
    pub(crate) async fn has_room(&self, room: &str) -> Result<bool> {
        let sql = "SELECT id FROM games WHERE room = $1 LIMIT 1";
        Ok(self.first::<GameId>(sql, &args![room]).await?.is_some())
    }

    /// Games in which the server should have acted by `now`, or that seem idle since `idle_since`.
    pub(crate) async fn due_games(&self, now: Timestamp, idle_since: Timestamp, limit: usize) -> Result<Vec<GameId>> {
        let sql = "SELECT id FROM (SELECT id FROM games WHERE wake_at <= $1 ORDER BY wake_at LIMIT $3) AS woken
            UNION SELECT id FROM (
                SELECT id FROM games WHERE status <> 'finished' AND updated_at <= $2 AND wake_at IS NULL
                ORDER BY updated_at LIMIT $3
            ) AS idle";
        self.all(sql, &args![now, idle_since, limit]).await
    }

    /// The status under which a game is listed, and whether its entries were struck off the leaderboards.
    pub(crate) async fn listing(&self, id: GameId) -> Result<(String, bool)> {
        let sql = "SELECT status, struck FROM games WHERE id = $1";
        let row: Row = self.first(sql, &args![id]).await?.ok_or(StoreError::Missing)?;
        Ok((row.get("status")?, row.get("struck")?))
    }

    pub(crate) async fn count_games(&self) -> Result<u64> {
        Ok(self.first("SELECT count(*) FROM games", &[]).await?.unwrap_or(0))
    }
}

/// Reads a game's record, and the version in its row.
pub(crate) async fn read(connection: &mut Connection, id: GameId) -> Result<Option<(GameRecord, Version)>> {
    let sql = "SELECT version, kind, rules, options, options_hash, seed, seed_chosen, creator, created_at, room, level,
        match_key, rematch_of, contest, deal, deal_seed, listed FROM games WHERE id = $1";
    let Some(row) = connection.first::<Row>(sql, &args![id]).await? else { return Ok(None) };
    let (contest, deal): (Option<_>, _) = (row.get("contest")?, row.get("deal")?);
    let origin = Origin {
        seed_chosen: row.get("seed_chosen")?,
        contest: contest.map(|id| Box::new(ContestDeal { id, deal })),
        deal_seed: row.get::<Option<_>>("deal_seed")?.map(Box::new),
        is_listed: row.get("listed")?,
        ..Origin::new(id, row.get("seed")?, row.get("creator")?, row.get("created_at")?)
    };
    let rematch = row.get::<Option<_>>("rematch_of")?.map_or(Seating::Open, Seating::Rematch);
    let inline = StoredOptions::Inline(row.get("options")?);
    let record = GameRecord {
        origin,
        kind: row.get("kind")?,
        rules: row.get("rules")?,
        options: row.get::<Option<_>>("options_hash")?.map_or(inline, StoredOptions::Shared),
        room: row.get("room")?,
        seating: row.get::<Option<_>>("match_key")?.map_or(rematch, Seating::Match),
        level: row.get::<Option<_>>("level")?.map(Box::new),
    };
    Ok(Some((record, row.get("version")?)))
}

pub(super) async fn read_chunks(
    connection: &mut Connection,
    game: GameId,
    versions: RangeInclusive<Version>,
) -> Result<Vec<Vec<u8>>> {
    let sql = "SELECT entries FROM chunks WHERE game = $1 AND first_version <= $3
        AND first_version >= (SELECT max(first_version) FROM chunks WHERE game = $1 AND first_version <= $2)
        ORDER BY first_version";
    connection.all(sql, &args![game, *versions.start(), *versions.end()]).await
}
