//! A write in the making: entries played on a copy of the game, which nobody sees until it is stored.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::cache::RoomAndLevel;
use crate::engine::{
    Act, Action, AnyKind, By, Entry, Invalid, MAX_BATCH, MoveText, Outcome, Position, Refusal, Seat, Timestamp,
};
use crate::service::limits::costs;
use crate::service::timers::summary;
use crate::service::{Identity, Result};
use crate::store::{Append, Plan, Player, Summary};

/// Moves that have been read, and are all moves of the game, whether or not they will be legal.
#[derive(Clone, Debug)]
pub(crate) struct Batch(pub(crate) Arc<[MoveText]>);

impl Batch {
    pub(crate) fn from_list(kind: &dyn AnyKind, moves: &[impl AsRef<str>]) -> Result<Self, Invalid> {
        if moves.len() > MAX_BATCH {
            return Err(Invalid::too_many_moves());
        }
        moves.iter().map(|text| kind.read_move(text.as_ref())).collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn from_notation(kind: &dyn AnyKind, notation: &str) -> Result<Self, Invalid> {
        Ok(Self(kind.read_moves(notation)?.into()))
    }

    /// Charges the running request for it. Call it before any wait, since a short notation can make a large batch.
    pub(crate) async fn paid_for(self) -> Result<Self> {
        costs::pay_for_moves(self.len()).await.map(|()| self)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }
}

/// How many moves an undo or redo covers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Count {
    Moves(u32),
    All,
}

impl Count {
    pub(crate) fn of(self, available: u32) -> u32 {
        match self {
            Self::Moves(count) => count,
            Self::All => available,
        }
    }
}

/// The move at which a batch stopped.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Rejected {
    pub(crate) index: usize,
    #[schema(examples("illegal_move"))]
    pub(crate) code: &'static str,
    pub(crate) detail: String,
}

pub(crate) struct Draft {
    pub(crate) position: Position,
    pub(super) entries: Vec<Entry>,
    /// Why the batch stopped before its end.
    pub(super) refusal: Option<Refusal>,
    pub(super) plan: Option<Plan>,
    unsaved: Option<Box<Player>>,
    at: Timestamp,
}

impl Draft {
    pub(crate) fn new(position: Position, at: Timestamp) -> Self {
        Self { position, entries: Vec::new(), refusal: None, plan: None, unsaved: None, at }
    }

    pub(crate) fn record(
        &mut self,
        action: Action,
        seat: Option<Seat>,
        by: By,
        target: Option<Position>,
    ) -> Result<(), Refusal> {
        self.entries.push(self.position.record(Act { action, seat, by, at: self.at }, target)?);
        Ok(())
    }

    /// Has a player who is new stored with this write.
    pub(super) fn admit(&mut self, identity: &Identity) {
        self.unsaved = identity.unsaved().map(|unsaved| Box::new(unsaved.player.clone()));
    }

    /// Gives the next seat to a player, or with `None` to a server bot.
    pub(super) fn seat(&mut self, joiner: Option<&Identity>) -> Result<(), Refusal> {
        let seat = Some(self.position.occupants().count());
        let Some(joiner) = joiner else { return self.record(Action::Join(None), seat, By::Bot, None) };
        self.admit(joiner);
        self.record(Action::Join(Some(joiner.player().id)), seat, By::Player, None)
    }

    /// Ends the game as of its last entry.
    pub(crate) fn abandon(&mut self) -> Result<(), Refusal> {
        self.at = self.position.updated_at();
        self.record(Action::Abandon, None, By::Timeout, None)
    }

    /// Plays up to the first move that is refused. What came before it stays played.
    pub(super) async fn play(mut self, batch: &Batch, seat: Seat, by: By) -> Result<Self> {
        costs::reserve_snapshots(self.position.game().size, batch.len()).await?;
        self.refusal =
            batch.0.iter().try_for_each(|step| self.record(Action::Move(step.clone()), Some(seat), by, None)).err();
        Ok(self)
    }

    /// As [`Draft::play`], but a first move that is refused is an error.
    pub(super) async fn play_some(self, batch: &Batch, seat: Seat, by: By) -> Result<Self> {
        let mut draft = self.play(batch, seat, by).await?;
        draft.refusal.take_if(|_| draft.entries.is_empty()).map_or(Ok(draft), |refusal| Err(refusal.into()))
    }

    pub(super) fn rejected(&self) -> Option<Rejected> {
        self.refusal.as_ref().map(|refusal| Rejected {
            index: self.entries.len(),
            code: refusal.code(),
            detail: refusal.to_string(),
        })
    }

    /// What to store, given how the game was listed before.
    pub(super) fn into_append(self, before: Option<Summary>, place: &RoomAndLevel) -> (Append, Position) {
        let Self { position, entries, unsaved, plan, .. } = self;
        let won_level = place.level.as_ref().filter(|_| position.outcome() == Some(Outcome::Won));
        let finishes = position.finishes();
        costs::charge_for_entries(finishes.len());
        let append = Append {
            game: position.game().origin.id,
            after: position.version() - entries.len() as u32,
            entries,
            updated_at: position.updated_at(),
            summary: Some(summary(&position)).filter(|&summary| Some(summary) != before),
            finishes,
            plan: if position.outcome().is_some() && position.help().assisted { Some(Plan::default()) } else { plan },
            solved: won_level.map(|level| (position.game().origin.creator, level.id.clone())),
            unsaved,
        };
        (append, position)
    }
}
