//! A game's past: pages of its history, and its export.

pub(super) mod follower;

use std::sync::Arc;

use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::limits::{self, costs};
use super::{LiveGame, PAGE_BYTES, Page, Result, Service, cursor};
use crate::engine::export::{ExportWriter, LogEntry};
use crate::engine::{Version, json};
use crate::store::Player;

const EXPORT_PAGE: Version = 1024;

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct HistoryItem {
    #[serde(flatten)]
    entry: LogEntry,
    #[schema(value_type = Vec<Object>)]
    events: Box<RawValue>,
    /// With `states=true`: the state after this entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    state: Option<Box<RawValue>>,
    /// With `states=true`: the score after this entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<i64>)]
    score: Option<Option<i64>>,
}

impl Service {
    /// The entries after version `after`, as `viewer` may see them.
    pub(crate) async fn history(
        &self,
        live: &LiveGame,
        viewer: Option<&Player>,
        after: u64,
        limit: usize,
        with_states: bool,
    ) -> Result<Page<HistoryItem>> {
        // More than an item takes beside its events and state.
        const ITEM_BYTES: usize = 200;
        let now = live.now();
        let (game, seat) = (now.game(), viewer.and_then(|viewer| now.seat_of(viewer.id)));
        let after = after.min(now.version().into()) as Version;
        let last = now.version().min(after + limit as Version);
        costs::reserve_entries(game.size, (last - after) as usize).await?;
        let mut position = self.rebuild(game, after).await?;
        let (mut items, mut bytes) = (Vec::new(), 0);
        for entry in self.store.entries(game.origin.id, after + 1..=last).await? {
            position.replay(&entry)?;
            let state = with_states.then(|| position.state_json(seat).unwrap_or_else(|| json::raw(&())));
            let item = HistoryItem {
                entry: LogEntry::new(&entry, now.visible_moves(seat)),
                events: position.events(seat),
                state,
                score: with_states.then(|| position.score()),
            };
            let json_bytes = item.events.get().len() + item.state.as_ref().map_or(0, |state| state.get().len());
            limits::reserve(2 * json_bytes).await?;
            bytes += ITEM_BYTES + json_bytes;
            if bytes > PAGE_BYTES && !items.is_empty() {
                break;
            }
            items.push(item);
        }
        let last = after + items.len() as Version;
        Ok(Page { items, next_cursor: (last < now.version()).then(|| cursor::write("history", &last)) })
    }

    /// The game's export, in pieces. A fault in the first pages is an error before any piece.
    pub(crate) async fn export(
        self: &Arc<Self>,
        live: &LiveGame,
        viewer: Option<&Player>,
    ) -> Result<impl Stream<Item = Result<Vec<u8>>> + use<>> {
        let end = live.now();
        costs::reserve_export(end.game().size, end.version() as usize, EXPORT_PAGE as usize).await?;
        let mut head = ExportWriter::head(&end, self.seated(&end, None).await?);
        let mut writer = ExportWriter::new(&end, viewer.and_then(|viewer| end.seat_of(viewer.id)));
        head.extend(writer.log(&self.store.entries(end.game().origin.id, 1..=end.version().min(EXPORT_PAGE)).await?));
        let service = self.clone();
        let rest = stream::try_unfold(Some((writer, EXPORT_PAGE)), move |progress| {
            let (service, end) = (service.clone(), end.clone());
            async move {
                let Some((mut writer, written)) = progress else { return Ok(None) };
                if written >= end.version() {
                    return Ok(Some((writer.tail(end.game()), None)));
                }
                let page = written + 1..=end.version().min(written + EXPORT_PAGE);
                let text = writer.log(&service.store.entries(end.game().origin.id, page).await?);
                Ok(Some((text, Some((writer, written + EXPORT_PAGE)))))
            }
        });
        Ok(stream::iter([Ok(head)]).chain(rest))
    }
}
