//! A job's progress and faults, shown on standard error.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indicatif::ProgressBar;

use super::terminal::{progress, say};
use crate::engine::prose::{counted, grouped, printable};
use crate::{Context, Event, Spelling};

/// How many faults, and how many warnings, a stage prints in full.
pub const SHOWN: u64 = 20;

/// The terminal as a command sees it.
pub struct Console {
    /// What the command's job runs with. Its events appear on standard error.
    pub context: Context,
    screen: Shared,
}

impl Console {
    /// A console whose jobs work on this many threads, or with 0 on all cores.
    pub fn new(threads: usize, spelling: Spelling) -> Self {
        let screen = Shared::default();
        let observer = screen.clone();
        let context = Context::default().with_threads(threads).with_spelling(spelling);
        Self { context: context.with_observer(move |event| observer.lock().show(event)), screen }
    }

    /// Standard output, unbuffered. A pipe or a file gets the exact bytes, and a terminal only text.
    pub fn stdout(&self) -> Box<dyn Write + Send> {
        if io::stdout().is_terminal() {
            Box::new(Terminal { screen: self.screen.clone(), unfinished: Vec::new() })
        } else {
            Box::new(io::stdout())
        }
    }

    /// Writes a whole result to standard output.
    pub fn print(&self, result: impl AsRef<[u8]>) -> io::Result<()> {
        let mut out = self.stdout();
        out.write_all(result.as_ref())?;
        out.flush()
    }
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<Screen>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Screen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What the current stage has shown.
#[derive(Default)]
struct Screen {
    bar: Option<ProgressBar>,
    faults: u64,
    faults_by_reason: BTreeMap<String, u64>,
    warnings: u64,
}

impl Screen {
    fn show(&mut self, event: Event) {
        match event {
            Event::Started { stage, total } => self.bar = Some(progress(stage, total)),
            Event::Advanced(items) => self.bar.iter().for_each(|bar| bar.inc(items)),
            Event::Status(status) => {
                self.bar.iter().for_each(|bar| bar.set_message(format!("({status})")))
            }
            Event::Ended => std::mem::take(self).sum_up(),
            Event::Fault { place, reason, message } => {
                self.faults += 1;
                *self.faults_by_reason.entry(reason.to_owned()).or_default() += 1;
                if self.faults <= SHOWN {
                    self.say(&format!("{place}: {message}"));
                }
            }
            Event::Warning { place, message } => {
                self.warnings += 1;
                if self.warnings <= SHOWN {
                    self.say(&format!("{place}: warning: {message}"));
                }
            }
            Event::Notice(message) => self.say(message),
        }
    }

    fn say(&self, line: &str) {
        match &self.bar {
            Some(bar) => bar.suspend(|| say(printable(line))),
            None => say(printable(line)),
        }
    }

    /// Gives the counts, if there were more faults or warnings than were shown.
    fn sum_up(self) {
        drop(self.bar);
        if self.faults > SHOWN {
            let counts: Vec<_> = (self.faults_by_reason.iter())
                .map(|(reason, &count)| format!("{} {reason}", grouped(count)))
                .collect();
            let (hidden, all) = (grouped(self.faults - SHOWN), counted(self.faults, "fault"));
            say(format!("and {hidden} more; {all} in all: {}", counts.join(", ")));
        }
        if self.warnings > SHOWN {
            say(format!("and {}", counted(self.warnings - SHOWN, "more warning")));
        }
    }
}

/// Standard output on a terminal, where users' text must not act as commands, whatever the format.
struct Terminal {
    screen: Shared,
    /// The start of a character, or a carriage return, that the next write may complete.
    unfinished: Vec<u8>,
}

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // What is printed is the stage's progress, so the bar makes way.
        self.screen.lock().bar = None;
        self.unfinished.extend_from_slice(bytes);
        let held = match self.unfinished.utf8_chunks().last().map_or(0, |end| end.invalid().len()) {
            0 => usize::from(self.unfinished.ends_with(b"\r")),
            cut => cut,
        };
        let ready: Vec<_> = self.unfinished.drain(..self.unfinished.len() - held).collect();
        let mut shown = String::with_capacity(ready.len());
        for part in
            String::from_utf8_lossy(&ready).replace("\r\n", "\n").split_inclusive(['\n', '\t'])
        {
            let text = part.trim_end_matches(['\n', '\t']);
            shown.extend([&*printable(text), &part[text.len()..]]);
        }
        io::stdout().write_all(shown.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
