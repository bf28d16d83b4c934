//! Who may read the notes on a game's moves, and reading them in pieces of a bounded size.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::Histories;
use crate::engine::{GameId, PlayerId, Position, Version};
use crate::limits::{self, costs};
use crate::service::{Result, Viewer};
use crate::store::Store;

/// Reads one game's notes for one viewer.
pub(super) struct NoteReader {
    store: Store,
    game: GameId,
    viewer: Viewer,
    are_public: bool,
    /// The length of notes for which memory is reserved.
    reserved: usize,
}

impl Histories {
    pub(super) async fn note_reader(&self, now: &Position, viewer: Viewer) -> Result<NoteReader> {
        let are_public = now.outcome().is_some() && !self.games.awaits_results(now.game()).await?;
        Ok(NoteReader { store: self.store.clone(), game: now.game().origin.id, viewer, are_public, reserved: 0 })
    }
}

impl NoteReader {
    /// Reserves the memory to show `bytes` of notes at a time.
    pub(super) async fn reserve(&mut self, bytes: usize) -> Result<()> {
        if bytes > self.reserved {
            limits::reserve_and_offload(costs::notes(bytes - self.reserved)).await?;
            self.reserved = bytes;
        }
        Ok(())
    }

    /// Reads the notes on `versions` that the viewer may see, and stops before they pass `most_bytes`, which any one
    /// note must fit in. Gives them with the last version that they cover.
    pub(super) async fn read(
        &mut self,
        versions: RangeInclusive<Version>,
        most_bytes: usize,
    ) -> Result<(HashMap<Version, String>, Version)> {
        let (first, mut last) = (*versions.start(), *versions.end());
        let (mut authors, mut bytes) = (HashMap::new(), 0);
        for note in self.store.note_outlines(self.game, versions).await? {
            let is_shown = match authors.get(&note.player) {
                Some(&is_shown) => is_shown,
                None => self.shows_notes_by(note.player).await?,
            };
            authors.insert(note.player, is_shown);
            // Hidden notes do not count, or the end of a page would tell of them.
            if is_shown {
                if bytes + note.bytes > most_bytes {
                    last = note.version - 1;
                    break;
                }
                bytes += note.bytes;
            }
        }
        self.reserve(bytes).await?;
        let mut notes = HashMap::new();
        for (author, _) in authors.into_iter().filter(|&(_, is_shown)| is_shown) {
            notes.extend(self.store.notes(self.game, author, first..=last).await?);
        }
        Ok((notes, last))
    }

    async fn shows_notes_by(&self, author: PlayerId) -> Result<bool> {
        let is_privy = self.viewer.is_admin() || self.viewer == Viewer::Player(author);
        // An erasure deletes notes in steps, and those that are left must not show.
        let author = self.store.player(author).await?.filter(|author| !author.has_left());
        Ok(author.is_some_and(|author| is_privy || self.are_public && !author.banned))
    }
}
