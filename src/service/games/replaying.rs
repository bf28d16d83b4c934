//! A game's positions, from its stored history.

use std::pin::pin;
use std::sync::Arc;

use futures_util::TryStreamExt;

use crate::engine::{
    Action, By, Damaged, Entry, Game, KnownStates, LastEvents, Position, Rewind, RulesAccess, Version,
    split_at_snapshot, window_of,
};
use crate::scripts::Purpose;
use crate::service::kinds::Kinds;
use crate::service::{Error, Result};
use crate::store::{Store, Write};

/// How much of a listed game is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Whole,
    /// Only enough to name the game. No script is run, so a script's unfinished game has no state, turn or score.
    Named,
}

/// Rebuilds positions of one game. It remembers a script's latest states, so use one for a whole walk through a history.
pub(crate) struct Replayer {
    kinds: Arc<Kinds>,
    store: Store,
    game: Arc<Game>,
    known: KnownStates,
    /// Entries of the game that the caller has read already, and that are therefore not read again.
    pub(crate) page: Arc<[Entry]>,
}

impl Replayer {
    pub(crate) fn new(kinds: Arc<Kinds>, store: Store, game: Arc<Game>) -> Self {
        Self { kinds, store, game, known: KnownStates::default(), page: Arc::default() }
    }

    async fn window(&self, version: Version) -> Result<Vec<Entry>> {
        let window = window_of(version);
        let skipped = self.page.first().and_then(|first| window.start().checked_sub(first.version));
        match skipped.and_then(|skipped| self.page.get(skipped as usize..)?.get(..window.clone().count())) {
            Some(entries) => Ok(entries.to_vec()),
            None => Ok(self.store.entries(self.game.origin.id, window).await?),
        }
    }

    /// The position at a version that the game is known to have.
    pub(crate) async fn rebuild(&self, version: Version, events: LastEvents) -> Result<Position> {
        self.rebuild_from(self.window(version).await?, events).await
    }

    async fn rebuild_from(&self, window: Vec<Entry>, events: LastEvents) -> Result<Position> {
        self.learn_state_of(split_at_snapshot(&window, events).0).await?;
        let (game, known) = (self.game.clone(), self.known.clone());
        self.kinds
            .run(&self.game, Purpose::Replay, move |access| Position::rebuild(&game, &window, events, &known, access))
            .await
    }

    /// Rebuilds the state that an entry's snapshot leaves out, unless it is known.
    async fn learn_state_of(&self, entry: Option<&Entry>) -> Result<()> {
        if let Some(version) = entry.and_then(|entry| self.known.missing_for(entry)) {
            Box::pin(self.rebuild(version, LastEvents::Unneeded)).await?;
        }
        Ok(())
    }

    /// Applies stored entries to `position`.
    pub(crate) async fn replay(&self, position: Position, entries: &[Entry]) -> Result<Position> {
        Ok(self.replay_showing(position, entries, |_, _| ()).await?.0)
    }

