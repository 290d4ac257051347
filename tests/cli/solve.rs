//! `ninefold solve`.

mod reasons;
mod selection;
pub mod support;

use crate::sandbox::{EASY, HARD, NO_TIME, Sandbox, shared_file};
use support::{assert_holds, content, imported, listing, sample, tamper};

fn solved(puzzles: &str, args: &[&str]) -> Sandbox {
    let dir = imported(puzzles);
    dir.run(&[&["solve"], args].concat()).success();
    dir
}

#[test]
fn classic_deduces_what_it_can_and_guesses_the_rest() {
    let dir = imported(&[EASY, HARD].join("\n"));
    dir.run(&["solve"]).success().prints("").says("1 deduced, 1 guessed");
    assert_eq!(
        dir.sql(
            "SELECT run, outcome, hardest_rule = 'guess', rating, recorded, version FROM solves"
        ),
        "classic|deduced|0||1|V\nclassic|guessed|1||1|V".replace('V', env!("CARGO_PKG_VERSION"))
    );
    dir.run(&["solve"]).success().says("nothing left to solve");
    assert_eq!(listing(&dir), ["in.txt", "puzzles.db"]);
}

#[test]
fn the_effects_on_the_path_fill_the_grid_and_never_contradict_the_solution() {
    let dir = solved(&sample(4), &[]);
    let on_path = "FROM effects JOIN steps USING (run, puzzle_id, seq)
        JOIN puzzles ON id = puzzle_id WHERE on_path";
    let fits = "substr(solution, 9 * (row - 1) + col, 1) = CAST(digit AS TEXT)";
    assert_eq!(
        dir.sql(&format!("SELECT DISTINCT kind, {fits} {on_path} ORDER BY 1")),
        "place|1\nremove|0"
    );
    let placed = dir.sql(&format!("SELECT count(*) {on_path} AND kind = 'place' GROUP BY id"));
    assert_eq!(placed, dir.sql("SELECT 81 - clues FROM puzzles ORDER BY id"));
}

#[test]
fn the_rollups_are_what_sql_counts_from_the_steps() {
    let dir = solved(&sample(4), &[]);
    assert_ne!(dir.sql("SELECT count(*) FROM steps WHERE NOT on_path"), "0");
    for (rollup, from_steps) in [
        (
            "SELECT puzzle_id, rule, uses, path_uses FROM rule_uses ORDER BY 1, 2",
            "SELECT puzzle_id, rule, count(*), sum(on_path) FROM steps GROUP BY 1, 2",
        ),
        (
            "SELECT steps, steps, guesses, backtracks, guess_depth FROM solves ORDER BY puzzle_id",
            "SELECT count(*), max(seq), sum(rule = 'guess'), sum(rule = 'backtrack'), max(depth)
             FROM steps GROUP BY puzzle_id",
        ),
        (
            "SELECT path_steps, wasted_steps, json_array_length(path_rules) FROM solve_paths
             ORDER BY puzzle_id",
            "SELECT sum(on_path), sum(NOT on_path), count(DISTINCT iif(on_path, rule, NULL))
             FROM steps GROUP BY puzzle_id",
        ),
        (
            "SELECT rule, hits FROM rule_costs
             WHERE hits > 0 AND rule NOT IN ('guess', 'backtrack') ORDER BY 1",
            "SELECT rule, count(*) FROM steps WHERE rule NOT IN ('guess', 'backtrack') GROUP BY 1",
        ),
        (
            "SELECT rule, sum(tenth_1), sum(tenth_4), sum(tenth_10) FROM rule_phases GROUP BY 1",
            "SELECT rule, sum(tenth = 1), sum(tenth = 4), sum(tenth = 10) FROM (
               SELECT rule, 1 + 10 * (sum(places) OVER so_far - places) / (81 - clues) AS tenth
               FROM (SELECT puzzle_id, seq, max(kind = 'place') AS places FROM effects GROUP BY 1, 2)
               JOIN steps USING (puzzle_id, seq) JOIN puzzles ON id = puzzle_id WHERE on_path
               WINDOW so_far AS (PARTITION BY puzzle_id ORDER BY seq))
             GROUP BY 1",
        ),
    ] {
        assert_eq!(dir.sql(rollup), dir.sql(from_steps), "{rollup}");
    }
}

#[test]
fn one_thread_and_four_store_the_same_rows() {
    let [one, four] = ["1", "4"].map(|threads| {
        let dir = solved(&sample(5), &["--threads", threads]);
        dir.run(&["solve", "--rules", "se", "--threads", threads]).success();
        dir
    });
    assert_holds(&four, "puzzles.db", &content(&one, "puzzles.db"));
}

#[test]
fn a_solve_may_be_longer_than_any_before_it() {
    let dir = solved(&sample(16), &["--rules", "pointing"]);
    let longest: u32 = dir.sql("SELECT max(steps) FROM solves").parse().unwrap();
    assert!(longest > 729, "{longest}");
    assert_eq!(dir.sql("SELECT count(*) FROM steps"), dir.sql("SELECT sum(steps) FROM solves"));
    dir.run(&["verify"]).success();
}

