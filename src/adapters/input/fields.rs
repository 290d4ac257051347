//! What is kept beside a puzzle: a JSON object, which is built as text.

use serde::Serialize;
use serde_json::Value;

use crate::adapters::fields::number;

/// Adds a text, as a number if it is one.
pub fn add_text(fields: &mut Option<String>, name: &str, text: &str) {
    match number(text) {
        Some(number) => add_as_is(fields, name, &number),
        None => add_as_is(fields, name, text),
    }
}

/// Adds a value, as [`add_text`] would if it is text.
pub fn add(fields: &mut Option<String>, name: &str, value: &Value) {
    match value {
        Value::String(text) => add_text(fields, name, text),
        other => add_as_is(fields, name, other),
    }
}

/// Adds a value of any type.
pub fn add_as_is(fields: &mut Option<String>, name: &str, value: &(impl Serialize + ?Sized)) {
    let mut json = fields.take().map_or_else(|| Vec::with_capacity(128), String::into_bytes);
    let separator = if json.pop().is_some() { b',' } else { b'{' };
    json.push(separator);
    serde_json::to_writer(&mut json, name).expect("a string can be written to memory");
    json.push(b':');
    serde_json::to_writer(&mut json, value).expect("fields are text or JSON values");
    json.push(b'}');
    *fields = Some(String::from_utf8(json).expect("JSON is UTF-8"));
}

/// Whether there is a member called `name`, at any depth.
pub fn has(fields: &Option<String>, name: &str) -> bool {
    fields.as_ref().is_some_and(|json| json.contains(&format!("{}:", Value::from(name))))
}
