//! One entry of a leaderboard, and the key by which it sorts.

use uuid::Uuid;

use crate::engine::contests::DEALS;
use crate::engine::{Finish, GameId, Leaderboard, Metric, PlayerId, Timestamp};
use crate::store::connection::Row;
use crate::store::{Result, StoreError};

/// Flipping it makes signed numbers sort as their big-endian bytes do.
const SIGN_BIT: i64 = i64::MIN;

/// One entry of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Standing {
    /// Bytes that sort in the list's order: the deciding metrics, the finish, the game, the player.
    pub(crate) key: Vec<u8>,
    /// One for each of the board's metrics.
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

    /// A listed entrant's, until they have earned one. It has fewer deals than any other, whatever the other metrics are.
    pub(super) fn without_games(player: PlayerId) -> Self {
        Self::new(&Leaderboard::of_totals("", &[DEALS]), vec![0], Timestamp(0), GameId::default(), player)
    }

    pub(crate) fn has_games(&self) -> bool {
        self.game != GameId::default()
    }

    /// Reads an entry from a row's `key` and `metrics`.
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

    /// A player's entry once `other` counts too: the better of the two, or their sum.
    pub(crate) fn with(&self, other: &Self, board: &Leaderboard) -> Self {
        if !board.sums_games || !self.has_games() {
            return if other.key < self.key { other } else { self }.clone();
        }
        let sums = self.values.iter().zip(&other.values).map(|(ours, theirs)| ours.saturating_add(*theirs));
        let (at, game) = (self.at, self.game).max((other.at, other.game));
        Self::new(board, sums.collect(), at, game, self.player)
    }
}
