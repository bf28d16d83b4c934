//! Writing games: creating one, and adding to its history.

use std::sync::Arc;

use serde_json::value::RawValue;

use super::chunk::Chunk;
use super::effects::Effect;
use super::seating::{self, Seating};
use crate::engine::{Entry, GameId, Status, Timestamp, Version, json};
use crate::store::connection::{Arg, Connection, args};
use crate::store::{Entering, GameRecord, Player, Result, StoreError, StoredOptions, Summary, players};

/// Bounds what must be read to reach one entry.
const CHUNK_ENTRIES: usize = 256;

/// Adds entries to a game's history, if the game is at version `after`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Append {
    pub(crate) game: GameId,
    pub(crate) after: Version,
    pub(crate) entries: Vec<Entry>,
    /// The time of the game's last entry, these included.
    pub(crate) updated_at: Timestamp,
    /// The time of this write.
    pub(crate) at: Timestamp,
    /// `None` if it is as before.
    pub(crate) summary: Option<Summary>,
    pub(crate) effects: Vec<Effect>,
}

impl Append {
    pub(crate) fn version(&self) -> Version {
        self.after + self.entries.len() as Version
    }

    /// Whether it is a few entries and nothing else, as most moves are.
    pub(crate) fn is_plain(&self) -> bool {
        self.entries.len() < CHUNK_ENTRIES / 2 && self.summary.is_none() && self.is_one_chunk()
    }

    /// Whether it adds one chunk, and touches no other row but its game's.
    pub(crate) fn is_one_chunk(&self) -> bool {
        (1..=CHUNK_ENTRIES).contains(&self.entries.len()) && self.effects.is_empty()
    }

    pub(in crate::store) fn finished_at(&self, summary: Option<Summary>) -> Option<Timestamp> {
        (summary?.status == Status::Finished).then_some(self.at.max(self.updated_at))
    }

    /// From when retention counts, if this finishes a game that earns nothing.
    fn unranked_since(&self, summary: Option<Summary>) -> Option<Timestamp> {
        self.finished_at(summary).filter(|_| !self.effects.iter().any(Effect::changes_ranks))
    }

    pub(crate) fn new_player(&self) -> Option<&Player> {
        self.effects.iter().find_map(Effect::new_player)
    }
}

/// Creates a game, unless its room, its match, its rematch or its deal has one already.
#[derive(Clone, Debug)]
pub(crate) struct NewGame {
    pub(crate) record: GameRecord,
    /// The options themselves, of which the record may hold only the key.
    pub(crate) options: Arc<RawValue>,
    pub(crate) summary: Summary,
    pub(crate) first: Append,
    pub(crate) entering: Option<Entering>,
}

pub(crate) async fn create(
    connection: &mut Connection,
    NewGame { record, options: json, summary, first, entering }: &NewGame,
) -> Result<()> {
    let GameRecord { origin, kind, rules, options, room, seating, level } = record;
    let (match_key, rematch_of) = match seating {
        Seating::Open => (None, None),
        Seating::Match(key) => (Some(key), None),
        Seating::Rematch(game) => (None, Some(*game)),
    };
    if let Some(key) = match_key
        && seating::matched_game(connection, origin.creator, key).await?.is_some()
    {
        return Err(StoreError::Conflict);
    }
    if let Some(entering) = entering {
        entering.check(connection).await?;
    }
    let sql = "INSERT INTO games (id, version, updated_at, status, wake_at, kind, rules, seed, seed_chosen, creator, created_at, room, level, options, options_hash, match_key, rematch_of,
                                  unranked_since, contest, deal, finished_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21) ON CONFLICT DO NOTHING";
    let (inline, hash) = match options {
        StoredOptions::Inline(inline) => (inline.as_str(), None),
        StoredOptions::Shared(hash) => ("", Some(hash)),
    };
    let (status, level) = (json::word(&summary.status), level.as_ref().map(|level| level.stored_form()));
    let state = args![origin.id, first.version(), first.updated_at, &status, summary.wake_at];
    let constants = args![
        kind,
        *rules,
        &origin.seed.0,
        origin.seed_chosen,
        origin.creator,
        origin.created_at,
        room.as_ref(),
        level.as_deref(),
        inline,
        hash,
        match_key,
        rematch_of,
        first.unranked_since(Some(*summary)),
        origin.contest.as_ref().map(|contest| &contest.id),
        origin.contest.as_ref().map(|contest| contest.deal),
        first.finished_at(Some(*summary))
    ];
    claim(connection, first, sql, &[&state[..], &constants].concat()).await?;
    if let Some(entering) = entering {
        entering.apply(connection).await?;
    }
    // Asked first, so that long options are not sent to the database again.
    if hash.is_some() && !connection.exists("FROM shared_options WHERE hash = $1", &args![hash]).await? {
        let sql = "INSERT INTO shared_options (hash, options) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        connection.run(sql, &args![hash, json.get()]).await?;
    }
    insert_chunks(connection, &chunks_of(first, None)).await?;
    apply_effects(connection, first).await
}

