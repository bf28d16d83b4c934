//! A game's seed, and its hash.

use serde::{Deserialize, Serialize, Serializer};
use sha2::{Digest, Sha256};

/// The 32 bytes from which all of a game's chance follows, or their hash. Written in hex.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub(crate) struct Seed(#[serde(with = "hex")] pub(crate) [u8; 32]);

impl Seed {
    /// Reads a seed from any text: 64 hex digits are the bytes themselves, and other text stands for its hash.
    pub(crate) fn from_text(text: &str) -> Self {
        Self::from_hex(text).unwrap_or_else(|| Self(Sha256::digest(text).into()))
    }

    pub(crate) fn from_hex(text: &str) -> Option<Self> {
        hex::FromHex::from_hex(text).ok().map(Self)
    }

    /// The seed's SHA-256, which is shown while the seed is secret.
    pub(crate) fn hash(&self) -> Self {
        Self(Sha256::digest(self.0).into())
    }

    pub(crate) fn to_hex(self) -> String {
        hex::encode(self.0)
    }
}

impl Serialize for Seed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut digits = [0; 64];
        hex::encode_to_slice(self.0, &mut digits).expect("a byte takes two digits");
        serializer.serialize_str(str::from_utf8(&digits).expect("hex digits are text"))
    }
}

// A seed in a log line would give the game away.
impl std::fmt::Debug for Seed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("Seed(..)")
    }
}
