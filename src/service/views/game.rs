//! The game object: what one viewer is shown of one version.

use std::sync::Arc;

use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use crate::engine::export::Seated;
use crate::engine::{
    ContestDeal, GameId, MoveText, Outcome, Position, Seat, Seats, Seed, Status, Timestamp, Unranked, Visibility,
};
use crate::service::Code;
use crate::service::games::Placement;
use crate::service::games::deadlines::expires_at;
use crate::service::levels::PlaceView;
use crate::service::players::Identity;
use crate::store::Seating;

/// A game as one viewer sees it.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Game)]
pub(crate) struct GameView {
    #[schema(value_type = uuid::Uuid)]
    pub(crate) id: GameId,
    #[schema(examples("2048"))]
    pub(crate) kind: &'static str,
    /// The version of the kind's rules that the game keeps for life.
    pub(crate) rules: u32,
    pub(crate) status: Status,
    pub(crate) outcome: Option<Outcome>,
    /// In a finished game for several players: each seat's place. 1 is best, and ties share the better number.
    pub(crate) places: Option<Vec<usize>>,
    /// In a finished game whose rules give them: each seat's score.
    pub(crate) scores: Option<Vec<i64>>,
    /// The number of entries in the history.
    pub(crate) version: u32,
    /// The number of moves in effect.
    pub(crate) move_count: u32,
    pub(crate) undo_count: u32,
    pub(crate) score: Option<i64>,
    #[schema(value_type = Object)]
    pub(crate) options: Arc<RawValue>,
    /// The game's state, as its kind's `state_schema` describes it; null while the game is waiting.
    #[schema(value_type = Option<Object>)]
    pub(crate) state: Option<Box<RawValue>>,
    #[schema(value_type = Vec<String>, examples(json!(["up", "left"])))]
    pub(crate) legal_moves: Vec<MoveText>,
    pub(crate) can_undo: bool,
    pub(crate) can_redo: bool,
    pub(crate) players: Vec<Seated>,
    /// Every seat that may move, from the lowest.
    #[schema(value_type = Vec<u32>)]
    pub(crate) turns: Seats,
    /// The viewer's seat if it may move, and otherwise the first seat that may.
    #[schema(value_type = Option<u32>)]
    pub(crate) turn: Option<Seat>,
    /// When the seat `turn` runs out of time, in a game with a clock or a time limit.
    pub(crate) turn_deadline: Option<Timestamp>,
    /// At a table with banks: the milliseconds that each seat has left, as of `updated_at`.
    pub(crate) clocks: Option<Vec<i64>>,
    /// When a waiting table is given up, unless its seats are all taken by then.
    expires_at: Option<Timestamp>,
    /// The viewer's seat.
    #[schema(value_type = Option<u32>)]
    pub(crate) you: Option<Seat>,
    /// The game's room. Unless the game is `listed`, it is null for all but its players, the admin, and a list by
    /// `room`.
    pub(crate) room: Option<String>,
    /// Whether strangers find the game in lists while it waits.
    listed: bool,
    /// Who may take the game's free seats: anyone, those who are matched, or the players of the game before.
    #[schema(value_type = String, examples("open", "match", "rematch"))]
    seating: &'static str,
    /// The game's level and its place in its pack; null for a playtest, and for games without levels.
    pub(crate) level: Option<PlaceView>,
    pub(crate) contest: Option<ContestDeal>,
    /// The leaderboards that the game plays for.
    pub(crate) leaderboards: Vec<String>,
    pub(crate) unranked: Option<Unranked>,
    /// The seed of the game's chance. It is null until the game is finished and any contest of it has closed, unless
    /// the client chose it or the kind has an open seed.
    #[schema(value_type = Option<String>)]
    pub(crate) seed: Option<Seed>,
    #[schema(value_type = String)]
    pub(crate) seed_hash: Seed,
    /// The seed of the set-up, in a contest whose games each have their own luck. It is null until the contest has
    /// closed.
    #[schema(value_type = Option<String>)]
    deal_seed: Option<Seed>,
    #[schema(value_type = Option<String>)]
    deal_seed_hash: Option<Seed>,
    pub(crate) created_at: Timestamp,
    pub(crate) updated_at: Timestamp,
    /// After moves or autoplay: how many moves were played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) applied: Option<usize>,
    /// After a batch of moves: the move that ended the batch early, or null.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Rejected>)]
    pub(crate) rejected: Option<Option<Rejected>>,
    /// After moves, and in a stream: what the last move did.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Object>>)]
    pub(crate) events: Option<Box<RawValue>>,
    /// After a request for a hint: the move that the server advises.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub(crate) hint: Option<MoveText>,
    /// The token of the player that this request made. It is shown only this once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) token: Option<String>,
    #[serde(skip)]
    pub(crate) position: Arc<Position>,
    #[serde(skip)]
    pub(super) visibility: Visibility,
}

