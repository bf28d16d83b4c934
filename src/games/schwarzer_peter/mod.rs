//! Schwarzer Peter: draw from your neighbour, lay down pairs, and do not be left with the odd card.

mod card;
mod drawing;
mod options;
mod pick;
mod state;
#[cfg(test)]
mod tests;

use std::time::Duration;

use serde::Serialize;
use utoipa::ToSchema;

use crate::{About, Chance, Ending, Events, Help, Invalid, Leaderboard, Metric, Outcome, Rules, Seat, Unranked};
use card::Card;
use options::Options;
use pick::Pick;
use state::State;

const METRICS: &[Metric] = &[Metric::More("survived"), Metric::Fewer("played")];

/// The rules of Schwarzer Peter, also known as Old Maid.
#[derive(Clone, Debug)]
pub struct SchwarzerPeter {
    players: usize,
    turn_seconds: u64,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct View {
    /// The viewer's own cards in deck order; null for a spectator.
    hand: Option<Vec<&'static str>>,
    /// How many cards each seat holds.
    hand_sizes: Vec<usize>,
    /// The pairs that each seat has laid down, oldest first.
    pairs: Vec<Vec<[&'static str; 2]>>,
    /// The seat from whose hand the next card is drawn; null once the game is over.
    #[schema(value_type = Option<usize>)]
    draw_from: Option<Seat>,
    /// The seat that was left with Peter, or resigned.
    #[schema(value_type = Option<usize>)]
    loser: Option<Seat>,
}

#[derive(Debug, PartialEq, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Draw {
        #[schema(value_type = u32)]
        seat: Seat,
        #[schema(value_type = u32)]
        from: Seat,
        card: Option<&'static str>,
    },
    Pair {
        #[schema(value_type = u32)]
        seat: Seat,
        cards: [&'static str; 2],
    },
}

impl Rules for SchwarzerPeter {
    const ABOUT: About =
        About::new("schwarzer-peter", "Schwarzer Peter").seats(2, 4).with_chance().with_secrets().with_ratings().help(
            "draw:I, or just I, takes card number I, counted from 0, of the shuffled hand on offer",
            "Old Maid for two to four: pair off your cards, and do not be left with Peter. \
             On your turn, draw a card unseen from the nearest seat before you that has cards. \
             Two cards of one rank are laid down at once, and an empty hand is safe. \
             Whoever is left with Peter, the jack of spades, loses.",
        );

    type Options = Options;
    type State = State;
    type Move = Pick;
    type Event = Event;
    type View = View;

    fn new(options: Options) -> Result<Self, Invalid> {
        options.check()
    }

    fn options(&self) -> Options {
        self.into()
    }

    fn start(&self, chance: &mut Chance) -> State {
        State::deal(self.players, chance)
    }

    fn legal_moves(&self, state: &State) -> Vec<Pick> {
        (0..state.draw_from().map_or(0, |from| state.hands[from].len())).map(Pick).collect()
    }

    fn play(
        &self,
        state: &mut State,
        Pick(index): Pick,
        chance: &mut Chance,
        events: &mut Events<Event>,
    ) -> Result<(), Invalid> {
        let (seat, from) = (state.turn, state.draw_from().ok_or_else(|| Invalid::new("the game is over"))?);
        let last = state.hands[from].len() - 1;
        if index > last {
            return Err(Invalid::new(format!("seat {from} has no card {index}; its last is draw:{last}")));
        }
        let card = state.take(from, index, chance);
        let drawn = |card| Event::Draw { seat, from, card };
        events.push_secret(&[seat, from], drawn(Some(card.name())), drawn(None));
        if let Some(pair) = state.give(seat, card) {
            events.push(Event::Pair { seat, cards: pair.map(Card::name) });
        }
        state.pass_turn();
        Ok(())
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        state.loser().map(|_| if state.resigned.is_some() { Outcome::Resigned } else { Outcome::Completed })
    }

    fn view(&self, state: &State, viewer: Option<Seat>) -> View {
        View {
            hand: viewer.map(|seat| state.hands[seat].iter().map(|card| card.name()).collect()),
            hand_sizes: state.hands.iter().map(Vec::len).collect(),
            pairs: state.pairs.iter().map(|laid| laid.iter().map(|pair| pair.map(Card::name)).collect()).collect(),
            draw_from: state.draw_from(),
            loser: state.loser(),
        }
    }

    fn draw(&self, view: &View, viewer: Option<Seat>, names: &[&str]) -> String {
        drawing::draw(view, viewer, names)
    }

    fn seats(&self) -> usize {
        self.players
    }

    fn turn(&self, state: &State) -> Seat {
        state.turn
    }

    fn turn_time(&self) -> Option<Duration> {
        Some(Duration::from_secs(self.turn_seconds))
    }

    fn resign(&self, state: &mut State, seat: Seat) -> Option<Outcome> {
        if state.hands[seat].is_empty() {
            return None;
        }
        state.resigned = Some(seat);
        Some(Outcome::Resigned)
    }

    fn places(&self, state: &State) -> Option<Vec<u32>> {
        state.loser().map(|loser| (0..self.players).map(|seat| u32::from(seat == loser)).collect())
    }

    fn plays_for(&self, _: Help) -> Result<Vec<String>, Unranked> {
        Ok(vec![Self::ABOUT.id.to_owned()])
    }

    fn leaderboard(id: &str) -> Option<Leaderboard> {
        (id == Self::ABOUT.id).then(|| Leaderboard::of_totals(Self::ABOUT.name, METRICS))
    }

    fn metrics(&self, state: &State, seat: Seat, _: Ending) -> Option<Vec<(&'static str, i64)>> {
        // An abandoned game has no loser, and counts for nobody.
        state.loser().map(|loser| vec![("survived", (seat != loser).into()), ("played", 1)])
    }
}
