//! The chain techniques of Sudoku Explainer: section 6 of `docs/contributing/se-rating.md`.
//!
//! A rating depends on the length of the proof that the reference happens to find, so proofs are built
//! in its order. What makes that fast is building few of them.
//!
//! # Glossary
//!
//! | Word | Means | In |
//! |---|---|---|
//! | Graph | A position's candidates, numbered from 0, with their groups | [`graph`] |
//! | Group | A cell, or a digit in a house: candidates of which exactly one is true | [`graph`] |
//! | Weak link | Two candidates of a group. If one is true, the other is false | [`graph`] |
//! | Strong link | The only two of a group, which are *partners*. If one is false, the other is true | [`graph`] |
//! | Literal | A statement that a numbered candidate is true (*on*) or false (*off*) | [`graph`] |
//! | Round | A weak link and then a strong one: from a true candidate to the next | [`lanes`] |
//! | Lane | One bit of a set, which follows one assumption. Lanes give distances, but no paths | [`lanes`] |
//! | Refuted | Of a candidate: assumed true, it makes itself false | [`lanes`] |
//! | Pass | The search for chains and cycles with the links of one digit (X), of two-candidate cells (Y), or all | [`loops`] |
//! | Tree | The reference's breadth-first search from one assumption, which gives a path | [`tree`] |
//! | Net | All that follows from one assumption, each statement with its first derivation | [`net`] |
//! | Static, dynamic | Whether a net's false candidates stay, or leave and so make new strong links | [`net`] |
//! | Clash | A statement whose opposite the net already has. It ends the net | [`net`] |
//! | Size, lineage | How many statements one rests on, itself included; and their candidates | [`net`] |
//! | Working copy | The board less a net's false candidates, where patterns and inner chains are sought | [`extension`] |
//! | Bound | All that a net can come to with patterns, cycles and forcing chains | [`survey`] |
//! | Support | One use of a pattern or an inner chain by a net | [`net`] |
//! | Lemma | An inner chain, reduced to what the net around it needs, and kept for when its working copy recurs | [`lemma`], [`cache`] |
//! | Contender | A chain, a cycle or some nets that prove something, and compete to be the step | [`picker`] |
//! | Complexity | How many statements a contender has. It sets the rating's length bonus | [`priority`] |
//! | Bar | The priority of the best contender so far. It bounds every later search | [`picker`] |
//!
//! # One chain, worked
//!
//! Take a position in which r3c1 holds only {1,7}, row 6 has 1 only in r6c1 and r6c2, and box 7 has 7
//! only in r7c1 and r9c2. Those are three strong links, and r6c2 may be 7.
//!
//! | Round | The lane of r6c2=7 makes false | through | and so true | through |
//! |---|---|---|---|---|
//! | 1 | r6c2≠1 | its cell | r6c1=1 | row 6 |
//! | 2 | r3c1≠1 | column 1 | r3c1=7 | its cell |
//! | 3 | r7c1≠7 | column 1 | r9c2=7 | box 7 |
//! | 4 | r6c2≠7 | column 2 | | |
//!
//! 1. [`workspace`] builds the graph. [`suspects`] rules out the X pass and the Y pass, say.
//! 2. [`lanes`] assume every candidate at once. Round 4 is the first to refute any, so the shortest chain
//!    has eight statements, and starts at a refuted candidate or at its partner.
//! 3. [`tree`] searches from r6c2=7, following only candidates from which the lanes show a way back in
//!    the rounds that are left. It finds the path above.
//! 4. [`priority`] rates that contender 7.0, and 0.1 for its complexity of 8. It sets the bar: a later
//!    start or a cycle is now tried only if it could be shorter.
//! 5. [`proof`] turns the winner into an inference that removes 7 from r6c2.
//!
//! Where the lanes refute nothing, [`forcing`] makes a net from each assumption instead. A contender is
//! then a net with a clash, or a statement that the nets from all the members of a group share.

mod ancestry;
mod bits;
mod cache;
mod extension;
mod forcing;
mod graph;
mod lanes;
mod lemma;
mod loops;
mod net;
mod picker;
mod priority;
mod proof;
mod survey;
mod suspects;
mod table;
mod technique;
mod tree;
mod workspace;

use std::sync::Arc;

pub use picker::Want;
pub use priority::MIXED_CHAIN;
pub use technique::{Level, Technique};

use self::bits::WIDEST;
use self::cache::{Cache, Key};
use self::graph::Scope;
use self::lemma::Lemmas;
use self::table::boxed;
use self::workspace::Workspace;
use crate::engine::board::{Board, Candidates, Digits};
use crate::engine::ladder::Rating;
use crate::engine::limit::{Limit, Stop};
use crate::engine::rules::Inference;

