//! Many games' exports, one to a line, in memory that does not grow with their number.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Histories;
use super::export::{GameExport, Layout};
use crate::engine::{GameId, Timestamp};
use crate::service::{Error, Result, Viewer, limits};
use crate::store::{GameFilter, GameOutline};

const IDS_AT_ONCE: usize = 256;
/// What a piece of the stream takes on its way, compressed too.
const STREAM_BYTES: usize = 512 << 10;

/// A long text of JSON lines.
pub(crate) trait Lines: Send + 'static {
    /// The next bit of text, which may be empty. `None` after the last.
    fn next_text(&mut self) -> impl Future<Output = Result<Option<Vec<u8>>>> + Send;
    /// The game that is being written.
    fn game(&self) -> Option<GameId>;
}

#[derive(Default)]
pub(crate) struct ExportFilter {
    pub(crate) games: GameFilter,
    pub(crate) after: GameId,
    pub(crate) min_moves: u32,
    pub(crate) since: Option<Timestamp>,
    /// The first moment that is too late.
    pub(crate) until: Option<Timestamp>,
    pub(crate) with_states: bool,
}

impl ExportFilter {
    /// Spares loading most of the games that are not wanted.
    fn may_want(&self, game: &GameOutline) -> bool {
        game.version >= self.min_moves
            && self.since.is_none_or(|since| game.finished_by >= since || game.contest.is_some())
            && self.until.is_none_or(|until| game.updated_at < until)
    }
}

pub(crate) struct BulkExport {
    histories: Arc<Histories>,
    /// Its `after` moves on as ids are read.
    filter: ExportFilter,
    viewer: Viewer,
    waiting: VecDeque<GameId>,
    game: Option<GameId>,
    export: Option<GameExport>,
}

impl Histories {
    pub(crate) fn export_all(self: &Arc<Self>, filter: ExportFilter, viewer: Viewer) -> BulkExport {
        BulkExport { histories: self.clone(), filter, viewer, waiting: VecDeque::new(), game: None, export: None }
    }
}

impl Lines for BulkExport {
    async fn next_text(&mut self) -> Result<Option<Vec<u8>>> {
        if let Some(export) = &mut self.export
            && let Some(piece) = export.next_piece().await?
        {
            return Ok(Some(piece));
        }
        (self.export, self.game) = (None, self.waiting.pop_front());
        limits::reserve_anew(STREAM_BYTES).await?;
        let Some(id) = self.game else { return Ok(self.read_ids().await?.then(Vec::new)) };
        match self.begin(id).await {
            // It may have been deleted since it was listed.
            Err(Error::NotFound(_) | Error::Sealed { .. }) => Ok(Some(Vec::new())),
            piece => piece.map(Some),
        }
    }

    fn game(&self) -> Option<GameId> {
        self.game
    }
}

impl BulkExport {
    /// Says whether there were any.
    async fn read_ids(&mut self) -> Result<bool> {
        let ids = self.histories.store.game_ids_after(&self.filter.games, self.filter.after, IDS_AT_ONCE).await?;
        let Some(&last) = ids.last() else { return Ok(false) };
        let outlines = self.histories.store.outlines(&ids).await?;
        self.waiting = outlines.iter().filter(|game| self.filter.may_want(game)).map(|game| game.id).collect();
        self.filter.after = last;
        Ok(true)
    }

    /// The first piece of a game's export, or nothing if the game is not wanted.
    async fn begin(&mut self, id: GameId) -> Result<Vec<u8>> {
        let (games, filter) = (&self.histories.games, &self.filter);
        let end = games.load_uncached(id).await?.position();
        let unsealed_at =
            games.contest_of(end.game()).await?.filter(|contest| !contest.is_sealed()).map(|contest| contest.closes_at);
        let time = end.updated_at().max(unsealed_at.unwrap_or_default());
        let is_in_time =
            filter.since.is_none_or(|since| time >= since) && filter.until.is_none_or(|until| time < until);
        if !is_in_time
            || end.move_count() < filter.min_moves
            || filter.games.status.is_some_and(|status| status != end.status())
        {
            return Ok(Vec::new());
        }
        let layout = if filter.with_states { Layout::OneLineWithStates } else { Layout::OneLine };
        let export = self.export.insert(self.histories.export_as(end, self.viewer, layout).await?);
        let piece = games.unless_deleted(id, export.next_piece().await).await;
        Ok(piece?.unwrap_or_default())
    }
}
