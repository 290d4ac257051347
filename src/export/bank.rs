//! Streams records to a file in any format.

use std::io::Write;

use super::{ExportOptions, Output, Record};

/// Writes records one at a time. A file appears only at [`BankWriter::finish`].
pub struct BankWriter {
    output: Output,
}

impl BankWriter {
    /// Opens the output that `options` name.
    pub fn create(options: &ExportOptions) -> anyhow::Result<Self> {
        Ok(Self { output: Output::create(options.out.as_deref())? })
    }

    /// Adds a puzzle.
    pub fn write(&mut self, record: &Record) -> anyhow::Result<()> {
        Ok(writeln!(self.output, "{}", record.grid)?) // SCAFFOLD: lines only
    }

    /// Completes the output.
    pub fn finish(self) -> anyhow::Result<()> {
        self.output.finish()
    }
}
