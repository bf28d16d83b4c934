//! Deleting games and contests, and erasing players. Long jobs take small steps, on whichever server finds them.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{join_all, try_join_all};
use tokio::sync::Mutex;

use super::commands::{Command, Commands};
use super::ranking::Rankings;
use super::tasks::{REQUEST_WAIT, paced, retry_on_conflict, wait_up_to};
use super::{Clock, Error, Missing, Result, catching_panics};
use crate::engine::{BoardId, GameId, PlayerId, Status, Version, json};
use crate::model::{Erasure, GameFilter, PackFilter, PlayerChange};
use crate::store::{ContestChange, Deletion, PackChange, Store, StoreError, Write};

const GAMES_PER_STEP: usize = 64;
/// The number of history entries at which one step of a deletion takes no further game.
const ENTRIES_PER_STEP: Version = 20_000;
const RANKED_GAMES_PER_STEP: usize = 16;
const ERASURES_AT_ONCE: usize = 8;

pub(crate) struct Deletions {
    commands: Arc<Commands>,
    rankings: Arc<Rankings>,
    store: Store,
    clock: Clock,
    /// A lock that is held while pending erasures are worked on, so that one server does not do each twice.
    erasing: Mutex<()>,
    deleting_contests: Mutex<()>,
}

impl Deletions {
    pub(super) fn new(commands: Arc<Commands>, rankings: Arc<Rankings>, store: Store, clock: Clock) -> Self {
        Self { commands, rankings, store, clock, erasing: Mutex::new(()), deleting_contests: Mutex::new(()) }
    }

    /// Deletes a game and its entries without loading it, so that a damaged one can go too.
    pub(crate) async fn delete_game(&self, id: GameId) -> Result<()> {
        retry_on_conflict(|| self.try_delete(id, None)).await
    }

    /// Deletes a game, or gives `None` if it has finished meanwhile. Naming its contest's `board` speeds the search for its entries.
    async fn try_delete(&self, id: GameId, board: Option<&BoardId>) -> Result<Option<()>> {
        let (status, _) = match self.store.listing(id).await {
            Err(StoreError::Missing) => return Err(Missing::Game(id).into()),
            listed => listed?,
        };
        let mut entries = self.store.entries_of_game(id, board).await?;
        for entry in &mut entries {
            entry.board = self.rankings.definition(&entry.board_id).await?.map(|(_, board)| board);
        }
        let unfinished = (status != json::word(&Status::Finished)).then_some(id);
        match self.commands.games.delete(Deletion { games: vec![id], entries, unfinished }).await? {
            Err(StoreError::Conflict) => Ok(None),
            deleted => Ok(Some(deleted?)),
        }
    }

    /// Takes a contest away at once, and then deletes its games and leaderboards.
    pub(crate) async fn delete_contest(&self, series: &str) -> Result<()> {
        self.store.write(Write::Contest(series.into(), ContestChange::BeginDeleting)).await?;
        wait_up_to(REQUEST_WAIT, self.finish_contest_deletions()).await;
        Ok(())
    }

    pub(super) async fn finish_contest_deletions(&self) -> Result<()> {
        let _alone = self.deleting_contests.lock().await;
        for contest in self.store.contests_to_delete().await? {
            let filter = GameFilter { contest: Some(contest.id.clone()), ..GameFilter::default() };
            let board = BoardId::of_contest(&contest.id, None);
            loop {
                let games = self.store.game_ids(&filter, None, RANKED_GAMES_PER_STEP).await?;
                // Asked after the games, which could otherwise be those of a new contest with the same id.
                if games.is_empty()
                    || self.store.contest(&contest.id).await?.is_none_or(|now| now.secret != contest.secret)
                {
                    break;
                }
                for deleted in paced(join_all(games.into_iter().map(|id| self.try_delete(id, Some(&board))))).await {
                    if !matches!(deleted, Err(Error::NotFound(_))) {
                        deleted?;
                    }
                }
            }
            self.store.write(Write::Contest(contest.id, ContestChange::Remove)).await?;
        }
        Ok(())
    }

    /// Deletes the unranked games that finished longer than `kept_for` ago.
    pub(super) async fn discard_old_games(&self, kept_for: Duration) -> Result<()> {
        loop {
            let games = self.store.discardable_games(self.clock.now() - kept_for, GAMES_PER_STEP).await?;
            if games.is_empty() {
                return Ok(());
            }
            self.delete_unranked(&games).await?;
        }
    }

