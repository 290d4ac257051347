//! Hints and solves as JSON, with enough to draw each step. `docs/explain.md` lists the fields.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Hint, Symbols, Walk, drawing};
use crate::engine::board::{Candidate, Cell, Digit, House, HouseKind, Solutions};
use crate::engine::rules::{Cause, Inference, Node};
use crate::engine::solver::Outcome;

/// Writes an array of inferences, one to a line.
pub fn write_hints(out: &mut impl Write, hints: &[Hint]) -> io::Result<()> {
    write!(out, "[")?;
    for (index, each) in hints.iter().enumerate() {
        write!(out, "{}{}", if index == 0 { "" } else { ",\n" }, hint(each, Symbols::DIGITS))?;
    }
    writeln!(out, "]")
}

/// One inference, with its prose in `symbols`.
fn hint(hint: &Hint, symbols: Symbols) -> Value {
    let Hint { board, inference, .. } = hint;
    let pattern = inference.pattern();
    json!({
        "rule": inference.rule.key(),
        "name": inference.rule.name(),
        "text": hint.sentence(symbols),
        "place": array(inference.placement(), candidate),
        "remove": array(inference.removals(), candidate),
        "rating": hint.rating.map(f64::from),
        "digits": array(pattern.digits, |digit| Digit::get(digit).into()),
        "houses": array(pattern.houses_with_roles(), |(h, role)| {
            with(house(h), json!({"role": role.name()}))
        }),
        "cells": array(pattern.cells_with_roles(), |(c, role)| {
            with(cell(c), json!({"role": role.name()}))
        }),
        "marks": array(drawing::marks(board, inference), |(c, role)| {
            with(candidate(c), json!({"role": role}))
        }),
        "links": array(&drawing::links(board, inference), link),
        "chains": branches(inference),
        "proof": hint.proof(symbols),
    })
}

/// A whole solve, with its prose in `symbols`, which need not be the puzzle's own.
pub fn walk(walk: &Walk, symbols: Symbols) -> Value {
    let steps = array(walk.steps().zip(1..), |((step, shown), seq): (_, usize)| {
        let place = json!({"seq": seq, "depth": step.depth, "on_path": step.on_path});
        let before =
            json!({"grid": shown.board.to_string(), "candidates": format!("{:#}", shown.board)});
        with(with(place, hint(&shown, symbols)), before)
    });
    let end = &walk.solve.board;
    json!({
        "puzzle": walk.start.to_string(),
        "symbols": walk.symbols.0,
        "rules": walk.rules.name(),
        "solutions": match walk.solutions {
            Solutions::None => "none",
            Solutions::One(_) => "one",
            Solutions::Several => "several",
        },
        "outcome": match walk.solve.outcome {
            Outcome::Deduced => "deduced",
            Outcome::Guessed => "guessed",
            Outcome::Inconsistent => "inconsistent",
        },
        "text": walk.verdict(symbols),
        "solution": end.is_solved().then(|| end.to_string()),
        "steps": steps,
        "end": {"grid": end.to_string(), "candidates": format!("{end:#}")},
    })
}

fn branches(inference: &Inference) -> Value {
    array(inference.reason.branches(), |branch| array(branch, node))
}

fn node(node: &Node) -> Value {
    let cause = match &node.cause {
        Cause::Assumption => json!({"cause": "assumption"}),
        Cause::Cell => json!({"cause": "cell"}),
        Cause::House(within) => json!({"cause": "house", "house": house(*within)}),
        Cause::Rule(inner) => {
            json!({"cause": "rule", "rule": inner.rule.key(), "chains": branches(inner)})
        }
    };
    let claim = json!({"holds": node.statement.holds, "parents": node.parents});
    with(with(candidate(node.statement.candidate), claim), cause)
}

fn link(link: &drawing::Link) -> Value {
    json!({"from": candidate(link.from), "to": candidate(link.to), "strong": link.is_strong})
}

fn cell(cell: Cell) -> Value {
    json!({"row": cell.row(), "col": cell.column()})
}

fn candidate(candidate: Candidate) -> Value {
    with(cell(candidate.cell), json!({"digit": candidate.digit.get()}))
}

fn house(house: House) -> Value {
    let kind = match house.kind() {
        HouseKind::Box => "box",
        HouseKind::Column => "column",
        HouseKind::Row => "row",
    };
    json!({"kind": kind, "number": house.number()})
}

fn array<T>(items: impl IntoIterator<Item = T>, each: impl FnMut(T) -> Value) -> Value {
    items.into_iter().map(each).collect()
}

/// The fields of one object and then those of another.
fn with(mut object: Value, more: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (object.as_object_mut(), more) {
        fields.extend(more);
    }
    object
}
