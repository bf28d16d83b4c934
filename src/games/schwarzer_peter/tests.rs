//! Tests of the rules of Schwarzer Peter, and that no hand is shown to others.

use serde_json::json;

use super::*;
use crate::engine::json::read_options;
use crate::engine::testkit;

const TABLES: [&str; 3] = ["{}", r#"{"players": 3}"#, r#"{"players": 4, "turn_seconds": 5}"#];

fn rules(options: &str) -> Result<SchwarzerPeter, Invalid> {
    SchwarzerPeter::new(read_options(options)?)
}

fn table(hands: &[&str], turn: Seat) -> (SchwarzerPeter, State) {
    let cards = |hand: &&str| Card::deck().into_iter().filter(|card| hand.contains(card.name())).collect();
    let state =
        State { hands: hands.iter().map(cards).collect(), pairs: vec![Vec::new(); hands.len()], turn, resigned: None };
    (SchwarzerPeter { players: hands.len(), turn_seconds: 60 }, state)
}

fn pick(rules: &SchwarzerPeter, state: &mut State, index: usize) -> Result<Events<Event>, Invalid> {
    let mut events = Events::default();
    rules.play(state, Pick(index), &mut Chance::new([1; 32], 1), &mut events).map(|()| events)
}

fn survivals(rules: &SchwarzerPeter, state: &State, outcome: Outcome) -> Vec<Option<i64>> {
    let survived = |seat| Some(rules.metrics(state, seat, Ending { outcome, moves: 0, time: 0 })?[0].1);
    (0..rules.seats()).map(survived).collect()
}

/// Deals the cards that the viewer cannot see again, unless that would leave a pair in a hand.
fn redeal_hidden_cards(state: &mut State, viewer: Option<Seat>, dice: &mut Chance) {
    let others: Vec<_> = (0..state.hands.len()).filter(|&seat| Some(seat) != viewer).collect();
    let mut hidden: Vec<_> = others.iter().flat_map(|&seat| state.hands[seat].clone()).collect();
    for _ in 0..100 {
        dice.shuffle(&mut hidden);
        let (mut redealt, mut cards) = (state.clone(), hidden.iter());
        for &seat in &others {
            redealt.hands[seat].clear();
            for &card in cards.by_ref().take(state.hands[seat].len()) {
                redealt.give(seat, card);
            }
        }
        if redealt.pairs == state.pairs {
            *state = redealt;
            return;
        }
    }
}

#[test]
fn passes_the_test_kit() {
    for options in TABLES {
        testkit::check::<SchwarzerPeter>(options);
    }
}

#[test]
fn hidden_cards_stay_hidden() {
    for options in TABLES {
        testkit::check_secrets::<SchwarzerPeter>(options, redeal_hidden_cards);
    }
}

#[test]
fn the_playthrough_is_frozen() {
    insta::assert_snapshot!(testkit::playthrough::<SchwarzerPeter>(r#"{"players": 3}"#, 100));
}

#[test]
fn a_deal_lays_down_every_pair_and_may_end_the_game() {
    let mut has_ended = false;
    for (players, step) in (2..=4).flat_map(|players| (0..3000).map(move |step| (players, step))) {
        let state = State::deal(players, &mut Chance::new([2; 32], step));
        let mut cards = [state.hands.concat(), state.pairs.concat().concat()].concat();
        cards.sort_unstable();
        assert_eq!(cards, Card::deck());
        for hand in &state.hands {
            assert!(hand.is_sorted());
            assert!(hand.iter().all(|card| hand.iter().filter(|held| held.rank() == card.rank()).count() == 1));
        }
        assert!(!state.hands[state.turn].is_empty());
        has_ended |= state.loser().is_some();
    }
    assert!(has_ended);
}

#[test]
fn seats_that_are_out_are_passed_over() {
    let (rules, mut state) = table(&["7S JS", "", "6S 7H", "6H"], 0);
    assert_eq!(state.draw_from(), Some(3));
    pick(&rules, &mut state, 0).unwrap();
    let view = rules.view(&state, Some(0));
    assert_eq!((rules.turn(&state), view.draw_from, view.hand), (2, Some(0), Some(vec!["7S", "JS", "6H"])));
}

#[test]
fn the_last_seat_with_cards_loses() {
    let (rules, mut state) = table(&["6H", "6S JS"], 1);
    pick(&rules, &mut state, 0).unwrap();
    assert_eq!(rules.outcome(&state), Some(Outcome::Completed));
    assert_eq!(
        json!(rules.view(&state, None)),
        json!({"hand": null, "hand_sizes": [0, 1], "pairs": [[], [["6S", "6H"]]], "draw_from": null, "loser": 1})
    );
    assert_eq!(survivals(&rules, &state, Outcome::Completed), [Some(1), Some(0)]);
}

#[test]
fn only_the_two_seats_see_a_drawn_card_and_all_see_a_pair() {
    let (rules, mut state) = table(&["6H", "6S 7S", "JS 7H"], 1);
    let events = pick(&rules, &mut state, 0).unwrap();
    for (viewer, card) in [(Some(0), Some("6H")), (Some(1), Some("6H")), (Some(2), None), (None, None)] {
        let expected = [Event::Draw { seat: 1, from: 0, card }, Event::Pair { seat: 1, cards: ["6S", "6H"] }];
        assert!(events.seen_by(viewer).eq(&expected), "{viewer:?}");
    }
}

#[test]
fn whoever_resigns_loses_unless_already_out() {
    let (rules, mut state) = table(&["6S JS", "", "6H"], 0);
    assert_eq!((rules.resign(&mut state, 1), state.loser()), (None, None));
    assert_eq!(rules.resign(&mut state, 2), Some(Outcome::Resigned));
    assert_eq!((state.loser(), state.draw_from()), (Some(2), None));
    assert_eq!(survivals(&rules, &state, Outcome::Resigned), [Some(1), Some(1), Some(0)]);
}

#[test]
fn an_abandoned_game_counts_for_nobody() {
    let (rules, state) = table(&["6S JS", "6H"], 0);
    assert_eq!(survivals(&rules, &state, Outcome::Abandoned), [None, None]);
}

#[test]
fn the_viewer_is_drawn_at_the_bottom() {
    let (rules, state) = table(&["6H", "6S JS", ""], 1);
    let drawn = |viewer| rules.draw(&rules.view(&state, viewer), viewer, &["ada", "bo", "cy"]);
    let ada = "0: ada, to be drawn from\n   pairs  none\n   hand   [##]\n";
    let cy = "2: cy\n   pairs  none\n   hand   out\n";
    assert_eq!(drawn(Some(1)), format!("{cy}\n{ada}\n1: bo (you)\n   pairs  none\n   hand   [6S] [JS]\n"));
    assert_eq!(drawn(None), format!("{ada}\n1: bo\n   pairs  none\n   hand   [##] [##]\n\n{cy}"));
}

#[test]
fn options_have_defaults_and_bad_ones_are_named() {
    let plain = rules("{}").unwrap();
    assert_eq!((plain.seats(), plain.turn_time()), (2, Some(Duration::from_secs(60))));
    for (name, value) in [("players", 1), ("players", 5), ("turn_seconds", 0), ("turn_seconds", 86_401), ("decks", 2)] {
        let refusal = rules(&json!({name: value}).to_string()).unwrap_err();
        assert!(refusal.to_string().contains(name), "{refusal}");
    }
}

#[test]
fn a_move_is_an_index_into_the_hand_on_offer() {
    assert_eq!(SchwarzerPeter::read_moves("draw:2, 0"), Ok(vec![Pick(2), Pick(0)]));
    for text in ["", "draw", "draw:", "draw:-1", "+1", "draw:1.0", "js", "99999999999999999999999"] {
        assert!(text.parse::<Pick>().is_err(), "{text}");
    }
    let (rules, mut state) = table(&["6H", "6S JS"], 0);
    let before = state.clone();
    assert_eq!(pick(&rules, &mut state, 2).unwrap_err().to_string(), "seat 1 has no card 2; its last is draw:1");
    assert_eq!(state, before);
}
