//! The advisory locks by which the transactions of all servers take turns at rows that games share.

use std::collections::BTreeSet;

use crate::engine::contests;
use crate::engine::ratings::RatedGame;
use crate::store::connection::Connection;
use crate::store::{Effect, Result, Seating, StoredOptions, Write};

/// "tkep". Alone it is the key of the lock on everything; with a second key, that of a lock on one subject.
const KEY: i32 = 0x746b_6570;
/// PostgreSQL has room for only so many locks, among all its connections.
const MAX_SUBJECTS: usize = 128;

/// What a transaction holds from its start to its end.
pub(super) enum Locks {
    None,
    /// Hashes of subjects, such as leaderboards. Transactions with different subjects run side by side.
    Subjects(BTreeSet<i32>),
    Everything,
}

impl Locks {
    pub(super) fn for_writes(writes: &[&Write]) -> Self {
        if writes.iter().any(|write| needs_everything(write)) {
            return Self::Everything;
        }
        let mut subjects = BTreeSet::new();
        for write in writes {
            for_each_subject(write, |subject| _ = subjects.insert(crc32fast::hash(subject).cast_signed()));
        }
        // Whoever takes a seat must not be banned or erased meanwhile.
        let takes_a_seat =
            writes.iter().filter_map(|write| write.append()).any(|append| append.known_joiner().is_some());
        match subjects.len() {
            0 if !takes_a_seat => Self::None,
            0..=MAX_SUBJECTS => Self::Subjects(subjects),
            _ => Self::Everything,
        }
    }

    /// Every server takes them in this order, so that none waits for another in a circle.
    pub(super) fn statements(&self) -> String {
        match self {
            Self::None => String::new(),
            Self::Subjects(subjects) => {
                let locks = subjects.iter().map(|subject| format!(", pg_advisory_xact_lock({KEY}, '{subject}')"));
                format!("SELECT pg_advisory_xact_lock_shared({KEY}){}", String::from_iter(locks))
            }
            Self::Everything => format!("SELECT pg_advisory_xact_lock({KEY})"),
        }
    }
}

/// Keeps out the transactions that lock everything, until this one ends. False if one of them runs or waits.
pub(super) async fn try_to_share(connection: &mut Connection) -> Result<bool> {
    Ok(connection.all::<bool>(&format!("SELECT pg_try_advisory_xact_lock_shared({KEY})"), &[]).await? == [true])
}

fn for_each_subject(write: &Write, mut lock: impl FnMut(&[u8])) {
    write.append().iter().flat_map(|append| append.boards()).for_each(|board| lock(board.as_bytes()));
    // The daily cap counts a player's games of every kind.
    for effect in write.append().iter().flat_map(|append| &append.effects) {
        if let Effect::Rate(rated @ RatedGame { is_capped: true, .. }) = effect {
            rated
                .places
                .iter()
                .map(|(player, _)| player)
                .chain(&rated.left_out)
                .for_each(|player| lock(player.0.as_bytes()));
        }
    }
    // Any subject will do, to keep out the game's deletion.
    if let Write::Ending(game, _) = write {
        lock(game.0.as_bytes());
    }
    if write.claims_a_name() {
        lock(b"/names");
    }
    let Some(new) = write.new_game() else { return };
    if let Some(entering) = &new.entering {
        lock(contests::board_id(&entering.contest.id, None).as_bytes());
    }
    if new.record.room.is_some() || new.record.seating != Seating::Open {
        lock(b"/tables");
    }
    if let StoredOptions::Shared(hash) = &new.record.options {
        lock(hash);
    }
}

fn needs_everything(write: &Write) -> bool {
    match write {
        Write::Append(_)
        | Write::NewGame(_)
        | Write::NewPlayer(_)
        | Write::UseSignIn(_)
        | Write::EndErasure(..)
        | Write::Heartbeat(_)
        | Write::ForgetOpponents(_)
        | Write::Postpone(_)
        | Write::Ending(..)
        | Write::RenewMatchSeat(..) => false,
        Write::Player(..)
        | Write::NewSignedInPlayer(_)
        | Write::ServerValue(..)
        | Write::Skeletons(_)
        | Write::SplitSpans
        | Write::RankUpdate(_)
        | Write::DetachFromTable(_)
        | Write::Pack(_)
        | Write::Contest(..)
        | Write::DeleteGames(_)
        | Write::Script(..)
        | Write::Strike(..) => true,
    }
}
