//! `ninefold measure`.

use std::collections::BTreeSet;

use crate::sandbox::{EASY, HARD, NO_TIME, Sandbox};
use crate::solve::support::{imported, sample};

/// Needs one trial inside another.
const DEEP: &str =
    "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1";

fn ids(dir: &Sandbox, query: &str) -> BTreeSet<String> {
    dir.sql(query).lines().map(str::to_owned).collect()
}

#[test]
fn with_no_name_the_cheap_measures_are_filled_and_the_rest_when_named() {
    let dir = imported(&format!("{EASY}\n{HARD}\n"));
    dir.run(&["measure"]).success().says("and solution-class: measured 2 puzzles");
    let numbers = "SELECT te_depth, b, bxb, backdoor, minimal, automorphisms FROM measures";
    assert_eq!(dir.sql(numbers), "0||||1|1\n1||||1|1");
    let grids = "SELECT expanded = solution, expanded_class = solution_class
        FROM measures JOIN puzzles ON id = puzzle_id";
    assert_eq!(dir.sql(grids), "1|1\n0|0");
    dir.write("expanded.txt", dir.sql("SELECT expanded FROM measures WHERE puzzle_id = 2"));
    dir.run(&["import", "--db", "expanded.db", "expanded.txt"]).success();
    assert_eq!(
        dir.sql("SELECT expanded_class FROM measures WHERE puzzle_id = 2"),
        dir.sql_on("expanded.db", "SELECT canonical FROM puzzles")
    );

    dir.run(&["measure", "b,bxb,Backdoor"]).success().says("b, bxb and backdoor: measured 2");
    // The engine's tests confirm these two by brute force.
    assert_eq!(dir.sql(numbers), "0|0||0|1|1\n1|4||2|1|1");
    // A measure that is null for good is not computed again.
    dir.run(&["measure", "bxb,te_depth"]).success().says("nothing left to measure");
    dir.run(&["measure", "te-dept"]).exits(2).says("did you mean te-depth?");
}

#[test]
fn a_timeout_leaves_a_measure_unknown_and_a_selection_leaves_the_others() {
    let dir = imported(&format!("{EASY}\n{DEEP}\n"));
    dir.run(&["measure", "te-depth,minimal", "--where", "id = 2", "--timeout", NO_TIME])
        .success()
        .says("measured 0 puzzles; 1 ran out of time");
    assert_eq!(dir.sql("SELECT puzzle_id, te_depth, minimal FROM measures"), "2||1");
    dir.run(&["measure", "te-depth,minimal"]).success().says("measured 2 puzzles");
    assert_eq!(dir.sql("SELECT puzzle_id, te_depth, b FROM measures"), "1|0|\n2|2|");
}

#[test]
fn needs_are_what_runs_without_each_rule_and_family_give() {
    let dir = imported(&sample(8));
    let rules =
        "singles,pointing,claiming,naked-pair,hidden-pair,xy-wing,unique-rectangle,xy-chain";
    let deduced = |name: &str, args: &[&str]| {
        dir.run(&[&["solve", "--record", "none", "--name", name], args].concat()).success();
        ids(
            &dir,
            &format!("SELECT puzzle_id FROM solves WHERE run = '{name}' AND outcome = 'deduced'"),
        )
    };
    let all = deduced("all", &["--rules", rules]);
    dir.run(&["measure", "--run", "all"])
        .success()
        .says(&format!("measured {} puzzles", all.len()));
    assert_eq!(ids(&dir, "SELECT puzzle_id FROM sufficient"), all);
    assert_eq!(dir.sql("SELECT count(*) FROM measures"), "0");

    let used = "FROM rules WHERE key IN (SELECT rule FROM rule_uses) AND family <> 'guess'
        AND key NOT IN ('guess', 'backtrack')";
    for rule in ids(&dir, &format!("SELECT key {used}")) {
        let without = deduced(&rule, &["--rules", rules, "--without", &rule]);
        let needs = ids(&dir, &format!("SELECT puzzle_id FROM needs WHERE rule = '{rule}'"));
        assert_eq!(needs, &all - &without, "{rule}");
    }
    // Without singles a solve is all guesses, and deduces nothing.
    for family in ids(&dir, &format!("SELECT family {used}")) {
        let needs =
            ids(&dir, &format!("SELECT puzzle_id FROM family_needs WHERE family = '{family}'"));
        let name = format!("family:{family}");
        let is_placing = dir.sql("SELECT family FROM rules WHERE key = 'naked-single'") == family;
        let without = if is_placing {
            [].into()
        } else {
            deduced(&name, &["--rules", rules, "--without", &name])
        };
        assert_eq!(needs, &all - &without, "{family}");
    }
    assert_ne!(dir.sql("SELECT count(*) FROM needs WHERE rule NOT LIKE '%single'"), "0");
    dir.run(&["measure", "--run", "all"]).success().says("needs of all: nothing left");
}

#[test]
fn a_sufficient_set_deduces_its_puzzle_and_has_no_spare_rule() {
    let dir = imported(&sample(16));
    dir.run(&["solve", "--rules", "extended"]).success();
    dir.run(&["measure", "--run", "extended"]).success();
    let order = dir.sql("SELECT rules FROM runs");
    let sets = dir.sql(
        "SELECT grid, group_concat(rule) FROM sufficient JOIN puzzles ON id = puzzle_id GROUP BY id",
    );
    assert!(sets.lines().any(|line| line.matches(',').count() > 1));
    for (grid, set) in sets.lines().filter_map(|line| line.split_once('|')) {
        let set: Vec<_> =
            order.split(',').filter(|&key| set.split(',').any(|own| own == key)).collect();
        let deduces = |spared: &str| {
            let rest: Vec<_> = set.iter().copied().filter(|&key| key != spared).collect();
            let mut board: ninefold::Board = grid.parse().unwrap();
            if let Ok(rules) = rest.join(",").parse() {
                while ninefold::step(&mut board, &rules).is_some() {}
            }
            board.is_solved()
        };
        assert!(deduces("") && !set.iter().any(|spared| deduces(spared)), "{grid} {set:?}");
    }
}

#[test]
fn needs_are_refused_for_a_scale_and_for_a_run_that_is_not_there() {
    let dir = imported(EASY);
    dir.run(&["solve", "--rules", "se"]).success();
    dir.run(&["measure", "--run", "se"]).exits(2).says("cannot leave a rule out");
    dir.run(&["measure", "--run", "clasic"]).exits(1).says("there is no run `clasic`");
}
