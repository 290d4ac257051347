//! Users' text in a CSV cell.

use std::borrow::Cow;

/// `text`, after an apostrophe if a spreadsheet would otherwise run it as a formula.
/// A plain number such as `-1.5` is left alone. Quoting is still the CSV writer's job.
pub fn csv_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula && !is_number() { format!("'{text}").into() } else { text.into() }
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
