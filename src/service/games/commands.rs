//! Writes to a game: one at a time, and stored before they are shown.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::draft::{Draft, Rejected};
use crate::engine::{Action, By, Position, Seat, Timestamp};
use crate::service::bots::Advice;
use crate::service::limits::cancel_safe::cancel_safe;
use crate::service::limits::{Resource, permit};
use crate::service::timers::summary;
use crate::service::{Batch, Count, Error, GameView, Identity, LiveGame, Result, Service};
use crate::store::{Plan, Player, StoreError};

/// How long a write that keeps losing to other servers is tried again.
const RETRYING_TIME: Duration = Duration::from_secs(10);

/// What a seated player asks for.
#[derive(Clone)]
pub(crate) enum Command {
    Moves(Batch),
    Undo(Count),
    Redo(Count),
    Resign,
    AddBot,
}

/// Any reason to write to a game.
pub(crate) enum Order {
    Seated(Seat, Command),
    Join(Identity),
    Hint(Option<Plan>),
    Autoplay(Advice),
    /// Whatever the game's timers call for.
    Tick {
        idle_since: Timestamp,
    },
}

impl Order {
    fn is_moot(&self, position: &Position) -> bool {
        match self {
            Self::Seated(..) | Self::Hint(_) | Self::Autoplay(_) => false,
            Self::Join(joiner) => position.seat_of(joiner.player().id).is_some(),
            Self::Tick { .. } => position.outcome().is_some(),
        }
    }
}

/// What came of a write.
pub(crate) enum Written {
    Done {
        position: Arc<Position>,
        applied: usize,
        rejected: Option<Rejected>,
    },
    /// The game is not at the version that the client saw.
    MovedOn(Arc<Position>),
}

impl LiveGame {
    pub(crate) fn seat_of(&self, player: &Player) -> Result<Seat> {
        self.now().seat_of(player.id).ok_or(Error::Forbidden("you have no seat in this game"))
    }
}

impl Service {
    /// Carries out a command, if the game is at the `expected` version or the client names none.
    pub(crate) async fn command(
        self: &Arc<Self>,
        live: &Arc<LiveGame>,
        player: &Player,
        command: Command,
        expected: Option<u64>,
    ) -> Result<GameView> {
        let is_batch = matches!(command, Command::Moves(_));
        let written = self.run_command(live, Order::Seated(live.seat_of(player)?, command), expected).await?;
        self.answer(live, written, player, is_batch).await
    }

    pub(crate) async fn answer(
        &self,
        live: &LiveGame,
        written: Written,
        player: &Player,
        is_batch: bool,
    ) -> Result<GameView> {
        match written {
            Written::MovedOn(position) => {
                Err(Error::VersionConflict(Box::new(self.view(live, position, Some(player)).await?)))
            }
            Written::Done { position, applied, rejected } => {
                let view = self.view(live, position, Some(player)).await?;
                Ok(if is_batch { view.with_batch(applied, rejected) } else { view })
            }
        }
    }

    pub(crate) async fn run_command(
        self: &Arc<Self>,
        live: &Arc<LiveGame>,
        order: Order,
        expected: Option<u64>,
    ) -> Result<Written> {
        let started = Instant::now();
        let permits = (permit(Resource::Writes)?, live.write_lock.clone().lock_owned().await);
        let (service, live) = (self.clone(), live.clone());
        let written = cancel_safe(async move {
            let _permits = permits;
            service.write(&live, &order, expected, started).await
        });
        written.await?
    }

    async fn write(&self, live: &LiveGame, order: &Order, expected: Option<u64>, started: Instant) -> Result<Written> {
        loop {
            let before = live.now();
            if expected.is_some_and(|expected| expected != u64::from(before.version())) {
                return Ok(Written::MovedOn(before));
            }
            if order.is_moot(&before) {
                return Ok(Written::Done { position: before, applied: 0, rejected: None });
            }
            let mut draft = Draft::new(before.fork(), self.now());
            let mut listed_as = Some(summary(&before));
            match order {
                Order::Seated(seat, command) => draft = self.apply_command(draft, *seat, command).await?,

                Order::Join(joiner) => draft.seat(Some(joiner))?,
                Order::Hint(plan) => {
                    draft.plan.clone_from(plan);
                    draft.record(Action::Assist, Some(0), By::Player, None)?;
                }
                Order::Autoplay(Advice { moves, plan }) => {
                    draft.plan.clone_from(plan);
                    draft = draft.play_some(moves, 0, By::Autoplay).await?;
                }
                Order::Tick { idle_since } => {
                    self.tick(&mut draft, *idle_since)?;
                    // Stored even if nothing was due, so that the timers stop finding the game.
                    listed_as = None;
                }
            }
            let (applied, rejected) = (draft.entries.len(), draft.rejected());
            let (append, position) = draft.into_append(listed_as, &live.place);
            match self.store.write(append).await {
                // Another server came first, so the order is carried out on what that one wrote.
                Err(StoreError::Conflict) => {
                    Box::pin(self.catch_up(live)).await?;
                    if live.now().version() > before.version() && started.elapsed() < RETRYING_TIME {
                        continue;
                    }
                    return Err(StoreError::Conflict.into());
                }
                stored => stored?,
            }
            let position = Arc::new(position);
            live.publish(&position);
            self.counters.count(applied, &position);
            return Ok(Written::Done { position, applied, rejected });
        }
    }

    async fn apply_command(&self, mut draft: Draft, seat: Seat, command: &Command) -> Result<Draft> {
        let action = match command {
            Command::Moves(batch) => return draft.play_some(batch, seat, By::Player).await,
            Command::AddBot => {
                draft.seat(None)?;
                return Ok(draft);
            }
            Command::Undo(count) => Action::Undo(count.of(draft.position.move_count())),
            Command::Redo(count) => Action::Redo(count.of(draft.position.redo_count())),
            Command::Resign => Action::Resign,
        };
        let target = Box::pin(self.target(&draft.position, &action)).await?;
        draft.record(action, Some(seat), By::Player, target)?;
        Ok(draft)
    }

    /// The past position that an undo or redo leads to.
    async fn target(&self, before: &Position, action: &Action) -> Result<Option<Position>> {
        let Some(rewind) = before.rewind(action)? else { return Ok(None) };
        let mut target = if rewind.from == before.version() {
            before.fork()
        } else {
            self.rebuild(before.game(), rewind.from).await?
        };
        while let Some(version) = target.toward(rewind) {
            target = self.rebuild(before.game(), version).await?;
        }
        Ok(Some(target))
    }
}
