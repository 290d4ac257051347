//! One item of the input, and its rating.

use std::sync::Arc;
use std::time::Instant;

use super::request::{PencilMarks, RateRequest};
use crate::adapters::input::{self, Entry, Fault, Item};
use crate::adapters::output::{Rated, Verdict};
use crate::engine::board::{Board, PuzzleError, Solutions, solutions_from};
use crate::engine::limit::{Limit, Stop};
use crate::engine::rating::{Rater, Unrated, effort};

/// An item that waits for a worker.
pub struct Task {
    ordinal: u64,
    file: Option<Arc<str>>,
    line: Option<u64>,
    fields: Option<String>,
    content: Result<Entry, Fault>,
}

impl Task {
    /// An item of the source called `source`, with the fields to show beside its result.
    pub fn of_item(
        ordinal: u64,
        source: &Arc<str>,
        Item { place, content }: Item,
        fields: Option<String>,
    ) -> Self {
        let in_archive = place.member.map(|member| format!("{source}:{member}").into());
        let file = in_archive.or_else(|| Some(Arc::clone(source)));
        let content =
            content.map(Entry::slim).map_err(|fault| Fault { text: String::new(), ..fault });
        Self { ordinal, file, line: place.line, fields, content }
    }

    /// The puzzle in a text.
    pub fn of_text(ordinal: u64, text: &str) -> Self {
        let content = input::entry(text);
        Self { ordinal, file: None, line: None, fields: None, content }
    }

    /// The item's result, unless the job is stopped first.
    pub fn rate(self, rater: &mut Rater, request: &RateRequest, limit: Limit) -> Option<Rated> {
        let Self { ordinal, file, line, fields, content } = self;
        let mut entry = match content {
            Ok(entry) => entry,
            Err(fault) => {
                return Some(Rated {
                    fields,
                    ..Rated::new(ordinal, file, line, verdict_of(fault))
                });
            }
        };
        let marks = entry.marks.take_if(|_| request.marks == PencilMarks::Keep);
        let started = Instant::now();
        let board = match &marks {
            Some(marks) => Board::from_pencil_marks(marks),
            None => Board::new(&entry.grid),
        };
        let improper = |error: PuzzleError| match marks {
            Some(_) => Verdict::Fault { reason: error.reason(), message: error.to_string() },
            None => verdict_of(entry.fault(error)),
        };
        let verdict = match rater.rate(&board, limit.within(request.timeout)) {
            Ok(ratings) => Verdict::Rated(ratings),
            Err(Unrated::Improper(error)) => improper(error),
            Err(Unrated::Unfinished(cut)) if cut.stop == Stop::Interrupted => return None,
            // The time may have run out before the solutions were counted.
            Err(Unrated::Unfinished(unfinished)) => match solutions_from(&board) {
                Solutions::One(_) => Verdict::Unfinished(unfinished),
                Solutions::None => improper(PuzzleError::unsolvable(board.grid())),
                Solutions::Several => improper(PuzzleError::MultipleSolutions),
            },
        };
        let is_proper = !matches!(verdict, Verdict::Fault { .. });
        let mut rated = Rated::new(ordinal, file, line, verdict);
        (rated.grid, rated.marks, rated.fields) = (Some(entry.grid), marks, fields);
        rated.time = started.elapsed();
        if is_proper {
            rated.warning = entry.warning();
        }
        if is_proper
            && request.is_beyond_rating()
            && let Ok(puzzle) = entry.puzzle()
        {
            rated.effort = request.effort.then(|| effort(&puzzle));
            for &measure in &request.measures {
                match measure.of(&puzzle, limit.within(request.timeout)) {
                    Err(Stop::Interrupted) => return None,
                    value => rated.measures.push((measure, value.ok())),
                }
            }
        }
        Some(rated)
    }
}

fn verdict_of(Fault { reason, message, .. }: Fault) -> Verdict {
    Verdict::Fault { reason, message }
}
