//! The options that a script declares, the forms of their names, and reading a client's choices by them.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::engine::text::quoted;
use crate::engine::{Invalid, LONGEST_TURN, json};

pub(super) const PLAYERS: &str = "players";
pub(super) const TURN_SECONDS: &str = "turn_seconds";
pub(super) const BANK_SECONDS: &str = "bank_seconds";
pub(super) const INCREMENT_SECONDS: &str = "increment_seconds";
pub(super) const ID_FORM: &str = "1 to 32 lower-case letters, digits and hyphens";
const MAX_ID_CHARS: usize = 32;
const MAX_OPTIONS: usize = 32;
const MAX_CHOICES: usize = 100;
/// The most characters of a string option, unless its declaration says otherwise.
const STRING_CHARS: i64 = 1000;
/// The largest whole number that JavaScript holds exactly.
const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

/// The declaration of one option, whose type is that of its default. For a string, `min` and `max` are lengths.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "an object with a `default`")]
pub(super) struct Declaration {
    pub(super) default: Value,
    min: Option<i64>,
    max: Option<i64>,
    pub(super) one_of: Option<Vec<Value>>,
}

pub(super) fn is_id(text: &str) -> bool {
    (1..=MAX_ID_CHARS).contains(&text.len())
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

/// Whether a name of an option or a metric can stand as it is in a form, a column's heading and JavaScript.
pub(super) fn is_name(text: &str) -> bool {
    text.len() <= MAX_ID_CHARS
        && text.starts_with(|character: char| character.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The spelling of an option's value in a leaderboard's id.
pub(super) fn spelling(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

impl Declaration {
    fn whole_number(default: usize, min: usize, max: usize) -> Self {
        Self { default: default.into(), min: Some(min as i64), max: Some(max as i64), one_of: None }
    }

    fn range(&self) -> RangeInclusive<i64> {
        let (min, max) =
            if self.default.is_string() { (0, STRING_CHARS) } else { (-MAX_SAFE_INTEGER, MAX_SAFE_INTEGER) };
        self.min.unwrap_or(min).max(min)..=self.max.unwrap_or(max).min(MAX_SAFE_INTEGER)
    }

    fn check(&self) -> Result<(), String> {
        if !(self.default.is_i64() || self.default.is_boolean() || self.default.is_string()) {
            return Err("its default must be a whole number, a boolean or a string".into());
        }
        for choice in self.one_of.iter().flatten() {
            self.check_type_and_range(choice).map_err(|flaw| format!("each of `oneOf` {flaw}"))?;
            if !is_id(&spelling(choice)) {
                return Err(format!("{choice} in `oneOf` names a leaderboard, so it must be {ID_FORM}"));
            }
        }
        if self.one_of.as_ref().is_some_and(|choices| choices.len() > MAX_CHOICES) {
            return Err(format!("`oneOf` holds at most {MAX_CHOICES} values"));
        }
        self.read(&self.default).map(drop).map_err(|flaw| format!("its default {flaw}"))
    }

    fn check_type_and_range(&self, value: &Value) -> Result<(), String> {
        let range = self.range();
        let (min, max) = (range.start(), range.end());
        match &self.default {
            Value::Bool(_) if !value.is_boolean() => Err("must be true or false".into()),
            Value::Number(_) if !value.as_i64().is_some_and(|number| range.contains(&number)) => {
                Err(format!("must be a whole number from {min} to {max}"))
            }
            Value::String(_) if !value.as_str().is_some_and(|text| range.contains(&(text.chars().count() as i64))) => {
                Err(format!("must be a string of {min} to {max} characters"))
            }
            _ => Ok(()),
        }
    }

    /// Checks a client's value for one option. A choice is understood in any letter case, as in the built-in games.
    fn read(&self, value: &Value) -> Result<Value, String> {
        let Some(choices) = &self.one_of else { return self.check_type_and_range(value).map(|()| value.clone()) };
        let wanted = value.as_str().map_or_else(|| value.clone(), |text| text.trim().to_lowercase().into());
        let listed = || choices.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
        choices.contains(&wanted).then_some(wanted).ok_or_else(|| format!("must be one of {}", listed()))
    }

    fn schema(&self) -> Value {
        let (name, bounds) = match self.default {
            Value::Bool(_) => ("boolean", vec![]),
            Value::Number(_) => ("integer", vec![("minimum", self.min), ("maximum", self.max)]),
            _ => ("string", vec![("minLength", self.min), ("maxLength", Some(*self.range().end()))]),
        };
        let mut schema = json!({"type": name, "default": self.default});
        match &self.one_of {
            Some(choices) => schema["enum"] = json!(choices),
            None => {
                bounds.iter().filter(|(_, bound)| bound.is_some()).for_each(|(key, bound)| schema[key] = json!(bound))
            }
        }
        schema
    }
}

/// Every option of a game, in the order declared.
pub(super) struct Options {
    pub(super) declared: IndexMap<String, Declaration>,
    /// Whether the server has added the options for a bank.
    pub(super) has_banks: bool,
}

impl Options {
    /// Checks what a script declares, and adds what every game for several players takes.
    pub(super) fn new(
        mut declared: IndexMap<String, Declaration>,
        (min, max): (usize, usize),
        is_timed: bool,
    ) -> Result<Self, String> {
        if declared.len() > MAX_OPTIONS {
            return Err(format!("options: a game has at most {MAX_OPTIONS}"));
        }
        for (name, declaration) in &declared {
            if !is_name(name) {
                return Err(format!("options: {} is not 1 to 32 letters, digits and underscores", quoted(name)));
            }
            declaration.check().map_err(|flaw| format!("options.{name}: {flaw}"))?;
        }
        let longest = LONGEST_TURN.as_secs() as usize;
        let given = [
            (PLAYERS, Declaration::whole_number(min, min, max)),
            (TURN_SECONDS, Declaration::whole_number(60, 1, longest)),
            (BANK_SECONDS, Declaration::whole_number(0, 0, longest)),
            (INCREMENT_SECONDS, Declaration::whole_number(0, 0, longest)),
        ];
        for (name, declaration) in given.into_iter().take(if is_timed { 4 } else { 2 }).filter(|_| max > 1) {
            if declared.insert(name.into(), declaration).is_some() {
                return Err(format!("options.{name}: the server adds it to a game for several players; leave it out"));
            }
        }
        Ok(Self { declared, has_banks: is_timed && max > 1 })
    }

    /// Reads a client's options for a script, and fills in the defaults.
    pub(super) fn read(&self, text: &str) -> Result<Map<String, Value>, Invalid> {
        let given: Map<String, Value> = json::read_options(text)?;
        if let Some(unknown) = given.keys().find(|name| !self.declared.contains_key(*name)) {
            let known = if self.declared.is_empty() {
                "none".into()
            } else {
                self.declared.keys().cloned().collect::<Vec<_>>().join(", ")
            };
            return Err(Invalid::new(format!("options: unknown option {}; this game has {known}", quoted(unknown))));
        }
        let choose = |(name, declaration): (&String, &Declaration)| {
            let value = given.get(name).filter(|value| !value.is_null()).unwrap_or(&declaration.default);
            let value = declaration.read(value).map_err(|flaw| Invalid::new(format!("options: {name} {flaw}")))?;
            Ok((name.clone(), value))
        };
        let mut chosen = self.declared.iter().map(choose).collect::<Result<Map<_, _>, Invalid>>()?;
        if self.has_banks && chosen[BANK_SECONDS] == 0 && chosen[INCREMENT_SECONDS] != 0 {
            return Err(Invalid::new("options: increment_seconds adds to a bank, so it needs bank_seconds"));
        }
        if self.has_banks && chosen[BANK_SECONDS] != 0 && given.get(TURN_SECONDS).is_none_or(Value::is_null) {
            chosen[TURN_SECONDS] = LONGEST_TURN.as_secs().into();
        }
        Ok(chosen)
    }

    pub(super) fn schema(&self) -> Value {
        let properties: Map<_, _> =
            self.declared.iter().map(|(name, option)| (name.clone(), option.schema())).collect();
        json!({"type": "object", "additionalProperties": false, "properties": properties})
    }
}
