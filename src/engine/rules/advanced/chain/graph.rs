//! The terms of a position, and the links between them.

use std::ops::Range;

use arrayvec::ArrayVec;

use crate::engine::board::bitset::Set;
use crate::engine::board::{
    Board, Candidate, Candidates, Cells, Digit, Digits, House, HouseKind, Positions,
};
use crate::engine::rules::patterns::{Als, each_als};
use crate::engine::rules::shapes::{Bond, Term};

/// Which links a chain may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kinds {
    /// Those between single places of a digit, which is one of these.
    OneDigit(Digits),
    /// Also those within a cell.
    Candidates,
    /// Also those between groups of places.
    Groups,
    /// Strong links within almost locked sets, and weak ones on one digit.
    Sets,
    /// All of these.
    All,
}

/// The terms that have a strong link, by number.
pub struct Graph<'a> {
    /// The position.
    pub board: &'a Board,
    kinds: Kinds,
    vertices: Vec<Vertex>,
    /// The newest vertex of each hash, plus 1. The first 729 slots are for single candidates.
    newest: [u32; SINGLES + HASHES],
    /// Each bond, with its terms in `members`. Any two of those are strongly linked.
    bonds: Vec<(Bond, Range<u32>)>,
    members: Vec<u32>,
    neighbors: Vec<u32>,
}

const SINGLES: usize = 729;
const HASHES: usize = 512;

struct Vertex {
    term: Term,
    /// The other places of its digit that see all its cells.
    watchers: Cells,
    /// The vertex before it with the same hash, plus 1.
    older: u32,
    /// The terms that it excludes, in [`Graph::neighbors`].
    weak: Range<u32>,
}

/// The parts of a line, which are the rows of a box; and then the columns of a box.
const PARTS: [u16; 6] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444];

impl<'a> Graph<'a> {
    /// The graph of a position.
    #[inline(always)]
    pub fn new(board: &'a Board, kinds: Kinds) -> Self {
        let mut graph = Self {
            board,
            kinds,
            vertices: Vec::with_capacity(512),
            newest: [0; SINGLES + HASHES],
            bonds: Vec::with_capacity(256),
            members: Vec::with_capacity(1024),
            neighbors: Vec::new(),
        };
        if kinds != Kinds::Sets {
            graph.add_houses();
        }
        match kinds {
            Kinds::OneDigit(_) => {}
            Kinds::Candidates | Kinds::Groups => graph.add_cells(),
            Kinds::Sets | Kinds::All => each_als(
                board,
                #[inline(always)]
                |set| graph.add_set(set),
            ),
        }
        graph.add_weak_links();
        graph
    }