/// `unfolded` holds the entries up to `append.after` that are in no chunk yet.
pub(crate) async fn append(connection: &mut Connection, append: &Append, unfolded: Option<Chunk>) -> Result<()> {
    let folded = unfolded.as_ref().map_or(append.after, |chunk| chunk.first_version() - 1);
    let status = append.summary.map(|summary| json::word(&summary.status));
    let mut args = args![append.game, folded, append.version(), append.updated_at].to_vec();
    let mut summary = "";
    if let Some(Summary { wake_at, .. }) = append.summary {
        summary = ", status = $5, wake_at = $6, unranked_since = $7, finished_at = $8";
        args.extend(args![
            status.as_ref(),
            wake_at,
            append.unranked_since(append.summary),
            append.finished_at(append.summary)
        ]);
    }
    let update = format!("UPDATE games SET version = $3, updated_at = $4{summary} WHERE id = $1 AND version = $2");
    if let Some(((_, first), rest)) = chunks_of(append, unfolded).split_first() {
        // Its key decides a race between servers, so the chunk comes before the game's row.
        let insert = "INSERT INTO chunks (game, first_version, entries)
            SELECT id, version + 1, $3 FROM games WHERE id = $1 AND version = $2 ON CONFLICT DO NOTHING";
        claim(connection, append, insert, &args![append.game, folded, &first.seal()]).await?;
        insert_chunks(connection, rest).await?;
        connection.run(&update, &args).await?;
    } else {
        claim(connection, append, &update, &args).await?;
    }
    apply_effects(connection, append).await
}

/// Runs the two statements of a game's write that can be refused, so that both hold or neither.
async fn claim(connection: &mut Connection, append: &Append, sql: &str, args: &[Arg<'_>]) -> Result<()> {
    if let Some(player) = append.new_player() {
        players::create(connection, player).await?;
    }
    if connection.run(sql, args).await? {
        return Ok(());
    }
    if let Some(player) = append.new_player() {
        players::delete_unused(connection, player.id).await?;
    }
    Err(StoreError::Conflict)
}

fn chunks_of(append: &Append, unfolded: Option<Chunk>) -> Vec<(GameId, Chunk)> {
    let mut runs = append.entries.chunks(CHUNK_ENTRIES);
    let first = unfolded.map(|mut chunk| {
        chunk.extend(runs.next().unwrap_or_default());
        chunk
    });
    first.into_iter().chain(runs.map(Chunk::of)).map(|chunk| (append.game, chunk)).collect()
}

async fn apply_effects(connection: &mut Connection, append: &Append) -> Result<()> {
    for effect in &append.effects {
        effect.apply(connection, append.game).await?;
    }
    Ok(())
}

pub(crate) async fn insert_chunks(connection: &mut Connection, chunks: &[(GameId, Chunk)]) -> Result<()> {
    let sealed: Vec<_> = chunks.iter().map(|(game, chunk)| (*game, chunk.first_version(), chunk.seal())).collect();
    let rows: Vec<_> =
        sealed.iter().map(|(game, first_version, entries)| args![*game, *first_version, entries]).collect();
    connection.run_rows("INSERT INTO chunks (game, first_version, entries) VALUES {rows}", &rows).await
}
