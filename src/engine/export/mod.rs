//! The self-contained record of a game. It is a stored format: fields may be added, never changed.

mod canonical;
pub(crate) mod signing;
pub(crate) mod verify;
pub(super) mod writer;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::{
    Action, By, ContestDeal, Entry, Game, GameId, MoveText, Outcome, PlayerId, Position, RulesHash, Seat, Seed, Status,
    Timestamp, Unranked, Version, Visibility, json,
};
use signing::Signature;

pub(crate) const FORMAT: u32 = 1;

/// A seat at a game, and the player in it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Seated {
    #[schema(value_type = u32)]
    pub(crate) seat: Seat,
    /// The id of the player in the seat; null for a server bot.
    #[schema(value_type = Option<uuid::Uuid>)]
    pub(crate) id: Option<PlayerId>,
    pub(crate) name: String,
    pub(crate) bot: bool,
    pub(crate) server_bot: bool,
    /// Whether the seat has left a game that the others played on.
    #[serde(default)]
    #[schema(required)]
    pub(crate) retired: bool,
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
    Leave,
    Retire,
    TimeUp,
    Pause,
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
    /// The move that the entry plays; null for other entries, and for another seat's move while that is secret.
    #[schema(value_type = Option<String>)]
    pub(crate) r#move: Option<MoveText>,
    /// What the move's player wrote beside it; left out if there is none, or none that you may see yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) note: Option<String>,
    /// How many moves an undo or redo covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) count: Option<u32>,
    /// How long the server was away before a `pause`, which running banks and time limits get back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) milliseconds: Option<u64>,
    /// The new seating after a join that fills the table: for each seat, the seat that its player had before.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<u32>>)]
    pub(crate) order: Option<Box<[Seat]>>,
    pub(crate) at: Timestamp,
    /// With `states=true`: the state after this entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub(crate) state: Option<Box<RawValue>>,
    /// With `states=true`: the score after this entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<i64>)]
    pub(crate) score: Option<Option<i64>>,
}

impl From<&Entry> for LogEntry {
    fn from(entry: &Entry) -> Self {
        let (r#type, r#move, count) = match &entry.action {
            Action::Move(step) => (EntryType::Move, Some(step.clone()), None),
            Action::Undo(count) => (EntryType::Undo, None, Some(*count)),
            Action::Redo(count) => (EntryType::Redo, None, Some(*count)),
            Action::Join(_) | Action::JoinAndReseat(..) => (EntryType::Join, None, None),
            Action::Leave => (EntryType::Leave, None, None),
            Action::Assist => (EntryType::Assist, None, None),
            Action::Resign => (EntryType::Resign, None, None),
            Action::Abandon => (EntryType::Abandon, None, None),
            Action::Retire => (EntryType::Retire, None, None),
            Action::TimeUp => (EntryType::TimeUp, None, None),
            Action::Pause(_) => (EntryType::Pause, None, None),
        };
        Self {
            version: entry.version,
            r#type,
            seat: entry.seat,
            by: entry.by,
            r#move,
            note: None,
            count,
            milliseconds: if let Action::Pause(milliseconds) = entry.action { Some(milliseconds) } else { None },
            order: if let Action::JoinAndReseat(_, order) = &entry.action { Some(order.clone()) } else { None },
            at: entry.at,
            state: None,
            score: None,
        }
    }
}

impl LogEntry {
    /// Writes a history's entry as one viewer may see it.
    pub(crate) fn new(entry: &Entry, visibility: Visibility) -> Self {
        if visibility.shows_move(entry) { entry.into() } else { Self { r#move: None, ..entry.into() } }
    }

    /// Adds to a log entry the state and score of the position after it.
    pub(crate) fn with_state(self, after: &Position, visibility: Visibility) -> Self {
        Self {
            state: Some(visibility.state(after).unwrap_or_else(|| json::raw(&()))),
            score: Some(after.score()),
            ..self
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

/// A game's whole record, with all that `turnkeep verify` needs to check it.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Export {
    pub(crate) format: u32,
    #[schema(value_type = uuid::Uuid)]
    pub(crate) id: GameId,
    pub(crate) kind: String,
    /// The version of the rules that the game was played by.
    pub(crate) rules: u32,
    /// The SHA-256 of the game's `rules.js`; left out for a game in Rust.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub(crate) rules_hash: Option<RulesHash>,
    /// The edition of the runtime that a script's game runs under; left out for a game in Rust. An older file without it
    /// is of edition 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) edition: Option<u32>,
    #[schema(value_type = Object)]
    pub(crate) options: Box<RawValue>,
    /// The game's seed; null while it is secret.
    #[schema(value_type = Option<String>)]
    pub(crate) seed: Option<Seed>,
    #[schema(value_type = String)]
    pub(crate) seed_hash: Seed,
    pub(crate) seed_chosen: bool,
    /// The seed of the deal, in a contest whose games each have their own luck; null until the contest has closed.
    #[schema(value_type = Option<String>)]
    pub(crate) deal_seed: Option<Seed>,
    #[schema(value_type = Option<String>)]
    pub(crate) deal_seed_hash: Option<Seed>,
    /// The contest and deal that the game belongs to; left out for other games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) contest: Option<ContestDeal>,
    /// When the game was created, for rules that can be told the time; left out for others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) created_at: Option<Timestamp>,
    pub(crate) players: Vec<Seated>,
    pub(crate) leaderboards: Vec<String>,
    pub(crate) unranked: Option<Unranked>,
    pub(crate) result: GameResult,
    // `ExportWriter` relies on these four being last.
    pub(crate) log: Vec<LogEntry>,
    /// The moves in effect; empty while other seats' moves are secret.
    #[schema(value_type = Vec<String>)]
    pub(crate) moves: Vec<MoveText>,
    /// The moves in effect as one string, in the game's notation.
    pub(crate) notation: String,
    /// The site's signature; left out until the game is finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) signature: Option<Signature>,
}

/// Follows a history to find the moves in effect at its end.
#[derive(Default)]
pub(super) struct MovesInEffect {
    with_undone: Vec<MoveText>,
    length: usize,
}

impl MovesInEffect {
    pub(super) fn follow(&mut self, action: &Action) {
        match action {
            Action::Move(step) => {
                self.with_undone.truncate(self.length);
                self.with_undone.push(step.clone());
                self.length += 1;
            }
            Action::Undo(count) => self.length = self.length.saturating_sub(*count as usize),
            Action::Redo(count) => self.length = self.with_undone.len().min(self.length + *count as usize),
            _ => {}
        }
    }

    pub(super) fn moves(&self) -> &[MoveText] {
        &self.with_undone[..self.length]
    }

    pub(super) fn notation(&self, game: &Game) -> String {
        game.setup.notation(self.moves(), &|step| game.chance(step))
    }
}
