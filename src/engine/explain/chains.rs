//! The arguments of the chain rules.

use super::proof::is_inline;
use super::sentence::Case;
use super::words::{any_cell, cells, houses};
use crate::engine::prose::list;

impl Case<'_> {
    pub(super) fn remote_pair(self) -> String {
        format!(
            "Cells that hold only {} take them by turns: {}, or the other way round. A cell that \
             sees one of each kind can be neither",
            self.symbols.all(self.reason.digits),
            self.links(),
        )
    }

    pub(super) fn xy_chain(self) -> String {
        format!(
            "Through cells with two candidates, {}. Either {} is {}",
            self.links(),
            any_cell(self.reason.special_cells),
            self.symbols.all(self.reason.special_digits),
        )
    }

    pub(super) fn xyz_chain(self) -> String {
        let z = self.symbols.all(self.reason.special_digits);
        let target = cells(self.inference.removals().map(|target| target.cell).collect());
        let relaxed = match self.reason.cells - self.board.cells_with(2) {
            thirds if thirds.is_empty() => String::new(),
            thirds => format!(", which takes {z} from {}", self.marked(thirds)),
        };
        format!("If {target} is {z}{relaxed}, then {}. But that cell sees {target}", self.links())
    }

    pub(super) fn cycle(self) -> String {
        let first = self.reason.branches.iter().flatten().take(1);
        format!(
            "The loop {} → {} holds as written, or with every statement reversed. A cell that sees \
             both ends of a link on one digit cannot have that digit",
            self.links(),
            list(first.map(|node| self.symbols.statement(node.statement)), "and"),
        )
    }

    /// Chains from one assumption or from each of several.
    pub(super) fn forcing(self) -> String {
        let branches = &self.reason.branches;
        let starts = || branches.iter().filter_map(|branch| Some(branch.first()?.statement));
        let assumed = list(starts().map(|start| self.symbols.statement(start)), "or");
        let last = branches.first().and_then(|branch| branch.last()).map(|node| node.statement);
        let end = list(last.map(|last| self.symbols.statement(last)), "and");
        match self.reason.variant {
            0 if is_inline(self.inference) => {
                format!("Assuming {assumed} leads to its opposite: {}", self.links())
            }
            0 => format!("Assuming {assumed} leads to its opposite"),
            1 => {
                let clash = last.map(|last| last.candidate);
                let clash = clash
                    .map(|c| format!("{} both is and is not {}", c.cell, self.symbols.of(c.digit)));
                format!("Assuming {assumed} leads to a contradiction, that {}", list(clash, "and"))
            }
            4 => format!("In {}, {assumed}. Each case leads to {end}", houses(self.reason.base)),
            _ => format!("Either {assumed}. Each case leads to {end}"),
        }
    }
}
