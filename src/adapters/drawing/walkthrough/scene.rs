//! Which pieces show a position, a step, or one line of a step's proof.

use super::piece::{Area, Mark, Origin, Piece, Strength, Tint};
use crate::engine::board::{Board, Candidate, Cell, Cells, Contradiction, Digits};
use crate::engine::explain::drawing::{self, Group, GroupKind, Link, Role};
use crate::engine::explain::proof::Line;
use crate::engine::explain::{Guessed, Hint, Moment, is_inline};
use crate::engine::rules::shapes::{Forcing, Form};
use crate::engine::rules::{Cause, CellRole, HouseRole, Inference, Node, Reason};

/// With more links than this, a proof's arrows are left to its lines.
const MOST_LINKS: usize = 24;

/// A position, with its contradiction if it shows one. Like every scene, it is in drawing order.
pub fn position(board: &Board, guessed: Guessed) -> Vec<Piece> {
    let mut scene = Scene::new(board);
    if let Some(fault) = board.contradiction() {
        scene.fault(fault);
    }
    scene.finish(guessed)
}

/// A step of a solve. A backtrack shows the position that failed.
pub fn step(moment: &Moment) -> Vec<Piece> {
    match (&moment.undone, &moment.hint.inference.reason) {
        (Some((_, dead)), Reason::Backtrack(guess)) => {
            let mut pieces = position(dead, moment.guessed);
            pieces.push(Piece::Undone(guess.cell));
            pieces
        }
        _ => hint(&moment.hint, moment.guessed),
    }
}

/// An inference as a whole, with its effect.
pub fn hint(Hint { board, inference, .. }: &Hint, guessed: Guessed) -> Vec<Piece> {
    let mut scene = Scene::new(board);
    let (links, branches) = (drawing::links(board, inference), inference.reason.branches());
    if links.len() > MOST_LINKS && !is_inline(inference) {
        scene.recall(branches.iter().flatten());
        scene.claim(branches.iter().flat_map(|branch| [branch.first(), branch.last()]).flatten());
    } else {
        scene.pattern(inference, &links);
    }
    scene.mark(Mark::Clash, clash(inference));
    scene.mark(Mark::Place, inference.placement());
    scene.mark(Mark::Remove, inference.removals());
    scene.finish(guessed)
}

/// One line of a proof: its statements, what they follow from, and faintly what else is known by then.
pub fn line(board: &Board, line: &Line, guessed: Guessed) -> Vec<Piece> {
    let mut scene = Scene::new(board);
    let Line { branch, nodes, .. } = line;
    scene.recall(line.outer.iter().copied().flatten().chain(&branch[..nodes.start]));
    for node in &branch[nodes.clone()] {
        scene.derive(node, branch);
        // A plain removal has no line of its own: the line that uses it names its cause.
        let parents = node.parents.iter().map(|&parent| &branch[parent]);
        let is_plain = |parent: &&Node| {
            !parent.statement.holds && matches!(parent.cause, Cause::Cell | Cause::House(_))
        };
        parents.filter(is_plain).for_each(|removal| scene.derive(removal, branch));
    }
    if let [node] = &branch[nodes.clone()] {
        scene.cause(node);
    }
    if nodes.end == branch.len() {
        scene.mark(Mark::Clash, clash(line.inference));
    }
    scene.finish(guessed)
}

/// The candidate that an assumption makes both true and false.
fn clash(inference: &Inference) -> Option<Candidate> {
    match &inference.reason {
        Reason::Forcing(Forcing { form: Form::Contradiction, .. }, branches) => {
            Some(branches.first()?.last()?.statement.candidate)
        }
        _ => None,
    }
}

/// What is drawn over a position, in any order.
struct Scene<'a> {
    board: &'a Board,
    pieces: Vec<Piece>,
}

impl<'a> Scene<'a> {
    fn new(board: &'a Board) -> Self {
        Self { board, pieces: vec![Piece::Lines] }
    }

