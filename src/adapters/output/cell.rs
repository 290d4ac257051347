//! Values, and users' text above all, as cells of CSV or JSON.

use std::borrow::Cow;

use wide::i8x16;

use crate::engine::prose::is_unprintable;
use crate::table::{ValueRef, as_text};

/// `text`, after an apostrophe if a spreadsheet would otherwise run it as a formula.
/// A plain number such as `-1.5` is left alone. Quoting is still the CSV writer's job.
pub fn csv_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula && !is_number() { format!("'{text}").into() } else { text.into() }
}

/// Appends a cell of CSV. Nearly every one is a number or a key, which needs no quotes, and the `csv`
/// crate would take a fifth of a query's work to find that out.
#[inline(always)]
pub fn push_csv(value: ValueRef<'_>, out: &mut Vec<u8>) {
    match value {
        ValueRef::Null => {}
        ValueRef::Integer(number) => push_integer(number, out),
        ValueRef::Real(number) if number.is_finite() => {
            if !push_hundredths(number, out) {
                out.extend_from_slice(as_text(value).as_bytes());
            }
        }
        ValueRef::Text(text) if is_harmless(text) && is_plain(text, b',') => {
            out.extend_from_slice(text)
        }
        _ => push_awkward_csv(value, out),
    }
}

fn push_awkward_csv(value: ValueRef<'_>, out: &mut Vec<u8>) {
    let mut quote =
        |text: &[u8]| [b"\"", text, b"\""].iter().for_each(|part| out.extend_from_slice(part));
    match value {
        // Only its commas are in the way.
        ValueRef::Text(text) if is_harmless(text) && is_plain(text, b'"') => quote(text),
        _ => match csv_text(&as_text(value)) {
            text if text.contains('"') => quote(text.replace('"', "\"\"").as_bytes()),
            text if text.contains([',', '\r', '\n']) => quote(text.as_bytes()),
            text => out.extend_from_slice(text.as_bytes()),
        },
    }
}

/// Appends a value as JSON.
#[inline]
pub fn push_json(value: ValueRef<'_>, out: &mut Vec<u8>) {
    match value {
        ValueRef::Null => out.extend_from_slice(b"null"),
        ValueRef::Integer(number) => push_integer(number, out),
        ValueRef::Real(number) => {
            if !push_hundredths(number, out) {
                out.extend_from_slice(serde_json::Value::from(number).to_string().as_bytes());
            }
        }
        ValueRef::Text(text) if is_plain(text, b'\\') => {
            out.push(b'"');
            out.extend_from_slice(text);
            out.push(b'"');
        }
        _ => out.extend_from_slice(json_text(&as_text(value)).as_bytes()),
    }
}

#[inline(always)]
fn push_integer(number: i64, out: &mut Vec<u8>) {
    match number {
        0..=9 => out.push(b'0' + number as u8),
        10..=99 => out.extend([number as u8 / 10, number as u8 % 10].map(|digit| b'0' + digit)),
        _ => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}

/// Appends a real if it has at most two decimals, as ratings do, and says whether it did.
fn push_hundredths(number: f64, out: &mut Vec<u8>) -> bool {
    let hundredths = (100.0 * number + 0.5) as u32;
    let is_exact = (f64::from(hundredths) / 100.0).to_bits() == number.to_bits();
    if is_exact {
        push_integer((hundredths / 100).into(), out);
        let [tenth, last] = [hundredths / 10, hundredths].map(|part| b'0' + (part % 10) as u8);
        out.extend([b'.', tenth]);
        out.extend((last != b'0').then_some(last));
    }
    is_exact
}

/// Whether a text surely starts no formula.
#[inline]
fn is_harmless(text: &[u8]) -> bool {
    text.first().is_none_or(|&first| first.is_ascii_alphanumeric() || first == b'.')
}

/// Whether a text is printable ASCII with no quote and no `barred`.
#[inline]
fn is_plain(text: &[u8], barred: u8) -> bool {
    let faults = |bytes: [u8; 16]| {
        // The bytes past ASCII are negative.
        let bytes = i8x16::new(bytes.map(u8::cast_signed));
        let is = |byte: u8| bytes.simd_eq(i8x16::splat(byte as i8));
        is(b'"') | is(barred) | is(0x7f) | bytes.simd_lt(i8x16::splat(b' ' as i8))
    };
    // Its two ends may overlap, which spares a loop over single bytes.
    fn ends<const N: usize>(text: &[u8]) -> Option<[u8; 16]> {
        let (first, last) = (text.first_chunk::<N>()?, text.last_chunk::<N>()?);
        Some(std::array::from_fn(|at| if at < 8 { first[at % N] } else { last[at % N] }))
    }
    match text.last_chunk() {
        Some(&last) => {
            text.as_chunks().0.iter().fold(faults(last), |all, &bytes| all | faults(bytes)).none()
        }
        None => (ends::<8>(text).or_else(|| ends::<4>(text)).or_else(|| ends::<2>(text)))
            .or_else(|| ends::<1>(text))
            .is_none_or(|bytes| faults(bytes).none()),
    }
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
    use super::*;

    fn written(push: fn(ValueRef<'_>, &mut Vec<u8>), value: ValueRef<'_>) -> String {
        let mut out = Vec::new();
        push(value, &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn a_character_that_needs_care_is_found_at_any_place_in_any_length() {
        for (length, c) in
            (1..50).flat_map(|length| "a,\"\\\n\u{7f}é".chars().map(move |c| (length, c)))
        {
            for at in 0..length {
                let text = format!("{}{c}{}", "a".repeat(at), "b".repeat(length - at - 1));
                assert_eq!(written(push_json, text.as_str().into()), json_text(&text));
                let mut plain = csv::Writer::from_writer(Vec::new());
                plain.write_record([&text]).unwrap();
                let line = written(push_csv, text.as_str().into()) + "\n";
                assert_eq!(line.into_bytes(), plain.into_inner().unwrap());
            }
        }
    }

    #[test]
    fn reals_have_the_digits_that_rust_and_serde_give_them() {
        let odd = [-0.0, -1.5, 0.1 + 0.2, 42_949_672.95, 42_949_672.96, 1e21, 1e-7];
        for number in (0..20_000).map(|n| f64::from(n) / 1000.0).chain(odd) {
            assert_eq!(written(push_csv, ValueRef::Real(number)), format!("{number:?}"));
            let json = serde_json::to_string(&number).unwrap();
            assert_eq!(written(push_json, ValueRef::Real(number)), json);
        }
    }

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
