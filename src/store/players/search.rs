//! The admin's search for players.

use std::ops::RangeInclusive;

use tokio::time::{Instant, sleep_until};

use crate::engine::PlayerId;
use crate::model::Player;
use crate::store::connection::{args, past_prefix};
use crate::store::{Result, Store};

/// The players to find. The texts are compared with the keys of names, and an empty one matches all.
pub(crate) struct PlayerSearch {
    pub(crate) prefix: String,
    pub(crate) part: String,
    pub(crate) banned: Option<bool>,
    pub(crate) ids: RangeInclusive<PlayerId>,
}

const MATCHES: &str = "id >= $1 AND id <= $2 AND name_key $no_index >= $3 AND name_key $no_index < $4
    AND name_key $no_index <> '' AND name_key $no_index LIKE $5 ESCAPE '!' AND banned = coalesce($6, banned)";

impl Store {
    /// The newest players who match, and if `counts` how many match in all.
    pub(crate) async fn find_players(
        &self,
        PlayerSearch { prefix, part, banned, ids }: &PlayerSearch,
        limit: usize,
        counts: bool,
    ) -> Result<(Vec<Player>, Option<usize>)> {
        const COMMON_PREFIX: usize = 500;
        // Searches take turns, and rest as long as they ran, which leaves the database to play.
        let mut next = self.searching.lock().await;
        if let Some(next) = next.filter(|next| *next > Instant::now()) {
            sleep_until(next).await;
        }
        let started = Instant::now();
        let (mut connection, past) = (self.connection().await?, past_prefix(prefix));
        // A rare prefix is quick to find by the index of names, and a common one among the newest players.
        let by_name = |start, end| {
            format!(
                "(SELECT id, name_key, banned FROM players WHERE name_key >= {start} AND name_key < {end}
                  ORDER BY name_key LIMIT {COMMON_PREFIX}) AS named"
            )
        };
        let sql = format!("SELECT count(*) FROM {}", by_name("$1", "$2"));
        let is_common = connection.first(&sql, &args![prefix, &past]).await? == Some(COMMON_PREFIX);
        let source = if is_common { "players".into() } else { by_name("$3", "$4") };

        let pattern = format!("%{}%", part.replace('!', "!!").replace('%', "!%").replace('_', "!_"));
        let args = args![*ids.start(), *ids.end(), prefix, &past, pattern, *banned, limit];
        let sql = format!("SELECT id FROM {source} WHERE {MATCHES} ORDER BY id DESC LIMIT $7");
        let found: Vec<PlayerId> = connection.all(&sql, &args).await?;
        let total = if counts && found.len() == limit {
            connection.first(&format!("SELECT count(*) FROM {source} WHERE {MATCHES}"), &args[..6]).await?
        } else {
            counts.then_some(found.len())
        };
        let mut players = super::read(&mut connection, &found).await?;
        players.reverse();
        *next = Some(Instant::now() + started.elapsed());
        Ok((players, total))
    }
}