    /// Adds the digits and the candidates, and puts all in order.
    fn finish(mut self, guessed: Guessed) -> Vec<Piece> {
        self.pieces.sort_unstable();
        self.pieces.dedup();
        let effect = |piece: &Piece| match *piece {
            Piece::Mark(mark @ (Mark::Place | Mark::Remove), candidate) => Some((candidate, mark)),
            _ => None,
        };
        let effects: Vec<_> = self.pieces.iter().filter_map(effect).collect();
        for cell in self.board.empty() {
            for candidate in self.board.candidates(cell).map(|digit| Candidate::new(cell, digit)) {
                let effect = effects.iter().find(|(changed, _)| *changed == candidate);
                self.pieces.push(Piece::Candidate(candidate, effect.map(|&(_, mark)| mark)));
            }
        }
        let origin = |cell| match cell {
            _ if self.board.givens().contains(cell) => Origin::Given,
            _ if guessed.guesses.contains(cell) => Origin::Guess,
            _ if guessed.following.contains(cell) => Origin::AfterGuess,
            _ => Origin::Deduced,
        };
        let digit = |cell| Some(Piece::Digit(cell, self.board.digit(cell)?, origin(cell)));
        self.pieces.extend(Cell::all().filter_map(digit));
        self.pieces
    }

    fn mark(&mut self, mark: Mark, candidates: impl IntoIterator<Item = Candidate>) {
        self.pieces.extend(candidates.into_iter().map(|candidate| Piece::Mark(mark, candidate)));
    }

    fn shade(&mut self, area: Area, tint: Tint) {
        self.pieces.push(Piece::Shade(area, tint));
    }

    fn fault(&mut self, fault: Contradiction) {
        let area = match fault {
            Contradiction::NoCandidate(cell) => Area::Cell(cell),
            Contradiction::NoPlace(_, house) | Contradiction::Repeated(_, house) => {
                Area::House(house)
            }
        };
        self.pieces.extend([Piece::Shade(area, Tint::Fault), Piece::Fault(area)]);
    }

    /// The houses, cells, marks and links of an inference.
    fn pattern(&mut self, inference: &Inference, links: &[Link]) {
        let (groups, mut sets) = (drawing::groups(self.board, inference), Vec::new());
        for group in &groups {
            match group.kind {
                GroupKind::Als if sets.contains(&group.cells) => {}
                GroupKind::Als => sets.push(group.cells),
                GroupKind::Group => self.band(group.digits, group.cells),
            }
        }
        let is_coloring = matches!(
            inference.reason,
            Reason::ColorTrap(_)
                | Reason::ColorWrap(_)
                | Reason::ClusterPair(_)
                | Reason::Medusa(_)
        );
        let is_template = matches!(inference.reason, Reason::Layouts(_));
        // Other shading would blur the colours that tell sets or cases apart. A template is everywhere.
        if sets.is_empty() && !is_coloring && !is_template {
            self.shade_pattern(inference);
        }
        if let Reason::Medusa(shape) = &inference.reason {
            shape.emptied.into_iter().for_each(|cell| self.shade(Area::Cell(cell), Tint::Fault));
        }
        let in_sets = self.shade_sets(&sets);
        groups.iter().for_each(|group| self.mark_set(group, inference));
        for (candidate, role) in drawing::marks(self.board, inference) {
            let mark = match role {
                Role::On => Mark::On,
                Role::Off => Mark::Off,
                Role::Pattern if is_coloring => Mark::FirstCase,
                Role::Special if is_coloring => Mark::SecondCase,
                Role::Pattern if is_template => Mark::Usable,
                Role::Special if is_template => continue,
                Role::Pattern => Mark::Pattern,
                Role::Special => Mark::Special,
                Role::ColorA => Mark::OtherFirstCase,
                Role::ColorB => Mark::OtherSecondCase,
            };
            let is_claim = matches!(mark, Mark::On | Mark::Off);
            let has_mark = |mark| self.pieces.contains(&Piece::Mark(mark, candidate));
            if !in_sets.contains(candidate.cell)
                || (is_claim && !has_mark(Mark::Linking) && !has_mark(Mark::Held))
            {
                self.mark(mark, [candidate]);
            }
        }
        let branches = inference.reason.branches();
        let is_premise = |link: &Link| {
            branches.iter().any(|branch| {
                let inner = branch.iter().filter(|node| matches!(node.cause, Cause::Rule(_)));
                let mut parents = inner
                    .filter(|node| node.statement.candidate == link.to)
                    .flat_map(|node| &node.parents);
                parents.any(|&parent| branch[parent].statement.candidate == link.from)
            })
        };
        for link in links {
            let strength = match link.is_strong {
                _ if is_premise(link) => Strength::Premise,
                true => Strength::Strong,
                false => Strength::Weak,
            };
            self.link([link.from, link.to], strength, !branches.is_empty());
        }
    }

