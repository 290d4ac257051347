//! Making new puzzles, to print or to store.

mod near;
mod search;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use search::{Search, Shortfall, Sink, scramble, seed_for};

use super::ImportSummary;
use super::typed::Typed;
use crate::adapters::output::Output;
use crate::adapters::store::bank::{Generated, GeneratedWriter, Recipe, Seen};
use crate::adapters::store::{Access, PuzzleRow, Store};
use crate::engine::board::Puzzle;
use crate::engine::generate::{Grade, Judge, Mask, Target, Wishes, solution_class};
use crate::engine::prose::{counted, grouped};
use crate::error::Result;
use crate::spelling::field;
use crate::value::{loose, seconds};
use crate::{Context, Database, Error};

/// How the path of a generated source begins. Its seed, or its plan and level, follows.
pub const PATH_START: &str = "generated-";

/// Which puzzles to make.
#[derive(clap::Args, Clone, Debug, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct GenerateRequest {
    /// How many puzzles
    #[arg(long, short = 'n', value_name = "N", default_value_t = 1)]
    pub count: u64,
    /// The same seed gives the same puzzles, on any number of threads. The default is a random one
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Give up when no new puzzle has come for this many seconds. The default is 30: less if none comes near, and 600 while a climb to a high rating is near it
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    #[serde(deserialize_with = "loose")]
    pub timeout: Option<Duration>,
    /// Search from the puzzles of this file, a clue or two at a time, and give none equivalent to one of them
    #[arg(long, value_name = "FILE")]
    #[serde(deserialize_with = "loose")]
    pub near: Option<PathBuf>,
    /// What they are like.
    #[command(flatten)]
    #[serde(flatten)]
    pub wishes: Wishes,
}

/// What was made.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct GenerateSummary {
    /// The seed.
    pub seed: u64,
    /// What a database gained. The puzzles of an earlier run with the same seed are repeats.
    #[serde(flatten)]
    pub stored: ImportSummary,
}

impl Default for GenerateRequest {
    fn default() -> Self {
        Self { count: 1, seed: None, wishes: Wishes::default(), timeout: None, near: None }
    }
}

impl GenerateRequest {
    fn search(&self, context: &Context) -> Result<Search> {
        let mask = self.wishes.mask.as_deref().map(|mask| read_mask(mask, Path::new(""), context));
        let wishes = Wishes { mask: mask.transpose()?, ..self.wishes.clone() };
        let names_rules = wishes.hardest.is_some() || wishes.uses.len() + wishes.needs.len() > 0;
        if self.count == 0 {
            return Err(Error::in_field("count", "expected a number above 0"));
        } else if wishes.rules.is_some() && !names_rules {
            let [rules, hardest, uses, needs] = ["rules", "hardest", "uses", "needs"].map(field);
            return Err(Error::request(format_args!("{rules} needs {hardest}, {uses} or {needs}")));
        }
        let mut target = Target::new(&wishes).map_err(Error::request)?;
        if let Some(path) = &self.near {
            target = near::near(target, path, context)?;
        }
        let chosen =
            wishes.rule_set().ok().filter(|_| wishes.rules.is_none() && wishes.solvable.is_none());
        if let Some(set) = chosen.filter(|set| set.name().contains(',')) {
            context.notice(format_args!("taking {}", field("rules").is(set.name())));
        }
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        Ok(Search { target, seed, timeout: self.timeout })
    }

    /// Fails if a search fell short.
    fn check(&self, made: u64, shortfall: Option<Shortfall>) -> Result<()> {
        let Some(shortfall) = shortfall else { return Ok(()) };
        let (found, wanted) = (grouped(made), counted(self.count, "puzzle"));
        Err(Error::unmet(format_args!("found {found} of {wanted}, {shortfall}")))
    }
}

/// Writes new puzzles to `out`, one on each line, as they are found.
///
/// ```
/// let mut request = ninefold::GenerateRequest::default();
/// request.wishes.preset = Some(ninefold::Preset::Easy);
/// let mut line = Vec::new();
/// ninefold::generate(&request, &mut line, &ninefold::Context::default())?;
/// assert_eq!(ninefold::rate(&str::from_utf8(&line)?.trim().parse()?)?.er.to_string(), "1.5");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn generate(
    request: &GenerateRequest,
    out: impl Write + Send,
    context: &Context,
) -> Result<GenerateSummary> {
    let search = request.search(context)?;
    let seed = search.seed;
    Output::fill(None, out, &[], context, |output| {
        let mut printer = Printer { made: Made::new()?, output };
        let ended = search.run(request.count, 0, &mut printer, "generating", context);
        let made = printer.made.count;
        let kept = format!("Wrote {} of {}", counted(made, "puzzle"), field("seed").is(seed));
        request.check(made, ended.map_err(|error| error.having_kept(kept))?)
    })?;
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
        let (wishes, count) = (search.target.to_string(), request.count);
        if request.seed.is_none() {
            let unfinished = store.unfinished_path(&wishes, count)?;
            let seed = unfinished.and_then(|path| path.strip_prefix(PATH_START)?.parse().ok());
            search.seed = seed.unwrap_or(search.seed);
        }
        let recipe = Recipe { path: format!("{PATH_START}{}", search.seed), wishes, count };
        let source = earlier_source(&store, &recipe, &search, context)?;
        let mut made = Made::new()?;
        let held = store.replay(source.as_ref(), |_, puzzle| made.add(puzzle).map(drop))?;
        let (first_attempt, repeats) = (held.next_attempt, held.puzzles.min(count));
        let finished = |stored| -> Result<_> {
            let stored = ImportSummary { total: store.puzzle_count()?, ..stored };
            Ok(GenerateSummary { seed: search.seed, stored })
        };
        let summary = ImportSummary { repeats, ..ImportSummary::default() };
        if held.puzzles > count {
            return finished(summary);
        } else if (1..count).contains(&repeats) {
            let held = counted(repeats, "puzzle");
            context.notice(format!("going on with {}, which has {held}", recipe.path));
        }
        let writer = GeneratedWriter::new(&store, recipe, held)?;
        let mut storer = Storer { made, writer, summary };
        let ended = search.run(count - repeats, first_attempt, &mut storer, "generating", context);
        let Storer { made, writer, summary } = storer;
        let (kept, seed) = (counted(made.count, "puzzle"), field("seed").is(search.seed));
        let kept = format!("Kept {kept} of {seed}: run the command again to go on");
        let (shortfall, _) = close(writer, ended).map_err(|error| error.having_kept(kept))?;
        request.check(made.count, shortfall)?;
        finished(summary)
    }
}

