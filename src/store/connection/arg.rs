//! The parameters of statements, and the ids in their rows, for both databases.

use sqlx::error::BoxDynError;
use sqlx::{Database, Decode, Type};
use uuid::Uuid;

use crate::engine::{GameId, PlayerId, SessionId, Timestamp};
use crate::store::MatchKey;

/// A statement's parameter. Even a null has its type.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Arg<'a> {
    Flag(Option<bool>),
    Number(Option<i64>),
    Real(Option<f64>),
    Text(Option<&'a str>),
    Bytes(Option<&'a [u8]>),
    Id(Option<Uuid>),
}

macro_rules! arg_from {
    ($($source:ty => $variant:ident $convert:expr;)*) => {$(
        impl<'a> From<$source> for Arg<'a> {
            fn from(value: $source) -> Self {
                Some(value).into()
            }
        }

        impl<'a> From<Option<$source>> for Arg<'a> {
            fn from(value: Option<$source>) -> Self {
                Self::$variant(value.map($convert))
            }
        }
    )*};
}

arg_from! {
    bool => Flag bool::from;
    i64 => Number i64::from;
    f64 => Real f64::from;
    u32 => Number i64::from;
    usize => Number |count| count as i64;
    Timestamp => Number |time| time.0;
    &'a str => Text |text| text;
    &'a String => Text String::as_str;
    &'a [u8] => Bytes |bytes| bytes;
    &'a Vec<u8> => Bytes Vec::as_slice;
    &'a [u8; 32] => Bytes |bytes| &bytes[..];
    &'a MatchKey => Bytes |bytes| &bytes[..];
    GameId => Id Uuid::from;
    PlayerId => Id Uuid::from;
    SessionId => Id Uuid::from;
}

macro_rules! decode_as_uuid {
    ($($id:ident),*) => {$(
        impl<DB: Database> Type<DB> for $id where Uuid: Type<DB> {
            fn type_info() -> DB::TypeInfo {
                Uuid::type_info()
            }

            fn compatible(found: &DB::TypeInfo) -> bool {
                Uuid::compatible(found)
            }
        }

        impl<'r, DB: Database> Decode<'r, DB> for $id where Uuid: Decode<'r, DB> {
            fn decode(value: DB::ValueRef<'r>) -> Result<Self, BoxDynError> {
                Uuid::decode(value).map(Self)
            }
        }
    )*};
}

decode_as_uuid!(GameId, PlayerId, SessionId);
