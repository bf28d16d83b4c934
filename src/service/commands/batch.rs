//! A batch of moves, read but not yet played.

use std::sync::Arc;

use crate::engine::{AnyKind, Invalid, MAX_BATCH, MoveText};
use crate::limits::costs;
use crate::service::Result;

/// Parsed moves of one game, which may still turn out to be illegal.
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

    /// Charges the running request for the batch. Call it before any wait, since a short notation can make a large
    /// batch.
    pub(crate) async fn pay_and_offload(self) -> Result<Self> {
        Ok(costs::pay_for_moves_and_offload(self.len()).await.map(|()| self)?)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }
}
