//! What every shape yields: values that stand together, of which one may be a puzzle.

use std::borrow::Cow;

use serde_json::Value;

use super::cells::{Reading, changed_given};
use super::likeness::{is_plain, is_puzzle};
use super::names::{self, Role};
use crate::engine::board::Grid;
use crate::spelling::field;

/// A line, a row of a table, a drawn grid, a JSON object or an XML element.
pub struct Record<'a> {
    pub form: Form,
    pub line: u64,
    /// What is stored of it if it is faulty. If this is empty, that is its puzzle's value.
    pub text: String,
    pub members: Vec<Member<'a>>,
}

/// How a record is written, which says what the text around it means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// On a line of a list or a table. Other text there is a fault, since it stands where a puzzle should.
    List,
    /// Over several lines. Other text describes such grids.
    Drawn,
    /// In source code or a document. Other text is to be expected.
    Document,
}

/// A column, a key, or a part of a line.
#[derive(Clone, Default)]
pub struct Member<'a> {
    pub name: Cow<'a, str>,
    pub line: u64,
    /// What is kept of it beside the puzzle.
    pub value: Option<Value>,
    pub grids: Vec<Reading>,
}

/// Why no member was chosen.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoChoice {
    #[error("no puzzle found")]
    Nothing,
    #[error("ambiguous: {} each hold a puzzle; choose one with {}", .0.join(" and "), field("column"))]
    Several(Vec<String>),
    #[error("{}: no such column; there are {}", field("column").is(.wanted), .names.join(", "))]
    Unknown { wanted: String, names: Vec<String> },
}

/// Whether a grid is meant as a puzzle, sound or not, and not as a solution.
pub fn is_open(reading: &Reading) -> bool {
    !reading.as_ref().is_ok_and(|cells| cells.is_nearly_full())
}

impl<'a> Member<'a> {
    /// A grid that is not kept as a field.
    pub fn of(name: impl Into<Cow<'a, str>>, line: u64, reading: Reading) -> Self {
        Self { name: name.into(), line, value: None, grids: vec![reading] }
    }

    /// A value that is not looked into.
    pub fn field(name: impl Into<Cow<'a, str>>, value: impl Into<Value>) -> Self {
        Self { name: name.into(), value: Some(value.into()), ..Self::default() }
    }

    /// The index of the grid that it stands for: its first puzzle, if it has one.
    pub fn main(&self) -> usize {
        self.grids.iter().position(is_puzzle).unwrap_or(0)
    }

    fn grid(&self) -> Option<&Reading> {
        self.grids.get(self.main())
    }

    /// Whether it has a puzzle, sound or not.
    pub fn is_open(&self) -> bool {
        self.grids.iter().any(is_open)
    }

    /// Its first sound grid that is no solution.
    pub fn puzzle(&self) -> Option<Grid> {
        self.grids.iter().flatten().find(|cells| !cells.is_nearly_full()).map(|cells| cells.grid)
    }
}

/// The index of the member to read as the puzzle, which `column` may name or number.
pub fn choose(members: &[Member], column: Option<&str>) -> Result<usize, NoChoice> {
    let grids = || members.iter().enumerate().filter_map(|(at, it)| Some((at, it.grid()?)));
    if let (None, Some((at, grid)), None) = (column, grids().next(), grids().nth(1))
        && is_puzzle(grid)
    {
        return Ok(at);
    }
    // A damaged puzzle comes before a sound solution, so that the fault names the real cause. A full grid
    // that is called "board" or "grid" is the solution of a puzzle beside it.
    let rank = |&(at, grid): &(usize, &Reading)| match (names::role(&members[at].name), grid) {
        (Role::Puzzle, _) if is_puzzle(grid) => 0,
        (Role::Puzzle, Err(_)) => 1,
        (Role::Solution, _) => 5 + u8::from(!is_puzzle(grid)),
        _ if is_puzzle(grid) => 2,
        (_, Err(_)) => 3 + u8::from(!is_plain(grid)),
        _ => 6,
    };
    let clues = |grid: &Reading| grid.as_ref().map_or(0, |cells| cells.grid.clues());
    let best = grids().min_by_key(|it| (rank(it), clues(it.1))).ok_or(NoChoice::Nothing)?;
    if let Some(wanted) = column {
        return find(members, wanted);
    }
    if rank(&best) >= 5 {
        let is_named = |member: &Member| names::is_puzzle(&member.name);
        return Ok(members.iter().position(is_named).filter(|_| rank(&best) > 5).unwrap_or(best.0));
    }
    // The same puzzle again is no rival, and nor is its solution with a digit missing.
    let is_rival = |other: &(usize, &Reading)| match (best.1, other.1) {
        (Ok(least), Ok(more)) if least.grid != more.grid && rank(other) == rank(&best) => {
            !more.is_nearly_full() || changed_given(&least.grid, &more.grid).is_some()
        }
        _ => false,
    };
    if !grids().any(|other| is_rival(&other)) {
        return Ok(best.0);
    }
    let label = |(at, _): (usize, _)| match &members[at] {
        Member { name, value: None, .. } => name.to_string(),
        Member { name, .. } => format!("{} ({name})", at + 1),
    };
    Err(NoChoice::Several(
        grids().filter(|it| rank(it) == rank(&best)).take(5).map(label).collect(),
    ))
}

fn find(members: &[Member], wanted: &str) -> Result<usize, NoChoice> {
    let (names, folded) = (members.iter().map(|it| &*it.name), wanted.trim().to_lowercase());
    let numbered = folded.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    // The members of a line are named by their places among its words.
    let is_counted = members.iter().any(|member| member.value.is_some());
    (names.clone().position(|name| name == wanted))
        .or_else(|| names.clone().position(|name| name.to_lowercase() == folded))
        .or(numbered.filter(|&at| at < members.len() && is_counted))
        .ok_or_else(|| NoChoice::Unknown {
            wanted: wanted.to_owned(),
            names: names.take(20).map(str::to_owned).collect(),
        })
}
