//! Hints made from nets: Nishio, multiple, dynamic and nested chains (techniques 23 to 29).

use super::ancestry::{Derived, each_end};
use super::bits::Bits;
use super::extension::Extension;
use super::graph::{CELL, GROUPS, Graph, Group, Links, Literal};
use super::lanes::Lanes;
use super::net::{Motion, Net, Spreader};
use super::picker::{Contender, Picker, Shape, Want};
use super::priority::{Priority, Rank, UNBOUNDED};
use super::survey::find_bounds;
use super::technique::{Level, Technique};
use crate::engine::hot::{apply, hot};
use crate::engine::ladder::Rating;
use crate::engine::limit::Stop;
use crate::engine::rules::{Rule, Statement};

/// How much more complex than the best a contradiction may be, and still be tried first in the next step.
const NEAR: usize = 4;

/// The nets of one search, and its buffers.
#[derive(Default)]
pub struct Forcing<const W: usize> {
    /// By assumption.
    pub nets: Vec<Net<W>>,
    spreader: Spreader<W>,
    promising: Vec<(usize, Group)>,
    ancestry: Vec<Derived>,
    counted: Vec<u64>,
    /// The assumptions whose contradictions were at or near the best so far, in the last plain search.
    runners_up: Vec<Statement>,
}

/// Offers the Nishio contenders: one digit, assumed true or false in one cell, leads to a clash.
#[apply(hot)]
pub fn nishio<const W: usize>(forcing: &mut Forcing<W>, graph: &Graph<W>, picker: &mut Picker) {
    forcing.prepare(graph, Links::Houses);
    for id in 0..graph.len() {
        for assumption in [Literal::on(id), Literal::off(id)] {
            if assumption.is_on() || graph.linked(Links::Houses).has(id) {
                follow(forcing, graph, assumption, Motion::Dynamic, for_clash(picker));
                forcing.offer_contradiction(graph, Technique::Nishio, assumption, picker);
            }
        }
    }
}

/// Offers the static cell and region contenders. `lanes` have followed all the links to their end.
#[apply(hot)]
pub fn multiple<const W: usize>(
    forcing: &mut Forcing<W>,
    graph: &Graph<W>,
    lanes: &Lanes<W>,
    technique: Technique,
    picker: &mut Picker,
) {
    forcing.promising.clear();
    for group in (0..GROUPS).map(Group::at) {
        let is_visited = || match technique {
            Technique::Cells => group.house().is_none(),
            Technique::Regions => group.house().is_some(),
            // The reference visits only cells with three candidates, and a region only from its first cell.
            _ => graph.cell_size(graph.first(group)) >= 3,
        };
        if graph.size(group) >= 2 && is_visited() {
            forcing
                .promising
                .extend(least_complexity(graph, lanes, group).map(|least| (least, group)));
        }
    }
    if forcing.promising.is_empty() {
        return;
    }
    forcing.promising.sort_unstable_by_key(|&(least, _)| least);
    forcing.prepare(graph, Links::All);
    let mut followed = Bits::<W>::EMPTY;
    for place in 0..forcing.promising.len() {
        let (least, group) = forcing.promising[place];
        if least > picker.bar().complexity() {
            break;
        }
        for id in (graph.set(group) - followed).iter() {
            follow(forcing, graph, Literal::on(id), Motion::Static, for_branch(picker));
        }
        followed |= graph.set(group);
        forcing.offer_group(graph, technique, group, picker);
    }
}

/// A lower bound on the complexity of a group's static contenders, if it can have any.
#[inline(always)]
fn least_complexity<const W: usize>(
    graph: &Graph<W>,
    lanes: &Lanes<W>,
    group: Group,
) -> Option<usize> {
    let last = lanes.rounds();
    let common =
        graph.members(group).map(|id| *lanes.off(last, id)).reduce(|all, off| all & off)?;
    // A branch that makes a candidate false in round r has 2r nodes. A true conclusion comes one node
    // before the false ones that it implies.
    let rounds_to = |id: usize, target: usize| {
        1 + (1..last).filter(|&round| !lanes.off(round, id).has(target)).count()
    };
    common
        .iter()
        .map(|target| graph.members(group).map(|id| 2 * rounds_to(id, target) - 1).sum())
        .min()
}

