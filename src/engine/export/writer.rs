//! Writes a game's export.

use std::sync::Arc;

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::signing::SiteKey;
use super::{Export, FORMAT, LogEntry, MovesInEffect, Seated, canonical};
use crate::engine::{Entry, Game, Position, Visibility};

/// An export's text from the end of its log to the end of its notation, if the three are empty.
const EMPTY_MIDDLE: &str = r#"],"moves":[],"notation":"""#;

/// Writes an export piece by piece, since a long game's log is too large to hold at once.
pub(crate) struct ExportWriter {
    pub(crate) visibility: Visibility,
    in_effect: MovesInEffect,
    /// The text between two entries of an export's log.
    line_end: &'static str,
    /// The signature in the making. It is dropped if a game in Rust writes JSON that has no canonical form.
    signer: Option<Signer>,
}

/// Hashes an export's canonical form while it is written. There too, `log`, `moves` and `notation` are neighbours.
struct Signer {
    key: Arc<SiteKey>,
    hash: Sha256,
    after_notation: String,
    /// The buffer for one entry's canonical form.
    entry: Vec<u8>,
}

impl Signer {
    /// Begins to sign an export, given its text with an empty log.
    fn begin(key: Arc<SiteKey>, empty: &[u8]) -> Option<Self> {
        let canonical = canonical::of(str::from_utf8(empty).ok()?).ok()?;
        // The options, which could hold the same text, sort later.
        let (before, after) = canonical.split_once(EMPTY_MIDDLE)?;
        Some(Self { key, hash: Sha256::new_with_prefix(before), after_notation: after.into(), entry: Vec::new() })
    }

    fn add(&mut self, comma: &str, logged: &LogEntry) -> serde_json::Result<()> {
        self.entry.clear();
        canonical::write_entry(&mut self.entry, logged)?;
        self.hash.update(comma);
        self.hash.update(&self.entry);
        Ok(())
    }
}

impl ExportWriter {
    /// The end of an export's line if its game is deleted after a part of its log was sent.
    pub(crate) const TAIL_IF_DELETED: &str = "],\"deleted\":true}\n";

    pub(crate) fn new(visibility: Visibility) -> Self {
        Self { visibility, in_effect: MovesInEffect::default(), line_end: "\n", signer: None }
    }

    /// Makes the writer keep an export on one line, for a file of many exports.
    pub(crate) fn on_one_line(self) -> Self {
        Self { line_end: "", ..self }
    }

    /// Writes the part of an export that comes before the first entry of its log. With a `key`, the export is signed.
    pub(crate) fn head(&mut self, end: &Position, players: Vec<Seated>, key: Option<Arc<SiteKey>>) -> Vec<u8> {
        let (game, boards) = (end.game(), end.plays_for());
        let export = Export {
            format: FORMAT,
            id: game.origin.id,
            kind: game.about().id.to_owned(),
            rules: game.about().version,
            rules_hash: game.kind.rules_hash(),
            edition: game.kind.edition(),
            options: (*game.options).to_owned(),
            seed: self.visibility.seed,
            seed_hash: game.seed_hash,
            seed_chosen: game.origin.seed_chosen,
            deal_seed: self.visibility.deal_seed(end),
            deal_seed_hash: game.origin.deal_seed_hash(),
            contest: game.origin.contest.as_deref().cloned(),
            created_at: game.about().is_timed.then_some(game.origin.created_at),
            players,
            unranked: boards.clone().err(),
            leaderboards: boards.unwrap_or_default(),
            result: end.into(),
            log: Vec::new(),
            moves: Vec::new(),
            notation: String::new(),
            signature: None,
        };
        let mut head = Vec::new();
        write(&mut head, "", &export);
        self.signer = key.and_then(|key| Signer::begin(key, &head));
        head.truncate(head.len() - EMPTY_MIDDLE.len() - "}".len());
        head
    }

    /// Adds the next entry of the log to `text`, as `in_full` if that is given, which adds a state or a note.
    pub(crate) fn log(&mut self, text: &mut Vec<u8>, entry: &Entry, in_full: Option<LogEntry>) {
        // One seat's moves alone are no line of play, and cannot be put into notation.
        if self.visibility.shows_all_moves {
            self.in_effect.follow(&entry.action);
        }
        let logged = in_full.unwrap_or_else(|| LogEntry::new(entry, self.visibility));
        let comma = if entry.version > 1 { "," } else { "" };
        self.signer.take_if(|signer| signer.add(comma, &logged).is_err());
        text.extend(comma.as_bytes());
        write(text, self.line_end, &logged);
    }

    /// Writes the part of an export that comes after its log.
    pub(crate) fn tail(self, game: &Game) -> Vec<u8> {
        let mut text = Vec::new();
        text.extend(self.line_end.as_bytes());
        write(&mut text, "],\"moves\":", &self.in_effect.moves());
        write(&mut text, ",\"notation\":", &self.in_effect.notation(game));
        if let Some(Signer { key, hash, after_notation, .. }) = self.signer {
            let signature =
                key.sign_hashed(hash.chain_update(&text[self.line_end.len()..]).chain_update(after_notation));
            write(&mut text, ",\"signature\":", &signature);
        }
        text.extend(b"}\n");
        text
    }
}

fn write(text: &mut Vec<u8>, before: &str, value: &impl Serialize) {
    text.extend(before.as_bytes());
    serde_json::to_writer(text, value).expect("an export can be written as JSON");
}
