//! Users' text in a CSV cell or a JSON string.

use std::borrow::Cow;

use crate::engine::prose::is_unprintable;

/// `text`, after an apostrophe if a spreadsheet would otherwise run it as a formula.
/// A plain number such as `-1.5` is left alone. Quoting is still the CSV writer's job.
pub fn csv_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula && !is_number() { format!("'{text}").into() } else { text.into() }
}

/// The name of an input's field in our output: with `input_` before it until it is neither one of
/// `ours` nor another field's.
pub fn free_name<'a>(
    name: &str,
    ours: impl Iterator<Item = &'a str> + Clone,
    is_field: impl Fn(&str) -> bool,
) -> String {
    let mut free = name.to_owned();
    while ours.clone().any(|own| own.eq_ignore_ascii_case(&free)) || free != name && is_field(&free)
    {
        free.insert_str(0, "input_");
    }
    free
}

/// `text` as a JSON string, with its quotes.
pub fn json_text(text: &str) -> String {
    harmless_json(&serde_json::Value::from(text).to_string()).into_owned()
}

/// The same JSON, in which whatever could disturb a terminal is escaped, though JSON would allow it.
pub fn harmless_json(json: &str) -> Cow<'_, str> {
    // Below a space, JSON has only its own layout.
    let is_raw = |c: char| c > ' ' && is_unprintable(c);
    if json.bytes().all(|byte| byte < 0x7f) || !json.contains(is_raw) {
        return json.into();
    }
    let spell =
        |c: char| if is_raw(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    json.chars().map(spell).collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use super::csv_text;

    #[test]
    fn only_what_could_be_a_formula_is_changed() {
        for formula in ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " =1", "-inf"] {
            assert_eq!(csv_text(formula), format!("'{formula}"));
        }
        for harmless in ["", "hard", "-1.5", "+3", "a=b", "..1.2"] {
            assert_eq!(csv_text(harmless), harmless);
        }
    }
}
