//! The daily cap on games against one opponent, where the guests of one address count as one.

use std::collections::{BTreeSet, HashMap};

use crate::engine::ratings::{GAMES_PER_OPPONENT, RatedGame};
use crate::engine::{GameId, PlayerId, Timestamp};
use crate::store::connection::{Arg, Connection, Row, args};
use crate::store::{Result, Store};

/// The keyed hash of a guest's address.
pub(crate) type AddressKey = [u8; 16];

/// What the daily cap on rated games counts by: a player, their opponent's id (or a guest opponent's hashed address),
/// and whether the game rates both.
type Pair = (PlayerId, Vec<u8>, bool);

const OF_FINISHED_GAMES: &str =
    "WHERE (SELECT id FROM games WHERE id = game AND status $no_index <> 'finished') IS NULL";

fn day_of(time: Timestamp) -> i64 {
    time.0.div_euclid(24 * 3_600_000)
}

/// Lists each player of a game with each opponent, as the daily cap counts them. Games with a player who is `left_out`
/// have a cap of their own: both sides may earn entries, and a resignation may end the game for the others.
async fn pairs(
    connection: &mut Connection,
    game: GameId,
    rated: &[PlayerId],
    left_out: &[PlayerId],
) -> Result<BTreeSet<Pair>> {
    let sql = "SELECT player, address FROM guest_seats WHERE game = $1";
    let mut addresses = HashMap::<PlayerId, Vec<u8>>::new();
    for row in connection.all::<Row>(sql, &args![game]).await? {
        addresses.insert(row.get("player")?, row.get("address")?);
    }
    let (mut pairs, all) = (BTreeSet::new(), [rated, left_out].concat());
    for &player in &all {
        for other in all.iter().filter(|&&other| other != player) {
            let is_rated = rated.contains(&player) && rated.contains(other);
            let keys = [other.0.as_bytes().to_vec()].into_iter().chain(addresses.get(other).cloned());
            pairs.extend(keys.map(|key| (player, key, is_rated)));
        }
    }
    Ok(pairs)
}

fn rows(pairs: &BTreeSet<Pair>, at: Timestamp) -> Vec<[Arg<'_>; 4]> {
    pairs.iter().map(|(player, opponent, is_rated)| args![day_of(at), *player, opponent, *is_rated]).collect()
}

async fn is_any_at_cap(connection: &mut Connection, rows: &[[Arg<'_>; 4]]) -> Result<bool> {
    let sql = "SELECT games FROM ($rows(day, player, opponent, is_rated)) AS pairs $then_join opponents AS stored
        WHERE stored.day = pairs.day AND stored.player = pairs.player AND stored.opponent = pairs.opponent
            AND stored.is_rated = pairs.is_rated";
    Ok(connection.all_for_rows::<i64, 4>(sql, rows).await?.iter().any(|&games| games >= GAMES_PER_OPPONENT))
}

/// Counts a finished game towards the daily cap, unless it would pass the cap for any seat. Says whether it counted.
pub(super) async fn count(connection: &mut Connection, game: &RatedGame, has_entries: bool) -> Result<bool> {
    let rated: Vec<_> = game.places.iter().map(|&(player, _)| player).collect();
    let pairs =
        pairs(connection, game.id, &rated, if has_entries || !rated.is_empty() { &game.left_out } else { &[] }).await?;
    let rows = rows(&pairs, game.at);
    if is_any_at_cap(connection, &rows).await? {
        return Ok(false);
    }
    let sql =
        "INSERT INTO opponents (day, player, opponent, is_rated, games) SELECT *, 1 FROM ($rows) AS pairs WHERE TRUE
               ON CONFLICT (day, player, opponent, is_rated) DO UPDATE SET games = opponents.games + 1";
    connection.run_rows(sql, &rows).await.map(|()| true)
}

pub(in crate::store) async fn forget(connection: &mut Connection, now: Timestamp) -> Result<()> {
    for table in ["guest_seats", "barred_players"] {
        connection.run(&format!("DELETE FROM {table} {OF_FINISHED_GAMES}"), &[]).await?;
    }
    connection.run("DELETE FROM opponents WHERE day < $1", &args![day_of(now)]).await.map(drop)
}

impl Store {
    /// Whether a game among these players would be past the daily cap on rated games if it finished `now`.
    pub(crate) async fn would_pass_cap(&self, game: GameId, players: &[PlayerId], now: Timestamp) -> Result<bool> {
        let mut connection = self.connection().await?;
        let pairs = pairs(&mut connection, game, players, &[]).await?;
        is_any_at_cap(&mut connection, &rows(&pairs, now)).await
    }

    /// Whether the daily cap has any rows of finished games or past days to delete.
    pub(in crate::store) async fn has_opponents_to_forget(&self, now: Timestamp) -> Result<bool> {
        let from = format!(
            "FROM opponents WHERE day < $1 UNION ALL SELECT 1 FROM guest_seats {OF_FINISHED_GAMES}
             UNION ALL SELECT 1 FROM barred_players {OF_FINISHED_GAMES}"
        );
        self.exists(&from, &args![day_of(now)]).await
    }
}
