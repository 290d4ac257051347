//! One inference in the position where it applies.

use super::Symbols;
use super::case::Case;
use super::proof::{self, Line};
use super::sentence::sentence;
use crate::engine::board::{Board, Contradiction};
use crate::engine::limit::{Limit, Stop};
use crate::engine::rating::Rating;
use crate::engine::rules::Inference;
use crate::engine::solver::{self, Found, RuleSet};

/// An inference in the position where it applies.
#[derive(Clone, Debug)]
pub struct Hint {
    /// The position before it.
    pub board: Board,
    /// What is inferred.
    pub inference: Inference,
    /// Its rating, if the rules are a scale.
    pub rating: Option<Rating>,
    /// For a backtrack, how the branch failed.
    pub fault: Option<Contradiction>,
}

impl Hint {
    /// What a search found on `board`.
    pub fn new(board: &Board, (inference, rating): Found) -> Self {
        Self { board: board.clone(), inference, rating, fault: None }
    }

    /// The inferences that a solve would make one after another, until it ends or has to guess.
    pub fn each_from(
        start: &Board,
        rules: &RuleSet,
        limit: Limit,
    ) -> impl Iterator<Item = Result<Self, Stop>> {
        let mut board = start.clone();
        std::iter::from_fn(move || {
            let found = solver::find_next(&board, rules, limit).transpose()?;
            let hint = found.map(|found| Self::new(&board, found));
            Some(hint.inspect(|hint| hint.inference.effect.apply(&mut board)))
        })
    }

    /// Every instance of each rule, in the order of the rules.
    pub fn all(board: &Board, rules: &RuleSet, limit: Limit) -> Result<Vec<Self>, Stop> {
        let found = solver::find_all(board, rules, limit)?;
        Ok(found.into_iter().map(|found| Self::new(board, found)).collect())
    }

    /// The rule's name, and the rating if there is one: `X-wing (3.2)`.
    pub fn name(&self) -> String {
        let rating = self.rating.map(|rating| format!(" ({rating})"));
        format!("{}{}", self.inference.rule.name(), rating.unwrap_or_default())
    }

    /// The argument and its effect.
    pub fn sentence(&self, symbols: Symbols) -> String {
        sentence(Case::new(&self.board, &self.inference, symbols), self.fault)
    }

    /// The links of chains that are too tangled for the sentence, a line each.
    pub fn proof(&self, symbols: Symbols) -> Vec<Line<'_>> {
        proof::lines(Case::new(&self.board, &self.inference, symbols))
    }
}