#[test]
fn only_new_puzzles_are_solved() {
    let dir = solved(EASY, &[]);
    dir.run_with_input(&["import", "-"], HARD).success();
    dir.run(&["solve"]).success().says("classic: 1 puzzle in ");
    dir.run(&["verify"]).success().says("2 solves");
}

#[test]
fn record_none_keeps_the_counts_and_a_later_run_adds_the_steps() {
    let whole = solved(&sample(16), &[]);
    let dir = solved(&sample(16), &["--record", "none"]);
    assert_eq!(dir.sql("SELECT max(recorded), (SELECT count(*) FROM steps) FROM solves"), "0|0");
    assert_eq!(dir.sql("SELECT * FROM rule_uses"), whole.sql("SELECT * FROM rule_uses"));
    dir.run(&["solve", "--timeout", NO_TIME]).success();
    assert_eq!(dir.sql("SELECT count(*) FROM solves WHERE outcome = 'timeout'"), "0");
    dir.run(&["solve"]).success();
    dir.run(&["solve", "--record", "none"]).success().says("nothing left to solve");
    assert_holds(&dir, "puzzles.db", &content(&whole, "puzzles.db"));
}

#[test]
fn redo_replaces_the_solves() {
    let dir = solved(&sample(16), &[]);
    let before = content(&dir, "puzzles.db");
    dir.run(&["solve", "--redo", "--record", "none"]).success();
    assert_eq!(dir.sql("SELECT count(*) FROM steps"), "0");
    dir.run(&["solve", "--redo"]).success();
    assert_holds(&dir, "puzzles.db", &before);
    dir.run(&["verify"]).success();
}

#[test]
fn a_redo_keeps_a_solve_whose_successor_times_out_and_forgets_the_needs_of_the_others() {
    let dir = solved(&sample(64), &["--rules", "patterns"]);
    dir.run(&["measure", "--run", "patterns"]).success();
    let before = content(&dir, "puzzles.db");
    dir.run(&["solve", "--rules", "patterns", "--redo", "--timeout", NO_TIME]).success();
    assert_holds(&dir, "puzzles.db", &before);
    dir.run(&["solve", "--rules", "patterns"]).success().says("nothing left to solve");
    dir.run(&["solve", "--rules", "patterns", "--redo", "--where", "id > 1"]).success();
    assert_eq!(dir.sql("SELECT DISTINCT puzzle_id FROM sufficient"), "1");
    dir.run(&["verify"]).success();
}

#[test]
#[ignore = "needs ../shared"]
fn a_solve_with_too_many_steps_is_given_up_for_good() {
    let corpus = std::fs::read_to_string(shared_file("corpora/min17.txt")).unwrap();
    let dir = imported(corpus.lines().nth(9007).unwrap());
    let args = ["solve", "--rules", "x-wing", "--record", "none"];
    dir.run(&args).success().says("puzzle 1: warning: these rules need more than 250,000 steps");
    assert_eq!(dir.sql("SELECT outcome, steps FROM solves"), "timeout|0");
    dir.run(&args).success().says("nothing left to solve");
}

#[test]
fn each_scale_fills_scale_ratings_and_only_se_fills_ratings() {
    let dir = solved(HARD, &["--rules", "sukaku"]);
    let rated =
        || dir.sql("SELECT scale, (SELECT count(*) FROM ratings) FROM scale_ratings ORDER BY 1");
    assert_eq!(rated(), "sukaku|0");
    for scale in ["exchange", "se"] {
        dir.run(&["solve", "--rules", scale]).success();
    }
    assert_eq!(rated(), "exchange|1\nse|1\nsukaku|1");
    assert_eq!(
        dir.sql("SELECT scale, er FROM scale_ratings ORDER BY 1"),
        dir.sql("SELECT run, rating FROM solves ORDER BY 1")
    );
    dir.run(&["verify"]).success();
    for run in ["se", "sukaku"] {
        dir.run(&["runs", "--delete", run]).success();
    }
    assert_eq!(rated(), "exchange|0");
}

#[test]
fn the_rules_never_cost_more_than_the_solves_took() {
    let dir = solved(&sample(8), &["--threads", "64"]);
    dir.run(&["solve", "--rules", "se", "--threads", "64"]).success();
    let fits = "SELECT sum(micros) BETWEEN 1 AND (SELECT sum(micros) FROM solves WHERE run = c.run)
        FROM rule_costs AS c GROUP BY run";
    assert_eq!(dir.sql(fits), "1\n1");
}

