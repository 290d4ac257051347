//! `ninefold rate`.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::console::Console;
use super::failure::Reported;
use super::options::Timeout;
use crate::adapters::input::{
    self, Entry, Fault, FaultLog, Item, Place, ReadOptions, Sink, Source,
};
use crate::adapters::output::{Rated, RatedFormat, RatedWriter, Verdict};
use crate::cli::terminal::{progress, say};
use crate::engine::board::Board;
use crate::engine::limit::Limit;
use crate::engine::prose::counted;
use crate::engine::rating::{Rater, Ratings, Unfinished, Unrated, effort};
use crate::jobs::{Order, Pipeline, Shard};

/// How far the workers may run ahead of a slow puzzle.
const WINDOW: usize = 1 << 15;

/// How long a finished line may wait for the puzzle after it.
const FLUSH_EVERY: Duration = Duration::from_millis(20);

/// Rate puzzles as Sudoku Explainer does, without a database
///
/// Prints ER, EP and ED in input order. A faulty line is named on standard error and the rest is
/// rated. After a fault or a timeout, which prints a bound such as >9.1, the exit code is 1.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files, folders or archives in any format that `import` reads [default: standard input]
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    paths: Vec<PathBuf>,
    /// csv, jsonl, or a template: %g puzzle, %r ER, %p EP, %d ED, %n ordinal, %e seconds taken,
    /// %t tier, %f effort
    #[arg(long, value_name = "csv|jsonl|TEMPLATE", default_value = "%g ED=%r/%p/%d")]
    format: RatedFormat,
    /// Also print the effort score: how hard the puzzle feels
    #[arg(long)]
    effort: bool,
    #[command(flatten)]
    timeout: Timeout,
    /// Rate only share I of N, such as 2/8. Ordinals stay those of the whole input
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    options: ReadOptions,
}

const EXAMPLES: &str = "\
Examples:
  ninefold rate puzzles.txt
  ninefold rate --format csv --effort book.zip > ratings.csv
  ninefold generate --count 100 | ninefold rate --format '%r %g' | sort -n
  ninefold rate --timeout 10 --shard 2/8 hardest.txt";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let sources = input::sources(&args.paths)?;
    let mut writer = RatedWriter::new(args.format);
    if args.effort {
        writer.add_effort();
    }
    let wishes = Wishes {
        timeout: args.timeout.per_puzzle,
        effort: writer.shows_effort(),
        time: writer.shows_time(),
    };
    let mut printer = Printer::new(writer, &sources);
    let input = Input { sources, options: args.options, shard: args.shard.unwrap_or(Shard::WHOLE) };
    if console.context.threads() == 1 {
        rate_here(&input, wishes, &mut printer, &console.context)?;
    } else {
        rate_in_parallel(input, wishes, &mut printer, &console.context)?;
    }
    console.context.check()?;
    printer.finish()
}

fn rate_in_parallel(
    input: Input,
    wishes: Wishes,
    printer: &mut Printer,
    context: &crate::Context,
) -> anyhow::Result<()> {
    Pipeline { order: Order::Input, window: WINDOW }.run(
        context,
        move |feeder| {
            input.each(|task| task.map_or(ControlFlow::Continue(()), |task| feeder.feed(task)));
            Ok(())
        },
        Rater::default,
        |rater, task, limit| wishes.rate(rater, task, limit),
        |batch| {
            batch.iter().try_for_each(|done| printer.print(done))?;
            Ok(ControlFlow::Continue(printer.writer.flush()?))
        },
    )
}

/// Reads, rates and prints on this thread. Another only sees to it that lines do not sit in the
/// buffer while a hard puzzle is being rated.
fn rate_here(
    input: &Input,
    wishes: Wishes,
    printer: &mut Printer,
    context: &crate::Context,
) -> io::Result<()> {
    let printer = Mutex::new(printer);
    let lock = || -> MutexGuard<_> { printer.lock().unwrap_or_else(PoisonError::into_inner) };
    let (mut rater, mut printed) = (Rater::default(), Ok(()));
    thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(FLUSH_EVERY) == Err(mpsc::RecvTimeoutError::Timeout) {
                // The same error will meet the next write.
                let _ = lock().writer.flush();
            }
        });
        input.each(|task| {
            printed = match task.map(|task| wishes.rate(&mut rater, task, context.limit(None))) {
                Some(done) => lock().print(&done),
                None => lock().writer.flush(),
            };
            if printed.is_ok() && !context.is_cancelled() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
    });
    printed
}

struct Input {
    sources: Vec<Source>,
    options: ReadOptions,
    shard: Shard,
}

/// An item of the input.
struct Task {
    source: usize,
    /// Counts the items of all sources.
    ordinal: u64,
    place: Place,
    content: Result<Entry, Fault>,
}

