//! Making, changing, entering, closing and removing contests.

use super::{COLUMNS, HAS_ENTERED_BEFORE, pairings, write_metrics};
use crate::engine::{PlayerId, Timestamp};
use crate::model::{Admission, Contest, Deal};
use crate::store::connection::{Connection, Inserts, args};
use crate::store::notices::outbox;
use crate::store::{NewNotice, Result, Store, StoreError, ranks, server_values};

#[derive(Clone, Debug)]
pub(crate) struct NewContest {
    /// A single contest, or the first period of a new series under the id of that series.
    pub(crate) contest: Contest,
    /// The options of the contest's deals. The last item serves all later deals too.
    pub(crate) deals: Vec<Deal>,
    pub(crate) entrants: Vec<PlayerId>,
    /// Whether to create the contest only once, and so not again after it has been deleted.
    pub(crate) only_once: bool,
}

/// Changes to a stored contest or series. A field that is `None` stays as it is.
#[derive(Clone, Debug)]
pub(crate) struct ContestEdit {
    pub(crate) name: Option<String>,
    pub(crate) entrants: Option<Vec<PlayerId>>,
    pub(crate) closes_at: Option<Timestamp>,
    pub(crate) assists: Option<bool>,
    /// Who may enter the periods that open after the given time. Without it, `entrants` make every open period listed.
    pub(crate) entry: Option<(Admission, Timestamp)>,
}

#[derive(Clone, Debug)]
pub(crate) enum ContestChange {
    Create(Box<NewContest>),
    /// Stores a period before its first entry, so that it keeps its terms and its entrants have rows.
    StorePeriod(Box<Contest>),
    /// Changes a contest's fields. It is refused as a conflict once the contest has closed.
    Edit(ContestEdit),
    /// Has the later games of an open contest played by this newer version of its rules.
    Upgrade(u32),
    /// Unseals the contest, unless its deadline has been moved past this time.
    Close(Timestamp),
    /// Marks the contest as closed, once all its games have ended, and scores those that were never begun. The notice
    /// is stored if this write is the one that does so.
    EndClosing(Option<NewNotice>),
    /// Hides the contest and its periods until their games are deleted.
    BeginDeleting,
    /// Deletes the contest's rows, once it has no games left.
    Remove,
}

impl Store {
    /// Whether a contest with this id was ever created as [`NewContest::only_once`], even if it is deleted now.
    pub(crate) async fn has_made_contest(&self, id: &str) -> Result<bool> {
        Ok(self.server_value(&marker_name(id)).await?.is_some())
    }
}

fn marker_name(id: &str) -> String {
    format!("made {id}")
}

pub(in crate::store) async fn apply(connection: &mut Connection, id: &str, change: &ContestChange) -> Result<()> {
    match change {
        ContestChange::Create(new) => return create(connection, new).await,
        ContestChange::StorePeriod(period) => return store_period(connection, period).await,
        ContestChange::Edit(fields) => return edit(connection, id, fields).await,
        ContestChange::Close(now) => {
            let sql =
                "UPDATE contests SET stage = 'closing' WHERE id = $1 AND stage $no_index = 'open' AND closes_at <= $2";
            // Its entrants have no rows yet if an earlier release made it.
            let is_closed = connection.run(sql, &args![id, *now]).await?;
            return if is_closed { ranks::entrants::update(connection, id).await } else { Ok(()) };
        }
        ContestChange::Upgrade(rules) => {
            let sql = "UPDATE contests SET rules = $2 WHERE id = $1 AND stage $no_index = 'open' AND rules < $2";
            connection.run(sql, &args![id, *rules]).await?
        }
        ContestChange::EndClosing(notice) => {
            let sql = "UPDATE contests SET stage = 'closed' WHERE id = $1 AND stage $no_index = 'closing'";
            if connection.run(sql, &args![id]).await? {
                let walkovers = pairings::walkovers(connection, id).await?;
                ranks::entries::add(connection, &Vec::from_iter(&walkovers), outbox::add(Inserts::default(), notice))
                    .await?;
            }
            connection.run("DELETE FROM erased_entrants WHERE contest = $1", &args![id]).await?
        }
        ContestChange::BeginDeleting => {
            connection.run("UPDATE contests SET stage = 'deleting' WHERE series = $1", &args![id]).await?
        }
        ContestChange::Remove => return remove(connection, id).await,
    };
    Ok(())
}

async fn create(
    connection: &mut Connection,
    NewContest { contest, deals, entrants, only_once }: &NewContest,
) -> Result<()> {
    if *only_once && !server_values::put(connection, &marker_name(&contest.id), &[]).await? {
        return Ok(());
    }
    // A period's id is that of its contest and a day, whether or not it is stored.
    let from = "FROM contests WHERE id = $1 OR closes_at IS NULL AND $1 LIKE id || '-____-__-__' OR $2 AND id LIKE $1 || '-____-__-__'";
    if connection.exists(from, &args![&contest.id, contest.repeat.is_some()]).await? {
        return if *only_once { Ok(()) } else { Err(StoreError::NameTaken) };
    }
    // The row of a series is one without a deadline.
    insert(connection, contest, contest.repeat.is_none().then_some(contest.closes_at)).await?;
    for (Deal { options, level }, number) in deals.iter().zip(1_u32..) {
        let sql = "INSERT INTO contest_deals (series, number, options, level) VALUES ($1, $2, $3, $4)";
        connection.run(sql, &args![&contest.id, number, options, level.as_ref()]).await?;
    }
    add_entrants(connection, &contest.id, entrants).await
}

