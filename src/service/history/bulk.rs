//! Many games' exports, one to a line, in memory that does not grow with their number.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Histories;
use super::export::{GameExport, Layout};
use crate::engine::{GameId, Timestamp};
use crate::service::games::Detail;
use crate::service::schedule::KnownContests;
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
    fn overlaps(&self, times: &RangeInclusive<Timestamp>) -> bool {
        self.since.is_none_or(|since| *times.end() >= since) && self.until.is_none_or(|until| *times.start() < until)
    }
}

pub(crate) struct BulkExport {
    histories: Arc<Histories>,
    /// Its `after` moves on as ids are read.
    filter: ExportFilter,
    viewer: Viewer,
    waiting: VecDeque<GameOutline>,
    game: Option<GameId>,
    export: Option<GameExport>,
}

impl Histories {
    pub(crate) fn export_all(self: &Arc<Self>, filter: ExportFilter, viewer: Viewer) -> BulkExport {
        let filter = ExportFilter { games: viewer.narrow(filter.games), ..filter };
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
        let next = self.waiting.pop_front();
        (self.export, self.game) = (None, next.as_ref().map(|game| game.id));
        limits::reserve_anew(STREAM_BYTES).await?;
        let Some(game) = next else { return Ok(self.read_ids().await?.then(Vec::new)) };
        match self.begin(game).await {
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
        let mut contests = KnownContests::default();
        for mut game in self.histories.store.outlines(&ids).await? {
            if let Some(contest) = &game.contest {
                match contests.get(&self.histories.games.schedule, contest).await? {
                    Some(closed) if !closed.is_sealed() => game.finished = closed.closes_at..=closed.closes_at,
                    Some(_) if self.viewer.sees_sealed_games_of(game.creator) => {}
                    _ => continue,
                }
            }
            // Spares loading most of the games that are not wanted.
            if game.version >= self.filter.min_moves && self.filter.overlaps(&game.finished) {
                self.waiting.push_back(game);
            }
        }
        self.filter.after = last;
        Ok(true)
    }

    /// The first piece of a game's export, or nothing if the game is not wanted.
    async fn begin(&mut self, GameOutline { id, finished, .. }: GameOutline) -> Result<Vec<u8>> {
        let (games, filter) = (&self.histories.games, &self.filter);
        let end = games.load_uncached(id, Detail::Whole).await?.position();
        let time = end.updated_at().max(*finished.start());
        if !filter.overlaps(&(time..=time))
            || end.move_count() < filter.min_moves
            || filter.games.status.is_some_and(|status| status != end.status())
            || !games.visibility(&end, self.viewer).await?.lists(&end)
        {
            return Ok(Vec::new());
        }
        let layout = if filter.with_states { Layout::OneLineWithStates } else { Layout::OneLine };
        let mut export = self.histories.export_as(end, self.viewer, layout).await?;
        let piece = games.unless_deleted(id, export.next_piece().await).await?;
        self.export = Some(export);
        Ok(piece.unwrap_or_default())
    }

    /// Gives up the game that has just failed. Says whether a part of its line is written.
    pub(super) fn pass_game(&mut self) -> bool {
        self.export.take().is_some()
    }
}
