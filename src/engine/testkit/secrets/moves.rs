//! The check that a move does not give away the secret that it makes.
//!
//! One game cannot tell `place:a1` from `draw:3`: each changes something hidden. So many games are
//! played side by side. `place:a1` has the same hidden result in all of them, and `draw:3` has not.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{GAMES, STEPS, Witness, after, legal_moves};
use crate::engine::{Chance, Events, Rules, Seat, Seed};

const GAMES_SIDE_BY_SIDE: u32 = 256;
/// The fewest games in which a move must have the same result before that is not put down to luck.
const ENOUGH_GAMES: usize = 16;

/// The numbers, texts and flags in a state, by their paths.
type Parts = BTreeMap<String, Value>;

pub(super) fn check<R: Rules>(rules: &R, disguise: impl Fn(&mut R::State, Option<Seat>, &mut Chance)) {
    let mut dice = Chance::new(Seed::from_text("moves").0, 0);
    let start = |seed: Seed| Table { rules, seed, step: 1, state: rules.start(&mut Chance::new(seed.0, 0)) };
    let mut tables: Vec<_> =
        (0..GAMES_SIDE_BY_SIDE).map(|number| start(Seed::from_text(&number.to_string()))).collect();
    for _ in 0..STEPS {
        tables.retain(|table| rules.outcome(&table.state).is_none() && !rules.legal_moves(&table.state).is_empty());
        let choose = |table: &Table<R>| {
            let mut moves = legal_moves(rules, &table.state);
            moves.swap_remove(dice.below(moves.len()))
        };
        let chosen: Vec<_> = tables.iter().map(choose).collect();
        for (table, text) in tables.iter().zip(&chosen).take(GAMES as usize) {
            let (next, _) = table.after(text).expect("a legal move is refused");
            // The finish makes every move public.
            if rules.outcome(&next).is_some() {
                continue;
            }
            let peers: Vec<_> = tables.iter().filter(|peer| peer.mover() == table.mover()).collect();
            for viewer in (0..rules.seats()).map(Some).chain([None]).filter(|&viewer| viewer != Some(table.mover())) {
                let mut disguised = next.clone();
                disguise(&mut disguised, viewer, &mut dice);
                table.check_move(text, viewer, [&next, &disguised].map(|state| table.parts(state)), &peers);
            }
        }
        for (table, text) in tables.iter_mut().zip(&chosen) {
            (table.state, _) = table.after(text).expect("a legal move is refused");
            table.step += 1;
        }
    }
}

/// One of the sampled games, as it stands before move number `step`.
struct Table<'a, R: Rules> {
    rules: &'a R,
    seed: Seed,
    step: u64,
    state: R::State,
}

impl<R: Rules> Table<'_, R> {
    /// Fails if the viewer can tell `text` from a move that would have made the `disguised` secret.
    fn check_move(&self, text: &str, viewer: Option<Seat>, [real, disguised]: [Parts; 2], peers: &[&Self]) {
        let hidden = real.keys().filter(|path| real.get(*path) != disguised.get(*path));
        let made_by_move = always_as_in(&real, hidden.collect(), text, peers);
        if made_by_move.is_empty() {
            return;
        }
        let witness = Witness { rules: self.rules, viewer, seed: self.seed, step: self.step };
        let (what, cure) = match R::ABOUT.has_secret_moves {
            true => ("an event of", "send it with `push_secret`"),
            false => ("the text of", "add `with_secret_moves()` to `ABOUT`"),
        };
        let others: BTreeSet<_> = peers.iter().flat_map(|peer| legal_moves(self.rules, &peer.state)).collect();
        for other in others {
            let can_tell = !R::ABOUT.has_secret_moves || self.only_events_differ(&witness, [text, &other]);
            if can_tell && let Some(path) = always_as_in(&disguised, made_by_move.clone(), &other, peers).first() {
                panic!("{what} {text} tells {} a secret ({path}), at move {}; {cure}", witness.name(), self.step);
            }
        }
    }

    fn only_events_differ(&self, witness: &Witness<R>, texts: [&str; 2]) -> bool {
        let [Some(one), Some(other)] = texts.map(|text| self.after(text)) else { return false };
        witness.view(&one.0) == witness.view(&other.0) && witness.told(&one.1) != witness.told(&other.1)
    }

    fn mover(&self) -> Seat {
        self.rules.turn(&self.state)
    }

    fn after(&self, text: &str) -> Option<(R::State, Events<R::Event>)> {
        after(self.rules, &self.state, text, Chance::new(self.seed.0, self.step)).ok()
    }

    /// The values in a state, as the seat on turn sees it. Not every state can be written as JSON, but every view can.
    fn parts(&self, state: &R::State) -> Parts {
        let (mut parts, view) = (Parts::new(), self.rules.view(state, Some(self.mover())));
        flatten("state".into(), serde_json::to_value(state).unwrap_or_default(), &mut parts);
        flatten("view".into(), serde_json::to_value(view).unwrap_or_default(), &mut parts);
        parts
    }
}

/// The `paths` at which the move `text` leaves the value in `expected`, in every game that allows the move.
fn always_as_in<'a, R: Rules>(
    expected: &Parts,
    mut paths: Vec<&'a String>,
    text: &str,
    tables: &[&Table<R>],
) -> Vec<&'a String> {
    let mut results = tables.iter().filter_map(|table| Some(table.parts(&table.after(text)?.0)));
    let mut games = 0;
    while !paths.is_empty()
        && let Some(result) = results.next()
    {
        paths.retain(|path| result.get(*path) == expected.get(*path));
        games += 1;
    }
    if games >= ENOUGH_GAMES { paths } else { Vec::new() }
}

fn flatten(path: String, value: Value, parts: &mut Parts) {
    match value {
        Value::Array(items) => {
            items.into_iter().enumerate().for_each(|(index, item)| flatten(format!("{path}[{index}]"), item, parts));
        }
        Value::Object(fields) => {
            fields.into_iter().for_each(|(name, field)| flatten(format!("{path}.{name}"), field, parts));
        }
        single => drop(parts.insert(path, single)),
    }
}
