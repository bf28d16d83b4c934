//! Many games' exports, one to a line, in memory that does not grow with their number.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::OnceCell;

use super::Histories;
use super::export::{GameExport, Layout};
use crate::engine::{ExportWriter, GameId, SiteKey, Status, Timestamp, time_of};
use crate::limits;
use crate::model::GameFilter;
use crate::service::games::Detail;
use crate::service::schedule::KnownContests;
use crate::service::{Error, Result, Viewer};
use crate::store::GameOutline;

const IDS_AT_ONCE: usize = 256;
/// The most games that an export takes from a filter's index. With more, it passes over all games.
const MOST_CANDIDATES: usize = 5000;
/// How much later than its start a game's id may be dated, by another server's clock.
const CLOCK_ERROR: Duration = Duration::from_mins(10);
/// The memory that a piece of an export takes on its way, compression included.
const STREAM_BYTES: usize = 512 << 10;

/// A long text of JSON lines.
pub(crate) trait Lines: Send + 'static {
    /// The next piece of the text, which may be empty; `None` after the last.
    fn next_text(&mut self) -> impl Future<Output = Result<Option<Vec<u8>>>> + Send;
    /// The game whose export is being written.
    fn game(&self) -> Option<GameId>;
}

#[derive(Default)]
pub(crate) struct ExportFilter {
    pub(crate) games: GameFilter,
    pub(crate) after: GameId,
    pub(crate) min_moves: u32,
    pub(crate) since: Option<Timestamp>,
    /// Only games that finished before this time are exported.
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
    /// Which games to export. Its `after` moves on as their ids are read.
    filter: ExportFilter,
    viewer: Viewer,
    /// The only games that can match, oldest first, or `None` if any can. They are looked up on first use.
    candidates: OnceCell<Option<Vec<GameId>>>,
    key: OnceCell<Arc<SiteKey>>,
    waiting: VecDeque<GameOutline>,
    game: Option<GameId>,
    export: Option<GameExport>,
}

impl Histories {
    pub(crate) fn export_all(self: &Arc<Self>, filter: ExportFilter, viewer: Viewer) -> BulkExport {
        let filter = ExportFilter { games: viewer.narrow(filter.games), ..filter };
        BulkExport {
            histories: self.clone(),
            filter,
            viewer,
            candidates: OnceCell::new(),
            key: OnceCell::new(),
            waiting: VecDeque::new(),
            game: None,
            export: None,
        }
    }
}

impl Lines for BulkExport {
    async fn next_text(&mut self) -> Result<Option<Vec<u8>>> {
        if let Some(export) = &mut self.export {
            match export.next_piece().await {
                Ok(None) => {}
                Err(Error::NotFound(_)) => return Ok(Some(ExportWriter::TAIL_IF_DELETED.into())),
                piece => return piece,
            }
        }
        let next = self.waiting.pop_front();
        (self.export, self.game) = (None, next.as_ref().map(|game| game.id));
        limits::reserve_anew_and_offload(STREAM_BYTES).await?;
        let Some(game) = next else { return Ok(self.read_ids().await?.then(Vec::new)) };
        let (id, begun) = (game.id, self.begin(game).await);
        match self.histories.games.unless_deleted(id, begun).await {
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
    async fn find_candidates(&self) -> Result<Option<Vec<GameId>>> {
        let (store, filter, mut found) = (&self.histories.store, &self.filter, Vec::new());
        if filter.games.status == Some(Status::Finished) {
            if let Some(since) = filter.since {
                found.push(store.recent_games(since, MOST_CANDIDATES).await?);
            }
            if filter.min_moves > 0 {
                found.push(store.long_games(filter.min_moves, MOST_CANDIDATES).await?);
            }
        }
        let mut fewest = found.into_iter().filter(|ids| ids.len() < MOST_CANDIDATES).min_by_key(Vec::len);
        fewest.iter_mut().for_each(|ids| ids.sort_unstable());
        Ok(fewest)
    }

    /// Queues the next games to export, and says whether the store had any left.
    async fn read_ids(&mut self) -> Result<bool> {
        let mut after = self.filter.after;
        if let Some(candidates) = self.candidates.get_or_try_init(|| self.find_candidates()).await? {
            let Some(next) = candidates.iter().find(|&&id| id > after) else { return Ok(false) };
            after = GameId::from_u128(next.0.as_u128() - 1);
        }
        // No game finishes before it starts.
        if self.filter.until.is_some_and(|until| time_of(after.0) >= until + CLOCK_ERROR) {
            return Ok(false);
        }
        let ids = self.histories.store.game_ids_after(&self.filter.games, after, IDS_AT_ONCE).await?;
        let Some(&last) = ids.last() else { return Ok(false) };
        let mut contests = KnownContests::default();
        for mut game in self.histories.store.outlines(&ids).await? {
            if let Some(contest) = &game.contest {
                match contests.get(&self.histories.games.schedule, contest).await? {
                    Some(public) if public.is_round_robin() => {}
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
    async fn begin(&mut self, GameOutline { id, finished, may_have_notes, .. }: GameOutline) -> Result<Vec<u8>> {
        let (games, filter) = (&self.histories.games, &self.filter);
        let end = games.load_uncached(id, Detail::Whole).await?.position();
        let time = end.updated_at().max(*finished.start());
        if !filter.overlaps(&(time..=time))
            || end.move_count() < filter.min_moves
            || end.game().is_in_round_robin() && end.occupants().count() < 2
            || filter.games.status.is_some_and(|status| status != end.status())
            || !games.visibility(&end, self.viewer).await?.lists(&end)
        {
            return Ok(Vec::new());
        }
        let layout = if filter.with_states { Layout::OneLineWithStates } else { Layout::OneLine };
        let mut export = self.histories.export_as(end, self.viewer, layout, may_have_notes, &self.key).await?;
        // Nothing is sent of most games until all is read, so one that is deleted meanwhile leaves no trace.
        let mut text = Vec::new();
        while text.len() < STREAM_BYTES / 2
            && let Some(piece) = export.next_piece().await?
        {
            text.extend(piece);
        }
        self.export = Some(export);
        Ok(text)
    }

    /// Gives up the game that has just failed. Says whether a part of its line is written.
    pub(super) fn pass_game(&mut self) -> bool {
        self.export.take().is_some()
    }
}
