//! Searches on a position of any game, with their answers checked against the rules.

use crate::engine::search::{Budget, Found, Optimize};
use crate::engine::{
    Action, By, Chance, Context, Entry, Fault, MoveText, Outcome, Position, Refusal, RulesAccess, Seat,
};

impl Position {
    /// Runs the game's own search from this position; `None` if the game has no search.
    ///
    /// # Panics
    /// If the search claims a solution that does not win, which is a fault of the game.
    pub(crate) fn search(&self, optimize: Optimize, budget: &Budget) -> Option<Found<MoveText>> {
        let found = self.game().kind.search().ok()?.search(self.state()?, optimize, budget);
        if let Found::Solution { moves, .. } = &found {
            let (mut end, access) = (self.state()?.fork(), RulesAccess::to_rust(&*self.game().kind)?);
            let is_legal = moves.iter().zip(self.move_count() + 1..).all(|(step, number)| {
                end.outcome().is_none() && end.play(step, self.context_of_step(number), access).is_ok()
            });
            assert!(
                is_legal && end.outcome() == Some(Outcome::Won),
                "the solver of {} gave moves that do not win",
                self.game().about().id
            );
        }
        Some(found)
    }

    /// The circumstances of the move with this number, in a game for one.
    fn context_of_step(&self, number: u32) -> Context {
        Context { chance: self.game().chance(number), ..self.context(0, self.updated_at()) }
    }

    /// Picks one of a seat's legal moves at random; `None` if the rules list none.
    pub(crate) fn random_move(&self, seat: Seat, chance: &mut Chance) -> Option<MoveText> {
        let mut moves = self.legal_moves_of(seat);
        (!moves.is_empty()).then(|| moves.swap_remove(chance.below(moves.len())))
    }

    /// Picks the move of the rules' own bot for a seat, or a random legal move if they have no bot.
    pub(crate) fn bot_move(
        &self,
        seat: Seat,
        chance: &mut Chance,
        access: RulesAccess,
    ) -> Result<Option<MoveText>, Fault> {
        let Some(state) = self.state().filter(|_| self.turns().contains(seat)) else { return Ok(None) };
        Ok(state.bot_move(seat, chance, access)?.or_else(|| self.random_move(seat, chance)))
    }

    /// Plays a move for the seat on turn on this copy of the game.
    pub(crate) fn try_move(&mut self, step: &MoveText, access: RulesAccess) -> Result<(), Refusal> {
        let entry = Entry::new(Action::Move(step.clone()), self.turn(), By::Autoplay, self.updated_at());
        self.record(entry, None, access).map(drop)
    }

    /// The moves that remain of a solution from `start`, if that solution passes through this position.
    pub(crate) fn rest_of<'a>(&self, start: &Self, solution: &'a [MoveText]) -> Option<&'a [MoveText]> {
        let (here, mut state) = (self.state()?.save(), start.state()?.fork());
        let (mut rest, access) = (None, RulesAccess::to_rust(&*self.game().kind)?);
        for (played, step) in solution.iter().enumerate() {
            // The last visit counts, so that a loop in the solution is left out.
            if state.save() == here {
                rest = Some(&solution[played..]);
            }
            state.play(step, self.context_of_step(start.move_count() + 1 + played as u32), access).ok()?;
        }
        rest
    }
}
