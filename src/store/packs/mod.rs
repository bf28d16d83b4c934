//! Packs, and finding them.

pub(super) mod changes;
pub(super) mod levels;

use super::connection::{Arg, args, from_row, past_prefix};
use super::{Result, Store};
use crate::engine::Timestamp;
use crate::model::{Pack, PackFilter};

const SELECT_PACKS: &str = "SELECT id, kind, name, author, level_count, uploader, created_at, hidden FROM packs";

from_row!(Pack { id, kind, name, author, level_count, uploader, created_at, hidden });

impl Store {
    pub(crate) async fn pack(&self, id: &str) -> Result<Option<Pack>> {
        self.first(&format!("{SELECT_PACKS} WHERE id = $1"), &args![id]).await
    }

    /// Lists the packs that pass the filter, after the one with the time and id in `last`.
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
        self.all(&sql, &args).await
    }
}
