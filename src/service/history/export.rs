//! A game's export, written a page of entries at a time.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::TryFutureExt;
use tokio::sync::OnceCell;

use super::notes::NoteReader;
use super::{Histories, entries_at_once, states_at_once};
use crate::engine::export::LogEntry;
use crate::engine::{Entry, ExportWriter, LastEvents, Position, SiteKey, Version};
use crate::limits::{self, costs};
use crate::service::games::{LiveGame, Replayer};
use crate::service::{Result, Viewer};

const EXPORT_PAGE: Version = 1024;
/// The length of notes at which a page of an export ends early.
const PAGE_NOTE_BYTES: usize = 128 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// The layout of a single export file, with one history entry to a line.
    File,
    OneLine,
    OneLineWithStates,
}

/// An export under way.
pub(crate) struct GameExport {
    histories: Arc<Histories>,
    end: Arc<Position>,
    /// The writer of the export's text; `None` once all is written.
    writer: Option<ExportWriter>,
    head: Vec<u8>,
    written: Version,
    page_length: Version,
    /// The position after what is written, if states are wanted.
    replayed: Option<(Replayer, Position)>,
    /// The reader of the game's notes; `None` if it has none.
    notes: Option<NoteReader>,
}

impl Histories {
    pub(crate) async fn export(self: &Arc<Self>, live: &LiveGame, viewer: Viewer) -> Result<GameExport> {
        let end = live.position();
        let has_notes = self.store.has_notes(end.game().origin.id).await?;
        self.export_as(end, viewer, Layout::File, has_notes, &OnceCell::new()).await
    }

    /// Begins an export. `key` keeps the site's key for the other exports of a request.
    pub(super) async fn export_as(
        self: &Arc<Self>,
        end: Arc<Position>,
        viewer: Viewer,
        layout: Layout,
        may_have_notes: bool,
        key: &OnceCell<Arc<SiteKey>>,
    ) -> Result<GameExport> {
        let writer = ExportWriter::new(self.games.visibility(&end, viewer).await?);
        let mut writer = if layout == Layout::File { writer } else { writer.on_one_line() };
        let (page_length, mut replayed) = (entries_at_once(&end, EXPORT_PAGE), None);
        if layout == Layout::OneLineWithStates {
            limits::reserve_and_offload(2 * (states_at_once(&end).min(end.version()) * end.size().shown) as usize)
                .await?;
            let replayer = self.games.replayer(end.game());
            let start = replayer.rebuild(0, LastEvents::Unneeded).await?;
            replayed = Some((replayer, start));
        }
        let page = costs::entries(end.size(), end.version().min(page_length));
        limits::reserve_and_offload(end.version() as usize * costs::EXPORTED_MOVE + page).await?;
        let mut notes = None;
        if may_have_notes {
            // Reserved now, since a download that has begun is not refused.
            notes.insert(self.note_reader(&end, viewer).await?).reserve(PAGE_NOTE_BYTES).await?;
        }
        let key = match end.outcome() {
            Some(_) => Some(key.get_or_try_init(|| self.store.site_key().map_ok(Arc::new)).await?.clone()),
            None => None,
        };
        let head = writer.head(&end, self.views.seated(&end, viewer, None).await?, key);
        Ok(GameExport {
            histories: self.clone(),
            end,
            writer: Some(writer),
            head,
            written: 0,
            page_length,
            replayed,
            notes,
        })
    }
}

impl GameExport {
    /// The next piece of the export's text; `None` after the last.
    pub(crate) async fn next_piece(&mut self) -> Result<Option<Vec<u8>>> {
        let piece = self.write_piece().await;
        self.histories.games.unless_deleted(self.end.game().origin.id, piece).await
    }

    async fn write_piece(&mut self) -> Result<Option<Vec<u8>>> {
        let Some(mut writer) = self.writer.take() else { return Ok(None) };
        let (store, mut text) = (&self.histories.store, std::mem::take(&mut self.head));
        let length = self.replayed.as_ref().map_or(Version::MAX, |(_, position)| states_at_once(position));
        let last = self.end.version().min(self.written + self.page_length.min(length));
        let (mut notes, last) = match &mut self.notes {
            Some(reader) => reader.read(self.written + 1..=last, PAGE_NOTE_BYTES).await?,
            None => (HashMap::new(), last),
        };
        let entries = store.entries(self.end.game().origin.id, self.written + 1..=last).await?;
        let visibility = writer.visibility;
        let mut logged = Vec::new();
        if let Some((replayer, before)) = self.replayed.take() {
            let show =
                move |entry: &Entry, after: &Position| LogEntry::new(entry, visibility).with_state(after, visibility);
            let after;
            (after, logged) = replayer.replay_showing(before, &entries, show).await?;
            self.replayed = Some((replayer, after));
        }
        let mut logged = logged.into_iter();
        for entry in &entries {
            let shown = logged.next().unwrap_or_else(|| LogEntry::new(entry, visibility));
            let note = if notes.is_empty() { None } else { notes.remove(&entry.version) };
            writer.log(&mut text, entry, Some(LogEntry { note, ..shown }));
        }
        self.written = last;
        if last == self.end.version() {
            text.extend(writer.tail(self.end.game()));
        } else {
            self.writer = Some(writer);
        }
        Ok(Some(text))
    }
}
