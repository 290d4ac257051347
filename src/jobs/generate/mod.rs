//! Making new puzzles, to print or to store.

mod search;
mod typed;

use std::io::Write;
use std::time::Duration;

pub use search::{Search, Shortfall, Sink, scramble, seed_for};
pub use typed::{read_mask, read_text};

use super::ImportSummary;
use crate::adapters::output::Output;
use crate::adapters::store::bank::{GeneratedWriter, Recipe, Seen};
use crate::adapters::store::{Access, PuzzleRow, Store};
use crate::engine::board::Puzzle;
use crate::engine::generate::{Target, Wishes, solution_class};
use crate::engine::prose::{counted, grouped};
use crate::error::Result;
use crate::{Context, Database, Error};

/// How the path of a generated source begins. Its seed follows.
const PATH_START: &str = "generated-";

/// Which puzzles to make.
///
/// ```
/// let mut request = ninefold::GenerateRequest::default();
/// (request.count, request.seed) = (100, Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GenerateRequest {
    /// How many. The default is 1.
    pub count: u64,
    /// The same seed gives the same puzzles, on any number of threads. The default is a random one.
    pub seed: Option<u64>,
    /// What they are like.
    pub(crate) wishes: Wishes,
    /// How long to wait for the next puzzle. The default is 30 seconds, or less if there is no hope.
    pub timeout: Option<Duration>,
}

/// What was made.
///
/// ```
/// fn new_puzzles(summary: &ninefold::GenerateSummary) -> u64 {
///     summary.stored.added
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GenerateSummary {
    /// The seed.
    pub seed: u64,
    /// What a database gained. The puzzles of an earlier run with the same seed are repeats.
    pub stored: ImportSummary,
}

impl Default for GenerateRequest {
    fn default() -> Self {
        Self { count: 1, seed: None, wishes: Wishes::default(), timeout: None }
    }
}

impl GenerateRequest {
    fn search(&self, context: &Context) -> Result<Search> {
        let target = Target::new(&self.wishes).map_err(|why| Error::Request(why.to_string()))?;
        let chosen = self.wishes.rule_set().ok().filter(|_| self.wishes.rules.is_none());
        if let Some(set) = chosen.filter(|set| set.name().contains(',')) {
            context.notice(format!("taking --rules {}", set.name()));
        }
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        Ok(Search { target, seed, timeout: self.timeout })
    }

    /// Fails if a search fell short.
    fn check(&self, made: u64, shortfall: Option<Shortfall>) -> Result<()> {
        let Some(shortfall) = shortfall else { return Ok(()) };
        let (found, wanted) = (grouped(made), counted(self.count, "puzzle"));
        Err(Error::Unmet(format!("found {found} of {wanted}, {shortfall}")))
    }
}

/// Writes new puzzles to `stdout`, one on each line, as they are found.
pub fn generate(
    request: &GenerateRequest,
    stdout: impl Write + Send + 'static,
    context: &Context,
) -> Result<GenerateSummary> {
    let search = request.search(context)?;
    let mut printer = Printer {
        made: Made::new(&search.target)?,
        output: Output::open(None, stdout, &[], context)?,
    };
    let ended = search.run(request.count, 0, &mut printer, "generating", context);
    let (made, seed) = (printer.made.count, search.seed);
    let kept = format!("Wrote {} of --seed {seed}", counted(made, "puzzle"));
    request.check(made, ended.map_err(|error| error.having_kept(kept))?)?;
    Ok(GenerateSummary { seed, ..GenerateSummary::default() })
}

