//! One move in each of many games. They are played in one pass, and share their commits.

use std::sync::Arc;
use std::time::Instant;

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use serde::Serialize;
use serde_json::value::RawValue;
use tokio::sync::Semaphore;
use utoipa::ToSchema;

use super::{Batch, Command, Note, SCRIPT_BATCH_TIME, Written};
use super::{Commands, Prepared};
use crate::engine::{GameId, MoveText, Outcome, PlayerId, Status, Visibility};
use crate::limits::{self, Resource, costs};
use crate::model::Player;
use crate::service::games::LiveGame;
use crate::service::kinds::BEGIN_BY;
use crate::service::schedule::KnownContests;
use crate::service::tasks::RETRYING_TIME;
use crate::service::{Error, Result, Viewer, catching_panics};
use crate::store::StoreError;

/// How many games of one request are looked up at once, so that they share their round trips to the database.
const LOOKUPS_AT_ONCE: usize = 128;
/// How many games of one request are loaded at once. Each takes a database connection, which others need too.
const LOADS_AT_ONCE: usize = 2;
const SCRIPTED_AT_ONCE: usize = 32;

pub(crate) struct GameMove {
    pub(crate) game: GameId,
    pub(crate) step: String,
    pub(crate) note: Option<Note>,
    pub(crate) version: Option<u64>,
}

/// A game after its move, as its player sees it.
#[derive(Serialize, ToSchema)]
pub(crate) struct MoveResult {
    #[schema(value_type = uuid::Uuid)]
    game: GameId,
    version: u32,
    status: Status,
    #[schema(required)]
    outcome: Option<Outcome>,
    #[schema(required)]
    score: Option<i64>,
    #[schema(value_type = Object)]
    state: Option<Box<RawValue>>,
    #[schema(value_type = Vec<String>)]
    legal_moves: Vec<MoveText>,
}

/// A move that has passed the checks that need no lock.
struct Checked {
    /// The move's place in its request.
    index: usize,
    game: GameId,
    live: Arc<LiveGame>,
    command: Command,
    version: Option<u64>,
}

