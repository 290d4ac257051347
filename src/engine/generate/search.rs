//! One attempt at a puzzle: a few blind draws, then a walk from the nearest miss.
//!
//! An attempt gives at most one puzzle, so no two results are variations of each other.

use fastrand::Rng;

use super::judge::Judge;
use super::minimal::{draw, neighbour, spare_clues};
use crate::engine::board::Grid;
use crate::engine::board::symmetry::Symmetry;
use crate::engine::limit::Stop;

/// Enough that common targets are nearly always met by a plain random puzzle.
const DRAWS: usize = 20;
/// A walk is abandoned after this many moves without getting nearer. Many short walks find rare
/// patterns sooner than a few long ones.
const IDLE_MOVES: usize = 250;
/// What a spare clue adds to the distance from the target.
const SPARE_CLUE: u32 = 10;

/// A minimal puzzle that meets the judge's target, if this attempt finds one.
pub fn attempt(
    symmetry: Symmetry,
    judge: &mut Judge,
    mut random: Rng,
) -> Result<Option<Grid>, Stop> {
    let (mut least, mut nearest) = (u32::MAX, None);
    let (mut draws, mut idle) = (0, 0);
    while least > 0 && idle < IDLE_MOVES {
        let next = match &nearest {
            Some(puzzle) if draws >= DRAWS => {
                idle += 1;
                neighbour(puzzle, symmetry, &mut random)
            }
            _ => {
                draws += 1;
                draw(symmetry, &mut random)
            }
        };
        let Some(next) = next else { continue };
        let mut distance = judge.distance(&next)?;
        // Spare clues are dear to find, so they are counted only while they can matter.
        let Some(slack) = least.checked_sub(distance) else { continue };
        let spare = spare_clues(next.grid, symmetry).take((slack / SPARE_CLUE) as usize + 1);
        distance += SPARE_CLUE * spare.count() as u32;
        if distance < least {
            (least, idle) = (distance, 0);
        }
        // Moving sideways crosses plateaus.
        if distance == least {
            nearest = Some(next);
        }
    }
    Ok(nearest.filter(|_| least == 0).map(|puzzle| puzzle.grid))
}
