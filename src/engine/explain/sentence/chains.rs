//! The arguments of the chains that are written candidate by candidate.

use crate::engine::explain::case::Case;
use crate::engine::explain::words::{any_cell, cells, houses};
use crate::engine::prose::list;
use crate::engine::rules::shapes::Form;
use crate::engine::rules::{Branch, Inference, Node, Reason};

/// Whether the sentence itself shows all the links.
pub fn is_inline(inference: &Inference) -> bool {
    match &inference.reason {
        Reason::Forcing(shape, _) => matches!(shape.form, Form::Chain | Form::Cycle),
        _ => true,
    }
}

/// `r1c1≠5 → … → r4c4=5. Either r1c1 or r4c4 is 5`.
fn either_end(case: Case, chain: &[Node]) -> String {
    let ends = any_cell(case.inference.pattern().special_cells);
    let digit = case.symbols.of(chain[0].statement.candidate.digit);
    format!("{}. Either {ends} is {digit}", case.symbols.arrows(chain))
}

pub fn turbot(case: Case, chain: &[Node]) -> String {
    let pattern = case.inference.pattern();
    let (base, digit) = (houses(pattern.base), case.symbols.all(pattern.digits));
    format!("In each of {base}, {digit} has two places: {}", either_end(case, chain))
}

pub fn w_wing(case: Case, chain: &[Node]) -> String {
    let pattern = case.inference.pattern();
    format!(
        "The cells {} each see one of the two places for {} in {}: {}",
        case.marked(pattern.special_cells),
        case.symbols.all(pattern.digits - pattern.special_digits),
        houses(pattern.base),
        either_end(case, chain),
    )
}

pub fn remote_pair(case: Case, chain: &[Node]) -> String {
    format!(
        "Cells that hold only {} take them by turns: {}, or the other way round. A cell that sees \
         one of each kind can be neither",
        case.symbols.all(case.inference.pattern().digits),
        case.symbols.arrows(chain),
    )
}

pub fn xy_chain(case: Case, chain: &[Node]) -> String {
    format!("Through cells with two candidates, {}", either_end(case, chain))
}

pub fn xyz_chain(case: Case, chain: &[Node]) -> String {
    let z = case.symbols.all(case.removed());
    let target = cells(case.inference.removals().map(|target| target.cell).collect());
    let relaxed = match case.inference.pattern().cells - case.board.cells_with(2) {
        thirds if thirds.is_empty() => String::new(),
        thirds => format!(", which takes {z} from {}", case.marked(thirds)),
    };
    let links = case.symbols.arrows(chain);
    format!("If {target} is {z}{relaxed}, then {links}. But that cell sees {target}")
}

/// Chains from one assumption or from each of several.
pub fn forcing(case: Case, form: Form, branches: &[Branch]) -> String {
    let symbols = case.symbols;
    let starts = branches.iter().filter_map(|branch| branch.first());
    let assumed = list(starts.map(|start| symbols.statement(start.statement)), "or");
    let first = branches.first().map_or(&[][..], Vec::as_slice);
    let last = first.last().map(|node| node.statement);
    let end = || list(last.map(|last| symbols.statement(last)), "and");
    match form {
        Form::Chain => {
            format!("Assuming {assumed} leads to its opposite: {}", symbols.arrows(first))
        }
        Form::Cycle => format!(
            "The loop {} → {assumed} holds as written, or with every statement reversed. A cell \
             that sees both ends of a link on one digit cannot have that digit",
            symbols.arrows(first),
        ),
        Form::Contradiction => {
            let clash = last.map(|last| last.candidate);
            let clash =
                clash.map(|c| format!("{} both is and is not {}", c.cell, symbols.of(c.digit)));
            format!("Assuming {assumed} leads to a contradiction, that {}", list(clash, "and"))
        }
        Form::Double | Form::Cell => format!("Either {assumed}. Each case leads to {}", end()),
        Form::Region(house) => format!("In {house}, {assumed}. Each case leads to {}", end()),
    }
}
