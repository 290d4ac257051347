//! A position as chains see it: numbered candidates, and groups of which exactly one is true.
//!
//! Each candidate is in four groups: its cell, and its digit in its box, row and column. Two
//! candidates of a group are *weakly linked*: if one is true, the other is false. The two of a group
//! that has no more are also *strongly linked*: if one is false, the other is true.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::bits::Bits;
use super::table::Table;
use crate::engine::board::{Board, Candidate, Cell, Cells, Digit, Digits, House};
use crate::engine::rules::{Cause, Statement};

/// How many groups there are: 81 cells, and nine digits in each of 27 houses.
pub const GROUPS: usize = 324;

/// The length of a table by group. As a power of two, it spares the inner loops their bounds checks.
pub const SLOTS: usize = GROUPS.next_power_of_two();

/// A candidate's groups are numbered cell, box, row, column. Implications follow that order.
pub const CELL: usize = 0;

/// A cell, or a digit in a house. Its number is the same in every graph.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Group(u16);

impl Group {
    /// The group with this number.
    #[inline(always)]
    pub const fn at(index: usize) -> Self {
        Self(index as u16)
    }

    /// A digit in a house.
    #[inline(always)]
    const fn within(house: House, digit: Digit) -> Self {
        Self::at(81 + 9 * house.index() + digit.index())
    }

    /// The number, below [`GROUPS`].
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % SLOTS
    }

    /// The house, unless the group is a cell.
    #[inline(always)]
    pub fn house(self) -> Option<House> {
        self.index().checked_sub(81).map(|slot| House::at(slot / 9))
    }

    /// The group as the reason for a link.
    pub fn cause(self) -> Cause {
        self.house().map_or(Cause::Cell, Cause::House)
    }
}

/// By cell and digit, a candidate's groups.
static GROUPS_OF: [[[Group; 4]; 9]; 81] = {
    let (mut table, mut index) = ([[[Group(0); 4]; 9]; 81], 0);
    while index < 729 {
        let (cell, digit) = (Cell::at(index / 9), Digit::at(index % 9));
        table[index / 9][index % 9] = [
            Group::at(cell.index()),
            Group::within(cell.block(), digit),
            Group::within(cell.row_house(), digit),
            Group::within(cell.column_house(), digit),
        ];
        index += 1;
    }
    table
};

/// For each set of digits, its members in order, and then some filler.
static LISTED: [[Digit; 9]; 512] = {
    let (mut table, mut set) = ([[Digit::at(0); 9]; 512], 0_usize);
    while set < 512 {
        let (mut left, mut place) = (set, 0);
        while left != 0 {
            table[set][place] = Digit::at(left.trailing_zeros() as usize);
            (left, place) = (left & (left - 1), place + 1);
        }
        set += 1;
    }
    table
};

/// A statement about a candidate of the graph.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Literal(u16);

impl Literal {
    /// The candidate is true.
    #[inline(always)]
    pub fn on(id: usize) -> Self {
        Self(2 * id as u16)
    }

    /// The candidate is false.
    #[inline(always)]
    pub fn off(id: usize) -> Self {
        Self(2 * id as u16 + 1)
    }

    /// The candidate's number.
    #[inline(always)]
    pub fn id(self) -> usize {
        self.index() / 2
    }

    /// Whether it says that the candidate is true.
    #[inline(always)]
    pub fn is_on(self) -> bool {
        self.0 & 1 == 0
    }

    /// The opposite statement.
    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// A number that orders statements by candidate, then true before false.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The links that a search may use.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Links {
    /// Those within houses, so that a chain keeps to one digit.
    Houses,
    /// Any weak link, but strong links only within cells.
    BivalueCells,
    /// All of them.
    #[default]
    All,
}

impl Links {
    /// Which of a candidate's groups give weak links.
    #[inline(always)]
    pub fn weak(self) -> Range<usize> {
        usize::from(self == Self::Houses)..4
    }

    /// Which of a candidate's groups give strong links.
    #[inline(always)]
    pub fn strong(self) -> Range<usize> {
        match self {
            Self::Houses => 1..4,
            Self::BivalueCells => 0..1,
            Self::All => 0..4,
        }
    }
}

/// The part of a board that a search looks at.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// The board.
    pub board: &'a Board,
    /// Its empty cells, less those that a net around this search has settled.
    pub cells: Cells,
    /// Every digit, unless the search keeps to [`Links::Houses`].
    pub digits: Digits,
}

