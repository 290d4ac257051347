//! The names of files that are written one for each puzzle, such as `daily/{label}.svg`.

use std::path::{Path, PathBuf};

use super::{Record, key};
use crate::engine::prose::{is_unprintable, list};
use crate::error::{Error, Result};
use crate::spelling::field;

const PLACEHOLDERS: [&str; 4] = ["{label}", "{key}", "{position}", "{level}"];

/// A path with placeholders.
#[derive(Clone, Copy, Debug)]
pub struct Names<'a>(&'a str);

impl<'a> Names<'a> {
    /// `None` if the path has no placeholder. Any other word in braces in the file's name is refused.
    pub fn parse(path: &'a Path) -> Result<Option<Self>> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut words = name.match_indices('{').filter_map(|(at, _)| {
            name[at..].split_inclusive('}').next().filter(|word| word.ends_with('}'))
        });
        if let Some(word) = words.find(|word| !PLACEHOLDERS.contains(word)) {
            let known = list(PLACEHOLDERS, "or");
            return Err(Error::Request(format!(
                "{} has {word}, but a file is named by {known}",
                field("out")
            )));
        }
        Ok(path.to_str().filter(|_| Self::has_placeholder(path)).map(Self))
    }

    /// Whether the path is meant for several files.
    pub fn has_placeholder(path: &Path) -> bool {
        let text = path.to_str().unwrap_or_default();
        PLACEHOLDERS.iter().any(|placeholder| text.contains(placeholder))
    }

    /// The folder that all the files are in.
    pub fn folder(self) -> &'a Path {
        let mut folders = Path::new(self.0).ancestors();
        let fixed = folders.find(|folder| !Self::has_placeholder(folder));
        fixed.filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    /// The file of one puzzle.
    pub fn of(self, record: &Record) -> PathBuf {
        // In one pass, so that braces in a label or a level stay as they are.
        let filled = |piece: &str| {
            let (before, word) = piece.split_at(piece.rfind('{').unwrap_or(piece.len()));
            before.to_owned()
                + &match word {
                    "{key}" => key(&record.puzzle.grid),
                    "{position}" => record.position.to_string(),
                    "{label}" => harmless(&record.label),
                    "{level}" => harmless(record.grade().unwrap_or_default()),
                    other => other.into(),
                }
        };
        self.0.split_inclusive('}').map(filled).collect::<String>().into()
    }
}

/// A label or a level as part of one name: it cannot lead to another folder or hide the file, on any system.
fn harmless(label: &str) -> String {
    let is_barred = |c: char| is_unprintable(c) || r#"/\:*?"<>|"#.contains(c);
    let name = label.replace(is_barred, "_");
    match name.strip_prefix('.') {
        Some(rest) => format!("_{rest}"),
        None if name.is_empty() => "_".into(),
        None => name,
    }
}
