//! The advisory locks by which the transactions of all servers take turns at rows that games share.

use std::collections::BTreeSet;

use crate::engine::BoardId;
use crate::engine::ratings::RatedGame;
use crate::store::connection::Connection;
use crate::store::write::{Exclusion, Footprint};
use crate::store::{Effect, Result, Seating, StoredOptions, Write};

/// The key of the advisory lock on everything, "tkep". With a second key, it names the lock on one subject.
const KEY: i32 = 0x746b_6570;
/// The most subjects that a transaction locks one by one, since PostgreSQL has room for only so many locks.
const MAX_SUBJECTS: usize = 128;

/// The advisory locks that a transaction holds from its start to its end.
pub(super) enum Locks {
    None,
    /// Locks on subjects such as leaderboards, by their hashes. Transactions with different subjects run side by side.
    Subjects(BTreeSet<i32>),
    Everything,
}

impl Locks {
    pub(super) fn for_writes(writes: &[&Write]) -> Self {
        let (mut subjects, mut needs_its_player) = (BTreeSet::new(), false);
        for footprint in writes.iter().map(|write| write.footprint()) {
            if footprint.exclusion == Exclusion::Everything {
                return Self::Everything;
            }
            for_each_subject(&footprint, |subject| _ = subjects.insert(crc32fast::hash(subject).cast_signed()));
            // Whoever takes a seat or leaves a note must not be banned or erased meanwhile.
            needs_its_player |=
                footprint.append.is_some_and(|append| append.known_joiner().is_some() || append.has_note());
        }
        match subjects.len() {
            0 if !needs_its_player => Self::None,
            0..=MAX_SUBJECTS => Self::Subjects(subjects),
            _ => Self::Everything,
        }
    }

    /// The SQL that takes the locks. All servers take them in one order, so that they cannot deadlock.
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

/// Keeps out the transactions that lock everything until the current one ends. False if one of them runs or waits.
pub(super) async fn try_to_share(connection: &mut Connection) -> Result<bool> {
    Ok(connection.all::<bool>(&format!("SELECT pg_try_advisory_xact_lock_shared({KEY})"), &[]).await? == [true])
}

fn for_each_subject(footprint: &Footprint, mut lock: impl FnMut(&[u8])) {
    footprint.append.iter().flat_map(|append| append.boards()).for_each(|board| lock(board.to_string().as_bytes()));
    for effect in footprint.append.iter().flat_map(|append| &append.effects) {
        match effect {
            // The daily cap counts a player's games of every kind.
            Effect::CountOpponents(players, _) | Effect::Rate(RatedGame { is_capped: true, left_out: players, .. }) => {
                players.iter().for_each(|player| lock(player.0.as_bytes()));
            }
            // A player who asks two servers for a match must not open one table while they join another.
            Effect::MatchSeat(player, ..) => lock(player.0.as_bytes()),
            Effect::Pair(pairing) => lock(BoardId::of_contest(&pairing.contest, None).to_string().as_bytes()),
            _ => {}
        }
    }
    if let Exclusion::Subject(id) = footprint.exclusion {
        lock(id.as_bytes());
    }
    if footprint.claims_a_name {
        lock(b"/names");
    }
    let Some(new) = footprint.new_game else { return };
    if let Some(entering) = &new.entering {
        lock(BoardId::of_contest(&entering.contest.id, None).to_string().as_bytes());
    }
    if new.record.room.is_some() || new.record.seating != Seating::Open {
        lock(b"/tables");
    }
    if let StoredOptions::Shared(hash) = &new.record.options {
        lock(hash);
    }
}
