//! What `benches/engine.rs` times. It is here because all of it is private to the crate.

use std::sync::Arc;

use crate::engine::export::Seated;
use crate::engine::export::verify::verify_export;
use crate::engine::levels::AnyLevels;
use crate::engine::{
    Action, AnyKind, By, Catalog, Chance, Entry, ExportWriter, Game, GameId, Origin, PlayerId, Position, Replay,
    RulesAccess, Seed, Timestamp, Visibility,
};
use crate::service::games::Placement;
use crate::service::views::GameView;

const MAX_ENTRIES: usize = 200;

/// A game to measure with: the longest of a hundred games of seeded random moves.
pub struct Sample {
    catalog: Catalog,
    played: Replay,
    halfway: Arc<Position>,
    players: Vec<Seated>,
    export: Vec<u8>,
}

impl Sample {
    /// A sample of each built-in game, with its default options or its first level.
    pub fn all() -> Vec<Self> {
        let catalog = crate::cli::built_in_games();
        catalog.current().map(|kind| Self::of(&catalog, kind)).collect()
    }

    fn of(catalog: &Catalog, kind: &Arc<dyn AnyKind>) -> Self {
        let tries = (0..100).map(|seed| play_at_random(kind, seed));
        let played = tries.max_by_key(|played| played.entries().len()).expect("there are tries");
        let end = played.now();
        let seated = |(seat, id): (_, Option<_>)| Seated {
            seat,
            id,
            name: "ada".into(),
            bot: false,
            server_bot: id.is_none(),
            retired: false,
        };
        let players: Vec<_> = end.occupants().enumerate().map(seated).collect();
        let mut writer = ExportWriter::new(Visibility::of_seat(end, None));
        let mut export = writer.head(end, players.clone(), None);
        played.entries().iter().for_each(|entry| writer.log(&mut export, entry, None));
        export.extend(writer.tail(end.game()));
        let halfway = Arc::new(played.position_at(end.version().div_ceil(2)).expect("it was just played"));
        Self { catalog: catalog.clone(), played, halfway, players, export }
    }

    /// The game's kind.
    pub fn kind(&self) -> &'static str {
        self.halfway.game().about().id
    }

    /// The number of entries in the sample's history.
    pub fn entries(&self) -> u64 {
        self.played.entries().len() as u64
    }

    /// Plays the whole game through its rules, and lists the legal moves after each entry.
    pub fn play(&self) -> usize {
        let access = RulesAccess::to_rust(&*self.halfway.game().kind).expect("the rules are in Rust");
        let mut position = Position::new(self.halfway.game().clone(), access).expect("the game starts");
        let known = crate::engine::KnownStates::default();
        let step = |entry| {
            position
                .replay(std::slice::from_ref(entry), &known, access, |_, _| ())
                .expect("what was played can be played again");
            position.legal_moves().len()
        };
        self.played.entries().iter().map(step).sum()
    }

    /// Replays the game's export, as `turnkeep verify` does.
    pub fn replay(&self) -> u32 {
        verify_export(&self.catalog, &self.export, None).expect("the export holds").version()
    }

    /// Writes the answer to a move halfway through the game.
    pub fn write(&self) -> Vec<u8> {
        let view = GameView::of(
            self.halfway.clone(),
            &Placement::default(),
            self.players.clone(),
            Visibility::of_seat(&self.halfway, Some(0)),
        );
        serde_json::to_vec(&view.with_events()).expect("a game can be written as JSON")
    }
}

fn play_at_random(kind: &Arc<dyn AnyKind>, seed: u8) -> Replay {
    let first_map = |levels: &dyn AnyLevels| {
        let map = levels.read_file(levels.starter().as_bytes(), Default::default()).ok()?.levels.remove(0).map.ok()?;
        Some(format!(r#"{{"map": {}}}"#, map.json))
    };
    let options = kind.levels().ok().and_then(first_map).unwrap_or_else(|| "{}".into());
    let at = Timestamp(1_800_000_000_000);
    let origin = Origin::new(GameId::default(), Seed([seed; 32]), PlayerId::from_u128(u128::MAX), at);
    let game = Game::new(kind.clone(), &options, origin).expect("the options are valid");
    let access = RulesAccess::to_rust(&**kind).expect("the rules are in Rust");
    let mut played = Replay::new(game, access).expect("the game starts");
    let mut dice = Chance::new([!seed; 32], 0);
    while played.now().outcome().is_none() {
        let now = played.now();
        let (moves, seat) = (now.legal_moves(), now.turn().unwrap_or(now.occupants().count()));
        let (action, seat) = match now.turn() {
            None => (Action::Join(None), seat),
            Some(_) if moves.is_empty() || played.entries().len() == MAX_ENTRIES - 1 => (Action::Resign, 0),
            Some(_) => (Action::Move(moves[dice.below(moves.len())].clone()), seat),
        };
        let by = if seat == 0 { By::Player } else { By::Bot };
        played.perform(Entry::new(action, Some(seat), by, at)).expect("the entry is allowed");
    }
    played
}
