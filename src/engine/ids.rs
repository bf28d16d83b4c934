//! The ids of games, players, sessions, notices, scripts and the admin's acts.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::Timestamp;

/// The number of an id's bits below the 48 that hold its time, in milliseconds.
const TIME_SHIFT: u32 = 80;

macro_rules! id {
    ($name:ident) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub(crate) struct $name(pub(crate) Uuid);

        impl $name {
            /// Makes a new id, which sorts after all earlier ones.
            pub(crate) fn generate() -> Self {
                Self(Uuid::now_v7())
            }

            #[allow(dead_code, reason = "not every sort of id is made from a number")]
            pub(crate) const fn from_u128(number: u128) -> Self {
                Self(Uuid::from_u128(number))
            }
        }

        impl From<$name> for Uuid {
            fn from(id: $name) -> Self {
                id.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(out)
            }
        }

        impl FromStr for $name {
            type Err = uuid::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().map(Self)
            }
        }
    };
}

id!(ActId);
id!(GameId);
id!(NoticeId);
id!(PlayerId);
id!(SessionId);

/// The time at which an id was generated.
pub(crate) fn time_of(id: impl Into<Uuid>) -> Timestamp {
    Timestamp((id.into().as_u128() >> TIME_SHIFT) as i64)
}

impl PlayerId {
    /// The lowest id that could be generated at `time`, for comparing ids with a time.
    pub(crate) fn first_at(time: Timestamp) -> Self {
        Self::from_u128((time.0.clamp(0, (1 << 48) - 1) as u128) << TIME_SHIFT)
    }
}

/// The SHA-256 of a script's `rules.js`. Written in hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct RulesHash(#[serde(with = "hex")] pub(crate) [u8; 32]);

impl RulesHash {
    pub(crate) fn of(file: &[u8]) -> Self {
        Self(Sha256::digest(file).into())
    }
}

impl std::fmt::Display for RulesHash {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&hex::encode(self.0))
    }
}
