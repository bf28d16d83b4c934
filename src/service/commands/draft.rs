//! A write in the making: entries played on a copy of the game, which nobody sees until it is stored.

use std::time::{Duration, Instant};

use super::batch::Batch;
use super::note::Note;
use super::seat_order::SeatOrder;
use crate::engine::ratings::RatedGame;
use crate::engine::{
    Action, By, Entry, MoveText, Outcome, PlainAction, PlayerId, Position, Refusal, RulesAccess, Seat, Timestamp,
};
use crate::limits;
use crate::service::games::Placement;
use crate::service::players::Identity;
use crate::service::views::Rejected;
use crate::store::{AddressKey, Append, Effect, NewNote, Plan, Seating, Summary};

/// How long a script may work on one batch. Rules in Rust play the largest in far less.
pub(crate) const SCRIPT_BATCH_TIME: Duration = Duration::from_secs(2);

pub(super) struct Draft {
    pub(super) position: Position,
    pub(super) entries: Vec<Entry>,
    /// Why the batch stopped before its end.
    refusal: Option<Refusal>,
    pub(super) effects: Vec<Effect>,
    /// When the next seat at a waiting matched table is freed, unless its player asks again.
    pub(super) next_lapse: Option<Timestamp>,
    /// The time that the draft's entries get.
    pub(super) at: Timestamp,
    now: Timestamp,
}

impl Draft {
    pub(super) fn new(position: Position, now: Timestamp) -> Self {
        let at = now.max(position.updated_at());
        Self { position, entries: Vec::new(), refusal: None, effects: Vec::new(), next_lapse: None, at, now }
    }

    /// Adds a move, a join or a retirement.
    pub(super) fn record(
        &mut self,
        action: Action,
        seat: Option<Seat>,
        by: By,
        access: RulesAccess,
    ) -> Result<(), Refusal> {
        self.entries.push(self.position.record(Entry::new(action, seat, by, self.at), None, access)?);
        Ok(())
    }

    /// Adds an entry that calls no script. An undo or redo needs the position that it leads to as `target`.
    pub(super) fn record_plain(
        &mut self,
        action: PlainAction,
        seat: Option<Seat>,
        by: By,
        target: Option<Position>,
    ) -> Result<(), Refusal> {
        self.entries.push(self.position.record_plain(action, seat, by, self.at, target)?);
        Ok(())
    }

    /// Lists the game among a player's, and stores the player too if they are new.
    pub(super) fn add_player(&mut self, identity: &Identity, address: Option<AddressKey>) {
        let player = &*identity.player;
        self.effects.extend(identity.new_token.as_ref().map(|_| Effect::NewPlayer(Box::new(player.clone()))));
        self.effects.push(Effect::Seat(player.id));
        self.effects.extend(address.map(|address| Effect::GuestSeat(player.id, address)));
    }

    /// Gives the next seat to a player, or with `None` to a server bot.
    pub(super) fn seat(
        &mut self,
        joiner: Option<PlayerId>,
        order: &SeatOrder,
        access: RulesAccess,
    ) -> Result<(), Refusal> {
        let occupants: Vec<_> = self.position.occupants().chain([joiner]).collect();
        let order = if occupants.len() == self.position.game().seats() { order.of(&occupants) } else { None };
        let action = order.map_or(Action::Join(joiner), |order| Action::JoinAndReseat(joiner, order));
        self.record(action, Some(occupants.len() - 1), if joiner.is_some() { By::Player } else { By::Bot }, access)
    }

    /// Frees a seat at a waiting table.
    pub(super) fn free_seat(&mut self, seat: Seat, by: By) -> Result<(), Refusal> {
        let player = self.position.occupants().nth(seat).flatten();
        self.record_plain(PlainAction::Leave, Some(seat), by, None)?;
        self.effects.extend(player.map(Effect::FreeSeat));
        Ok(())
    }

    /// Ends the game as abandoned, at the time of its last entry.
    pub(super) fn abandon(&mut self) -> Result<(), Refusal> {
        self.at = self.position.updated_at();
        self.record_plain(PlainAction::Abandon, None, By::Timeout, None)
    }

