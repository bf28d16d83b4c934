//! Reading games.

pub(super) mod appends;
pub(super) mod chunk;
pub(super) mod deletion;
pub(super) mod effects;
pub(super) mod endings;
pub(super) mod listing;
pub(super) mod plans;
pub(super) mod seating;
pub(super) mod unloadable;
pub(super) mod writing;

use std::ops::RangeInclusive;

use super::connection::{Connection, args, row};
use super::{Result, Seating, Store, StoreError};
use crate::engine::{ContestDeal, GameId, Origin, PlayerId, Seed, Status, Timestamp, Version};
use crate::model::LevelPlace;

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

/// The SHA-256 of options as JSON.
pub(crate) type OptionsHash = [u8; 32];

/// A game's options: their JSON, or the key of long ones that are stored once for all games.
#[derive(Clone, Debug)]
pub(crate) enum StoredOptions {
    Inline(String),
    Shared(OptionsHash),
}

/// What lists and timers need to know of a game without replaying it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Summary {
    pub(crate) status: Status,
    /// When the server must next act by itself.
    pub(crate) wake_at: Option<Timestamp>,
}

impl Store {
    pub(crate) async fn shared_options(&self, hash: &OptionsHash) -> Result<String> {
        let sql = "SELECT options FROM shared_options WHERE hash = $1";
        let found = self.connection().await?.column(sql, &args![hash]).await?.pop();
        found.ok_or_else(|| StoreError::Damaged("its options are missing".into()))
    }

    /// The room's unfinished game.
    pub(crate) async fn game_in_room(&self, room: &str) -> Result<Option<GameId>> {
        let sql = "SELECT id FROM games WHERE room = $1 AND status <> 'finished'";
        Ok(self.connection().await?.column(sql, &args![room]).await?.pop())
    }

    /// Whether any game, finished or not, is stored with this room.
    pub(crate) async fn has_room(&self, room: &str) -> Result<bool> {
        let sql = "SELECT id FROM games WHERE room = $1 LIMIT 1";
        Ok(self.connection().await?.first::<(GameId,)>(sql, &args![room]).await?.is_some())
    }

    /// Games in which the server should have acted by `now`, or that seem idle since `idle_since`.
    pub(crate) async fn due_games(&self, now: Timestamp, idle_since: Timestamp, limit: usize) -> Result<Vec<GameId>> {
        let sql = "SELECT id FROM (SELECT id FROM games WHERE wake_at <= $1 ORDER BY wake_at LIMIT $3) AS woken
            UNION SELECT id FROM (
                SELECT id FROM games WHERE status <> 'finished' AND updated_at <= $2 ORDER BY updated_at LIMIT $3
            ) AS idle";
        self.connection().await?.column(sql, &args![now, idle_since, limit]).await
    }

    /// The status under which a game is listed, and whether its entries were struck off.
    pub(crate) async fn listing(&self, id: GameId) -> Result<(String, bool)> {
        self.connection()
            .await?
            .first("SELECT status, struck FROM games WHERE id = $1", &args![id])
            .await?
            .ok_or(StoreError::Missing)
    }

    pub(crate) async fn count_games(&self) -> Result<u64> {
        let count = self.connection().await?.first::<(i64,)>("SELECT count(*) FROM games", &[]).await?;
        Ok(count.map_or(0, |(count,)| count as u64))
    }
}

row! {
    struct GameRow {
        version: i64,
        kind: String,
        rules: i64,
        options: String,
        options_hash: Option<Vec<u8>>,
        seed: Vec<u8>,
        seed_chosen: bool,
        creator: PlayerId,
        created_at: i64,
        room: Option<String>,
        level: Option<String>,
        match_key: Option<Vec<u8>>,
        rematch_of: Option<GameId>,
        contest: Option<String>,
        deal: Option<i64>,
        deal_seed: Option<Vec<u8>>,
        listed: bool,
    }
}

pub(crate) async fn read(connection: &mut Connection, id: GameId) -> Result<Option<(GameRecord, Version)>> {
    let sql = "SELECT version, kind, rules, options, options_hash, seed, seed_chosen, creator, created_at, room, level,
        match_key, rematch_of, contest, deal, deal_seed, listed FROM games WHERE id = $1";
    let Some(row) = connection.first::<GameRow>(sql, &args![id]).await? else { return Ok(None) };
    let seed = |bytes: Vec<u8>| {
        bytes.try_into().map(Seed).map_err(|_| StoreError::Damaged("its seed is not 32 bytes long".into()))
    };
    let origin = Origin {
        seed_chosen: row.seed_chosen,
        contest: row.contest.zip(row.deal).map(|(id, deal)| Box::new(ContestDeal { id, deal: deal as u32 })),
        deal_seed: row.deal_seed.map(seed).transpose()?.map(Box::new),
        is_listed: row.listed,
        ..Origin::new(id, seed(row.seed)?, row.creator, Timestamp(row.created_at))
    };
    let matched = row.match_key.and_then(|key| key.try_into().ok()).map(Seating::Match);
    let seating = matched.or(row.rematch_of.map(Seating::Rematch)).unwrap_or_default();
    let shared = row.options_hash.and_then(|hash| hash.try_into().ok());
    let options = shared.map_or(StoredOptions::Inline(row.options), StoredOptions::Shared);
    let level = row.level.as_deref().map(serde_json::from_str).transpose();
    let level = level.map_err(|_| StoreError::Damaged("its level is not JSON".into()))?;
    let record =
        GameRecord { origin, kind: row.kind, rules: row.rules as u32, options, room: row.room, seating, level };
    Ok(Some((record, row.version as Version)))
}

pub(super) async fn read_chunks(
    connection: &mut Connection,
    game: GameId,
    versions: RangeInclusive<Version>,
) -> Result<Vec<Vec<u8>>> {
    let sql = "SELECT entries FROM chunks WHERE game = $1 AND first_version <= $3
        AND first_version >= (SELECT max(first_version) FROM chunks WHERE game = $1 AND first_version <= $2)
        ORDER BY first_version";
    connection.column(sql, &args![game, *versions.start(), *versions.end()]).await
}
