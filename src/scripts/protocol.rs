//! What the server and a worker process say to each other. Each message is its length, and then postcard's wire format.

use std::collections::BTreeMap;
use std::time::Duration;

use compact_str::{CompactString, ToCompactString};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::engine::{MoveText, RulesHash, Seat, Timestamp};

/// The argument that makes a program a worker. A test binary takes it as the name of the test to run.
pub(super) const WORKER_ARGUMENT: &str = "turnkeep_script_worker";
/// A worker's first line. Whatever its program has printed before is passed over.
pub(super) const GREETING: &str = concat!("turnkeep script worker ", env!("CARGO_PKG_VERSION"), "\n");

/// The rules of the runtime that a version of a script runs under. A version keeps the edition that it was uploaded in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Edition {
    First = 1,
    /// The edition with portable mathematics and a date at load. A pending promise and a caught stack overflow are
    /// faults.
    Second = 2,
    /// The edition with several seats on turn, playing on, banks, undo in a turn, and the time.
    Third = 3,
}

impl Edition {
    pub(crate) const NEWEST: Self = Self::Third;

    pub(crate) fn numbered(number: u32) -> Result<Self, String> {
        let known = [Self::First, Self::Second, Self::Third].into_iter().find(|&edition| edition as u32 == number);
        known.ok_or_else(|| format!("this build has no edition {number} of the script runtime; a newer turnkeep may"))
    }
}

/// A script's hash and edition, which together decide how its module loads.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct ScriptId {
    pub(super) hash: RulesHash,
    pub(super) edition: Edition,
}

/// Why a script is called, which decides its limits.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Purpose {
    Play,
    /// The server chooses a move for a seat. Such jobs have workers of their own, so that no player waits for one.
    Think,
    /// The server replays stored moves, with higher limits, so that an accepted game loads on a slower or busier
    /// machine.
    Replay,
}

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) million_steps: u64,
    pub(super) time: Duration,
    pub(super) mebibytes: usize,
    pub(super) stack_bytes: usize,
}

