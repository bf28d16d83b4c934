//! The list of the admin's acts. It stores only ids, and looks names up as it is read, so an erased name is in none.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Page, Result, cursor};
use crate::engine::{ActId, PlayerId, Timestamp, time_of};
use crate::limits::{self, costs};
use crate::store::{AdminAct, Store, Write};

/// How many subjects of one act are stored, so that a bulk action takes no more room than a few others.
const KEPT_SUBJECTS: usize = 10;

#[derive(Serialize, ToSchema)]
#[schema(as = AdminAct)]
pub(crate) struct ActView {
    at: Timestamp,
    /// What the admin did, in the words of the server's log.
    #[schema(examples("ban player"))]
    act: String,
    /// How many players or other things it was done to.
    count: usize,
    /// The first ten of those.
    subjects: Vec<Subject>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = AdminActSubject)]
struct Subject {
    /// The id of a player, a game, a pack, a contest or a kind, or a kind's id with the path of its file.
    id: String,
    /// A player's present name. It is null for an erased player, and for anything else.
    name: Option<String>,
}

pub(crate) struct AdminActs {
    pub(super) store: Store,
}

impl AdminActs {
    /// Logs and stores an act that has succeeded. A failure to store it is only logged, since the act stands.
    pub(crate) async fn record(&self, act: &str, mut subjects: Vec<String>) {
        subjects.iter().for_each(|subject| tracing::info!(act, subject, "admin"));
        let subject_count = subjects.len();
        subjects.truncate(KEPT_SUBJECTS);
        let stored = AdminAct { id: ActId::generate(), act: act.into(), subjects, subject_count };
        if subject_count > 0
            && let Err(error) = self.store.write(Write::AdminAct(stored)).await
        {
            tracing::warn!(%error, "the admin's act is missing from the list of acts");
        }
    }

    /// A page of the acts, newest first.
    pub(crate) async fn list(&self, cursor: Option<&str>, limit: usize) -> Result<Page<ActView>> {
        let before = cursor::read("acts", cursor)?.unwrap_or(ActId::from_u128(u128::MAX));
        limits::reserve_and_offload(limit * costs::ITEM).await?;
        let acts = self.store.admin_acts(before, limit + 1).await?;
        let ids: Vec<PlayerId> = acts.iter().flat_map(|act| &act.subjects).filter_map(|id| id.parse().ok()).collect();
        let names = self.store.player_names(&ids).await?;
        let subject = |id: String| Subject { name: id.parse().ok().and_then(|id| names.get(&id).cloned()), id };
        Ok(Page::cut(acts, limit, |last| cursor::write("acts", &last.id)).map(|stored| ActView {
            at: time_of(stored.id),
            act: stored.act,
            count: stored.subject_count,
            subjects: stored.subjects.into_iter().map(subject).collect(),
        }))
    }
}
