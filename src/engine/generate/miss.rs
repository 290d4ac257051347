//! How far a puzzle is from the target: the slope that the local search walks down.

use super::{Grade, Judge, Misfit};
use crate::engine::board::{Board, Puzzle};
use crate::engine::rating::Rater;

/// Hardness below this means that the wanted step is taken, and that harder ones are needed too.
pub(super) const STEP_MISSING: u32 = 100;
/// Hardness from this up means that a wanted rule is there, but that others can stand in for it.
pub(super) const BYPASSED: u32 = 500;
/// Hardness from this up means that a demand on the rules is not met.
pub(super) const RULE_WRONG: u32 = 1000;
/// What a clue too many adds. One too few adds 1, since clues are far easier to add than to lose.
const EXTRA_CLUE: u32 = 10;
/// How many hundredths of effort add 1.
const EFFORT_UNIT: u32 = 4;

/// How a puzzle fails a target. The default stands for no puzzle at all.
#[derive(Clone, Copy, Debug)]
pub struct Miss {
    /// 0 if the rules and the rating are right. Otherwise, the nearer the lower.
    pub(super) hardness: u32,
    pub(super) clues: usize,
    /// How many clues it has above the range, or if negative below it.
    pub(super) extra_clues: i32,
    /// Its effort, and the hundredths that lie between that and the range. Known once the rest is right.
    pub(super) effort: (f64, u32),
    /// The puzzle, once a search has ended with it.
    pub(super) puzzle: Option<Puzzle>,
}

impl Default for Miss {
    fn default() -> Self {
        Self::by_hardness(u32::MAX)
    }
}

impl Miss {
    pub(super) fn by_hardness(hardness: u32) -> Self {
        Self { hardness, clues: 0, extra_clues: 0, effort: (0.0, 0), puzzle: None }
    }

    /// The miss of a rating that is so many tenths off.
    pub(super) fn by_gap(tenths: u8) -> Self {
        Self::by_hardness(STEP_MISSING + u32::from(tenths))
    }

    /// The nearer the lower. Steps come first, because adding clues cannot bring a missing one.
    pub fn distance(self) -> (u32, u32) {
        let excess = EXTRA_CLUE * self.extra_clues.max(0).unsigned_abs();
        let shortage = self.extra_clues.min(0).unsigned_abs();
        match self.hardness {
            0 => (0, excess + shortage + self.effort.1.div_ceil(EFFORT_UNIT)),
            hardness => (hardness.saturating_add(excess), 0),
        }
    }

    /// Whether the puzzle meets the target.
    pub fn is_hit(self) -> bool {
        self.distance() == (0, 0)
    }

    /// Whether many walks that end like this, and none nearer, leave no hope. A missing step always
    /// leaves some: a rare pattern gives no sign until it is there.
    pub fn is_far(self) -> bool {
        match self.hardness {
            0 => !(-3..=1).contains(&self.extra_clues) || self.effort.1 > 40,
            BYPASSED..RULE_WRONG | u32::MAX => true,
            _ => false,
        }
    }

    /// What stood in the way, if this was the nearest miss, as a sentence.
    pub fn cause(self, judge: &mut Judge) -> String {
        let (clues, (effort, effort_gap)) = (self.clues, self.effort);
        match self.hardness {
            0 if effort_gap == 0 => {
                format!("The nearest puzzle that met the rest had {clues} clues")
            }
            0 => format!("The nearest puzzle had {clues} clues and the effort {effort:.2}"),
            u32::MAX => "No puzzle of that shape had exactly one solution".into(),
            BYPASSED..RULE_WRONG => {
                "Wherever the rule was used, other rules of the set could stand in for it".into()
            }
            RULE_WRONG.. => "No puzzle took the rules that were asked for".into(),
            _ => self.by_rating(judge).unwrap_or_else(|| "No puzzle had that rating".into()),
        }
    }

    /// A search rates a puzzle only until it is known to miss, so this one is rated again.
    fn by_rating(self, judge: &mut Judge) -> Option<String> {
        let (puzzle, mut rater) = (self.puzzle?, Rater::new(judge.target().scale));
        let er = rater.rate(&Board::new(&puzzle.grid), judge.limit()).ok()?.er;
        let but = match judge.misfit(&puzzle, Grade { er: Some(er), effort: None }).ok()? {
            None => " but is not minimal".into(),
            Some(Misfit::Rating(_)) => String::new(),
            Some(other) => format!(" and {other}"),
        };
        Some(format!("The nearest puzzle, {}, is rated {er}{but}", puzzle.grid))
    }
}
