//! The one policy of what a viewer may see of a game. Routes, streams, lists, exports and pages all go through it.

use serde_json::value::RawValue;

use super::entry::Entry;
use super::position::Position;
use crate::engine::Seed;
use crate::engine::{Drawing, Fault, MoveText, PlayerId, RulesAccess, Seat, Status, json};

/// What one viewer may see of a game, as of one position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visibility {
    /// The viewer's seat; `None` for a spectator.
    pub(crate) seat: Option<Seat>,
    /// The game's seed; `None` while it is secret from the viewer.
    pub(crate) seed: Option<Seed>,
    /// Whether the text of other seats' moves is shown.
    pub(crate) shows_all_moves: bool,
    /// Whether the viewer knows of the table: from a seat at it, from the lobby, by its room's name, or as the admin.
    pub(crate) knows_table: bool,
    is_sealed: bool,
}

impl Visibility {
    /// Works out what a viewer may see. For a history, pass the latest position, since the finish uncovers earlier
    /// moves.
    pub(crate) fn of(position: &Position, viewer: Option<PlayerId>) -> Self {
        Self::of_seat(position, viewer.and_then(|viewer| position.seat_of(viewer)))
    }

    /// Works out what a viewer may see of a game in a contest that has not closed, where other players share its seed.
    /// `None` if the viewer may see nothing of the game.
    pub(crate) fn while_sealed(position: &Position, viewer: Option<PlayerId>, is_admin: bool) -> Option<Self> {
        let open = Self::of(position, viewer);
        (open.seat.is_some() || is_admin).then_some(Self {
            seed: open.seed.filter(|_| position.game().about().has_open_seed),
            is_sealed: true,
            ..open
        })
    }

    pub(crate) fn of_seat(position: &Position, seat: Option<Seat>) -> Self {
        let (game, is_finished) = (position.game(), position.outcome().is_some());
        let made_every_move = game.seats() == 1 && seat.is_some();
        Self {
            seat,
            seed: (game.origin.seed_chosen || game.about().has_open_seed || is_finished).then_some(game.origin.seed),
            shows_all_moves: !game.about().has_secret_moves || is_finished || made_every_move,
            knows_table: seat.is_some() || game.origin.is_listed,
            is_sealed: false,
        }
    }

    /// Whether a list, a page or a bulk export may name the game.
    pub(crate) fn lists(self, position: &Position) -> bool {
        self.knows_table || position.status() != Status::Waiting
    }

    pub(crate) fn deal_seed(self, position: &Position) -> Option<Seed> {
        position.game().origin.deal_seed.as_deref().copied().filter(|_| !self.is_sealed)
    }

    pub(crate) fn shows_move(self, entry: &Entry) -> bool {
        self.shows_all_moves || entry.seat == self.seat
    }

    pub(crate) fn state(self, position: &Position) -> Option<Box<RawValue>> {
        position.state().map(|state| state.view(self.seat))
    }

    /// The events of the position's last move, as the viewer is told them.
    pub(crate) fn events(self, position: &Position) -> Box<RawValue> {
        position.state().map_or_else(|| json::raw(&[(); 0]), |state| state.events(self.seat))
    }

    /// The viewer's seat if that is on turn, and otherwise the first seat that is.
    pub(crate) fn turn(self, position: &Position) -> Option<Seat> {
        self.seat.filter(|&seat| position.turns().contains(seat)).or_else(|| position.turn())
    }

    /// The legal moves that the viewer is shown: their own, or anyone's in a game for one without secret moves.
    pub(crate) fn legal_moves(self, position: &Position) -> Vec<MoveText> {
        let is_public = position.game().seats() == 1 && self.shows_all_moves;
        let seat = if is_public { Some(0) } else { self.seat.filter(|seat| !position.retired().contains(seat)) };
        seat.map_or_else(Vec::new, |seat| position.legal_moves_of(seat))
    }

    pub(crate) fn drawing(self, position: &Position, names: &[&str], access: RulesAccess) -> Result<Drawing, Fault> {
        let waiting = || format!("{} of {} seats taken: {}\n", names.len(), position.game().seats(), names.join(", "));
        position.state().map_or_else(|| Ok(Drawing::of_text(waiting())), |state| state.draw(self.seat, names, access))
    }
}
