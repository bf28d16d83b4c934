//! Searches on a position of any game, with their answers checked against the rules.

use super::entry::Entry;
use crate::engine::search::{Budget, Found, Optimize};
use crate::engine::{Action, By, MoveText, Outcome, Position};

impl Position {
    /// `None` if the game offers no search.
    ///
    /// # Panics
    /// If the search claims a solution that does not win, which is a fault of the game.
    pub(crate) fn search(&self, optimize: Optimize, budget: &Budget) -> Option<Found<MoveText>> {
        let found = self.game().kind.search().ok()?.search(self.state()?, optimize, budget);
        if let Found::Solution { moves, .. } = &found {
            let mut end = self.state()?.fork();
            let is_legal = moves.iter().zip(self.move_count() + 1..).all(|(step, number)| {
                end.outcome().is_none() && end.play(step, &mut self.game().chance(number)).is_ok()
            });
            assert!(
                is_legal && end.outcome() == Some(Outcome::Won),
                "the solver of {} gave moves that do not win",
                self.game().about().id
            );
        }
        Some(found)
    }

    /// Plays a move for the seat on turn on this copy of the game, and says whether it was allowed.
    pub(crate) fn try_move(&mut self, step: &MoveText) -> bool {
        let entry = Entry::new(Action::Move(step.clone()), self.turn(), By::Autoplay, self.updated_at());
        self.record(entry, None).is_ok()
    }

    /// What is left of a solution from `start`, if this position lies on its way.
    pub(crate) fn rest_of<'a>(&self, start: &Self, solution: &'a [MoveText]) -> Option<&'a [MoveText]> {
        let (here, mut state) = (self.state()?.save(), start.state()?.fork());
        let mut rest = None;
        for (played, step) in solution.iter().enumerate() {
            // The last visit counts, so that a loop in the solution is left out.
            if state.save() == here {
                rest = Some(&solution[played..]);
            }
            state.play(step, &mut self.game().chance(start.move_count() + 1 + played as u32)).ok()?;
        }
        rest
    }
}
