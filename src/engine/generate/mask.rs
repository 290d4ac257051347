//! Puzzles whose givens stand in prescribed cells.
//!
//! Random digits in those cells nearly always leave many solutions. So digits are changed a few at a
//! time, and a change is kept if singles and locked candidates then leave fewer candidates open.

use std::fmt;
use std::str::FromStr;

use fastrand::Rng;

use super::orbits::shuffled_orbits;
use crate::engine::board::count::{open_candidates, random_solution};
use crate::engine::board::symmetry::Symmetry;
use crate::engine::board::{Cell, Cells, Grid, Puzzle};
use crate::engine::limit::{Limit, Stop};

/// How many changes a draw may try.
const DRAW_CHANGES: usize = 10_000;
/// How many a neighbour may try. After more it would have little in common with its puzzle.
const NEIGHBOUR_CHANGES: usize = 24;
/// A change that opens up to this many more candidates may be kept too, to get out of dead ends.
const SETBACK: u8 = 12;

/// The cells that hold the givens.
///
/// It is parsed from 81 cells, with `.`, `0`, `-` or `_` for a blank and any other mark for a given.
/// White space and the lines of a frame do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask(pub(super) Cells);

impl FromStr for Mask {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_frame = |c: char| c == '|' || ('\u{2500}'..='\u{257f}').contains(&c);
        let is_rule =
            |line: &&str| line.contains("--") && line.chars().all(|c| "-+*|: ".contains(c));
        // A line of dashes is a row of blanks only in a picture that has no other kind.
        let is_framed = text.contains(['.', '0', '_']);
        let marks: Vec<_> = (text.lines().filter(|line| !(is_framed && is_rule(line))))
            .flat_map(str::chars)
            .filter(|&c| !c.is_whitespace() && !is_frame(c) && !",\u{feff}".contains(c))
            .collect();
        if marks.len() != 81 {
            let found = marks.len();
            return Err(format!(
                "a mask has 81 cells, X for a given and . for a blank; found {found}"
            ));
        }
        let givens = Cell::all().zip(marks).filter(|&(_, mark)| !".0-_·".contains(mark));
        Ok(Self(givens.map(|(cell, _)| cell).collect()))
    }
}

impl fmt::Display for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Cell::all().try_for_each(|cell| f.write_str(if self.0.contains(cell) { "X" } else { "." }))
    }
}

impl Mask {
    /// A random puzzle with these givens, if one is found.
    pub(super) fn draw(self, random: &mut Rng, limit: Limit) -> Result<Option<Puzzle>, Stop> {
        let Some(solution) = random_solution(&Grid::EMPTY, random) else { return Ok(None) };
        self.settle(self.cut_from(&solution), DRAW_CHANGES, random, limit)
    }

    /// Another puzzle near this one, with luck.
    pub(super) fn neighbour(
        self,
        puzzle: &Puzzle,
        random: &mut Rng,
        limit: Limit,
    ) -> Result<Option<Puzzle>, Stop> {
        let Some(changed) = self.change(puzzle.grid, random) else { return Ok(None) };
        let settled = self.settle(changed, NEIGHBOUR_CHANGES, random, limit)?;
        Ok(settled.filter(|neighbour| neighbour.grid != puzzle.grid))
    }

    /// Changes the digits of a solvable grid until it has one solution.
    fn settle(
        self,
        mut grid: Grid,
        changes: usize,
        random: &mut Rng,
        limit: Limit,
    ) -> Result<Option<Puzzle>, Stop> {
        let (mut open, mut next) = (usize::MAX, Some(grid));
        for _ in 0..changes {
            limit.check()?;
            if let Some(next) = next {
                if let Ok(puzzle) = Puzzle::new(next) {
                    return Ok(Some(puzzle));
                }
                let next_open = open_candidates(&next);
                // The less of two draws makes small setbacks the likelier.
                let setback = random.u8(..=SETBACK).min(random.u8(..=SETBACK));
                if next_open <= open.saturating_add(setback.into()) {
                    (grid, open) = (next, next_open);
                }
            }
            next = self.change(grid, random);
        }
        Ok(None)
    }

    /// Takes givens away until a random solution differs in one, and fills them again from that.
    fn change(self, grid: Grid, random: &mut Rng) -> Option<Grid> {
        let mut rest = grid;
        shuffled_orbits(self.0, Symmetry::None, random).into_iter().flatten().find_map(|cell| {
            rest.set(cell, None);
            let changed = self.cut_from(&random_solution(&rest, random)?);
            (changed != grid).then_some(changed)
        })
    }

    fn cut_from(self, solution: &Grid) -> Grid {
        let mut grid = Grid::EMPTY;
        self.0.iter().for_each(|cell| grid.set(cell, solution.get(cell)));
        grid
    }
}
