//! What the admin sends to make or change a contest.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::engine::json::any_case_option;
use crate::engine::{PlayerId, Timestamp};
use crate::model::{Admission, Repeat, TimeOfDay};

/// How many deals there are, or the options that each adds to the contest's.
#[derive(Deserialize, ToSchema)]
#[serde(untagged, expecting = "expected a number from 1 to 1000, or an array of option objects")]
#[schema(as = DealsField)]
pub(crate) enum Deals {
    Count(u64),
    #[schema(value_type = Vec<Object>)]
    Listed(Vec<Map<String, Value>>),
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = NewContest, examples(json!({"id": "weekly", "kind": "2048", "deals": 3, "repeat": "week"})))]
pub(crate) struct ContestPlan {
    /// The contest's id: up to 40 letters, digits and hyphens.
    pub(super) id: String,
    pub(super) name: Option<String>,
    #[schema(value_type = String, required)]
    pub(crate) kind: Option<Box<RawValue>>,
    #[schema(value_type = Option<Object>)]
    pub(super) options: Option<Map<String, Value>>,
    pub(super) deals: Option<Deals>,
    /// When the contest opens. The default is now.
    pub(super) opens_at: Option<Timestamp>,
    /// The contest's deadline. Send this or `repeat`.
    pub(super) closes_at: Option<Timestamp>,
    #[serde(default, deserialize_with = "any_case_option")]
    pub(super) repeat: Option<Repeat>,
    /// With `repeat`: when each day or week begins. The default is midnight.
    pub(super) turns_over_at: Option<TimeOfDay>,
    #[serde(default, deserialize_with = "any_case_option")]
    pub(super) entry: Option<Admission>,
    /// The only players who may enter. With these, `entry` is `listed`.
    #[schema(value_type = Option<Vec<uuid::Uuid>>)]
    pub(super) entrants: Option<Vec<PlayerId>>,
    /// Lets the server help with other games of the kind, while the contest is open to a list.
    pub(super) assists: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a time such as 2026-12-25T10:00:00Z, or \"now\"")]
pub(super) enum Deadline {
    At(Timestamp),
    Now(Now),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Now {
    Now,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = ContestEdit, examples(json!({"closes_at": "now"})))]
pub(crate) struct ContestUpdate {
    pub(super) name: Option<String>,
    pub(super) assists: Option<bool>,
    /// Who may enter a repeating contest, from its next period.
    #[serde(default, deserialize_with = "any_case_option")]
    pub(super) entry: Option<Admission>,
    /// Replaces the list of entrants. Without `entry`, it makes that `listed` at once.
    #[schema(value_type = Option<Vec<uuid::Uuid>>)]
    pub(super) entrants: Option<Vec<PlayerId>>,
    /// The contest's new deadline: a time, or `now`.
    #[schema(value_type = Option<String>)]
    pub(super) closes_at: Option<Deadline>,
}
