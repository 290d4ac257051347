//! Writing stored puzzles, for `pick` and `export`.

use anyhow::Context;

use crate::adapters::output::{BankWriter, ExportOptions};
use crate::adapters::store::Store;
use crate::adapters::store::bank::Filter;

/// Writes stored puzzles as the output flags ask.
pub struct StoredWriter<'a> {
    store: &'a Store,
    writer: BankWriter,
    /// With `--with-path`, the runs to take a path from, best first.
    runs: Option<Vec<String>>,
}

impl<'a> StoredWriter<'a> {
    /// Opens the output. Paths come from the filter's run, or else the first run that has one.
    pub fn create(
        store: &'a Store,
        filter: &Filter,
        options: &ExportOptions,
    ) -> anyhow::Result<Self> {
        let runs = match &filter.rules {
            Some(rules) => vec![rules.run.name.clone()],
            None => store.runs()?.into_iter().map(|run| run.name).collect(),
        };
        Ok(Self {
            store,
            writer: BankWriter::create(options)?,
            runs: options.with_path.then_some(runs),
        })
    }

    /// Adds the puzzle with this id.
    pub fn write(&mut self, id: i64) -> anyhow::Result<()> {
        let mut record = self.store.bank_record(id)?;
        if let Some(runs) = &self.runs {
            let path = runs.iter().find_map(|run| self.store.stored_path(run, id).transpose());
            let advice = "`ninefold solve` stores them, unless it is given --record none";
            record.path =
                Some(path.with_context(|| format!("puzzle {id} has no stored steps; {advice}"))??);
        }
        self.writer.write(&record)
    }

    /// Completes the output.
    pub fn finish(self) -> anyhow::Result<()> {
        self.writer.finish()
    }
}
