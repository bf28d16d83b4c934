//! Opaque cursors. Each holds a key, and a checksum that ties it to one sort of list.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Code, Result};

pub(crate) fn write(list: &str, key: &impl Serialize) -> String {
    let mut bytes = postcard::to_stdvec(key).expect("a key can be serialised");
    bytes.extend(checksum(list, &bytes));
    URL_SAFE_NO_PAD.encode(bytes)
}

/// The key in a client's cursor, if it sent one.
pub(crate) fn read<K: DeserializeOwned>(list: &str, cursor: Option<&str>) -> Result<Option<K>> {
    let key_in = |cursor| {
        let bytes = URL_SAFE_NO_PAD.decode(cursor).ok()?;
        let (key, _) = bytes.split_last_chunk().filter(|(key, sum)| checksum(list, key) == **sum)?;
        postcard::from_bytes(key).ok()
    };
    cursor
        .filter(|cursor| !cursor.is_empty())
        .map(|cursor| {
            key_in(cursor).ok_or_else(|| {
                Code::BadRequest.with("cursor is not a `next_cursor` of this list; leave it out to start from the top")
            })
        })
        .transpose()
}

/// Text in a cursor's key, without a NUL character. Anyone can make a cursor up, and not every database takes one.
#[derive(Default, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Text(pub(super) String);

impl TryFrom<String> for Text {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.contains('\0') { Err("it holds a NUL") } else { Ok(Self(text)) }
    }
}

fn checksum(list: &str, key: &[u8]) -> [u8; 4] {
    crc32fast::hash(&[list.as_bytes(), key].concat()).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn text_with_a_nul_is_refused() {
        let is_read = |text| read::<Text>("boards", Some(&write("boards", &text))).is_ok();
        assert!(is_read("2048-4x4") && !is_read("2048\0"));
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn a_cursor_reads_back_only_whole_and_in_its_own_list(key: Vec<u8>) {
            let cursor = write("games", &key);
            prop_assert_eq!(read("games", Some(&cursor)).unwrap(), Some(key));
            prop_assert!(read::<Vec<u8>>("packs", Some(&cursor)).is_err());
            prop_assert!(read::<Vec<u8>>("games", Some(&cursor[1..])).is_err());
        }

        #[test]
        fn other_text_is_refused(text in ".{1,40}") {
            prop_assert!(read::<u32>("games", Some(&text)).is_err());
        }
    }
}
