//! Techniques 21 and 23 to 25 as the specification words them: no lanes, no bounds and no shortcuts.

use std::collections::{HashSet, VecDeque};

use super::{hints, positions_needing};
use crate::engine::board::{Board, Candidate, Candidates, Cell, Digits};
use crate::engine::ladder::Want;
use crate::engine::rules::{Effect, Statement};

/// Which groups give links: the cell, the houses, or both.
type Kinds = std::ops::Range<usize>;

/// Rating, complexity and rank, then the effect.
type Hint = ((usize, usize, usize), Effect);

fn on(candidate: Candidate) -> Statement {
    Statement { candidate, holds: true }
}

fn opposite(statement: Statement) -> Statement {
    Statement { holds: !statement.holds, ..statement }
}

/// The candidates of a cell, then those of its digit in the box, the row and the column.
fn groups(open: &Candidates, Candidate { cell, digit }: Candidate) -> Vec<Vec<Candidate>> {
    let in_cell = open.digits_in(cell).iter().map(|digit| Candidate::new(cell, digit)).collect();
    let places = cell.positions().map(|(house, _)| (open[digit] & house.cells()).iter());
    [in_cell]
        .into_iter()
        .chain(places.map(|cells| cells.map(|cell| Candidate::new(cell, digit)).collect()))
        .collect()
}

/// What a statement implies, each with the number of its group.
fn implied(open: &Candidates, from: Statement, kinds: Kinds) -> Vec<(Statement, usize)> {
    let mut found: Vec<(Statement, usize)> = Vec::new();
    let groups = groups(open, from.candidate);
    for kind in kinds.filter(|&kind| from.holds || groups[kind].len() == 2) {
        for &candidate in groups[kind].iter().filter(|&&other| other != from.candidate) {
            if found.iter().all(|(earlier, _)| earlier.candidate != candidate) {
                found.push((Statement { candidate, holds: !from.holds }, kind));
            }
        }
    }
    found
}

fn hint(base: usize, complexity: usize, rank: usize, effect: Effect) -> Hint {
    let terms = (0..20).map(|step| [4, 6][step % 2] << (step / 2));
    ((base + terms.filter(|&term| complexity > term + 2).count(), complexity, rank), effect)
}

fn concluding(statement: Statement) -> Effect {
    if statement.holds {
        Effect::Place(statement.candidate)
    } else {
        Effect::Remove(Candidates::from_iter([statement.candidate]))
    }
}

/// Every path of the breadth-first search from `start`, in order. A false statement ends a new path
/// each time that it is derived, and a true one only the first time, or when it closes a cycle.
fn paths(open: &Candidates, start: Statement, weak: &Kinds, strong: &Kinds) -> Vec<Vec<Statement>> {
    let (mut paths, mut seen, mut next) = (vec![vec![start]], HashSet::from([start]), 0);
    while let Some(path) = paths.get(next).cloned() {
        next += 1;
        let last = path[path.len() - 1];
        if path.len() > 1 && last == start {
            continue;
        }
        for (statement, _) in
            implied(open, last, if last.holds { weak.clone() } else { strong.clone() })
        {
            let is_new =
                if statement.holds { seen.insert(statement) } else { !path.contains(&statement) };
            if is_new || (statement.holds && statement == start) {
                paths.push([&path[..], &[statement]].concat());
            }
        }
    }
    paths
}

fn cycle_removals(open: &Candidates, cycle: &[Statement]) -> Candidates {
    let sees = |target: Candidate, holds: bool| {
        cycle.iter().any(|node| {
            node.holds == holds
                && node.candidate.digit == target.digit
                && node.candidate.cell.sees(target.cell)
        })
    };
    let outside = |cell: Cell| cycle.iter().all(|node| node.candidate.cell != cell);
    open.iter()
        .filter(|&target| outside(target.cell) && sees(target, true) && sees(target, false))
        .collect()
}

fn loops(open: &Candidates) -> Vec<Hint> {
    let mut hints = Vec::new();
    for (rank, weak, strong, cycle, chain) in
        [(2, 1..4, 1..4, 65, Some(66)), (3, 0..4, 0..1, 65, None), (4, 0..4, 0..4, 70, Some(70))]
    {
        for start in open.iter().map(on) {
            for path in paths(open, start, &weak, &strong)
                .iter()
                .filter(|path| path.len() > 4 && path.ends_with(&[start]))
            {
                let removals = cycle_removals(open, path);
                hints.extend(
                    (!removals.is_empty())
                        .then(|| hint(cycle, path.len() - 1, rank, Effect::Remove(removals))),
                );
            }
            for (base, start) in
                chain.into_iter().flat_map(|base| [(base, start), (base, opposite(start))])
            {
                let path = paths(open, start, &weak, &strong)
                    .into_iter()
                    .find(|path| path.ends_with(&[opposite(start)]));
                hints.extend(
                    path.map(|path| hint(base, path.len(), rank, concluding(opposite(start)))),
                );
            }
        }
    }
    hints
}

/// The statements of a run in order, each with all that it rests on, and the complexity of its clash.
struct Run {
    nodes: Vec<(Statement, HashSet<Statement>)>,
    clash: Option<usize>,
}