impl Commands {
    /// Plays one move in each of many games, and gives the results in the same order. No game may be named twice.
    pub(crate) async fn play_in_many(
        self: &Arc<Self>,
        player: &Player,
        moves: Vec<GameMove>,
    ) -> Result<Vec<Result<MoveResult>>> {
        costs::pay_for_moves_and_offload(moves.len()).await?;
        let permits = limits::permits(Resource::Writes, moves.len())?;
        let (mut results, mut checked) = (Vec::with_capacity(moves.len()), Vec::with_capacity(moves.len()));
        let loads = Semaphore::new(LOADS_AT_ONCE);
        let check = |(index, step)| catching_panics(self.check_move(player.id, index, step, &loads));
        let mut checks = stream::iter(moves.into_iter().enumerate()).map(check).buffered(LOOKUPS_AT_ONCE);
        while let Some(check) = checks.next().await {
            match check.flatten() {
                Ok(step) => checked.push(step),
                Err(error) => results.push((checked.len() + results.len(), Err(error))),
            }
        }
        // Every such request locks in this order, so that none waits for another in a circle.
        checked.sort_unstable_by_key(|step| step.game);
        let mut locks = Vec::with_capacity(checked.len());
        for step in &checked {
            locks.push(step.live.write_lock.clone().lock_owned().await);
        }
        let (commands, id) = (self.clone(), player.id);
        let written = limits::cancel_safe(async move {
            let _held = (permits, locks);
            commands.write_all_locked(id, checked).await
        });
        for (step, written) in written.await? {
            let shown = catching_panics(async { self.result_of(&step, written?, player).await });
            results.push((step.index, shown.await.flatten()));
        }
        // As an answer of its own, the refusal has `Retry-After`.
        if results.iter().all(|(_, result)| matches!(result, Err(Error::RateLimited { .. })))
            && let Some((_, Err(refusal))) = results.pop()
        {
            return Err(refusal);
        }
        results.sort_unstable_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    async fn check_move(
        self: &Arc<Self>,
        player: PlayerId,
        index: usize,
        GameMove { game, step, note, version }: GameMove,
        loads: &Semaphore,
    ) -> Result<Checked> {
        let _permit = if self.games.cache.get(game).is_none() { loads.acquire().await.ok() } else { None };
        let live = self.games.get_for(game, Viewer::Player(player)).await?;
        let position = live.position();
        position.seat_of(player).ok_or(Error::NoSeat)?;
        let command = Command::Moves(Batch::from_list(&*position.game().kind, &[step])?, note);
        self.settle_clocks(&live).await?;
        Ok(Checked { index, game, live, command, version })
    }

    async fn write_all_locked(&self, player: PlayerId, checked: Vec<Checked>) -> Vec<(Checked, Result<Written>)> {
        let (started, mut contests) = (Instant::now(), KnownContests::default());
        let mut results = Vec::with_capacity(checked.len());
        let (mut appends, mut unstored) = (Vec::with_capacity(checked.len()), Vec::with_capacity(checked.len()));
        let (scripted, built_in): (Vec<_>, Vec<_>) =
            checked.into_iter().partition(|step| step.live.position().game().is_scripted());
        let mut prepared = self.prepare_scripted(player, &scripted).await;
        for step in &built_in {
            prepared.push(self.prepare_move(player, step, &mut contests).await);
        }
        for (step, prepared) in scripted.into_iter().chain(built_in).zip(prepared) {
            match prepared {
                Ok(Prepared::Unstored(append, result)) => {
                    appends.push(append);
                    unstored.push((step, result));
                }
                Ok(Prepared::Settled(written)) => results.push((step, Ok(written))),
                Err(error) => results.push((step, Err(error))),
            }
        }
        for (stored, (step, result)) in self.store.write_all(appends).await.into_iter().zip(unstored) {
            let written = match stored {
                // Another server came first, which the way of a single move deals with.
                Err(StoreError::Conflict) => {
                    limits::refund_storage(result.bytes);
                    let again = self.write_locked(
                        &step.live,
                        Some(player),
                        &step.command,
                        step.version,
                        started + RETRYING_TIME,
                    );
                    Box::pin(catching_panics(again)).await.flatten()
                }
                stored => stored.map(|()| self.publish(&step.live, result)).map_err(Into::into),
            };
            results.push((step, written));
        }
        results
    }

    async fn prepare_move(&self, player: PlayerId, step: &Checked, contests: &mut KnownContests) -> Result<Prepared> {
        catching_panics(self.prepare(&step.live, Some(player), &step.command, step.version, contests)).await.flatten()
    }

    /// Plays the moves in scripts' games, several at a time, so that they share their trips to a worker process.
    async fn prepare_scripted(&self, player: PlayerId, steps: &[Checked]) -> Vec<Result<Prepared>> {
        let (deadline, mut prepared) = (Instant::now() + SCRIPT_BATCH_TIME, Vec::with_capacity(steps.len()));
        for some in steps.chunks(SCRIPTED_AT_ONCE).take_while(|_| Instant::now() < deadline) {
            let prepare = |step| async move { self.prepare_move(player, step, &mut KnownContests::default()).await };
            prepared.extend(BEGIN_BY.scope(deadline, join_all(some.iter().map(prepare))).await);
        }
        prepared
            .resize_with(steps.len(), || Err(Error::ScriptBusy("the request ran out of time before this move".into())));
        prepared
    }

    async fn result_of(&self, step: &Checked, written: Written, player: &Player) -> Result<MoveResult> {
        let position = match written {
            Written::Done { position, .. } => position,
            moved_on => Box::pin(self.view_after(&step.live, moved_on, player)).await?.position,
        };
        // It holds no seed, so a contest changes nothing of what its own player sees here.
        let visibility = Visibility::of(&position, Some(player.id));
        Ok(MoveResult {
            game: step.game,
            version: position.version(),
            status: position.status(),
            outcome: position.outcome(),
            score: position.score(),
            state: visibility.state(&position),
            legal_moves: visibility.legal_moves(&position),
        })
    }
}
