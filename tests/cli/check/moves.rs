//! Lists of moves.

use ninefold::{MoveVerdict, Outcome, Rule, RuleSet, Verdict, check_moves};
use serde_json::json;

use super::{jsonl, solution};
use crate::sandbox::{EASY, HARD, Sandbox, project_file};

type Triple = [u8; 3];

fn sample(step: usize) -> Vec<String> {
    let text = std::fs::read_to_string(project_file("data/sample.txt")).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.step_by(step).map(|line| line[..81].to_owned()).collect()
}

/// The placements of a solve, each with the latest in the set of the rules used since the one before.
/// None if it guesses.
fn own_moves(puzzle: &str, rules: &RuleSet) -> Option<Vec<(Triple, Rule)>> {
    let solve = ninefold::solve(&puzzle.parse().unwrap(), rules);
    let rank = |rule: Rule| rules.rules().iter().position(|&own| own == rule);
    let (mut moves, mut latest) = (Vec::new(), None);
    for step in solve.steps.iter().filter(|_| solve.outcome == Outcome::Deduced) {
        latest = latest.max(rank(step.inference.rule()));
        if let Some(placed) = step.inference.placement() {
            let triple = [placed.cell.row(), placed.cell.column(), placed.digit.get()];
            moves.push((triple, rules.rules()[latest.take().unwrap()]));
        }
    }
    (!moves.is_empty()).then_some(moves)
}

fn triples(moves: &[(Triple, Rule)]) -> Vec<Triple> {
    moves.iter().map(|&(triple, _)| triple).collect()
}

/// The right digit of each empty cell, in reading order.
fn in_reading_order(puzzle: &str) -> Vec<Triple> {
    let cells = (0..81).zip(puzzle.bytes().zip(solution(puzzle).into_bytes()));
    let empty = cells.filter(|(_, (given, _))| *given == b'.');
    empty.map(|(index, (_, digit))| [index / 9 + 1, index % 9 + 1, digit - b'0']).collect()
}

#[test]
fn the_placements_of_our_own_solves_are_deduced_by_the_rules_that_they_used() {
    for (set, step) in [
        ("singles", 3),
        ("classic", 2),
        ("patterns", 3),
        ("advanced", 7),
        ("se", 11),
        ("singles,cell-chain,region-chain,dynamic-chain", 9),
    ] {
        let (rules, mut used) = (set.parse().unwrap(), std::collections::HashSet::new());
        for puzzle in sample(step) {
            let Some(moves) = own_moves(&puzzle, &rules) else { continue };
            let judged = check_moves(&puzzle, &json!(triples(&moves)).to_string(), &rules).unwrap();
            let found =
                judged.moves.iter().map(|it| ([it.row, it.col, it.digit], it.rule.unwrap()));
            assert_eq!(found.collect::<Vec<_>>(), moves, "{set}: {puzzle}");
            assert_eq!((judged.verdict, judged.guesses), (Verdict::Right, Some(0)));
            used.extend(moves.into_iter().map(|(_, rule)| rule));
        }
        assert!(used.len() >= rules.rules().len().min(7), "{set} used only {used:?}");
    }
}

#[test]
fn right_moves_in_any_order_are_never_faults_and_no_other_digit_is_placed_for_them() {
    let mut random = fastrand::Rng::with_seed(26);
    for (set, step) in [("classic", 9), ("advanced", 41), ("se", 67)] {
        for puzzle in sample(step) {
            let mut moves = in_reading_order(&puzzle);
            random.shuffle(&mut moves);
            let judged = check_moves(&puzzle, &json!(moves).to_string(), &set.parse().unwrap());
            let judged = judged.unwrap();
            assert_eq!((judged.verdict, judged.first_fault), (Verdict::Right, None));
            assert_eq!(judged.moves.last().unwrap().verdict, MoveVerdict::Deduced);
        }
    }
    // Singles solve the puzzle, but only its first singles can be placed first.
    let singles = "singles".parse().unwrap();
    let first = in_reading_order(EASY).into_iter().filter(|one| {
        check_moves(EASY, &json!([one]).to_string(), &singles).unwrap().guesses == Some(0)
    });
    let hints = Sandbox::new().run(&["hint", EASY, "--all", "--rules=singles"]).success().stdout;
    let hinted =
        |[row, col, digit]: &Triple| hints.contains(&format!("place {digit} in r{row}c{col}"));
    assert!(first.eq(in_reading_order(EASY).into_iter().filter(hinted)));
}

