//! Which pieces show a position, a step, or one line of a step's proof.

use super::piece::{Area, Mark, Origin, Piece, Strength, Tint};
use crate::engine::board::{Board, Candidate, Cell, Cells, Contradiction, Digits};
use crate::engine::explain::drawing::{self, GroupKind, Link, Role};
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
        let mut sets = Vec::new();
        for group in drawing::groups(self.board, inference) {
            match group.kind {
                GroupKind::Als if sets.contains(&group.cells) => {}
                GroupKind::Als => sets.push(group.cells),
                GroupKind::Group => self.band(group.digits, group.cells),
            }
        }
        // Other shading would blur the colours that tell the sets apart.
        if sets.is_empty() {
            self.shade_pattern(inference);
        }
        let in_sets = self.shade_sets(&sets);
        sets.into_iter().for_each(|set| self.mark_set(set, inference, links));
        for (candidate, role) in drawing::marks(self.board, inference) {
            let mark = match role {
                Role::On => Mark::On,
                Role::Off => Mark::Off,
                Role::Pattern => Mark::Pattern,
                Role::Special => Mark::Special,
                Role::ColorA => Mark::ColorA,
                Role::ColorB => Mark::ColorB,
            };
            let is_claim = matches!(mark, Mark::On | Mark::Off);
            let has_mark = |mark| self.pieces.contains(&Piece::Mark(mark, candidate));
            if !in_sets.contains(candidate.cell)
                || (is_claim && !has_mark(Mark::Linking) && !has_mark(Mark::Held))
            {
                self.mark(mark, [candidate]);
            }
        }
        let has_head = !inference.reason.branches().is_empty();
        links.iter().for_each(|&link| self.link(link, has_head));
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
    fn mark_set(&mut self, set: Cells, inference: &Inference, links: &[Link]) {
        let mut linking = Digits::EMPTY;
        for link in links.iter().filter(|link| !link.is_strong && link.from.digit == link.to.digit)
        {
            if set.contains(link.from.cell) != set.contains(link.to.cell) {
                linking.insert(link.from.digit);
            }
        }
        let sees_all = |target: &Candidate| {
            (self.board.places(target.digit) & set).is_subset(target.cell.peers())
        };
        let removed: Digits = inference.removals().filter(sees_all).map(|c| c.digit).collect();
        self.mark(Mark::Linking, self.board.select(linking, set).iter());
        self.mark(Mark::Held, self.board.select(removed - linking, set).iter());
    }

    fn band(&mut self, digits: Digits, cells: Cells) {
        let members: Vec<_> = self.board.select(digits, cells).iter().collect();
        // The members of a group lie on one line, so a band from end to end holds them all.
        if let [first, .., last] = members[..] {
            self.pieces.push(Piece::Band(first, last));
        }
    }

    fn link(&mut self, Link { from, to, is_strong }: Link, has_head: bool) {
        let strength = if is_strong { Strength::Strong } else { Strength::Weak };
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
        for parent in node.parents.iter().map(|&parent| &branch[parent]) {
            self.claim([parent]);
            let (from, to) = (parent.statement.candidate, node.statement.candidate);
            self.link(Link { from, to, is_strong: node.statement.holds }, true);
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
