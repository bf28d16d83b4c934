//! Checks that a contest's results follow from a file of its games.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::engine::contests::round_robin::{self, NeverBegun, Pair};
use crate::engine::contests::{Estimate, Struck};
use crate::engine::{
    BoardId, Finish, GameId, KeySet, Leaderboard, PlayerId, Position, RulesHash, Seed, Timestamp, json, text,
};
use crate::model::ContestFormat;
use crate::store::Standing;

/// A bound on a round robin's list, whose schedule grows with its square. A server's lists are far shorter.
const MOST_ENTRANTS: usize = 1000;

/// The parts of `GET /v1/contests/{id}/results` that can be checked.
#[derive(Deserialize)]
struct Results {
    contest: Contest,
    standings: Vec<Row>,
    games: BTreeSet<GameId>,
    entrants: Vec<PlayerId>,
    never_begun: Vec<NeverBegun>,
    struck: Vec<Struck>,
    removed: HashSet<PlayerId>,
}

#[derive(Deserialize)]
struct Contest {
    id: String,
    kind: String,
    format: ContestFormat,
    deals: u32,
    seed_hashes: Vec<Seed>,
}

#[derive(Deserialize)]
struct Row {
    rank: usize,
    player: Player,
    game_id: Option<GameId>,
    metrics: Map<String, Value>,
    finished_at: Option<Timestamp>,
    #[serde(flatten)]
    estimate: Estimate,
}

#[derive(Deserialize)]
struct Player {
    id: PlayerId,
    name: String,
}

/// The results that a file claims, and what the games that were added so far come to.
pub(super) struct Tally {
    claimed: Results,
    seen: HashSet<GameId>,
    /// The options of the first game of each deal and version of the rules, which all its others must share.
    options: HashMap<(Option<u32>, Option<RulesHash>), Arc<RawValue>>,
    attempts: HashSet<(u32, PlayerId)>,
    seed_hashes: HashSet<[u8; 32]>,
    begun: HashMap<Pair, u32>,
    board: Option<Leaderboard>,
    entries: BTreeMap<PlayerId, Vec<Standing>>,
}

impl Tally {
    pub(super) fn read(file: &Path, keys: Option<&KeySet>) -> Result<Self, String> {
        let bytes = std::fs::read(file).map_err(|error| format!("cannot read {}: {error}", file.display()))?;
        Self::of(&text::decode(&bytes), keys)
    }

    pub(super) fn of(text: &str, keys: Option<&KeySet>) -> Result<Self, String> {
        let claimed: Results = json::read_object(text.as_bytes())
            .map_err(|error| format!("--results: these are not a contest's results: {error}"))?;
        keys.map_or(Ok(()), |keys| keys.check(text)).map_err(|cause| format!("--results: {cause}"))?;
        let board = (claimed.contest.format == ContestFormat::RoundRobin).then(|| round_robin::board(""));
        let (seen, options, attempts, seed_hashes, begun, entries) = Default::default();
        Ok(Self { claimed, seen, options, attempts, seed_hashes, begun, board, entries })
    }

    /// Counts a game that holds, with the ids of its players in the order of their seats.
    pub(super) fn add(&mut self, end: &Position, players: &[PlayerId]) -> Result<(), String> {
        let (game, contest) = (end.game(), &self.claimed.contest);
        let id = game.origin.id;
        let deal = match &game.origin.contest {
            Some(own) if own.id == contest.id && game.about().id == contest.kind && end.outcome().is_some() => own.deal,
            _ => return Err(format!("it is no finished game of the contest {}", contest.id.escape_debug())),
        };
        if !self.claimed.games.contains(&id) {
            return Err("it is not among the `games` of the results".into());
        }
        self.seen.insert(id);
        if self.options.entry((deal, game.kind.rules_hash())).or_insert(game.options.clone()).get()
            != game.options.get()
        {
            return Err("its options are not those of the games before it".into());
        }
        match (contest.format, deal, players) {
            (ContestFormat::Deals, Some(number), &[player]) => {
                let promised = contest.seed_hashes.get((number as usize).wrapping_sub(1));
                if promised != Some(&game.origin.deal_seed_hash().unwrap_or(game.seed_hash)) {
                    return Err(format!("its seed is not that of deal {number}"));
                }
                if !self.attempts.insert((number, player)) {
                    return Err(format!("its player has another game of deal {number}"));
                }
            }
            (ContestFormat::RoundRobin, None, &[first, second]) => {
                if !self.seed_hashes.insert(game.seed_hash.0) {
                    return Err("its seed is that of another game".into());
                }
                self.begin([first, second])?;
            }
            _ => return Err("its seats do not fit the contest's format".into()),
        }
        if self.claimed.struck.iter().all(|struck| struck.game != id) {
            let is_in_standings = |finish: &Finish| matches!(finish.board_id, BoardId::Contest { deal: None, .. });
            for (finish, &player) in end.finishes().into_iter().filter(is_in_standings).zip(players) {
                self.entries.entry(player).or_default().push(Standing::of(&Finish { player, ..finish.clone() }));
                self.board = Some(finish.board);
            }
        }
        Ok(())
    }

    fn begin(&mut self, pair: Pair) -> Result<(), String> {
        let games = self.begun.entry(pair).or_default();
        *games += 1;
        let are_entrants = pair[0] != pair[1] && pair.iter().all(|player| self.claimed.entrants.contains(player));
        let is_scheduled = are_entrants && *games <= self.claimed.contest.deals;
        is_scheduled.then_some(()).ok_or_else(|| "the schedule has no such game for its two players".into())
    }

