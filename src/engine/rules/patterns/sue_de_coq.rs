//! Sue de Coq: two locked sets that share the cells where a box and a line cross.

use super::groups::{Group, Groups};
use crate::engine::board::{Board, Cells, Digits, House, HouseKind, Houses, Positions};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::shapes::{Subset, SueDeCoq};
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// Two or three cells in both `line` and `block`, with at least two digits more than cells.
#[derive(Clone, Copy)]
struct Core {
    line: House,
    block: House,
    cells: Cells,
    digits: Digits,
}

/// Sue de Coq. A core of two or three cells lies where a line and a box cross. Add a group of the
/// line and a group of the box that share none of the core's digits. A core digit can then stand only
/// once in all these cells, and any other digit once in each group. If that makes exactly as many
/// digits as cells, all are used: the line's digits leave the rest of the line, and the box's the rest
/// of the box. A digit of the core alone belongs to both.
#[apply(hot)]
pub fn sue_de_coq(board: &Board, houses: Houses, sink: &mut Sink) -> Flow {
    let mut buffers = [Groups::new(), Groups::new()];
    for line in Houses::ALL - Houses::BOXES {
        for crossing in line.members().as_chunks::<3>().0 {
            let [a, b, c] = *crossing;
            if !houses.contains(line) && !houses.contains(a.block()) {
                continue;
            }
            for choice in [&[a, b][..], &[a, c], &[b, c], &[a, b, c]] {
                let digits =
                    choice.iter().fold(Digits::EMPTY, |all, &cell| all | board.marks(cell));
                if digits.len() >= choice.len() + 2 {
                    let cells: Cells = choice.iter().copied().collect();
                    if cells.is_subset(board.empty()) {
                        Core { line, block: a.block(), cells, digits }.extend(
                            board,
                            &mut buffers,
                            sink,
                        )?;
                    }
                }
            }
        }
    }
    Flow::Continue(())
}

impl Core {
    /// Reports each way to complete the core with a group of the line and a group of the box.
    #[inline(always)]
    fn extend(self, board: &Board, [lines, blocks]: &mut [Groups; 2], sink: &mut Sink) -> Flow {
        let needed = (self.digits.len() - self.cells.len()) as isize;
        let lines = self.useful_groups(board, self.line, needed, lines);
        if lines.is_empty() {
            return Flow::Continue(());
        }
        for &of_block in self.useful_groups(board, self.block, needed, blocks) {
            for &of_line in lines {
                if !(of_line.digits() & of_block.digits()).intersects(self.digits)
                    && self.claim(of_line) + self.claim(of_block) == needed
                {
                    self.report(board, of_line, of_block, sink)?;
                }
            }
        }
        Flow::Continue(())
    }

    /// How many of the core's digits a group must use.
    #[inline(always)]
    fn claim(self, group: Group) -> isize {
        group.positions().len() as isize - (group.digits() - self.digits).len() as isize
    }

    /// The groups of `house` that use some core digits and leave some for the other side.
    #[inline(always)]
    fn useful_groups<'a>(
        self,
        board: &Board,
        house: House,
        needed: isize,
        groups: &'a mut Groups,
    ) -> &'a [Group] {
        let slot = match house.kind() {
            HouseKind::Box => 0,
            HouseKind::Row => 1,
            HouseKind::Column => 2,
        };
        let taken: Positions = self.cells.iter().map(|cell| cell.positions()[slot].1).collect();
        groups.select(board, house, Positions::ALL - taken, |group| {
            (1..needed).contains(&self.claim(group)) && !self.digits.is_subset(group.digits())
        })
    }

    #[inline(always)]
    fn report(self, board: &Board, of_line: Group, of_block: Group, sink: &mut Sink) -> Flow {
        let side = |house: House, own: Group, other: Group| Subset {
            digits: own.digits() | (self.digits - other.digits()),
            cells: self.cells | house.cells_at(own.positions()),
            houses: Houses::of(house),
        };
        let (line, block) =
            (side(self.line, of_line, of_block), side(self.block, of_block, of_line));
        let mut removals = board.select(line.digits, self.line.cells() - line.cells);
        removals |= board.select(block.digits, self.block.cells() - block.cells);
        if removals.is_empty() || line.cells & block.cells != self.cells {
            return Flow::Continue(());
        }
        sink(Finding::remove(removals, Reason::SueDeCoq(SueDeCoq { line, block })))
    }
}
