//! The columns of a source that may say how hard its puzzles are: a publisher's labels, or players' times.

use std::collections::BTreeMap;

use super::study::{Source, Study};
use crate::adapters::arrange::Arrange;
use crate::adapters::store::workbench::Workbench;
use crate::error::Result;
use crate::table::Table;

/// Of a larger source, about this many entries are taken.
pub const MOST_ENTRIES: u64 = 50_000;
/// With fewer puzzles, agreement would be chance.
const FEWEST_PUZZLES: usize = 10;
const MOST_LABELS: usize = 12;
const MOST_IN_A_SOURCE: usize = 3;

/// Words in the name of a column that is about difficulty.
const HINTS: [&str; 13] = [
    "difficulty",
    "level",
    "label",
    "grade",
    "tier",
    "rating",
    "stars",
    "category",
    "time",
    "seconds",
    "secs",
    "minutes",
    "duration",
];
/// Words in the name of a column whose numbers measure nothing.
const NAMES_OF_IDS: [&str; 14] = [
    "id",
    "no",
    "nr",
    "num",
    "number",
    "index",
    "idx",
    "line",
    "seed",
    "key",
    "hash",
    "date",
    "year",
    "timestamp",
];
/// Labels whose order is known, easiest first.
const LADDER: [&str; 27] = [
    "trivial",
    "very easy",
    "beginner",
    "simple",
    "gentle",
    "easy",
    "mild",
    "normal",
    "medium",
    "moderate",
    "intermediate",
    "tricky",
    "tough",
    "hard",
    "difficult",
    "challenging",
    "advanced",
    "very hard",
    "expert",
    "master",
    "fiendish",
    "evil",
    "diabolical",
    "super fiendish",
    "extreme",
    "insane",
    "inhuman",
];

/// One column of one source.
pub struct Column {
    /// The source.
    pub source: Source,
    /// Its name.
    pub key: String,
    /// Its labels in order. It has none if it holds numbers.
    pub labels: Vec<String>,
    /// Whether the labels' order is unknown, so that they are in order of mean ER.
    pub is_ordered_by_er: bool,
    /// Whether it has only a part of a large source.
    pub is_sampled: bool,
    /// Each rated puzzle once, or once for each label that it has.
    pub cases: Vec<Case>,
}

/// A puzzle with its value in a column.
pub struct Case {
    /// Its id.
    pub puzzle: i64,
    /// The first line that has it, or 0.
    pub line: u64,
    /// The mean of its numbers, or the index of its label.
    pub value: f64,
    /// Its ER.
    pub er: f64,
    /// Its effort.
    pub effort: f64,
}

/// Such columns of the sources that have a colour.
pub fn columns(workbench: &Workbench, study: &Study) -> Result<Vec<Column>> {
    let (puzzles, mut columns) = (&study.whole.puzzles, Vec::new());
    for source in study.coloured().filter(|_| study.rated > 0) {
        let own =
            study.source_summary.rows().find(|row| row.count("source_id") as i64 == source.id);
        let stride = own.map_or(1, |row| row.count("entries").div_ceil(MOST_ENTRIES));
        let mut found = 0;
        for (key, has_numbers) in candidates(&workbench.first_fields(puzzles, source.id)?) {
            if found < MOST_IN_A_SOURCE {
                let values = workbench.field_values(puzzles, source.id, &key, stride)?;
                let column = Column::new(source, key, &values, has_numbers, stride > 1);
                found += usize::from(column.is_some());
                columns.extend(column);
            }
        }
    }
    Ok(columns)
}

/// The keys that are worth reading, the likeliest first, each with whether it holds numbers.
fn candidates(fields: &Table) -> Vec<(String, bool)> {
    let mut values = BTreeMap::<_, Vec<_>>::new();
    for row in fields.rows() {
        values.entry(row.text("key")).or_default().push(row.text("value"));
    }
    let mut found = Vec::new();
    for (key, values) in values {
        let lower = key.to_lowercase();
        let has = |words: &[&str]| {
            lower.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
        };
        let numbers: Vec<_> = values.iter().filter_map(|value| number(value)).collect();
        let has_numbers = 5 * numbers.len() >= 4 * values.len();
        let counts_up =
            numbers.is_sorted_by(|a, b| a < b) && numbers.iter().all(|n| n.fract() == 0.0);
        let is_likely = has(&HINTS) || values.iter().all(|value| step(value).is_some());
        if !has(&NAMES_OF_IDS) && (is_likely || has_numbers && !counts_up) {
            found.push((!is_likely, key.into_owned(), has_numbers));
        }
    }
    found.arrange_by(Ord::cmp);
    found.into_iter().map(|(_, key, has_numbers)| (key, has_numbers)).collect()
}

/// A number, or a time such as `12:34` in seconds. A grid is none.
fn number(text: &str) -> Option<f64> {
    let part = |part: &str| part.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    let sum = text.splitn(3, ':').try_fold(0.0, |sum, next| Some(60.0 * sum + part(next)?));
    sum.filter(|_| text.len() <= 30)
}

/// The place of a label on the ladder, or its number of stars.
fn step(label: &str) -> Option<usize> {
    let label = label.trim().to_lowercase().replace(['-', '_'], " ");
    let stars = label.chars().all(|c| "*★".contains(c)).then(|| label.chars().count());
    LADDER.iter().position(|&known| known == label).or(stars)
}

impl Column {
    fn new(
        source: &Source,
        key: String,
        rows: &Table,
        has_numbers: bool,
        is_sampled: bool,
    ) -> Option<Self> {
        let label = |text: &str| text.trim().to_lowercase();
        let (labels, is_ordered_by_er) =
            if has_numbers { (Vec::new(), false) } else { ordered(rows, label)? };
        let mut cases = BTreeMap::<_, (Case, f64)>::new();
        for row in rows.rows() {
            let (text, puzzle) = (row.text("value"), row.count("puzzle_id") as i64);
            let place = labels.iter().position(|known| *known == label(&text));
            let Some(value) = place.map(|place| place as f64).or_else(|| number(&text)) else {
                continue;
            };
            let (line, er, effort) = (row.count("line"), row.number("er"), row.number("effort"));
            let (case, count) = cases
                .entry((puzzle, place))
                .or_insert((Case { puzzle, line, value, er, effort }, 0.0));
            *count += 1.0;
            case.value += (value - case.value) / *count;
        }
        let cases: Vec<_> = cases.into_values().map(|(case, _)| case).collect();
        let varies = cases.iter().any(|case| case.value != cases[0].value);
        (varies && cases.len() >= FEWEST_PUZZLES).then(|| Self {
            source: source.clone(),
            key,
            labels,
            is_ordered_by_er,
            is_sampled,
            cases,
        })
    }
}

/// The labels from the easiest, and whether ER had to tell. None if they are too many to be labels.
fn ordered(rows: &Table, label: impl Fn(&str) -> String) -> Option<(Vec<String>, bool)> {
    let mut sums = BTreeMap::<_, (f64, f64)>::new();
    for row in rows.rows() {
        let (sum, count) = sums.entry(label(&row.text("value"))).or_default();
        (*sum, *count) = (*sum + row.number("er"), *count + 1.0);
    }
    let by_er = sums.keys().any(|label| step(label).is_none());
    let place = |label: &String| match step(label) {
        Some(step) if !by_er => step as f64,
        _ => sums[label].0 / sums[label].1,
    };
    let mut labels: Vec<_> = sums.keys().cloned().collect();
    labels.arrange_by(|a, b| place(a).total_cmp(&place(b)));
    (labels.len() <= MOST_LABELS).then_some((labels, by_er))
}
