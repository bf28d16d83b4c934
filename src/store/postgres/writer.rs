//! Commits waiting writes together, and only then answers them. After a lost connection nobody
//! knows whether the commit happened, so such a write fails and is never tried again here.

use std::collections::HashSet;
use std::sync::Arc;

use super::locks::Locks;
use super::notifications::Notifications;
use super::one_chunk;
use super::pool::HeldConnection;
use crate::engine::GameId;
use crate::store::connection::{Connection, args};
use crate::store::games::chunk::Chunk;
use crate::store::queue::{Groups, Job};
use crate::store::{Append, Result, StoreError, Summary, write};

/// Stores a group of moves in one statement, and leaves out those whose game has moved on. `$1` is the first column, by
/// which every plan locks the games in one order.
const APPEND_ALL: &str = "
    WITH won AS (
        UPDATE games SET version = new.version, status = coalesce(new.status, games.status),
            wake_at = CASE WHEN new.status IS NULL THEN games.wake_at ELSE new.wake_at END,
            turns = CASE WHEN new.status IS NULL THEN games.turns ELSE new.turns END,
            untold_since = CASE WHEN new.status IS NULL THEN games.untold_since ELSE new.since END,
            finished_at = new.finished_at, unranked_since = new.finished_at
        FROM ($rows(game, after, version, entries, status, wake_at, finished_at, rules, turns, since)) AS new
        WHERE id = game AND id = ANY ($1) AND games.version = after AND games.rules = new.rules RETURNING game, after + 1, entries)
    INSERT INTO chunks (game, first_version, entries) SELECT * FROM won RETURNING game";

pub(super) async fn run(mut groups: Groups, mut held_connection: HeldConnection, notifications: Arc<Notifications>) {
    while let Some(mut group) = groups.next().await {
        // Every server locks games in this order, so that their groups do not deadlock.
        group.sort_by_key(|job| job.write.footprint().games.first().copied());
        let results = match commit(&mut held_connection, &group).await {
            Ok(results) => results,
            Err(error @ StoreError::Unavailable(_)) => vec![Err(error); group.len()],
            Err(error) => {
                tracing::warn!(%error, writes = group.len(), "a group was rolled back, and goes on one write at a time");
                let mut results = Vec::new();
                for alone in group.chunks(1) {
                    results.push(commit(&mut held_connection, alone).await.and_then(|mut results| results.remove(0)));
                }
                results
            }
        };
        held_connection.release_if_scarce();
        let to_known_games = group.iter().map(|job| job.write.footprint()).filter(|write| write.new_game.is_none());
        notifications.announce(to_known_games.flat_map(|write| write.games).copied());
        notifications.wake_everywhere(group.iter().flat_map(|job| job.write.footprint().players_to_wake()).collect());
        group.into_iter().zip(results).for_each(|(job, result)| job.complete(result));
    }
}

/// Commits a group of writes, and gives each one's result, or the error that undid them all.
async fn commit(held_connection: &mut HeldConnection, group: &[Job]) -> Result<Vec<Result<()>>> {
    let connection = held_connection.connection().await?;
    if let Some(appends) = group.iter().map(|job| one_chunk(&job.write)).collect::<Option<Vec<_>>>() {
        return append_all(connection, &appends).await;
    }
    let results = transact(connection, group).await;
    connection.postgres().roll_back_if_failed(results).await
}

/// Stores appends of one chunk each with a single statement, which is its own transaction.
async fn append_all(connection: &mut Connection, appends: &[&Append]) -> Result<Vec<Result<()>>> {
    let mut rows = Vec::with_capacity(appends.len());
    for append in appends {
        let (&&Append { game, after, ref entries, .. }, summary) = (append, append.summary.as_ref());
        let (status, wake_at) = (summary.map(|summary| summary.status), summary.and_then(|summary| summary.wake_at));
        let sealed = Chunk::of(entries).seal();
        rows.push(args![
            game,
            after,
            append.version(),
            sealed,
            status,
            wake_at,
            append.finished_at(summary),
            append.rules,
            summary.and_then(Summary::stored_turns),
            summary.and_then(Summary::on_turn_since)
        ]);
    }
    let won: HashSet<GameId> = connection.all_for_rows(APPEND_ALL, &rows).await?.into_iter().collect();
    Ok(appends.iter().map(|append| won.contains(&append.game).then_some(()).ok_or(StoreError::Conflict)).collect())
}

async fn transact(connection: &mut Connection, group: &[Job]) -> Result<Vec<Result<()>>> {
    let writes: Vec<_> = group.iter().map(|job| &job.write).collect();
    connection.postgres().begin(&Locks::for_writes(&writes).statements()).await?;
    let results = write::apply_all(connection, &writes, &|_| None).await?;
    if writes.iter().any(|write| write.footprint().revises) {
        connection.run("UPDATE revision SET number = number + 1 WHERE id = 1", &[]).await?;
    }
    connection.run("COMMIT", &[]).await?;
    Ok(results)
}
