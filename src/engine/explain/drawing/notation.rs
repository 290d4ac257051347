//! Chains in Eureka notation, which is what solvers exchange.
//!
//! `=` is a strong link and `-` a weak one: `(1=2)r1c1 - (2)r1c5 = (2-3)r4c5 = (3)r4c9`.

use crate::engine::board::{Board, Cells, Digit, Digits, Houses};
use crate::engine::explain::Symbols;
use crate::engine::rules::shapes::{Bond, Chain, Closure, Form, Strong, StrongLinks, Term};
use crate::engine::rules::{Cause, Effect, Inference, Node, Reason};

/// The chain of an inference and its effect, if the reason is one alternating chain.
pub fn eureka(board: &Board, inference: &Inference, symbols: Symbols) -> Option<String> {
    let open = Closure::Open { also: Digits::EMPTY };
    let chain = match &inference.reason {
        Reason::Chain(chain, _) => chain.clone(),
        Reason::StrongLinks(shape) => chain_of_ends(shape),
        Reason::Turbot { chain, .. }
        | Reason::WWing(chain)
        | Reason::RemotePair(chain)
        | Reason::XyChain(chain) => chain_of_nodes(board, chain, open)?,
        Reason::Forcing(shape, branches) => {
            // A chain in this notation starts from a false statement.
            let nodes = branches.first()?;
            let start = usize::from(nodes.first()?.statement.holds);
            match shape.form {
                Form::Chain => chain_of_nodes(board, &nodes[start..], open)?,
                Form::Cycle => chain_of_nodes(
                    board,
                    &[&nodes[start..], &nodes[..start]].concat(),
                    Closure::Ring,
                )?,
                Form::Contradiction | Form::Double | Form::Cell | Form::Region(_) => return None,
            }
        }
        _ => return None,
    };
    Some(format!("{} => {}", links(&chain, symbols), effect(&inference.effect, symbols)))
}

/// Cells in short: `r1c45`, `r23c1` or `r1c12,r2c3`.
pub fn compact(cells: Cells) -> String {
    let numbers =
        |each: &mut dyn Iterator<Item = u8>| each.map(|n| n.to_string()).collect::<String>();
    if let Some(column) = (cells.common_houses() & Houses::COLUMNS).only() {
        return format!("r{}c{}", numbers(&mut cells.iter().map(|c| c.row())), column.number());
    }
    let rows = Houses::ROWS.iter().filter(|row| row.cells().intersects(cells)).map(|row| {
        format!(
            "r{}c{}",
            row.number(),
            numbers(&mut (cells & row.cells()).iter().map(|c| c.column()))
        )
    });
    rows.collect::<Vec<_>>().join(",")
}

/// The chain of statements that are false and true by turns. A last false one is left out.
fn chain_of_nodes(board: &Board, nodes: &[Node], closure: Closure) -> Option<Chain> {
    let link = |[off, on]: &[Node; 2]| {
        let [from, to] = [off, on].map(|node| node.statement.candidate);
        let bond = match on.cause {
            _ if from.cell == to.cell => {
                Bond::Set { cells: Cells::of(to.cell), digits: board.marks(to.cell) }
            }
            Cause::House(house) => Bond::House(house),
            _ => Bond::House((from.cell.houses() & to.cell.houses()).first()?),
        };
        Some(Strong { ends: [from.into(), to.into()], bond })
    };
    Some(Chain { links: nodes.as_chunks().0.iter().map(link).collect::<Option<_>>()?, closure })
}

/// The strong links of a rating scale as a chain.
pub fn chain_of_ends(shape: &StrongLinks) -> Chain {
    let links = shape.links.iter().map(|link| Strong {
        ends: link.ends.map(|cells| Term { digit: shape.digit, cells }),
        bond: Bond::House(link.house),
    });
    let closure =
        if shape.is_ring() { Closure::Ring } else { Closure::Open { also: Digits::EMPTY } };
    Chain { links: links.collect(), closure }
}

fn links(chain: &Chain, symbols: Symbols) -> String {
    let written = |digits: Digits| String::from_iter(digits.iter().map(|digit| symbols.of(digit)));
    // Each node as the link before it, what stands in its brackets, and its cells.
    let mut nodes: Vec<(&str, String, Cells)> = Vec::new();
    let mut last_place = None;
    for Strong { ends: [off, on], bond } in &chain.links {
        let (digit, joint) = (symbols.of(off.digit), if nodes.is_empty() { "" } else { " - " });
        match (*bond, nodes.last_mut()) {
            (Bond::Set { cells, digits }, _) => {
                let locked = written(digits.without(off.digit).without(on.digit));
                nodes.push((joint, format!("{digit}={locked}{}", symbols.of(on.digit)), cells));
            }
            (Bond::House(_), Some(node)) if last_place == Some(off.cells) => {
                node.1.extend(['-', digit]);
            }
            (Bond::House(_), _) => nodes.push((joint, digit.into(), off.cells)),
        }
        last_place = matches!(bond, Bond::House(_)).then_some(on.cells);
        nodes.extend(last_place.map(|cells| (" = ", digit.into(), cells)));
    }
    let text =
        nodes.iter().map(|(joint, inner, cells)| format!("{joint}({inner}){}", compact(*cells)));
    text.chain((chain.closure == Closure::Ring).then(|| " - loop".to_owned())).collect()
}

fn effect(effect: &Effect, symbols: Symbols) -> String {
    match effect {
        Effect::Place(placed) => format!("{}={}", placed.cell, symbols.of(placed.digit)),
        Effect::Remove(removed) => {
            let part = |digit: Digit| format!("{}<>{}", compact(removed[digit]), symbols.of(digit));
            removed.digits().iter().map(part).collect::<Vec<_>>().join(", ")
        }
    }
}
