//! Packs, and finding them.

pub(super) mod changes;
pub(super) mod levels;

use super::connection::{Arg, args, past_prefix};
use super::{Result, Store};
use crate::engine::{PlayerId, Timestamp};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pack {
    pub(crate) id: String,
    pub(crate) kind: String,
    pub(crate) name: String,
    pub(crate) author: Option<String>,
    pub(crate) level_count: u32,
    /// `None` for a built-in pack, and once its uploader is erased.
    pub(crate) uploader: Option<PlayerId>,
    pub(crate) created_at: Timestamp,
    /// Its uploader is banned, or is being purged.
    pub(crate) hidden: bool,
}

impl Pack {
    /// What the id of a built-in pack has after its kind.
    pub(crate) const BUILT_IN_SUFFIX: &str = "-starter";

    pub(crate) fn is_built_in(id: &str) -> bool {
        id.ends_with(Self::BUILT_IN_SUFFIX)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PackFilter {
    pub(crate) kind: Option<&'static str>,
    pub(crate) uploader: Option<PlayerId>,
    /// What the name starts with, case-folded.
    pub(crate) name: Option<String>,
    pub(crate) with_hidden: bool,
    pub(crate) newest_first: bool,
}

type PackRow = (String, String, String, Option<String>, i64, Option<PlayerId>, i64, bool);
const SELECT_PACKS: &str = "SELECT id, kind, name, author, level_count, uploader, created_at, hidden FROM packs";

fn pack_of((id, kind, name, author, level_count, uploader, created_at, hidden): PackRow) -> Pack {
    Pack {
        id,
        kind,
        name,
        author,
        level_count: level_count as u32,
        uploader,
        created_at: Timestamp(created_at),
        hidden,
    }
}

impl Store {
    pub(crate) async fn pack(&self, id: &str) -> Result<Option<Pack>> {
        Ok(self.connection().await?.first(&format!("{SELECT_PACKS} WHERE id = $1"), &args![id]).await?.map(pack_of))
    }

    /// The packs that follow the one with this time and id.
    pub(crate) async fn packs(
        &self,
        filter: &PackFilter,
        last: Option<(Timestamp, &str)>,
        limit: usize,
    ) -> Result<Vec<Pack>> {
        let (beyond, order, start) = if filter.newest_first { ("<", "DESC", i64::MAX) } else { (">", "ASC", i64::MIN) };
        let ((time, id), past) = (last.unwrap_or((Timestamp(start), "")), filter.name.as_deref().map(past_prefix));
        let mut args = args![time, id, limit, filter.with_hidden].to_vec();
        let mut sql = format!("{SELECT_PACKS} WHERE (created_at, id) {beyond} ($1, $2) AND (NOT hidden OR $4)");
        for (comparison, value) in [
            ("kind =", filter.kind.map(Arg::from)),
            ("uploader =", filter.uploader.map(Arg::from)),
            ("name_key >=", filter.name.as_ref().map(Arg::from)),
            ("name_key <", past.as_ref().map(Arg::from)),
        ] {
            if let Some(value) = value {
                args.push(value);
                sql += &format!(" AND {comparison} ${}", args.len());
            }
        }
        sql += &format!(" ORDER BY created_at {order}, id {order} LIMIT $3");
        Ok(self.connection().await?.all(&sql, &args).await?.into_iter().map(pack_of).collect())
    }

    /// The ids of packs that an earlier release stored, and that no search by name finds yet.
    pub(crate) async fn packs_without_keys(&self, limit: usize) -> Result<Vec<String>> {
        self.connection().await?.column("SELECT id FROM packs WHERE name_key IS NULL LIMIT $1", &args![limit]).await
    }
}
