//! The outbox: notices that were stored with their cause, and are not delivered yet.

use crate::engine::{NoticeId, PlayerId, Timestamp};
use crate::store::connection::{Connection, Inserts, Row, args, from_row};
use crate::store::{Result, Store};

#[derive(Clone, Debug)]
pub(crate) struct NewNotice {
    pub(crate) id: NoticeId,
    /// Whether the notice goes to its player's browsers, and not to the webhook. It is stored only if they have any.
    pub(crate) is_push: bool,
    /// The player whose erasure deletes the notice.
    pub(crate) player: Option<PlayerId>,
    pub(crate) body: String,
    pub(crate) at: Timestamp,
}

/// A stored notice, as the server that has claimed it reads it.
pub(crate) struct Notice {
    pub(crate) id: NoticeId,
    pub(crate) player: Option<PlayerId>,
    pub(crate) body: String,
    /// The attempts to deliver it, with the present one.
    pub(crate) attempts: u32,
    claim: Option<i64>,
}

from_row!(Notice { id, player, body, attempts, claim });

/// One server's step in delivering notices: it records how attempts have ended, and claims the next.
#[derive(Clone, Debug)]
pub(crate) struct OutboxStep {
    /// Each notice that was attempted, and when it is tried again, if ever.
    pub(crate) ended: Vec<(NoticeId, Option<Timestamp>)>,
    /// The notices to claim, unless they are no longer due at `now`, because another server has come first.
    pub(crate) wanted: Vec<NoticeId>,
    /// A random number that marks the claimed notices.
    pub(crate) claim: i64,
    pub(crate) now: Timestamp,
    /// When the claim lapses, in case this server is lost.
    pub(crate) until: Timestamp,
}

impl Store {
    pub(crate) async fn due_notices(&self, is_push: bool, now: Timestamp, limit: usize) -> Result<Vec<NoticeId>> {
        let sql = "SELECT id FROM notices WHERE is_push = $1 AND due_at <= $2 ORDER BY due_at LIMIT $3";
        self.all(sql, &args![is_push, now, limit]).await
    }

    /// The notices that a stored step has claimed.
    pub(crate) async fn claimed_notices(&self, step: &OutboxStep) -> Result<Vec<Notice>> {
        let sql = "SELECT id, player, body, attempts, claim FROM notices WHERE id IN $ids ORDER BY id";
        let mut notices: Vec<Notice> = self.connection().await?.for_ids(sql, &step.wanted).await?;
        notices.retain(|notice| notice.claim == Some(step.claim));
        Ok(notices)
    }

    /// The newest notice that has `count` newer ones, if there are so many.
    pub(crate) async fn notice_behind(&self, count: usize) -> Result<Option<NoticeId>> {
        self.first("SELECT id FROM notices ORDER BY id DESC LIMIT 1 OFFSET $1", &args![count]).await
    }

    /// The oldest notices, up to `last`.
    pub(crate) async fn notices_up_to(&self, last: NoticeId, limit: usize) -> Result<Vec<NoticeId>> {
        self.all("SELECT id FROM notices WHERE id <= $1 ORDER BY id LIMIT $2", &args![last, limit]).await
    }
}

/// Adds notices. A player who has 32 push messages waiting gets no more, so that nobody holds up those of others.
pub(in crate::store) fn add<'a>(inserts: Inserts<'a>, notices: impl IntoIterator<Item = &'a NewNotice>) -> Inserts<'a> {
    let sql = "INSERT INTO notices (id, is_push, player, body, due_at)
        SELECT * FROM ($rows(id, is_push, about, body, due_at)) AS new
        WHERE NOT is_push OR (SELECT player FROM push_subscriptions WHERE player = about LIMIT 1) IS NOT NULL
            AND (SELECT count(*) FROM notices WHERE player = about AND notices.is_push = TRUE) < 32";
    inserts.and(sql, notices.into_iter().map(|new| args![new.id, new.is_push, new.player, &new.body, new.at]))
}

pub(in crate::store) async fn take_step(connection: &mut Connection, step: &OutboxStep) -> Result<()> {
    let done: Vec<_> = step.ended.iter().filter(|(_, retry)| retry.is_none()).map(|&(id, _)| id).collect();
    if !done.is_empty() {
        delete(connection, &done).await?;
    }
    let retries: Vec<_> = step.ended.iter().filter_map(|&(id, retry)| Some(args![id, retry?])).collect();
    let sql = "UPDATE notices SET due_at = retry_at FROM ($rows(notice, retry_at)) AS new
        WHERE id = notice AND $id_among_rows";
    connection.run_rows(sql, &retries).await?;
    let claims: Vec<_> = step.wanted.iter().map(|&id| args![id, step.claim, step.now, step.until]).collect();
    let sql = "UPDATE notices SET due_at = lapses_at, claim = mark, attempts = attempts + 1
        FROM ($rows(notice, mark, claimed_at, lapses_at)) AS new
        WHERE id = notice AND $id_among_rows AND due_at $no_number_index <= claimed_at";
    connection.run_rows(sql, &claims).await
}

pub(in crate::store) async fn delete(connection: &mut Connection, ids: &[NoticeId]) -> Result<()> {
    connection.for_ids::<Row>("DELETE FROM notices WHERE id IN $ids", ids).await.map(drop)
}
