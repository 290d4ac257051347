//! What settles what a file leaves open.

/// How to read files whose format is ambiguous. The default works everything out.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The column or JSON key that holds the puzzle: its name, or its number from 1.
    pub column: Option<String>,
    /// Every line is one item, whatever stands on the others. None is a title or a comment.
    pub each_line: bool,
}

impl ReadOptions {
    /// Equal for options that read the same content alike, and empty for the default.
    pub fn fingerprint(&self) -> String {
        self.column.as_ref().map(|column| format!("--column {column}")).unwrap_or_default()
    }
}
