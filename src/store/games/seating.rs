//! Who may take a seat, and tables that were opened by matching or as a rematch.

use crate::engine::{GameId, PlayerId, Timestamp};
use crate::store::connection::{Connection, Row, args};
use crate::store::{Result, Store};

/// A hash of a kind and its options. Players who ask with the same key are matched.
pub(crate) type MatchKey = [u8; 16];

/// Who may take a game's free seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Seating {
    #[default]
    Open,
    /// The seats are for players who ask to be matched with this key.
    Match(MatchKey),
    /// The seats are for the players of this earlier game.
    Rematch(GameId),
}

/// Selects the unfinished game that matching has seated player `$1` in, for the key `$2`.
pub(super) const MATCHED_GAME: &str = "SELECT game FROM match_seats JOIN games ON id = game
    WHERE player = $1 AND match_seats.match_key = $2 AND status $no_index <> 'finished'";

impl Store {
    /// The matched game with this key that waits for players. There is never more than one.
    pub(crate) async fn waiting_table(&self, key: &MatchKey) -> Result<Option<GameId>> {
        let sql = "SELECT id FROM games WHERE match_key = $1 AND status = 'waiting'";
        self.first(sql, &args![key]).await
    }

    /// The unfinished game that matching has seated the player in.
    pub(crate) async fn matched_game(&self, player: PlayerId, key: &MatchKey) -> Result<Option<GameId>> {
        self.first(MATCHED_GAME, &args![player, key]).await
    }

    /// When each player at a matched table last asked for a match.
    pub(crate) async fn last_asked(&self, game: GameId) -> Result<Vec<(PlayerId, Timestamp)>> {
        let rows: Vec<Row> = self.all("SELECT player, asked_at FROM match_seats WHERE game = $1", &args![game]).await?;
        rows.iter().map(|row| Ok((row.get("player")?, row.get("asked_at")?))).collect()
    }

    /// The latest rematch that was opened for a game.
    pub(crate) async fn rematch_of(&self, game: GameId) -> Result<Option<GameId>> {
        let sql = "SELECT id FROM games WHERE rematch_of = $1 ORDER BY id DESC LIMIT 1";
        self.first(sql, &args![game]).await
    }

    pub(crate) async fn is_barred(&self, player: PlayerId, game: GameId) -> Result<bool> {
        self.exists("FROM barred_players WHERE game = $2 AND player = $1", &args![player, game]).await
    }

    /// The player's first active game after `after` in which another player has a seat.
    pub(crate) async fn shared_game(&self, player: PlayerId, after: GameId) -> Result<Option<GameId>> {
        let sql = "SELECT game FROM seats AS own WHERE player = $1 AND status = 'active' AND game > $2
                   AND (SELECT count(*) FROM seats WHERE game = own.game) > 1 ORDER BY game LIMIT 1";
        self.first(sql, &args![player, after]).await
    }

    pub(crate) async fn has_seat(&self, player: PlayerId, game: GameId) -> Result<bool> {
        self.exists("FROM seats WHERE player = $1 AND game = $2", &args![player, game]).await
    }
}

pub(in crate::store) async fn renew_match_seat(
    connection: &mut Connection,
    game: GameId,
    player: PlayerId,
    at: Timestamp,
) -> Result<()> {
    let sql = "UPDATE match_seats SET asked_at = $3 WHERE game = $1 AND player = $2";
    connection.run(sql, &args![game, player, at]).await.map(drop)
}

pub(super) async fn end_match(connection: &mut Connection, game: GameId) -> Result<()> {
    connection.run("DELETE FROM match_seats WHERE game = $1", &args![game]).await.map(drop)
}
