//! Pairing the entrants of a round robin.

use serde::Serialize;
use utoipa::ToSchema;

use super::Contests;
use crate::engine::contests::round_robin::Pair;
use crate::engine::{GameId, PlayerId, Status};
use crate::limits::{self, costs};
use crate::model::Contest;
use crate::service::players::Identity;
use crate::service::views::GameView;
use crate::service::{Code, Page, Result, cursor};
use crate::store::Pairing;

/// A game of a round robin that has begun.
#[derive(Serialize, ToSchema)]
#[schema(as = Pairing)]
pub(crate) struct PairingView {
    #[schema(value_type = uuid::Uuid)]
    pub(crate) game_id: GameId,
    /// The ids of the game's two players, in the order of their seats.
    #[schema(value_type = Vec<uuid::Uuid>)]
    pub(crate) seats: Pair,
    pub(crate) status: Status,
    /// Each seat's points. Null while the game goes on, and if it counts for neither.
    #[schema(value_type = Option<Vec<i64>>)]
    pub(crate) points: Option<[i64; 2]>,
}

impl From<Pairing> for PairingView {
    fn from(Pairing { game, seats, status, points }: Pairing) -> Self {
        Self { game_id: game, seats, status, points: points.map(|points| [points, 2 - points]) }
    }
}

impl Contests {
    /// Makes one attempt to give an entrant their game of a round robin, and says whether their seat is new. Gives
    /// `None` if another request came first.
    pub(super) async fn try_to_pair(&self, contest: &Contest, entrant: &Identity) -> Result<Option<(GameView, bool)>> {
        let player = &entrant.player;
        if let Some(own) = self.store.unfinished_game(&contest.id, player.id).await? {
            return Ok(self.tables.return_to_match(own, player).await?.map(|game| (game, false)));
        }
        self.check_may_enter(contest, Some(player)).await?;
        let seated = match self.store.table_of_opponent(&contest.id, player.id).await? {
            Some(table) => self.tables.join_match(table, entrant).await?,
            None if self.store.has_opponents_left(&contest.id, player.id).await? => {
                self.begin_game(contest, entrant, None).await?
            }
            // Another request of theirs may just have begun their last game.
            None if self.store.unfinished_game(&contest.id, player.id).await?.is_some() => None,
            None => return Err(Code::NoDealsLeft.with("you have played all your games of this contest")),
        };
        Ok(seated.map(|game| (game, true)))
    }

    /// Lists the games of a round robin that have begun, oldest first.
    pub(crate) async fn pairings(&self, id: &str, cursor: Option<&str>, limit: usize) -> Result<Page<PairingView>> {
        limits::reserve_and_offload(limit * costs::ITEM).await?;
        let found = self.store.pairings(id, cursor::read("pairings", cursor)?.unwrap_or_default(), limit + 1).await?;
        Ok(Page::cut(found, limit, |last| cursor::write("pairings", &last.game)).map(PairingView::from))
    }

    /// Lists the games between two groups of entrants, oldest first. The groups are the same, or share nobody.
    pub(crate) async fn pairings_between(
        &self,
        contest: &Contest,
        some: &[PlayerId],
        others: &[PlayerId],
    ) -> Result<Vec<PairingView>> {
        limits::reserve_and_offload(2 * some.len() * others.len() * contest.deals as usize * costs::ITEM).await?;
        let mut found = self.store.pairings_with_seats(&contest.id, some, others).await?;
        if some != others {
            found.extend(self.store.pairings_with_seats(&contest.id, others, some).await?);
        }
        found.sort_by_key(|pairing| pairing.game);
        Ok(found.into_iter().map(PairingView::from).collect())
    }
}