/// Offers the contradiction, double, region and cell contenders of dynamic nets that have links alone.
#[apply(hot)]
pub fn dynamic<const W: usize>(forcing: &mut Forcing<W>, graph: &Graph<W>, picker: &mut Picker) {
    let technique = Technique::Dynamic(Level::Plain);
    forcing.prepare(graph, Links::All);
    let (is_bounded, mut clashed) = (picker.want() == Want::Best, [Bits::<W>::EMPTY; 2]);
    if is_bounded {
        // Most of these still lead to a clash, which bounds the other nets from the start. They are
        // then complete, and need not be made again.
        while let Some(statement) = forcing.runners_up.pop() {
            if let Some(assumption) = graph.literal(statement) {
                follow(forcing, graph, assumption, Motion::Dynamic, for_branch(picker));
                if forcing.offer_contradiction(graph, technique, assumption, picker) < usize::MAX {
                    clashed[usize::from(assumption.is_on())].insert(assumption.id());
                }
            }
        }
    }
    let attempt = |forcing: &mut Forcing<W>, assumption: Literal, largest, picker: &mut Picker| {
        if !clashed[usize::from(assumption.is_on())].has(assumption.id()) {
            follow(forcing, graph, assumption, Motion::Dynamic, largest);
        }
        let complexity = forcing.offer_contradiction(graph, technique, assumption, picker);
        if is_bounded && complexity <= picker.bar().complexity() + NEAR {
            forcing.runners_up.push(graph.statement(assumption));
        }
    };
    // The candidates whose nets hold all that follows from them, and no clash.
    let mut harmless = Bits::<W>::EMPTY;
    for id in 0..graph.len() {
        attempt(forcing, Literal::on(id), for_branch(picker), picker);
        let is_whole =
            forcing.spreader.is_idle() & forcing.nets[Literal::on(id).index()].clash.is_none();
        harmless |= Bits::of(id).only_if(is_whole);
        // Taking each group as soon as its nets are there tightens the bound for the later nets.
        for group in graph.groups(id) {
            if graph.size(group) >= 2 && graph.members(group).last() == Some(id) {
                forcing.offer_group(graph, technique, group, picker);
            }
        }
    }
    for id in graph.linked(Links::All).iter() {
        // A false candidate leads to no more than any of its rivals does when it is true.
        let (rivals, may_double) = (graph.weak(id) & harmless, graph.cell_size(id) >= 3);
        let may_agree = || {
            let (on, off) = forcing.common(rivals.iter().chain([id]).map(Literal::on));
            !(on | off).is_empty()
        };
        if may_double && may_agree() {
            attempt(forcing, Literal::off(id), for_branch(picker), picker);
            forcing.offer_double(graph, technique, id, picker);
        } else if rivals.is_empty() {
            attempt(forcing, Literal::off(id), for_clash(picker), picker);
        }
    }
}

/// As [`dynamic`], for nets that turn to patterns and inner chains.
#[apply(hot)]
pub fn extended<const W: usize>(
    forcing: &mut Forcing<W>,
    graph: &Graph<W>,
    extension: &mut Extension<W>,
    picker: &mut Picker,
) -> Result<(), Stop> {
    let technique = Technique::Dynamic(extension.level);
    forcing.prepare(graph, Links::All);
    let has_bounds = extension.level <= Level::Loops;
    if has_bounds {
        find_bounds(extension.survey, graph, extension.lanes, &mut forcing.spreader);
    }
    for assumption in (0..graph.len()).flat_map(|id| [Literal::on(id), Literal::off(id)]) {
        if has_bounds && let Some(bound) = extension.survey.bound(graph, assumption) {
            let net = &mut forcing.nets[assumption.index()];
            ((net.on, net.off), net.is_made) = (bound, false);
        } else {
            forcing.follow_extended(graph, assumption, extension)?;
            forcing.offer_contradiction(graph, technique, assumption, picker);
        }
    }
    for id in (0..graph.len()).filter(|&id| graph.cell_size(id) >= 3) {
        let assumptions = [Literal::off(id), Literal::on(id)].into_iter();
        if forcing.make_while_agreed(graph, assumptions, extension, picker)? {
            forcing.offer_double(graph, technique, id, picker);
        }
    }
    for group in (0..GROUPS).map(Group::at).filter(|&group| graph.size(group) >= 2) {
        if forcing.make_while_agreed(
            graph,
            graph.members(group).map(Literal::on),
            extension,
            picker,
        )? {
            forcing.offer_group(graph, technique, group, picker);
        }
    }
    Ok(())
}

