//! Which of a list's rules a puzzle cannot do without.
//!
//! A solve without some rules takes the same steps until one of them was first used. So each answer
//! starts from that position, and a rule that was never used costs nothing.

use crate::engine::board::{Board, Grid};
use crate::engine::limit::{Limit, Stop};
use crate::engine::rules::Rule;
use crate::engine::solver::Finder;

/// What a puzzle needs of a list of rules that deduces it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Needs {
    /// The rules without which the others cannot deduce it.
    pub rules: Vec<Rule>,
    /// The families without which the others cannot.
    pub families: Vec<&'static str>,
    /// What is left when each rule that can be spared is dropped, from the last to the first.
    pub sufficient: Vec<Rule>,
}

/// A solve with no guess.
#[derive(Clone)]
struct Deduction {
    rules: Vec<Rule>,
    /// Each rule that was used, with the position before its first use, in the order of those.
    debuts: Vec<(Rule, Board)>,
}

impl Needs {
    /// What a proper puzzle needs of `rules`, or `None` if they do not deduce it.
    pub fn of(
        grid: &Grid,
        rules: &[Rule],
        finder: &mut Finder,
        limit: Limit,
    ) -> Result<Option<Self>, Stop> {
        let start = Deduction { rules: rules.to_vec(), debuts: Vec::new() };
        let Some(whole) = start.finish(Board::new(grid), finder, limit)? else { return Ok(None) };
        let mut needs = Self { rules: Vec::new(), families: Vec::new(), sufficient: Vec::new() };
        let mut tried = Vec::new();
        for &(used, _) in &whole.debuts {
            if whole.without(|rule| rule == used, finder, limit)?.is_none() {
                needs.rules.push(used);
            }
            let family = used.entry().family;
            if !tried.contains(&family) {
                tried.push(family);
                if whole.without(|rule| rule.entry().family == family, finder, limit)?.is_none() {
                    needs.families.push(family);
                }
            }
        }
        let mut least = whole;
        for &spare in rules.iter().rev() {
            if least.debuts.iter().all(|&(used, _)| used != spare) {
                least.rules.retain(|&rule| rule != spare);
            } else if let Some(less) = least.without(|rule| rule == spare, finder, limit)? {
                least = less;
            }
        }
        Ok(Some(Self { sufficient: least.rules, ..needs }))
    }
}

impl Deduction {
    /// The solve without some rules, one of which it used, if the others deduce the puzzle.
    fn without(
        &self,
        is_dropped: impl Fn(Rule) -> bool,
        finder: &mut Finder,
        limit: Limit,
    ) -> Result<Option<Self>, Stop> {
        let shared = self.debuts.iter().take_while(|&&(rule, _)| !is_dropped(rule)).count();
        let rules = self.rules.iter().copied().filter(|&rule| !is_dropped(rule)).collect();
        let start = Self { rules, debuts: self.debuts[..shared].to_vec() };
        start.finish(self.debuts[shared].1.clone(), finder, limit)
    }

    /// Goes on from `board`, and gives `None` where the rules stall.
    fn finish(
        mut self,
        mut board: Board,
        finder: &mut Finder,
        limit: Limit,
    ) -> Result<Option<Self>, Stop> {
        while !board.is_solved() {
            limit.check()?;
            let Some(inference) = finder.first_of(&self.rules, &board) else { return Ok(None) };
            if self.debuts.iter().all(|&(used, _)| used != inference.rule) {
                self.debuts.push((inference.rule, board.clone()));
            }
            inference.effect.apply(&mut board);
        }
        Ok(Some(self))
    }
}
