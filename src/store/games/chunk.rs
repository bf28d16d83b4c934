//! The stored form of a run of history entries.
//!
//! A sealed chunk is the format byte, the first version, the entries, and a CRC-32 of all that
//! (little-endian). The first version and each [`Record`] are in postcard's wire format.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::engine::{Action, By, Damaged, Entry, Seat, Timestamp, Version};

const FORMAT: u8 = 1;
/// The most entries in one chunk, which bounds what must be read to reach one entry.
pub(in crate::store) const MAX_ENTRIES: usize = 256;

#[derive(Serialize, Deserialize)]
struct Record<'a, A> {
    /// Milliseconds since the entry before; for a chunk's first entry, since 1970.
    delay: i64,
    seat: Option<Seat>,
    by: By,
    action: A,
    snapshot: Option<&'a [u8]>,
}

/// A run of one game's history entries, in a stored form that can still grow.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    first_version: Version,
    count: u32,
    last_at: Timestamp,
    records: Vec<u8>,
}

impl Chunk {
    /// An empty chunk whose first entry will follow `version`.
    pub(crate) fn after(version: Version) -> Self {
        Self { first_version: version + 1, count: 0, last_at: Timestamp(0), records: Vec::new() }
    }

    pub(crate) fn of(entries: &[Entry]) -> Self {
        let mut chunk = Self::after(entries.first().map_or(0, |entry| entry.version - 1));
        chunk.extend(entries);
        chunk
    }

    /// Adds entries at the end of the chunk.
    pub(crate) fn extend(&mut self, entries: &[Entry]) {
        for Entry { action, seat, by, at, snapshot, .. } in entries {
            let delay = at.0.wrapping_sub(self.last_at.0);
            let record = Record { delay, seat: *seat, by: *by, action, snapshot: snapshot.as_deref() };
            append(&mut self.records, &record);
            self.last_at = *at;
            self.count += 1;
        }
    }

    pub(crate) fn first_version(&self) -> Version {
        self.first_version
    }

    pub(crate) fn last_version(&self) -> Version {
        self.first_version + self.count - 1
    }

    pub(crate) fn last_at(&self) -> Timestamp {
        self.last_at
    }

    pub(crate) fn len(&self) -> usize {
        self.count as usize
    }

    pub(crate) fn seal(&self) -> Vec<u8> {
        let mut sealed = Vec::with_capacity(self.records.len() + 10);
        append(&mut sealed, &(FORMAT, self.first_version));
        sealed.extend(&self.records);
        sealed.extend(crc32fast::hash(&sealed).to_le_bytes());
        sealed
    }

    pub(crate) fn read(&self, wanted: RangeInclusive<Version>, entries: &mut Vec<Entry>) -> Result<(), Damaged> {
        read_records(self.first_version, &self.records, wanted, entries)
    }
}

/// Adds the `wanted` entries of a sealed chunk to `entries`.
pub(crate) fn read(sealed: &[u8], wanted: RangeInclusive<Version>, entries: &mut Vec<Entry>) -> Result<(), Damaged> {
    let body = match sealed.split_last_chunk() {
        Some((body, sum)) if crc32fast::hash(body) == u32::from_le_bytes(*sum) => body,
        _ => return Err(Damaged("a chunk of its history fails its checksum".into())),
    };
    match postcard::take_from_bytes(body) {
        Ok(((FORMAT, first_version), records)) => read_records(first_version, records, wanted, entries),
        _ => Err(Damaged("a chunk of its history is in an unknown format".into())),
    }
}

fn read_records(
    first: Version,
    mut records: &[u8],
    wanted: RangeInclusive<Version>,
    entries: &mut Vec<Entry>,
) -> Result<(), Damaged> {
    let mut at = Timestamp(0);
    for version in first..=*wanted.end() {
        if records.is_empty() {
            break;
        }
        let Record::<Action> { delay, seat, by, action, snapshot };
        (Record { delay, seat, by, action, snapshot }, records) =
            postcard::take_from_bytes(records).map_err(|_| Damaged(format!("version {version} cannot be read")))?;
        at.0 = at.0.wrapping_add(delay);
        if wanted.contains(&version) {
            entries.push(Entry { version, action, seat, by, at, snapshot: snapshot.map(Box::from) });
        }
    }
    Ok(())
}

pub(crate) fn append(bytes: &mut Vec<u8>, value: &impl Serialize) {
    postcard::to_io(value, bytes).expect("writing to memory cannot fail");
}

/// Asserts, for fuzzing, that whatever can be read from a sealed chunk survives being stored again.
#[cfg(any(fuzzing, test))]
pub(crate) fn check_chunk(sealed: &[u8]) {
    let (mut entries, mut again) = (Vec::new(), Vec::new());
    if read(sealed, 1..=Version::MAX - 1, &mut entries).is_ok() {
        assert!(read(&Chunk::of(&entries).seal(), 1..=Version::MAX, &mut again).is_ok());
        assert_eq!(again, entries);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    fn read_all(sealed: &[u8]) -> Result<Vec<Entry>, Damaged> {
        let mut entries = Vec::new();
        read(sealed, 0..=Version::MAX, &mut entries).map(|()| entries)
    }

    fn entries() -> impl Strategy<Value = Vec<Entry>> {
        let action = prop_oneof![
            ".{0,30}".prop_map(|text| Action::Move(text.into())),
            any::<u32>().prop_map(Action::Undo),
            any::<Option<u128>>().prop_map(|id| Action::Join(id.map(crate::engine::PlayerId::from_u128))),
            Just(Action::Resign),
            any::<u64>().prop_map(Action::Pause),
        ];
        let parts = (action, any::<Option<Seat>>(), any::<i64>(), any::<Option<Box<[u8]>>>());
        prop::collection::vec(parts, 1..20).prop_map(|parts| {
            let entry = |((action, seat, at, snapshot), version)| Entry {
                version,
                action,
                seat,
                by: By::Bot,
                at: Timestamp(at),
                snapshot,
            };
            parts.into_iter().zip(120..).map(entry).collect()
        })
    }

    #[test]
    fn the_format_is_frozen() {
        let entry = Entry::new(Action::Move("up".into()), Some(1), By::Timeout, Timestamp(5));
        let sealed = Chunk::of(&[Entry { version: 3, snapshot: Some([9].into()), ..entry }]).seal();
        assert_eq!(sealed[..sealed.len() - 4], [1, 3, 10, 1, 1, 3, 0, 2, b'u', b'p', 1, 1, 9]);
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn a_chunk_keeps_every_field(entries in entries()) {
            prop_assert_eq!(read_all(&Chunk::of(&entries).seal()).unwrap(), entries);
        }

        #[test]
        fn a_changed_or_cut_chunk_is_noticed(entries in entries(), place: prop::sample::Index, flip in 1..=255_u8) {
            let mut sealed = Chunk::of(&entries).seal();
            let place = place.index(sealed.len());
            prop_assert!(read_all(&sealed[..place]).is_err());
            sealed[place] ^= flip;
            prop_assert!(read_all(&sealed).is_err());
        }
    }
}
