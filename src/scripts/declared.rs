//! What one version of a script says of itself, which is known without running it.

use super::boards::Leaderboards;
use super::manifest::{Manifest, OnTimeout};
use super::options::Options;
use super::protocol::{Edition, ScriptId};
use crate::engine::{About, Invalid, MoveText, interned};

const MAX_MOVE_CHARS: usize = 256;

pub(super) struct Declared {
    pub(super) script: ScriptId,
    /// The facts that the script gives of itself, with a `version` that is always 1.
    pub(super) about: About,
    /// The script's fields, as JSON.
    pub(super) manifest: Box<str>,
    pub(super) options: Options,
    pub(super) boards: Option<Leaderboards>,
    pub(super) ranks_only_wins: bool,
    pub(super) has_on_retire: bool,
}

impl Declared {
    /// Reads a script's declarations from its manifest. An error starts with the field at fault, if there is one.
    pub(super) fn read(manifest_json: &str, script: ScriptId) -> Result<Self, String> {
        let manifest = Manifest::read(manifest_json, script.edition)?;
        let ((min_seats, max_seats), has_secrets) = (manifest.seats(), manifest.has_secrets());
        let about = About {
            min_seats,
            max_seats,
            has_chance: true,
            has_secrets,
            has_secret_moves: has_secrets,
            has_ratings: max_seats > 1,
            has_open_seed: manifest.open_seed,
            allows_help: !has_secrets,
            lists_moves: manifest.legal_moves.is_some(),
            has_bot: manifest.bot.is_some(),
            forfeits_on_timeout: manifest.on_timeout == OnTimeout::Forfeit,
            is_timed: script.edition >= Edition::Third,
            plays_on: manifest.on_retire.is_some() || manifest.legal_moves.is_some() || manifest.bot.is_some(),
            has_undo_in_turn: manifest.undo.is_some(),
            has_view: manifest.view.is_some(),
            move_help: interned::text(&manifest.move_help),
            rules_text: interned::text(&manifest.description),
            ..About::new(interned::text(&manifest.id), interned::text(manifest.name.trim()))
        };
        Ok(Self {
            script,
            about,
            manifest: manifest_json.into(),
            boards: Leaderboards::of(&manifest, about.is_timed)?,
            has_on_retire: manifest.on_retire.is_some(),
            ranks_only_wins: manifest.leaderboard.is_some_and(|ranking| ranking.won_only),
            options: Options::new(manifest.options, (min_seats, max_seats), about.is_timed)?,
        })
    }
}

/// Reads the text of a move for any script.
pub(super) fn read_move(text: &str) -> Result<MoveText, Invalid> {
    match text.trim() {
        text if (1..=MAX_MOVE_CHARS).contains(&text.chars().count()) => Ok(text.into()),
        _ => Err(Invalid::new(format!("a move is text of 1 to {MAX_MOVE_CHARS} characters"))),
    }
}
