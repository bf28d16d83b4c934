//! The tools as a model is told of them, and a call's arguments, checked against that.

use std::sync::LazyLock;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rmcp::model::{JsonObject, Tool};
use serde_json::{Value, json};

use crate::engine::text::quoted;
use crate::service::{Error, Result};

const LONGEST_ID_BYTES: usize = 200;
/// What is escaped in a path. A token's characters are not, since the log must know one that is pasted there.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const TOKEN_HELP: &str = "The secret token that stands for you, as the first new_game gave it. Pass it in every later \
    call. Leave it out if you have been given none.";

pub(super) static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let mut tools: Vec<Value> = serde_json::from_str(include_str!("tools.json")).expect("the file is JSON");
    for schema in tools.iter_mut().map(|tool| &mut tool["inputSchema"]) {
        schema["type"] = "object".into();
        schema["properties"]["token"] = json!({"type": "string", "description": TOKEN_HELP});
        schema["additionalProperties"] = false.into();
    }
    serde_json::from_value(tools.into()).expect("the file lists tools")
});

pub(super) struct Arguments(JsonObject);

impl Arguments {
    /// Checks the arguments' names. Null and empty text count as left out, which is what models mean by them.
    pub(super) fn read(tool: &Tool, mut given: JsonObject) -> Result<Self> {
        given.retain(|_, value| !value.is_null() && value != "");
        let known = tool.input_schema["properties"].as_object().into_iter().flatten();
        let known: Vec<_> = known.map(|(name, _)| name.as_str()).collect();
        let refusal = |fault| Error::invalid(format!("{fault}; {} takes {}", tool.name, known.join(", ")));
        if let Some(name) = given.keys().find(|name| !known.contains(&name.as_str())) {
            return Err(refusal(format!("there is no argument {}", quoted(name))));
        }
        let required = tool.input_schema.get("required").and_then(Value::as_array).into_iter().flatten();
        if let Some(name) = required.filter_map(Value::as_str).find(|&name| !given.contains_key(name)) {
            return Err(refusal(format!("{name} is missing")));
        }
        let arguments = Self(given);
        arguments.text("token")?;
        Ok(arguments)
    }

    pub(super) fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    pub(super) fn text(&self, name: &str) -> Result<Option<&str>> {
        let not_text = || Error::invalid(format!("{name} must be a string"));
        self.get(name).map(|value| value.as_str().map(str::trim).ok_or_else(not_text)).transpose()
    }

    /// An argument as one segment of a path, which cannot lead to another route.
    pub(super) fn segment(&self, name: &str) -> Result<String> {
        let text = self.text(name)?.filter(|text| (1..=LONGEST_ID_BYTES).contains(&text.len()));
        let text = text.ok_or_else(|| Error::invalid(format!("{name} must have 1 to {LONGEST_ID_BYTES} bytes")))?;
        Ok(utf8_percent_encode(text, ESCAPED).to_string())
    }

    /// A route's body of those arguments that were given, which the route checks.
    pub(super) fn into_body(mut self, names: &[&str]) -> Value {
        self.0.retain(|name, _| names.contains(&name.as_str()));
        self.0.into()
    }
}
