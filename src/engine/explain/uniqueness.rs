//! The arguments of the rules that assume a single solution.

use super::sentence::Case;
use super::words::{any_cell, cells, houses};
use crate::engine::board::{Candidates, Digits};
use crate::engine::rules::Reason;

/// Unique rectangles and loops.
pub fn rectangle(case: Case) -> String {
    let Reason { digits: pair, special_cells: roof, special_digits: extras, .. } = *case.reason;
    let (symbols, base) = (case.symbols, houses(case.reason.base));
    let danger = format!(
        "If {} held only {}, those could be swapped for a second solution (type {}). ",
        cells(case.reason.cells),
        symbols.all(pair),
        case.reason.variant,
    );
    let escape = format!("Thus {} is {}", any_cell(roof), symbols.any(extras));
    danger
        + &match case.reason.variant {
            1 => format!("Only {} has another candidate", cells(roof)),
            2 => escape,
            3 => subset(case, &escape),
            _ => {
                let removed: Digits = case.inference.removals().map(|c| c.digit).collect();
                format!(
                    "In {base}, {} fits only in {}, and {} in the other would complete that pattern",
                    symbols.all(pair - removed),
                    cells(roof),
                    symbols.all(removed),
                )
            }
        }
}

/// Type 3 of a rectangle or loop, whose one branch lists the candidates of the subset's other cells.
fn subset(case: Case, escape: &str) -> String {
    let nodes = || case.reason.branches.iter().flatten().map(|node| node.statement);
    let listed: Candidates = nodes().map(|statement| statement.candidate).collect();
    let digits: Digits = listed.iter().map(|candidate| candidate.digit).collect();
    let base = houses(case.reason.base);
    if nodes().all(|statement| statement.holds) {
        let digits = case.symbols.all(digits | case.reason.special_digits);
        format!("{escape}, and with {} it uses up {digits} in {base}", case.marked(listed.cells()))
    } else {
        format!(
            "{escape}. In {base}, {} then fit only in the other one and in {}",
            case.symbols.all(digits | case.reason.digits),
            cells(listed.cells() - case.reason.special_cells),
        )
    }
}

/// Hidden rectangles.
pub fn hidden_rectangle(case: Case) -> String {
    let Reason { digits: pair, special_cells: corner, special_digits: x, .. } = *case.reason;
    let sides = (case.reason.cells & case.reason.base.cells()) - corner;
    format!(
        "In {}, {x} fits only in the rectangle {}. If {} were {y}, {} would be {x} and {} would be \
         {y}, which could be swapped for a second solution",
        houses(case.reason.base),
        cells(case.reason.cells),
        cells(corner),
        cells(sides),
        case.marked(case.reason.cells - sides - corner),
        x = case.symbols.all(x),
        y = case.symbols.all(pair - x),
    )
}

/// Bivalue universal graves.
pub fn grave(case: Case) -> String {
    let Reason { special_cells: marked, special_digits: extras, .. } = *case.reason;
    let symbols = case.symbols;
    let danger = format!(
        "Without the extra {} in {}, every empty cell would have two candidates and every digit \
         two places in each house that lacks it, which never has just one solution. Thus {} is {}",
        symbols.all(extras),
        cells(marked),
        any_cell(marked),
        symbols.any(extras),
    );
    let base = houses(case.reason.base);
    match case.reason.variant {
        3 => format!(
            "{danger}, and with {} it uses up {} in {base}",
            case.marked(case.reason.cells - marked),
            symbols.all(case.reason.digits | extras),
        ),
        4 => {
            format!("{danger}, while in {base} one of them is {}", symbols.all(case.reason.digits))
        }
        _ => danger,
    }
}