/// How much of a chain its inference carries.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Detail {
    /// Its effect alone, which is all that a rating or a stored step needs.
    #[default]
    Effects,
    /// Every link, inner chains included.
    Proofs,
}

/// What to search for.
#[derive(Clone, Copy)]
pub struct Quest<'a> {
    /// The technique.
    pub technique: Technique,
    /// For Nishio, the digits that can have a contender. The others are known to have none.
    pub digits: Digits,
    /// Which contenders.
    pub want: Want,
    /// How much of them.
    pub detail: Detail,
    /// When to give up.
    pub limit: Limit<'a>,
}

/// Searches for chains, reusing its buffers.
#[derive(Default)]
pub struct Chains {
    outermost: Depth,
    cache: Cache,
}

/// What the searches at all depths of nesting share.
struct Nesting<'a> {
    cache: &'a mut Cache,
    detail: Detail,
    limit: Limit<'a>,
}

/// The buffers for one depth of nesting. Nearly every position that needs chains fits the narrow ones.
#[derive(Default)]
struct Depth {
    narrow: Option<Box<Workspace<NARROW>>>,
    wide: Option<Box<Workspace<WIDEST>>>,
}

const NARROW: usize = 4;

impl Chains {
    /// Reports the contenders that were asked for, best first.
    pub fn search(
        &mut self,
        board: &Board,
        quest: Quest,
        report: &mut dyn FnMut(Inference, Rating),
    ) -> Result<(), Stop> {
        let digits = match quest.technique {
            Technique::Nishio => suspects::nishio_digits(board, quest.digits),
            _ => Digits::ALL,
        };
        if digits.is_empty() {
            return Ok(());
        }
        let scope = Scope { board, cells: board.empty(), digits };
        let Depth { narrow, wide } = &mut self.outermost;
        if scope.fits(NARROW) {
            outermost(narrow.get_or_insert_with(boxed), &mut self.cache, scope, quest, report)
        } else {
            outermost(wide.get_or_insert_with(boxed), &mut self.cache, scope, quest, report)
        }
    }

    /// The candidates that a forcing chain or a cell chain rated at most `ceiling` refutes. No proof is built.
    pub fn refuted(&mut self, board: &Board, ceiling: Rating) -> Candidates {
        let scope = Scope { board, cells: board.empty(), digits: Digits::ALL };
        let Depth { narrow, wide } = &mut self.outermost;
        if scope.fits(NARROW) {
            narrow.get_or_insert_with(boxed).refuted(scope, ceiling)
        } else {
            wide.get_or_insert_with(boxed).refuted(scope, ceiling)
        }
    }
}

fn outermost<const W: usize>(
    workspace: &mut Workspace<W>,
    cache: &mut Cache,
    scope: Scope,
    quest: Quest,
    report: &mut dyn FnMut(Inference, Rating),
) -> Result<(), Stop> {
    let mut nesting = Nesting { cache, detail: Detail::Effects, limit: quest.limit };
    workspace.search(scope, quest.technique, quest.want, &mut nesting)?;
    if let (Detail::Proofs, Technique::Dynamic(level)) = (quest.detail, quest.technique)
        && level > Level::Plain
    {
        nesting.detail = Detail::Proofs;
        workspace.replay(scope, level, &mut nesting)?;
    }
    workspace.inferences(quest.detail).for_each(|(inference, rating)| report(inference, rating));
    Ok(())
}

impl Depth {
    /// The inner chains of a working copy.
    fn lemmas(
        &mut self,
        scope: Scope,
        technique: Technique,
        nesting: &mut Nesting,
    ) -> Result<Arc<Lemmas>, Stop> {
        let key = (nesting.detail == Detail::Effects).then(|| Key::new(scope, technique));
        if let Some(lemmas) = key.as_ref().and_then(|key| nesting.cache.get(key)) {
            return Ok(lemmas);
        }
        let lemmas = Arc::new(if scope.fits(NARROW) {
            inner(self.narrow.get_or_insert_with(boxed), scope, technique, nesting)?
        } else {
            inner(self.wide.get_or_insert_with(boxed), scope, technique, nesting)?
        });
        if let Some(key) = key {
            nesting.cache.insert(key, Arc::clone(&lemmas));
        }
        Ok(lemmas)
    }
}

fn inner<const W: usize>(
    workspace: &mut Workspace<W>,
    scope: Scope,
    technique: Technique,
    nesting: &mut Nesting,
) -> Result<Lemmas, Stop> {
    workspace.search(scope, technique, Want::Each, nesting)?;
    Ok(workspace.lemmas(nesting.detail))
}