impl Scope<'_> {
    /// Whether a set of the cells' candidates, of every digit, fits in so many 64-bit words, with a bit
    /// to spare for "none".
    #[inline(always)]
    pub fn fits(&self, words: usize) -> bool {
        Digit::all().map(|digit| (self.board.places(digit) & self.cells).len()).sum::<usize>()
            < 64 * words
    }
}

/// The candidates of a [`Scope`], numbered by cell and then by digit, and their groups.
pub struct Graph<const W: usize> {
    /// The first `len` count.
    candidates: [Candidate; 9 * 82],
    len: usize,
    groups: Table<[Group; 4], W>,
    /// For each group of a candidate, its only other member, or else `len()`.
    partners: Table<[u16; 4], W>,
    /// For each candidate, the others of its groups. Nothing for "none".
    weak: Table<Bits<W>, W>,
    by_digit: [Bits<W>; 9],
    /// The candidates with a strong link in their cell, and those with one in a house.
    linked: [Bits<W>; 2],
    ids: [[u16; 9]; 81],
    sizes: [u8; SLOTS],
    members: [[u16; 16]; SLOTS],
    sets: [Bits<W>; SLOTS],
}

impl<const W: usize> Default for Graph<W> {
    fn default() -> Self {
        Self {
            candidates: [Candidate::new(Cell::at(0), Digit::at(0)); _],
            len: 0,
            groups: Table::default(),
            partners: Table::default(),
            weak: Table::default(),
            by_digit: [Bits::EMPTY; 9],
            linked: [Bits::EMPTY; 2],
            ids: [[0; 9]; 81],
            sizes: [0; SLOTS],
            members: [[0; 16]; SLOTS],
            sets: [Bits::EMPTY; SLOTS],
        }
    }
}

impl<const W: usize> Graph<W> {
    /// Becomes the graph of `scope`, which has fewer than `64 * W` candidates.
    #[inline(always)]
    pub fn build(&mut self, scope: Scope) {
        self.number(scope);
        let none = self.len();
        let mut linked = [Bits::EMPTY; 2];
        for id in 0..none {
            let (mut partners, mut weak) = ([0; 4], Bits::EMPTY);
            for (partner, group) in partners.iter_mut().zip(self.groups[id]) {
                let [first, second, ..] = self.members[group.index()];
                *partner = select_unpredictable(
                    self.size(group) == 2,
                    first ^ second ^ id as u16,
                    none as u16,
                );
                weak |= self.set(group);
            }
            linked[0] |= Bits::of(partners[CELL].into());
            let in_house = partners[1].min(partners[2]).min(partners[3]) != none as u16;
            linked[1] |= Bits::of(select_unpredictable(in_house, id, none));
            (self.partners[id], self.weak[id]) = (partners, weak - Bits::of(id));
        }
        self.linked = linked.map(|linked| linked - Bits::of(none));
        self.weak[none] = Bits::EMPTY;
    }

    /// Numbers the candidates, and lists the members of each group.
    #[inline(always)]
    fn number(&mut self, Scope { board, cells, digits }: Scope) {
        self.len = 0;
        self.sizes[..GROUPS].fill(0);
        self.sets[..81].fill(Bits::EMPTY);
        for cell in cells {
            // A cell's candidates are written whole, since a loop over them would be mispredicted.
            let marks = board.marks(cell) & digits;
            let listed = LISTED[usize::from(marks.bits()) % 512];
            self.candidates[self.len..][..9]
                .copy_from_slice(&listed.map(|digit| Candidate::new(cell, digit)));
            self.sets[cell.index()] = Bits::below(self.len + marks.len()) - Bits::below(self.len);
            self.len += marks.len();
        }
        self.by_digit = [Bits::EMPTY; 9];
        for id in 0..self.len {
            let Candidate { cell, digit } = self.candidates[id];
            let groups = GROUPS_OF[cell.index()][digit.index()];
            for group in groups {
                let size = &mut self.sizes[group.index()];
                self.members[group.index()][usize::from(*size) % 16] = id as u16;
                *size += 1;
            }
            self.by_digit[digit.index()] |= Bits::of(id);
            (self.ids[cell.index()][digit.index()], self.groups[id]) = (id as u16, groups);
        }
        for house in House::all() {
            let mut all = Bits::EMPTY;
            house.members().iter().for_each(|cell| all |= self.sets[cell.index()]);
            for digit in Digit::all() {
                self.sets[Group::within(house, digit).index()] = all & self.by_digit[digit.index()];
            }
        }
    }