impl Run {
    fn new(open: &Candidates, start: Statement, base: usize) -> Self {
        let mut run = Self { nodes: vec![(start, HashSet::from([start]))], clash: None };
        let (mut working, mut waiting) = (*open, VecDeque::from([start]));
        while let Some(from) =
            waiting.remove(waiting.iter().position(|node| node.holds).unwrap_or(0))
        {
            for (statement, kind) in implied(&working, from, usize::from(base == NISHIO)..4) {
                let mut parents = vec![from];
                if statement.holds {
                    let gone = groups(open, from.candidate)
                        .swap_remove(kind)
                        .into_iter()
                        .filter(|&other| !working.contains(other));
                    parents.extend(gone.map(|candidate| opposite(on(candidate))));
                }
                let inherited = parents.iter().flat_map(|&parent| run.ancestors(parent).unwrap());
                let ancestors: HashSet<_> = inherited.copied().chain([statement]).collect();
                if let Some(other) = run.ancestors(opposite(statement)) {
                    return Self { clash: Some(ancestors.len() + other.len()), ..run };
                }
                if run.ancestors(statement).is_none() {
                    run.nodes.push((statement, ancestors));
                    waiting.push_back(statement);
                }
            }
            if !from.holds && base != MULTIPLE {
                working[from.candidate.digit].remove(from.candidate.cell);
            }
        }
        run
    }

    fn ancestors(&self, statement: Statement) -> Option<&HashSet<Statement>> {
        self.nodes.iter().find(|node| node.0 == statement).map(|node| &node.1)
    }
}

const NISHIO: usize = 75;
const MULTIPLE: usize = 80;
const DYNAMIC: usize = 85;

fn common(runs: &[&Run], base: usize, rank: usize) -> Vec<Hint> {
    let in_order = [true, false]
        .into_iter()
        .flat_map(|holds| runs[0].nodes.iter().filter(move |node| node.0.holds == holds));
    let complexity = |statement| {
        runs.iter().map(|run| Some(run.ancestors(statement)?.len())).sum::<Option<usize>>()
    };
    in_order
        .filter_map(|&(statement, _)| {
            Some(hint(base, complexity(statement)?, rank, concluding(statement)))
        })
        .collect()
}

fn from_runs(board: &Board, base: usize) -> Vec<Hint> {
    let open = board.all_candidates();
    let runs: std::collections::HashMap<_, _> =
        open.iter().map(|candidate| (candidate, Run::new(open, on(candidate), base))).collect();
    let of_group = |group: &[Candidate], rank| {
        common(&group.iter().map(|member| &runs[member]).collect::<Vec<_>>(), base, rank)
    };
    let mut hints = Vec::new();
    for cell in board.empty().iter().filter(|&cell| base != MULTIPLE || board.marks(cell).len() > 2)
    {
        let in_cell: Vec<_> =
            board.select(Digits::ALL, [cell].into_iter().collect()).iter().collect();
        for &candidate in &in_cell {
            let (yes, no) = (&runs[&candidate], Run::new(open, opposite(on(candidate)), base));
            for (run, conclusion) in [(yes, opposite(on(candidate))), (&no, on(candidate))]
                .into_iter()
                .filter(|_| base != MULTIPLE)
            {
                hints.extend(
                    run.clash.map(|complexity| hint(base, complexity, 7, concluding(conclusion))),
                );
            }
            if base == DYNAMIC && in_cell.len() > 2 {
                hints.extend(common(&[yes, &no], base, 1));
            }
            for region in groups(open, candidate)[1..]
                .iter()
                .filter(|region| base != NISHIO && region[0] == candidate)
            {
                hints.extend(of_group(region, 6));
            }
        }
        if base != NISHIO {
            hints.extend(of_group(&in_cell, 5));
        }
    }
    hints
}

/// The ratings and effects in the order of application, less those that remove the same as an earlier one.
fn in_order(board: &Board, mut hints: Vec<Hint>) -> Vec<(usize, Effect)> {
    hints.sort_by_key(|hint| hint.0);
    let mut seen = HashSet::new();
    hints.retain(|(_, effect)| {
        seen.insert(match *effect {
            Effect::Remove(removals) => removals,
            Effect::Place(Candidate { cell, digit }) => {
                board.select(Digits::ALL.without(digit), [cell].into_iter().collect())
            }
        })
    });
    hints.into_iter().map(|((rating, ..), effect)| (rating, effect)).collect()
}

fn assert_agree(key: &str, boards: Vec<Board>, plain: impl Fn(&Board) -> Vec<Hint>) {
    let mut compared = 0;
    for board in boards {
        let fast = hints(key, &board, Want::Each)
            .into_iter()
            .map(|(hint, rating)| (rating.0.into(), hint.effect));
        let expected = in_order(&board, plain(&board));
        compared += expected.len();
        assert_eq!(fast.collect::<Vec<_>>(), expected, "{key}: {board:?}");
    }
    assert!(compared > 0, "{key}");
}

#[test]
fn cycles_and_forcing_chains_agree_with_the_plain_search() {
    assert_agree("cycle", positions_needing(65, 40), |board| loops(board.all_candidates()));
}

#[test]
fn hints_from_runs_agree_with_the_plain_search() {
    for (key, base) in [("nishio", NISHIO), ("cell-chain", MULTIPLE), ("dynamic-chain", DYNAMIC)] {
        assert_agree(key, positions_needing(70, 12), |board| from_runs(board, base));
    }
}