    /// Applies stored entries to `position`, and gives what `show` makes of each entry and the position after it.
    pub(crate) async fn replay_showing<T: Send + 'static>(
        &self,
        mut position: Position,
        entries: &[Entry],
        show: impl Fn(&Entry, &Position) -> T + Copy + Send + 'static,
    ) -> Result<(Position, Vec<T>)> {
        let mut shown = Vec::with_capacity(entries.len());
        self.known.add(&position);
        for run in entries.chunk_by(|_, next| !next.action.is_rewind()) {
            self.learn_state_of(run.first().filter(|first| first.action.is_rewind())).await?;
            let (run, known) = (run.to_vec(), self.known.clone());
            let replay = move |access| {
                position
                    .replay(&run, &known, access, |entry, after| shown.push(show(entry, after)))
                    .map(|()| (position, shown))
            };
            (position, shown) = self.kinds.run(&self.game, Purpose::Replay, replay).await?;
        }
        Ok((position, shown))
    }

    /// The past position that an undo or redo from `now` leads to. Only that one is rebuilt with the game's rules.
    pub(crate) async fn target(&self, now: &Position, rewind: Rewind) -> Result<Position> {
        let mut version = now.toward(rewind).filter(|_| rewind.from == now.version()).unwrap_or(rewind.from);
        loop {
            let window = self.window(version).await?;
            match Position::outline(&self.game, &window)?.toward(rewind) {
                Some(earlier) if earlier < version => version = earlier,
                _ => return self.rebuild_from(window, LastEvents::Unneeded).await,
            }
        }
    }

    /// The game at its last `version`. With [`Detail::Named`], a script's unfinished game is an outline, with no state.
    pub(crate) async fn latest(&self, version: Version, detail: Detail) -> Result<Position> {
        let (game, mut window) = (&self.game, self.window(version).await?);
        if !game.is_scripted() {
            return self.rebuild_from(window, LastEvents::Needed).await;
        }
        if let Some(end) = Position::stored_end(game, &window)? {
            return Ok(end);
        }
        // What is left is unfinished, or ended without a last entry that holds its state.
        let stored = self.store.ending(game.origin.id, version).await?;
        if let Some(Some(ending)) = stored {
            window.pop();
            window.push(ending);
            return Position::stored_end(game, &window)?
                .ok_or_else(|| Error::Damaged("its ending is not final".into()));
        }
        if detail == Detail::Named && stored.is_none() {
            return Ok(Position::outline(game, &window)?);
        }
        // A game that has ended with its set-up has no entry.
        let last =
            window.last().cloned().unwrap_or(Entry::new(Action::Abandon, None, By::Timeout, game.origin.created_at));
        let position = self.rebuild_from(window, LastEvents::Needed).await?;
        if position.outcome().is_some() != stored.is_some() {
            return Err(Error::Damaged("its replay does not end where the game did".into()));
        }
        if stored.is_some() {
            self.check_result(&position).await?;
            for board in position.plays_for().iter().flatten().filter(|_| position.finishes().is_empty()) {
                if !self.store.entries_of_game(game.origin.id, Some(&board.as_str().into())).await?.is_empty() {
                    return Err(Error::Damaged(format!("its replay does not earn its entry on {board}")));
                }
            }
            let ending = Entry { snapshot: Some(position.final_snapshot()), ..last };
            // A database that takes no writes costs only another replay.
            let _ = self.store.write(Write::Ending(game.origin.id, Box::new(ending))).await;
        }
        Ok(position)
    }

    /// Plays a game from its start, with one page of its history in memory, and checks each snapshot. An undo or redo
    /// lands by way of snapshots that the replay has passed, and so has checked.
    pub(crate) async fn replay_checking(&mut self, version: Version) -> Result<Position> {
        let mut now = self.rebuild(0, LastEvents::Unneeded).await?;
        let game = now.game().clone();
        let store = self.store.clone();
        let mut pages = pin!(store.entry_pages(game.origin.id, version));
        while let Some(page) = pages.try_next().await? {
            self.page = page.into();
            for run in Entry::runs_of_moves(&self.page) {
                let mut target =
                    match now.rewind(&run[0].action, run[0].seat).map_err(|refusal| damaged(&run[0], refusal))? {
                        Some(rewind) => Some(self.target(&now, rewind).await?),
                        None => None,
                    };
                let run = run.to_vec();
                let record = move |access| {
                    now.expect(run.iter().map_while(Entry::step));
                    run.iter()
                        .try_for_each(|entry| record_checking(&mut now, entry, target.take(), access))
                        .map(|()| now)
                };
                now = self.kinds.run(&game, Purpose::Replay, record).await?;
            }
        }
        Ok(now)
    }

    /// Refuses a replayed position whose places and leaderboard entries are not those that were stored.
    pub(crate) async fn check_result(&self, end: &Position) -> Result<()> {
        let (id, finishes) = (self.game.origin.id, end.finishes());
        let is_at_a_table = self.game.seats() > 1 && end.outcome().is_some();
        // A game that finished before there were ratings has no changes.
        let changes = if is_at_a_table { self.store.rating_changes(id).await? } else { Vec::new() };
        let places = end.rated().map(|rated| rated.places).unwrap_or_default();
        if !changes.iter().all(|change| places.contains(&(change.player, change.place))) {
            return Err(Error::Damaged("its players were rated by other places than it ended with".into()));
        }
        for finish in &finishes {
            // In this order, since the game may be struck off, or its player leave, at any moment.
            if !self.store.is_ranked(finish).await?
                && matches!(self.store.listing(id).await?, (_, false))
                && self.store.player(finish.player).await?.is_some_and(|player| player.is_on(&finish.board_id))
            {
                return Err(Error::Damaged(format!("its entry on {} is missing or wrong", finish.board_id)));
            }
        }
        Ok(())
    }
}

fn damaged(entry: &Entry, cause: impl std::fmt::Display) -> Damaged {
    Damaged(format!("version {}: {cause}", entry.version))
}

fn record_checking(
    now: &mut Position,
    entry: &Entry,
    target: Option<Position>,
    access: RulesAccess,
) -> Result<(), Damaged> {
    now.check_recorded(entry).map_err(|cause| damaged(entry, cause))?;
    let again = Entry::new(entry.action.clone(), entry.seat, entry.by, entry.at);
    now.record(again, target, access).map_err(|refusal| damaged(entry, refusal))?;
    now.check_snapshot(entry)
}
