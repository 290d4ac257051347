//! Options and commands in messages, which each front end spells in its own way.
//!
//! A message is put together with `format!`, so a [`Field`] or a [`Command`] prints as its parts
//! between invisible marks: deprecated format characters, which no real text has. [`Spelling::spell`]
//! puts them into words when the message is shown. One that is shown as it is still reads well enough.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

const FIELD: &str = "`\u{206A}";
const COMMAND: &str = "`\u{206B}";
/// Before each argument of a command.
const NEXT: &str = "\u{206C} ";
/// Between a name and its value.
const IS: &str = "\u{206D}=";
const END: &str = "\u{206E}`";

/// The database of a command that names none.
pub const DEFAULT_DATABASE: &str = "puzzles.db";

/// How messages name an option, and a job that they suggest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spelling {
    /// As in a program or a plan: `per_page`, and `solve(rules="se")`.
    #[default]
    Keywords,
    /// As in a shell: `--per-page`, and `ninefold solve --rules se`, with `--db` unless this
    /// database is the default one.
    Flags(PathBuf),
}

/// A field of a request, for a message.
#[derive(Clone, Debug)]
pub struct Field(String);

/// The field with this keyword, such as `per_page`.
pub fn field(name: &str) -> Field {
    Field(name.into())
}

impl Field {
    /// With a value, as in `--format pdf`.
    pub fn is(self, value: impl Display) -> Self {
        Self(format!("{}{IS}{value}", self.0))
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{FIELD}{}{END}", self.0)
    }
}

/// A job on the database, for a message to suggest.
#[derive(Clone, Debug)]
pub struct Command(String);

/// The job with this name, such as `solve`.
pub fn command(name: &str) -> Command {
    Command(name.into())
}

impl Command {
    /// With an option and its value.
    pub fn with(self, name: &str, value: impl Display) -> Self {
        Self(format!("{}{NEXT}{name}{IS}{value}", self.0))
    }

    /// With an option that takes no value.
    pub fn switch(self, name: &str) -> Self {
        Self(format!("{}{NEXT}{name}", self.0))
    }

    /// On this database, which need not be the job's own. It comes last.
    pub fn on(self, database: &Path) -> Self {
        self.with("db", database.display())
    }

    /// With an argument that has no name.
    pub fn argument(self, value: impl Display) -> Self {
        self.with("", value)
    }
}

impl Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{COMMAND}{}{END}", self.0)
    }
}

/// The first field that a message mentions.
pub fn first_field(message: &str) -> Option<&str> {
    message.split_once(FIELD)?.1.split(END).next()?.split(IS).next()
}

impl Spelling {
    /// A message with its fields and commands in words.
    pub(crate) fn spell(&self, message: impl Display) -> String {
        let spell = |piece: &str| {
            let Some(piece) = piece.strip_suffix(END) else { return piece.to_owned() };
            match (piece.split_once(FIELD), piece.split_once(COMMAND)) {
                (_, Some((before, command))) => format!("{before}`{}`", self.command(command)),
                (Some((before, field)), _) => format!("{before}{}", self.field(field)),
                (None, None) => piece.to_owned(),
            }
        };
        message.to_string().split_inclusive(END).map(spell).collect()
    }

    fn field(&self, field: &str) -> String {
        match self {
            Self::Keywords if field.contains(IS) => format!("`{}`", keyword(field)),
            Self::Keywords => format!("`{field}`"),
            Self::Flags(_) => flag(field),
        }
    }

    fn command(&self, command: &str) -> String {
        let mut parts = command.split(NEXT);
        let (name, mut arguments) = (parts.next().unwrap_or_default(), parts.collect::<Vec<_>>());
        let named = arguments.last().and_then(|last| last.strip_prefix("db")?.strip_prefix(IS));
        arguments.truncate(arguments.len() - usize::from(named.is_some()));
        let own = match self {
            Self::Flags(database) => database.as_path(),
            Self::Keywords => match (method(name, &arguments), named) {
                (Some(call), Some(path)) => return format!("Database({path:?}).{call}"),
                (Some(call), None) => return call,
                (None, _) => Path::new(DEFAULT_DATABASE),
            },
        };
        let database = named.map_or(own, Path::new);
        let mut words = vec![format!("ninefold {name}")];
        words.extend(arguments.into_iter().map(flag));
        if database != Path::new(DEFAULT_DATABASE) {
            words.push(flag(&format!("db{IS}{}", database.display())));
        }
        words.join(" ")
    }
}

/// A command as a call of Python's `Database`, if that has a method for it.
fn method(name: &str, arguments: &[&str]) -> Option<String> {
    let call = |name: &str, arguments: &[&str]| {
        let arguments: Vec<_> = arguments.iter().copied().map(keyword).collect();
        Some(format!("{name}({})", arguments.join(", ")))
    };
    match (name, arguments) {
        ("schema", _) | ("query", ["list"]) => None,
        ("import", _) => call("import_files", arguments),
        // `sources --delete 1` is `delete_source("1")`.
        ("collections" | "runs" | "sources", [first, rest @ ..]) => {
            let (verb, value) = first.split_at(first.find(IS).unwrap_or(first.len()));
            let values =
                [value].into_iter().filter(|it| !it.is_empty()).chain(rest.iter().copied());
            call(&format!("{verb}_{}", name.trim_end_matches('s')), &values.collect::<Vec<_>>())
        }
        _ => call(name, arguments),
    }
}

fn keyword(argument: &str) -> String {
    match argument.split_once(IS) {
        None => format!("{argument}=True"),
        Some(("", value)) => format!("{value:?}"),
        Some((name, value)) if value.parse::<u64>().is_ok() => format!("{name}={value}"),
        Some((name, value)) => format!("{name}={value:?}"),
    }
}

/// The value is one word of a POSIX shell's command.
fn flag(argument: &str) -> String {
    let Some((name, value)) = argument.split_once(IS) else {
        return format!("--{}", argument.replace('_', "-"));
    };
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.,/=".contains(c);
    let word = match !value.is_empty() && value.chars().all(is_plain) {
        true => value.into(),
        false => format!("'{}'", value.replace('\'', r"'\''")),
    };
    let joint = if value.starts_with('-') { '=' } else { ' ' };
    if name.is_empty() { word } else { format!("{}{joint}{word}", flag(name)) }
}

#[cfg(test)]
mod tests {
    use super::{Spelling, command};

    #[test]
    fn a_program_is_told_of_methods_that_it_has() {
        for (job, call) in [
            (
                command("solve").with("rules", "se").switch("redo"),
                r#"solve(rules="se", redo=True)"#,
            ),
            (command("import"), "import_files()"),
            (command("sources"), "sources()"),
            (command("sources").with("delete", 1), r#"delete_source("1")"#),
            (command("collections").switch("rename"), "rename_collection()"),
            (
                command("collections").with("load", "a.csv").argument("b"),
                r#"load_collection("a.csv", "b")"#,
            ),
            (command("query").switch("list"), "ninefold query --list"),
        ] {
            assert_eq!(Spelling::Keywords.spell(job), format!("`{call}`"));
        }
    }
}
