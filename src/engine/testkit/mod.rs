//! The tests that every game must pass, for use in a game's own tests.

mod secrets;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::Arc;

use super::export::Seated;
use super::export::verify::verify_export;
use super::{
    Action, By, Catalog, Chance, Entry, ExportWriter, Game, GameId, Kind, MoveText, Origin, PlayerId, Position, Replay,
    Rules, RulesAccess, Seat, Seed, Status, Timestamp, Visibility, json,
};

pub use secrets::check_secrets;

const GAMES: u32 = 12;
const STEPS: usize = 200;

/// Plays seeded random games with `options` (JSON), and checks what the server relies on.
///
/// - A move is listed as legal exactly when it applies, and a refused one changes nothing.
/// - Moves, notation, options and snapshots read back as they were written.
/// - Undo and redo restore the state, and every past version replays to the state it had.
/// - The export verifies, and each result has the metrics that its leaderboards name.
///
/// # Panics
/// If any of that fails.
pub fn check<R: Rules>(options: &str) {
    let catalog = Catalog::new().with(Kind::<R>::new());
    let mut known_moves = BTreeSet::new();
    for number in 0..GAMES {
        let mut trial = Trial::new(&catalog, options, number);
        let mut line = vec![saved(trial.now())];
        let mut past = vec![trial.now().snapshot()];
        let first_version = trial.now().version();
        while trial.now().status() == Status::Active && past.len() < STEPS {
            known_moves.extend(trial.now().legal_moves());
            check_moves(trial.now(), &known_moves);
            trial.wander(&mut line);
            assert_eq!(
                saved(trial.now()),
                line[trial.now().move_count() as usize],
                "undo or redo did not restore the state"
            );
            past.push(trial.now().snapshot());
            if line.len() == 1 {
                break;
            }
        }
        for (snapshot, version) in past.iter().zip(first_version..) {
            assert_eq!(
                &trial.replay.position_at(version).expect("a past version can be rebuilt").snapshot(),
                snapshot,
                "version {version} replays to another state"
            );
        }
        if trial.now().status() == Status::Active {
            trial.perform(Action::Resign);
        }
        check_export(&catalog, &trial.replay);
        check_metrics(trial.now());
    }
}

