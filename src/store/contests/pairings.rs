//! The games of round robins: who has met whom, and who may meet next.

use std::collections::HashMap;

use crate::engine::contests::round_robin::{self, NeverBegun, Pair};
use crate::engine::{Finish, GameId, PlayerId, Status};
use crate::store::connection::{Connection, Row, args, from_row};
use crate::store::{Result, Store};

/// A game of a round robin that has begun.
pub(crate) struct Pairing {
    pub(crate) game: GameId,
    pub(crate) seats: Pair,
    pub(crate) status: Status,
    /// The points of the first seat; `None` unless the game counts.
    pub(crate) points: Option<i64>,
}

from_row!(Pairing { game, status, points } |row| { seats: seats_in(row)? });

fn seats_in(row: &Row) -> Result<Pair> {
    Ok([row.get("first_seat")?, row.get("second_seat")?])
}

const PAIRING: &str = "game, first_seat, second_seat, status, CASE WHEN NOT struck THEN points END AS points";

/// The condition that player `$2` has games left against the entrant `player`, in the contest `$1`.
const STILL_TO_MEET: &str = "series = $1 AND player <> $2 AND (SELECT 2 * deals FROM contests WHERE contests.id = $1) >
    (SELECT count(*) FROM pairings WHERE pairings.contest = $1 AND first_seat = $2 AND second_seat = player) +
    (SELECT count(*) FROM pairings WHERE pairings.contest = $1 AND first_seat = player AND second_seat = $2)";

impl Store {
    /// The player's waiting table or game under way in a round robin.
    pub(crate) async fn unfinished_game(&self, contest: &str, player: PlayerId) -> Result<Option<GameId>> {
        unfinished_game(&mut self.connection().await?, contest, player).await
    }

    pub(crate) async fn table_of_opponent(&self, contest: &str, player: PlayerId) -> Result<Option<GameId>> {
        table_of_opponent(&mut self.connection().await?, contest, player).await
    }

    /// Whether the player has games left against an entrant who is neither banned nor erased.
    pub(crate) async fn has_opponents_left(&self, contest: &str, player: PlayerId) -> Result<bool> {
        let from = format!(
            "FROM contest_entrants WHERE {STILL_TO_MEET}
             AND (SELECT NOT banned AND name_key IS NOT NULL FROM players WHERE players.id = player)"
        );
        self.exists(&from, &args![contest, player]).await
    }

    /// The seats that the schedule gives to the next game of these two entrants.
    pub(crate) async fn next_seats(&self, contest: &str, pair @ [one, other]: Pair) -> Result<Pair> {
        let connection = &mut self.connection().await?;
        let begun = [begun(connection, contest, pair).await?, begun(connection, contest, [other, one]).await?];
        Ok(round_robin::next_seats(pair, begun))
    }

    /// A round robin's games after `after`, oldest first.
    pub(crate) async fn pairings(&self, contest: &str, after: GameId, limit: usize) -> Result<Vec<Pairing>> {
        let sql = format!(
            "SELECT {PAIRING} FROM games $then_join pairings WHERE games.contest = $1 AND id > $2 AND game = id ORDER BY id LIMIT $3"
        );
        self.all(&sql, &args![contest, after, limit]).await
    }

    pub(crate) async fn pairings_of(&self, contest: &str, player: PlayerId) -> Result<Vec<Pairing>> {
        let in_seat = |seat| {
            format!(
                "SELECT {PAIRING} FROM pairings $then_join games WHERE pairings.contest = $1 AND {seat} = $2 AND id = game"
            )
        };
        let sql = format!("{} UNION ALL {} ORDER BY game", in_seat("first_seat"), in_seat("second_seat"));
        self.all(&sql, &args![contest, player]).await
    }

    /// The games that one of `firsts` has begun in the first seat, against one of `seconds`. Neither list is empty.
    pub(crate) async fn pairings_with_seats(
        &self,
        contest: &str,
        firsts: &[PlayerId],
        seconds: &[PlayerId],
    ) -> Result<Vec<Pairing>> {
        let marks = Vec::from_iter((2..).take(firsts.len() + seconds.len()).map(|number| format!("${number}")));
        let (first_marks, second_marks) = marks.split_at(firsts.len());
        let sql = format!(
            "SELECT {PAIRING} FROM pairings $then_join games
             WHERE pairings.contest = $1 AND first_seat IN ({}) AND second_seat IN ({}) AND id = game",
            first_marks.join(", "),
            second_marks.join(", ")
        );
        let players = firsts.iter().chain(seconds).map(|&player| player.into());
        self.all(&sql, &Vec::from_iter(args![contest].into_iter().chain(players))).await
    }

