//! Commits waiting writes together, and only then answers them. After a lost connection nobody
//! knows whether the commit happened, so such a write fails and is never tried again here.

use std::collections::HashSet;
use std::sync::Arc;

use super::notifications::Notifications;
use super::one_chunk;
use super::pool::HeldConnection;
use crate::engine::GameId;
use crate::engine::json::word;
use crate::store::connection::Connection;
use crate::store::games::chunk::Chunk;
use crate::store::queue::{Groups, Job};
use crate::store::ranks::counting;
use crate::store::{Append, GameRecord, Result, Seating, StoreError, StoredOptions, Write};

/// Writes to rows that many games share take turns, on all servers, by this lock: "tkep".
const LOCK_SHARED_ROWS: &str = "SELECT pg_advisory_xact_lock(1953195376)";

/// The key of `chunks` decides which writes win; the others are left out, and fail nothing.
const APPEND_ALL: &str = "
    WITH new AS (SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7) AS new (game, after, version, entries, status, wake_at, finished_at)),
    won AS (
        INSERT INTO chunks (game, first_version, entries)
        SELECT game, after + 1, entries FROM new WHERE after = (SELECT version FROM games WHERE id = game)
        ON CONFLICT DO NOTHING RETURNING game)
    UPDATE games SET version = new.version, status = coalesce(new.status, games.status),
        wake_at = CASE WHEN new.status IS NULL THEN games.wake_at ELSE new.wake_at END,
        finished_at = new.finished_at, unranked_since = new.finished_at
    FROM new WHERE id = game AND game = ANY (ARRAY(SELECT game FROM won)) RETURNING id";

pub(super) async fn run(mut groups: Groups, mut held_connection: HeldConnection, notifications: Arc<Notifications>) {
    while let Some(mut group) = groups.next().await {
        // Every server locks games in this order, so that their groups do not deadlock.
        group.sort_by_key(|job| job.write.games().first().copied());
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
        notifications.announce(
            group
                .iter()
                .filter(|job| !matches!(job.write, Write::NewGame(_)))
                .flat_map(|job| job.write.games())
                .copied(),
        );
        group.into_iter().zip(results).for_each(|(job, result)| job.complete(result));
    }
}

/// Gives each write's result, or the error that ended them all.
async fn commit(held_connection: &mut HeldConnection, group: &[Job]) -> Result<Vec<Result<()>>> {
    let connection = held_connection.connection().await?;
    if let Some(appends) = group.iter().map(|job| one_chunk(&job.write)).collect::<Option<Vec<_>>>() {
        return append_all(connection, &appends).await;
    }
    let results = transact(connection, group).await;
    // After any other error the connection is closed, which rolls back too.
    if results.as_ref().is_err_and(|error| !matches!(error, StoreError::Unavailable(_))) {
        connection.run("ROLLBACK", &[]).await?;
    }
    results
}

/// One statement, which is its own transaction.
async fn append_all(connection: &mut Connection, appends: &[&Append]) -> Result<Vec<Result<()>>> {
    fn column<T>(appends: &[&Append], value: impl Fn(&Append) -> T) -> Vec<T> {
        appends.iter().map(|append| value(append)).collect()
    }
    let query = sqlx::query_as(APPEND_ALL)
        .bind(column(appends, |append| append.game.0))
        .bind(column(appends, |append| i64::from(append.after)))
        .bind(column(appends, |append| i64::from(append.version())))
        .bind(column(appends, |append| Chunk::of(&append.entries).seal()))
        .bind(column(appends, |append| Some(word(&append.summary?.status))))
        .bind(column(appends, |append| Some(append.summary?.wake_at?.0)))
        .bind(column(appends, |append| Some(append.finished_at(append.summary)?.0)));
    let won: HashSet<(GameId,)> = connection.postgres().all(query).await?.into_iter().collect();
    Ok(column(appends, |append| if won.contains(&(append.game,)) { Ok(()) } else { Err(StoreError::Conflict) }))
}

async fn transact(connection: &mut Connection, group: &[Job]) -> Result<Vec<Result<()>>> {
    connection.postgres().begin().await?;
    if group.iter().any(|job| touches_shared_rows(&job.write) || job.write.claims_a_name()) {
        connection.run(LOCK_SHARED_ROWS, &[]).await?;
    }
    let mut results = Vec::with_capacity(group.len());
    for job in group {
        results.push(match job.write.apply(connection).await {
            Err(error) if !error.is_refusal() => return Err(error),
            result => result,
        });
    }
    if group.iter().any(|job| job.write.changes_ranks()) {
        counting::split_overfull(connection).await?;
    }
    if group.iter().any(|job| job.write.revises()) {
        connection.run("UPDATE revision SET number = number + 1 WHERE id = 1", &[]).await?;
    }
    connection.run("COMMIT", &[]).await?;
    Ok(results)
}

fn touches_shared_rows(write: &Write) -> bool {
    match write {
        Write::Append(_)
        | Write::NewPlayer(_)
        | Write::UseSignIn(_)
        | Write::EndErasure(_)
        | Write::Postpone(_)
        | Write::RenewMatchSeat(..) => write.changes_ranks(),
        Write::NewGame(new) => {
            let GameRecord { room, seating, options, .. } = &new.record;
            write.changes_ranks()
                || new.entering.is_some()
                || room.is_some()
                || *seating != Seating::Open
                || matches!(options, StoredOptions::Shared(_))
        }
        Write::Player(..)
        | Write::NewSignedInPlayer(_)
        | Write::ServerValue(..)
        | Write::Skeletons(_)
        | Write::SplitSpans
        | Write::RankUpdate(_)
        | Write::GiveWay(_)
        | Write::Pack(_)
        | Write::Contest(..)
        | Write::DeleteGames(_)
        | Write::Script(..)
        | Write::Strike(..) => true,
    }
}
