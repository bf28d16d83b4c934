//! The daily cap on games against one opponent, where the guests of one address count as one.

use std::collections::{BTreeSet, HashMap};

use crate::engine::ratings::{GAMES_PER_OPPONENT, RatedGame, Unrated};
use crate::engine::{GameId, PlayerId, Timestamp};
use crate::store::connection::{Arg, Connection, Row, args};
use crate::store::{Result, Store};

/// The keyed hash of a guest's address.
pub(crate) type AddressKey = [u8; 16];

/// What the daily cap on rated games counts by: a player, and their opponent's id or a guest opponent's hashed address.
type Pair = (PlayerId, Vec<u8>);

const OF_FINISHED_GAMES: &str =
    "WHERE (SELECT id FROM games WHERE id = game AND status $no_index <> 'finished') IS NULL";

fn day_of(time: Timestamp) -> i64 {
    time.0.div_euclid(24 * 3_600_000)
}

/// Lists each player of a game with each opponent, as the daily cap counts them.
async fn pairs(connection: &mut Connection, game: GameId, players: &[PlayerId]) -> Result<BTreeSet<Pair>> {
    let sql = "SELECT player, address FROM guest_seats WHERE game = $1";
    let mut addresses = HashMap::<PlayerId, Vec<u8>>::new();
    for row in connection.all::<Row>(sql, &args![game]).await? {
        addresses.insert(row.get("player")?, row.get("address")?);
    }
    let mut pairs = BTreeSet::new();
    for &player in players {
        for other in players.iter().filter(|&&other| other != player) {
            let keys = [other.0.as_bytes().to_vec()].into_iter().chain(addresses.get(other).cloned());
            pairs.extend(keys.map(|key| (player, key)));
        }
    }
    Ok(pairs)
}

fn rows(pairs: &BTreeSet<Pair>, at: Timestamp, is_rated: bool) -> Vec<[Arg<'_>; 4]> {
    pairs.iter().map(|(player, opponent)| args![day_of(at), *player, opponent, is_rated]).collect()
}

async fn is_any_at_cap(connection: &mut Connection, rows: &[[Arg<'_>; 4]]) -> Result<bool> {
    let sql = "SELECT games FROM ($rows(day, player, opponent, is_rated)) AS pairs $then_join opponents AS stored
        WHERE stored.day = pairs.day AND stored.player = pairs.player AND stored.opponent = pairs.opponent
            AND stored.is_rated = pairs.is_rated";
    Ok(connection.all_for_rows::<i64, 4>(sql, rows).await?.iter().any(|&games| games >= GAMES_PER_OPPONENT))
}

/// Adds a game to each of these counts, unless one of them is at the daily cap. Says whether it did.
async fn count(connection: &mut Connection, rows: &[[Arg<'_>; 4]]) -> Result<bool> {
    if is_any_at_cap(connection, rows).await? {
        return Ok(false);
    }
    let sql =
        "INSERT INTO opponents (day, player, opponent, is_rated, games) SELECT *, 1 FROM ($rows) AS pairs WHERE TRUE
               ON CONFLICT (day, player, opponent, is_rated) DO UPDATE SET games = opponents.games + 1";
    connection.run_rows(sql, rows).await.map(|()| true)
}

/// Counts a game that begins towards the daily cap, or marks it as unrated. If that waited for the finish, a player who
/// was losing could void the game by reaching the cap at another table.
pub(in crate::store) async fn count_at_start(
    connection: &mut Connection,
    game: GameId,
    players: &[PlayerId],
    at: Timestamp,
) -> Result<()> {
    let pairs = pairs(connection, game, players).await?;
    if !count(connection, &rows(&pairs, at, true)).await? {
        connection.run("UPDATE games SET unrated = $2 WHERE id = $1", &args![game, Unrated::DailyCap]).await?;
    }
    Ok(())
}

/// Whether a finished game is past the daily cap. One that rates nobody gives back its place among the day's rated
/// games. If it earns entries, it takes a place in a count of its own.
pub(super) async fn settle(connection: &mut Connection, game: &RatedGame, has_entries: bool) -> Result<bool> {
    if connection.exists("FROM games WHERE id = $1 AND unrated IS NOT NULL", &args![game.id]).await? {
        return Ok(true);
    }
    if !game.is_capped || !game.places.is_empty() {
        return Ok(false);
    }
    let pairs = pairs(connection, game.id, &game.left_out).await?;
    let sql = "UPDATE opponents SET games = games - 1
        WHERE (day, player, opponent, is_rated) IN (SELECT * FROM ($rows) AS pairs) AND games > 0";
    connection.run_rows(sql, &rows(&pairs, game.dealt_at, true)).await?;
    Ok(has_entries && !count(connection, &rows(&pairs, game.at, false)).await?)
}

pub(in crate::store) async fn forget(connection: &mut Connection, now: Timestamp) -> Result<()> {
    for table in ["guest_seats", "barred_players"] {
        connection.run(&format!("DELETE FROM {table} {OF_FINISHED_GAMES}"), &[]).await?;
    }
    connection.run("DELETE FROM opponents WHERE day < $1", &args![day_of(now)]).await.map(drop)
}

impl Store {
    /// Whether a game among these players would be past the daily cap on rated games if it began `now`.
    pub(crate) async fn would_pass_cap(&self, game: GameId, players: &[PlayerId], now: Timestamp) -> Result<bool> {
        let mut connection = self.connection().await?;
        let pairs = pairs(&mut connection, game, players).await?;
        is_any_at_cap(&mut connection, &rows(&pairs, now, true)).await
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