    /// Checks the results against all the games, and gives their table as text.
    pub(super) fn finish(mut self) -> Result<String, String> {
        if let Some(missing) = self.claimed.games.iter().find(|game| !self.seen.contains(game)) {
            return Err(format!("game {missing}: the results name it, but the file does not have it"));
        }
        self.add_walkovers()?;
        let board = self.board.clone().unwrap_or_else(|| Leaderboard::of_totals("", &[]));
        let rows = &self.claimed.standings;
        rows.iter().for_each(|row| _ = self.entries.entry(row.player.id).or_default());
        self.entries.retain(|player, _| !self.claimed.removed.contains(player));
        let total = |(&player, own): (_, &Vec<Standing>)| {
            own.iter().fold(Standing::without_games(player), |total, entry| total.with(entry, &board))
        };
        let mut totals = Vec::from_iter(self.entries.iter().map(total));
        totals.sort_by(|one, other| one.key.cmp(&other.key));
        let estimates = match self.claimed.contest.format {
            ContestFormat::RoundRobin => totals.iter().map(|total| Estimate::of_points(&total.values)).collect(),
            ContestFormat::Deals => Estimate::of_rows(&Vec::from_iter(totals.iter().map(|total| {
                self.entries[&total.player].iter().filter_map(|entry| entry.values.get(1).copied()).collect()
            }))),
        };
        for (index, (total, estimate)) in totals.iter().zip(estimates).enumerate() {
            check_row(rows.get(index), index + 1, total, estimate, &board)
                .map_err(|cause| format!("row {} of the standings: {cause}", index + 1))?;
        }
        if rows.len() > totals.len() {
            return Err(format!("row {} of the standings: its player is removed or stands twice", totals.len() + 1));
        }
        Ok(self.claimed.table())
    }

    fn add_walkovers(&mut self) -> Result<(), String> {
        let deleted = self.claimed.struck.iter().filter(|struck| !self.seen.contains(&struck.game));
        for (game, seats) in Vec::from_iter(deleted.map(|struck| (struck.game, Pair::try_from(&*struck.seats)))) {
            let begun = seats.map_err(|_| "it has no two seats".into()).and_then(|seats| self.begin(seats));
            begun.map_err(|cause| format!("struck game {game}: {cause}"))?;
        }
        let Results { entrants, contest, never_begun, .. } = &self.claimed;
        if !entrants.is_sorted_by(|one, other| one < other) || entrants.len() > MOST_ENTRANTS {
            return Err("`entrants` is no list that a server gives".into());
        }
        let missing = round_robin::never_begun(entrants, contest.deals, &self.begun);
        if let Some(at) = (0..missing.len().max(never_begun.len())).find(|&at| missing.get(at) != never_begun.get(at)) {
            return Err(format!("item {} of `never_begun`: the games give {}", at + 1, json::raw(&missing.get(at))));
        }
        for finish in Finish::of_walkovers("", &contest.id, &missing) {
            self.entries.entry(finish.player).or_default().push(Standing::of(&finish));
        }
        Ok(())
    }
}

fn check_row(
    row: Option<&Row>,
    rank: usize,
    total: &Standing,
    estimate: Estimate,
    board: &Leaderboard,
) -> Result<(), String> {
    let row = row.filter(|row| (row.rank, row.player.id) == (rank, total.player));
    let row = row.ok_or_else(|| format!("the games give rank {rank} to player {}", total.player))?;
    let metrics = total.metrics_on(board);
    let has_no_games = board.metrics.is_empty() && row.metrics.values().all(|value| value == 0);
    if row.metrics != metrics && !has_no_games {
        return Err(format!("`metrics` is {}, but the games give {}", json::raw(&row.metrics), json::raw(&metrics)));
    }
    if (row.game_id, row.finished_at) != total.has_games().then_some((total.game, total.at)).unzip() {
        return Err("`game_id` and `finished_at` are not those of its player's last game".into());
    }
    if !row.estimate.is_near(estimate) {
        return Err(format!("the games give {}", json::raw(&estimate)));
    }
    Ok(())
}

impl Results {
    fn table(&self) -> String {
        let names = self.standings.first().into_iter().flat_map(|row| row.metrics.keys());
        let heads = String::from_iter(names.map(|name| format!("{:>10}", name.escape_debug().to_string())));
        let mut lines = vec![format!("rank{heads}{:>12}  {:<24}name", "mean", "95% interval")];
        for Row { rank, player, metrics, estimate, .. } in &self.standings {
            let values = String::from_iter(metrics.values().map(|value| format!("{:>10}", value.to_string())));
            let shown = |[mean, low, high]: [f64; 3]| (format!("{mean:.2}"), format!("{low:.2} to {high:.2}"));
            let (mean, interval) = estimate.figures().map(shown).unwrap_or_default();
            lines.push(format!(
                "{rank:>4}{values}{mean:>12}  {interval:<24}{}",
                player.name.replace(text::is_unprintable, " ")
            ));
        }
        for (count, what) in [
            (self.never_begun.iter().map(|missing| missing.games as usize).sum(), "Games that were never begun"),
            (self.struck.len(), "Games that the admin has struck or deleted"),
            (self.removed.len(), "Players whom the admin has banned or purged"),
        ] {
            lines.extend((count > 0).then(|| format!("{what}: {count}.")));
        }
        lines.join("\n")
    }
}
