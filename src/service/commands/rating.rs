//! Which of a table's players its game rates.

use std::collections::BTreeSet;

use tokio::sync::OnceCell;

use crate::engine::ratings::{RatedGame, Unrated};
use crate::engine::{Action, By, Entry, Game, Position, Seat, Status, Version};
use crate::service::keyed_hash::keyed_hash;
use crate::service::players::Identity;
use crate::service::{Clock, Result, Viewer};
use crate::store::{AddressKey, Effect, Store};

const ENTRIES_AT_ONCE: Version = 128;

/// Decides which players a finished game rates.
pub(crate) struct Rater {
    store: Store,
    clock: Clock,
    /// Whether a day has only so many rated games against one opponent.
    has_cap: bool,
    /// The key with which guests' addresses are hashed.
    key: OnceCell<Vec<u8>>,
}

/// Which seats have had a turn, and which have made a move of their own.
#[derive(Default)]
struct Activity {
    had_turn: BTreeSet<Seat>,
    moved: BTreeSet<Seat>,
}

impl Activity {
    fn follow(&mut self, entries: &[Entry]) {
        for entry in
            entries.iter().filter(|entry| matches!(entry.action, Action::Move(_) | Action::Resign | Action::Retire))
        {
            self.had_turn.extend(entry.seat);
            self.moved.extend(entry.seat.filter(|_| matches!(entry.action, Action::Move(_)) && entry.by == By::Player));
        }
    }
}

impl Rater {
    pub(crate) fn new(store: Store, clock: Clock, has_cap: bool) -> Self {
        Self { store, clock, has_cap, key: OnceCell::new() }
    }

    /// The keyed hash of a guest's address, if the daily cap on rated games needs it for this game.
    pub(super) async fn address_key(&self, game: &Game, joiner: &Identity) -> Result<Option<AddressKey>> {
        let is_needed =
            game.seats() > 1 && game.about().has_ratings && !game.is_in_round_robin() && joiner.player.is_guest();
        let Some(address) = joiner.address.filter(|_| self.has_cap && is_needed) else {
            return Ok(None);
        };
        let key = Box::pin(self.key.get_or_try_init(|| self.store.secret("addresses"))).await?;
        Ok(keyed_hash(key, &address.to_string()).first_chunk().copied())
    }

    /// What the daily cap on rated games needs of a write that takes a game from `before` to `position`, if that begins it.
    pub(super) fn effect_of_start(&self, before: Status, position: &Position) -> Option<Effect> {
        let begins = before == Status::Waiting && position.state().is_some();
        (begins && self.has_cap && position.game().seats() > 1 && position.plays_for_ratings())
            .then(|| Effect::CountOpponents(position.occupants().flatten().collect(), position.updated_at()))
    }

    /// The players to rate in a game that `last_entries` take from `before` to its `end`. It leaves out each seat that
    /// had a turn, or resigned, and made no move of its own.
    pub(super) async fn rated(
        &self,
        before: &Position,
        last_entries: &[Entry],
        end: &Position,
    ) -> Result<Option<RatedGame>> {
        let Some(mut rated) = end.rated() else { return Ok(None) };
        let (mut activity, mut read) =
            (Activity { had_turn: before.turns().iter().collect(), ..Activity::default() }, 0);
        activity.follow(last_entries);
        while read < before.version() && activity.moved.len() < rated.places.len() {
            let last = before.version().min(read + ENTRIES_AT_ONCE);
            activity.follow(&self.store.entries(rated.id, read + 1..=last).await?);
            read = last;
        }
        rated.leave_out(|player| {
            end.seat_of(player).is_some_and(|seat| activity.had_turn.contains(&seat) && !activity.moved.contains(&seat))
        });
        Ok(Some(RatedGame { is_capped: self.has_cap, ..rated }))
    }

    /// The reason why a finished game changed no rating. Before that, only its players get a reason: that it is past
    /// the daily cap on rated games, or would be if it began now.
    pub(crate) async fn unrated(&self, position: &Position, viewer: Viewer) -> Result<Option<Unrated>> {
        let (id, players) = (position.game().origin.id, Vec::from_iter(position.occupants().flatten()));
        if position.outcome().is_none() && viewer.player().is_none_or(|viewer| !players.contains(&viewer)) {
            return Ok(None);
        }
        if position.status() != Status::Waiting {
            return Ok(self.store.unrated(id).await?);
        }
        let may_apply = self.has_cap && position.game().about().has_ratings && !position.game().is_in_round_robin();
        Ok((may_apply && self.store.would_pass_cap(id, &players, self.clock.now()).await?).then_some(Unrated::DailyCap))
    }
}
