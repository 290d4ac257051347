//! The stored reasons, held to what `explain` draws.

use serde_json::Value;

use super::solved;
use super::support::{imported, sample};
use crate::sandbox::{EASY, HARD};

/// What `explain` says of a puzzle's steps, as the lines of `reasons`, `reason_cells` and `reason_houses`.
fn explained(json: &str) -> [String; 3] {
    let walk: Value = serde_json::from_str(json).unwrap();
    let mut lines: [Vec<String>; 3] = Default::default();
    for step in walk["steps"].as_array().unwrap() {
        let (seq, list) = (&step["seq"], |key: &str| step[key].as_array().unwrap().iter());
        let digits: String = list("digits").map(Value::to_string).collect();
        lines[0].push(format!("{seq}|{}|{digits}", step["rule"]));
        lines[1].extend(
            list("cells").map(|c| format!("{seq}|{}|{}|{}", c["row"], c["col"], c["role"])),
        );
        lines[2].extend(
            list("houses").map(|h| format!("{seq}|{}|{}|{}", h["kind"], h["number"], h["role"])),
        );
    }
    lines.map(|lines| lines.join("\n").replace('"', ""))
}

#[test]
fn reasons_are_what_explain_gives_for_every_set() {
    let puzzles = sample(27);
    let dir = imported(&puzzles);
    for set in ["classic", "patterns", "se", "sukaku"] {
        dir.run(&["solve", "--rules", set]).success();
        for (puzzle, id) in puzzles.lines().zip(1..) {
            let json =
                dir.run(&["explain", puzzle, "--rules", set, "--format=json"]).success().stdout;
            let stored = [
                ("rule, digits", "reasons"),
                ("row, col, role", "reason_cells"),
                ("kind, number, role", "reason_houses"),
            ]
            .map(|(columns, view)| {
                dir.sql(&format!(
                    "SELECT seq, {columns} FROM {view} WHERE run = '{set}' AND puzzle_id = {id}
                     ORDER BY 1, 2, 3"
                ))
            });
            assert_eq!(stored, explained(&json), "{set} on {puzzle}");
        }
    }
    assert_eq!(dir.sql("SELECT count(*) FROM reasons"), dir.sql("SELECT count(*) FROM steps"));
    let variants = "SELECT DISTINCT variant FROM reasons WHERE rule = 'hidden-single' ORDER BY 1";
    assert_eq!(dir.sql(variants), "box\ncolumn\nrow");
    let lengths =
        "SELECT rule, count(*) = count(length), coalesce(min(length) >= 3, 0) FROM reasons
        WHERE rule IN ('forcing-chain', 'naked-single') GROUP BY 1";
    assert_eq!(dir.sql(lengths), "forcing-chain|1|1\nnaked-single|0|0");
    dir.run(&["verify"]).success();
}

#[test]
fn a_bottleneck_is_the_first_hardest_step_on_the_path_even_without_stored_steps() {
    let dir = solved(&sample(16), &[]);
    dir.run(&["solve", "--rules", "se"]).success();
    let from_steps = dir.sql(
        "SELECT run, puzzle_id, (SELECT min(seq) FROM steps AS t
           WHERE (t.run, t.puzzle_id) = (s.run, s.puzzle_id)
             AND on_path AND rule = hardest_rule AND t.rating IS s.rating), hardest_rule
         FROM solves AS s ORDER BY 1, 2",
    );
    let bottlenecks = "SELECT * FROM bottlenecks ORDER BY 1, 2";
    assert_eq!(dir.sql(bottlenecks), from_steps);
    dir.run(&["solve", "--rules", "se", "--redo", "--record", "none"]).success();
    assert_eq!(dir.sql(bottlenecks), from_steps);
    assert_eq!(dir.sql("SELECT DISTINCT run FROM reasons"), "classic");
}

#[test]
fn a_query_on_one_rule_goes_from_the_rule_to_its_solves() {
    let dir = solved(&[EASY, HARD].join("\n"), &[]);
    for query in [
        "SELECT * FROM reasons WHERE rule = 'swordfish'",
        "SELECT digits, count(*) FROM reasons WHERE run = 'classic' AND rule = 'x-wing' GROUP BY 1",
        "SELECT kind, count(*) FROM reasons JOIN reason_houses USING (run, puzzle_id, seq)
         WHERE rule IN ('x-wing', 'swordfish') GROUP BY 1",
        "SELECT count(*) FROM reasons JOIN reason_cells USING (run, puzzle_id, seq)
         WHERE rule = 'swordfish'",
    ] {
        let plan = dir.sql(&format!("EXPLAIN QUERY PLAN {query}"));
        let (by_rule, steps) = (plan.find("SEARCH u USING PRIMARY KEY"), plan.find(" t "));
        assert!(by_rule.is_some() && by_rule < steps, "{plan}");
    }
}