    fn shade_pattern(&mut self, inference: &Inference) {
        let pattern = inference.pattern();
        for (house, role) in pattern.houses_with_roles() {
            let tint = if role == HouseRole::Base { Tint::Base } else { Tint::Cover };
            self.shade(Area::House(house), tint);
        }
        for (cell, role) in pattern.cells_with_roles() {
            let tint = if role == CellRole::Special { Tint::Special } else { Tint::Pattern };
            self.shade(Area::Cell(cell), tint);
        }
    }

    /// Gives each almost locked set a tint, and returns their cells.
    fn shade_sets(&mut self, sets: &[Cells]) -> Cells {
        let all = sets.iter().fold(Cells::EMPTY, |all, &set| all | set);
        for cell in all {
            let mut holders = (0..sets.len()).filter(|&index| sets[index].contains(cell));
            let first = holders.next().unwrap_or_default();
            let tint = holders.next().map_or(Tint::Set(first), |other| Tint::Shared(first, other));
            self.shade(Area::Cell(cell), tint);
        }
        all
    }

    /// Marks the digits by which a set is linked, and those that it keeps from cells which see them all.
    fn mark_set(&mut self, set: &Group, inference: &Inference) {
        let sees_all = |target: &Candidate| {
            (self.board.places(target.digit) & set.cells).is_subset(target.cell.peers())
        };
        let removed: Digits = inference.removals().filter(sees_all).map(|c| c.digit).collect();
        self.mark(Mark::Linking, self.board.select(set.linking, set.cells).iter());
        self.mark(Mark::Held, self.board.select(removed & set.held, set.cells).iter());
    }

    fn band(&mut self, digits: Digits, cells: Cells) {
        let members: Vec<_> = self.board.select(digits, cells).iter().collect();
        // The members of a group lie on one line, so a band from end to end holds them all.
        if let [first, .., last] = members[..] {
            self.pieces.push(Piece::Band(first, last));
        }
    }

    fn link(&mut self, [from, to]: [Candidate; 2], strength: Strength, has_head: bool) {
        if from != to {
            self.pieces.push(Piece::Link { from, to, strength, has_head });
        }
    }

    /// Marks statements as true or false.
    fn claim<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) {
        for Node { statement, .. } in nodes {
            self.mark(if statement.holds { Mark::On } else { Mark::Off }, [statement.candidate]);
        }
    }

    /// The same, faintly.
    fn recall<'n>(&mut self, nodes: impl Iterator<Item = &'n Node>) {
        for Node { statement, .. } in nodes {
            let mark = if statement.holds { Mark::AlsoOn } else { Mark::AlsoOff };
            self.mark(mark, [statement.candidate]);
        }
    }

    /// A statement, with an arrow from each that it follows from.
    fn derive(&mut self, node: &Node, branch: &[Node]) {
        self.claim([node]);
        let strength = match node.cause {
            Cause::Rule(_) => Strength::Premise,
            _ if node.statement.holds => Strength::Strong,
            _ => Strength::Weak,
        };
        for parent in node.parents.iter().map(|&parent| &branch[parent]) {
            self.claim([parent]);
            self.link([parent, node].map(|end| end.statement.candidate), strength, true);
        }
    }

    /// The cell, the house or the pattern by which a statement follows.
    fn cause(&mut self, node: &Node) {
        match &node.cause {
            Cause::Assumption | Cause::Cell => {
                self.shade(Area::Cell(node.statement.candidate.cell), Tint::Pattern);
            }
            Cause::House(house) => self.shade(Area::House(*house), Tint::Base),
            // An inner chain has lines of its own, unless the sentence gives it whole.
            Cause::Rule(inner) if !is_inline(inner) => {}
            Cause::Rule(inner) => self.pattern(inner, &drawing::links(self.board, inner)),
        }
    }
}
