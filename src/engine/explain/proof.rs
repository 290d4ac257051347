//! The links of chains: as arrows where each follows from the last, and otherwise a line at a time.

use super::Symbols;
use super::case::Case;
use super::sentence::{argument, is_inline};
use crate::engine::board::Board;
use crate::engine::prose::list;
use crate::engine::rules::{Cause, Inference, Node};

/// The links that the sentence leaves out. Lines are indented under the assumption that they rest on.
pub fn proof_lines(board: &Board, inference: &Inference, symbols: Symbols) -> Vec<String> {
    let mut lines = Vec::new();
    if !is_inline(inference) {
        for branch in inference.reason.branches() {
            if is_straight(branch) {
                lines.push(symbols.arrows(branch));
            } else {
                Net { board, branch, symbols }.write(&mut lines);
            }
        }
    }
    lines
}

fn is_straight(branch: &[Node]) -> bool {
    let follows = |(before, node): (usize, &Node)| {
        node.parents == [before] && !matches!(node.cause, Cause::Rule(_))
    };
    branch.iter().skip(1).enumerate().all(follows)
}

/// A branch in which some statement needs more than the one before.
struct Net<'a> {
    board: &'a Board,
    branch: &'a [Node],
    symbols: Symbols,
}

impl Net<'_> {
    fn write(&self, lines: &mut Vec<String>) {
        let mut shown: Vec<&Inference> = Vec::new();
        for (index, node) in self.branch.iter().enumerate() {
            let claim = self.symbols.statement(node.statement);
            let after = self.after(node);
            match &node.cause {
                Cause::Assumption => lines.push(format!("Assume {claim}.")),
                Cause::Rule(inner) if shown.contains(&&**inner) => {
                    lines.push(format!("  {claim} by the same {}.", inner.rule));
                }
                Cause::Rule(inner) => {
                    shown.push(inner);
                    let argument = argument(Case::new(self.board, inner, self.symbols));
                    lines.push(format!("  {claim} by {}{after}: {argument}.", inner.rule));
                    let nested = proof_lines(self.board, inner, self.symbols);
                    lines.extend(nested.iter().map(|line| format!("    {line}")));
                }
                Cause::Cell if node.statement.holds => {
                    lines.push(format!("  {claim}, its only candidate{after}."));
                }
                Cause::House(house) if node.statement.holds => {
                    lines.push(format!("  {claim}, the only place in {house}{after}."));
                }
                // A plain removal is named where it is used, unless nothing uses it.
                _ if self.branch.iter().any(|later| later.parents.contains(&index)) => {}
                _ => lines.push(format!("  {}.", self.mention(node))),
            }
        }
    }

    /// The statements that a node needs, as a clause.
    fn after(&self, node: &Node) -> String {
        if node.parents.is_empty() {
            return String::new();
        }
        let parents = node.parents.iter().map(|&parent| self.mention(&self.branch[parent]));
        format!(" once {}", list(parents, "and"))
    }

    /// A statement and, if it is a plain removal, the placement behind it.
    fn mention(&self, node: &Node) -> String {
        let claim = self.symbols.statement(node.statement);
        match (&node.cause, &node.parents[..]) {
            (Cause::Cell | Cause::House(_), &[parent]) if !node.statement.holds => {
                format!("{claim} (as {})", self.symbols.statement(self.branch[parent].statement))
            }
            _ => claim,
        }
    }
}
