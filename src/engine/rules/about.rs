//! The facts of a game that no option changes, such as its id, name and number of seats.

/// What is true of a game whatever its options. Start from [`About::new`].
///
/// ```
/// use turnkeep::About;
///
/// const ABOUT: About = About::new("pig", "Pig").seats(2, 6).with_chance().help("roll or hold", "Roll, but never a 1.");
/// assert_eq!(ABOUT.id(), "pig");
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct About {
    pub(crate) id: &'static str,
    pub(crate) name: &'static str,
    pub(crate) version: u32,
    pub(crate) min_seats: usize,
    pub(crate) max_seats: usize,
    pub(crate) has_chance: bool,
    pub(crate) has_secrets: bool,
    pub(crate) has_secret_moves: bool,
    pub(crate) has_ratings: bool,
    /// Whether the seed that the server picks is shown from the start.
    pub(crate) has_open_seed: bool,
    /// Whether a player who is alone may undo, and ask for hints and autoplay.
    pub(crate) allows_help: bool,
    /// Whether the legal moves are listed.
    pub(crate) lists_moves: bool,
    /// Whether the rules have a bot of their own.
    pub(crate) has_bot: bool,
    /// Whether a seat that runs out of time resigns, where otherwise the server moves for it.
    pub(crate) forfeits_on_timeout: bool,
    /// Whether each seat has a clock of its own, and the rules can be told the time.
    pub(crate) is_timed: bool,
    /// Whether a table of three or more goes on when a seat resigns or forfeits.
    pub(crate) plays_on: bool,
    /// Whether the one seat on turn at a table may take back its moves of that turn.
    pub(crate) has_undo_in_turn: bool,
    /// Whether the rules give each seat a view of its own, which may hide something.
    pub(crate) has_view: bool,
    pub(crate) move_help: &'static str,
    pub(crate) rules_text: &'static str,
}

impl About {
    /// Describes a one-player game without chance or secrets, at rules version 1. `id` is its `kind` in the API:
    /// lower-case letters, digits and hyphens.
    pub const fn new(id: &'static str, name: &'static str) -> Self {
        Self {
            id,
            name,
            version: 1,
            min_seats: 1,
            max_seats: 1,
            has_chance: false,
            has_secrets: false,
            has_secret_moves: false,
            has_ratings: false,
            has_open_seed: false,
            allows_help: true,
            lists_moves: true,
            has_bot: false,
            forfeits_on_timeout: false,
            is_timed: false,
            plays_on: false,
            has_undo_in_turn: false,
            has_view: false,
            move_help: "",
            rules_text: "",
        }
    }

    /// The game's `kind` in the API.
    pub const fn id(&self) -> &'static str {
        self.id
    }

    /// Whether the server can find a move for a seat.
    pub(crate) fn can_play_itself(&self) -> bool {
        self.lists_moves || self.has_bot
    }

    /// Sets the rules version. A stored game is replayed by the version it began with, so changed
    /// rules are a new type with a higher version, served beside the old one.
    pub const fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Sets the fewest and the most players, at most 16.
    ///
    /// # Panics
    /// Unless `1 <= min_seats <= max_seats <= 16`.
    pub const fn seats(self, min_seats: usize, max_seats: usize) -> Self {
        assert!(1 <= min_seats && min_seats <= max_seats && max_seats <= 16);
        Self { min_seats, max_seats, ..self }
    }

    /// Says that the game uses [`Chance`], so that a chosen seed leaves it unranked.
    pub const fn with_chance(self) -> Self {
        Self { has_chance: true, ..self }
    }

    /// Says that viewers see different things, so that no client may choose the seed.
    pub const fn with_secrets(self) -> Self {
        Self { has_secrets: true, ..self }
    }

    /// Says that a move's text is a secret, as `place:a1` is in Battleship: until the game is
    /// finished, only the seat that made a move is shown it. Implies [`About::with_secrets`].
    pub const fn with_secret_moves(self) -> Self {
        Self { has_secret_moves: true, ..self.with_secrets() }
    }

    /// Says that the players of this game are rated by its [`Rules::places`](crate::Rules::places), on the leaderboard
    /// `ID.rating`.
    pub const fn with_ratings(self) -> Self {
        Self { has_ratings: true, ..self }
    }

    /// Sets how a move is written, and the rules in a few sentences, of which the home page shows the first.
    pub const fn help(self, move_help: &'static str, rules_text: &'static str) -> Self {
        Self { move_help, rules_text, ..self }
    }

    /// Whether these rules hide what `earlier` ones hid, and do not count on a seed being secret that those showed.
    pub(crate) fn keeps_secrets_of(&self, earlier: &Self) -> bool {
        self.has_open_seed == earlier.has_open_seed && self.has_secrets >= earlier.has_secrets
    }
}
