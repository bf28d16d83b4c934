//! The one policy of when the server helps: with a hint, `best` autoplay, the solver, or a bot at a script's table.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value;

use super::schedule::Schedule;
use super::weighted_cache::{WeightedCache, weighted_cache};
use super::{Error, HelpRefusal, NoHint, Result};
use crate::engine::levels::AnyLevels;
use crate::engine::{AnyKind, Game, Help, Unranked};
use crate::model::{Admission, Contest};
use crate::store::Store;

/// When the server gives hints, plays for a player, solves levels and seats a script's bots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Assists {
    /// The server helps, unless that could be of use in a ranked game or a contest.
    #[default]
    Fair,
    /// The server helps wherever it can.
    All,
    /// The server never helps.
    None,
}

impl HelpRefusal {
    fn for_good(detail: &str) -> Self {
        Self { reason: NoHint::NotOffered, detail: detail.into(), until: None }
    }

    fn during(contest: &Contest, subject: &str) -> Self {
        let Contest { id, closes_at, .. } = contest;
        let detail = format!("the server gives no help with {subject} until the contest {id} closes, at {closes_at}");
        Self { reason: NoHint::Contest, detail, until: Some(*closes_at) }
    }
}

pub(crate) struct HelpPolicy {
    assists: Assists,
    schedule: Arc<Schedule>,
    store: Store,
    /// The fingerprints of each contest's levels, by the contest's secret, which only its own periods share.
    fingerprints: WeightedCache<Vec<u8>, Arc<HashSet<String>>>,
}

impl HelpPolicy {
    pub(super) fn new(assists: Assists, schedule: Arc<Schedule>, store: Store) -> Self {
        Self { assists, schedule, store, fingerprints: weighted_cache(8 << 20, |all| 100 * all.len() as u64 + 100) }
    }

    /// Refuses help that is not allowed in a game. A search asks again before it answers, since a contest may have
    /// opened.
    pub(super) async fn check(&self, game: &Game) -> Result<()> {
        self.refusal(&*game.kind, Some(game)).await?.map_or(Ok(()), |refusal| Err(Error::HelpRefused(refusal)))
    }

    /// Refuses a script's bot where help is not allowed. The bots of a game in Rust move at random, which is no help.
    pub(super) async fn check_bot(&self, game: &Game) -> Result<()> {
        if game.is_scripted() { self.check(game).await } else { Ok(()) }
    }

    /// The rule that refuses help in `game`, or without a game one that holds for the whole kind.
    pub(crate) async fn refusal(&self, kind: &dyn AnyKind, game: Option<&Game>) -> Result<Option<HelpRefusal>> {
        match self.assists {
            Assists::All => return Ok(None),
            Assists::None => return Ok(Some(HelpRefusal::for_good("this server gives no help in any game"))),
            Assists::Fair if game.is_some_and(may_copy_a_ranked_game) => {
                return Ok(Some(HelpRefusal::for_good(
                    "the server never helps in a game with chance that began from a position of your own, which could be that of a ranked game",
                )));
            }
            Assists::Fair => {}
        }
        let contests = self.schedule.open_contests(kind.about().id).await?;
        let level = kind.levels().ok().zip(game).filter(|_| !contests.is_empty());
        let level = level.map(|(levels, game)| (levels, HashSet::from_iter(levels.fingerprints(game.options.get()))));
        for contest in &contests {
            if contest.entry == Admission::Listed && !contest.assists {
                return Ok(Some(HelpRefusal::during(contest, kind.about().name)));
            }
            if let Some((levels, own)) = &level
                && !self.fingerprints_of(contest, *levels).await?.is_disjoint(own)
            {
                return Ok(Some(HelpRefusal::during(contest, "this level")));
            }
        }
        Ok(None)
    }

    async fn fingerprints_of(&self, contest: &Contest, levels: &dyn AnyLevels) -> Result<Arc<HashSet<String>>> {
        let read = async {
            let mut all = HashSet::new();
            for options in self.store.options_of_deals(&contest.series).await? {
                all.extend(levels.fingerprints(&options));
                tokio::task::yield_now().await;
            }
            Ok(Arc::new(all))
        };
        self.fingerprints.get_or_insert_async(&contest.secret, read).await
    }
}

/// Whether a game could be a copy of a ranked game's position, made through an option or through an open seed.
fn may_copy_a_ranked_game(game: &Game) -> bool {
    let has_own_position = match game.setup.plays_for(Help::default()) {
        Err(Unranked::CustomStart) => true,
        Err(Unranked::CustomRules) => game.is_scripted() && has_own_text(game),
        _ => false,
    };
    game.about().has_chance && (has_own_position || game.origin.seed_chosen && game.about().has_open_seed)
}

/// Whether a script's game has free text of the client's own in an option, the only way to give it a position.
fn has_own_text(game: &Game) -> bool {
    let (schema, chosen) = (game.kind.options_schema(), serde_json::from_str(game.options.get()));
    let is_own = |(name, value): (String, Value)| {
        let declared = &schema["properties"][name];
        value.is_string() && declared["enum"].is_null() && declared["default"] != value
    };
    chosen.is_ok_and(|chosen: serde_json::Map<_, _>| chosen.into_iter().any(is_own))
}
