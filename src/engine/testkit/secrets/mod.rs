//! The check that a game tells no viewer what that viewer may not know.

mod moves;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use super::{GAMES, STEPS};
use crate::engine::{Chance, Events, Invalid, Rules, Seat, Seed, json};

/// Plays seeded random games with `options` (JSON), and checks that two states which differ only
/// in what a viewer cannot see look the same to that viewer.
///
/// `disguise` gets a copy of the state, a viewer (a seat, or `None` for a spectator) and dice. It
/// changes what is hidden from that viewer and nothing else, and leaves a state that the rules can
/// play on. The more it changes, the more leaks can show. Until the game is over, these must agree:
///
/// - the view, its drawing, the score, the turn, the outcome, and whether the viewer may resign;
/// - for the seat on turn, the legal moves and the text of each refusal;
/// - a move's events, whenever the views after it agree: a move may uncover a secret, but its
///   events must not tell more than the view does.
///
/// Nor may a move give away what it hides. Where one move always puts one value into a part of the
/// state, and `disguise` turns that into the value of another move, the game needs
/// [secret moves](crate::About::with_secret_moves), and events that do not tell the two apart.
///
/// # Panics
/// If any of that fails, or if `disguise` never changes a state.
pub fn check_secrets<R: Rules>(options: &str, disguise: impl Fn(&mut R::State, Option<Seat>, &mut Chance)) {
    let rules = json::read_options(options).and_then(R::new).expect("the options are refused");
    // Moves that were legal elsewhere are the ones that provoke refusals here.
    let mut known_moves = BTreeSet::new();
    let mut has_disguised = false;
    for number in 0..GAMES {
        let seed = Seed::from_text(&number.to_string());
        let mut dice = Chance::new(seed.hash().0, 0);
        let mut state = rules.start(&mut Chance::new(seed.0, 0));
        for step in 1..=STEPS as u64 {
            if rules.outcome(&state).is_some() {
                break;
            }
            let legal_moves = legal_moves(&rules, &state);
            known_moves.extend(legal_moves.iter().cloned());
            for viewer in (0..rules.seats()).map(Some).chain([None]) {
                let mut disguised = state.clone();
                disguise(&mut disguised, viewer, &mut dice);
                has_disguised |= saved::<R>(&disguised) != saved::<R>(&state);
                let witness = Witness { rules: &rules, viewer, seed, step };
                witness.compare_states([&state, &disguised]);
                for text in &known_moves {
                    witness.compare_move([&state, &disguised], text);
                }
            }
            if legal_moves.is_empty() {
                break;
            }
            let chosen = &legal_moves[dice.below(legal_moves.len())];
            (state, _) = after(&rules, &state, chosen, Chance::new(seed.0, step)).expect("a legal move is refused");
        }
    }
    assert!(has_disguised, "the disguise never changed the state, so nothing was checked");
    moves::check(&rules, disguise);
}

/// One viewer at one step of a game, trying to tell two states apart.
struct Witness<'a, R> {
    rules: &'a R,
    viewer: Option<Seat>,
    seed: Seed,
    step: u64,
}

impl<R: Rules> Witness<'_, R> {
    fn compare_states(&self, states: [&R::State; 2]) {
        let Self { rules, viewer, .. } = *self;
        let names: Vec<_> = (0..rules.seats()).map(|seat| format!("seat {seat}")).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        self.agree("the view", states.map(|state| self.view(state)));
        self.agree("the drawing", states.map(|state| rules.draw(&rules.view(state, viewer), viewer, &names)));
        self.agree("the score", states.map(|state| rules.score(state)));
        self.agree("the turn", states.map(|state| rules.turn(state)));
        self.agree("the outcome", states.map(|state| rules.outcome(state)));
        if let Some(seat) = viewer {
            self.agree("the right to resign", states.map(|state| rules.resign(&mut state.clone(), seat).is_some()));
        }
        // Everyone sees the legal moves of a one-player game.
        if rules.seats() == 1 || self.is_on_turn(states[0]) {
            self.agree("the list of legal moves", states.map(|state| legal_moves(rules, state)));
        }
    }

    fn compare_move(&self, states: [&R::State; 2], text: &str) {
        let results = states.map(|state| after(self.rules, state, text, Chance::new(self.seed.0, self.step)));
        if self.is_on_turn(states[0]) {
            self.agree(&format!("the refusal of {text}"), results.each_ref().map(|result| result.as_ref().err()));
        }
        if let [Ok((real, real_events)), Ok((disguised, disguised_events))] = &results
            && self.view(real) == self.view(disguised)
        {
            self.agree(&format!("an event of {text}"), [real_events, disguised_events].map(|events| self.told(events)));
        }
    }

    fn is_on_turn(&self, state: &R::State) -> bool {
        self.viewer == Some(self.rules.turn(state))
    }

    fn view(&self, state: &R::State) -> String {
        json::raw(&self.rules.view(state, self.viewer)).to_string()
    }

    fn told(&self, events: &Events<R::Event>) -> String {
        json::raw(&events.seen_by(self.viewer).collect::<Vec<_>>()).to_string()
    }

    fn name(&self) -> String {
        self.viewer.map_or_else(|| "a spectator".to_owned(), |seat| format!("seat {seat}"))
    }

    fn agree<T: PartialEq + std::fmt::Debug>(&self, what: &str, [real, disguised]: [T; 2]) {
        assert_eq!(real, disguised, "{what} tells {} a secret, before move {}", self.name(), self.step);
    }
}

fn legal_moves<R: Rules>(rules: &R, state: &R::State) -> Vec<String> {
    rules.legal_moves(state).iter().map(ToString::to_string).collect()
}

fn after<R: Rules>(
    rules: &R,
    state: &R::State,
    text: &str,
    mut chance: Chance,
) -> Result<(R::State, Events<R::Event>), Invalid> {
    let (mut state, mut events) = (state.clone(), Events::default());
    rules.play(&mut state, text.parse()?, &mut chance, &mut events)?;
    Ok((state, events))
}

fn saved<R: Rules>(state: &R::State) -> Vec<u8> {
    postcard::to_stdvec(state).expect("a game's state can be serialised")
}
