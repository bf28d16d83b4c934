//! The list of the admin's acts, of which only the newest are kept.

use super::connection::{Connection, args, from_row};
use super::{Result, Store};
use crate::engine::ActId;

const KEPT_ACTS: usize = 10_000;

#[derive(Clone, Debug)]
pub(crate) struct AdminAct {
    pub(crate) id: ActId,
    pub(crate) act: String,
    /// The ids of the first few things that were acted on.
    pub(crate) subjects: Vec<String>,
    pub(crate) subject_count: usize,
}

from_row!(AdminAct { id, act, subject_count } |row| {
    subjects: row.get::<String>("subjects")?.lines().map(String::from).collect(),
});

impl Store {
    /// The acts before this one, newest first.
    pub(crate) async fn admin_acts(&self, before: ActId, limit: usize) -> Result<Vec<AdminAct>> {
        let sql = "SELECT id, act, subjects, subject_count FROM admin_acts WHERE id < $1 ORDER BY id DESC LIMIT $2";
        self.all(sql, &args![before, limit]).await
    }
}

pub(super) async fn add(connection: &mut Connection, act: &AdminAct) -> Result<()> {
    let sql = "INSERT INTO admin_acts (id, act, subjects, subject_count) VALUES ($1, $2, $3, $4)";
    connection.run(sql, &args![act.id, &act.act, act.subjects.join("\n"), act.subject_count]).await?;
    let sql = "DELETE FROM admin_acts WHERE id <= (SELECT id FROM admin_acts ORDER BY id DESC LIMIT 1 OFFSET $1)";
    connection.run(sql, &args![KEPT_ACTS]).await.map(drop)
}
