//! The arguments of the rules that assume a single solution.

use crate::engine::board::{Cells, Digits};
use crate::engine::explain::case::Case;
use crate::engine::explain::words::{any_cell, cells, houses};
use crate::engine::prose::list;
use crate::engine::rules::shapes::{
    AvoidableRectangle, DeadlyLoop, Escape, Grave, HiddenRectangle,
};

/// Unique rectangles and loops.
pub fn deadly_loop(case: Case, shape: &DeadlyLoop) -> String {
    let (DeadlyLoop { pair, roof, extras, escape, .. }, symbols) = (*shape, case.symbols);
    let danger = format!(
        "If {} held only {}, those could be swapped for a second solution (type {})",
        cells(shape.cells),
        symbols.all(pair),
        escape.number(),
    );
    match escape {
        Escape::OneCell => format!("{danger}. Only {} has another candidate", cells(roof)),
        Escape::Locked { digit, house } => format!(
            "{danger}. In {house}, {} fits only in {}, and {} in the other would complete that \
             pattern",
            symbols.of(digit),
            cells(roof),
            symbols.all(pair.without(digit)),
        ),
        Escape::XWing { digit, lines } => format!(
            "{danger}. In {}, {digit} fits only in those cells. In one of {} it would be in both, \
             and leave {} for {}",
            houses(lines),
            cells(roof),
            symbols.all(pair.without(digit)),
            case.marked(shape.cells - roof),
            digit = symbols.of(digit),
        ),
        Escape::OneDigit
        | Escape::Diagonal
        | Escape::NakedSubset { .. }
        | Escape::HiddenSubset { .. } => {
            format!("{danger}. {}", an_extra_holds(case, roof, extras, escape))
        }
    }
}

/// Bivalue universal graves.
pub fn grave(case: Case, &Grave { roof, extras, escape }: &Grave) -> String {
    format!(
        "Without the extra {} in {}, every empty cell would have two candidates and every digit \
         two places in each house that lacks it, which never has just one solution. {}",
        case.symbols.all(extras),
        cells(roof),
        an_extra_holds(case, roof, extras, escape),
    )
}

/// That one of the extras is true, and what follows.
fn an_extra_holds(case: Case, roof: Cells, extras: Digits, escape: Escape) -> String {
    let symbols = case.symbols;
    let thus = format!("Thus {} is {}", any_cell(roof), symbols.any(extras));
    match escape {
        Escape::OneCell | Escape::OneDigit | Escape::Diagonal | Escape::XWing { .. } => thus,
        Escape::NakedSubset { digits, cells, houses: within } => format!(
            "{thus}, and with {} it uses up {} in {}",
            case.marked(cells),
            symbols.all(digits),
            houses(within),
        ),
        Escape::HiddenSubset { digits, cells: places, house } => format!(
            "{thus}. In {house}, {} then fit only in the other one and in {}",
            symbols.all(digits),
            cells(places - roof),
        ),
        Escape::Locked { digit, house } => {
            format!("{thus}, while in {house} one of them is {}", symbols.of(digit))
        }
    }
}

/// Avoidable rectangles.
pub fn avoidable_rectangle(case: Case, shape: &AvoidableRectangle) -> String {
    let placed = shape
        .filled
        .iter()
        .filter_map(|cell| Some(format!("{cell}={}", case.symbols.of(case.board.digit(cell)?))));
    let danger = format!(
        "None of {} is a given. If {} completed that rectangle of {}, those could be swapped for a \
         second solution",
        list(placed, "and"),
        case.marked(shape.open),
        case.symbols.all(shape.pair),
    );
    match shape.extra {
        None => format!("{danger} (type 1)"),
        Some(extra) => {
            format!(
                "{danger} (type 2). Thus {} is {}",
                any_cell(shape.open),
                case.symbols.of(extra)
            )
        }
    }
}

/// Hidden rectangles.
pub fn hidden_rectangle(case: Case, shape: &HiddenRectangle) -> String {
    let HiddenRectangle { pair, corners, opposite, x } = *shape;
    let sides = (corners & shape.lines().cells()).without(opposite);
    format!(
        "In {}, {x} fits only in the rectangle {}. If {opposite} were {y}, {} would be {x} and {} \
         would be {y}, which could be swapped for a second solution",
        houses(shape.lines()),
        cells(corners),
        cells(sides),
        case.marked((corners - sides).without(opposite)),
        x = case.symbols.of(x),
        y = case.symbols.all(pair.without(x)),
    )
}
