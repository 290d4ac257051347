//! Solve Sudoku by human logic, one inference at a time, and rate it as Sudoku Explainer does.
//!
//! Parse a [`Board`] and a [`RuleSet`], then [`solve`] or [`rate`] it, or go a [`step`] at a time.
//! With the default feature `jobs`, `Database` imports, solves, queries and exports whole collections.
//!
//! ```
//! let board = "4...1.......3.9.4..7...5..9....6..21..4.7.6..19..5....9..4...7..3.6.8.......3...6".parse()?;
//! for step in ninefold::solve(&board, &"classic".parse()?).steps {
//!     println!("{}: {:?}", step.inference.rule(), step.inference.placement());
//! }
//! println!("rated {}", ninefold::rate(&board)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The engine holds much that only the jobs call.
#![cfg_attr(not(feature = "jobs"), allow(dead_code, unused_imports))]

#[cfg(feature = "jobs")]
mod adapters;
mod api;
#[cfg(feature = "jobs")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "jobs")]
mod context;
mod engine;
#[cfg(feature = "jobs")]
mod error;
#[cfg(feature = "jobs")]
mod example;
#[cfg(feature = "jobs")]
mod jobs;
#[cfg(feature = "jobs")]
mod selection;
mod spelling;
#[cfg(feature = "jobs")]
mod table;
#[cfg(feature = "jobs")]
mod value;

pub use api::{apply, canonical, find_next_step, rate, rate_on, sentence, solve, step};
pub use engine::board::symmetry::Symmetry;
pub use engine::board::{Board, Candidate, Cell, Digit, House, HouseKind, ParseError, PuzzleError};
pub use engine::rating::{Rating, Ratings, Scale, ScaleError, Tier};
pub use engine::rules::{Inference, Rule};
pub use engine::solver::{Outcome, RuleSet, RuleSetError, Solve, Step};
#[cfg(feature = "jobs")]
pub use {
    adapters::drawing::{book::Paper, picture::Showing},
    adapters::input::InputFormat,
    adapters::input::ReadOptions,
    context::{Context, Event},
    engine::check::{Judgement, Move, MoveVerdict, Verdict},
    engine::explain::{StepChoice, text::Marks},
    engine::generate::{Preset, Wishes},
    engine::measure::Measure,
    error::Error,
    jobs::analyze::{AnalyzeRequest, AnalyzeSummary},
    jobs::bank::{BankRequest, BankSummary, LevelSummary},
    jobs::check::{Accuracy, CheckRequest, CheckSummary, check_answer, check_moves},
    jobs::collections::{Collection, LoadSummary},
    jobs::explain::{ExplainFormat, ExplainRequest, ExplainSummary},
    jobs::export::{ExportOptions, ExportRequest, ExportSummary, Format as ExportFormat},
    jobs::generate::{GenerateRequest, GenerateSummary, generate},
    jobs::hint::{Advice, HintRequest, Standing, hint},
    jobs::measure::{MeasureRequest, MeasureSummary, Measuring},
    jobs::pick::{PickRequest, PickSummary},
    jobs::query::figure::{ChartKind, ChartRequest, ChartSize, Figure, LogAxes},
    jobs::query::{
        Attachment, ColumnDescription, Description, NamedQuery, Object, Parameter, PlanStep,
        Profile, ProfileRequest, QueryRequest, QuerySummary, RowFormat, RowOutput, SchemaEntry,
        SchemaRequest, StoredTable,
    },
    jobs::rate::{
        PencilMarks, RateFilesRequest, RateRequest, RateSummary, TextRater, rate_files, rate_many,
    },
    jobs::report::{ReportRequest, ReportSummary},
    jobs::rules::{RuleFacts, RulesRequest, RulesSummary, rules},
    jobs::runs::RunSummary,
    jobs::solve::{SolveRequest, SolveSummary},
    jobs::sources::DeletedSource,
    jobs::upgrade::UpgradeSummary,
    jobs::verify::VerifySummary,
    jobs::walkthrough::{Position, Walkthrough},
    jobs::{Database, ImportRequest, ImportSummary, MergeSummary, Progress, Record, SourceSummary},
    selection::Selection,
    spelling::Spelling,
    table::{ColumnType, Row, Table, Value, ValueRef},
    value::from_keywords,
};

#[cfg(all(doctest, feature = "jobs"))]
#[doc = include_str!("../docs/library.md")]
struct Manual;