    /// How many terms there are.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.vertices.len()
    }

    /// A term.
    #[inline(always)]
    pub fn term(&self, id: usize) -> Term {
        self.vertices[id].term
    }

    /// Each bond with its terms.
    #[inline(always)]
    pub fn bonds(&self) -> impl Iterator<Item = (&Bond, &[u32])> {
        self.bonds
            .iter()
            .map(|(bond, at)| (bond, &self.members[at.start as usize..at.end as usize]))
    }

    /// The terms that a term has a weak link with.
    #[inline(always)]
    pub fn weak(&self, id: usize) -> &[u32] {
        let at = &self.vertices[id].weak;
        &self.neighbors[at.start as usize..at.end as usize]
    }

    /// Whether two terms have a weak link.
    pub fn is_weak(&self, one: usize, other: usize) -> bool {
        self.weak(one).contains(&(other as u32))
    }

    /// Visits the candidates that a term excludes, by their [`slot`].
    #[inline(always)]
    pub fn each_excluded(&self, id: usize, mut visit: impl FnMut(usize)) {
        let Vertex { term, watchers, .. } = self.vertices[id];
        for cell in watchers {
            visit(slot(Candidate::new(cell, term.digit)));
        }
        if let Some(cell) = term.cells.only().filter(|_| self.kinds != Kinds::Sets) {
            for digit in self.board.marks(cell).without(term.digit) {
                visit(slot(Candidate::new(cell, digit)));
            }
        }
    }

    /// The candidates that a term excludes.
    pub fn excluded_by(&self, Term { digit, cells }: Term) -> Candidates {
        let mut excluded = match cells.only() {
            Some(cell) if self.kinds != Kinds::Sets => {
                self.board.select(self.board.marks(cell), cells)
            }
            _ => Candidates::EMPTY,
        };
        excluded[digit] = self.board.places(digit) & cells.common_peers();
        excluded
    }

    /// Links the two parts of each digit's places in a house, where they have two.
    #[inline(always)]
    fn add_houses(&mut self) {
        let has_groups = matches!(self.kinds, Kinds::Groups | Kinds::All);
        let digits = if let Kinds::OneDigit(digits) = self.kinds { digits } else { Digits::ALL };
        for house in House::all() {
            let parts = &PARTS[..if house.kind() == HouseKind::Box { 6 } else { 3 }];
            for digit in digits {
                let spots = self.board.spots(house, digit).bits();
                if spots.count_ones() == 2 {
                    let rest = spots & (spots - 1);
                    self.add_house(house, digit, [spots - rest, rest]);
                } else if has_groups && spots.count_ones() > 2 {
                    for &part in parts {
                        let (inside, rest) = (spots & part, spots & !part);
                        // A lone place and a group are met from the side of the group.
                        let fits = |other: &u16| rest & !other == 0;
                        if inside.count_ones() > 1 && rest != 0 && parts.iter().any(fits) {
                            self.add_house(house, digit, [inside, rest]);
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn add_house(&mut self, house: House, digit: Digit, parts: [u16; 2]) {
        let start = self.members.len();
        for part in parts {
            self.add_member(Term { digit, cells: house.cells_at(Positions::from_bits(part)) });
        }
        self.add_bond(Bond::House(house), start);
    }

    #[inline(always)]
    fn add_cells(&mut self) {
        for cell in self.board.cells_with(2) {
            let (cells, digits, start) =
                (Cells::of(cell), self.board.marks(cell), self.members.len());
            for digit in digits {
                self.add_member(Term { digit, cells });
            }
            self.add_bond(Bond::Set { cells, digits }, start);
        }
    }

    /// Links those digits of a set that exclude anything.
    #[inline(always)]
    fn add_set(&mut self, set: Als) {
        let (cells, digits, start) = (set.cells(), set.digits(), self.members.len());
        let mut useful = set.watched;
        if self.kinds == Kinds::All {
            // A digit with one place in the set also excludes the others of that cell.
            let (mut once, mut twice) = (Digits::EMPTY, Digits::EMPTY);
            for cell in cells {
                twice |= once & self.board.marks(cell);
                once |= self.board.marks(cell);
            }
            useful |= once - twice;
        }
        if !useful.has_several() {
            return;
        }
        for digit in useful {
            self.add_member(Term { digit, cells: cells & self.board.places(digit) });
        }
        self.add_bond(Bond::Set { cells, digits }, start);
    }

    #[inline(always)]
    fn add_bond(&mut self, bond: Bond, start: usize) {
        self.bonds.push((bond, start as u32..self.members.len() as u32));
    }

    /// Adds a term to the bond that is being made, and to the graph if it is new.
    #[inline(always)]
    fn add_member(&mut self, term: Term) {
        let hash = match term.cells.only() {
            Some(cell) => slot(Candidate::new(cell, term.digit)),
            None => {
                let folded = (term.cells.bits() ^ term.cells.bits() >> 47) as u64;
                let mixed =
                    (folded ^ term.digit.index() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                SINGLES + (mixed >> (64 - HASHES.ilog2())) as usize
            }
        };
        let mut next = self.newest[hash];
        while let Some(id) = next.checked_sub(1) {
            let vertex = &self.vertices[id as usize];
            if vertex.term == term {
                return self.members.push(id);
            }
            next = vertex.older;
        }
        self.members.push(self.len() as u32);
        let watchers = self.board.places(term.digit) & term.cells.common_peers();
        self.vertices.push(Vertex { term, watchers, older: self.newest[hash], weak: 0..0 });
        self.newest[hash] = self.len() as u32;
    }

    /// Two terms exclude each other if all their cells see each other, or if they share their one cell.
    #[inline(always)]
    fn add_weak_links(&mut self) {
        let mut blocks: [Vec<Block>; 9] = Default::default();
        for (id, Vertex { term, watchers, .. }) in self.vertices.iter().enumerate() {
            Block::add(&mut blocks[term.digit.index()], id as u32, *watchers);
        }
        let in_cells = !matches!(self.kinds, Kinds::OneDigit(_) | Kinds::Sets);
        self.neighbors.reserve(16 * self.len());
        for id in 0..self.len() {
            let (term, start) = (self.vertices[id].term, self.neighbors.len());
            for block in &blocks[term.digit.index()] {
                for place in block.seeing(term.cells) {
                    self.neighbors.push(block.ids[place]);
                }
            }
            if let Some(cell) = term.cells.only().filter(|_| in_cells) {
                for digit in self.board.marks(cell).without(term.digit) {
                    self.neighbors
                        .extend(self.newest[slot(Candidate::new(cell, digit))].checked_sub(1));
                }
            }
            self.vertices[id].weak = start as u32..self.neighbors.len() as u32;
        }
    }
}

/// Up to 64 terms of one digit, with a bit for each.
struct Block {
    ids: ArrayVec<u32, 64>,
    /// For each cell, the terms that it is a watcher of.
    watched: [Set<usize, u64>; 81],
}

impl Block {
    /// Adds a term to the last of `blocks`, or to a new one.
    #[inline(always)]
    fn add(blocks: &mut Vec<Self>, id: u32, watchers: Cells) {
        if blocks.last().is_none_or(|block| block.ids.is_full()) {
            blocks.reserve_exact(1);
            blocks.push(Self { ids: ArrayVec::new(), watched: [Set::EMPTY; 81] });
        }
        let last = blocks.len() - 1;
        let Self { ids, watched } = &mut blocks[last];
        for cell in watchers {
            watched[cell.index()].insert(ids.len());
        }
        ids.push(id);
    }

    /// The terms whose cells all see all of `cells`.
    #[inline(always)]
    fn seeing(&self, cells: Cells) -> Set<usize, u64> {
        let mut terms = Set::from_bits(u64::MAX);
        for cell in cells {
            terms &= self.watched[cell.index()];
        }
        terms
    }
}

/// A number below 729 for each candidate.
#[inline(always)]
pub fn slot(candidate: Candidate) -> usize {
    9 * candidate.cell.index() + candidate.digit.index()
}
