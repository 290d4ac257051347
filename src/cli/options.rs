//! Flags that several commands share.

use std::path::PathBuf;

use crate::Database;
use crate::spelling::DEFAULT_DATABASE;

/// `--db`.
#[derive(clap::Args, Clone, Debug)]
pub struct Db {
    /// The database
    #[arg(long = "db", id = "db", value_name = "PATH", default_value = DEFAULT_DATABASE)]
    pub path: PathBuf,
}

impl Db {
    /// The database that the flag names.
    pub fn database(&self) -> Database {
        Database::at(&self.path)
    }
}

/// `--threads`, which every command takes.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct Threads {
    /// How many threads work on puzzles [default: all cores]
    #[arg(long, value_name = "N", global = true, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// The number given, or 0 for all cores.
    pub fn count(self) -> usize {
        self.threads.map_or(0, usize::from)
    }
}
