//! Adding and replacing leaderboard entries, for many players at once.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::lists::{lists_of, sibling, twin_letter};
use super::{Standing, retention};
use crate::engine::{BoardId, Finish, PlayerId};
use crate::store::Result;
use crate::store::connection::{Connection, FromRow, Inserts, Row, args, from_row};

pub(super) const INSERT: &str = "INSERT INTO ranks (list, hidden, key, player, metrics) $rows";
const INSERT_BOARDS: &str = "INSERT INTO boards (id, kind) $rows ON CONFLICT DO NOTHING";

// These two take from the player's row only what `ranks_by_player` holds. Otherwise SQLite would read the whole list.

/// Selects each player's entry in a list, or nulls. An entry that is ahead of the key `rival` is left out.
pub(in crate::store) const OWN_UNLESS_AHEAD: &str = "
    SELECT wanted.player, wanted.list, key,
        (SELECT metrics FROM ranks WHERE list = own.list AND hidden = own.hidden AND key = own.key) AS metrics
    FROM ($rows(player, list, rival)) AS wanted LEFT JOIN ranks AS own ON own.player = wanted.player AND own.list = wanted.list
    WHERE key IS NULL OR rival IS NULL OR key > rival";

pub(in crate::store) const DELETE_OWN: &str = "DELETE FROM ranks WHERE (list, hidden, key) IN (
    SELECT ranks.list, hidden, key FROM ($rows(player, list)) AS outdated $then_join ranks
    WHERE ranks.player = outdated.player AND ranks.list = outdated.list)";

/// The facts about a player that decide where their leaderboard entries go.
#[derive(Clone, Copy)]
pub(super) struct Listing {
    hidden: bool,
    bot: bool,
    /// Whether the player is erased, and so keeps only their entries in contests.
    has_left: bool,
}

from_row!(Listing { hidden, bot, has_left });

impl Listing {
    /// Reads where a player's entries on a leaderboard go, or `None` if they are erased from it.
    pub(super) async fn of(connection: &mut Connection, player: PlayerId, board: &BoardId) -> Result<Option<Self>> {
        Ok(Self::of_all(connection, BTreeSet::from([player])).await?.remove(&player).filter(|own| own.is_on(board)))
    }

    pub(super) async fn of_all(
        connection: &mut Connection,
        players: BTreeSet<PlayerId>,
    ) -> Result<HashMap<PlayerId, Self>> {
        let sql = "SELECT id, banned AS hidden, bot, keeps_attempts AS has_left FROM ($rows(player)) AS wanted $then_join players
            WHERE id = player AND (name_key $no_index IS NOT NULL OR keeps_attempts AND NOT banned)";
        let rows: Vec<_> = players.into_iter().map(|player| args![player]).collect();
        let found: Vec<Row> = connection.all_for_rows(sql, &rows).await?;
        found.into_iter().map(|row| Ok((row.get("id")?, Self::from_row(row)?))).collect()
    }

    fn is_on(self, board: &BoardId) -> bool {
        !self.has_left || board.contest().is_some()
    }
}

/// Changes to leaderboards' lists, which are written together.
#[derive(Default)]
pub(super) struct Changes {
    /// The ids of leaderboards that may be new, each with its kind.
    boards: BTreeSet<(BoardId, &'static str)>,
    deleted: Vec<(PlayerId, String)>,
    inserted: Vec<(String, bool, Standing)>,
}

impl Changes {
    pub(super) fn add_board(&mut self, id: BoardId, kind: &'static str) {
        self.boards.insert((id, kind));
    }

    /// Takes a player off a list of players, and off the matching lists of people and of programs.
    pub(super) fn delete(&mut self, player: PlayerId, list: &str) {
        self.deleted.extend(['p', 'h', 'b'].map(|letter| (player, sibling(list, letter))));
    }

    /// Adds an entry to a list. An entry in a list of players also goes into that of people or that of programs.
    pub(super) fn insert(&mut self, Listing { hidden, bot, .. }: Listing, list: String, standing: Standing) {
        if list.ends_with("/p") {
            self.inserted.push((sibling(&list, twin_letter(bot)), hidden, standing.clone()));
        }
        self.inserted.push((list, hidden, standing));
    }

    pub(super) async fn write(self, connection: &mut Connection) -> Result<()> {
        self.write_with(connection, Inserts::default()).await
    }

    async fn write_with(self, connection: &mut Connection, inserts: Inserts<'_>) -> Result<()> {
        let rows: Vec<_> = self.deleted.iter().map(|(player, list)| args![*player, list]).collect();
        connection.run_rows(DELETE_OWN, &rows).await?;
        let rows =
            self.inserted.iter().map(|(list, hidden, new)| args![list, *hidden, &new.key, new.player, new.metrics()]);
        let boards = self.boards.iter().map(|(id, kind)| args![id, *kind]);
        inserts.and(INSERT_BOARDS, boards).and(INSERT, rows).run(connection).await
    }
}

/// Adds finished games to their leaderboards, and runs `inserts` in the same round trip.
pub(in crate::store) async fn add(
    connection: &mut Connection,
    finishes: &[&Finish],
    inserts: Inserts<'_>,
) -> Result<()> {
    let listings = Listing::of_all(connection, finishes.iter().map(|finish| finish.player).collect()).await?;
    let (mut changes, mut of_players_who_left) = (Changes::default(), Vec::new());
    // What these finishes alone come to, for each player and list of players.
    let mut gains = BTreeMap::<(PlayerId, String), (Standing, &Finish)>::new();
    for &finish in finishes {
        let Some(&listing) = listings.get(&finish.player).filter(|listing| listing.is_on(&finish.board_id)) else {
            of_players_who_left.push(finish.game);
            continue;
        };
        let standing = Standing::of(finish);
        for (games, lists_of_players) in lists_of(finish) {
            changes.insert(listing, games, standing.clone());
            for list in lists_of_players {
                gains
                    .entry((finish.player, list))
                    .and_modify(|(so_far, _)| *so_far = so_far.with(&standing, &finish.board))
                    .or_insert_with(|| (standing.clone(), finish));
            }
        }
    }
    let mut wanted = Vec::with_capacity(gains.len());
    for ((player, list), (gain, finish)) in &gains {
        wanted.push((*player, list.as_str(), (!finish.board.sums_games).then_some(&gain.key[..])));
    }
    for (place, before) in own_unless_ahead(connection, &wanted).await? {
        let ((gain, finish), (player, list)) = (&gains[&place], place);
        let after = match before {
            Some(before) => {
                changes.delete(player, &list);
                before.with(gain, &finish.board)
            }
            None => {
                changes.add_board(finish.board_id.clone(), finish.kind);
                gain.clone()
            }
        };
        changes.insert(listings[&player], list, after);
    }
    changes.write_with(connection, inserts).await?;
    retention::release(connection, &of_players_who_left).await
}

/// Reads players' entries in lists of players, and leaves out each that is ahead of the key given with it.
pub(super) async fn own_unless_ahead(
    connection: &mut Connection,
    wanted: &[(PlayerId, &str, Option<&[u8]>)],
) -> Result<Vec<((PlayerId, String), Option<Standing>)>> {
    let rows: Vec<_> = wanted.iter().map(|&(player, list, key)| args![player, list, key]).collect();
    let read = |row: Row| {
        let entry = row.get::<Option<Vec<u8>>>("key")?.map(|_| Standing::read(&row)).transpose()?;
        Ok(((row.get("player")?, row.get("list")?), entry))
    };
    connection.all_for_rows(OWN_UNLESS_AHEAD, &rows).await?.into_iter().map(read).collect()
}
