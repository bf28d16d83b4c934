//! A Monte Carlo tree search, which needs nothing of a game but its legal moves and its places.
//!
//! It sees the whole state, so it is only for games without secrets. Each playout starts again from the root with
//! chance of its own, so that the search knows nothing of what the seed will bring.

use std::collections::HashMap;

use crate::engine::{AnyState, Chance, MoveText, Position};

/// The weight of trying a move against that of its results so far, which lie between 0 and 1.
const EXPLORATION: f64 = 0.7;
/// A playout that is longer counts as a draw.
const MAX_PLAYOUT: usize = 400;

#[derive(Default)]
struct Node {
    visits: f64,
    /// Summed over the visits, for the seat that made the move here.
    reward: f64,
    /// Indexes into the tree.
    children: HashMap<MoveText, usize>,
}

impl Node {
    fn mean_reward(&self) -> f64 {
        self.reward / self.visits.max(1.0)
    }
}

struct Tree(Vec<Node>);

impl Position {
    /// The best move that is found before `is_time_up`. `None` if not even one playout could be made.
    pub(crate) fn tree_search(&self, chance: &mut Chance, is_time_up: impl Fn() -> bool) -> Option<MoveText> {
        let (root, mut tree) = (self.state()?, Tree(vec![Node::default()]));
        let moves = self.legal_moves();
        // A move that the rules fail on ends the search, which then goes by what it has.
        while moves.len() > 1 && !is_time_up() && tree.play_out(root.fork(), chance, &is_time_up).is_some() {}
        let tried = moves.into_iter().filter_map(|step| Some((&tree.0[*tree.0[0].children.get(&step)?], step)));
        // Among few playouts, the number of visits tells little, so the results break its ties.
        let merit = |node: &Node| node.visits + node.mean_reward();
        tried.max_by(|(one, _), (other, _)| merit(one).total_cmp(&merit(other))).map(|(_, step)| step)
    }
}

impl Tree {
    /// Follows the tree to a move that is new to it, plays on at random, and counts the result along the way.
    fn play_out(
        &mut self,
        mut state: Box<dyn AnyState>,
        chance: &mut Chance,
        is_time_up: impl Fn() -> bool,
    ) -> Option<()> {
        let (mut node, mut path) = (Some(0), Vec::new());
        for _ in 0..MAX_PLAYOUT {
            let mut moves = state.legal_moves();
            if state.outcome().is_some() || moves.is_empty() || is_time_up() {
                break;
            }
            let step = match node {
                Some(parent) => {
                    chance.shuffle(&mut moves);
                    let (step, child) = self.choose(parent, moves);
                    path.push((child, state.turn()));
                    node = Some(child).filter(|&child| self.0[child].visits > 0.0);
                    step
                }
                None => moves.swap_remove(chance.below(moves.len())),
            };
            state.play(&step, chance).ok()?;
        }
        let places = state.places();
        self.0[0].visits += 1.0;
        for (index, seat) in path {
            self.0[index].visits += 1.0;
            self.0[index].reward += places.as_deref().map_or(0.5, |places| share_beaten(places, seat));
        }
        Some(())
    }

    /// The move with the highest upper confidence bound, and its node. One that was never tried comes first.
    fn choose(&mut self, parent: usize, moves: Vec<MoveText>) -> (MoveText, usize) {
        let log_visits = self.0[parent].visits.max(1.0).ln();
        let bound = |step: &MoveText| match self.0[parent].children.get(step).map(|&child| &self.0[child]) {
            Some(child) => child.mean_reward() + EXPLORATION * (log_visits / child.visits).sqrt(),
            None => f64::INFINITY,
        };
        let best = moves.into_iter().map(|step| (bound(&step), step)).max_by(|one, other| one.0.total_cmp(&other.0));
        let ((_, step), unused) = (best.expect("there is a legal move"), self.0.len());
        let child = *self.0[parent].children.entry(step.clone()).or_insert(unused);
        self.0.extend((child == unused).then(Node::default));
        (step, child)
    }
}

/// The share of the other seats that `seat` is ahead of, with a tie as a half.
fn share_beaten(places: &[u64], seat: usize) -> f64 {
    let halves: usize =
        places.iter().map(|other| usize::from(places[seat] < *other) + usize::from(places[seat] <= *other)).sum();
    (halves - 1) as f64 / (2 * (places.len() - 1)) as f64
}
