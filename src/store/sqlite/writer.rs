//! The one task that writes: it commits all waiting writes together, and only then answers them.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use quick_cache::unsync::Cache;
use sqlx::Sqlite;
use sqlx::pool::PoolConnection;

use super::tails::Tails;
use super::{SqliteState, journal};
use crate::engine::{GameId, Version};
use crate::store::connection::{Connection, args};
use crate::store::games::chunk::Chunk;
use crate::store::queue::{Groups, Job};
use crate::store::write::Footprint;
use crate::store::{Append, Result, StoreError, Write, write};

/// How many games a fold waits for, up to `FOLD_INTERVAL`, so that they share their statements.
const FOLDS_AT_ONCE: usize = 16;
const FOLD_INTERVAL: Duration = Duration::from_secs(1);
const FOLDS_WHEN_NOT_SERVING: usize = 4096;
const CACHED_VERSIONS: usize = 120_000;

pub(super) struct Writer {
    connection: Connection,
    shared: Arc<SqliteState>,
    /// The versions in the `games` table, to spare a query for each game that has no tail.
    folded_versions: Cache<GameId, Version>,
    /// The journal holds no row before this one.
    first_row: u64,
    last_fold: Instant,
    /// Whether folds are being tried. After a failed one, they are not until `FOLD_INTERVAL` has passed.
    can_fold: bool,
}

impl Writer {
    pub(crate) fn new(connection: PoolConnection<Sqlite>, shared: Arc<SqliteState>) -> Self {
        Self {
            connection: Connection::Sqlite(connection),
            shared,
            folded_versions: Cache::new(CACHED_VERSIONS),
            first_row: 1,
            last_fold: Instant::now(),
            can_fold: true,
        }
    }

    pub(super) async fn run(mut self, mut groups: Groups) {
        loop {
            let has_backlog = self.can_fold && self.shared.tails.lock().due(FOLDS_AT_ONCE).len() == FOLDS_AT_ONCE;
            let max_wait = if has_backlog { Duration::ZERO } else { FOLD_INTERVAL };
            let Some(group) = groups.next_within(max_wait).await else { break };
            self.write_group(group).await;
            // Lets requests that are ready join the next group, so that fewer commits share the work.
            tokio::task::yield_now().await;
        }
        if let Err(error) = self.empty_journal().await {
            tracing::error!(%error, "the journal cannot be folded");
        }
        // The last connection to close moves the log into the main file, if it may write.
        self.shared.readers.read().await.close().await;
        if let Connection::Sqlite(connection) = self.connection {
            let _ = connection.close().await;
        }
    }

    /// Moves all journalled entries into chunks, as far as the disk has room.
    pub(super) async fn empty_journal(&mut self) -> Result<()> {
        let games = self.shared.tails.lock().games();
        let folded = async {
            for games in games.chunks(FOLDS_WHEN_NOT_SERVING) {
                self.commit(&[], games).await?;
            }
            journal::drop_rows_before(&mut self.connection, i64::MAX).await
        };
        match folded.await {
            Err(StoreError::Unavailable(cause)) => tracing::warn!(cause, "the journal is left to be folded later"),
            other => other?,
        }
        Ok(())
    }

    pub(super) async fn write_group(&mut self, group: Vec<Job>) {
        let folds = self.folds_to_join(&group);
        let error = match self.commit(&group, &folds).await {
            Ok(results) => return group.into_iter().zip(results).for_each(|(job, result)| job.complete(result)),
            Err(error) => error,
        };
        tracing::error!(%error, writes = group.len(), "a commit failed");
        self.can_fold &= folds.is_empty();
        for job in group {
            // One write or fold that the database will never take must not fail the others.
            let result = match &error {
                StoreError::Unavailable(_) => Err(error.clone()),
                _ => self.commit(std::slice::from_ref(&job), &[]).await.and_then(|mut results| results.remove(0)),
            };
            job.complete(result);
        }
    }

    fn folds_to_join(&mut self, group: &[Job]) -> Vec<GameId> {
        let tails = self.shared.tails.lock();
        let mut due = tails.due(FOLDS_AT_ONCE.max(group.len() / 4));
        let is_worth_it = self.can_fold && (due.len() >= FOLDS_AT_ONCE || tails.is_overfull());
        if !is_worth_it && self.last_fold.elapsed() < FOLD_INTERVAL {
            return Vec::new();
        }
        (self.last_fold, self.can_fold) = (Instant::now(), true);
        // A write that is not plain folds its own game, or deletes it.
        due.retain(|game| {
            !group.iter().any(|job| plain(&job.write).is_none() && job.write.footprint().games.contains(game))
        });
        due
    }