impl Database {
    /// Stores new puzzles as they are found, as the source `generated-SEED`. The same request goes on
    /// where an earlier one stopped, and one for more puzzles adds to its source.
    ///
    #[doc = crate::example::with_database!()]
    /// let mut request = ninefold::GenerateRequest::default();
    /// request.count = 10;
    /// assert_eq!(database.generate(&request, &context)?.stored.added, 10);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn generate(
        &self,
        request: &GenerateRequest,
        context: &Context,
    ) -> Result<GenerateSummary> {
        let mut search = request.search(context)?;
        let store = Store::open(self.path(), Access::Create, context)?;
        let (wishes, count) = (describe(&search.target), request.count);
        if request.seed.is_none() {
            let unfinished = store.unfinished_path(&wishes, count)?;
            let seed = unfinished.and_then(|path| path.strip_prefix(PATH_START)?.parse().ok());
            search.seed = seed.unwrap_or(search.seed);
        }
        let recipe = Recipe { path: format!("{PATH_START}{}", search.seed), wishes, count };
        let mut made = Made::new(&search.target)?;
        let held = store.replay(&recipe, |puzzle, row| made.add(puzzle, row).map(drop))?;
        let (first_attempt, repeats) = (held.next_attempt, held.puzzles.min(count));
        if (1..count).contains(&repeats) {
            let held = counted(repeats, "puzzle");
            context.notice(format!("going on with {}, which has {held}", recipe.path));
        }
        let writer = GeneratedWriter::new(&store, recipe, held)?;
        let summary = ImportSummary { repeats, ..ImportSummary::default() };
        let mut storer = Storer { made, writer, summary };
        let ended = search.run(count - repeats, first_attempt, &mut storer, "generating", context);
        let Storer { made, writer, summary } = storer;
        let kept = counted(made.count, "puzzle");
        let kept = format!("Kept {kept} of --seed {}: run the command again to go on", search.seed);
        request
            .check(made.count, close(writer, ended).map_err(|error| error.having_kept(kept))?)?;
        let stored = ImportSummary { total: store.puzzle_count()?, ..summary };
        Ok(GenerateSummary { seed: search.seed, stored })
    }
}

/// A target in words that differ whenever its puzzles may.
pub fn describe(target: &Target) -> String {
    format!("{} {target:?}", env!("CARGO_PKG_VERSION"))
}

/// Commits what a search stored, unless it failed with half of something written.
pub fn close<T>(writer: GeneratedWriter, ended: Result<T>) -> Result<T> {
    match ended {
        Ok(_) => writer.complete()?,
        Err(Error::Interrupted(_)) => writer.suspend()?,
        Err(_) => {}
    }
    ended
}

/// The puzzles so far, as far as it takes to turn away one that is like them.
struct Made {
    seen: Seen,
    class: fn(&Puzzle, &PuzzleRow) -> u64,
    count: u64,
}

impl Made {
    /// Minimal puzzles have always been told apart by their givens, and a seed keeps its puzzles.
    fn new(target: &Target) -> Result<Self> {
        let class: fn(&Puzzle, &PuzzleRow) -> u64 = if target.is_minimal() {
            |_, row| row.class()
        } else {
            |puzzle, _| solution_class(&puzzle.solution)
        };
        Ok(Self { seen: Seen::new()?, class, count: 0 })
    }

    fn add(&mut self, puzzle: &Puzzle, row: &PuzzleRow) -> Result<bool> {
        let is_new = self.seen.insert((self.class)(puzzle, row))?;
        self.count += u64::from(is_new);
        Ok(is_new)
    }
}

struct Printer {
    made: Made,
    output: Output,
}

impl Sink for Printer {
    fn offer(&mut self, puzzle: &Puzzle, row: &PuzzleRow) -> Result<bool> {
        let is_new = self.made.add(puzzle, row)?;
        if is_new {
            writeln!(self.output, "{}", puzzle.grid)?;
        }
        Ok(is_new)
    }

    fn pause(&mut self, _: u64) -> Result<()> {
        Ok(self.output.flush()?)
    }
}

struct Storer<'s> {
    made: Made,
    writer: GeneratedWriter<'s>,
    summary: ImportSummary,
}

impl Sink for Storer<'_> {
    fn offer(&mut self, puzzle: &Puzzle, row: &PuzzleRow) -> Result<bool> {
        let is_new = self.made.add(puzzle, row)?;
        if is_new {
            self.summary.count(self.writer.add(row)?);
        }
        Ok(is_new)
    }

    fn pause(&mut self, next_attempt: u64) -> Result<()> {
        self.writer.reach(next_attempt)
    }
}
