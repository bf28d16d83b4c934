//! The self-contained record of a game. It is a stored format: fields may be added, never changed.

pub(crate) mod verify;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;
use uuid::Uuid;

use super::history::visibility::VisibleMoves;
use super::{Action, By, Entry, Game, MoveText, Outcome, Position, Seat, Seed, Status, Timestamp, Unranked, Version};

pub(crate) const FORMAT: u32 = 1;

/// A seat and who sits in it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Seated {
    #[schema(value_type = u32)]
    pub(crate) seat: Seat,
    /// Null for a server bot.
    pub(crate) id: Option<Uuid>,
    pub(crate) name: String,
    pub(crate) bot: bool,
    pub(crate) server_bot: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EntryType {
    Move,
    Undo,
    Redo,
    Join,
    Assist,
    Resign,
    Abandon,
}

/// One entry of a game's history.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct LogEntry {
    #[schema(value_type = u32)]
    pub(crate) version: Version,
    pub(crate) r#type: EntryType,
    #[schema(value_type = Option<u32>)]
    pub(crate) seat: Option<Seat>,
    pub(crate) by: By,
    /// Null unless the entry is a move, and for another seat's move while that is secret.
    #[schema(value_type = Option<String>)]
    pub(crate) r#move: Option<MoveText>,
    /// How many moves an undo or redo covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) count: Option<u32>,
    pub(crate) at: Timestamp,
}

impl From<&Entry> for LogEntry {
    fn from(Entry { version, act, .. }: &Entry) -> Self {
        let (r#type, r#move, count) = match &act.action {
            Action::Move(step) => (EntryType::Move, Some(step.clone()), None),
            Action::Undo(count) => (EntryType::Undo, None, Some(*count)),
            Action::Redo(count) => (EntryType::Redo, None, Some(*count)),
            Action::Join(_) => (EntryType::Join, None, None),
            Action::Assist => (EntryType::Assist, None, None),
            Action::Resign => (EntryType::Resign, None, None),
            Action::Abandon => (EntryType::Abandon, None, None),
        };
        Self { version: *version, r#type, seat: act.seat, by: act.by, r#move, count, at: act.at }
    }
}

impl LogEntry {
    /// The entry, without its move unless that is `visible`.
    pub(crate) fn new(entry: &Entry, visible: VisibleMoves) -> Self {
        match visible {
            VisibleMoves::OfSeat(seat) if seat != entry.act.seat => Self { r#move: None, ..entry.into() },
            _ => entry.into(),
        }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub(crate) struct GameResult {
    pub(crate) status: Status,
    pub(crate) outcome: Option<Outcome>,
    pub(crate) score: Option<i64>,
}

impl From<&Position> for GameResult {
    fn from(position: &Position) -> Self {
        Self { status: position.status(), outcome: position.outcome(), score: position.score() }
    }
}

/// All that `turnkeep verify` needs to check a game.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Export {
    pub(crate) format: u32,
    pub(crate) id: Uuid,
    pub(crate) kind: String,
    /// The rules version.
    pub(crate) rules: u32,
    #[schema(value_type = Object)]
    pub(crate) options: Box<RawValue>,
    /// Null while the seed is secret.
    #[schema(value_type = Option<String>)]
    pub(crate) seed: Option<Seed>,
    #[schema(value_type = String)]
    pub(crate) seed_hash: Seed,
    pub(crate) seed_chosen: bool,
    pub(crate) players: Vec<Seated>,
    pub(crate) leaderboards: Vec<String>,
    pub(crate) unranked: Option<Unranked>,
    pub(crate) result: GameResult,
    // `ExportWriter` relies on these three being last.
    pub(crate) log: Vec<LogEntry>,
    /// The moves in effect; empty while other seats' moves are secret.
    #[schema(value_type = Vec<String>)]
    pub(crate) moves: Vec<MoveText>,
    /// The same moves as one string.
    pub(crate) notation: String,
}

/// Follows a history to find the moves in effect at its end.
#[derive(Default)]
pub(super) struct MovesInEffect {
    with_redo_line: Vec<MoveText>,
    length: usize,
}

impl MovesInEffect {
    pub(super) fn follow(&mut self, action: &Action) {
        match action {
            Action::Move(step) => {
                self.with_redo_line.truncate(self.length);
                self.with_redo_line.push(step.clone());
                self.length += 1;
            }
            Action::Undo(count) => self.length = self.length.saturating_sub(*count as usize),
            Action::Redo(count) => self.length = self.with_redo_line.len().min(self.length + *count as usize),
            _ => {}
        }
    }

    pub(super) fn moves(&self) -> &[MoveText] {
        &self.with_redo_line[..self.length]
    }

    pub(super) fn notation(&self, game: &Game) -> String {
        let mut state = game.setup.clone().start(&mut game.chance(0));
        let mut notation = String::new();
        for (step, number) in self.moves().iter().zip(1..) {
            state.write_move(step, &mut notation);
            if state.play(step, &mut game.chance(number)).is_err() {
                break;
            }
        }
        notation
    }
}

/// Writes an export piece by piece, since a long game's log is too large to hold at once.
pub(crate) struct ExportWriter {
    visible: VisibleMoves,
    line: MovesInEffect,
}

impl ExportWriter {
    /// A writer of what `viewer` may see of the game that stands at `end`.
    pub(crate) fn new(end: &Position, viewer: Option<Seat>) -> Self {
        Self { visible: end.visible_moves(viewer), line: MovesInEffect::default() }
    }

    /// Everything before the first entry of the log.
    pub(crate) fn head(end: &Position, players: Vec<Seated>) -> Vec<u8> {
        const EMPTY_REST: &str = r#"],"moves":[],"notation":""}"#;
        let (game, boards) = (end.game(), end.plays_for());
        let export = Export {
            format: FORMAT,
            id: game.origin.id,
            kind: game.about().id.to_owned(),
            rules: game.about().version,
            options: (*game.options).to_owned(),
            seed: end.open_seed(),
            seed_hash: game.seed_hash,
            seed_chosen: game.origin.seed_chosen,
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

    /// The next entries of the log, one to a line.
    pub(crate) fn log(&mut self, entries: &[Entry]) -> Vec<u8> {
        let mut text = Vec::new();
        for entry in entries {
            // One seat's moves alone are no line of play, and cannot be put into notation.
            if self.visible == VisibleMoves::All {
                self.line.follow(&entry.act.action);
            }
            write(&mut text, if entry.version == 1 { "\n" } else { ",\n" }, &LogEntry::new(entry, self.visible));
        }
        text
    }

    /// Everything after the log.
    pub(crate) fn tail(self, game: &Game) -> Vec<u8> {
        let mut text = Vec::new();
        write(&mut text, "\n],\"moves\":", &self.line.moves());
        write(&mut text, ",\"notation\":", &self.line.notation(game));
        text.extend(b"}\n");
        text
    }
}

fn write(text: &mut Vec<u8>, before: &str, value: &impl Serialize) {
    text.extend(before.as_bytes());
    serde_json::to_writer(text, value).expect("an export can be written as JSON");
}
