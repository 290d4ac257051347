//! Each rule's argument, as a sentence that can be checked on the grid.

use super::proof::arrows;
use super::words::{any_cell, cells, houses};
use super::{Hint, Symbols, uniqueness};
use crate::engine::board::{Board, Cell, Cells, Digits, Houses};
use crate::engine::prose::list;
use crate::engine::rules::{Inference, Reason, Rule};

/// An inference's reason, with all that is needed to put it in words.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub board: &'a Board,
    pub inference: &'a Inference,
    pub reason: &'a Reason,
    pub symbols: Symbols,
}

/// The argument for a step, and then its effect.
pub fn sentence(hint: &Hint, symbols: Symbols) -> String {
    let case = Case::new(&hint.board, &hint.inference, symbols);
    let effect = symbols.effect(&hint.inference.effect);
    match hint.inference.rule {
        Rule::GUESS => format!("No rule applies, so try one of {}: {effect}.", case.options()),
        Rule::BACKTRACK => {
            let fault = hint.fault.map(|fault| format!(" ({})", symbols.contradiction(fault)));
            format!("The guess led to a contradiction{}, so {effect}.", fault.unwrap_or_default())
        }
        _ => format!("{}, so {effect}.", case.argument()),
    }
}

impl<'a> Case<'a> {
    /// An inference in the position where it applies.
    pub fn new(board: &'a Board, inference: &'a Inference, symbols: Symbols) -> Self {
        Self { board, inference, reason: &inference.reason, symbols }
    }

    /// Why the effect follows, with no full stop.
    pub fn argument(self) -> String {
        let (digits, pattern) = (self.symbols.all(self.reason.digits), cells(self.reason.cells));
        let (base, cover) = (houses(self.reason.base), houses(self.reason.cover));
        match self.inference.rule.key() {
            "naked-single" => format!("The only candidate left in {pattern} is {digits}"),
            "hidden-single" => format!("In {base}, {digits} fits only in {pattern}"),
            "full-house" => format!("The last empty cell of {base} is {pattern}"),
            "pointing" | "claiming" => {
                format!("In {base}, {digits} fits only in {pattern}, which lie in {cover}")
            }
            "direct-pointing" => self.direct_pointing(),
            "naked-pair" | "naked-triple" | "naked-quad" => {
                format!("In {base}, {pattern} hold only {digits} between them")
            }
            "hidden-pair" | "hidden-triple" | "hidden-quad" => {
                format!("In {base}, {digits} fit only in {pattern}")
            }
            "direct-hidden-pair" | "direct-hidden-triple" => self.direct_subset(),
            "x-wing" | "swordfish" | "jellyfish" => {
                format!("In {base}, {digits} fits only in {cover} ({pattern})")
            }
            "finned-x-wing" | "finned-swordfish" | "finned-jellyfish" => self.finned_fish(),
            "skyscraper" | "two-string-kite" | "turbot-fish" => self.turbot_fish(),
            "empty-rectangle" => self.empty_rectangle(),
            "simple-coloring" => self.coloring(),
            "xy-wing" | "xyz-wing" => self.wing(),
            "w-wing" => self.w_wing(),
            "remote-pair" => self.remote_pair(),
            "xy-chain" => self.xy_chain(),
            "xyz-chain" => self.xyz_chain(),
            "sue-de-coq" => self.sue_de_coq(),
            "als-xz" => self.als_xz(),
            "aligned-pair" | "aligned-triple" => self.aligned(),
            "unique-rectangle" | "unique-loop" => uniqueness::rectangle(self),
            "hidden-rectangle" => uniqueness::hidden_rectangle(self),
            "bug" | "bug-general" => uniqueness::grave(self),
            "x-cycle" | "y-cycle" | "cycle" => self.cycle(),
            _ if !self.reason.branches.is_empty() => self.forcing(),
            _ => format!("The pattern stands on {digits} in {pattern}"),
        }
    }

    /// `r1c1 {1,2} and r1c5 {2,7}`.
    pub fn marked(self, cells: Cells) -> String {
        let marks = |cell: Cell| self.symbols.braced(self.board.marks(cell));
        list(cells.iter().map(|cell| format!("{cell} {}", marks(cell))), "and")
    }

    fn digits_of(self, cells: Cells) -> Digits {
        cells.iter().fold(Digits::EMPTY, |digits, cell| digits | self.board.marks(cell))
    }

    fn options(self) -> String {
        format!("the candidates of {}", self.marked(self.reason.cells))
    }

    /// The first branch, link by link.
    pub fn links(self) -> String {
        self.reason.branches.first().map(|branch| arrows(branch, self.symbols)).unwrap_or_default()
    }

    fn direct_pointing(self) -> String {
        let Reason { digits, cells: locked, base, cover, .. } = *self.reason;
        let block = self.inference.placement().map(|placed| placed.cell.block());
        format!(
            "In {}, {} fits only in {}, which lie in {}. That leaves it one place in {}",
            houses(base),
            self.symbols.all(digits),
            cells(locked),
            houses(cover),
            list(block, "and"),
        )
    }

    fn direct_subset(self) -> String {
        let placed = self.inference.placement().map(|placed| placed.digit);
        format!(
            "In {}, {} fit only in {}, and fill them. That leaves {} one place there",
            houses(self.reason.base),
            self.symbols.all(self.reason.digits),
            cells(self.reason.cells),
            self.symbols.all(placed.into_iter().collect()),
        )
    }