#[test]
fn a_planted_fault_of_each_kind_is_found_at_its_place() {
    let (rules, mut random) = (RuleSet::default(), fastrand::Rng::with_seed(4));
    let mut seen = [0; 2];
    for puzzle in sample(5) {
        let Some(own) = own_moves(&puzzle, &rules) else { continue };
        let at = random.usize(1..own.len());
        let ([row, col, right], needed) = own[at];
        let mut grid = puzzle.clone().into_bytes();
        for ([row, col, digit], _) in &own[..at] {
            grid[usize::from(row * 9 + col - 10)] = b'0' + digit;
        }
        let is_held = |digit: u8| {
            let sees = |r: u8, c: u8| {
                r + 1 == row || c + 1 == col || (r / 3, c / 3) == ((row - 1) / 3, (col - 1) / 3)
            };
            (0..81)
                .any(|cell: u8| grid[usize::from(cell)] == b'0' + digit && sees(cell / 9, cell % 9))
        };
        let others = (1..=9).filter(|&digit| digit != right).map(|digit| {
            let kind = if is_held(digit) { MoveVerdict::Illegal } else { MoveVerdict::Wrong };
            ([row, col, digit], kind, Some(needed))
        });
        for (fault, kind, needed) in others.chain([(own[at - 1].0, MoveVerdict::Illegal, None)]) {
            let mut moves = triples(&own);
            moves[at] = fault;
            let judged = check_moves(&puzzle, &json!(moves).to_string(), &rules).unwrap();
            assert_eq!((judged.first_fault, judged.needed), (Some(at as u8 + 1), needed));
            assert_eq!((judged.moves.len(), judged.moves[at].verdict), (at + 1, kind));
            let verdict = if needed.is_some() { Verdict::Wrong } else { Verdict::Incomplete };
            assert_eq!(judged.verdict, verdict);
            seen[usize::from(kind == MoveVerdict::Wrong)] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 10), "{seen:?}");
}

#[test]
fn moves_read_the_same_however_they_are_written() {
    let read = |text: &str| {
        let judged = check_moves(HARD, text, &RuleSet::default()).unwrap();
        let moves = judged.moves.iter().map(|it| [it.row, it.col, it.digit]);
        (judged.verdict != Verdict::Unreadable).then(|| moves.collect::<Vec<_>>())
    };
    for text in [
        "r1c1=7 r1c4=8",
        "1. R1C1 = 7, since r1c1<>3 and r2c2!=7.\n2. **r1c4** = `8`.",
        "[[1,1,7],[1,4,8]]",
        "[(1, 1, 7), (1, 4, 8)]",
        "1 1 7; 1 4 8",
        r#"["r1c1=7", "r1c4=8"]"#,
        r#"[{"row": 1, "col": 1, "digit": 7}, {"row": 1, "col": 4, "digit": 8}]"#,
    ] {
        assert_eq!(read(text), Some(vec![[1, 1, 7], [1, 4, 8]]), "{text}");
    }
    assert_eq!(read("[]"), Some(Vec::new()));
    for text in
        ["", "no idea", "r1c1=7 r0c3=8", "r1c1=78", "[[0,0,7]]", "[[1,1]]", "[1,1,7,1,4,8]", HARD]
    {
        assert_eq!(read(text), None, "{text}");
    }
}

#[test]
fn the_views_hold_each_move_and_other_rules_judge_afresh() {
    let (dir, se) = (Sandbox::new(), "se".parse().unwrap());
    let moves = triples(&own_moves(HARD, &se).unwrap());
    let games = [json!(moves), json!("r1c1=1 r1c4=8"), json!("r1c2=3")];
    dir.write("games.jsonl", jsonl(games.map(|moves| json!({"puzzle": HARD, "moves": moves}))));
    let attempts =
        "SELECT verdict, first_fault, guesses > 0, needed FROM attempts ORDER BY ordinal";
    dir.run(&["check", "games.jsonl", "--moves=moves"]).success();
    assert_eq!(dir.sql(attempts), "right||1|\nwrong|1|0|guess\nchanged-given|1|0|");
    let faults = r#"SELECT seq, "row", col, digit, verdict, rule FROM moves WHERE ordinal > 1"#;
    assert_eq!(dir.sql(faults), "1|1|1|1|wrong|\n1|1|2|3|illegal|");
    dir.run(&["check", "games.jsonl", "--moves=moves", "--rules=se"]).success().says("judged 3");
    let first = "SELECT count(*), sum(verdict = 'deduced'), sum(rule = 'nishio') > 0 FROM moves WHERE ordinal = 1";
    assert_eq!(dir.sql(first), format!("{0}|{0}|1", moves.len()));
    dir.run(&["verify"]).success();
}
