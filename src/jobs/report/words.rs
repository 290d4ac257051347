//! Names and commands, as a report writes them.

use std::path::Path;

use crate::engine::prose::printable;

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
