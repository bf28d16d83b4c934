//! What a write to a game changes outside that game.

use super::notes::{self, NewNote};
use super::plans::{self, Plan};
use super::seating::{self, MatchKey};
use crate::engine::ratings::{self, RatedGame, Unrated};
use crate::engine::{BoardId, Finish, GameId, PlayerId, Timestamp};
use crate::model::Player;
use crate::store::connection::{Connection, Inserts, args};
use crate::store::notices::outbox;
use crate::store::{AddressKey, NewNotice, NewPairing, Result, packs, ranks};

#[derive(Clone, Debug)]
pub(crate) enum Effect {
    /// Creates a player in the transaction of the game's write, so that a refused write leaves no player behind.
    NewPlayer(Box<Player>),
    /// Adds the game to this player's list of games.
    Seat(PlayerId),
    /// Removes the game from this player's list of games.
    FreeSeat(PlayerId),
    /// Records the address from which a guest took their seat, for the daily cap on rated games.
    GuestSeat(PlayerId, AddressKey),
    /// Counts a game that begins among these players towards the daily cap on rated games.
    CountOpponents(Vec<PlayerId>, Timestamp),
    /// Bars the player from taking a seat in this game again.
    Bar(PlayerId),
    /// Records that matching has seated the player, and when they asked for it.
    MatchSeat(PlayerId, MatchKey, Timestamp),
    /// Lets a player who has retired be matched anew, while their game goes on.
    FreeMatchSeat(PlayerId),
    /// Lets the game's players be matched anew.
    EndMatch,
    /// Records that a round robin's game has begun.
    Pair(NewPairing),
    /// Records the points of the first seat in a round robin's game.
    Points(i64),
    /// Moves the game to this version of its rules.
    Rules(u32),
    Solved {
        player: PlayerId,
        level: String,
    },
    Plan(Plan),
    Note(NewNote),
    Notice(NewNotice),
    Rank(Finish),
    Rate(RatedGame),
}

impl Effect {
    /// The id of the leaderboard whose entries the effect changes.
    pub(crate) fn board(&self) -> Option<BoardId> {
        match self {
            Self::Rank(finish) => Some(finish.board_id.clone()),
            Self::Rate(rated) => Some(BoardId::Kind(ratings::board_id(rated.kind))),
            Self::NewPlayer(_)
            | Self::Seat(_)
            | Self::Solved { .. }
            | Self::FreeSeat(_)
            | Self::GuestSeat(..)
            | Self::CountOpponents(..)
            | Self::Bar(_)
            | Self::MatchSeat(..)
            | Self::FreeMatchSeat(_)
            | Self::EndMatch
            | Self::Rules(_)
            | Self::Note(_)
            | Self::Notice(_)
            | Self::Pair(_)
            | Self::Points(_)
            | Self::Plan(_) => None,
        }
    }
}

/// Stores the effects of writes whose games' rows are written. The commonest effects share a round trip with `inserts`.
pub(super) async fn apply_all(
    connection: &mut Connection,
    games: &[(GameId, &[Effect])],
    inserts: Inserts<'_>,
) -> Result<()> {
    let (mut seats, mut solved, mut finishes, mut rated_games) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut new_notes, mut notices) = (Vec::new(), Vec::new());
    for &(game, effects) in games {
        for effect in effects {
            match effect {
                // Storing a player can be refused, so it comes before the game's own rows.
                Effect::NewPlayer(_) => {}
                Effect::Seat(player) => seats.push(args![*player, game]),
                Effect::FreeSeat(player) => {
                    for table in ["seats", "match_seats"] {
                        let sql = format!("DELETE FROM {table} WHERE game = $1 AND player = $2");
                        connection.run(&sql, &args![game, *player]).await?;
                    }
                }
                Effect::GuestSeat(player, address) => {
                    let sql = "INSERT INTO guest_seats (game, player, address) VALUES ($1, $2, $3)
                        ON CONFLICT (game, player) DO UPDATE SET address = excluded.address";
                    connection.run(sql, &args![game, *player, address]).await?;
                }
                Effect::CountOpponents(players, at) => {
                    ranks::opponents::count_at_start(connection, game, players, *at).await?;
                }
                Effect::Bar(player) => {
                    let sql = "INSERT INTO barred_players (game, player) VALUES ($1, $2) ON CONFLICT DO NOTHING";
                    connection.run(sql, &args![game, *player]).await?;
                }
                Effect::MatchSeat(player, key, at) => {
                    let sql = "INSERT INTO match_seats (player, match_key, game, asked_at) VALUES ($1, $2, $3, $4)
                        ON CONFLICT (player, match_key) DO UPDATE SET game = excluded.game, asked_at = excluded.asked_at";
                    connection.run(sql, &args![*player, key, game, *at]).await?;
                }
                Effect::FreeMatchSeat(player) => {
                    let sql = "DELETE FROM match_seats WHERE game = $1 AND player = $2";
                    connection.run(sql, &args![game, *player]).await?;
                }
                Effect::EndMatch => seating::end_match(connection, game).await?,
                Effect::Pair(pairing) => pairing.insert(connection, game).await?,
                Effect::Points(points) => {
                    connection.run("UPDATE pairings SET points = $2 WHERE game = $1", &args![game, *points]).await?;
                }
                Effect::Rules(rules) => {
                    connection.run("UPDATE games SET rules = $2 WHERE id = $1", &args![game, *rules]).await?;
                }
                Effect::Solved { player, level } => solved.push((*player, level.as_str())),
                Effect::Plan(plan) => plans::put(connection, game, plan).await?,
                Effect::Note(note) => new_notes.push((game, note)),
                Effect::Notice(notice) => notices.push(notice),
                Effect::Rank(finish) => finishes.push(finish),
                Effect::Rate(rated) => rated_games.push(rated),
            }
        }
    }
    let sql = "INSERT INTO seats (player, game, kind, status, table_player)
        SELECT player, id, kind, status, CASE WHEN turns IS NOT NULL THEN player END
        FROM ($rows(player, game)) AS seated $then_join games WHERE id = game";
    let inserts = outbox::add(inserts, notices);
    let inserts = packs::levels::mark_solved(notes::add(inserts, new_notes).and(sql, seats), solved);
    for rated in rated_games {
        let has_entries = finishes.iter().any(|finish| finish.game == rated.id);
        if ranks::ratings::apply(connection, rated, has_entries).await? == Some(Unrated::DailyCap) {
            finishes.retain(|finish| finish.game != rated.id);
        }
    }
    ranks::entries::add(connection, &finishes, inserts).await
}