    /// Commits a group of writes and some folds, and gives each write's result, or the error that undid them all.
    async fn commit(&mut self, group: &[Job], folds: &[GameId]) -> Result<Vec<Result<()>>> {
        // A group of plain moves is one statement, which is its own transaction.
        let needs_transaction = !folds.is_empty() || group.iter().any(|job| plain(&job.write).is_none());
        let outcome = async {
            if needs_transaction {
                self.connection.run("BEGIN IMMEDIATE", &[]).await?;
            }
            let results = self.execute(group, folds).await?;
            if needs_transaction {
                self.connection.run("COMMIT", &[]).await?;
            }
            Ok(results)
        };
        let outcome = outcome.await;
        match &outcome {
            Ok(results) => self.remember(
                group.iter().zip(results).filter(|(_, result)| result.is_ok()).map(|(job, _)| &job.write),
                folds,
            ),
            // SQLite has often rolled back by itself, and then refuses this.
            Err(_) => drop(self.connection.run("ROLLBACK", &[]).await),
        }
        outcome
    }

    async fn execute(&mut self, group: &[Job], folds: &[GameId]) -> Result<Vec<Result<()>>> {
        let (mut results, mut journalled) = (Vec::with_capacity(group.len()), Vec::with_capacity(group.len()));
        let (mut others, mut places) = (Vec::new(), Vec::new());
        for Job { write, .. } in group {
            let mut result = Ok(());
            match write {
                Write::Append(append) if self.version_of(append.game).await? != Some(append.after) => {
                    result = Err(StoreError::Conflict);
                }
                Write::Append(append) if append.is_plain() => journalled.push(append),
                other => {
                    others.push(other);
                    places.push(results.len());
                }
            }
            results.push(result);
        }
        let unfolded = |game| self.shared.tails.lock().get(game).cloned();
        let applied = write::apply_all(&mut self.connection, &others, &unfolded).await?;
        places.into_iter().zip(applied).for_each(|(place, result)| results[place] = result);
        let (row, tails, first_needed) = {
            let tails = self.shared.tails.lock();
            (tails.next_row(), copies(&tails, folds), tails.first_row_without(folds))
        };
        // Left for a group that is more than one statement anyway, or for an idle moment.
        if !folds.is_empty() || journalled.is_empty() || results.len() > journalled.len() {
            journal::fold(&mut self.connection, tails).await?;
            self.drop_folded_rows(first_needed).await?;
        }
        if !journalled.is_empty() {
            journal::write(&mut self.connection, row, &journalled).await?;
        }
        Ok(results)
    }

    async fn drop_folded_rows(&mut self, first_needed: u64) -> Result<()> {
        if first_needed > self.first_row {
            journal::drop_rows_before(&mut self.connection, first_needed as i64).await?;
            // If the commit fails after all, a later call drops these rows too.
            self.first_row = first_needed;
        }
        Ok(())
    }

    async fn version_of(&mut self, game: GameId) -> Result<Option<Version>> {
        let unfolded = self.shared.tails.lock().get(game).map(|tail| tail.last_version());
        if let Some(version) = unfolded.or_else(|| self.folded_versions.get(&game).copied()) {
            return Ok(Some(version));
        }
        self.connection.first("SELECT version FROM games WHERE id = $1", &args![game]).await
    }

    /// Updates the tails and the caches for what has just been committed.
    fn remember<'a>(&mut self, writes: impl Iterator<Item = &'a Write>, folds: &[GameId]) {
        let mut tails = self.shared.tails.lock();
        let row = tails.next_row();
        for &game in folds {
            if let Some(tail) = tails.get(game) {
                self.folded_versions.insert(game, tail.last_version());
            }
            tails.remove(game);
        }
        for write in writes {
            if let Some(append) = plain(write) {
                tails.extend(row, append.game, append.after, &append.entries);
                continue;
            }
            let footprint @ Footprint { games, append, player, revises, .. } = write.footprint();
            for &game in games {
                tails.remove(game);
                match append {
                    Some(append) => self.folded_versions.insert(game, append.version()),
                    None => _ = self.folded_versions.remove(&game),
                }
            }
            if let Some(player) = player {
                self.shared.players.remove(&player);
            }
            if revises {
                self.shared.revision.fetch_add(1, SeqCst);
            }
            self.shared.waiters.wake(footprint.players_to_wake());
        }
    }
}

fn plain(write: &Write) -> Option<&Append> {
    let Write::Append(append) = write else { return None };
    append.is_plain().then_some(append)
}

fn copies(tails: &Tails, games: &[GameId]) -> Vec<(GameId, Chunk)> {
    games.iter().filter_map(|&game| Some((game, tails.get(game)?.clone()))).collect()
}