    /// Plays a batch up to the first move that is refused or fails. What came before stays played, or a player could
    /// try a move out by sending one that fails after it. A script's fault in the first move is an error.
    pub(super) fn play(
        &mut self,
        batch: &Batch,
        seat: Option<Seat>,
        by: By,
        access: RulesAccess,
    ) -> Result<(), Refusal> {
        let deadline = self.position.game().is_scripted().then(|| Instant::now() + SCRIPT_BATCH_TIME);
        self.position.expect(batch.0.iter().map_while(|step| Some((seat?, step.clone(), self.at))));
        let play = |step: &MoveText| {
            // A move that the script has played is never thrown away for its time.
            let is_unplayed = || self.position.state().is_some_and(|state| !state.has_played_ahead());
            if deadline.is_some_and(|deadline| Instant::now() > deadline)
                && self.position.outcome().is_none()
                && is_unplayed()
            {
                return Err(Refusal::OutOfTime);
            }
            self.record(Action::Move(step.clone()), seat, by, access)
        };
        self.refusal = batch.0.iter().try_for_each(play).err();
        self.position.expect(std::iter::empty());
        self.refusal
            .take_if(|refusal| matches!(refusal, Refusal::Fault(_)) && self.entries.is_empty())
            .map_or(Ok(()), Err)
    }

    /// Plays a batch as [`Draft::play`] does, and fails if not even its first move is allowed.
    pub(super) fn play_some(
        &mut self,
        batch: &Batch,
        seat: Option<Seat>,
        by: By,
        access: RulesAccess,
    ) -> Result<(), Refusal> {
        self.play(batch, seat, by, access)?;
        self.refusal.take_if(|_| self.entries.is_empty()).map_or(Ok(()), Err)
    }

    /// Puts a note on the draft's last entry.
    pub(super) fn add_note(&mut self, player: PlayerId, Note(text): &Note) {
        let on = |entry: &Entry| Effect::Note(NewNote { version: entry.version, player, text: text.clone() });
        self.effects.extend(self.entries.last().map(on));
    }

    pub(super) fn rejected(&self) -> Option<Rejected> {
        let rejected = |refusal: &Refusal| Rejected {
            index: self.entries.len(),
            code: refusal.into(),
            detail: refusal.to_string(),
        };
        self.refusal.as_ref().map(rejected)
    }

    /// Turns the draft into a write for the store. `summary` is `None` if the game's status and deadline are as before.
    pub(super) fn into_append(
        self,
        summary: Option<Summary>,
        rated: Option<RatedGame>,
        place: &Placement,
    ) -> (Append, Position) {
        let Self { position, entries, mut effects, at, now, .. } = self;
        if let Seating::Match(key) = place.seating {
            let seated =
                effects.iter().find_map(|effect| if let Effect::Seat(player) = effect { Some(*player) } else { None });
            effects.extend(seated.map(|player| Effect::MatchSeat(player, key, at)));
            let retired = entries.iter().filter(|entry| entry.action == Action::Retire);
            effects
                .extend(retired.filter_map(|entry| position.occupants().nth(entry.seat?)?).map(Effect::FreeMatchSeat));
            effects.extend(position.outcome().map(|_| Effect::EndMatch));
        }
        if let Some(outcome) = position.outcome() {
            let won_level = place.level.as_ref().filter(|_| outcome == Outcome::Won);
            let player = position.game().origin.creator;
            effects.extend(won_level.map(|level| Effect::Solved { player, level: level.id.clone() }));
            effects.extend(position.help().assisted.then(|| Effect::Plan(Plan::default())));
            let finishes = position.finishes();
            let points = finishes.first().filter(|_| position.game().is_in_round_robin()).map(|first| first.values[0]);
            effects.extend(points.map(Effect::Points));
            // Storing an entry on a leaderboard takes many times as long as storing a move.
            limits::charge(finishes.len() + rated.as_ref().map_or(0, |rated| rated.places.len()));
            effects.extend(finishes.into_iter().map(Effect::Rank).chain(rated.map(Effect::Rate)));
        }
        let (game, after) = (position.game().origin.id, position.version() - entries.len() as u32);
        (
            Append {
                game,
                after,
                rules: position.game().about().version,
                entries,
                updated_at: position.updated_at(),
                at: now,
                summary,
                effects,
            },
            position,
        )
    }
}