impl GameView {
    pub(crate) fn of(position: Arc<Position>, place: &Placement, players: Vec<Seated>, visibility: Visibility) -> Self {
        let (game, boards) = (position.game(), position.plays_for());
        let turn = visibility.turn(&position);
        Self {
            players,
            id: game.origin.id,
            kind: game.about().id,
            rules: game.about().version,
            places: position.places(),
            status: position.status(),
            outcome: position.outcome(),
            version: position.version(),
            move_count: position.move_count(),
            undo_count: position.undo_count(),
            score: position.score(),
            options: game.options.clone(),
            state: visibility.state(&position),
            legal_moves: visibility.legal_moves(&position),
            can_undo: position.undoable_moves(visibility.seat) > 0,
            can_redo: game.has_undo() && position.outcome().is_none() && position.redo_count() > 0,
            turns: position.turns(),
            turn,
            turn_deadline: turn.and_then(|seat| position.deadline(seat)),
            clocks: position.banks(),
            expires_at: expires_at(&position),
            scores: position.scores(),
            you: visibility.seat,
            room: place.room.clone().filter(|_| visibility.knows_table),
            listed: game.origin.is_listed,
            seating: match place.seating {
                Seating::Open => "open",
                Seating::Match(_) => "match",
                Seating::Rematch(_) => "rematch",
            },
            level: None,
            contest: game.origin.contest.as_deref().cloned(),
            unranked: boards.as_ref().err().copied(),
            leaderboards: boards.unwrap_or_default(),
            seed: visibility.seed,
            seed_hash: game.seed_hash,
            deal_seed: visibility.deal_seed(&position),
            deal_seed_hash: game.origin.deal_seed_hash(),
            created_at: game.origin.created_at,
            updated_at: position.updated_at(),
            applied: None,
            rejected: None,
            events: None,
            hint: None,
            token: None,
            position,
            visibility,
        }
    }

    pub(crate) fn with_events(self) -> Self {
        Self { events: Some(self.visibility.events(&self.position)), ..self }
    }

    pub(crate) fn with_batch(self, batch: Option<(usize, Option<Rejected>)>) -> Self {
        let Some((applied, rejected)) = batch else { return self };
        Self { applied: Some(applied), rejected: Some(rejected), ..self.with_events() }
    }

    pub(crate) fn with_token_of(self, identity: &Identity) -> Self {
        Self { token: identity.new_token.clone(), ..self }
    }

    /// Shows the game's room, to a viewer who has named that room.
    pub(super) fn in_room(mut self, room: &str) -> Self {
        self.visibility.knows_table = true;
        Self { room: Some(room.into()), ..self }
    }

    pub(crate) fn may_be_listed(&self) -> bool {
        self.visibility.lists(&self.position)
    }
}

/// The move at which a batch stopped.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Rejected {
    pub(crate) index: usize,
    pub(crate) code: Code,
    pub(crate) detail: String,
}
