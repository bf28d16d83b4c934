//! Looks for values of the state that `view` shows to a spectator and keeps from a seat.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;
use serde_json::value::RawValue;

use crate::engine::Seat;
use crate::scripts::state::Described;

/// For each place in a spectator's view, with its indexes left out: a seat that lacked a value there, and such values.
#[derive(Default)]
pub(super) struct Spectators(BTreeMap<String, (Seat, HashSet<String>)>);

/// Each string, number and boolean of a JSON text, after its path.
fn leaves(text: &RawValue) -> Vec<(String, String)> {
    fn add(value: &Value, path: String, leaves: &mut Vec<(String, String)>) {
        match value {
            Value::Null => {}
            Value::Array(items) => items.iter().for_each(|item| add(item, format!("{path}[]"), leaves)),
            Value::Object(fields) => fields.iter().for_each(|(key, field)| add(field, format!("{path}.{key}"), leaves)),
            _ => leaves.push((path, value.to_string())),
        }
    }
    let mut leaves = Vec::new();
    add(&serde_json::from_str(text.get()).unwrap_or_default(), "view".into(), &mut leaves);
    leaves
}

impl Spectators {
    pub(super) fn observe(&mut self, Described { state, facts }: &Described) {
        let Some((spectators, seats)) = facts.views.split_first() else { return };
        let values_in = |text| leaves(text).into_iter().map(|(_, value)| value).collect::<HashSet<_>>();
        let (in_state, shown) = (values_in(state), leaves(spectators));
        for (seat, view) in seats.iter().enumerate() {
            let own = values_in(view);
            for (path, value) in shown.iter().filter(|(_, value)| in_state.contains(value) && !own.contains(value)) {
                self.0.entry(path.clone()).or_insert((seat, HashSet::new())).1.insert(value.clone());
            }
        }
    }

    /// Warns of a value that spectators see and a seat does not. One that never changes is a mask, and no secret.
    pub(super) fn warning(&self) -> Option<String> {
        let (path, (seat, _)) = self.0.iter().find(|(_, (_, values))| values.len() > 1)?;
        Some(format!(
            "`view` shows a spectator more than seat {seat}, in {path}; any player can also look as a spectator, \
             so give the seat `null` only what every seat sees"
        ))
    }
}
