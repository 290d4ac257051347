//! The result for one item, and the text of each of its fields.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use super::template::Field;
use crate::engine::board::{Digit, Digits, Grid};
use crate::engine::measure::{Measure, Measured};
use crate::engine::rating::{Rating, Ratings, Unfinished};

/// One item of the input, after rating.
#[derive(Clone, Debug)]
pub struct Rated {
    /// Counts the items of all inputs from 1.
    pub ordinal: u64,
    /// The input's name, with the archive member's after a colon. `None` for a text in memory.
    pub file: Option<Arc<str>>,
    /// The line, unless the whole file is at fault.
    pub line: Option<u64>,
    /// The grid, unless none could be read.
    pub grid: Option<Grid>,
    /// The pencil marks, if it was they that were rated.
    pub marks: Option<Box<[Digits; 81]>>,
    /// How the rating ended.
    pub verdict: Verdict,
    /// What is doubtful about a puzzle that was rated all the same.
    pub warning: Option<String>,
    /// The effort score, if it was asked for.
    pub effort: Option<f64>,
    /// The measures that were asked for. One that ran out of time has no value.
    pub measures: Vec<(Measure, Option<Measured>)>,
    /// What stood beside the puzzle, as a JSON object, if it was asked for.
    pub fields: Option<String>,
    /// The time that the rating took.
    pub time: Duration,
}

/// How a rating ended.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// With ER, EP and ED.
    Rated(Ratings),
    /// At the timeout, with bounds.
    Unfinished(Unfinished),
    /// With no rating.
    Fault {
        /// The kind of fault, such as `no-solution`.
        reason: &'static str,
        /// Its cause in words.
        message: String,
    },
}

impl Rated {
    /// An item of which only the place and the verdict are known.
    pub fn new(ordinal: u64, file: Option<Arc<str>>, line: Option<u64>, verdict: Verdict) -> Self {
        Self {
            ordinal,
            file,
            line,
            grid: None,
            marks: None,
            verdict,
            warning: None,
            effort: None,
            measures: Vec::new(),
            fields: None,
            time: Duration::ZERO,
        }
    }

    /// Where it stands, such as `book.zip:easy.txt:12`.
    pub fn place(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}"),
            (Some(file), None) => file.to_string(),
            (None, _) => format!("puzzle {}", self.ordinal),
        }
    }

    /// What was rated: 81 cells, or 729 pencil marks.
    pub fn puzzle(&self) -> Option<String> {
        let mut text = Vec::new();
        self.write_puzzle(&mut text);
        String::from_utf8(text).ok().filter(|text| !text.is_empty())
    }

    /// Why it lacks its rating or a measure, if it does.
    pub fn error(&self) -> Option<&str> {
        match &self.verdict {
            Verdict::Rated(_) if self.measures.iter().all(|(_, value)| value.is_some()) => None,
            Verdict::Rated(_) | Verdict::Unfinished(_) => Some("timeout"),
            Verdict::Fault { message, .. } => Some(message),
        }
    }

    /// The value of a measure, if it is known.
    pub fn measured(&self, measure: Measure) -> Option<Measured> {
        self.measures.iter().find(|&&(own, _)| own == measure)?.1
    }

    /// Whether a field's value is text, and no number.
    pub(super) fn is_text(&self, field: Field) -> bool {
        match field {
            Field::Measure(measure) => matches!(self.measured(measure), Some(Measured::Grid(_))),
            _ => matches!(field, Field::Grid | Field::Tier),
        }
    }

    /// Writes a field, or nothing if it is not known.
    pub(super) fn write(&self, field: Field, out: &mut Vec<u8>) -> io::Result<()> {
        match (field, &self.verdict) {
            (Field::Grid, _) => self.write_puzzle(out),
            (Field::Ordinal, _) => write!(out, "{}", self.ordinal)?,
            (Field::Time, _) => write!(out, "{:.6}", self.time.as_secs_f64())?,
            (Field::Effort, _) => self.effort.map_or(Ok(()), |effort| write!(out, "{effort:?}"))?,
            (Field::Measure(measure), _) => {
                self.measured(measure).map_or(Ok(()), |value| write!(out, "{value}"))?
            }
            (_, Verdict::Fault { .. }) | (Field::Tier, Verdict::Unfinished(_)) => {}
            (Field::Tier, Verdict::Rated(all)) => out.extend(all.er.tier().name().bytes()),
            (Field::Er, Verdict::Rated(all)) => push_rating(all.er, out),
            (Field::Ep, Verdict::Rated(all)) => push_rating(all.ep, out),
            (Field::Ed, Verdict::Rated(all)) => push_rating(all.ed, out),
            (Field::Ep, Verdict::Unfinished(Unfinished { ep: Some(known), .. }))
            | (Field::Ed, Verdict::Unfinished(Unfinished { ed: Some(known), .. })) => {
                push_rating(*known, out);
            }
            (_, Verdict::Unfinished(unfinished)) => write!(out, ">{}", unfinished.reached)?,
        }
        Ok(())
    }

    fn write_puzzle(&self, out: &mut Vec<u8>) {
        if let Some(marks) = &self.marks {
            for &held in marks.iter() {
                let mark =
                    |digit: Digit| if held.contains(digit) { b'0' + digit.get() } else { b'.' };
                out.extend(Digit::all().map(mark));
            }
        } else if let Some(grid) = self.grid {
            out.extend_from_slice(&grid.to_ascii());
        }
    }
}

/// As a rating displays, at a fraction of the cost: an easy puzzle is rated in microseconds.
fn push_rating(rating: Rating, out: &mut Vec<u8>) {
    let tenths = rating.tenths();
    let text = [b'0' + tenths / 100, b'0' + tenths / 10 % 10, b'.', b'0' + tenths % 10];
    out.extend_from_slice(&text[usize::from(tenths < 100)..]);
}