    fn finned_fish(self) -> String {
        let (digit, fins) = (self.symbols.all(self.reason.digits), self.reason.special_cells);
        format!(
            "In {}, {digit} fits only in {} ({}) and in the {} {}{}. Either a fin is {digit} or \
             the fish stands, and both cases rule it out of those lines in {}",
            houses(self.reason.base),
            houses(self.reason.cover),
            cells(self.reason.cells),
            if fins.has_several() { "fins" } else { "fin" },
            cells(fins),
            if self.reason.variant == 1 { " (a sashimi form)" } else { "" },
            houses(fins.common_houses() & Houses::BOXES),
        )
    }

    fn turbot_fish(self) -> String {
        format!(
            "In each of {}, {digit} has two places: {}. Either {} is {digit}",
            houses(self.reason.base),
            self.links(),
            any_cell(self.reason.special_cells),
            digit = self.symbols.all(self.reason.digits),
        )
    }

    fn empty_rectangle(self) -> String {
        let Reason { base, cover, special_cells: link, .. } = *self.reason;
        let near = link & cover.cells();
        let (near_arm, far_arm) = cover.iter().partition(|arm| arm.cells().intersects(near));
        let [near_arm, far_arm]: [Vec<_>; 2] = [near_arm, far_arm];
        format!(
            "In {}, {digit} fits only on {} and {far_arm}, and in {} only in {}. Either {} is \
             {digit}, or {} is and the box has it on {far_arm}",
            houses(base & Houses::BOXES),
            list(near_arm, "and"),
            houses(base - Houses::BOXES),
            cells(link),
            cells(link - near),
            cells(near),
            digit = self.symbols.all(self.reason.digits),
            far_arm = list(far_arm, "and"),
        )
    }

    fn coloring(self) -> String {
        let Reason { cells: first, special_cells: second, .. } = *self.reason;
        let digit = self.symbols.all(self.reason.digits);
        let colors = format!(
            "The houses with two places for {digit} ({}) put it either in {}, or else in {}",
            houses(self.reason.base),
            cells(first),
            cells(second),
        );
        let clash = second.iter().find_map(|cell| Some((cell, (second & cell.peers()).first()?)));
        match clash.filter(|_| self.reason.variant == 2) {
            Some((one, other)) => format!("{colors}. But {one} sees {other}"),
            None => format!("{colors}. A cell that sees both groups cannot be {digit}"),
        }
    }

    fn wing(self) -> String {
        let (pivot, z) = (self.reason.special_cells, self.reason.special_digits);
        let holders = self.board.select(z, self.reason.cells).cells();
        format!(
            "The pivot {} sees {}. Whichever digit it takes, {} is {}",
            self.marked(pivot),
            self.marked(self.reason.cells - pivot),
            any_cell(holders),
            self.symbols.all(z),
        )
    }

    fn w_wing(self) -> String {
        let (wings, z) = (self.reason.special_cells, self.reason.special_digits);
        format!(
            "The cells {} each see one of the two places for {} in {}: {}. Either {} is {}",
            self.marked(wings),
            self.symbols.all(self.reason.digits - z),
            houses(self.reason.base),
            self.links(),
            any_cell(wings),
            self.symbols.all(z),
        )
    }

    fn sue_de_coq(self) -> String {
        let Reason { digits, special_digits, base, .. } = *self.reason;
        let core = self.reason.cells & self.reason.special_cells;
        let (line, block) = (houses(base - Houses::BOXES), houses(base & Houses::BOXES));
        format!(
            "The cells {}, with {} in {line} and {} in {block}, can only be filled by using {} in \
             {line} and {} in {block}",
            self.marked(core),
            self.marked(self.reason.cells - core),
            self.marked(self.reason.special_cells - core),
            self.symbols.all(digits),
            self.symbols.all(special_digits),
        )
    }

    fn als_xz(self) -> String {
        let [first, second] = [self.reason.cells, self.reason.special_cells].map(|set| {
            let members: Vec<_> = set.iter().map(|cell| cell.to_string()).collect();
            format!("{} {}", members.join(" "), self.symbols.braced(self.digits_of(set)))
        });
        let sets = format!("The sets {first} and {second} each have one digit more than cells");
        let restricted = self.symbols.all(self.reason.special_digits);
        if self.reason.variant == 2 {
            return format!(
                "{sets}, and they cannot both hold {}. Each takes one of those, and all of its \
                 other digits",
                self.symbols.any(self.reason.special_digits),
            );
        }
        let removed = self.inference.removals().map(|candidate| candidate.digit).collect();
        format!(
            "{sets}, and they cannot both hold {restricted}. The one without it holds all its other \
             digits, {} included",
            self.symbols.all(removed),
        )
    }

    fn aligned(self) -> String {
        format!(
            "Every way to fill {} that uses {} repeats a digit in a house, or takes all the \
             candidates of one of {}",
            self.marked(self.reason.cells),
            list(
                self.inference.removals().map(|c| format!(
                    "{} in {}",
                    self.symbols.of(c.digit),
                    c.cell
                )),
                "or"
            ),
            self.marked(self.reason.special_cells),
        )
    }
}
