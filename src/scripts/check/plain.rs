//! Compares a game as the server plays it with the same game in plain JavaScript, and names where they differ.

use std::sync::Arc;

use serde_json::Value;

use crate::engine::text::shortened;
use crate::engine::{Chance, MoveText, NotPlayed, Position, RulesAccess, Seat, Seed, json};
use crate::scripts::protocol::Task;
use crate::scripts::state::{ScriptSetup, ScriptState};

const VALUE_CHARS: usize = 60;

/// All that a step of a game gives, as JSON, in the order of [`Seen::PARTS`].
#[derive(PartialEq)]
pub(super) struct Seen([String; 10]);

impl Seen {
    const PARTS: [&str; 10] = [
        "state",
        "events",
        "views",
        "legalMoves",
        "turn",
        "the further turns",
        "result.scores",
        "score",
        "result",
        "metrics",
    ];

    pub(super) fn of(state: &ScriptState) -> Self {
        let facts = &state.described.facts;
        let parts = [
            state.described.state.clone(),
            json::raw(&Vec::from_iter(state.events.iter().map(|(event, _)| event))),
            json::raw(&facts.views),
            json::raw(&facts.legal_moves),
            json::raw(&facts.turn),
            json::raw(&facts.others),
            json::raw(&facts.scores),
            json::raw(&facts.score),
            json::raw(&facts.result),
            json::raw(&facts.metrics),
        ];
        Self(parts.map(|part| part.to_string()))
    }

    /// The first place at which two records of a step differ, with both values.
    fn difference(&self, other: &Self) -> Option<(String, String, String)> {
        let (name, (own, other)) =
            Self::PARTS.iter().zip(self.0.iter().zip(&other.0)).find(|(_, (own, other))| own != other)?;
        let read = |text| serde_json::from_str::<Value>(text).unwrap_or_default();
        let found = difference_in((*name).into(), Some(&read(own)), Some(&read(other)));
        found.or_else(|| Some((format!("the order of the fields in {name}"), own.clone(), other.clone())))
    }
}

/// Where a script's position differs from the one `before` a change of its rules, and whether that is in the state.
pub(crate) fn difference(now: &Position, before: &Position) -> Option<(String, bool)> {
    let (now, before) = (Seen::of(ScriptState::of(now)?), Seen::of(ScriptState::of(before)?));
    let (path, new, old) = now.difference(&before)?;
    let [new, old] = [&new, &old].map(|text| shortened(text, VALUE_CHARS));
    Some((format!("{path} is {new}, but was {old}"), now.0[0] != before.0[0]))
}

fn difference_in(path: String, one: Option<&Value>, other: Option<&Value>) -> Option<(String, String, String)> {
    match (one, other) {
        (Some(Value::Array(one)), Some(Value::Array(other))) => (0..one.len().max(other.len()))
            .find_map(|index| difference_in(format!("{path}[{index}]"), one.get(index), other.get(index))),
        (Some(Value::Object(one)), Some(Value::Object(other))) => one
            .keys()
            .chain(other.keys())
            .find_map(|key| difference_in(format!("{path}.{key}"), one.get(key), other.get(key))),
        _ => {
            let shown = |value: Option<&Value>| value.map_or("missing".into(), Value::to_string);
            (one != other).then(|| (path, shown(one), shown(other)))
        }
    }
}

/// Replays a game in plain JavaScript and compares it with `states`, the server's, from the start and after each of
/// `moves`. On an error, `moves` keeps those that lead to it.
pub(super) fn compare(
    setup: &Arc<ScriptSetup>,
    seed: Seed,
    states: &[Seen],
    moves: &mut Vec<(Seat, Option<MoveText>)>,
    access: RulesAccess,
) -> Result<(), String> {
    let task = Task::PlayPlainly { steps: moves.iter().map(|(seat, step)| (*seat, step.as_deref())).collect() };
    let (mut answers, mut aliases) =
        (setup.ask(Some(&Chance::new(seed.0, 0)), &task, access), Vec::<[String; 2]>::new());
    for place in ["plain JavaScript", "plain JavaScript's second game"] {
        for (number, expected) in states.iter().enumerate() {
            let cause = match setup.read_state(&mut answers).map(|state| expected.difference(&Seen::of(&state))) {
                Ok(None) => {
                    aliases = answers.next().map_err(|fault| format!("in {place} only, {}", fault.with_message()))?;
                    continue;
                }
                Ok(Some((path, on_server, plainly))) => {
                    let [on_server, plainly] = [&on_server, &plainly].map(|text| shortened(text, VALUE_CHARS));
                    let cure = cure(&path, &aliases, setup.rules.about.has_open_seed);
                    format!("{path} is {on_server} on the server, but {plainly} in {place}; {cure}")
                }
                // The harness's own words on what a browser would do, and on a result's fields.
                Err(NotPlayed::Fault(fault))
                    if ["a browser", "unknown field"].iter().any(|words| fault.summary.contains(words)) =>
                {
                    fault.with_message()
                }
                Err(NotPlayed::Fault(fault)) => {
                    format!("in {place} only, {}; {}", fault.with_message(), cure("", &[], false))
                }
                Err(NotPlayed::Illegal(reason)) => {
                    format!("in {place} only, `play` refused the last move ({reason}); {}", cure("", &[], false))
                }
            };
            moves.truncate(number);
            return Err(cause);
        }
    }
    Ok(())
}

fn cure(path: &str, aliases: &[[String; 2]], has_open_seed: bool) -> String {
    const OUTSIDE: &str = "the server starts each call from the module as it was loaded, so keep all that changes \
        inside `state`, and change none of the module's variables or constants";
    let contains_path = |alias: &String| path.strip_prefix(alias).is_some_and(|rest| rest.starts_with(['.', '[']));
    match aliases.iter().find(|pair| pair.iter().any(contains_path)) {
        Some([one, other]) => format!(
            "{one} and {other} are one object, of which the server makes two when it stores the state; \
             keep it in one place, and an index or an id in the other"
        ),
        None if has_open_seed => {
            format!("{OUTSIDE}. A browser may also differ in the last bit of Math.sin and the like")
        }
        None => OUTSIDE.into(),
    }
}
