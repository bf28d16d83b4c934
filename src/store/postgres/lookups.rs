//! Batches the lookups that every request makes into one statement for each sort. A lookup
//! joins only a statement that is sent after it, so no answer is older than its request.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;

use super::pool::HeldConnection;
use crate::engine::{GameId, PlayerId, Version};
use crate::model::Player;
use crate::store::connection::{Connection, Row};
use crate::store::games::chunk;
use crate::store::{Newer, Result, StoreError, players};

const LOOKUPS_AT_ONCE: usize = 1024;
/// The number of missed entries from which a game is quicker to load from a snapshot.
const MANY_ENTRIES: Version = 16;

pub(super) trait Lookup: Sized + Send + Sync + 'static {
    type Output: Send;

    /// Answers all the lookups with one statement, in their order.
    fn run_all(connection: &mut Connection, lookups: &[Self])
    -> impl Future<Output = Result<Vec<Self::Output>>> + Send;
}

type Pending<Q> = (Q, oneshot::Sender<Result<<Q as Lookup>::Output>>);

pub(super) struct LookupQueue<Q: Lookup>(mpsc::Sender<Pending<Q>>);

impl<Q: Lookup> LookupQueue<Q> {
    pub(super) fn start(held_connection: HeldConnection, tasks: &mut JoinSet<()>) -> Self {
        let (sender, pending) = mpsc::channel(LOOKUPS_AT_ONCE);
        tasks.spawn(serve(pending, held_connection));
        Self(sender)
    }

    pub(super) async fn submit(&self, lookup: Q) -> Result<Q::Output> {
        let (reply, answer) = oneshot::channel();
        let _ = self.0.send((lookup, reply)).await;
        answer.await.map_err(|_| StoreError::closed())?
    }
}

async fn serve<Q: Lookup>(mut pending: mpsc::Receiver<Pending<Q>>, mut held_connection: HeldConnection) {
    let mut waiting = Vec::new();
    while pending.recv_many(&mut waiting, LOOKUPS_AT_ONCE).await > 0 {
        let (lookups, replies): (Vec<_>, Vec<_>) = waiting.drain(..).unzip();
        let answers = async {
            match Q::run_all(held_connection.connection().await?, &lookups).await {
                // The connection was lost, and asking again on another does no harm.
                Err(StoreError::Unavailable(_)) => Q::run_all(held_connection.connection().await?, &lookups).await,
                answers => answers,
            }
        };
        match answers.await {
            Ok(answers) => replies.into_iter().zip(answers).for_each(|(reply, answer)| drop(reply.send(Ok(answer)))),
            Err(error) => replies.into_iter().for_each(|reply| drop(reply.send(Err(error.clone())))),
        }
        held_connection.release_if_scarce();
    }
}

pub(super) struct PlayerById(pub(super) PlayerId);

impl Lookup for PlayerById {
    type Output = Option<Arc<Player>>;

    async fn run_all(connection: &mut Connection, lookups: &[Self]) -> Result<Vec<Self::Output>> {
        let ids: Vec<_> = lookups.iter().map(|lookup| lookup.0).collect();
        let found = players::read(connection, &ids).await?;
        let found: HashMap<_, _> = found.into_iter().map(|player| (player.id, Arc::new(player))).collect();
        Ok(ids.iter().map(|id| found.get(id).cloned()).collect())
    }
}

pub(super) struct Revision;

impl Lookup for Revision {
    type Output = u64;

    async fn run_all(connection: &mut Connection, lookups: &[Self]) -> Result<Vec<u64>> {
        let number = connection.first("SELECT number FROM revision WHERE id = 1", &[]).await?;
        Ok(vec![number.ok_or_else(|| StoreError::Damaged("the table `revision` is empty".into()))?; lookups.len()])
    }
}

/// Asks what a game has beyond a version, which is known under a version of its rules.
pub(super) struct EntriesAfter(pub(super) GameId, pub(super) Version, pub(super) u32);

impl Lookup for EntriesAfter {
    type Output = Newer;

    async fn run_all(connection: &mut Connection, lookups: &[Self]) -> Result<Vec<Newer>> {
        let sql = "SELECT place, version, rules > known_rules AS is_upgraded, ARRAY(
                SELECT entries FROM chunks WHERE game = id AND first_version > known AND version < known + $3 ORDER BY first_version) AS chunks
            FROM unnest($1, $2, $4) WITH ORDINALITY AS asked (id, known, known_rules, place) LEFT JOIN games USING (id)
            WHERE version IS DISTINCT FROM known OR rules > known_rules";
        let (games, known, rules): (Vec<_>, Vec<_>, Vec<_>) =
            lookups.iter().map(|&Self(game, known, rules)| (game.0, i64::from(known), i64::from(rules))).collect();
        let query = sqlx::query(sql).bind(games).bind(known).bind(i64::from(MANY_ENTRIES)).bind(rules);
        let mut answers = vec![Newer::Nothing; lookups.len()];
        for row in connection.postgres().all::<Row>(query).await? {
            let (index, stored) = (row.get::<usize>("place")? - 1, row.get::<Option<Version>>("version")?);
            let Some(version) = stored.filter(|&version| version >= lookups[index].1) else {
                answers[index] = stored.map_or(Newer::Deleted, |_| Newer::Lost);
                continue;
            };
            if row.get("is_upgraded")? {
                answers[index] = Newer::Upgraded;
                continue;
            }
            let Row::Postgres(row) = row else { unreachable!("only PostgreSQL has arrays") };
            let (chunks, mut entries): (Vec<Vec<u8>>, _) = (sqlx::Row::try_get(&row, "chunks")?, Vec::new());
            let missed = lookups[index].1 + 1..=version;
            // Damage must not fail the other lookups; loading the game will name it.
            let is_sound = chunks.iter().all(|sealed| chunk::read(sealed, missed.clone(), &mut entries).is_ok());
            answers[index] = if is_sound && entries.len() == missed.count() {
                Newer::Entries(entries)
            } else {
                Newer::UpTo(version)
            };
        }
        Ok(answers)
    }
}
