//! Leaderboards as clients read them.

pub(crate) mod ratings;

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};
use time::Date;
use utoipa::ToSchema;

use super::games::Games;
use super::levels::{Levels, PlaceView, title_without_number};
use super::players::PlayerView;
use super::{Error, Missing, Page, Result, Viewer, cursor};
use crate::engine::text::folded;
use crate::engine::{AnyKind, BoardId, GameId, Leaderboard, Per, PeriodLength, PlayerId, Position, Timestamp, Who};
use crate::limits::{self, costs};
use crate::model::Level;
use crate::service::Code;
use crate::store::{GameEntry, List, PlacedBoard, RankRow, Store, Write};

/// How many of one kind's leaderboards a search reads.
const MOST_SEARCHED: usize = 10_000;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Leaderboard)]
pub(crate) struct BoardInfo {
    #[schema(examples("2048-4x4"))]
    pub(crate) id: String,
    pub(crate) kind: &'static str,
    pub(crate) title: String,
    /// The metrics that decide the leaderboard's order. A leading `-` means that more is better.
    #[schema(examples(json!(["-score", "moves"])))]
    pub(crate) order: Vec<String>,
    /// True if the metric `time` is the server's: the milliseconds from the deal to the finish.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) by_clock: Option<bool>,
    /// The level whose games the leaderboard ranks, if it is a level's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) level: Option<PlaceView>,
    #[serde(skip)]
    pub(crate) board: Leaderboard,
}