/// The size from which statements lead to no branch of a contender that beats the bar.
#[inline(always)]
fn for_branch(picker: &Picker) -> usize {
    picker.bar().complexity() - 1
}

/// The same for a contradiction. A false candidate has left the grid once it is followed, so both ends of
/// a dynamic clash are waiting statements, or come from those.
#[inline(always)]
fn for_clash(picker: &Picker) -> usize {
    picker.bar().complexity().div_ceil(2)
}

/// Makes the net from `assumption` with links alone, until all its waiting statements reach the size `largest`.
#[apply(hot)]
fn follow<const W: usize>(
    forcing: &mut Forcing<W>,
    graph: &Graph<W>,
    assumption: Literal,
    motion: Motion,
    largest: usize,
) {
    let net = &mut forcing.nets[assumption.index()];
    forcing.spreader.assume(graph, net, assumption, largest);
    forcing.spreader.propagate(graph, net, motion);
}

#[apply(hot)]
fn resume<const W: usize>(spreader: &mut Spreader<W>, graph: &Graph<W>, net: &mut Net<W>) {
    spreader.propagate(graph, net, Motion::Dynamic);
}

impl<const W: usize> Forcing<W> {
    /// Takes note that the next search is on another graph.
    pub fn forget_graph(&mut self) {
        self.spreader.forget_graph();
    }

    #[inline(always)]
    fn prepare(&mut self, graph: &Graph<W>, links: Links) {
        self.spreader.prepare(graph, links);
        if self.nets.len() < 2 * graph.len() {
            self.nets.resize_with(2 * graph.len(), Net::default);
        }
    }

    /// Makes a net that turns to patterns and inner chains whenever the links give no more. Those can
    /// give a small statement at any time, so it cannot end early.
    pub fn follow_extended(
        &mut self,
        graph: &Graph<W>,
        assumption: Literal,
        extension: &mut Extension<W>,
    ) -> Result<(), Stop> {
        follow(self, graph, assumption, Motion::Dynamic, UNBOUNDED);
        let net = &mut self.nets[assumption.index()];
        net.is_made = true;
        let mut copy = extension.working_copy();
        while net.clash.is_none() && extension.extend(graph, &mut self.spreader, net, &mut copy)? {
            resume(&mut self.spreader, graph, net);
        }
        Ok(())
    }

    /// Makes the nets of which only bounds are known, as long as they can share a statement. Says
    /// whether they do.
    #[inline(always)]
    fn make_while_agreed(
        &mut self,
        graph: &Graph<W>,
        assumptions: impl Iterator<Item = Literal> + Clone,
        extension: &mut Extension<W>,
        picker: &Picker,
    ) -> Result<bool, Stop> {
        for assumption in assumptions.clone() {
            if !self.nets[assumption.index()].is_made {
                let (on, off) = self.common(assumptions.clone());
                let least = |id: usize| -> usize {
                    let nets = assumptions.clone().map(|assumption| &self.nets[assumption.index()]);
                    nets.map(|net| if net.is_made { net.node(id).size.into() } else { 1 }).sum()
                };
                if (on | off).iter().all(|id| least(id) > picker.bar().complexity()) {
                    return Ok(false);
                }
                self.follow_extended(graph, assumption, extension)?;
            }
        }
        Ok(true)
    }

    /// The candidates that are true in the nets from all of `assumptions`, and those that are false.
    #[inline(always)]
    fn common(&self, assumptions: impl Iterator<Item = Literal>) -> (Bits<W>, Bits<W>) {
        let (mut on, mut off) = (Bits::from([u64::MAX; W]), Bits::from([u64::MAX; W]));
        for net in assumptions.map(|assumption| &self.nets[assumption.index()]) {
            on &= net.on;
            off &= net.off;
        }
        (on, off)
    }

    /// Offers the contradiction of a net. Gives its nodes, or more than any bound if there is none.
    #[inline(always)]
    fn offer_contradiction(
        &mut self,
        graph: &Graph<W>,
        technique: Technique,
        assumption: Literal,
        picker: &mut Picker,
    ) -> usize {
        let net = &self.nets[assumption.index()];
        let Some((literal, node)) = net.clash else { return usize::MAX };
        let nodes = usize::from(node.size + net.node(literal.id()).size);
        let claim = Claim {
            technique,
            rank: Rank::Contradiction,
            shape: Shape::Contradiction,
            origin: assumption.index(),
        };
        self.offer(graph, &claim, assumption.opposite(), nodes, 0, picker);
        nodes
    }

