//! `ninefold verify`.

use crate::sandbox::{EASY, HARD};
use crate::solve::support::{imported, sample, tamper};

/// The first row of `step_rows` whose kind meets a condition.
fn step(condition: &str) -> String {
    format!(
        "id = (SELECT min(t.id) FROM step_rows AS t JOIN kind_rows AS k ON k.id = kind_id WHERE {condition})"
    )
}

/// Changes the stored reason of the first pointing step.
fn reason(change: &str) -> String {
    format!(
        "UPDATE reason_rows SET {change} WHERE step_id = (
           SELECT min(step_id) FROM reason_rows JOIN rule_rows ON id = rule_id WHERE key = 'pointing')"
    )
}

#[test]
fn every_rule_set_passes() {
    let dir = imported(&sample(10));
    dir.run(&["verify"]).success().says("32 puzzles, 0 solves");
    for rules in ["singles", "patterns", "advanced", "singles,what-if", "se", "sukaku"] {
        dir.run(&["solve", "--rules", rules]).success();
    }
    dir.run(&["solve", "--record", "none"]).success();
    dir.run(&["verify"]).success().prints("").says("is sound: checked 32 puzzles, 224 solves");
}

#[test]
fn one_altered_row_is_caught() {
    let dir = imported(&(sample(40) + EASY + "\n" + HARD + "\n" + &HARD[..80]));
    // Steps and their kinds are numbered in the order in which the solves end.
    dir.run(&["solve", "--threads=1"]).success();
    dir.run(&["solve", "--threads=1", "--rules", "se"]).success();
    dir.run(&["solve", "--rules", "singles", "--record", "none"]).success();
    let other_digit = "candidates = substr(candidates, 1, 2) || (substr(candidates, 3, 1) % 9 + 1)";
    let hidden_single =
        "(SELECT min(id) FROM kind_rows WHERE rule = 'hidden-single' AND depth = 0)";
    let first_use =
        "(run_id, puzzle_id, rule_id) = (SELECT run_id, puzzle_id, rule_id FROM use_rows
        WHERE run_id = 3 LIMIT 1)";
    let [first, second] = [1, 2].map(|run| format!("run_id = {run} AND puzzle_id = 2"));
    for (change, complaint) in [
        (format!("UPDATE step_rows SET {other_digit} WHERE {}", step("depth = 0")), ": step 1 "),
        (format!("UPDATE step_rows SET {other_digit} WHERE {}", step("NOT on_path")), ": step "),
        (format!("UPDATE step_rows SET candidates = 'é1' WHERE {}", step("1")), "cannot be read"),
        (
            format!(
                "UPDATE step_rows SET candidates = candidates || '999' WHERE {}",
                step("rule = 'pointing'")
            ),
            "puzzle ",
        ),
        (
            format!(
                "UPDATE step_rows SET kind_id = {hidden_single} WHERE {}",
                step("rule = 'naked-single'")
            ),
            "puzzle ",
        ),
        (format!("DELETE FROM step_rows WHERE {}", step("1")), "steps are stored"),
        (
            "INSERT INTO step_rows (kind_id, candidates) VALUES (1, '111')".into(),
            "steps are stored",
        ),
        ("UPDATE kind_rows SET depth = 1 WHERE id = 1".into(), "its depth is wrong"),
        ("UPDATE kind_rows SET on_path = 0 WHERE id = 1".into(), "on_path is wrong"),
        (
            "UPDATE kind_rows SET rating = 1.1
             WHERE id = (SELECT min(id) FROM kind_rows WHERE rule = 'full-house')"
                .into(),
            "do not match their checksum",
        ),
        (format!("UPDATE solve_rows SET guesses = guesses + 1 WHERE {first}"), "puzzle 2"),
        (format!("UPDATE solve_rows SET outcome = 'timeout' WHERE {first}"), "unfinished"),
        (format!("UPDATE solve_rows SET hardest_rule = 'jellyfish' WHERE {first}"), "hardest_rule"),
        (format!("UPDATE solve_rows SET path_rules = '[]' WHERE {first}"), "solve_paths"),
        (format!("UPDATE solve_rows SET rating = 11.9 WHERE {second}"), "its rating"),
        (format!("DELETE FROM solve_rows WHERE {second}"), "no finished solve"),
        (format!("UPDATE use_rows SET uses = uses + 1 WHERE {first_use}"), "rule_uses"),
        (format!("UPDATE use_rows SET early_tenths = early_tenths + 4096 WHERE {first_use}"), "rule_phases"),
        ("UPDATE cost_rows SET tries = 1 WHERE run_id = 1 AND rule_id = 1".into(), "rule_costs"),
        ("UPDATE rating_rows SET er = 7.7 WHERE er = 7.6 AND puzzle_id = 10".into(), "ratings.er"),
        ("UPDATE rating_rows SET ed = 11 WHERE puzzle_id = 2".into(), "ratings.ed"),
        ("UPDATE rating_rows SET tier = 'easy' WHERE puzzle_id = 10".into(), "tier"),
        ("DELETE FROM rating_rows WHERE puzzle_id = 2".into(), "ratings is missing"),
        ("UPDATE puzzle_rows SET solution = grid WHERE id = 2".into(), "solution is wrong"),
        ("UPDATE puzzle_rows SET canonical = grid WHERE id = 2".into(), "canonical form"),
        ("UPDATE puzzle_rows SET clues = 80 WHERE id = 2".into(), "clues"),
        ("UPDATE puzzle_rows SET class_id = 1 WHERE id = 2".into(), "equivalent"),
        (
            "INSERT INTO puzzle_rows SELECT 99, clues, symmetry, id, fingerprint, grid, solution, canonical
             FROM puzzle_rows WHERE id = 2"
                .into(),
            "puzzle 99 repeats puzzle 2",
        ),
        (format!("UPDATE step_rows SET kind_id = 9999 WHERE {}", step("1")), "cannot be read"),
        ("UPDATE entries SET puzzle_id = 99 WHERE ordinal = 2".into(), "missing rows"),
        (reason("cells = substr(cells, 2)"), "its reason does not imply its effect"),
        (reason("digits = digits % 9 + 1"), "(pointing): its "),
        (reason("houses = ''"), "its reason does not imply its effect"),
        (
            "UPDATE kind_rows SET house = 'row', variant = 'row'
             WHERE id = (SELECT min(id) FROM kind_rows WHERE house = 'box')"
                .into(),
            "is no such single",
        ),
        (format!("UPDATE solve_rows SET bottleneck = 1 + bottleneck WHERE {second}"), "bottlenecks"),
        ("UPDATE use_rows SET last_seq = 99 WHERE first_seq = 1 AND run_id = 2 AND puzzle_id = 2".into(), "rule_uses"),
        ("INSERT INTO reason_rows VALUES (999999, 1, '1', '!', '', NULL)".into(), "belong to no step"),
        ("INSERT INTO use_rows VALUES (1, 99, 1, 0, 0, 0, 0, 0, 0, NULL)".into(), "does not add up"),
        ("UPDATE use_rows SET step_base = 1 WHERE first_seq = 1 AND run_id = 2 AND puzzle_id = 2".into(), "different steps"),
        ("DELETE FROM rejects".into(), "10 records instead of 11"),
        ("DELETE FROM counter WHERE n = 30".into(), "counter"),
    ] {
        std::fs::copy(dir.path("puzzles.db"), dir.path("altered.db")).unwrap();
        assert_eq!(tamper(&dir, "altered.db", &change), 1, "{change}");
        let ran = dir.run(&["verify", "--db", "altered.db"]);
        assert!(ran.code == Some(1) && ran.stderr.contains(complaint), "{change}: {ran:#?}");
    }
}
