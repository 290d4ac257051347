//! The text between puzzles: titles, comments, tags and statistics.

use super::cells::is_blank;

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

pub const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Words that tools print beside numbers when they have made or solved puzzles.
const TOOL_WORDS: &str = "time elapsed took solved solution solutions generated puzzles";

const TIME_UNITS: &str = "s ms us µs ns sec secs msec second seconds milliseconds microseconds";

/// What NumPy's `savetxt` writes after a digit.
const NUMPY_ZEROS: &str = ".000000000000000000e+00";

/// False if a line is as long as a puzzle and has no words, as no title is.
pub fn may_be_title(line: &str) -> bool {
    let is_long = |word: &str| word.len() >= 70 && !word.contains([',', ';', '/']);
    // A header may number its columns, but has few blanks.
    let is_header = line.contains([',', ';', '\t']) && line.matches(is_blank).count() < 20;
    let is_wordless = line.matches(char::is_alphabetic).count() < 20 && !is_header;
    !(line.split_whitespace().any(is_long) || line.len() >= 70 && is_wordless)
}

/// A line without the byte-order mark of a joined file, or the Ctrl-Z that ends an old one.
pub fn unmarked(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}')
}

/// A line of text as it is searched for cells.
pub fn clean(line: &str) -> String {
    let line = unmarked(line);
    if line.contains('+') { line.replace(NUMPY_ZEROS, "") } else { line.into() }
}

/// A field of a Markdown table without its emphasis.
pub fn undressed(field: &str) -> &str {
    field.trim().trim_start_matches("**").trim_end_matches("**").trim_matches('`')
}

/// Whether a line is the rule below the header of a Markdown table.
pub fn is_table_rule(line: &str) -> bool {
    line.contains('-') && line.contains('|') && line.chars().all(|c| "|-: ".contains(c))
}

pub fn is_comment(line: &str) -> bool {
    ["#", "//", ";", "%"].iter().any(|mark| line.trim_start().starts_with(mark))
}

/// The one word in a label, as `Solution` in `[Solution]`, `Solution 3:` or `"Solution": "`.
pub fn label(text: &str) -> &str {
    text.trim_matches(|c: char| !c.is_alphabetic())
}

/// Whether a line only marks where code starts or ends.
pub fn is_fence(line: &str) -> bool {
    let line = line.trim();
    (line.starts_with("```") || line.starts_with("~~~") && !line.ends_with("~~~~"))
        && line.len() < 20
        || ["[code]", "[/code]", "<pre>", "</pre>"].iter().any(|tag| tag.eq_ignore_ascii_case(line))
}

/// Whether a line shows that it is in source code or markup: it opens a list, a long string or a script, or is a tag.
pub fn is_code(line: &str) -> bool {
    let line = line.trim();
    let ends = ["[", "{", "(", "`", "\"\"\"", "'''", "\"\"\"\\", ": |"];
    let opens = ends.iter().any(|end| line.ends_with(end));
    let is_tag = line.starts_with('<') && line.ends_with('>');
    !is_comment(line) && (opens || is_tag || line.starts_with("[[")) || line.starts_with("#!/")
}

/// Whether an item of YAML, TOML or source code starts or ends with this text.
pub fn starts_item(text: &str) -> bool {
    let text = text.trim();
    text.starts_with("- ") && text.contains(':')
        || text.starts_with(['[', '}'])
        || text.ends_with('{')
}

/// Whether some text is only a key, as in `- puzzle: "` or `grid = '`.
pub fn is_key(text: &str) -> bool {
    let key = text.trim_end().trim_end_matches(QUOTES).trim_end();
    key.ends_with([':', '=']) && member(&format!("{key} _")).is_some_and(|(_, value)| value == "_")
}

/// The name and the value of a member in YAML, TOML or source code, as in `level = "easy",`.
pub fn member(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim().trim_start_matches("- ").split_once([':', '='])?;
    let name = name.trim().trim_matches(QUOTES);
    let value = value.trim().trim_end_matches(',');
    let is_name = (1..=48).contains(&name.len())
        && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    (is_name && !value.is_empty() && !is_code(value)).then(|| (name, value.trim_matches(QUOTES)))
}

/// Whether a line is what a tool prints beside its puzzles: a time taken, or a count or a verdict.
pub fn is_remark(line: &str) -> bool {
    let line = line.trim();
    let is_tool_word =
        |word: &str| TOOL_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    let says_something = line.contains(|c: char| c.is_ascii_digit()) || line.ends_with('.');
    is_time(line) || says_something && line.split(|c: char| !c.is_alphabetic()).any(is_tool_word)
}

/// Whether a line has a time, such as `0.25 ms`, or is only a fraction such as `0.0025`.
pub fn is_time(line: &str) -> bool {
    // No grid has both a zero and a dot.
    let is_fraction =
        line.contains('0') && line.contains('.') && line.trim().parse::<f64>().is_ok();
    let is_unit = |after: &str| {
        let word = after.trim_start().split(|c: char| !c.is_alphabetic()).next();
        word.is_some_and(|word| TIME_UNITS.split(' ').any(|unit| unit == word))
    };
    let is_worded = line.contains('s')
        && (line.len() < 30 || line.contains(' '))
        && line.matches('.').count() <= line.matches(' ').count() + 1;
    is_fraction || is_worded && line.split(|c: char| c.is_ascii_digit()).skip(1).any(is_unit)
}

/// Whether a property is one that solvers print below a puzzle.
pub fn is_statistic(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with("number of ") || matches!(&*name, "difficulty" | "level" | "rating" | "time")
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

/// The notes that head a grid as its fields. Those of one name are joined.
pub fn fields<'a>(notes: impl Iterator<Item = &'a str>) -> Vec<(String, String)> {
    let mut fields: Vec<(String, String)> = Vec::new();
    for (name, value) in notes.filter_map(field) {
        match fields.iter_mut().find(|(known, _)| *known == name) {
            Some((_, text)) => text.extend(["\n", value]),
            None => fields.push((name.to_owned(), value.to_owned())),
        }
    }
    fields
}

fn field(note: &str) -> Option<(&str, &str)> {
    let text = note.trim();
    let tag = SDK_TAGS.iter().find_map(|&(tag, name)| {
        let value = text.strip_prefix(tag)?;
        (name == "url" || !value.starts_with(char::is_lowercase)).then_some((name, value.trim()))
    });
    let bare = text.trim_start_matches(['#', '/', ';', '%', ' ']);
    let other = (if is_comment(text) { "comment" } else { "title" }, bare);
    let field = tag.or_else(|| property(bare)).unwrap_or(other);
    Some(field).filter(|(_, value)| value.contains(char::is_alphanumeric) && *value != "[Puzzle]")
}
