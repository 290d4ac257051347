//! The chain techniques of Sudoku Explainer.
//!
//! A rating depends on the length of the proof that the reference happens to find, so proofs are
//! built in its order ([`tree`], [`net`]). What makes that fast is building few of them: [`lanes`]
//! follow every assumption at once to show where a contender can be, the best contender so far bounds the other
//! searches ([`picker`]), and nested levels meet the same working copies again and again ([`cache`]).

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
mod suspects;
mod table;
mod technique;
mod tree;
mod workspace;

use std::sync::Arc;

pub use picker::Want;
pub use technique::{Level, Technique};

use self::cache::{Cache, Key};
use self::graph::Scope;
use self::lemma::Lemmas;
use self::workspace::Workspace;
use crate::engine::board::{Board, Digits};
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
    wide: Option<Box<Workspace<WIDE>>>,
}

const NARROW: usize = 4;
const WIDE: usize = 12;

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
            outermost(narrow.get_or_insert_default(), &mut self.cache, scope, quest, report)
        } else {
            outermost(wide.get_or_insert_default(), &mut self.cache, scope, quest, report)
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
            inner(self.narrow.get_or_insert_default(), scope, technique, nesting)?
        } else {
            inner(self.wide.get_or_insert_default(), scope, technique, nesting)?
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
