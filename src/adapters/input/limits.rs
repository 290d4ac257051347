//! The bounds that keep reading quick and small. `docs/input.md` states them.

/// The bytes of a line, a table row, a JSON string or an XML tag.
pub const LINE: usize = 1 << 20;

/// Why a line over [`LINE`] is a fault.
pub const LONG_LINE: &str = "the line is longer than the limit of 1 MiB";

/// Why a value over [`LINE`] ends its file.
pub const LONG_VALUE: &str = "a value is longer than the limit of 1 MiB";

/// A line over [`LINE`] is skipped. One that is still going after this many bytes ends the file.
pub const SKIPPED_LINE: u64 = 256 << 20;

/// The lines of text, comments apart, that may pass without a grid.
pub const PROSE_LINES: usize = 10_000;

/// The bytes of text, or of JSON values, that are held while no puzzle claims them.
pub const HELD: usize = 16 << 20;

/// How deep JSON values and XML elements may nest.
pub const NESTING: usize = 64;

/// How many archives may lie one within another.
pub const ARCHIVE_DEPTH: usize = 4;

/// How many times its own size an archive may grow. One puzzle repeated for ever packs to about
/// 300 to 1, and real collections to under 10 to 1.
pub const EXPANSION: u64 = 500;

/// A column of Parquet lists may always have this many values in a group of rows.
pub const FREE_LIST: u64 = 1 << 20;

/// How many times a workbook's size the text may be that its cells share.
pub const SHARED_TEXT: u64 = 50;

/// An archive may always grow to this many bytes.
pub const FREE_EXPANSION: u64 = 32 << 20;
