//! Players: their names and bans.

pub(super) mod erasure;
pub(super) mod identities;
pub(super) mod search;
pub(super) mod sessions;
pub(super) mod skeletons;

use std::collections::HashMap;

use super::connection::{Connection, Row, args, from_row};
use super::ranks::updates;
use super::{Result, Store, StoreError};
use crate::engine::PlayerId;
use crate::engine::look_alike::skeleton;
use crate::model::{Erasure, Name, Player, PlayerChange, PlayerEdit, Session};
use skeletons::Skeleton;

impl Store {
    /// The names of those of these players who are not erased.
    pub(crate) async fn player_names(&self, ids: &[PlayerId]) -> Result<HashMap<PlayerId, String>> {
        let mut names = HashMap::new();
        for some in ids.chunks(512) {
            let players = read(&mut self.connection().await?, some).await?.into_iter();
            names.extend(players.filter(|player| !player.has_left()).map(|player| (player.id, player.name.shown)));
        }
        Ok(names)
    }
}

from_row!(Player { id, bot, banned, name_locked, signed_in, made_by_admin, keeps_attempts } |row| {
    name: Name { shown: row.get("name")?, key: row.get::<Option<_>>("name_key")?.unwrap_or_default() },
    sessions: [session(row, "id", "first_token", "first_next")?, session(row, "session", "token", "next")?]
        .into_iter()
        .flatten()
        .collect(),
});

/// Reads a session from the columns with these names, unless they are null.
fn session(row: &Row, id: &str, token: &str, next_token: &str) -> Result<Option<Session>> {
    let Some(token) = row.get(token)? else { return Ok(None) };
    Ok(Some(Session { id: row.get(id)?, token, next_token: row.get(next_token)? }))
}

/// Reads players with their sessions, in the order of their ids.
pub(crate) async fn read(connection: &mut Connection, ids: &[PlayerId]) -> Result<Vec<Player>> {
    let sql = "SELECT id, name, name_key, bot, banned, name_locked, signed_in, made_by_admin, keeps_attempts,
            players.token_hash AS first_token, players.next_token_hash AS first_next,
            session, sessions.token_hash AS token, sessions.next_token_hash AS next
        FROM players LEFT JOIN sessions ON player = id WHERE id IN $ids";
    // A player has one row for each later session, which ends that row's list.
    let mut players: Vec<Player> = connection.for_ids(sql, ids).await?;
    players.sort_unstable_by_key(|row| (row.id, row.sessions.last().map(|session| session.id)));
    players.dedup_by(|row, player| {
        let is_same = row.id == player.id;
        player.sessions.extend(is_same.then(|| row.sessions.pop()).flatten());
        is_same
    });
    Ok(players)
}

/// Selects the players among these who are banned or erased.
pub(super) async fn gone_among(connection: &mut Connection, players: &[PlayerId]) -> Result<Vec<PlayerId>> {
    let sql = "SELECT id FROM ($rows(player)) AS wanted $then_join players WHERE id = player AND (banned OR name_key $no_index IS NULL)";
    let rows: Vec<_> = players.iter().map(|&player| args![player]).collect();
    connection.all_for_rows(sql, &rows).await
}

pub(crate) async fn create(connection: &mut Connection, player: &Player) -> Result<()> {
    if create_all(connection, &[player]).await?.is_empty() { Err(StoreError::NameTaken) } else { Ok(()) }
}

/// Stores new players, and gives their ids. A player whose name is taken, or looks like a stored one, is left out.
pub(super) async fn create_all(connection: &mut Connection, players: &[&Player]) -> Result<Vec<PlayerId>> {
    let sql = "INSERT INTO players (id, name, name_key, name_skeleton, name_is_ascii, bot, token_hash, name_locked, made_by_admin)
        SELECT * FROM ($rows(id, name, key, skeleton, is_ascii, bot, token, name_locked, made_by_admin)) AS new
        WHERE (SELECT id FROM players
            WHERE name_key IS NOT NULL AND name_skeleton = skeleton AND name_is_ascii IN (FALSE, NOT is_ascii) LIMIT 1) IS NULL
        ON CONFLICT DO NOTHING RETURNING id";
    let mut rows = Vec::new();
    for &&Player { id, name: Name { ref shown, ref key }, bot, ref sessions, name_locked, made_by_admin, .. } in players
    {
        let token = sessions.first().map(|first| &first.token);
        rows.push(args![id, shown, key, skeleton(shown), shown.is_ascii(), bot, token, name_locked, made_by_admin]);
    }
    connection.all_for_rows(sql, &rows).await
}

/// Deletes a player who was created for a write that was then refused.
pub(super) async fn delete_unused(connection: &mut Connection, id: PlayerId) -> Result<()> {
    connection.run("DELETE FROM players WHERE id = $1", &args![id]).await.map(drop)
}

pub(super) async fn change(connection: &mut Connection, id: PlayerId, change: &PlayerChange) -> Result<()> {
    // The admin can still purge what an earlier erasure has kept.
    let from = "FROM players WHERE id = $1 AND (name_key IS NOT NULL
                OR $2 AND keeps_attempts AND (SELECT player FROM ranks WHERE player = $1 LIMIT 1) IS NOT NULL)";
    if !connection.exists(from, &args![id, matches!(change, PlayerChange::Erase(Erasure::Total))]).await? {
        return Err(StoreError::Missing);
    }
    match change {
        PlayerChange::Edit(fields) => edit(connection, id, fields).await?,
        PlayerChange::Session(change) => sessions::change(connection, id, change).await?,
        PlayerChange::Attach(identity, session) => {
            identities::attach_to_guest(connection, id, identity).await?;
            sessions::open(connection, id, session).await?;
        }
        PlayerChange::Erase(extent) => erasure::begin(connection, id, *extent).await?,
    }
    if change.changes_listings() { updates::begin(connection, id).await } else { Ok(()) }
}

async fn edit(connection: &mut Connection, id: PlayerId, edit: &PlayerEdit) -> Result<()> {
    if let Some(name) = &edit.name {
        rename(connection, id, name).await?;
    }
    let sql = "UPDATE players SET banned = coalesce($2, banned), bot = coalesce($3, bot), name_locked = coalesce($4, name_locked)
               WHERE id = $1";
    connection.run(sql, &args![id, edit.banned, edit.bot, edit.name_locked]).await?;
    if let Some(banned) = edit.banned {
        connection.run("UPDATE packs SET hidden = $2 WHERE uploader = $1", &args![id, banned]).await?;
    }
    if edit.banned == Some(true) {
        erasure::add_pending(connection, id, false).await?;
    }
    Ok(())
}

async fn rename(connection: &mut Connection, id: PlayerId, name: &Name) -> Result<()> {
    let skeleton = Skeleton::of(id, name.shown.clone());
    let sql = "SELECT id, name_skeleton FROM players WHERE name_key = $1";
    match connection.first::<Row>(sql, &args![&name.key]).await? {
        Some(holder) if id != holder.get("id")? => return Err(StoreError::NameTaken),
        // A change of case makes the name no more like another than it is already.
        Some(own) if own.get::<Option<String>>("name_skeleton")?.as_deref() == Some(skeleton.text()) => {}
        _ => skeleton.check_free(connection).await?,
    }
    let sql = "UPDATE players SET name = $2, name_key = $3 WHERE id = $1";
    connection.run(sql, &args![id, &name.shown, &name.key]).await?;
    skeletons::put(connection, &[skeleton]).await
}
