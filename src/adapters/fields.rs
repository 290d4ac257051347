//! The values of a record's `fields`, for the reader and for the migration of those already stored.

use serde_json::{Number, Value};

/// The number that prints as exactly `text`. So `12` and `0.5` are numbers, but `007`, `1.50`, `+1`,
/// `1e21` and a grid are not.
pub fn number(text: &str) -> Option<Number> {
    let is_figure = |byte: u8| byte.is_ascii_digit() || matches!(byte, b'.' | b'-');
    (text.len() <= 24 && text.bytes().all(is_figure)).then_some(())?;
    let number = match text.parse::<i64>() {
        Ok(whole) => whole.into(),
        Err(_) => Number::from_f64(text.parse().ok()?)?,
    };
    (number.to_string() == text).then_some(number)
}

/// A field's text as JSON: a [`number`] if it is one, otherwise a string.
pub fn value(text: &str) -> Value {
    number(text).map_or_else(|| text.into(), Value::Number)
}
