//! Rewrites what the derive macros give into the forms that generators of clients turn into working code.

use serde_json::{Map, Value, json};

use crate::engine::Catalog;

/// The enums that only requests hold. Any other enum may gain values, which a client has to accept.
const CLOSED_ENUMS: [&str; 3] = ["Strategy", "Optimize", "BulkAction"];
/// The requests that have a game's `options`.
const WITH_OPTIONS: [&str; 4] = ["NewGame", "ArrangedGame", "TableBody", "NewContest"];

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

pub(super) fn suit_generators(document: &mut Value, catalog: &Catalog) {
    let paths = document["paths"].as_object_mut().into_iter().flatten();
    paths
        .flat_map(|(_, item)| item.as_object_mut().into_iter().flatten())
        .for_each(|(_, operation)| one_type_each(operation));
    let Some(schemas) = document["components"]["schemas"].as_object_mut() else { return };
    refer_to_page_items(schemas);
    for (name, schema) in schemas.iter_mut() {
        each_schema(schema, &leave_kinds_data_open);
        if schema.get("enum").is_some() && !CLOSED_ENUMS.contains(&name.as_str()) {
            *schema = open_enum(schema["enum"].take(), schema.get("description"));
        }
    }
    let any_object = json!({"type": "object", "additionalProperties": true});
    schemas["DealsField"]["oneOf"][1]["items"] = any_object.clone();
    let options: Vec<_> = [any_object].into_iter().chain(add_kinds(schemas, catalog)).collect();
    for request in WITH_OPTIONS {
        schemas[request]["properties"]["options"]["anyOf"] = json!(options);
    }
    schemas.values_mut().for_each(|schema| each_schema(schema, &describe_default));
}

/// Gives an operation's body one shape and each answer one media type, so that generators make no union of them.
fn one_type_each(operation: &mut Value) {
    let bytes = json!({"schema": {"type": "string", "format": "binary"}});
    if let Some(content) = operation.pointer_mut("/requestBody/content") {
        match content.pointer_mut("/application~1json/schema") {
            Some(schema) => {
                let mut shapes = schema.get("oneOf").and_then(Value::as_array).into_iter().flatten();
                *schema = shapes.find(|shape| shape.get("$ref").is_some()).unwrap_or(schema).clone();
            }
            None => *content = json!({"application/octet-stream": bytes}),
        }
    }
    let answers = operation["responses"].as_object_mut().into_iter().flatten();
    for content in answers.filter_map(|(_, answer)| answer.get_mut("content")) {
        if let Some(json) = content.get("application/json") {
            *content = json!({"application/json": json});
        } else if content.get("application/x-ndjson").is_some() {
            *content = json!({"application/octet-stream": bytes, "application/x-ndjson": bytes});
        } else if content.get("application/octet-stream").is_some() {
            *content = json!({"application/octet-stream": bytes});
        } else if let Some(text) = content.get("application/openmetrics-text") {
            *content = json!({"text/plain": text, "application/openmetrics-text": text});
        }
    }
}

/// Replaces the copy of `X` inside each `Page_X` schema with a reference to `X`.
fn refer_to_page_items(schemas: &mut Map<String, Value>) {
    let names: Vec<_> = schemas.keys().filter_map(|name| name.strip_prefix("Page_").map(String::from)).collect();
    for name in names {
        let item =
            std::mem::replace(&mut schemas[&format!("Page_{name}")]["properties"]["items"]["items"], reference(&name));
        schemas.entry(name).or_insert(item);
    }
}

/// Adds a schema for the options, state and events of each game in Rust, and gives references to the options.
fn add_kinds(schemas: &mut Map<String, Value>, catalog: &Catalog) -> Vec<Value> {
    let mut options = Vec::new();
    for kind in catalog.current() {
        let Some((game, events)) = kind.type_and_event_schema() else { continue };
        // A game's own type gets the game's name in front if its name stands for something else already.
        let parts = [("Options", Some(kind.options_schema())), ("State", Some(kind.state_schema())), ("Event", events)];
        for (part, mut schema) in parts.into_iter().filter_map(|(part, schema)| Some((part, schema?))) {
            let inner = schema.as_object_mut().and_then(|schema| schema.remove("components")).unwrap_or_default();
            let mut types = inner["schemas"].as_object().cloned().unwrap_or_default();
            let clashes = |name: &String| schemas.get(name).is_some_and(|other| *other != types[name]);
            let renamed: Vec<_> = types.keys().filter(|name| clashes(name)).cloned().collect();
            types.insert(format!("{game}{part}"), schema);
            for (name, mut schema) in types {
                each_schema(&mut schema, &|inner| {
                    let old = renamed.iter().find(|old| inner.get("$ref") == reference(old).get("$ref"));
                    inner.extend(old.map(|old| ("$ref".into(), reference(&format!("{game}{old}"))["$ref"].take())));
                });
                schemas.insert(if renamed.contains(&name) { format!("{game}{name}") } else { name }, schema);
            }
        }
        options.push(reference(&format!("{game}Options")));
    }
    options
}

/// Drops the type of an object without properties. It is a game's own data, which generators would take for empty.
fn leave_kinds_data_open(schema: &mut Map<String, Value>) {
    let is_object = schema.get("type").is_some_and(|types| *types == "object" || types[0] == "object");
    if is_object && !schema.contains_key("properties") && !schema.contains_key("additionalProperties") {
        schema.remove("type");
    }
}

/// Moves a field's default into its description, since generators make such a field required, or always send it.
fn describe_default(schema: &mut Map<String, Value>) {
    if let Some(default) = schema.remove("default").filter(|default| !default.is_null()) {
        let said = schema.get("description").and_then(Value::as_str).unwrap_or_default();
        schema.insert("description".into(), format!("{said} The default is {default}.").trim().into());
    }
}

fn open_enum(values: Value, description: Option<&Value>) -> Value {
    let said = description.and_then(Value::as_str).unwrap_or_default();
    let description = format!("{said} Later releases may add values.");
    json!({"description": description.trim(), "anyOf": [{"type": "string", "enum": values}, {"type": "string"}]})
}

/// Changes a schema and all that are inside it.
fn each_schema(schema: &mut Value, change: &impl Fn(&mut Map<String, Value>)) {
    let Some(schema) = schema.as_object_mut() else { return };
    change(schema);
    for (keyword, inner) in schema {
        match (keyword.as_str(), inner) {
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(|field| each_schema(field, change)),
            ("oneOf" | "anyOf" | "allOf", Value::Array(shapes)) => {
                shapes.iter_mut().for_each(|shape| each_schema(shape, change))
            }
            ("items", item) => each_schema(item, change),
            _ => {}
        }
    }
}
