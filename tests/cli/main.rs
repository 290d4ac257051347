//! The product's promises, tested through the real binary and real SQLite files.

mod analyze;
mod completions;
mod corpora;
mod durability;
mod explain;
mod export;
mod formats;
mod generate;
mod hint;
mod import;
mod manual;
mod measure;
mod merge;
mod pick;
mod profile;
mod query;
mod rate;
mod report;
mod rules;
mod runs;
mod sandbox;
mod scales;
mod schema;
mod solve;
mod verify;