/// One seeded random game as text, with each move's events and the drawn board, for a test to
/// freeze: stored games replay correctly only as long as it stays the same.
pub fn playthrough<R: Rules>(options: &str, max_moves: usize) -> String {
    let mut trial = Trial::new(&Catalog::new().with(Kind::<R>::new()), options, 0);
    let names: Vec<_> = (0..trial.now().game().seats()).map(|seat| format!("seat {seat}")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let mut text = format!("{}\n\n{}\n", trial.now().game().options, drawn(trial.now(), &names));
    for _ in 0..max_moves {
        let Some(step) = trial.random_move() else { break };
        trial.perform(Action::Move(step.clone()));
        let _ = writeln!(text, "{step} {}", first_seat(trial.now()).events(trial.now()));
    }
    let end = trial.now();
    let (outcome, snapshot) = (json::word(&end.outcome()), hex::encode(end.snapshot()));
    format!(
        "{text}\n{}\n{}\noutcome {outcome}\nsnapshot {snapshot}\n",
        drawn(end, &names),
        json::raw(&first_seat(end).state(end))
    )
}

/// A game with every seat taken, and the dice that choose its moves.
struct Trial {
    replay: Replay,
    dice: Chance,
}

impl Trial {
    fn new(catalog: &Catalog, options: &str, number: u32) -> Self {
        let kind = catalog.current().next().expect("the catalog holds the game under test");
        let seed = Seed::from_text(&number.to_string());
        let origin = Origin::new(GameId::default(), seed, PlayerId::from_u128(u128::MAX), Timestamp(0));
        let game = Game::new(Arc::clone(kind), options, origin.clone()).expect("the options are refused");
        let again =
            Game::new(Arc::clone(kind), game.options.get(), origin).expect("the game's own options are refused");
        assert_eq!(again.options.get(), game.options.get(), "the options change when they are sent again");
        let replay = Replay::new(game.clone(), access(&game)).expect("rules in Rust give no fault");
        let mut trial = Self { replay, dice: Chance::new(seed.hash().0, 0) };
        for seat in 1..trial.now().game().seats() {
            trial.perform_as(seat, Action::Join(Some(PlayerId::from_u128(seat as u128))));
        }
        trial
    }

    fn now(&self) -> &Position {
        self.replay.now()
    }

    fn random_move(&mut self) -> Option<MoveText> {
        self.replay.now().random_move(self.replay.now().turn()?, &mut self.dice)
    }

    /// Plays a random move, undo or redo. `line` holds the state after each move, undone ones too.
    fn wander(&mut self, line: &mut Vec<Vec<u8>>) {
        let (played, undone) = (self.now().move_count() as usize, self.now().redo_count() as usize);
        let can_undo = self.now().game().seats() == 1 && played > 0;
        match (self.dice.below(12), self.random_move()) {
            (0, _) | (_, None) if can_undo => {
                let count = 1 + self.dice.below(played);
                self.perform(Action::Undo(count as u32));
            }
            (1..=4, _) if undone > 0 => {
                let count = 1 + self.dice.below(undone);
                self.perform(Action::Redo(count as u32));
            }
            (_, Some(step)) => {
                self.perform(Action::Move(step));
                line.truncate(played + 1);
                line.push(saved(self.now()));
            }
            (_, None) => assert_eq!(self.now().game().seats(), 1, "the table is stuck: no outcome and no legal move"),
        }
    }

    fn perform(&mut self, action: Action) {
        self.perform_as(self.now().turn().unwrap_or(0), action);
    }

    fn perform_as(&mut self, seat: Seat, action: Action) {
        if let Err(refusal) = self.replay.perform(Entry::new(action.clone(), Some(seat), By::Player, Timestamp(0))) {
            panic!("{action:?} is refused: {refusal}");
        }
    }
}

fn access(game: &Game) -> RulesAccess {
    RulesAccess::to_rust(&*game.kind).expect("the rules under test are in Rust")
}

fn first_seat(position: &Position) -> Visibility {
    Visibility::of_seat(position, Some(0))
}

fn saved(position: &Position) -> Vec<u8> {
    position.state().map(|state| state.save()).unwrap_or_default()
}

fn check_moves(position: &Position, known_moves: &BTreeSet<MoveText>) {
    let legal = position.legal_moves();
    for step in known_moves {
        assert_eq!(position.game().kind.read_move(step).as_ref(), Ok(step), "a move does not read back");
        let mut after = position.fork();
        let applies = after.try_move(step, access(position.game())).is_ok();
        assert_eq!(applies, legal.contains(step), "`play` and `legal_moves` disagree on {step}");
        assert!(applies || after.snapshot() == position.snapshot(), "the refused move {step} changed the state");
    }
}

fn drawn(position: &Position, names: &[&str]) -> String {
    first_seat(position).drawing(position, names, access(position.game())).expect("rules in Rust give no fault").text
}

fn check_export(catalog: &Catalog, replay: &Replay) {
    let end = replay.now();
    let seated = |(seat, id)| Seated { seat, id, name: String::new(), bot: false, server_bot: false, retired: false };
    let mut writer = ExportWriter::new(Visibility::of_seat(end, None));
    let mut file = writer.head(end, end.occupants().enumerate().map(seated).collect(), None);
    replay.entries().iter().for_each(|entry| writer.log(&mut file, entry, None));
    file.extend(writer.tail(end.game()));
    assert_eq!(verify_export(catalog, &file, None).map(|verified| saved(&verified)), Ok(saved(end)));
    let export: super::export::Export = json::read_object(&file).expect("a verified export can be read");
    assert_eq!(end.game().kind.read_moves(&export.notation), Ok(export.moves), "the notation does not read back");
}

fn check_metrics(end: &Position) {
    let (Some(state), Some(outcome)) = (end.state(), end.outcome()) else { return };
    let ending = super::Ending { outcome, moves: end.move_count().into(), time: 0 };
    for id in end.plays_for().unwrap_or_default() {
        assert!(
            id.starts_with(end.game().about().id) && !id.contains('/'),
            "{id} is no id for this game's leaderboard"
        );
        let board = end.game().kind.leaderboard(&id).unwrap_or_else(|| panic!("`leaderboard` does not know {id}"));
        for named in (0..end.game().seats()).filter_map(|seat| state.metrics(seat, ending)) {
            for metric in board.metrics {
                assert!(named.iter().any(|(name, _)| *name == metric.name()), "`metrics` lacks {}", metric.name());
            }
        }
    }
}
