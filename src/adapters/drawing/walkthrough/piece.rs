//! What a drawing of a step is made of, in terms of the grid.

use crate::engine::board::{Candidate, Cell, Digit, House};

/// One thing on the grid. Pieces are drawn in their own order, so later kinds cover earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Piece {
    /// A shaded house or cell.
    Shade(Area, Tint),
    /// The grid's lines, with the names of its rows and columns.
    Lines,
    /// The outline of where a position fails.
    Fault(Area),
    /// A stretch of the band through candidates that count as one.
    Band(Candidate, Candidate),
    /// A shape behind a candidate.
    Mark(Mark, Candidate),
    /// An arc between two candidates.
    Link { from: Candidate, to: Candidate, strength: Strength, has_head: bool },
    /// A candidate's small digit, in the colour that suits the mark of its effect, if it has one.
    Candidate(Candidate, Option<Mark>),
    /// The digit of a filled cell.
    Digit(Cell, Digit, Origin),
    /// A stroke through the guess that a backtrack undoes.
    Undone(Cell),
}

/// A house or a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Area {
    House(House),
    Cell(Cell),
}

/// Why an area is shaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tint {
    Base,
    Cover,
    Pattern,
    Special,
    /// It belongs to the almost locked set with this index.
    Set(usize),
    /// It belongs to two of them.
    Shared(usize, usize),
    Fault,
}

/// What is said of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// Shown false in another line of the proof.
    AlsoOff,
    /// Shown true in another line of the proof.
    AlsoOn,
    Pattern,
    Special,
    /// The two colors of a cluster, of which one is true throughout.
    FirstCase,
    SecondCase,
    /// The same for a second cluster.
    OtherFirstCase,
    OtherSecondCase,
    /// A place that some way to lay its digit out uses.
    Usable,
    /// A digit that two sets cannot both hold.
    Linking,
    /// A digit that one of the sets must hold, and that is removed elsewhere.
    Held,
    Off,
    On,
    Place,
    Remove,
    /// Shown both true and false.
    Clash,
}

/// A strong link says that one end is true, a weak one that one end is false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Strong,
    Weak,
    /// No link, but one of the statements that an inner step of a proof rests on.
    Premise,
}

/// How a cell came to be filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Given,
    Deduced,
    Guess,
    AfterGuess,
}

/// An entry of the legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Mark(Mark),
    Link(Strength),
    Band,
    Tint(Tint),
    Digit(Origin),
    Undone,
}

impl Piece {
    /// The entry that explains it, unless it needs none.
    pub fn key(self) -> Option<Key> {
        match self {
            Self::Shade(_, tint) => Some(Key::Tint(tint)),
            Self::Band(..) => Some(Key::Band),
            Self::Mark(mark, _) => Some(Key::Mark(mark)),
            Self::Link { strength, .. } => Some(Key::Link(strength)),
            Self::Digit(.., origin @ (Origin::Guess | Origin::AfterGuess)) => {
                Some(Key::Digit(origin))
            }
            Self::Undone(_) => Some(Key::Undone),
            Self::Lines | Self::Fault(_) | Self::Candidate(..) | Self::Digit(..) => None,
        }
    }

    /// Its class in the page.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Shade(..) => "shade",
            Self::Lines => "lines",
            Self::Fault(_) => "fault",
            Self::Band(..) => "band",
            Self::Mark(Mark::Clash, _) => "clash",
            Self::Mark(..) => "mark",
            Self::Link { strength: Strength::Premise, .. } => "premise",
            Self::Link { .. } => "link",
            Self::Candidate(_, Some(Mark::Place)) => "place",
            Self::Candidate(_, Some(_)) => "remove",
            Self::Candidate(_, None) => "open",
            Self::Digit(.., Origin::Given) => "given",
            Self::Digit(.., Origin::Deduced) => "filled",
            Self::Digit(..) => "guessed",
            Self::Undone(_) => "undone",
        }
    }
}

/// The legend of some pieces.
pub fn legend(pieces: &[Piece]) -> Vec<Key> {
    let mut keys: Vec<_> = pieces.iter().filter_map(|piece| piece.key()).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

impl Key {
    /// What it stands for.
    pub fn label(self) -> String {
        let words = match self {
            Self::Mark(Mark::Pattern) => "pattern",
            Self::Mark(Mark::Special) => "special part",
            Self::Mark(Mark::Linking) => "linking digit",
            Self::Mark(Mark::FirstCase) => "true in the first case",
            Self::Mark(Mark::SecondCase) => "true in the second case",
            Self::Mark(Mark::OtherFirstCase) => "other cluster, first case",
            Self::Mark(Mark::OtherSecondCase) => "other cluster, second case",
            Self::Mark(Mark::Usable) => "used by some way to place the digit",
            Self::Mark(Mark::Held) => "removed digit, in a set",
            Self::Mark(Mark::On) => "true",
            Self::Mark(Mark::Off) => "false",
            Self::Mark(Mark::AlsoOn) => "true elsewhere in the proof",
            Self::Mark(Mark::AlsoOff) => "false elsewhere in the proof",
            Self::Mark(Mark::Place) => "placed",
            Self::Mark(Mark::Remove) => "removed",
            Self::Mark(Mark::Clash) => "clash: both true and false",
            Self::Link(Strength::Strong) => "strong link",
            Self::Link(Strength::Weak) => "weak link",
            Self::Link(Strength::Premise) => "premise of an inner step",
            Self::Band => "count as one",
            Self::Tint(Tint::Base) => "house of the pattern",
            Self::Tint(Tint::Cover) => "house that it acts on",
            Self::Tint(Tint::Pattern) => "cell of the pattern",
            Self::Tint(Tint::Special) => "special cell",
            Self::Tint(Tint::Set(index)) => return format!("set {}", index + 1),
            Self::Tint(Tint::Shared(one, other)) => {
                return format!("in both set {} and set {}", one + 1, other + 1);
            }
            Self::Tint(Tint::Fault) => "contradiction",
            Self::Digit(Origin::Given) => "given",
            Self::Digit(Origin::Deduced) => "deduced",
            Self::Digit(Origin::Guess) => "guess",
            Self::Digit(Origin::AfterGuess) => "rests on a guess",
            Self::Undone => "guess to undo",
        };
        words.into()
    }
}