    pub(crate) async fn never_begun(&self, contest: &str) -> Result<Vec<NeverBegun>> {
        never_begun(&mut self.connection().await?, contest).await
    }

    pub(crate) async fn walkovers(&self, contest: &str) -> Result<Vec<Finish>> {
        walkovers(&mut self.connection().await?, contest).await
    }
}

async fn unfinished_game(connection: &mut Connection, contest: &str, player: PlayerId) -> Result<Option<GameId>> {
    let sql = "SELECT game FROM seats WHERE player = $2 AND status IN ('waiting', 'active')
               AND (SELECT contest FROM games WHERE id = game) = $1 LIMIT 1";
    connection.first(sql, &args![contest, player]).await
}

/// The table that has waited longest among those of the entrants whom the player still has to meet.
async fn table_of_opponent(connection: &mut Connection, contest: &str, player: PlayerId) -> Result<Option<GameId>> {
    let sql = format!(
        "SELECT id FROM games WHERE contest = $1 AND status <> 'finished' AND status $no_index = 'waiting'
         AND (SELECT TRUE FROM contest_entrants WHERE player = creator AND {STILL_TO_MEET}) ORDER BY created_at LIMIT 1"
    );
    connection.first(&sql, &args![contest, player]).await
}

async fn begun(connection: &mut Connection, contest: &str, [first, second]: Pair) -> Result<u32> {
    let sql = "SELECT count(*) FROM pairings WHERE contest = $1 AND first_seat = $2 AND second_seat = $3";
    Ok(connection.first(sql, &args![contest, first, second]).await?.unwrap_or(0))
}

/// Whether an entrant may open a table and wait: they have no game, and nobody waits whom they could meet.
pub(super) async fn may_wait(connection: &mut Connection, contest: &str, player: PlayerId) -> Result<bool> {
    Ok(unfinished_game(connection, contest, player).await?.is_none()
        && table_of_opponent(connection, contest, player).await?.is_none())
}

/// The start of a round robin's game, by an entrant who joins another's table.
#[derive(Clone, Debug)]
pub(crate) struct NewPairing {
    pub(crate) contest: String,
    pub(crate) seats: Pair,
    pub(crate) joiner: PlayerId,
}

impl NewPairing {
    /// Whether the contest is still open, both are on its list, the joiner has no game, and this one is yet to be played.
    pub(in crate::store) async fn is_possible(&self, connection: &mut Connection) -> Result<bool> {
        let &Self { ref contest, seats: [first, second], joiner } = self;
        let from = "FROM contests WHERE id = $1 AND stage $no_index = 'open' AND deals > $4
                    AND (SELECT count(*) FROM contest_entrants WHERE series = $1 AND player IN ($2, $3)) = 2";
        let begun = begun(connection, contest, self.seats).await?;
        Ok(connection.exists(from, &args![contest, first, second, begun]).await?
            && unfinished_game(connection, contest, joiner).await?.is_none())
    }

    pub(in crate::store) async fn insert(&self, connection: &mut Connection, game: GameId) -> Result<()> {
        let sql = "INSERT INTO pairings (game, contest, first_seat, second_seat) VALUES ($1, $2, $3, $4)";
        connection.run(sql, &args![game, &self.contest, self.seats[0], self.seats[1]]).await.map(drop)
    }
}

async fn never_begun(connection: &mut Connection, contest: &str) -> Result<Vec<NeverBegun>> {
    let sql = "SELECT deals FROM contests WHERE id = $1 AND format = 'round_robin'";
    let Some(deals) = connection.first(sql, &args![contest]).await? else { return Ok(Vec::new()) };
    let entrants = connection.all(super::ENTRANTS, &args![contest]).await?;
    let sql = "SELECT first_seat, second_seat, count(*) AS games FROM pairings WHERE contest = $1 GROUP BY first_seat, second_seat";
    let rows: Vec<Row> = connection.all(sql, &args![contest]).await?;
    let begun: Result<HashMap<_, _>> = rows.iter().map(|row| Ok((seats_in(row)?, row.get("games")?))).collect();
    Ok(round_robin::never_begun(&entrants, deals, &begun?))
}

pub(super) async fn walkovers(connection: &mut Connection, contest: &str) -> Result<Vec<Finish>> {
    let kind = connection.first("SELECT kind FROM contests WHERE id = $1", &args![contest]).await?;
    Ok(Finish::of_walkovers(kind.unwrap_or_default(), contest, &never_begun(connection, contest).await?))
}
