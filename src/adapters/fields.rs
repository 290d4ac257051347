//! The values of a record's `fields`, for those who write them and those who read them back.

use serde_json::{Map, Number, Value};

const LONGEST_NUMBER: usize = 24;

/// The number that prints as exactly `text`. So `12` and `0.5` are numbers, but `007`, `1.50`, `+1`,
/// `1e21` and a grid are not.
pub fn number(text: &str) -> Option<Number> {
    (text.len() <= LONGEST_NUMBER && text.chars().all(is_figure)).then_some(())?;
    let number = match text.parse::<i64>() {
        Ok(whole) => whole.into(),
        Err(_) => Number::from_f64(text.parse().ok()?)?,
    };
    (number.to_string() == text).then_some(number)
}

/// Whether a field's text is stored without quotes, so that SQL takes it for a number. The JSON
/// keeps the zeros of `7.20`, and so every value is still there as it was written.
pub fn is_number(text: &str) -> bool {
    number(text).is_some() || is_padded(text)
}

/// The members of stored fields. `7.20` is text again, since a number would lose its zero.
pub fn parse(json: &str) -> Map<String, Value> {
    let (mut quoted, mut copied, mut is_text) = (String::new(), 0, false);
    let mut bytes = json.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => is_text = !is_text,
            b':' if !is_text => {
                let value = json[at + 1..].split(|c| !is_figure(c)).next().unwrap_or_default();
                if is_padded(value) {
                    quoted.extend([&json[copied..=at], "\"", value, "\""]);
                    copied = at + 1 + value.len();
                }
            }
            _ => {}
        }
    }
    serde_json::from_str(&(quoted + &json[copied..])).unwrap_or_default()
}

/// Whether it is a [`number`] with a fraction, and then more zeros.
fn is_padded(text: &str) -> bool {
    let bare = text.trim_end_matches('0');
    let length = bare.len() + usize::from(bare.ends_with('.'));
    (length + 1..=LONGEST_NUMBER).contains(&text.len())
        && bare.contains('.')
        && number(&text[..length]).is_some()
}

fn is_figure(c: char) -> bool {
    c.is_ascii_digit() || matches!(c, '.' | '-')
}