/// The source that a search adds to: one that was made from the same recipe, or else one of the same
/// seed that has just the puzzles that the search begins with, however its wishes were put.
fn earlier_source(
    store: &Store,
    recipe: &Recipe,
    search: &Search,
    context: &Context,
) -> Result<Option<Generated>> {
    let sources = store.generated_sources()?.remove(&recipe.path).unwrap_or_default();
    if let Some(own) = sources.iter().find(|source| recipe.made(source)) {
        return Ok(Some(own.clone()));
    }
    for source in sources {
        let (first, mut judge) =
            (store.generated_puzzle(&source, 1)?, Judge::new(&search.target, context.limit(None)));
        if matches!(judge.misfit(&first, Grade::default()), Ok(None)) {
            let mut follower = Follower {
                store,
                source: &source,
                made: Made::new()?,
                followed: 0,
                has_parted: false,
            };
            match search.run(
                source.puzzles.min(recipe.count),
                0,
                &mut follower,
                "comparing",
                context,
            ) {
                Ok(None) => return Ok(Some(source)),
                Err(error) if !follower.has_parted => {
                    return Err(error.having_kept("Nothing was changed"));
                }
                _ => {}
            }
        }
    }
    Ok(None)
}

/// The mask in the file that `text` names, starting from `folder`, or else the one that it draws.
pub fn read_mask(text: &str, folder: &Path, context: &Context) -> Result<String> {
    let path = folder.join(text);
    let mask = if text.is_empty() || !path.exists() {
        let or_file = if text.len() < 81 { ", and no file has this name" } else { "" };
        text.parse::<Mask>().map_err(|why| Error::request(format_args!("{why}{or_file}")))
    } else {
        let drawn = Typed::read(&path, context)?.text;
        drawn.parse().map_err(|why| Error::input(format_args!("{}: {why}", path.display())))
    };
    Ok(mask?.to_string())
}

/// Commits what a search stored, unless it failed with half of something written. Gives the source too.
pub fn close<T>(writer: GeneratedWriter, ended: Result<T>) -> Result<(T, Option<Generated>)> {
    match ended {
        Ok(ended) => Ok((ended, writer.complete()?)),
        Err(error @ Error::Interrupted(_)) => writer.suspend().and(Err(error)),
        Err(error) => Err(error),
    }
}

/// The puzzles so far, as far as it takes to turn away one with an equivalent solution grid.
struct Made {
    seen: Seen,
    count: u64,
}

impl Made {
    fn new() -> Result<Self> {
        Ok(Self { seen: Seen::new()?, count: 0 })
    }

    fn add(&mut self, puzzle: &Puzzle) -> Result<bool> {
        let is_new = self.seen.insert(solution_class(&puzzle.solution))?;
        self.count += u64::from(is_new);
        Ok(is_new)
    }
}

struct Printer<'o> {
    made: Made,
    output: &'o mut Output,
}

impl Sink for Printer<'_> {
    type Found = Puzzle;

    fn offer(&mut self, puzzle: Puzzle) -> Result<bool> {
        let is_new = self.made.add(&puzzle)?;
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
    type Found = PuzzleRow;

    fn offer(&mut self, row: PuzzleRow) -> Result<bool> {
        let is_new = self.made.add(row.puzzle())?;
        if is_new {
            self.summary.count(self.writer.add(&row)?);
        }
        Ok(is_new)
    }

    fn pause(&mut self, next_attempt: u64) -> Result<()> {
        self.writer.reach(next_attempt)
    }
}

/// Ends a search at the first puzzle that is not a source's next.
struct Follower<'s> {
    store: &'s Store,
    source: &'s Generated,
    made: Made,
    followed: u64,
    has_parted: bool,
}

impl Sink for Follower<'_> {
    type Found = Puzzle;

    fn offer(&mut self, puzzle: Puzzle) -> Result<bool> {
        let is_new = self.made.add(&puzzle)?;
        let is_next = self.store.generated_puzzle(self.source, self.followed + 1)? == puzzle;
        (self.followed, self.has_parted) = (self.followed + u64::from(is_next), is_new && !is_next);
        if self.has_parted {
            Err(Error::unmet("the source has other puzzles"))
        } else {
            Ok(is_next)
        }
    }
}
