//! The text between puzzles: titles, comments, tags and statistics.

use crate::adapters::input::Entry;

/// The tags of an `.sdk` file, such as `#LHard`.
const SDK_TAGS: [(&str, &str); 7] = [
    ("#A", "author"),
    ("#B", "date"),
    ("#C", "comment"),
    ("#D", "description"),
    ("#L", "level"),
    ("#S", "source"),
    ("#U", "url"),
];

/// A line that holds no grid.
pub struct Note {
    pub line: u64,
    pub text: String,
}

impl Note {
    pub fn is_comment(&self) -> bool {
        is_comment(&self.text)
    }

    /// The note's one word in lower case, as `solution` for `[Solution]` or `Solution 3:`.
    pub fn label(&self) -> String {
        self.text.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase()
    }

    /// Whether it is as long as a puzzle and has no words, as no title is.
    pub fn is_like_a_puzzle(&self) -> bool {
        let is_long = |word: &str| word.len() >= 70 && !word.contains([',', ';', '/']);
        self.text.split_whitespace().any(is_long)
            || self.text.len() >= 70
                && self.text.matches(char::is_alphabetic).count() < 20
                && !self.text.contains([',', ';', '\t'])
    }

    /// The note without its numbers, which is the same for `Puzzle 1` and `Puzzle 2`.
    pub fn pattern(&self) -> String {
        self.text.trim().replace(|c: char| c.is_ascii_digit(), "")
    }
}

pub fn is_comment(line: &str) -> bool {
    ["#", "//", ";", "%"].iter().any(|mark| line.trim_start().starts_with(mark))
}

/// Whether a line only marks where code starts or ends, or tells a spreadsheet the delimiter.
pub fn is_markup(line: &str) -> bool {
    let line = line.trim();
    line.starts_with("```") && line.len() < 20
        || line.starts_with("sep=") && line.len() == 5
        || ["[code]", "[/code]", "<pre>", "</pre>"].iter().any(|tag| tag.eq_ignore_ascii_case(line))
}

/// Whether a line is plainly a heading, as `[Hard]` and `Hard:` are.
pub fn is_heading(line: &str) -> bool {
    let line = line.trim();
    line.ends_with(':') || line.starts_with('[') && line.ends_with(']') && !line.contains(',')
}

/// The name and the value in a line such as `Difficulty: Expert`.
pub fn property(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim().split_once(": ")?;
    let is_name = name.len() <= 48 && name.chars().all(|c| c.is_alphabetic() || " /-".contains(c));
    is_name.then(|| (name.trim(), value.trim()))
}

/// Adds the notes that head a grid to its fields. Those of one name are joined.
pub fn add_to(entry: &mut Entry, notes: &[Note]) {
    let mut fields: Vec<(&str, String)> = Vec::new();
    for (name, value) in notes.iter().filter_map(field) {
        match fields.iter_mut().find(|(known, _)| *known == name) {
            Some((_, text)) => text.extend(["\n", value]),
            None => fields.push((name, value.to_owned())),
        }
    }
    fields.iter().for_each(|(name, value)| entry.add_field(name, value));
}

fn field(note: &Note) -> Option<(&str, &str)> {
    let text = note.text.trim();
    let tag = SDK_TAGS.iter().find_map(|&(tag, name)| {
        let value = text.strip_prefix(tag)?;
        (name == "url" || !value.starts_with(char::is_lowercase)).then_some((name, value.trim()))
    });
    let bare = text.trim_start_matches(['#', '/', ';', '%', ' ']);
    let other = (if note.is_comment() { "comment" } else { "title" }, bare);
    let field = tag.or_else(|| property(bare)).unwrap_or(other);
    Some(field).filter(|(_, value)| !value.is_empty() && *value != "[Puzzle]")
}
