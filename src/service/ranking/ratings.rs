//! Ratings as clients read them, and the check of a player's.

use serde::Serialize;
use utoipa::ToSchema;

use super::Rankings;
use crate::engine::ratings::{self, Rating};
use crate::engine::{GameId, PlayerId};
use crate::limits::{self, costs};
use crate::service::{Error, Page, Result, cursor};
use crate::store::{RatingChange, Store};

const AUDIT_PAGE: usize = 1000;

/// A player's rating in one kind of game.
#[derive(Serialize, ToSchema)]
#[schema(as = Rating)]
pub(crate) struct RatingView {
    pub(crate) kind: String,
    /// The rating in points: `1000 + 40 (mu - 3 sigma)`, rounded.
    pub(crate) rating: i64,
    mu: f64,
    sigma: f64,
    pub(crate) games: u32,
}

impl From<RatingChange> for RatingView {
    fn from(RatingChange { kind, number, after, .. }: RatingChange) -> Self {
        Self { kind, rating: after.points(), mu: after.mu, sigma: after.sigma, games: number }
    }
}

/// What a game did to one player's `rating`.
#[derive(Serialize, ToSchema)]
#[schema(as = RatingChange)]
pub(crate) struct ChangeView {
    #[schema(value_type = uuid::Uuid)]
    player: PlayerId,
    place: u32,
    before: i64,
    after: i64,
}

impl Rankings {
    pub(crate) async fn ratings(
        &self,
        player: PlayerId,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Page<RatingView>> {
        let cursor::Text(after) = cursor::read("ratings", cursor)?.unwrap_or_default();
        limits::reserve_and_offload(limit * costs::ITEM).await?;
        let latest = self.store.ratings(player, &after, limit + 1).await?;
        Ok(Page::cut(latest, limit, |last| cursor::write("ratings", &last.kind)).map(RatingView::from))
    }

    /// A player's `rating` after each of their last `count` games, oldest first.
    pub(crate) async fn recent_points(&self, player: PlayerId, now: &RatingView, count: u32) -> Result<Vec<i64>> {
        let changes =
            self.store.rating_history(player, &now.kind, now.games.saturating_sub(count), count as usize).await?;
        Ok(changes.iter().map(|change| change.after.points()).collect())
    }

    pub(crate) async fn rating_changes(&self, game: GameId) -> Result<Page<ChangeView>> {
        let view = |RatingChange { player, place, before, after, .. }| ChangeView {
            player,
            place,
            before: before.points(),
            after: after.points(),
        };
        Ok(Page { items: self.store.rating_changes(game).await?.into_iter().map(view).collect(), next_cursor: None })
    }
}

/// Checks a player's rating in one kind by computing each of its changes again, up to `last`.
pub(crate) async fn audit_chain(store: &Store, last: &RatingChange) -> Result<()> {
    let (mut number, mut rating) = (0, Rating::NEW);
    let fault = |number| Error::Internal(format!("change {number} of the rating in {} is missing or wrong", last.kind));
    while number < last.number {
        let page = store.rating_history(last.player, &last.kind, number, AUDIT_PAGE).await?;
        page.first().ok_or_else(|| fault(number + 1))?;
        for change in page {
            let table = store.rating_changes(change.game).await?;
            let rate = if change.is_mean { ratings::rate } else { ratings::rate_by_sum };
            let again = rate(&table.iter().map(|seat| (seat.before, seat.place)).collect::<Vec<_>>());
            let follows = table.iter().zip(again).all(|(seat, again)| seat.after.is_close_to(again));
            number += 1;
            if change.number != number || !change.before.is_close_to(rating) || !follows {
                return Err(fault(number));
            }
            rating = change.after;
        }
    }
    Ok(())
}
