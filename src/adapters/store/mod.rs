//! The only code that writes SQL: migrations, the batch writer and queries.

pub mod bank;
mod bulk;
mod connect;
mod costs;
mod error;
pub mod export;
mod format;
mod kinds;
mod lock;
mod lookup;
mod measures;
mod merge;
mod open;
mod pending;
mod puzzle_index;
mod puzzles;
mod reasons;
mod record;
mod removal;
mod rule_ids;
mod runs;
mod solve_reader;
mod solve_writer;
mod source_list;
mod source_writer;
mod sources;
mod tally;
mod trace;
mod transaction;
mod upgrade;
mod values;
mod verify;
pub mod workbench;

pub use measures::MeasureWriter;
pub use merge::{MergeSummary, check_mergeable};
pub use open::{Access, Store};
pub use pending::{Ambition, Extent, Pending, PendingPuzzle};
pub use puzzles::{Novelty, PuzzleRow};
pub use record::{Ending, Rated, Record, SolveRecord};
pub use runs::{Progress, Run};
pub use solve_writer::SolveWriter;
pub use source_list::SourceSummary;
pub use source_writer::{Place, SourceWriter};
pub use sources::{Part, SourceKey};
pub use verify::VerifySummary;

/// The former name of the store's errors.
pub type StoreError = crate::Error;
