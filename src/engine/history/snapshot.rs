//! The stored form of a position: its progress and its state in postcard's wire format, then a byte of flags unless
//! none is set, and then its table if it has one.

use std::borrow::Cow;
use std::io::Read;

use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};

use super::progress::Progress;
use crate::engine::{Entry, Version};

/// The number of versions between snapshots: each multiple of it has one. Stored games rely on this number.
pub(crate) const SNAPSHOT_EVERY: Version = 64;
/// The number of moves in effect between the further snapshots of a script's game, whose moves are slow to replay.
pub(crate) const SCRIPT_SNAPSHOT_EVERY: u32 = 8;

const CREATOR_HAS_LEFT: u8 = 1;
const FINAL: u8 = 2;
const DEFLATED: u8 = 4;
const HAS_TABLE: u8 = 8;
/// The shortest state that is compressed. For a shorter one, setting up the compressor costs more than it saves.
const DEFLATED_FROM_BYTES: usize = 1024;

/// A stored history that cannot be replayed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Damaged(pub(crate) String);

pub(super) struct Snapshot<'a> {
    pub(super) progress: Progress,
    /// The saved state; `None` in a waiting game, and where a script's state is that after the last move in effect.
    state: Option<Cow<'a, [u8]>>,
    /// Whether the snapshot is of a script's finished game, and so holds all that is shown of that game.
    pub(super) is_final: bool,
    is_deflated: bool,
}

fn read_to_end(mut source: impl Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes).ok().map(|_| bytes)
}

pub(super) fn unreadable(entry: &Entry) -> Damaged {
    Damaged(format!("the snapshot at version {} cannot be read", entry.version))
}

impl<'a> Snapshot<'a> {
    pub(super) fn new(progress: Progress, state: Option<Vec<u8>>) -> Self {
        Self { progress, state: state.map(Cow::Owned), is_final: false, is_deflated: false }
    }

    pub(super) fn deflated(self) -> Self {
        let long = self.state.as_deref().filter(|state| state.len() >= DEFLATED_FROM_BYTES);
        match long.and_then(|state| read_to_end(DeflateEncoder::new(state, Compression::fast()))) {
            Some(deflated) => Self { state: Some(deflated.into()), is_deflated: true, ..self },
            None => self,
        }
    }

    pub(super) fn write(&self) -> Box<[u8]> {
        let mut bytes = postcard::to_stdvec(&(&self.progress, &self.state)).expect("plain numbers can be serialised");
        let flags = u8::from(self.progress.has_creator_left) * CREATOR_HAS_LEFT
            + u8::from(self.is_final) * FINAL
            + u8::from(self.is_deflated) * DEFLATED
            + u8::from(self.progress.table.is_some()) * HAS_TABLE;
        bytes.extend((flags != 0).then_some(flags));
        if let Some(table) = &self.progress.table {
            bytes = postcard::to_extend(table, bytes).expect("plain numbers can be serialised");
        }
        bytes.into()
    }

    pub(super) fn of(entry: &'a Entry) -> Result<Self, Damaged> {
        let read = entry.snapshot.as_deref().and_then(|bytes| postcard::take_from_bytes(bytes).ok());
        let ((progress, state), rest): ((Progress, Option<&[u8]>), _) = read.ok_or_else(|| unreadable(entry))?;
        let has = |flag| rest.first().is_some_and(|flags| flags & flag != 0);
        let table =
            has(HAS_TABLE).then(|| postcard::from_bytes(&rest[1..])).transpose().map_err(|_| unreadable(entry))?;
        Ok(Self {
            progress: Progress { has_creator_left: has(CREATOR_HAS_LEFT), table, ..progress },
            state: state.map(Cow::Borrowed),
            is_final: has(FINAL),
            is_deflated: has(DEFLATED),
        })
    }

    pub(super) fn has_state(&self) -> bool {
        self.state.is_some()
    }

    /// The state as its rules saved it; `None` if it is left out or cannot be inflated.
    pub(super) fn state(&self) -> Option<Cow<'_, [u8]>> {
        let state = self.state.as_deref()?;
        if self.is_deflated { read_to_end(DeflateDecoder::new(state)).map(Cow::Owned) } else { Some(state.into()) }
    }
}

/// Asserts, for fuzzing, that whatever can be read from a snapshot survives being compressed and stored again.
#[cfg(any(fuzzing, test))]
pub(crate) fn check_snapshot(bytes: &[u8]) {
    use crate::engine::{Action, By, Timestamp};

    let stored = |bytes| Entry { snapshot: Some(bytes), ..Entry::new(Action::Assist, None, By::Player, Timestamp(0)) };
    let entry = stored(bytes.into());
    let Ok(read) = Snapshot::of(&entry) else { return };
    let plain = Snapshot::new(read.progress.clone(), read.state().map(Cow::into_owned));
    let entry = stored(Snapshot { is_final: read.is_final, ..plain }.deflated().write());
    let again = Snapshot::of(&entry).unwrap();
    assert_eq!((&again.progress, again.state(), again.is_final), (&read.progress, read.state(), read.is_final));
}