impl Input {
    /// Calls `take` with each task of the shard, and with `None` before a wait for more input.
    fn each(&self, take: impl FnMut(Option<Task>) -> ControlFlow<()>) {
        let mut tasks = Tasks { take, source: 0, shard: self.shard, ordinal: 0 };
        let _ = self.sources.iter().enumerate().try_for_each(|(index, source)| {
            (tasks.source, tasks.shard) = (index, self.shard.of_input(index));
            source.read(&self.options, &mut tasks)
        });
    }
}

struct Tasks<F> {
    take: F,
    source: usize,
    shard: Shard,
    ordinal: u64,
}

impl<F: FnMut(Option<Task>) -> ControlFlow<()>> Sink for Tasks<F> {
    fn item(&mut self, Item { place, content }: Item) -> ControlFlow<()> {
        self.ordinal += 1;
        if !self.shard.takes(place.ordinal) {
            return ControlFlow::Continue(());
        }
        let content =
            content.map(Entry::slim).map_err(|fault| Fault { text: String::new(), ..fault });
        (self.take)(Some(Task { source: self.source, ordinal: self.ordinal, place, content }))
    }

    fn idle(&mut self) -> ControlFlow<()> {
        (self.take)(None)
    }
}

/// What is to be found out about each puzzle.
#[derive(Clone, Copy)]
struct Wishes {
    timeout: Option<Duration>,
    effort: bool,
    time: bool,
}

struct Done {
    task: Task,
    ending: Ending,
    effort: Option<f64>,
    time: Duration,
}

enum Ending {
    Rated(Ratings),
    Unfinished(Unfinished),
    Fault(Box<Fault>),
}

impl Wishes {
    fn rate(self, rater: &mut Rater, task: Task, limit: Limit) -> Done {
        let started = self.time.then(Instant::now);
        let ending = match &task.content {
            Err(fault) => Ending::Fault(fault.clone().into()),
            Ok(entry) => match rater.rate(&Board::new(&entry.grid), limit.within(self.timeout)) {
                Ok(ratings) => Ending::Rated(ratings),
                Err(Unrated::Improper(error)) => Ending::Fault(entry.fault(error).into()),
                // The time may have run out before the solutions were counted.
                Err(Unrated::Unfinished(unfinished)) => (entry.puzzle()).map_or_else(
                    |fault| Ending::Fault(fault.into()),
                    |_| Ending::Unfinished(unfinished),
                ),
            },
        };
        let time = started.map_or(Duration::ZERO, |started| started.elapsed());
        let entry = task.content.as_ref().ok().filter(|_| self.effort);
        let effort = entry.and_then(|entry| entry.puzzle().ok()).map(|puzzle| effort(&puzzle));
        Done { task, ending, effort, time }
    }
}

struct Printer {
    writer: RatedWriter,
    names: Vec<String>,
    log: FaultLog,
    timeouts: u64,
    bar: Option<ProgressBar>,
}

impl Printer {
    fn new(writer: RatedWriter, sources: &[Source]) -> Self {
        let names = sources.iter().map(|source| source.name().to_owned()).collect();
        // Ratings that go to the terminal are their own progress.
        let has_bar = io::stderr().is_terminal() && !io::stdout().is_terminal();
        let bar = has_bar.then(|| progress("rating", None));
        Self { writer, names, log: FaultLog::default(), timeouts: 0, bar }
    }

    fn print(&mut self, done: &Done) -> io::Result<()> {
        let Task { source, ordinal, place, content } = &done.task;
        let name = &self.names[*source];
        let entry = content.as_ref().ok();
        let verdict = match &done.ending {
            Ending::Rated(ratings) => Verdict::Rated(*ratings),
            Ending::Unfinished(unfinished) => Verdict::Unfinished(*unfinished),
            Ending::Fault(fault) => Verdict::Fault(&fault.message),
        };
        let mut tell = |tell: &dyn Fn(&mut FaultLog)| match &self.bar {
            Some(bar) => bar.suspend(|| tell(&mut self.log)),
            None => tell(&mut self.log),
        };
        if let Ending::Fault(fault) = &done.ending {
            tell(&|log| log.fault(name, place, fault));
        } else if let Some(warning) = entry.and_then(Entry::warning) {
            tell(&|log| log.warning(name, place, &warning));
        }
        self.timeouts += u64::from(matches!(verdict, Verdict::Unfinished(_)));
        self.bar.iter().for_each(|bar| bar.inc(1));
        let in_archive = place.member.as_ref().map(|member| format!("{name}:{member}"));
        self.writer.write(&Rated {
            ordinal: *ordinal,
            file: in_archive.as_deref().unwrap_or(name),
            line: place.line,
            grid: entry.map(|entry| entry.grid),
            verdict,
            effort: done.effort,
            time: done.time,
        })
    }

    fn finish(mut self) -> anyhow::Result<()> {
        drop(self.bar.take());
        self.writer.flush()?;
        self.log.finish();
        if self.timeouts > 0 {
            say(format!(
                "{} ran out of time; try a longer --timeout",
                counted(self.timeouts, "puzzle")
            ));
        }
        if self.log.faults() + self.timeouts > 0 { Err(Reported.into()) } else { Ok(()) }
    }
}
