//! Writes to a game: one at a time, and stored before they are shown.

use std::sync::Arc;

use super::draft::{Draft, Rejected, summary};
use super::{Batch, Count, Error, GameView, LiveGame, Result, Service};
use crate::engine::{Action, By, Position, Seat};
use crate::store::{Player, StoreError};

/// What a seated player asks for.
#[derive(Clone)]
pub(crate) enum Command {
    Moves(Batch),
    Undo(Count),
    Redo(Count),
    Resign,
}

/// What came of a write.
enum Written {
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
        let (seat, is_batch) = (live.seat_of(player)?, matches!(command, Command::Moves(_)));
        let pen = live.pen.clone().lock_owned().await;
        let (service, game) = (self.clone(), live.clone());
        // A task of its own, since a client that disconnects drops this future.
        let written = tokio::spawn(async move {
            let _pen = pen;
            service.write(&game, seat, &command, expected).await
        });
        match written.await?? {
            Written::MovedOn(position) => {
                Err(Error::VersionConflict(Box::new(self.view(live, position, Some(player)).await?)))
            }
            Written::Done { position, applied, rejected } => {
                let view = self.view(live, position, Some(player)).await?;
                Ok(if is_batch {
                    GameView { applied: Some(applied), rejected: Some(rejected), ..view.with_events() }
                } else {
                    view
                })
            }
        }
    }

    async fn write(&self, live: &LiveGame, seat: Seat, command: &Command, expected: Option<u64>) -> Result<Written> {
        loop {
            let before = live.now();
            if expected.is_some_and(|expected| expected != u64::from(before.version())) {
                return Ok(Written::MovedOn(before));
            }
            let draft = self.draft(&before, seat, command).await?;
            let (applied, rejected) = (draft.entries.len(), draft.rejected());
            let (append, position) = draft.into_append(Some(summary(&before)), &live.venue);
            match self.store.write(append).await {
                Err(StoreError::Conflict) if Box::pin(self.reload(live)).await? => continue,
                stored => stored?,
            }
            let position = Arc::new(position);
            live.publish(&position);
            return Ok(Written::Done { position, applied, rejected });
        }
    }

    async fn draft(&self, before: &Position, seat: Seat, command: &Command) -> Result<Draft> {
        let mut draft = Draft::new(before.fork(), self.now());
        let action = match command {
            Command::Moves(batch) => {
                let mut draft = draft.play(batch, seat, By::Player).await?;
                return match draft.refusal.take_if(|_| draft.entries.is_empty()) {
                    Some(refusal) => Err(refusal.into()),
                    None => Ok(draft),
                };
            }
            Command::Undo(count) => Action::Undo(count.of(before.move_count())),
            Command::Redo(count) => Action::Redo(count.of(before.redo_count())),
            Command::Resign => Action::Resign,
        };
        let landing = Box::pin(self.landing(before, &action)).await?;
        draft.record(action, Some(seat), By::Player, landing)?;
        Ok(draft)
    }

    /// The past position that an undo or redo leads to.
    async fn landing(&self, before: &Position, action: &Action) -> Result<Option<Position>> {
        let Some(rewind) = before.rewind(action)? else { return Ok(None) };
        let mut landing = if rewind.from == before.version() {
            before.fork()
        } else {
            self.rebuild(before.game(), rewind.from).await?
        };
        while let Some(version) = landing.toward(rewind) {
            landing = self.rebuild(before.game(), version).await?;
        }
        Ok(Some(landing))
    }
}
