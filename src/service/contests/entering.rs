//! Entering a contest: who may, and which deal they get.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Contests, metrics_of, seed_of};
use crate::engine::{BoardId, ContestDeal, GameId, Origin, PlayerId, Seed, Status};
use crate::model::{Admission, Contest, ContestStatus, Player};
use crate::service::commands::Opening;
use crate::service::games::Placement;
use crate::service::players::Identity;
use crate::service::tables::match_key;
use crate::service::tasks::retry_on_conflict;
use crate::service::views::GameView;
use crate::service::{Code, Error, Result};
use crate::store::{ContestGame, Entering, Pairing, Seating};

const ENTERED_BEFORE: &str = "this account has entered the contest before, as a player who was then erased";

/// One of your games in a contest.
#[derive(Serialize, ToSchema)]
pub(crate) struct OwnDeal {
    /// The number of the game's deal; null in a round robin.
    deal: Option<u32>,
    #[schema(value_type = uuid::Uuid)]
    game_id: GameId,
    status: Status,
    /// Whether the game has earned an entry in the contest's standings.
    counts: bool,
}

impl Contests {
    pub(crate) async fn own_deals(&self, contest: &Contest, player: PlayerId) -> Result<Vec<OwnDeal>> {
        if contest.is_round_robin() {
            let own = |Pairing { game, status, points, .. }| OwnDeal {
                deal: None,
                game_id: game,
                status,
                counts: points.is_some(),
            };
            return Ok(self.store.pairings_of(&contest.id, player).await?.into_iter().map(own).collect());
        }
        let games = self.store.games_in_contest(&contest.id, player).await?;
        let counted = self.store.games_on_board(player, &BoardId::of_contest(&contest.id, None)).await?;
        let own = |ContestGame { deal, id, status }| OwnDeal {
            deal: Some(deal),
            game_id: id,
            status,
            counts: counted.contains(&id),
        };
        Ok(games.into_iter().map(own).collect())
    }

    /// Refuses a player who may not enter the contest now. `None` is a visitor who would become a player by entering.
    pub(crate) async fn check_may_enter(&self, contest: &Contest, player: Option<&Player>) -> Result<()> {
        self.check_open(contest)?;
        let refusal = match (contest.entry, player) {
            (_, Some(player)) if player.signed_in && self.store.has_entered_before(&contest.id, player.id).await? => {
                ENTERED_BEFORE
            }
            (Admission::Open, _) => return Ok(()),
            (Admission::SignedIn, Some(player)) if player.signed_in => return Ok(()),
            (Admission::SignedIn, _) => "this contest is for players who are signed in",
            (Admission::Listed, Some(player)) if self.store.is_entrant(&contest.series, player.id).await? => {
                return Ok(());
            }
            (Admission::Listed, _) => "this contest is only for the players on its list",
        };
        Err(Error::NotAllowed(refusal))
    }

    fn check_open(&self, contest: &Contest) -> Result<()> {
        match contest.status(self.clock.now()) {
            ContestStatus::Open => Ok(()),
            ContestStatus::Upcoming => {
                Err(Code::ContestNotOpen.with(format!("the contest opens at {}", contest.opens_at)))
            }
            ContestStatus::Closed => {
                Err(Code::ContestNotOpen.with(format!("the contest closed at {}", contest.closes_at)))
            }
        }
    }

    /// Gives the entrant's game of a deal, and whether it is new. Without `deal`, it is their unfinished or next game.
    pub(crate) async fn enter(
        &self,
        contest: &Contest,
        entrant: &Identity,
        deal: Option<u64>,
    ) -> Result<(GameView, bool)> {
        if contest.is_round_robin() {
            if deal.is_some() {
                return Err(Error::invalid(
                    "deal cannot be chosen in a round robin, whose schedule gives you your games",
                ));
            }
            let attempt = async || self.try_to_pair(&*self.find(&contest.id).await?, entrant).await;
            return self.tables.in_turn(match_key(&contest.id), attempt).await;
        }
        if let Some(deal) = deal.filter(|deal| !(1..=contest.deals.into()).contains(deal)) {
            return Err(Error::invalid(format!("deal must be from 1 to {}, not {deal}", contest.deals)));
        }
        retry_on_conflict(|| self.try_enter(&contest.id, entrant, deal.map(|deal| deal as u32))).await
    }

    /// Makes one attempt to enter a contest. Gives `None` if another request came first.
    async fn try_enter(&self, id: &str, entrant: &Identity, wanted: Option<u32>) -> Result<Option<(GameView, bool)>> {
        let (contest, player) = (self.find(id).await?, &entrant.player);
        self.check_open(&contest)?;
        let own = self.store.games_in_contest(id, player.id).await?;
        let is_wanted = |game: &&ContestGame| wanted.map_or(game.status != Status::Finished, |deal| deal == game.deal);
        if let Some(game) = own.iter().find(is_wanted) {
            let live = self.commands.games.get(game.id).await?;
            return Ok(Some((self.commands.views.own_view(&live, live.position(), player).await?, false)));
        }
        let first_free = || (1..=contest.deals).find(|deal| own.binary_search_by_key(deal, |game| game.deal).is_err());
        let deal = wanted
            .or_else(first_free)
            .ok_or_else(|| Code::NoDealsLeft.with("you have played every deal of this contest"))?;
        let begun = self.begin_game(&contest, entrant, Some(deal)).await?;
        if begun.is_none() && self.store.has_entered_before(id, player.id).await? {
            return Err(Error::NotAllowed(ENTERED_BEFORE));
        }
        Ok(begun.map(|game| (game, true)))
    }

    /// Stores an entrant's game of a deal, or without one their waiting table in a round robin.
    pub(super) async fn begin_game(
        &self,
        contest: &Contest,
        entrant: &Identity,
        deal: Option<u32>,
    ) -> Result<Option<GameView>> {
        let kinds = &self.commands.games.kinds;
        if !kinds.is_offered(contest.kind) {
            return Err(Error::invalid(format!("kind {} takes no new games", contest.kind)));
        }
        let kind = match contest.rules {
            Some(rules) => kinds.version(contest.kind, rules).await?,
            None => self.rules_for_first_entry(contest).await?,
        };
        let (deal_seed, own_luck) = (deal.map(|deal| seed_of(contest, deal)), contest.has_own_luck(kind.about()));
        let seed = deal_seed.filter(|_| !own_luck).unwrap_or_else(|| Seed(rand::random()));
        let origin = Origin {
            contest: Some(Box::new(ContestDeal { id: contest.id.clone(), deal })),
            deal_seed: deal_seed.filter(|_| own_luck).map(Box::new),
            ..Origin::new(GameId::generate(), seed, entrant.player.id, self.clock.now())
        };
        let stored = self.store.deal(&contest.series, deal.unwrap_or(1)).await?;
        let (game, mut place) = (
            self.commands.games.variants.of_deal(&kind, &stored).await?.game(origin),
            Placement::of_level(stored.level),
        );
        if deal.is_none() {
            place.seating = Seating::Match(match_key(&format!("{} {}", contest.id, game.origin.id)));
        }
        let metrics = metrics_of(&game, contest.format)?;
        let entering = Entering {
            contest: Contest {
                rules: Some(kind.about().version),
                metrics,
                own_luck: Some(own_luck),
                ..contest.clone()
            },
            is_first: contest.rules.is_none(),
        };
        self.commands.open_game(entrant, game, place, Opening { entering: Some(entering), ..Opening::default() }).await
    }
}