impl Purpose {
    pub(super) const fn limits(self, edition: Edition) -> Limits {
        let (work, memory) = match self {
            Self::Play | Self::Think => (1, 1),
            Self::Replay => (10, 2),
        };
        Limits {
            million_steps: 20 * work,
            time: Duration::from_secs(2 * work),
            mebibytes: 64 * memory,
            // The first edition can catch an overflow, which then has to come at the same depth in a replay.
            stack_bytes: (4 << 20) * if matches!(edition, Edition::First) { 1 } else { memory },
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Request<'a> {
    pub(super) script: ScriptId,
    /// The script's text, which is sent only after [`Reply::NotBegun`].
    pub(super) source: Option<&'a str>,
    pub(super) purpose: Purpose,
    /// Whether each reply is sent at once, with [`Reply::Entered`] too, so that a crash can be placed.
    pub(super) is_traced: bool,
    /// Whether the request was sent with others, and gets [`Reply::NotBegun`] once those before it have taken long.
    pub(super) can_wait: bool,
    /// The game's options, as JSON.
    pub(super) options: &'a str,
    /// The seed of the task's chance, and its first step.
    pub(super) chance: ([u8; 32], u64),
}

/// The work that a request asks of a worker. A task follows its [`Request`] in the same message.
#[derive(Serialize, Deserialize)]
pub(super) enum Task<'a> {
    /// Calls one export of `harness.js`, whose text is the answer.
    Call { entry: &'a str, args: Vec<&'a str> },
    /// Calls `start` or `retire` of `harness.js`, and answers with its [`Transition`] and the new state's [`Facts`].
    Change { entry: &'a str, args: Vec<&'a str> },
    /// Plays the first move, and as many of the next as are allowed and quick, with a transition and facts for each.
    Play { state: &'a str, moves: Vec<(Seat, &'a str, Moment)> },
    /// Answers with the move that a tree search finds for a seat, or null.
    Search { state: &'a str, seat: Seat, moment: Moment, time: Duration },
    /// Plays a game twice in one module, where a step without a move is a retirement. Each step has a third answer:
    /// pairs of paths that lead to one object.
    PlayPlainly { steps: Vec<(Seat, Option<&'a str>)> },
}

/// The time of an entry as the rules are told it, in milliseconds: since 1970, and since the deal.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Moment(i64, i64);

impl Moment {
    pub(super) fn new(at: Timestamp, dealt_at: Timestamp) -> Self {
        Self(at.0, at.0.saturating_sub(dealt_at.0))
    }

    /// The time of a step in a game that `turnkeep check` plays, which begins in 2030 and takes a second for each.
    pub(super) fn of_checked_step(number: usize) -> Timestamp {
        Timestamp(1_893_456_000_000 + 1000 * number as i64)
    }

    /// The two numbers as the harness takes them.
    pub(super) fn texts(self) -> [CompactString; 2] {
        [self.0, self.1].map(|number| number.to_compact_string())
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply<'a> {
    Answer(&'a str),
    Failed(Failure),
    /// The script has logged this line.
    Logged(&'a str),
    /// The script's function of this name begins.
    Entered(&'a str),
    /// The request has to be sent again, with its source if it could not wait.
    NotBegun,
    /// The request is answered, and took this long.
    Done(Duration),
    /// The request is answered and took this long, and the worker is about to exit.
    Exiting(Duration),
}

/// Why a call gave no answer.
#[derive(Serialize, Deserialize)]
pub(super) struct Failure {
    /// The script's function that ran last; empty while the module loads.
    pub(super) function: String,
    /// The script's calls that were under way, the innermost first.
    pub(super) stack: Vec<Frame>,
    pub(super) cause: Cause,
}

/// A place in `rules.js`, counted from 1.
#[derive(Serialize, Deserialize)]
pub(super) struct Frame {
    /// The function that the place is in; empty if that is not known.
    pub(super) function: String,
    pub(super) line: u32,
    pub(super) column: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Cause {
    /// The script passed a limit, whose text completes the words "passed the limit of".
    Limit(String),
    /// The harness has found this mistake, and its words hold no secret.
    Mistake(String),
    Thrown(String),
    /// The worker ended, with this exit status.
    Crash(String),
}

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = postcard::to_extend(message, vec![0; 4]).expect("texts and numbers can be serialised");
    let length = bytes.len() as u32 - 4;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    bytes
}

/// An event, and the seats that alone are told of it.
pub(super) type Event = (Box<RawValue>, Option<Vec<Seat>>);

/// What `start` or `play` has done, as the harness writes it.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Transition {
    /// The call has made a new state, which stays the text that QuickJS wrote so that no number changes on the way.
    Played {
        state: Box<RawValue>,
        events: Vec<Event>,
        returned: Option<Returned>,
        /// Whether the call drew chance.
        #[serde(default)]
        drew: bool,
        /// After `start`: the time limit of a game for one, in milliseconds.
        time_limit: Option<u64>,
    },
    Refused(String),
}

/// A value that `play` has returned, which its author may have expected to count.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Returned {
    /// `play` returned a new state, and left the given one as it was.
    State,
    Text,
}

/// The views, legal moves, turn and result of a script's state. A finished game stores these, so fields may only be
/// added.
#[derive(Serialize, Deserialize)]
pub(super) struct Facts {
    /// The state's view for a spectator and then for each seat; empty if everyone sees the whole state.
    pub(super) views: Vec<Box<RawValue>>,
    /// The legal moves of the seat `turn`; `None` if the rules list none, or the game is over.
    pub(super) legal_moves: Option<Vec<MoveText>>,
    /// The first seat on turn.
    pub(super) turn: Seat,
    /// Each further seat on turn, with its legal moves.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) others: Vec<(Seat, Option<Vec<MoveText>>)>,
    /// Each seat's score, if the result has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) scores: Option<Vec<i64>>,
    pub(super) score: Option<i64>,
    pub(super) result: Option<GameResult>,
    pub(super) metrics: BTreeMap<String, i64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum GameResult {
    Won(bool),
    Places(Vec<u64>),
}

impl Facts {
    /// Each seat on turn, with its legal moves if the rules list them.
    pub(super) fn turns(&self) -> impl Iterator<Item = (Seat, Option<&[MoveText]>)> {
        let others = self.others.iter().map(|(seat, moves)| (*seat, moves.as_deref()));
        [(self.turn, self.legal_moves.as_deref())].into_iter().chain(others).filter(|_| self.result.is_none())
    }

    /// Whether `play` may be called with this move.
    pub(super) fn allows(&self, seat: Seat, step: &str) -> bool {
        let is_listed = |moves: &[MoveText]| moves.iter().any(|legal| legal == step);
        self.turns().any(|(on_turn, moves)| on_turn == seat && moves.is_none_or(is_listed))
    }
}
