//! The parameters of statements, for both databases.

use std::borrow::Cow;

use uuid::Uuid;

use crate::engine::ratings::Unrated;
use crate::engine::{ActId, BoardId, GameId, NoticeId, PlayerId, SessionId, Status, Timestamp, json};
use crate::model::{Admission, ContestFormat, ContestStage, LevelPlace, Repeat};

/// A statement's parameter. Even a null has its type.
#[derive(Clone, Debug)]
pub(crate) enum Arg<'a> {
    Flag(Option<bool>),
    Number(Option<i64>),
    Real(Option<f64>),
    Text(Option<Cow<'a, str>>),
    Bytes(Option<Cow<'a, [u8]>>),
    Id(Option<Uuid>),
}

impl Arg<'_> {
    pub(super) fn borrowed(&self) -> Arg<'_> {
        match self {
            Self::Text(text) => text.as_deref().into(),
            Self::Bytes(bytes) => bytes.as_deref().into(),
            other => other.clone(),
        }
    }
}

macro_rules! arg_from {
    ($($($source:ty),+ => $variant:ident $convert:expr;)*) => {$($(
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
    )+)*};
}

arg_from! {
    bool => Flag bool::from;
    i64, u32 => Number i64::from;
    usize => Number |count| count as i64;
    Timestamp => Number |time| time.0;
    f64 => Real f64::from;
    &'a str, &'a String, String => Text Cow::from;
    Admission, ContestFormat, ContestStage, Repeat, Status, Unrated => Text |word| json::word(&word).into();
    &'a BoardId => Text |id| id.to_string().into();
    &'a LevelPlace => Text |place| json::raw(&place.without_uploaded_title()).to_string().into();
    &'a [u8], &'a Vec<u8>, Vec<u8>, &'a [u8; 16], &'a [u8; 32] => Bytes Cow::from;
    ActId, GameId, NoticeId, PlayerId, SessionId => Id Uuid::from;
}
