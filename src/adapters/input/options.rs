//! What settles what a file leaves open.

/// How to read files whose format is ambiguous. The default works everything out.
#[derive(Clone, Debug, Default, clap::Args, serde::Deserialize)]
#[command(about = None, long_about = None)]
#[serde(default)]
pub struct ReadOptions {
    /// The column or JSON key that holds the puzzle: its name, or its number from 1
    #[arg(long, value_name = "NAME|N", help_heading = "Reading")]
    pub column: Option<String>,
    /// Every line is one item, whatever stands on the others. None is a title or a comment.
    #[arg(skip)]
    #[serde(skip)]
    pub each_line: bool,
    /// Columns or keys, in any case, that are only fields: never a puzzle, its solution or a fault.
    #[arg(skip)]
    #[serde(skip)]
    pub aside: Vec<String>,
}

impl ReadOptions {
    /// Equal for options that read the same content alike, and empty for the default.
    pub(crate) fn fingerprint(&self) -> String {
        let column = self.column.iter().map(|column| format!("--column {column}"));
        let aside = self.aside.iter().map(|column| format!("--aside {column}"));
        column.chain(aside).collect::<Vec<_>>().join(" ")
    }

    /// The name under which a column is set aside, if it is.
    pub(super) fn aside(&self, column: &str) -> Option<&str> {
        self.aside.iter().map(String::as_str).find(|name| name.eq_ignore_ascii_case(column))
    }
}
