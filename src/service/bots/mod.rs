//! Hints and autoplay. They search a copy of the game, and write only if it has not moved on.

mod solve;

pub(crate) use solve::Solved;

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use utoipa::ToSchema;

use super::commands::{Batch, Command, Commands, SCRIPT_BATCH_TIME, Written};
use super::games::LiveGame;
use super::schedule::KnownContests;
use super::views::GameView;
use super::{NoHint, Result};
use crate::engine::search::{Budget, Found, Optimize};
use crate::engine::{Action, Chance, Game, LastEvents, MoveText, Position, Refusal, RulesAccess};
use crate::limits::{self, costs};
use crate::model::Player;
use crate::scripts::Purpose;
use crate::store::Plan;

const SEARCH_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Strategy {
    Random,
    Best,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HelpRequest {
    Hint,
    Autoplay { strategy: Strategy, max_moves: usize },
}

impl HelpRequest {
    fn command(self, Advice { moves, plan }: Advice) -> Command {
        if self == Self::Hint { Command::Hint(plan) } else { Command::Autoplay(moves, plan) }
    }
}

/// The moves that a search advises, and the whole solution that they come from if that is new.
struct Advice {
    moves: Batch,
    plan: Option<Plan>,
}

/// The server's own players: hints, autoplay and the solver.
pub(crate) struct Bots {
    pub(super) commands: Arc<Commands>,
}

impl Bots {
    pub(crate) async fn help(
        &self,
        live: &Arc<LiveGame>,
        player: &Player,
        request: HelpRequest,
        expected: Option<u64>,
    ) -> Result<GameView> {
        let most_moves = match request {
            HelpRequest::Hint => 0,
            HelpRequest::Autoplay { max_moves, .. } => max_moves,
        };
        costs::pay_for_moves_and_offload(most_moves).await?;
        let helped = self.advise_and_write(live, player, request, expected).await;
        costs::refund_moves(most_moves, helped.as_ref().ok().and_then(|game| game.applied).unwrap_or(0));
        helped
    }

    async fn advise_and_write(
        &self,
        live: &Arc<LiveGame>,
        player: &Player,
        request: HelpRequest,
        expected: Option<u64>,
    ) -> Result<GameView> {
        let deadline = Instant::now() + SEARCH_TIME;
        loop {
            self.commands.settle_clocks(live).await?;
            let before = live.position();
            let searched = u64::from(before.version());
            if let Some(expected) = expected.filter(|&expected| expected != searched) {
                let command = request.command(Advice { moves: Batch([].into()), plan: None });
                let moved_on = self.commands.moved_on(before, player.id, &command, expected).await?;
                return self.commands.view_after(live, moved_on, player).await;
            }
            before.check_open(&Action::Assist)?;
            if self.commands.games.is_past_deadline(&before, &mut KnownContests::default()).await? {
                return Err(Refusal::Finished.into());
            }
            let (game, time) = (before.game().clone(), deadline.saturating_duration_since(Instant::now()));
            let advice = self.advise(before, request, time).await;
            // Even that a position is lost is help.
            self.check_allowed(&game, request).await?;
            let advice = advice?;
            self.commands.settle_clocks(live).await?;
            let hint = (request == HelpRequest::Hint).then(|| advice.moves.0[0].clone());
            match self.commands.write(live, Some(player.id), request.command(advice), Some(searched)).await? {
                Written::MovedOn { .. } if expected.is_none() && Instant::now() < deadline => {}
                written => {
                    let mut game = self.commands.view_after(live, written, player).await?;
                    game.hint = hint;
                    return Ok(game);
                }
            }
        }
    }

    async fn check_allowed(&self, game: &Game, request: HelpRequest) -> Result<()> {
        let (about, is_random) =
            (game.about(), matches!(request, HelpRequest::Autoplay { strategy: Strategy::Random, .. }));
        let is_offered = if is_random { about.lists_moves } else { about.has_bot || game.kind.search().is_ok() };
        if !is_offered || !game.has_undo() {
            return Err(NoHint::NotOffered.into());
        }
        if is_random { Ok(()) } else { self.commands.help.check(game).await }
    }

    async fn advise(&self, position: Arc<Position>, request: HelpRequest, time: Duration) -> Result<Advice> {
        let (strategy, limit) = match request {
            HelpRequest::Hint => (Strategy::Best, 1),
            HelpRequest::Autoplay { strategy, max_moves } => (strategy, max_moves),
        };
        let (game, about) = (position.game().clone(), position.game().about());
        self.check_allowed(&game, request).await?;
        if about.lists_moves && position.legal_moves().is_empty() {
            return Err(NoHint::Lost.into());
        }
        if strategy == Strategy::Random || about.has_bot {
            let play = move |access| play_without_search(position.fork(), strategy, limit, access);
            return Ok(Advice { moves: self.commands.games.kinds.run(&game, Purpose::Play, play).await?, plan: None });
        }
        if let Some(moves) = self.planned(&position, limit).await? {
            return Ok(Advice { moves, plan: None });
        }
        let is_final = |advice: &Result<Advice, NoHint>| !matches!(advice, Err(NoHint::Unknown));
        Ok(limits::search(time, move |budget| play_best(position.fork(), limit, budget), is_final).await??)
    }

    /// The next moves of the solution that an earlier hint came from, if the player has followed it so far.
    async fn planned(&self, position: &Position, limit: usize) -> Result<Option<Batch>> {
        let plan = self.commands.store.plan(position.game().origin.id).await?;
        let Some(plan) = plan.filter(|plan| plan.version <= position.version()) else { return Ok(None) };
        limits::reserve_and_offload(plan.moves.len() * costs::MOVE).await?;
        let start = self.commands.games.replayer(position.game()).rebuild(plan.version, LastEvents::Unneeded).await?;
        Ok(position.rest_of(&start, &plan.moves).map(|rest| Batch(rest.iter().take(limit).cloned().collect())))
    }
}

/// Chooses random moves, or those of a script's own bot. It stops at the first move that fails, and does not try the
/// last, so that no answer depends on a move that is then thrown away.
fn play_without_search(mut position: Position, strategy: Strategy, limit: usize, access: RulesAccess) -> Result<Batch> {
    let (mut chance, mut moves, started) = (Chance::new(rand::random(), 0), Vec::new(), Instant::now());
    loop {
        let chosen = match strategy {
            Strategy::Random => Ok(position.random_move(0, &mut chance)),
            Strategy::Best => position.bot_move(0, &mut chance, access),
        };
        let step = match chosen {
            Ok(Some(step)) => moves.push_mut(step).clone(),
            Err(fault) if moves.is_empty() => return Err(fault.into()),
            _ => break,
        };
        if moves.len() >= limit || started.elapsed() > SCRIPT_BATCH_TIME || position.try_move(&step, access).is_err() {
            break;
        }
    }
    Ok(Batch(moves.into()))
}

fn play_best(mut position: Position, limit: usize, budget: &Budget) -> Result<Advice, NoHint> {
    let access = RulesAccess::to_rust(&*position.game().kind).ok_or(NoHint::NotOffered)?;
    let mut moves: Vec<MoveText> = Vec::new();
    let mut why_not = NoHint::Unknown;
    // The first search always runs, so that even a late one gives a move where it can.
    while moves.is_empty() || moves.len() < limit && position.outcome().is_none() && !budget.is_spent() {
        match position.search(Optimize::None, budget) {
            Some(Found::Move(step)) if position.try_move(&step, access).is_ok() => moves.push(step),
            Some(Found::Solution { moves: solution, .. }) => {
                let plan = moves.is_empty().then(|| Plan { version: position.version(), moves: solution.clone() });
                return Ok(Advice { moves: Batch(moves.into_iter().chain(solution).take(limit).collect()), plan });
            }
            found => {
                why_not = if found == Some(Found::Unsolvable) { NoHint::Lost } else { why_not };
                break;
            }
        }
    }
    if moves.is_empty() { Err(why_not) } else { Ok(Advice { moves: Batch(moves.into()), plan: None }) }
}
