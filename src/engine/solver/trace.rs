//! The record of a solve.

use crate::engine::board::Board;
use crate::engine::ladder::Rating;
use crate::engine::rules::{Inference, Rule};

/// How a solve ended.
///
/// ```
/// let puzzle = ".29...6....87...2........5...59..3...4..12..6...4.7.....6..9..1.....84...5.....6.";
/// let solve = ninefold::solve(&puzzle.parse()?, &"classic".parse()?);
/// assert_eq!(solve.outcome, ninefold::Outcome::Guessed);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The rules alone filled the grid.
    Deduced,
    /// The grid was filled with at least one guess.
    Guessed,
    /// There is no solution.
    Inconsistent,
}

/// An inference as a solve applied it.
///
/// ```
/// let puzzle = ".29...6....87...2........5...59..3...4..12..6...4.7.....6..9..1.....84...5.....6.";
/// let solve = ninefold::solve(&puzzle.parse()?, &"classic".parse()?);
/// let guess = solve.steps.iter().find(|step| step.depth > 0).unwrap();
/// assert_eq!(guess.inference.rule().key(), "guess");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// What was inferred.
    pub inference: Inference,
    /// How many guesses were open. A guess has the depth of the branch that it opens.
    pub depth: u8,
    /// False in a branch that failed, its guess included.
    pub on_path: bool,
    /// The step's rating, on a scale only.
    pub rating: Option<Rating>,
}

/// The record of a solve.
///
/// ```
/// let puzzle = ".29...6....87...2........5...59..3...4..12..6...4.7.....6..9..1.....84...5.....6.";
/// let solve = ninefold::solve(&puzzle.parse()?, &"classic".parse()?);
/// assert!(solve.board.is_solved() && solve.steps.len() > 50);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solve {
    /// How it ended.
    pub outcome: Outcome,
    /// Every step in order, failed branches included. Those `on_path` lead from the start to `board`.
    pub steps: Vec<Step>,
    /// The solution, or the position where the inconsistency shows.
    pub board: Board,
}

impl Solve {
    /// The highest rating of any step, on a scale only.
    pub(crate) fn rating(&self) -> Option<Rating> {
        self.steps.iter().filter_map(|step| step.rating).max()
    }

    /// The latest of `rules` that was used, or `guess`. On a scale, the first step's rule that reaches ER.
    pub(crate) fn hardest_rule(&self, rules: &[Rule]) -> Option<Rule> {
        if let Some(er) = self.rating() {
            return self
                .steps
                .iter()
                .find(|step| step.rating == Some(er))
                .map(|step| step.inference.rule);
        }
        let mut used = [false; Rule::COUNT];
        self.steps.iter().for_each(|step| used[step.inference.rule.index()] = true);
        rules.iter().copied().chain([Rule::GUESS]).rfind(|rule| used[rule.index()])
    }
}
