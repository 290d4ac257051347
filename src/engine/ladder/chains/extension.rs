//! What a dynamic net turns to when its links give no more: patterns, then inner chains.

use arrayvec::ArrayVec;

use super::bits::Bits;
use super::graph::{Graph, Group, Scope};
use super::lanes::Lanes;
use super::lemma::{Lemmas, sort_as_queued};
use super::net::{Net, Spreader, Support};
use super::survey::Survey;
use super::technique::{Level, Technique};
use super::{Depth, Detail, Nesting};
use crate::engine::board::{Board, Candidate, Cells, Digits, Houses};
use crate::engine::hot::{apply, hot};
use crate::engine::ladder::patterns;
use crate::engine::limit::Stop;
use crate::engine::rules::basic::intersections;
use crate::engine::rules::{Effect, Finding, Flow, Reason, Rule};

/// What the nets of one search need in order to go beyond links.
pub struct Extension<'a, 'b, const W: usize> {
    /// How far they may go.
    pub level: Level,
    /// What the search looks at.
    pub scope: Scope<'a>,
    /// All that the links of the search's own graph give.
    pub lanes: &'a Lanes<W>,
    /// What spares most nets their patterns and inner chains.
    pub survey: &'a mut Survey<W>,
    /// The buffers for inner chains, made on first use.
    pub inner: &'a mut Option<Box<Depth>>,
    /// What all depths share.
    pub nesting: &'a mut Nesting<'b>,
}

/// The board less the candidates that a net has made false.
pub struct WorkingCopy {
    board: Board,
    /// How many of the net's false candidates have been taken out.
    removed: usize,
    /// For each of the [`PATTERNS`], where the board has changed since it was last searched. A
    /// pattern that is usable and has something left to remove can only be there.
    changes: [patterns::Changes; 4],
}

impl WorkingCopy {
    /// Takes out the candidates that the net has made false since the last time.
    #[inline(always)]
    fn catch_up<const W: usize>(&mut self, graph: &Graph<W>, spreader: &Spreader<W>) {
        let mut changed = patterns::Changes::default();
        for candidate in spreader.falsified(self.removed).map(|id| graph.candidate(id)) {
            self.board.remove(candidate);
            changed.add(candidate);
            self.removed += 1;
        }
        self.changes.iter_mut().for_each(|changes| changes.merge(changed));
    }
}

type PatternSearch = fn(&Board, patterns::Changes, &mut dyn FnMut(Rule, Finding) -> Flow) -> Flow;

/// The patterns in the order in which a net tries them. Pointing and claiming count as one.
const PATTERNS: [PatternSearch; 4] = [
    |board, _, sink| {
        intersections::pointing(board, &mut |found| {
            sink(const { Rule::keyed("pointing") }, found)
        })?;
        intersections::claiming(board, &mut |found| sink(const { Rule::keyed("claiming") }, found))
    },
    |board, changes, sink| {
        patterns::hidden_subset::<2>(board, changes, &mut |found| sink(HIDDEN_PAIR, found))
    },
    |board, changes, sink| {
        patterns::naked_subset::<2>(board, changes, &mut |found| sink(NAKED_PAIR, found))
    },
    |board, changes, sink| {
        patterns::fish::<2>(board, changes, &mut |found| {
            sink(const { Rule::keyed("x-wing") }, found)
        })
    },
];

const HIDDEN_PAIR: Rule = Rule::keyed("hidden-pair");
const NAKED_PAIR: Rule = Rule::keyed("naked-pair");

impl<const W: usize> Extension<'_, '_, W> {
    /// The working copy at the start of a net.
    #[inline(always)]
    pub fn working_copy(&self) -> WorkingCopy {
        WorkingCopy { board: self.scope.board.clone(), removed: 0, changes: Default::default() }
    }

