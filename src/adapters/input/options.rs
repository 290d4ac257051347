//! What settles what a file leaves open.

/// How to read files whose format is ambiguous. The default works everything out.
#[derive(Clone, Debug, Default, clap::Args, serde::Deserialize)]
#[command(about = None, long_about = None)]
#[serde(default)]
pub struct ReadOptions {
    /// The column or JSON key that holds the puzzle: its name, or its number from 1
    #[arg(long, value_name = "NAME|N", help_heading = "Reading")]
    pub column: Option<String>,
    /// How to read a file of text [default: as its content shows]
    #[arg(long, value_name = "FORMAT", ignore_case = true, help_heading = "Reading")]
    pub input_format: Option<InputFormat>,
    /// Every line is one item, whatever stands on the others. None is a title or a comment.
    #[arg(skip)]
    #[serde(skip)]
    pub each_line: bool,
    /// Columns or keys, in any case, that are only fields: never a puzzle, its solution or a fault.
    #[arg(skip)]
    #[serde(skip)]
    pub aside: Vec<String>,
}

/// How a file of text is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum InputFormat {
    /// Lists, drawn grids, source code and prose
    Text,
    /// A sheet whose columns a comma, a semicolon, a tab or a bar divides
    Csv,
    /// JSON or JSONL
    Json,
    /// XML or HTML
    Xml,
}

impl ReadOptions {
    /// Equal for options that read the same content alike, and empty for the default.
    pub(crate) fn fingerprint(&self) -> String {
        let column = self.column.iter().map(|column| format!("--column {column}"));
        let aside =
            self.aside.iter().map(|column| format!("--aside {}", column.to_ascii_lowercase()));
        let format = self.input_format.as_ref().and_then(clap::ValueEnum::to_possible_value);
        let format = format.map(|format| format!("--input-format {}", format.get_name()));
        column.chain(format).chain(aside).collect::<Vec<_>>().join(" ")
    }

    /// Whether a column is set aside.
    pub(super) fn is_aside(&self, column: &str) -> bool {
        self.aside.iter().any(|name| name.eq_ignore_ascii_case(column))
    }
}
