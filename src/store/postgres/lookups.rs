//! What every request must ask the database, asked for all waiting requests at once. A question
//! joins only a statement that is sent after it, so no answer is older than its request.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use uuid::Uuid;

use super::pool::Line;
use crate::engine::Version;
use crate::store::connection::Link;
use crate::store::games::chunk;
use crate::store::{Newer, Player, Result, StoreError, players};

const QUESTIONS_AT_ONCE: usize = 1024;
/// A game that is this many entries behind is quicker to load from a snapshot.
const MANY_ENTRIES: Version = 16;

pub(super) trait Question: Sized + Send + Sync + 'static {
    type Answer: Send;

    /// One answer for each question.
    fn answer_all(link: &mut Link, questions: &[Self]) -> impl Future<Output = Result<Vec<Self::Answer>>> + Send;
}

type Asked<Q> = (Q, oneshot::Sender<Result<<Q as Question>::Answer>>);

pub(super) struct Lookups<Q: Question>(mpsc::Sender<Asked<Q>>);

impl<Q: Question> Lookups<Q> {
    pub(super) fn start(line: Line, tasks: &mut JoinSet<()>) -> Self {
        let (sender, asked) = mpsc::channel(QUESTIONS_AT_ONCE);
        tasks.spawn(serve(asked, line));
        Self(sender)
    }

    pub(super) async fn ask(&self, question: Q) -> Result<Q::Answer> {
        let (reply, answer) = oneshot::channel();
        let _ = self.0.send((question, reply)).await;
        answer.await.map_err(|_| StoreError::closed())?
    }
}

async fn serve<Q: Question>(mut asked: mpsc::Receiver<Asked<Q>>, mut line: Line) {
    let mut waiting = Vec::new();
    while asked.recv_many(&mut waiting, QUESTIONS_AT_ONCE).await > 0 {
        let (questions, replies): (Vec<_>, Vec<_>) = waiting.drain(..).unzip();
        let answers = async {
            match Q::answer_all(line.link().await?, &questions).await {
                // The connection was lost, and asking again on another does no harm.
                Err(StoreError::Unavailable(_)) => Q::answer_all(line.link().await?, &questions).await,
                answers => answers,
            }
        };
        match answers.await {
            Ok(answers) => replies.into_iter().zip(answers).for_each(|(reply, answer)| drop(reply.send(Ok(answer)))),
            Err(error) => replies.into_iter().for_each(|reply| drop(reply.send(Err(error.clone())))),
        }
    }
}

pub(super) struct PlayerById(pub(super) Uuid);

impl Question for PlayerById {
    type Answer = Option<Arc<Player>>;

    async fn answer_all(link: &mut Link, questions: &[Self]) -> Result<Vec<Self::Answer>> {
        let ids: Vec<_> = questions.iter().map(|question| question.0).collect();
        let found = players::read(link, &ids).await?;
        let found: HashMap<_, _> = found.into_iter().map(|player| (player.id, Arc::new(player))).collect();
        Ok(ids.iter().map(|id| found.get(id).cloned()).collect())
    }
}

pub(super) struct EntriesAfter(pub(super) Uuid, pub(super) Version);

impl Question for EntriesAfter {
    type Answer = Newer;

    async fn answer_all(link: &mut Link, questions: &[Self]) -> Result<Vec<Newer>> {
        let sql = "SELECT place, coalesce(version, -1), ARRAY(
                SELECT entries FROM chunks WHERE game = id AND first_version > known AND version < known + $3 ORDER BY first_version)
            FROM unnest($1, $2) WITH ORDINALITY AS asked (id, known, place) LEFT JOIN games USING (id)
            WHERE version IS DISTINCT FROM known";
        let (games, known): (Vec<_>, Vec<_>) =
            questions.iter().map(|Self(game, known)| (*game, i64::from(*known))).unzip();
        let query = sqlx::query_as(sql).bind(games).bind(known).bind(i64::from(MANY_ENTRIES));
        let found: Vec<(i64, i64, Vec<Vec<u8>>)> = link.postgres().all(query).await?;
        let mut answers = vec![Newer::Nothing; questions.len()];
        for (place, version, chunks) in found {
            let index = place as usize - 1;
            if version < questions[index].1.into() {
                answers[index] = Newer::Lost;
                continue;
            }
            let (version, mut entries) = (version as Version, Vec::new());
            let missed = questions[index].1 + 1..=version;
            // Damage must not fail the other questions; loading the game will name it.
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
