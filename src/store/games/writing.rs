//! Stores writes to many games with one statement for each table.

use std::collections::HashSet;

use super::chunk::{self, Chunk};
use super::effects;
use super::seating::{MATCHED_GAME, Seating};
use crate::engine::{GameId, Version};
use crate::store::connection::{Connection, Inserts, args};
use crate::store::{Append, GameRecord, NewGame, Result, StoreError, StoredOptions, Summary, players};

/// Moves games' rows on to their new versions. Its check of the old version and rules decides a race between servers.
const ADVANCE: &str = "UPDATE games SET version = new.version, updated_at = new.updated_at,
        status = coalesce(new.status, games.status),
        wake_at = CASE WHEN new.status IS NULL THEN games.wake_at ELSE new.wake_at END,
        turns = CASE WHEN new.status IS NULL THEN games.turns ELSE new.turns END,
        untold_since = CASE WHEN new.status IS NULL THEN games.untold_since ELSE new.since END,
        unranked_since = CASE WHEN new.status IS NULL THEN games.unranked_since ELSE new.unranked_since END,
        finished_at = CASE WHEN new.status IS NULL THEN games.finished_at ELSE new.finished_at END
    FROM ($rows(game, folded, version, updated_at, status, wake_at, unranked_since, finished_at, rules, turns, since)) AS new
    WHERE id = game AND games.version = folded AND games.rules = new.rules RETURNING id";

const CREATE: &str = "INSERT INTO games (id, version, updated_at, status, wake_at, kind, rules, seed, seed_chosen, creator,
        created_at, room, level, options, options_hash, match_key, rematch_of, unranked_since, contest, deal, finished_at,
        deal_seed, listed, turns, untold_since)
    $rows ON CONFLICT DO NOTHING RETURNING id";

pub(in crate::store) struct GameWrite<'a> {
    pub(in crate::store) append: &'a Append,
    pub(in crate::store) new: Option<&'a NewGame>,
    /// The game's entries up to `append.after` that are in no chunk yet.
    pub(in crate::store) unfolded: Option<Chunk>,
}

impl GameWrite<'_> {
    /// The version that the game's row has before this write.
    fn folded_version(&self) -> Version {
        self.unfolded.as_ref().map_or(self.append.after, |chunk| chunk.first_version() - 1)
    }

    fn chunks(&self) -> impl Iterator<Item = (GameId, Chunk)> {
        let mut runs = self.append.entries.chunks(chunk::MAX_ENTRIES);
        let first = self.unfolded.clone().map(|mut chunk| {
            chunk.extend(runs.next().unwrap_or_default());
            chunk
        });
        first.into_iter().chain(runs.map(Chunk::of)).map(|chunk| (self.append.game, chunk))
    }
}

