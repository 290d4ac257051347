//! The arguments of the set `advanced`, rectangles apart.

use super::basic;
use super::patterns::{clash, colors, sights};
use crate::engine::board::{Candidates, Cells, Digit};
use crate::engine::explain::case::Case;
use crate::engine::explain::drawing::Decision;
use crate::engine::explain::drawing::notation::compact;
use crate::engine::explain::words::{any_cell, cells, houses};
use crate::engine::prose::{counted, list};
use crate::engine::rules::Statement;
use crate::engine::rules::shapes::{
    BentQuad, Blossom, Chain, Closure, ClusterPair, Fish, Layouts, Medusa, Term, Verdict,
};

pub fn chain(case: Case, chain: &Chain) -> String {
    let symbols = case.symbols;
    let statement = |(index, term): (usize, Term)| {
        format!("{}{}{}", compact(term.cells), ['≠', '='][index % 2], symbols.of(term.digit))
    };
    let statements: Vec<_> = chain.terms().enumerate().map(statement).collect();
    let arrows = statements.join(" → ");
    let sets: Vec<_> = chain.sets().map(|set| case.set(set)).collect();
    let start = match &sets[..] {
        [] => String::new(),
        [set] => format!("The set {set} lacks only one of its digits. "),
        _ => format!("The sets {} each lack only one of their digits. ", list(&sets, "and")),
    };
    let Closure::Open { also } = chain.closure else {
        return format!(
            "{start}The loop {arrows} → {} holds as written, or with every statement reversed. \
             Of two neighbors that exclude each other one is thus true{}",
            statements[0],
            if sets.is_empty() { "" } else { ", and each set holds its other digits" },
        );
    };
    let claim = |term: Term| format!("{} is {}", any_cell(term.cells), symbols.of(term.digit));
    let [first, last] = chain.ends();
    let end = if first == last {
        format!("Thus {}", claim(first))
    } else if first.digit == last.digit {
        format!("Either {}", claim(Term { cells: first.cells | last.cells, ..first }))
    } else {
        format!("Either {}, or {}", claim(first), claim(last))
    };
    let more = match also.is_empty() {
        true => String::new(),
        false => format!(". The sets at the ends share {} in the same way", symbols.all(also)),
    };
    format!("{start}Link by link, {arrows}. {end}{more}")
}

pub fn bent_quad(case: Case, shape: &BentQuad) -> String {
    let start = format!(
        "The hinge {} sees {}",
        case.marked(Cells::of(shape.hinge)),
        case.marked(shape.wings)
    );
    let Some(z) = shape.z else {
        let digits = case.symbols.all(shape.digits);
        return format!(
            "{start}. No digit can stand twice in those four cells, and they use up {digits}"
        );
    };
    format!(
        "{start}. None of {} can stand twice in those four cells, and thus {} is {}",
        case.symbols.all(shape.digits.without(z)),
        any_cell(case.board.places(z) & shape.wings.with(shape.hinge)),
        case.symbols.of(z),
    )
}

pub fn cluster_pair(
    case: Case,
    ClusterPair { clusters: [one, other], verdict }: &ClusterPair,
) -> String {
    let start = format!(
        "{}. Others ({}) put it either in {}, or else in {}. But {}",
        colors(case, one),
        houses(other.houses),
        cells(other.colors[0]),
        cells(other.colors[1]),
        clash(one.colors[0], other.colors[0]),
    );
    match verdict {
        Verdict::Trap => format!(
            "{start}, and thus one of the second groups holds. A cell that sees both cannot be {}: {}",
            case.symbols.of(one.digit),
            sights(case),
        ),
        Verdict::Wrap => format!("{start}, and {}", clash(one.colors[0], other.colors[1])),
    }
}

pub fn medusa(case: Case, shape: &Medusa) -> String {
    let claim = |candidate| case.symbols.statement(Statement { candidate, holds: true });
    let all = |color: &Candidates| list(color.iter().map(claim), "and");
    let [first, second] = &shape.colors;
    let start = format!(
        "Cells with two candidates and houses with two places for a digit give either {}; or else {}",
        all(first),
        all(second),
    );
    let end = match Decision::of(case.board, case.inference) {
        Some(Decision::Traps(traps)) => {
            let traps = traps.into_iter().map(|(trapped, rivals)| {
                format!("{} by {}", claim(trapped), list(rivals.map(claim), "or"))
            });
            format!("Both cases rule out {}", traps.collect::<Vec<_>>().join("; "))
        }
        Some(Decision::Emptied(pairs)) => format!(
            "But {}, of the second case, leave {} no candidate",
            list(pairs.iter().map(|&[_, rival]| claim(rival)), "and"),
            case.marked(shape.emptied.into_iter().collect()),
        ),
        Some(Decision::Clash(pair)) => {
            format!("But {} exclude each other", list(pair.map(claim), "and"))
        }
        None => return start,
    };
    format!("{start}. {end}")
}

pub fn blossom(case: Case, shape: &Blossom) -> String {
    let petal = |&(digit, set): &(Digit, Cells)| {
        format!("{} from the set {}", case.symbols.of(digit), case.set(set))
    };
    format!(
        "The stem {} takes {}. Each set lacks only one of its digits, and thus one of them holds {}",
        case.marked(Cells::of(shape.stem)),
        list(shape.petals.iter().map(petal), "or"),
        case.symbols.all(case.removed()),
    )
}

pub fn franken_fish(case: Case, shape: &Fish) -> String {
    let mut text = basic::fish(case, shape);
    if !shape.fins.is_empty() {
        let (digit, fins) = (case.symbols.of(shape.digit), cells(shape.fins));
        let noun = if shape.fins.has_several() { "fins" } else { "fin" };
        text += &format!(" and in the {noun} {fins}. Either a fin is {digit} or the fish stands");
    }
    if case.inference.removals().any(|removed| shape.cells.contains(removed.cell)) {
        text += ". A cell of the fish cannot use up two of the covering houses";
    }
    text
}

pub fn layouts(case: Case, shape: &Layouts) -> String {
    let digit = case.symbols.of(shape.digit);
    if shape.count == 0 {
        return format!("There is no way to put {digit} once in each row, column and box");
    }
    format!(
        "The places for {digit} allow {} to put it once in each row, column and box that lacks it, \
         using only {}",
        counted(shape.count.into(), "way"),
        cells(shape.used),
    )
}
