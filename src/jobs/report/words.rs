//! Names and commands, as a report writes them.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

use crate::engine::prose::{list, printable};
use crate::jobs::selection::Selection;

/// A name for a sentence, without its middle if it is very long. The end has a path's file name.
pub fn abridged(name: &str) -> String {
    const HEAD: usize = 16;
    const TAIL: usize = 44;
    let letters: Vec<_> = printable(name).chars().collect();
    match letters.len().checked_sub(TAIL).filter(|&tail| tail > HEAD + 1) {
        Some(tail) => letters[..HEAD].iter().chain(&['…']).chain(&letters[tail..]).collect(),
        None => letters.into_iter().collect(),
    }
}

/// The name of a run, for a sentence.
pub fn quoted(run: &str) -> String {
    format!("“{}”", abridged(run))
}

/// A space and a flag, with its value as one word of a POSIX shell's command.
pub fn flag(name: &str, value: &str) -> String {
    let joint = if value.starts_with('-') { '=' } else { ' ' };
    let is_plain = value.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,/".contains(c));
    let word = if is_plain { value.into() } else { format!("'{}'", value.replace('\'', r"'\''")) };
    format!(" --{name}{joint}{word}")
}

/// The flag that names a database, unless it is the default one.
pub fn database_flag(database: &Path) -> String {
    if database == Path::new("puzzles.db") {
        String::new()
    } else {
        flag("db", &database.to_string_lossy())
    }
}

/// The conditions of a selection, such as `tier hard; ER from 3`.
pub fn conditions(selection: &Selection) -> String {
    let Selection {
        tiers,
        rating,
        scale: _,
        effort,
        clues,
        symmetries,
        sources,
        collection,
        hardest,
        uses,
        needs,
        run,
        condition,
    } = selection;
    let range = |name: &str, range: &Option<RangeInclusive<f64>>| {
        let (&start, &end) = range.as_ref().map(|range| (range.start(), range.end()))?;
        let from = (start > 0.0).then(|| format!(" from {start}"));
        let to = end.is_finite().then(|| format!(" up to {end}"));
        Some(format!("{name}{}{}", from.unwrap_or_default(), to.unwrap_or_default()))
    };
    let mut terms = vec![
        any("from", sources),
        any("in the collection", collection.as_slice()),
        any("tier", &tiers.iter().map(|tier| tier.name()).collect::<Vec<_>>()),
        range("ER", rating),
        range("effort", effort),
        range("clues", clues),
        any(
            "symmetry",
            &symmetries
                .iter()
                .map(|symmetry| format!("{symmetry:?}").to_lowercase())
                .collect::<Vec<_>>(),
        ),
        any("solved by", run.as_slice()),
        any("hardest rule", hardest),
        any("where", condition.as_slice()),
    ];
    terms.extend(uses.iter().map(|rules| any("using", rules)));
    terms.extend(needs.iter().map(|rules| any("needing", rules)));
    terms.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn any(name: &str, members: &[impl Display]) -> Option<String> {
    (!members.is_empty()).then(|| format!("{name} {}", list(members, "or")))
}
