//! Writes a game's export.

use serde::Serialize;

use super::{Export, FORMAT, LogEntry, MovesInEffect, Seated};
use crate::engine::{Entry, Game, Position, Visibility};

/// Writes an export piece by piece, since a long game's log is too large to hold at once.
pub(crate) struct ExportWriter {
    pub(crate) visibility: Visibility,
    in_effect: MovesInEffect,
    /// The text between two entries of an export's log.
    line_end: &'static str,
}

impl ExportWriter {
    /// The end of an export's line if its game is deleted after a part of its log was sent.
    pub(crate) const TAIL_IF_DELETED: &str = "],\"deleted\":true}\n";

    pub(crate) fn new(visibility: Visibility) -> Self {
        Self { visibility, in_effect: MovesInEffect::default(), line_end: "\n" }
    }

    /// Makes the writer keep an export on one line, for a file of many exports.
    pub(crate) fn on_one_line(self) -> Self {
        Self { line_end: "", ..self }
    }

    /// Writes the part of an export that comes before the first entry of its log.
    pub(crate) fn head(&self, end: &Position, players: Vec<Seated>) -> Vec<u8> {
        const EMPTY_REST: &str = r#"],"moves":[],"notation":""}"#;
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
        };
        let mut head = Vec::new();
        write(&mut head, "", &export);
        head.truncate(head.len() - EMPTY_REST.len());
        head
    }

    /// Adds the next entry of the log to `text`, as `in_full` if that is given, which adds a state or a note.
    pub(crate) fn log(&mut self, text: &mut Vec<u8>, entry: &Entry, in_full: Option<LogEntry>) {
        // One seat's moves alone are no line of play, and cannot be put into notation.
        if self.visibility.shows_all_moves {
            self.in_effect.follow(&entry.action);
        }
        let logged = in_full.unwrap_or_else(|| LogEntry::new(entry, self.visibility));
        text.extend((entry.version > 1).then_some(b','));
        write(text, self.line_end, &logged);
    }

    /// Writes the part of an export that comes after its log.
    pub(crate) fn tail(self, game: &Game) -> Vec<u8> {
        let mut text = Vec::new();
        text.extend(self.line_end.as_bytes());
        write(&mut text, "],\"moves\":", &self.in_effect.moves());
        write(&mut text, ",\"notation\":", &self.in_effect.notation(game));
        text.extend(b"}\n");
        text
    }
}

fn write(text: &mut Vec<u8>, before: &str, value: &impl Serialize) {
    text.extend(before.as_bytes());
    serde_json::to_writer(text, value).expect("an export can be written as JSON");
}