async fn store_period(connection: &mut Connection, period: &Contest) -> Result<()> {
    let from = "FROM contests WHERE id = $2 AND stage $no_index = 'open' AND secret = $3 AND NOT EXISTS (SELECT 1 FROM contests WHERE id = $1)";
    if connection.exists(from, &args![&period.id, &period.series, &period.secret]).await? {
        insert(connection, period, Some(period.closes_at)).await?;
    }
    ranks::entrants::update(connection, &period.id).await
}

/// Inserts a contest's row. If the row exists, sets only the fields that the first entry fixes.
async fn insert(connection: &mut Connection, contest: &Contest, closes_at: Option<Timestamp>) -> Result<()> {
    let &Contest { kind, repeat, entry, deals, opens_at, rules, checked_rules, stage, assists, own_luck, .. } = contest;
    let Contest { id, series, name, secret, .. } = contest;
    let metrics = write_metrics(contest.metrics);
    let sql = format!(
        "INSERT INTO contests ({COLUMNS}) $rows ON CONFLICT (id) DO UPDATE SET rules = excluded.rules, metrics = excluded.metrics,
         own_luck = excluded.own_luck"
    );
    let row = args![
        id,
        series,
        name,
        kind,
        repeat,
        secret,
        entry,
        deals,
        opens_at,
        closes_at,
        rules,
        checked_rules,
        metrics,
        stage,
        assists,
        own_luck,
        contest.format,
        contest.turns_over_at().unwrap_or_default().0.as_millis() as i64
    ];
    connection.run_rows(&sql, &[row]).await
}

async fn add_entrants(connection: &mut Connection, series: &str, entrants: &[PlayerId]) -> Result<()> {
    let rows: Vec<_> = entrants.iter().map(|&player| args![series, player]).collect();
    connection.run_rows("INSERT INTO contest_entrants (series, player) $rows ON CONFLICT DO NOTHING", &rows).await?;
    ranks::entrants::update_all(connection, series).await
}

async fn edit(
    connection: &mut Connection,
    id: &str,
    ContestEdit { name, entrants, closes_at, assists, entry }: &ContestEdit,
) -> Result<()> {
    let sql = "UPDATE contests SET closes_at = coalesce($2, closes_at), opens_at = CASE WHEN $2 < opens_at THEN $2 ELSE opens_at END
               WHERE id = $1 AND stage $no_index = 'open'";
    connection.run_or(sql, &args![id, *closes_at], StoreError::Conflict).await?;
    let sql = "UPDATE contests SET name = coalesce($2, name), assists = coalesce($3, assists),
                   entry = CASE WHEN closes_at IS NULL OR opens_at > $5 THEN coalesce($4, entry) ELSE entry END
               WHERE series = $1 AND stage $no_index = 'open'";
    let (entry, after) = entry.or(entrants.as_ref().map(|_| (Admission::Listed, Timestamp(i64::MIN)))).unzip();
    connection.run(sql, &args![id, name.as_ref(), *assists, entry, after]).await?;
    let Some(entrants) = entrants else { return ranks::entrants::update_all(connection, id).await };
    // Whoever has played in a round robin stays in its schedule.
    let sql = "DELETE FROM contest_entrants WHERE series = $1
               AND NOT EXISTS (SELECT 1 FROM pairings WHERE contest = $1 AND first_seat = player)
               AND NOT EXISTS (SELECT 1 FROM pairings WHERE contest = $1 AND second_seat = player)";
    connection.run(sql, &args![id]).await?;
    add_entrants(connection, id, entrants).await
}

async fn remove(connection: &mut Connection, id: &str) -> Result<()> {
    // Another server may have removed it, and the admin have made a new one with its id.
    if !connection.run("DELETE FROM contests WHERE id = $1 AND stage $no_index = 'deleting'", &args![id]).await? {
        return Ok(());
    }
    for (table, column) in [
        ("contest_deals", "series"),
        ("contest_entrants", "series"),
        ("erased_entrants", "contest"),
        ("pairings", "contest"),
    ] {
        connection.run(&format!("DELETE FROM {table} WHERE {column} = $1"), &args![id]).await?;
    }
    ranks::removal::remove_contest(connection, id).await
}

/// The contest that a new game enters, with that game's rules and metrics.
#[derive(Clone, Debug)]
pub(crate) struct Entering {
    pub(crate) contest: Contest,
    /// Whether the game is the contest's first, which fixes its rules and stores a period.
    pub(crate) is_first: bool,
}

impl Entering {
    /// Whether the player can still enter the contest. They cannot if it has closed or gone, if another game has fixed
    /// other rules, if they have just signed in as an earlier entrant, or if they need not wait in a round robin.
    pub(in crate::store) async fn is_possible(&self, connection: &mut Connection, player: PlayerId) -> Result<bool> {
        let Contest { id, series, rules, secret, own_luck, .. } = &self.contest;
        let from = format!(
            "FROM contests WHERE id = $5 AND stage $no_index = 'open' AND secret = $4 AND NOT EXISTS (SELECT 1 {HAS_ENTERED_BEFORE})
             AND NOT EXISTS (SELECT 1 FROM contests WHERE id = $1 AND (stage <> 'open' OR rules <> $3 OR own_luck <> $6))"
        );
        Ok(connection.exists(&from, &args![id, player, *rules, secret, series, *own_luck]).await?
            && (!self.contest.is_round_robin() || pairings::may_wait(connection, id, player).await?))
    }

    pub(in crate::store) async fn apply(&self, connection: &mut Connection) -> Result<()> {
        if self.is_first {
            insert(connection, &self.contest, Some(self.contest.closes_at)).await?;
            ranks::entrants::update(connection, &self.contest.id).await?;
        }
        Ok(())
    }
}