    #[inline(always)]
    fn offer_double(
        &mut self,
        graph: &Graph<W>,
        technique: Technique,
        id: usize,
        picker: &mut Picker,
    ) {
        let claim = Claim { technique, rank: Rank::Double, shape: Shape::Double(id), origin: id };
        self.offer_common(graph, &claim, [Literal::on(id), Literal::off(id)].into_iter(), picker);
    }

    #[inline(always)]
    fn offer_group(
        &mut self,
        graph: &Graph<W>,
        technique: Technique,
        group: Group,
        picker: &mut Picker,
    ) {
        let first = graph.first(group);
        let kind = graph.groups(first).iter().position(|&own| own == group).unwrap_or(CELL);
        let rank = if kind == CELL { Rank::Cell } else { Rank::Region };
        let claim = Claim { technique, rank, shape: Shape::Group(group), origin: 4 * first + kind };
        self.offer_common(graph, &claim, graph.members(group).map(Literal::on), picker);
    }

    /// Offers each statement that the nets from all of `assumptions` have.
    #[inline(always)]
    fn offer_common(
        &mut self,
        graph: &Graph<W>,
        claim: &Claim,
        assumptions: impl Iterator<Item = Literal> + Clone,
        picker: &mut Picker,
    ) {
        let Some(first) = assumptions.clone().next() else { return };
        let (on, off) = self.common(assumptions.clone());
        for id in (on | off).iter() {
            let conclusion = if on.has(id) { Literal::on(id) } else { Literal::off(id) };
            let sizes = assumptions
                .clone()
                .map(|assumption| usize::from(self.nets[assumption.index()].node(id).size));
            let nodes = sizes.sum();
            if nodes <= picker.bar_for(conclusion).complexity() {
                let order = usize::from(self.nets[first.index()].node(id).order);
                self.offer(
                    graph,
                    claim,
                    conclusion,
                    nodes,
                    usize::from(!conclusion.is_on()) << 10 | order,
                    picker,
                );
            }
        }
    }

    /// Offers a contender whose branches have `nodes` nodes, inner chains not counted.
    #[inline(always)]
    fn offer(
        &mut self,
        graph: &Graph<W>,
        claim: &Claim,
        conclusion: Literal,
        nodes: usize,
        order: usize,
        picker: &mut Picker,
    ) {
        let (rule, base) = claim.credit();
        let priority =
            |complexity| Priority::new(base, complexity, claim.rank, claim.origin << 11 | order);
        if priority(nodes) >= picker.bar_for(conclusion) {
            return;
        }
        let mut contender =
            Contender { priority: priority(nodes), rule, conclusion, shape: claim.shape.clone() };
        if !claim.technique.inner().is_empty() {
            contender.priority = priority(nodes + self.inner_complexity(graph, &contender));
        }
        picker.offer(contender);
    }

    /// The complexity of the inner chains behind a contender, each distinct chain counted once.
    fn inner_complexity(&mut self, graph: &Graph<W>, contender: &Contender) -> usize {
        self.counted.clear();
        let mut total = 0;
        each_end(graph, &self.nets, contender, |end| {
            let net = &self.nets[end.assumption.index()];
            net.ancestry(graph, end.last, &mut self.ancestry);
            for (identity, complexity) in
                self.ancestry.iter().filter_map(|&(_, node)| net.support(graph, node)?.chain)
            {
                if !self.counted.contains(&identity) {
                    self.counted.push(identity);
                    total += complexity;
                }
            }
        });
        total
    }
}

/// What the contenders from one set of nets have in common.
struct Claim {
    technique: Technique,
    rank: Rank,
    shape: Shape,
    /// Ascends in the order in which the reference comes to the sets of nets of this rank.
    origin: usize,
}

impl Claim {
    #[inline(always)]
    fn credit(&self) -> (Rule, Rating) {
        let is_static_region = self.technique == Technique::Multiple && self.rank == Rank::Region;
        (self.technique.rules()[usize::from(is_static_region)], self.technique.base())
    }
}
