//! The plain types that the store, the services and the routes share. Nothing here does I/O.

mod contests;
mod games;
mod packs;
mod players;

pub(crate) use contests::{
    Admission, Contest, ContestFormat, ContestOrSeries, ContestStage, ContestStatus, Deal, Repeat, Series, TimeOfDay,
};
pub(crate) use games::{Audience, GameFilter};
pub(crate) use packs::{Level, LevelPlace, Pack, PackFilter, PackLevel};
pub(crate) use players::{
    Erasure, ExternalId, Name, Player, PlayerChange, PlayerEdit, Session, SessionChange, Subscription, TokenHash,
};