    /// Queues all that the first rule with a usable contender removes. Says whether there was one.
    pub fn extend(
        &mut self,
        graph: &Graph<W>,
        spreader: &mut Spreader<W>,
        net: &mut Net<W>,
        copy: &mut WorkingCopy,
    ) -> Result<bool, Stop> {
        let is_quiet = self.survey.is_quiet(graph, self.lanes, spreader, net);
        if !is_quiet
            && use_patterns(graph, spreader, net, copy, self.scope.board, self.nesting.detail)
        {
            return Ok(true);
        }
        self.nesting.limit.check()?;
        for &technique in Technique::Dynamic(self.level).inner() {
            if is_quiet && technique == Technique::Loops {
                continue;
            }
            copy.catch_up(graph, spreader);
            // A true candidate has no links left, so inner chains can do without its cell.
            let settled: Cells = net.on.iter().map(|id| graph.candidate(id).cell).collect();
            let scope = Scope {
                board: &copy.board,
                cells: self.scope.cells - settled,
                digits: Digits::ALL,
            };
            let lemmas =
                self.inner.get_or_insert_default().lemmas(scope, technique, self.nesting)?;
            if use_lemmas(graph, spreader, net, &lemmas) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

#[apply(hot)]
fn use_patterns<const W: usize>(
    graph: &Graph<W>,
    spreader: &mut Spreader<W>,
    net: &mut Net<W>,
    copy: &mut WorkingCopy,
    original: &Board,
    detail: Detail,
) -> bool {
    copy.catch_up(graph, spreader);
    for (search, changes) in PATTERNS.iter().zip(&mut copy.changes) {
        let _ = search(&copy.board, std::mem::take(changes), &mut |rule, finding| {
            let (digits, cells) = premises(&finding.reason);
            let mut parents = Bits::EMPTY;
            for digit in digits {
                let gone = (original.places(digit) - copy.board.places(digit)) & cells;
                gone.iter().for_each(|cell| parents.insert(graph.id(Candidate::new(cell, digit))));
            }
            if !parents.is_empty() {
                let targets = targets_as_queued(&finding);
                let inference = (detail == Detail::Proofs).then(|| Box::new(finding.by(rule)));
                let support = Support { parents, chain: None, inference };
                spreader.deduce(
                    graph,
                    net,
                    support,
                    targets.iter().map(|&target| graph.id(target)),
                );
            }
            Flow::Continue(())
        });
        if !spreader.is_idle() {
            return true;
        }
    }
    false
}

/// The digits that must be absent from some cells for a pattern to hold.
#[inline(always)]
fn premises(reason: &Reason) -> (Digits, Cells) {
    match reason {
        Reason::NakedSubset(pair) => (Digits::ALL, pair.cells),
        Reason::HiddenSubset(pair) => (pair.digits, pair.houses.cells() - pair.cells),
        Reason::Intersection(lock) => {
            (Digits::of(lock.digit), lock.base.cells() - lock.cover.cells())
        }
        Reason::Fish(fish) => (Digits::of(fish.digit), fish.base.cells() - fish.cover.cells()),
        _ => unreachable!("a net uses no other pattern"),
    }
}

#[inline(always)]
fn targets_as_queued(finding: &Finding) -> ArrayVec<Candidate, 14> {
    let Effect::Remove(removals) = &finding.effect else { return ArrayVec::new() };
    let mut targets: ArrayVec<_, 14> = removals.iter().collect();
    if matches!(&finding.reason, Reason::Fish(fish) if fish.cover.is_subset(Houses::COLUMNS)) {
        targets.sort_by_key(|target| target.cell.column());
    }
    sort_as_queued(&mut targets);
    targets
}

#[apply(hot)]
fn use_lemmas<const W: usize>(
    graph: &Graph<W>,
    spreader: &mut Spreader<W>,
    net: &mut Net<W>,
    lemmas: &Lemmas,
) -> bool {
    let gone = net.off;
    for (lemma, removals) in lemmas.iter() {
        let targets = removals.iter().map(|&target| graph.id(target));
        if targets.clone().all(|id| net.off.has(id)) {
            continue;
        }
        let parents =
            lemma.reasons.iter().fold(Bits::EMPTY, |all, group| all | graph.set(Group::at(group)))
                & gone;
        if !parents.is_empty() {
            let chain = Some((lemma.identity, lemma.complexity));
            spreader.deduce(
                graph,
                net,
                Support { parents, chain, inference: lemma.inference.clone() },
                targets,
            );
        }
    }
    net.off != gone
}
