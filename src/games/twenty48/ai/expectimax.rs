//! The 2048 search: the player takes the cheapest slide, and spawns are averaged by their odds.

use super::memo::Memo;
use super::searchable::Searchable;
use crate::games::twenty48::board::Power;
use crate::grid::Direction;
use crate::search::Budget;

const DEEPEST: u8 = 12;
/// The lowest odds at which a line of play is searched further. A less likely one is judged as it stands.
const LEAST_ODDS: f32 = 1e-4;
/// The odds of a 4 below which 4s are left out of unlikely lines, which halves the work there.
const RARE: f32 = 0.25;
const LEAST_ODDS_OF_A_FOUR: f32 = 1e-3;
/// The factor by which a pass that has begun may overrun even the allowance for danger before it is given up.
const OVERRUN: u32 = 5;
const WORK_BETWEEN_CLOCK_READINGS: u32 = 30_000;
/// The most that a board with a legal slide can cost, as a multiple of the cost of the worst first slide.
const CEILING: f32 = 3.0;
/// The cost of a board without a legal slide, as a multiple of the most that any other can cost.
const JAM: f32 = 2.0;
/// The multiple of the best slide's cost from which another slide is not searched deeper in a pass.
const OUT_OF_CONTENTION: f32 = 1.05;
/// The divisor of the work allowed when the best slide has no rival.
const UNRIVALLED_SAVING: u32 = 6;
/// The multiple of a board's cost at which the expected cost of even its best slide means danger.
const DANGER: f32 = 1.04;
/// The factor by which the work allowed grows when a board is in danger.
const DANGER_SPENDING: u32 = 6;
/// The depth up to which every slide is searched, since shallower passes are cheap and too short-sighted to rule one
/// out.
const FULL_WIDTH_DEPTH: u8 = 2;

/// A legal first slide, and its cost by the deepest search that it has had.
struct Choice<P> {
    way: Direction,
    slid: P,
    cost: f32,
}

/// The best slide that about `allowance` of work finds, or more in danger, unless the board is jammed.
pub(super) fn best_way<P: Searchable>(
    position: &P,
    four_chance: u8,
    allowance: u32,
    budget: &Budget,
) -> Option<Direction> {
    let choice = |way| position.slid(way).map(|slid| Choice { way, cost: slid.cost(), slid });
    let mut choices: Vec<_> = Direction::ALL.into_iter().filter_map(choice).collect();
    put_best_first(&mut choices);
    let mut search = Expectimax::new(four_chance, CEILING * choices.last()?.cost, allowance, budget);
    let alarming_cost = DANGER * position.cost();
    for depth in 1..=DEEPEST {
        if choices.len() == 1 || search.deepen(&mut choices, depth).is_none() {
            break;
        }
        put_best_first(&mut choices);
        let is_unrivalled = depth >= FULL_WIDTH_DEPTH && choices[1].cost > OUT_OF_CONTENTION * choices[0].cost;
        let enough = if choices[0].cost > alarming_cost {
            allowance * DANGER_SPENDING
        } else if is_unrivalled {
            allowance / UNRIVALLED_SAVING
        } else {
            allowance
        };
        if search.work >= enough {
            break;
        }
    }
    Some(choices[0].way)
}

fn put_best_first<P>(choices: &mut [Choice<P>]) {
    choices.sort_by(|one, other| one.cost.total_cmp(&other.cost));
}

/// One run of the 2048 search. Its methods give `None` once the search must stop.
pub(super) struct Expectimax<'a> {
    four_odds: f32,
    /// The cap on costs, which makes a jammed board worse than any other however large the tiles are.
    ceiling: f32,
    memo: Memo,
    budget: &'a Budget<'a>,
    work: u32,
    next_check: u32,
    most_work: u32,
}

impl<'a> Expectimax<'a> {
    pub(super) fn new(four_chance: u8, ceiling: f32, allowance: u32, budget: &'a Budget<'a>) -> Self {
        Self {
            four_odds: f32::from(four_chance) / 100.0,
            ceiling,
            memo: Memo::new(allowance as usize, budget.bytes()),
            budget,
            work: 0,
            next_check: 0,
            most_work: OVERRUN * DANGER_SPENDING * allowance,
        }
    }

    /// Searches the choices again, best first, so that a discarded one comes back if the best turns out badly.
    fn deepen<P: Searchable>(&mut self, choices: &mut [Choice<P>], depth: u8) -> Option<()> {
        let mut least = f32::INFINITY;
        for choice in choices {
            if depth <= FULL_WIDTH_DEPTH || choice.cost <= OUT_OF_CONTENTION * least {
                choice.cost = self.before_spawn(&choice.slid, depth, 1.0)?;
                least = least.min(choice.cost);
            }
        }
        Some(())
    }

    /// The spawns worth trying in a line of play with these `odds`.
    fn likely_spawns(&self, odds: f32) -> [(Power, f32); 2] {
        match self.four_odds {
            four if four < RARE && odds * four < LEAST_ODDS_OF_A_FOUR => [(1, 1.0), (2, 0.0)],
            four => [(1, 1.0 - four), (2, four)],
        }
    }

    /// The expected cost, looking `depth` spawns ahead, 1 or more, from a position that play reaches with these `odds`.
    pub(super) fn before_spawn<P: Searchable>(&mut self, position: &P, depth: u8, odds: f32) -> Option<f32> {
        let key = position.key();
        if let Some(cost) = self.memo.get(key, depth) {
            return Some(cost);
        }
        let squares = position.empty_count() as f32;
        let mut expected = 0.0;
        for (tile, tile_odds) in self.likely_spawns(odds).into_iter().filter(|&(_, tile_odds)| tile_odds > 0.0) {
            let share = tile_odds / squares;
            for spawned in position.spawns(tile) {
                expected += share * self.before_slide(&spawned, depth - 1, odds * share)?;
            }
        }
        self.memo.put(key, depth, expected);
        Some(expected)
    }

    #[inline]
    fn before_slide<P: Searchable>(&mut self, position: &P, depth: u8, odds: f32) -> Option<f32> {
        self.spend(position.work())?;
        let is_leaf = depth == 0 || odds < LEAST_ODDS;
        let mut least = JAM * self.ceiling;
        for way in Direction::ALL {
            let Some(slid) = position.slid(way) else { continue };
            let cost = if is_leaf { slid.cost().min(self.ceiling) } else { self.before_spawn(&slid, depth, odds)? };
            least = least.min(cost);
        }
        Some(least)
    }

    #[inline]
    fn spend(&mut self, work: u32) -> Option<()> {
        self.work += work;
        if self.work >= self.next_check {
            if self.work >= self.most_work || self.budget.is_spent() {
                return None;
            }
            self.next_check = self.most_work.min(self.work + WORK_BETWEEN_CLOCK_READINGS);
        }
        Some(())
    }
}