/// Where a page of a leaderboard starts.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Start<'a> {
    Top,
    /// The page starts at a `next_cursor`, or ends at a `previous_cursor`.
    Cursor(&'a str),
    /// The page has this player's best entry in its middle.
    Around(PlayerId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardQuery<'a> {
    pub(crate) per: Per,
    pub(crate) who: Who,
    pub(crate) length: PeriodLength,
    /// A day in the wanted period. `None` is today.
    pub(crate) date: Option<Date>,
    pub(crate) start: Start<'a>,
    pub(crate) limit: usize,
}

impl<'a> BoardQuery<'a> {
    /// A query for each player's best game of all time.
    pub(crate) fn all_time(start: Start<'a>, limit: usize) -> Self {
        Self { per: Per::Player, who: Who::All, length: PeriodLength::All, date: None, start, limit }
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct BoardEntry {
    pub(crate) rank: u64,
    pub(crate) player: PlayerView,
    /// The game that earned the entry, or on a leaderboard of totals the player's latest. Null for a contest's listed
    /// entrant who has earned nothing.
    #[schema(value_type = Option<uuid::Uuid>)]
    pub(crate) game_id: Option<GameId>,
    #[schema(value_type = HashMap<String, i64>, examples(json!({"score": 20480, "moves": 1011, "max_tile": 2048})))]
    pub(crate) metrics: Map<String, Value>,
    /// When the entry's game finished, or null if the entry has no game.
    pub(crate) finished_at: Option<Timestamp>,
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct BoardPage {
    #[serde(flatten)]
    pub(crate) info: BoardInfo,
    pub(crate) items: Vec<BoardEntry>,
    pub(crate) next_cursor: Option<String>,
    /// The `cursor` that gives the entries before this page, or null at the top.
    pub(crate) previous_cursor: Option<String>,
    pub(crate) total: u64,
    /// When the leaderboard's period begins, or null for all time.
    pub(crate) period_start: Option<Timestamp>,
    /// The first moment after the leaderboard's period, or null for all time.
    pub(crate) period_end: Option<Timestamp>,
}

/// Reads leaderboards, and strikes games from them. Entries are added by the write that finishes their game.
pub(crate) struct Rankings {
    pub(super) games: Arc<Games>,
    pub(super) store: Store,
    pub(super) levels: Arc<Levels>,
}

impl Rankings {
    /// Finds a leaderboard's definition, and the id of its kind.
    pub(super) async fn definition(&self, id: &BoardId) -> Result<Option<(&'static str, Leaderboard)>> {
        match id {
            BoardId::Kind(id) => self.games.kinds.leaderboard(id).await,
            BoardId::Contest { id, deal } => {
                let found = self.games.schedule.load_and_close_if_due(id).await?;
                Ok(found.map(|contest| (contest.kind, contest.board(&contest.name, *deal))))
            }
        }
    }

    async fn board_info(&self, id: &str) -> Result<BoardInfo> {
        let mut id = id.trim().to_lowercase();
        let found = match BoardId::from(&*id) {
            BoardId::Kind(id) => self.games.kinds.leaderboard(&id).await?,
            BoardId::Contest { id: contest, deal } => match self.games.schedule.find(&contest).await {
                Ok(contest) if deal.is_none_or(|deal| contest.shared_deals().contains(&deal)) => {
                    id = BoardId::of_contest(&contest.id, deal).to_string();
                    let day = contest.repeat.map(|_| format!(", {}", contest.opens_at.to_utc().date()));
                    let name = contest.name.clone() + &day.unwrap_or_default();
                    let rules = contest.rules.unwrap_or(contest.checked_rules);
                    let is_by_clock = contest.metrics.iter().any(|metric| metric.name() == "time")
                        && self.games.kinds.version(contest.kind, rules).await.is_ok_and(|kind| kind.about().is_timed);
                    Some((contest.kind, Leaderboard { is_by_clock, ..contest.board(&name, deal) }))
                }
                Ok(_) | Err(Error::NotFound(_)) => None,
                Err(error) => return Err(error),
            },
        };
        let (kind, board) = found.ok_or_else(|| Missing::Leaderboard(id.clone()))?;
        let level = match &board.level {
            Some(level) => self.levels.find(level, Viewer::Anyone).await?,
            None => None,
        };
        let place =
            level.as_ref().map(|Level { pack_name, place, .. }| (&**pack_name, place.number, place.title.as_deref()));
        let title = title_of(&board, place);
        let by_clock = board.is_by_clock.then_some(true);
        Ok(BoardInfo { id, kind, title, order: board.order(), by_clock, level: level.map(PlaceView::from), board })
    }

    /// Takes a finished game's entries off their leaderboards, for good.
    pub(crate) async fn strike(&self, end: &Position) -> Result<()> {
        end.outcome().ok_or_else(|| {
            Code::GameNotFinished
                .with("the game is not finished, so it has no entries yet; ask again once it is, or ban its player")
        })?;
        Ok(self
            .store
            .write(Write::Strike(end.game().origin.id, end.finishes().iter().map(GameEntry::of).collect()))
            .await?)
    }

    /// The player's best entry, as a page of its own, on each of the first `limit` leaderboards that they are on.
    pub(crate) async fn best_results(&self, player: PlayerId, limit: usize) -> Result<Vec<BoardPage>> {
        let mut pages = Vec::new();
        for id in self.store.boards_of(player, limit).await? {
            match self.page(&id.to_string(), BoardQuery::all_time(Start::Around(player), 1)).await {
                Err(Error::NotFound(_)) => {}
                page => pages.extend(Some(page?).filter(|page| !page.items.is_empty())),
            }
        }
        Ok(pages)
    }

    pub(crate) async fn list(&self, kind: Option<&str>, cursor: Option<&str>, limit: usize) -> Result<Page<BoardInfo>> {
        let cursor::Text(after) = cursor::read("boards", cursor)?.unwrap_or_default();
        limits::reserve_and_offload(limit * costs::ITEM).await?;
        let ids =
            Page::cut(self.store.board_ids(kind, &after, limit + 1).await?, limit, |id| cursor::write("boards", id));
        let mut items = Vec::new();
        for id in ids.items {
            match self.board_info(&id).await {
                // The board of a game that this build does not serve.
                Err(Error::NotFound(_)) => {}
                info => items.push(info?),
            }
        }
        Ok(Page { items, next_cursor: ids.next_cursor })
    }

    /// The ids of the first `limit` of a kind's leaderboards whose titles have all the words of `search`. The board that
    /// a new game plays for comes first, and levels are in the order of their packs.
    pub(crate) async fn search(&self, kind: &Arc<dyn AnyKind>, search: &str, limit: usize) -> Result<Vec<String>> {
        let (search, main) = (folded(search), self.games.variants.main_board(kind).await.unwrap_or_default());
        let most = if search.is_empty() { limit.min(MOST_SEARCHED) } else { MOST_SEARCHED };
        limits::reserve_and_offload(most * costs::ITEM).await?;
        let mut found = Vec::new();
        for PlacedBoard { id, pack_name, number, title } in
            self.store.boards_in_order(kind.about().id, &main, most).await?
        {
            // A board of a script's former options has no definition.
            let Some((_, board)) = self.games.kinds.leaderboard(&id).await? else { continue };
            let place = pack_name.as_deref().zip(number).map(|(pack, number)| (pack, number, title.as_deref()));
            let title = folded(&title_of(&board, place));
            // A number must match whole, or "Starter 1" would find level 10.
            let has = |word: &str| match word.parse::<u32>() {
                Ok(_) => title.split(|mark: char| !mark.is_ascii_digit()).any(|number| number == word),
                Err(_) => title.contains(word),
            };
            if search.split_whitespace().all(has) {
                found.push(id);
            }
            if found.len() == limit {
                break;
            }
        }
        Ok(found)
    }

    pub(crate) async fn page(&self, id: &str, query: BoardQuery<'_>) -> Result<BoardPage> {
        let info = self.board_info(id).await?;
        limits::reserve_and_offload(query.limit * costs::ITEM).await?;
        let length = if info.board.is_all_time_only { PeriodLength::All } else { query.length };
        let period = length.around(query.date.unwrap_or_else(|| self.games.clock.now().to_utc().date()));
        let per = if info.board.sums_games { Per::Player } else { query.per };
        let list = List { board: &BoardId::from(&*info.id), period, per, who: query.who };
        let backwards = format!("before {}", info.id);
        let (rows, total) = match query.start {
            Start::Top => self.store.ranks(list, &[], query.limit).await?,
            Start::Cursor(text) => match cursor::read::<Vec<u8>>(&backwards, Some(text)) {
                Ok(Some(end)) => self.rows_before(list, &end, query.limit).await?,
                _ => {
                    self.store
                        .ranks(list, &cursor::read::<Vec<u8>>(&info.id, Some(text))?.unwrap_or_default(), query.limit)
                        .await?
                }
            },
            Start::Around(player) => self.rows_around(list, player, query.limit).await?,
        };
        let previous_cursor =
            rows.first().filter(|first| first.rank > 1).map(|first| cursor::write(&backwards, &first.standing.key));
        // A key with a zero after it comes before every greater key.
        let next_cursor = rows
            .last()
            .filter(|last| last.rank < total)
            .map(|last| cursor::write(&info.id, &[&last.standing.key[..], &[0]].concat()));
        let items = rows.into_iter().map(|row| entry(&info.board, row)).collect();
        Ok(BoardPage {
            info,
            items,
            next_cursor,
            previous_cursor,
            total,
            period_start: period.start(),
            period_end: period.end(),
        })
    }

    async fn rows_before(&self, list: List<'_>, end: &[u8], limit: usize) -> Result<(Vec<RankRow>, u64)> {
        let from = self.store.key_above(list, end, limit).await?.unwrap_or_default();
        let (mut rows, total) = self.store.ranks(list, &from, limit).await?;
        rows.retain(|row| *row.standing.key < *end);
        Ok((rows, total))
    }

    /// Reads a page that has the player's best entry in its middle, or as near to that as leaves the page full.
    async fn rows_around(&self, list: List<'_>, player: PlayerId, limit: usize) -> Result<(Vec<RankRow>, u64)> {
        let Some(best) = self.store.best_key(list, player).await? else {
            return Ok(self.store.ranks(list, &[], 0).await?);
        };
        let from = self.store.key_above(list, &best, limit / 2).await?.unwrap_or(best);
        let (rows, total) = self.store.ranks(list, &from, limit).await?;
        let earlier =
            if rows.len() < limit { self.store.key_above(list, &from, limit - rows.len()).await? } else { None };
        let Some(earlier) = earlier else { return Ok((rows, total)) };
        Ok(self.store.ranks(list, &earlier, limit).await?)
    }
}

/// A leaderboard's title. `place` is its level's pack, number and title, if a pack holds that level.
fn title_of(board: &Leaderboard, place: Option<(&str, u32, Option<&str>)>) -> String {
    let Some((pack, number, title)) = place else {
        return board.title.clone() + if board.level.is_some() { ": a former level" } else { "" };
    };
    let title = title_without_number(title, number).map(|title| format!(", {title}")).unwrap_or_default();
    // A pack that is named after its game need not repeat that.
    match board.title.split_once(", ") {
        _ if pack.starts_with(&board.title) => format!("{pack} {number}{title}"),
        Some((game, order)) if pack.starts_with(game) => format!("{pack} {number}{title} ({order})"),
        _ => format!("{}: {pack} {number}{title}", board.title),
    }
}

fn entry(board: &Leaderboard, RankRow { rank, standing, name, bot }: RankRow) -> BoardEntry {
    BoardEntry {
        rank,
        player: PlayerView { id: standing.player, name, bot },
        game_id: standing.has_games().then_some(standing.game),
        metrics: standing.metrics_on(board),
        finished_at: standing.has_games().then_some(standing.at),
    }
}