    /// How many candidates there are. As a candidate's number it means none.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The candidate with this number.
    #[inline(always)]
    pub fn candidate(&self, id: usize) -> Candidate {
        self.candidates[id]
    }

    /// The number of a candidate of the scope.
    #[inline(always)]
    pub fn id(&self, candidate: Candidate) -> usize {
        self.ids[candidate.cell.index()][candidate.digit.index()].into()
    }

    /// The number of a candidate, if it is in the graph.
    #[inline(always)]
    pub fn find(&self, candidate: Candidate) -> Option<usize> {
        Some(self.id(candidate)).filter(|&id| self.candidates().get(id) == Some(&candidate))
    }

    /// All the candidates, by number.
    #[inline(always)]
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates[..self.len]
    }

    /// A statement as a literal, if its candidate is in the graph.
    #[inline(always)]
    pub fn literal(&self, Statement { candidate, holds }: Statement) -> Option<Literal> {
        self.find(candidate).map(if holds { Literal::on } else { Literal::off })
    }

    /// A literal in terms that hold outside this graph.
    #[inline(always)]
    pub fn statement(&self, literal: Literal) -> Statement {
        Statement { candidate: self.candidate(literal.id()), holds: literal.is_on() }
    }

    /// A candidate's cell, box, row and column groups.
    #[inline(always)]
    pub fn groups(&self, id: usize) -> [Group; 4] {
        self.groups[id]
    }

    /// For each of a candidate's groups, the one strongly linked to it there, or `len()` for none.
    #[inline(always)]
    pub fn partners(&self, id: usize) -> [usize; 4] {
        let [cell, block, row, column] = self.partners[id];
        [cell.into(), block.into(), row.into(), column.into()]
    }

    /// The candidates that have one of the strong links that `links` allows.
    #[inline(always)]
    pub fn linked(&self, links: Links) -> Bits<W> {
        match links {
            Links::BivalueCells => self.linked[0],
            Links::Houses => self.linked[1],
            Links::All => self.linked[0] | self.linked[1],
        }
    }

    /// The candidates of some digits.
    #[inline(always)]
    pub fn of_digits(&self, digits: Digits) -> Bits<W> {
        digits.iter().fold(Bits::EMPTY, |all, digit| all | self.by_digit[digit.index()])
    }

    /// The candidates of some cells.
    #[inline(always)]
    pub fn of_cells(&self, cells: Cells) -> Bits<W> {
        cells.iter().fold(Bits::EMPTY, |all, cell| all | self.sets[cell.index()])
    }

    /// The candidates that are weakly linked to one, or nothing for "none".
    #[inline(always)]
    pub fn weak(&self, id: usize) -> Bits<W> {
        self.weak[id]
    }

    /// The candidates that are false if this one is true, by the weak links that `links` allows.
    #[inline(always)]
    pub fn rivals(&self, id: usize, links: Links) -> Bits<W> {
        if links == Links::Houses { self.weak(id) & self.of_same_digit(id) } else { self.weak(id) }
    }

    /// The candidates of the same digit as this one, itself included.
    #[inline(always)]
    pub fn of_same_digit(&self, id: usize) -> Bits<W> {
        self.by_digit[self.candidate(id).digit.index()]
    }

    /// How many members a group has.
    #[inline(always)]
    pub fn size(&self, group: Group) -> usize {
        self.sizes[group.index()].into()
    }

    /// A group's members by digit or by position.
    #[inline(always)]
    pub fn members(&self, group: Group) -> impl Iterator<Item = usize> + Clone {
        self.members[group.index()][..self.size(group)].iter().map(|&id| id.into())
    }

    /// The member of a group at this place, or its first if it has fewer.
    #[inline(always)]
    pub fn member(&self, group: Group, place: usize) -> usize {
        self.members[group.index()][select_unpredictable(place < self.size(group), place, 0)].into()
    }

    /// The first member of a group that has one.
    #[inline(always)]
    pub fn first(&self, group: Group) -> usize {
        self.members[group.index()][0].into()
    }

    /// A group's members as a set.
    #[inline(always)]
    pub fn set(&self, group: Group) -> Bits<W> {
        self.sets[group.index()]
    }

    /// How many candidates share a cell with this one, itself included.
    #[inline(always)]
    pub fn cell_size(&self, id: usize) -> usize {
        self.size(self.groups(id)[CELL])
    }

    /// The first group that holds both candidates.
    pub fn shared_group(&self, one: usize, other: usize) -> Option<Group> {
        self.groups(one).into_iter().find(|&group| self.set(group).has(other))
    }
}
