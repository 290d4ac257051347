//! Importing: one thread reads, workers check the puzzles, and the writer stores them in order.

mod flow;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use flow::ImportSummary;
use flow::{Plan, Strictness};

use super::{Database, Shard, report};
use crate::Context;
use crate::adapters::input::{InputFormat, OwnFiles, ReadOptions, Source};
use crate::adapters::store::{Access, Part, SourceKey, Store};
use crate::error::{Error, Result};
use crate::value::loose;

/// What to import, and how.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[command(about = None, long_about = None)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ImportRequest {
    /// Files, archives or folders of puzzles, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    #[serde(deserialize_with = "loose")]
    pub paths: Vec<PathBuf>,
    /// Store nothing, and fail, if any line is faulty
    #[arg(long)]
    pub strict: bool,
    /// Take only share I of N, with I from 1; `merge` joins the databases
    #[arg(long, value_name = "I/N")]
    #[serde(deserialize_with = "loose")]
    pub(crate) shard: Option<Shard>,
    /// The column or JSON key that holds the puzzle: its name, or its number from 1
    #[arg(long, value_name = "NAME|N", help_heading = "Reading")]
    #[serde(deserialize_with = "loose")]
    pub column: Option<String>,
    /// How to read a file of text [default: as its content shows]
    #[arg(long, value_name = "FORMAT", ignore_case = true, help_heading = "Reading")]
    pub input_format: Option<InputFormat>,
    /// Columns or keys that are only fields: never a puzzle, its solution or a fault.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) aside: Vec<String>,
}

impl ImportRequest {
    /// Imports these files, archives and folders.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// How the files are to be read.
    pub(crate) fn options(&self) -> ReadOptions {
        let Self { column, input_format, aside, .. } = self.clone();
        ReadOptions { column, input_format, aside, each_line: false }
    }
}

impl Database {
    /// Stores the puzzles of some files, and makes the database if there is none. Faulty lines go to
    /// the observer and to `rejects`. Content that is stored already adds nothing, and an interrupted
    /// import goes on where it stopped.
    ///
    #[doc = crate::example::with_database!()]
    /// let request = ninefold::ImportRequest::new(["data/sample.txt"]);
    /// assert!(database.import(&request, &context)?.added > 300);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn import(&self, request: &ImportRequest, context: &Context) -> Result<ImportSummary> {
        let import = Import::prepare(request, self.path(), context)?;
        import.run(&Store::open(self.path(), Access::Create, context)?, context)
    }

    /// Stores puzzles as one source called `name`. Each text is one puzzle, in any layout, or one
    /// fault; its place among the texts, from 1, is its `line`.
    ///
    #[doc = crate::example::with_database!()]
    /// let summary = database.import_puzzles("typed", ["123"], &context)?;
    /// assert_eq!((summary.added, summary.faults), (0, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn import_puzzles(
        &self,
        name: &str,
        puzzles: impl IntoIterator<Item = impl AsRef<str>>,
        context: &Context,
    ) -> Result<ImportSummary> {
        let source = Source::of_texts(name, puzzles, context).map_err(before_storing)?;
        let options = ReadOptions { each_line: true, ..ReadOptions::default() };
        let import = Import::new(vec![source], options, context)?;
        import.run(&Store::open(self.path(), Access::Create, context)?, context)
    }
}

/// The sources that `paths` name, in order, without the reports and databases that ninefold wrote.
/// `database` is the job's own, which is not even opened.
pub fn sources(
    paths: &[PathBuf],
    database: Option<&Path>,
    context: &Context,
) -> Result<Vec<Source>> {
    OwnFiles { database, of_report: report::own_files }.sources(paths, context)
}

/// Sources that are hashed, and ready to be imported.
pub struct Import {
    /// Each with its hash, unless it is refused unopened.
    sources: Vec<(Source, Option<String>)>,
    options: ReadOptions,
    shard: Shard,
    strictness: Strictness,
}

impl Import {
    /// Finds and hashes the files. This opens no database, so a slow pipe keeps no other writer waiting.
    pub fn prepare(request: &ImportRequest, database: &Path, context: &Context) -> Result<Self> {
        if request.paths.is_empty() {
            return Err(Error::Request("no file to import was named".into()));
        }
        let sources = sources(&request.paths, Some(database), context).map_err(before_storing)?;
        Ok(Self {
            shard: request.shard.unwrap_or(Shard::WHOLE),
            strictness: if request.strict { Strictness::Strict } else { Strictness::Lenient },
            ..Self::new(sources, request.options(), context)?
        })
    }

    fn new(sources: Vec<Source>, options: ReadOptions, context: &Context) -> Result<Self> {
        let stage = context.stage("hashing", Some(sources.len() as u64));
        let hashed = sources.into_iter().map(|mut source| {
            let hash = source.refusal().is_none().then(|| source.hash(context)).transpose()?;
            stage.advance(1);
            Ok((source, hash))
        });
        let sources = hashed.collect::<Result<_>>().map_err(before_storing)?;
        Ok(Self { sources, options, shard: Shard::WHOLE, strictness: Strictness::Lenient })
    }

    /// The sources, in order.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().map(|(source, _)| source)
    }

    /// Stores what the database lacks. After an interrupt, what was read is kept.
    pub fn run(self, store: &Store, context: &Context) -> Result<ImportSummary> {
        let (options, strictness) = (self.options.clone(), self.strictness);
        let (mut known, mut read) = (Vec::new(), Vec::new());
        let plans = self.plan(store, &mut known, &mut read, context).map_err(before_storing)?;
        let summary = flow::run(plans, options, strictness, store, context)?;
        // Half a download is no new version of the whole.
        let keys = read.iter().map(|(_, key)| key.clone()).collect();
        read.retain(|(name, _)| !summary.incomplete.contains(name));
        store.supersede(&read)?;
        Ok(ImportSummary { known, keys, total: store.puzzle_count()?, ..summary })
    }

    fn plan(
        self,
        store: &Store,
        known: &mut Vec<String>,
        read: &mut Vec<(String, SourceKey)>,
        context: &Context,
    ) -> Result<Vec<(Source, Plan)>> {
        let mut plans = Vec::new();
        let mut seen = HashSet::new();
        for (earlier, (mut source, mut hash)) in self.sources.into_iter().enumerate() {
            // Hashing the other files and waiting for another writer may both have taken long.
            if source.is_stale() {
                hash = Some(source.hash(context)?);
            }
            let key = hash.map(|hash| SourceKey { hash, options: self.options.fingerprint() });
            let is_lenient = self.strictness == Strictness::Lenient;
            let checked = key.as_ref().filter(|_| is_lenient).map(|key| store.checked_key(key));
            let key = checked.transpose()?.flatten().or(key);
            let (name, shard) = (source.name().to_owned(), self.shard.of_input(earlier));
            read.extend(key.clone().map(|key| (name.clone(), key)));
            let state = key.as_ref().map(|key| store.source_state(key, shard.numbers()));
            // A source that must fail again is read again, to say why.
            let resumed = state.transpose()?.flatten().filter(|state| {
                state.has_entries && !(self.strictness == Strictness::Strict && state.has_rejects)
            });
            let start = Part { shard: shard.numbers(), read_to: 0, finished: false };
            let part = resumed.map_or(start, |state| state.part);
            if key.clone().is_some_and(|key| !seen.insert(key)) || part.finished {
                known.push(name);
            } else {
                let had_entries = resumed.is_some();
                plans.push((source, Plan { name, key, shard, part, had_entries }));
            }
        }
        Ok(plans)
    }
}

fn before_storing(error: Error) -> Error {
    error.having_kept("Nothing was stored")
}
