//! The links of chains: as arrows where each follows from the last, and otherwise a line at a time.

use std::ops::Range;

use super::case::Case;
use super::sentence::{argument, is_inline};
use crate::engine::prose::list;
use crate::engine::rules::{Cause, Inference, Node};

/// A line of a proof, and the statements that it is about.
pub struct Line<'a> {
    /// What it says, indented under the assumption that it rests on.
    pub text: String,
    /// The step, or the inner inference, that it helps to prove.
    pub inference: &'a Inference,
    /// The branch of that inference which it belongs to.
    pub branch: &'a [Node],
    /// The nodes of the branch that it establishes.
    pub nodes: Range<usize>,
    /// For a line of an inner chain, what the branches around it have established so far.
    pub outer: Vec<&'a [Node]>,
}

/// The links that the sentence leaves out. A line names another by its place among them, from 1.
pub(super) fn lines(case: Case<'_>) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    prove(case, &[], &mut lines);
    lines
}

fn prove<'a>(case: Case<'a>, outer: &[&'a [Node]], lines: &mut Vec<Line<'a>>) {
    if is_inline(case.inference) {
        return;
    }
    for branch in case.inference.reason.branches() {
        let net = Net { case, branch, outer };
        if is_straight(branch) {
            lines.push(net.line(0..branch.len(), &case.symbols.arrows(branch)));
        } else {
            net.write(lines);
        }
    }
}

fn is_straight(branch: &[Node]) -> bool {
    let follows = |(before, node): (usize, &Node)| {
        node.parents == [before] && !matches!(node.cause, Cause::Rule(_))
    };
    branch.iter().skip(1).enumerate().all(follows)
}

/// A branch in which some statement needs more than the one before.
struct Net<'a, 'o> {
    case: Case<'a>,
    branch: &'a [Node],
    outer: &'o [&'a [Node]],
}

impl<'a> Net<'a, '_> {
    fn write(&self, lines: &mut Vec<Line<'a>>) {
        // The inner inferences so far, each with the number of its line.
        let mut shown: Vec<(&Inference, usize)> = Vec::new();
        for (index, node) in self.branch.iter().enumerate() {
            let claim = || self.case.symbols.statement(node.statement);
            let (after, mut nested) = (|| self.after(node), None);
            let text = match &node.cause {
                Cause::Assumption => format!("Assume {}.", claim()),
                Cause::Rule(inner) => {
                    match shown.iter().find(|(earlier, _)| *earlier == &**inner) {
                        Some((_, line)) => {
                            format!("  {} by the {} of line {line}.", claim(), inner.rule)
                        }
                        None => {
                            shown.push((inner, lines.len() + 1));
                            let case = *nested.insert(Case { inference: inner, ..self.case });
                            format!(
                                "  {} by {}{}: {}.",
                                claim(),
                                inner.rule,
                                after(),
                                argument(case)
                            )
                        }
                    }
                }
                Cause::Cell if node.statement.holds => {
                    format!("  {}, its only candidate{}.", claim(), after())
                }
                Cause::House(house) if node.statement.holds => {
                    format!("  {}, the only place in {house}{}.", claim(), after())
                }
                // A plain removal is named where it is used, unless nothing uses it.
                _ if self.branch.iter().any(|later| later.parents.contains(&index)) => continue,
                _ => format!("  {}.", self.mention(node)),
            };
            lines.push(self.line(index..index + 1, &text));
            if let Some(case) = nested {
                prove(case, &[self.outer, &[&self.branch[..index]]].concat(), lines);
            }
        }
    }

    fn line(&self, nodes: Range<usize>, text: &str) -> Line<'a> {
        let (text, outer) = ("    ".repeat(self.outer.len()) + text, self.outer.to_vec());
        Line { text, inference: self.case.inference, branch: self.branch, nodes, outer }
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
        let claim = self.case.symbols.statement(node.statement);
        match (&node.cause, &node.parents[..]) {
            (Cause::Cell | Cause::House(_), &[parent]) if !node.statement.holds => {
                format!(
                    "{claim} (as {})",
                    self.case.symbols.statement(self.branch[parent].statement)
                )
            }
            _ => claim,
        }
    }
}
