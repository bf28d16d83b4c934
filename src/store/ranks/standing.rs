//! One entry of a leaderboard, and the key by which it sorts.

use serde_json::{Map, Value};
use uuid::Uuid;

use crate::engine::contests::DEALS;
use crate::engine::{Finish, GameId, Leaderboard, Metric, PlayerId, Timestamp};
use crate::store::connection::Row;
use crate::store::{Result, StoreError};

/// The sign bit of an `i64`. Flipping it makes signed numbers sort as their big-endian bytes do.
const SIGN_BIT: i64 = i64::MIN;

/// One entry in a leaderboard's list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Standing {
    /// The bytes by which the entry sorts: the deciding metrics, the finish time, the game and the player.
    pub(crate) key: Vec<u8>,
    /// The entry's value for each of the leaderboard's metrics.
    pub(crate) values: Vec<i64>,
    pub(crate) at: Timestamp,
    pub(crate) game: GameId,
    pub(crate) player: PlayerId,
}

impl Standing {
    pub(crate) fn of(finish: &Finish) -> Self {
        Self::new(&finish.board, finish.values.clone(), finish.at, finish.game, finish.player)
    }

    pub(super) fn new(board: &Leaderboard, values: Vec<i64>, at: Timestamp, game: GameId, player: PlayerId) -> Self {
        let deciding = board.metrics.iter().zip(&values).filter_map(|(metric, &value)| match metric {
            Metric::More(_) => Some(!value),
            Metric::Fewer(_) => Some(value),
            Metric::Shown(_) => None,
        });
        let mut key: Vec<u8> = deciding.chain([at.0]).flat_map(|number| (number ^ SIGN_BIT).to_be_bytes()).collect();
        key.extend(game.0.as_bytes().iter().chain(player.0.as_bytes()));
        Self { key, values, at, game, player }
    }

    /// The entry of a contest's listed entrant who has earned none. It has no deals, and so sorts after every other.
    pub(crate) fn without_games(player: PlayerId) -> Self {
        Self::new(&Leaderboard::of_totals("", &[DEALS]), vec![0], Timestamp(0), GameId::default(), player)
    }

    pub(crate) fn has_games(&self) -> bool {
        self.game != GameId::default()
    }

    /// The entry's metrics as a leaderboard's row shows them.
    pub(crate) fn metrics_on(&self, board: &Leaderboard) -> Map<String, Value> {
        board
            .columns()
            .map(|(name, index)| (name.into(), self.values.get(index).copied().unwrap_or(0).into()))
            .collect()
    }

    /// Reads a leaderboard entry from a row's `key` and `metrics`.
    pub(super) fn read(row: &Row) -> Result<Self> {
        let (key, metrics): (Vec<u8>, Vec<u8>) = (row.get("key")?, row.get("metrics")?);
        let parts = || {
            let (rest, player) = key.split_last_chunk()?;
            let (rest, game) = rest.split_last_chunk()?;
            let at = Timestamp(i64::from_be_bytes(*rest.last_chunk()?) ^ SIGN_BIT);
            let (game, player) = (GameId(Uuid::from_bytes(*game)), PlayerId(Uuid::from_bytes(*player)));
            Some((postcard::from_bytes(&metrics).ok()?, at, game, player))
        };
        let (values, at, game, player) =
            parts().ok_or_else(|| StoreError::Damaged("a leaderboard entry cannot be read".into()))?;
        Ok(Self { key, values, at, game, player })
    }

    pub(super) fn metrics(&self) -> Vec<u8> {
        postcard::to_stdvec(&self.values).expect("numbers can be serialised")
    }

    /// Combines two results of a player into one entry: the better of the two, or their sum.
    pub(crate) fn with(&self, other: &Self, board: &Leaderboard) -> Self {
        if !board.sums_games || self.values.len() < other.values.len() {
            return if other.key < self.key { other } else { self }.clone();
        }
        let sums = self.values.iter().zip(&other.values).map(|(ours, theirs)| ours.saturating_add(*theirs));
        let (at, game) = (self.at, self.game).max((other.at, other.game));
        Self::new(board, sums.collect(), at, game, self.player)
    }
}
