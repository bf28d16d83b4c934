//! A game's past.

mod audit;
mod bulk;
mod export;
mod follower;
mod notes;
mod personal_data;

pub(crate) use audit::{Audit, Finding};
pub(crate) use bulk::{ExportFilter, Lines};
pub(crate) use follower::Follower;

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::games::{Games, LiveGame};
use super::page::PAGE_BYTES;
use super::views::GameViews;
use super::{Page, Result, Viewer, cursor};
use crate::engine::export::LogEntry;
use crate::engine::{Entry, KeySet, LastEvents, Position, Version, json};
use crate::limits::{self, costs};
use crate::store::Store;

/// How long a script may work on one page of a history before the page ends early.
const SCRIPT_PAGE_TIME: Duration = Duration::from_secs(5);
const STATE_BYTES: u32 = 64 << 10;

/// How many entries to read at once, each of which may be an undo with its snapshot.
fn entries_at_once(end: &Position, wanted: Version) -> Version {
    const SNAPSHOT_BYTES: u32 = 16 << 20;
    wanted.min((SNAPSHOT_BYTES / end.size().snapshot.max(1)).max(1))
}

/// How many of the entries after `position` to replay at once, when each is shown with its state.
fn states_at_once(position: &Position) -> Version {
    // A script's next states may be of any size.
    (STATE_BYTES / position.size().shown.max(1)).clamp(1, if position.game().is_scripted() { 32 } else { 1024 })
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct HistoryItem {
    #[serde(flatten)]
    entry: LogEntry,
    #[schema(value_type = Vec<Object>)]
    events: Box<RawValue>,
}

/// Reads games' pasts: as pages, as exports, and entry by entry for a stream.
pub(crate) struct Histories {
    pub(super) games: Arc<Games>,
    pub(super) views: Arc<GameViews>,
    pub(super) store: Store,
}

impl Histories {
    /// The keys that check the site's signatures.
    pub(crate) async fn public_keys(&self) -> Result<KeySet> {
        Ok(self.store.site_key().await?.public())
    }

    /// A page of a game's history after the version `after`, as `viewer` may see it.
    pub(crate) async fn page(
        &self,
        live: &LiveGame,
        viewer: Viewer,
        after: u64,
        limit: usize,
        with_states: bool,
    ) -> Result<Page<HistoryItem>> {
        // More than an item takes beside its events and state.
        const ITEM_BYTES: usize = 200;
        let now = live.position();
        let (game, visibility) = (now.game(), self.games.visibility(&now, viewer).await?);
        let after = after.min(now.version().into()) as Version;
        let last = now.version().min(after + entries_at_once(&now, limit as Version));
        limits::reserve_and_offload(costs::entries(now.size(), last - after)).await?;
        let (mut notes, last) = self.note_reader(&now, viewer).await?.read(after + 1..=last, PAGE_BYTES / 4).await?;
        let replayer = self.games.replayer(game);
        let mut position = replayer.rebuild(after, LastEvents::Unneeded).await?;
        let (mut items, mut bytes, started) = (Vec::new(), 0, Instant::now());
        let show = move |entry: &Entry, after: &Position| {
            let logged = LogEntry::new(entry, visibility);
            let entry = if with_states { logged.with_state(after, visibility) } else { logged };
            HistoryItem { entry, events: visibility.events(after) }
        };
        let entries = self.store.entries(game.origin.id, after + 1..=last).await?;
        'page: while items.len() < entries.len()
            && !(game.is_scripted() && started.elapsed() > SCRIPT_PAGE_TIME && !items.is_empty())
        {
            let next = &entries[items.len()..entries.len().min(items.len() + states_at_once(&position) as usize)];
            let shown;
            (position, shown) = replayer.replay_showing(position, next, show).await?;
            for mut item in shown {
                item.entry.note = notes.remove(&item.entry.version);
                let json_bytes =
                    item.events.get().len() + item.entry.state.as_ref().map_or(0, |state| state.get().len());
                limits::reserve_and_offload(2 * json_bytes).await?;
                bytes +=
                    ITEM_BYTES + json_bytes + item.entry.note.as_ref().map_or(0, |note| json::raw(note).get().len());
                if bytes > PAGE_BYTES && !items.is_empty() {
                    break 'page;
                }
                items.push(item);
            }
        }
        let last = after + items.len() as Version;
        Ok(Page { items, next_cursor: (last < now.version()).then(|| cursor::write("history", &last)) })
    }
}