#[test]
fn a_run_is_named_after_its_rules_and_keeps_them() {
    let dir = solved(EASY, &["--rules", "Singles,Y-Wing"]);
    dir.run(&["solve", "--rules", "singles", "--without", "naked-single"]).success();
    dir.run(&["solve", "--rules", "singles", "--name", "mine"]).success();
    assert_eq!(
        dir.sql("SELECT name, rules FROM runs ORDER BY name"),
        "mine|naked-single,hidden-single\n\
         singles without naked-single|hidden-single\n\
         singles,xy-wing|naked-single,hidden-single,xy-wing"
    );
    dir.run(&["solve", "--name", "mine", "--redo"]).exits(1).says("exists with other rules");
    assert_eq!(dir.sql("SELECT count(*) FROM solves"), "3");
    dir.run(&["solve", "--rules", "x-wnig"]).exits(2).says("x-wing");
    dir.run(&["solve", "--rules", "se", "--without", "x-wing"]).exits(2);
}

#[test]
fn se_rates_every_step_and_puzzle() {
    let dir = solved(HARD, &["--rules", "se"]);
    assert_eq!(dir.sql("SELECT er, tier, effort > 0 FROM ratings"), "7.6|diabolical|1");
    assert_eq!(dir.sql("SELECT max(rating), count(*) - count(rating) FROM steps"), "7.6|0");
    let first_at_er =
        dir.sql("SELECT rule, rating FROM steps WHERE rating = 7.6 ORDER BY seq LIMIT 1");
    assert_eq!(dir.sql("SELECT hardest_rule, rating FROM solves"), first_at_er);
}

#[test]
fn a_timeout_is_stored_without_steps_and_tried_again_with_more_time() {
    let dir = solved(HARD, &["--rules", "se", "--timeout", NO_TIME]);
    assert_eq!(dir.sql("SELECT outcome, steps, recorded FROM solves"), "timeout|0|0");
    assert_eq!(dir.sql("SELECT puzzle_id FROM steps UNION SELECT puzzle_id FROM ratings"), "");
    dir.run(&["verify"]).success();
    dir.run(&["solve", "--rules", "se", "--timeout", NO_TIME]).success().says("nothing left");
    dir.run(&["solve", "--rules", "se", "--timeout", "600"]).success();
    assert_holds(&dir, "puzzles.db", &content(&solved(HARD, &["--rules", "se"]), "puzzles.db"));
}

#[test]
fn a_failure_is_recorded_for_its_puzzle_and_the_run_goes_on() {
    let dir = imported(&sample(64));
    tamper(&dir, "puzzles.db", "UPDATE puzzle_rows SET grid = 'smudge' WHERE id = 2");
    tamper(
        &dir,
        "puzzles.db",
        "UPDATE puzzle_rows SET grid = '11' || substr(grid, 3) WHERE id = 3",
    );
    for rules in ["classic", "se"] {
        dir.run(&["solve", "--rules", rules]).exits(1).says("puzzle 2: ").says("2 puzzles failed");
        let failed =
            format!("SELECT group_concat(outcome = 'error', '') FROM solves WHERE run = '{rules}'");
        assert_eq!(dir.sql(&failed), "01100");
    }
}

#[test]
fn solving_needs_a_database() {
    let dir = Sandbox::new();
    dir.run(&["solve"]).exits(1).says("no database at puzzles.db");
    assert!(listing(&dir).is_empty());
}

const BY_RUN_AND_PUZZLE: [&str; 10] = [
    "solves",
    "solve_paths",
    "steps",
    "effects",
    "rule_uses",
    "rule_phases",
    "reasons",
    "reason_cells",
    "reason_houses",
    "bottlenecks",
];

#[test]
fn a_lookup_by_run_and_puzzle_scans_nothing() {
    let dir = solved(EASY, &[]);
    for name in BY_RUN_AND_PUZZLE {
        let lookup = format!("SELECT * FROM {name} WHERE run = 'classic' AND puzzle_id = 1");
        let plan = dir.sql(&format!("EXPLAIN QUERY PLAN {lookup}"));
        assert!(!plan.contains("SCAN") && plan.contains("puzzle_id=?"), "{plan}");
    }
}

#[test]
#[ignore = "needs sqlite3"]
fn the_stock_shell_reads_every_name_alike() {
    let dir = solved(&[EASY, HARD].join("\n"), &["--rules", "se"]);
    let shell = |query: &str| {
        let mut shell = std::process::Command::new("sqlite3");
        crate::sandbox::Ran::from(shell.arg(dir.path("puzzles.db")).arg(query).output().unwrap())
    };
    let others = [
        "sources",
        "puzzles",
        "entries",
        "rules",
        "runs",
        "rule_costs",
        "scale_ratings",
        "ratings",
    ];
    for name in BY_RUN_AND_PUZZLE.into_iter().chain(others) {
        let query = format!("SELECT * FROM {name}");
        let (printed, expected) = (shell(&query).success().stdout, dir.sql(&query));
        let [mut printed, mut expected] =
            [&printed, &expected].map(|rows| Vec::from_iter(rows.lines()));
        printed.sort_unstable();
        expected.sort_unstable();
        assert_eq!(printed, expected, "{name}");
    }
}