    /// Deletes games that have no leaderboard entries and can earn none, in small steps.
    async fn delete_unranked(&self, mut games: &[(GameId, Version)]) -> Result<()> {
        while !games.is_empty() {
            let mut entries = 0;
            let fits = |&&(_, version): &&(GameId, Version)| {
                entries += version;
                entries - version < ENTRIES_PER_STEP
            };
            let step: Vec<_> = games.iter().take_while(fits).map(|&(id, _)| id).collect();
            games = &games[step.len()..];
            paced(self.commands.games.delete(Deletion { games: step, ..Deletion::default() })).await??;
        }
        Ok(())
    }

    pub(crate) async fn erase(&self, player: PlayerId, extent: Erasure) -> Result<()> {
        match self.store.write(Write::Player(player, PlayerChange::Erase(extent))).await {
            Err(StoreError::Missing) => return Err(Missing::Player(player).into()),
            erased => erased?,
        }
        wait_up_to(REQUEST_WAIT, self.finish_erasure(player, extent != Erasure::Plain)).await;
        Ok(())
    }

    /// Waits until a banned player has left their tables and resigned their games with others.
    pub(crate) async fn wait_for_ban(&self, player: PlayerId) {
        wait_up_to(REQUEST_WAIT, self.finish_erasure(player, false)).await;
    }

    pub(crate) async fn wait_for_erasures(&self) {
        wait_up_to(REQUEST_WAIT, self.finish_erasures()).await;
    }

    pub(super) async fn finish_erasures(&self) -> Result<()> {
        let _alone = self.erasing.lock().await;
        loop {
            let pending = self.store.pending_erasures(ERASURES_AT_ONCE).await?;
            if pending.is_empty() {
                return Ok(());
            }
            try_join_all(pending.into_iter().map(|(player, purge)| self.finish_erasure(player, purge))).await?;
        }
    }

    async fn finish_erasure(&self, player: PlayerId, purge: bool) -> Result<()> {
        // A ban may have been lifted since.
        if let Some(gone) = self.store.player(player).await?.filter(|player| player.banned || player.has_left()) {
            self.leave_tables(player).await?;
            while gone.has_left() && self.store.has_notes_by(player).await? {
                paced(self.store.write(Write::EraseNotes(player))).await?;
            }
        }
        if purge {
            self.purge_games(player).await?;
            self.purge_packs(player).await?;
        }
        Ok(self.store.write(Write::EndErasure(player, purge)).await?)
    }

    /// Takes a player out of all games with others. Waiting tables come first, since one may be dealt meanwhile.
    async fn leave_tables(&self, player: PlayerId) -> Result<()> {
        let (filter, mut last) =
            (GameFilter { player: Some(player), status: Some(Status::Waiting), ..GameFilter::default() }, None);
        while let Some(id) = self.store.game_ids(&filter, last, 1).await?.pop() {
            self.act_for(player, id, Command::Leave(None)).await?;
            last = Some(id);
        }
        let mut last = GameId::default();
        while let Some(id) = self.store.shared_game(player, last).await? {
            self.act_for(player, id, Command::Expel).await?;
            last = id;
        }
        Ok(())
    }

    /// Runs a command in a player's name. A game that refuses it, or cannot be loaded, is passed over.
    async fn act_for(&self, player: PlayerId, game: GameId, command: Command) -> Result<()> {
        let act = async {
            let live = self.commands.games.get(game).await?;
            self.commands.settle_clocks(&live).await?;
            self.commands.write(&live, Some(player), command, None).await
        };
        match catching_panics(act).await.flatten() {
            Err(error @ (Error::Unavailable(_) | Error::RateLimited { .. } | Error::ScriptBusy(_))) => Err(error),
            _ => Ok(()),
        }
    }

    async fn purge_games(&self, player: PlayerId) -> Result<()> {
        let mut last = GameId::default();
        loop {
            let unshared = self.store.unshared_games(player, last, GAMES_PER_STEP).await?;
            let Some(&(newest, _)) = unshared.last() else { return Ok(()) };
            let mut games = Vec::new();
            for (id, version) in unshared {
                let seats = catching_panics(async {
                    Ok(self.commands.games.set_up(&self.commands.games.record(id).await?.0).await?.seats())
                });
                match seats.await.flatten() {
                    Ok(2..) => {}
                    Err(error @ (Error::Unavailable(_) | Error::RateLimited { .. })) => return Err(error),
                    // One that cannot be loaded is of no use to anybody else either.
                    _ => games.push((id, version)),
                }
            }
            self.delete_unranked(&games).await?;
            last = newest;
        }
    }

    async fn purge_packs(&self, player: PlayerId) -> Result<()> {
        let filter = PackFilter { uploader: Some(player), with_hidden: true, ..PackFilter::default() };
        while let Some(pack) = self.store.packs(&filter, None, 1).await?.pop() {
            match paced(self.store.write(Write::Pack(PackChange::Delete(pack.id)))).await {
                Err(StoreError::Missing) => {}
                deleted => deleted?,
            }
        }
        Ok(())
    }
}
