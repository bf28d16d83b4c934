//! Ratings: a row for each change, and each player's latest on the kind's rating board.

use super::entries::{Changes, Listing};
use super::{List, Standing, opponents};
use crate::engine::ratings::{self, RatedGame, Rating, Unrated};
use crate::engine::{BoardId, GameId, Per, PeriodLength, PlayerId, Timestamp};
use crate::store::connection::{Connection, args, from_row};
use crate::store::{Result, Store};

/// What one game did to one player's rating.
#[derive(Debug)]
pub(crate) struct RatingChange {
    pub(crate) player: PlayerId,
    pub(crate) kind: String,
    /// How many rated games of this kind the player has finished, this one included.
    pub(crate) number: u32,
    pub(crate) game: GameId,
    at: Timestamp,
    pub(crate) place: u32,
    pub(crate) before: Rating,
    pub(crate) after: Rating,
    /// Whether the rating moved by the mean over the opponents, and not by the sum.
    pub(crate) is_mean: bool,
}

from_row!(RatingChange { player, kind, number, game, place, is_mean } |row| {
    at: row.get("finished_at")?,
    before: Rating { mu: row.get("mu_before")?, sigma: row.get("sigma_before")? },
    after: Rating { mu: row.get("mu")?, sigma: row.get("sigma")? },
});

const SELECT_CHANGES: &str =
    "SELECT player, kind, number, game, finished_at, place, mu_before, sigma_before, mu, sigma,
    is_mean FROM rating_changes";

impl RatingChange {
    /// The list of the kind's rating board, and the entry there that this change leads to.
    pub(super) fn entry(&self) -> (String, Standing) {
        let board = BoardId::Kind(ratings::board_id(&self.kind));
        let list = List::around(&board, PeriodLength::All, self.at.to_utc().date(), Per::Player).name();
        let values = vec![self.after.points(), self.number.into()];
        (list, Standing::new(&ratings::board(""), values, self.at, self.game, self.player))
    }
}

/// Rates a game in the transaction that finishes it, or stores and gives the reason why it is unrated. Games of one
/// kind take turns, so each reads the last one's ratings. A game past the daily cap must get no entries either.
pub(in crate::store) async fn apply(
    connection: &mut Connection,
    game: &RatedGame,
    has_entries: bool,
) -> Result<Option<Unrated>> {
    let is_past_cap = opponents::settle(connection, game, has_entries).await?;
    if !is_past_cap && !game.places.is_empty() {
        return rate(connection, game).await.map(|()| None);
    }
    let why = if is_past_cap { Unrated::DailyCap } else { Unrated::TooFewMoved };
    let sql =
        "UPDATE games SET unrated = $2, struck = $3, unranked_since = CASE WHEN $4 THEN finished_at END WHERE id = $1";
    connection.run(sql, &args![game.id, why, is_past_cap, is_past_cap || !has_entries]).await?;
    Ok(Some(why))
}

async fn rate(connection: &mut Connection, game: &RatedGame) -> Result<()> {
    let (mut placed, mut numbers) = (Vec::new(), Vec::new());
    for &(player, place) in &game.places {
        let sql = &format!("{SELECT_CHANGES} WHERE player = $1 AND kind = $2 ORDER BY number DESC LIMIT 1");
        let last: Option<RatingChange> = connection.first(sql, &args![player, game.kind]).await?;
        placed.push((last.as_ref().map_or(Rating::NEW, |last| last.after), place));
        numbers.push(last.map_or(1, |last| last.number + 1));
    }
    let mut entries = Changes::default();
    entries.add_board(BoardId::Kind(ratings::board_id(game.kind)), game.kind);
    for (index, after) in ratings::rate(&placed).into_iter().enumerate() {
        let ((player, place), (before, _), number) = (game.places[index], placed[index], numbers[index]);
        let (kind, game, at) = (game.kind.into(), game.id, game.at);
        let change = RatingChange { player, kind, number, game, at, place, before, after, is_mean: true };
        put(connection, &change, &mut entries).await?;
    }
    entries.write(connection).await
}

async fn put(connection: &mut Connection, change: &RatingChange, entries: &mut Changes) -> Result<()> {
    let &RatingChange { player, ref kind, number, game, at, place, before, after, is_mean } = change;
    let row = args![player, kind, number, game, at, place, before.mu, before.sigma, after.mu, after.sigma, is_mean];
    connection.run_rows("INSERT INTO rating_changes $rows", &[row]).await?;
    let sql =
        "INSERT INTO ratings VALUES ($1, $2, $3) ON CONFLICT (player, kind) DO UPDATE SET number = excluded.number";
    connection.run(sql, &args![player, kind, number]).await?;
    let Some(listing) = Listing::of(connection, player, &BoardId::Kind(ratings::board_id(kind))).await? else {
        return Ok(());
    };
    let (list, standing) = change.entry();
    entries.delete(player, &list);
    entries.insert(listing, list, standing);
    Ok(())
}

impl Store {
    /// A player's latest rating change in each kind after `after_kind`.
    pub(crate) async fn ratings(&self, player: PlayerId, after_kind: &str, limit: usize) -> Result<Vec<RatingChange>> {
        let sql = &format!("{SELECT_CHANGES} WHERE (player, kind, number) IN (
            SELECT player, kind, number FROM ratings WHERE player = $1 AND kind > $2 ORDER BY kind LIMIT $3) ORDER BY kind");
        self.all(sql, &args![player, after_kind, limit]).await
    }

    /// A player's rating changes in one kind after the one numbered `after`, oldest first.
    pub(crate) async fn rating_history(
        &self,
        player: PlayerId,
        kind: &str,
        after: u32,
        limit: usize,
    ) -> Result<Vec<RatingChange>> {
        let sql = &format!("{SELECT_CHANGES} WHERE player = $1 AND kind = $2 AND number > $3 ORDER BY number LIMIT $4");
        self.all(sql, &args![player, kind, after, limit]).await
    }

    pub(crate) async fn unrated(&self, game: GameId) -> Result<Option<Unrated>> {
        Ok(self.first::<Option<_>>("SELECT unrated FROM games WHERE id = $1", &args![game]).await?.flatten())
    }

    /// The rating changes that a game made, which are none if it was not rated.
    pub(crate) async fn rating_changes(&self, game: GameId) -> Result<Vec<RatingChange>> {
        self.all(&format!("{SELECT_CHANGES} WHERE game = $1 ORDER BY place, player"), &args![game]).await
    }
}