/// Stores writes to different games, and gives each one's result. A write that is refused changes nothing.
pub(in crate::store) async fn write_all(
    connection: &mut Connection,
    writes: &[GameWrite<'_>],
) -> Result<Vec<Result<()>>> {
    let mut results = Vec::with_capacity(writes.len());
    let joiners: Vec<_> = writes.iter().filter_map(|write| write.append.known_joiner()).collect();
    let gone = players::gone_among(connection, &joiners).await?;
    for write in writes {
        results.push(match write.new {
            _ if write.append.known_joiner().is_some_and(|joiner| gone.contains(&joiner)) => {
                Err(StoreError::PlayerGone)
            }
            Some(new) if !may_create(connection, new).await? => Err(StoreError::Conflict),
            _ => match write.append.pairing() {
                Some(pairing) if !pairing.is_possible(connection).await? => Err(StoreError::Unpaired),
                _ => Ok(()),
            },
        });
    }
    let new_players: Vec<_> =
        unrefused(writes, &results).iter().filter_map(|write| write.append.new_player()).collect();
    let stored_players = players::create_all(connection, &new_players).await?;
    for (write, result) in writes.iter().zip(&mut results) {
        if result.is_ok() && write.append.new_player().is_some_and(|player| !stored_players.contains(&player.id)) {
            *result = Err(StoreError::NameTaken);
        }
    }
    let stored_games = write_game_rows(connection, &unrefused(writes, &results)).await?;
    for (write, result) in writes.iter().zip(&mut results) {
        if result.is_ok() && !stored_games.contains(&write.append.game) {
            *result = Err(StoreError::Conflict);
            if let Some(player) = write.append.new_player() {
                players::delete_unused(connection, player.id).await?;
            }
        }
    }
    let stored = unrefused(writes, &results);
    for new in stored.iter().filter_map(|write| write.new) {
        store_what_games_share(connection, new).await?;
    }
    let chunks = chunk_inserts(stored.iter().flat_map(|write| write.chunks()));
    let games: Vec<_> = stored.iter().map(|write| (write.append.game, &write.append.effects[..])).collect();
    effects::apply_all(connection, &games, chunks).await?;
    Ok(results)
}

/// The writes that nothing has refused so far.
fn unrefused<'a>(writes: &'a [GameWrite<'a>], results: &[Result<()>]) -> Vec<&'a GameWrite<'a>> {
    writes.iter().zip(results).filter_map(|(write, result)| result.is_ok().then_some(write)).collect()
}

async fn may_create(connection: &mut Connection, NewGame { record, entering, .. }: &NewGame) -> Result<bool> {
    if let Seating::Match(key) = &record.seating
        && connection.first::<GameId>(MATCHED_GAME, &args![record.origin.creator, key]).await?.is_some()
    {
        return Ok(false);
    }
    match entering {
        Some(entering) => entering.is_possible(connection, record.origin.creator).await,
        None => Ok(true),
    }
}

/// Updates or creates the rows in `games`, and gives the ids of those that were written.
async fn write_game_rows(connection: &mut Connection, writes: &[&GameWrite<'_>]) -> Result<HashSet<GameId>> {
    let (mut advanced, mut created) = (Vec::new(), Vec::new());
    for write in writes {
        let append = write.append;
        let Some(NewGame { record, summary, .. }) = write.new else {
            let summary = append.summary.as_ref();
            advanced.push(args![
                append.game,
                write.folded_version(),
                append.version(),
                append.updated_at,
                summary.map(|summary| summary.status),
                summary.and_then(|summary| summary.wake_at),
                append.unranked_since(summary),
                append.finished_at(summary),
                append.rules,
                summary.and_then(Summary::stored_turns),
                summary.and_then(Summary::on_turn_since)
            ]);
            continue;
        };
        let GameRecord { origin, kind, rules, options, room, seating, .. } = record;
        let (match_key, rematch_of) = match seating {
            Seating::Open => (None, None),
            Seating::Match(key) => (Some(key), None),
            Seating::Rematch(game) => (None, Some(*game)),
        };
        let (inline_options, options_hash) = match options {
            StoredOptions::Inline(inline) => (inline.as_str(), None),
            StoredOptions::Shared(hash) => ("", Some(hash)),
        };
        created.push(args![
            origin.id,
            append.version(),
            append.updated_at,
            summary.status,
            summary.wake_at,
            kind,
            *rules,
            &origin.seed.0,
            origin.seed_chosen,
            origin.creator,
            origin.created_at,
            room.as_ref(),
            record.level.as_deref(),
            inline_options,
            options_hash,
            match_key,
            rematch_of,
            append.unranked_since(Some(summary)),
            origin.contest.as_ref().map(|contest| &contest.id),
            origin.contest.as_ref().and_then(|contest| contest.deal),
            append.finished_at(Some(summary)),
            origin.deal_seed.as_ref().map(|seed| &seed.0),
            origin.is_listed,
            summary.stored_turns(),
            summary.on_turn_since()
        ]);
    }
    let advanced = connection.all_for_rows(ADVANCE, &advanced).await?;
    Ok(advanced.into_iter().chain(connection.all_for_rows(CREATE, &created).await?).collect())
}

async fn store_what_games_share(connection: &mut Connection, new: &NewGame) -> Result<()> {
    if let Some(entering) = &new.entering {
        entering.apply(connection).await?;
    }
    // Asked first, so that long options are not sent to the database again.
    if let StoredOptions::Shared(hash) = &new.record.options
        && !connection.exists("FROM shared_options WHERE hash = $1", &args![hash]).await?
    {
        let sql = "INSERT INTO shared_options (hash, options) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        connection.run(sql, &args![hash, new.options.get()]).await?;
    }
    Ok(())
}

pub(in crate::store) fn chunk_inserts(chunks: impl IntoIterator<Item = (GameId, Chunk)>) -> Inserts<'static> {
    let rows = chunks.into_iter().map(|(game, chunk)| args![game, chunk.first_version(), chunk.seal()]);
    Inserts::default().and("INSERT INTO chunks (game, first_version, entries) $rows", rows)
}
