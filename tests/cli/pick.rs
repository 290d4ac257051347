//! `ninefold pick`.

use std::collections::BTreeSet;

use crate::sandbox::{EASY, HARD, Ran, Sandbox, project_file};

/// The sample, solved with `classic` and then `se`.
fn bank() -> Sandbox {
    let dir = Sandbox::new();
    dir.run(&["import", &project_file("data/sample.txt")]).success();
    solve(&dir);
    dir
}

fn solve(dir: &Sandbox) {
    dir.run(&["solve"]).success();
    dir.run(&["solve", "--rules", "se", "--record", "none"]).success();
}

fn pick(dir: &Sandbox, flags: &str) -> Ran {
    dir.run(&[&["pick"], &flags.split_whitespace().collect::<Vec<_>>()[..]].concat())
}

/// The rated puzzles that meet a condition, as `pick` should print them.
fn graded(dir: &Sandbox, condition: &str) -> String {
    let grids =
        dir.sql(&format!("SELECT grid FROM ratings WHERE {condition} ORDER BY effort, puzzle_id"));
    assert!(!grids.is_empty(), "{condition}");
    grids + "\n"
}

/// The puzzle transposed, with its digits reversed.
fn disguise(puzzle: &str) -> String {
    let cells = (0..81).map(|cell| puzzle.as_bytes()[cell % 9 * 9 + cell / 9]);
    cells.map(|cell| char::from(if cell == b'.' { cell } else { b'1' + b'9' - cell })).collect()
}

#[test]
fn each_flag_selects_what_its_sql_would() {
    let dir = bank();
    let solved =
        |condition| format!("puzzle_id IN (SELECT puzzle_id FROM solves WHERE {condition})");
    let uses = |run, rule| {
        format!(
            "puzzle_id IN (SELECT puzzle_id FROM rule_uses
                           WHERE run = '{run}' AND rule = '{rule}' AND path_uses > 0)"
        )
    };
    for (flags, condition) in [
        ("", "1"),
        ("--tier easy,hard", "tier IN ('easy', 'hard')"),
        ("--rating 2.6..4.2", "er BETWEEN 2.6 AND 4.2"),
        ("--rating 7.2", "er = 7.2"),
        ("--effort ..9.5 --clues 24..25", "effort <= 9.5 AND clues IN (24, 25)"),
        ("--where ratings.er>2*ep --tier hard", "er > 2 * ep AND tier = 'hard'"),
        ("--where 0/**/OR(1)--note --tier easy", "er < 1.5"),
        ("--hardest x-wing", &solved("run = 'classic' AND hardest_rule = 'x-wing'")),
        ("--hardest guess", &solved("run = 'classic' AND outcome = 'guessed'")),
        ("--hardest Y-wing", &solved("run = 'se' AND hardest_rule = 'xy-wing'")),
        ("--uses x-wing", &uses("classic", "x-wing")),
        ("--uses x-wing --run se", &uses("se", "x-wing")),
        (
            "--uses x-wing --uses xy-wing",
            &[uses("se", "x-wing"), uses("se", "xy-wing")].join(" AND "),
        ),
    ] {
        pick(&dir, flags).success().prints(&graded(&dir, condition));
    }
}

#[test]
fn a_count_is_spread_over_effort_and_repeats_with_its_seed() {
    let dir = bank();
    let all = graded(&dir, "1");
    let picked = pick(&dir, "--count 10 --seed 3").success().stdout;
    let total = all.lines().count();
    assert_eq!(picked.lines().count(), 10);
    for (slice, grid) in picked.lines().enumerate() {
        let rank = all.lines().position(|other| other == grid).unwrap();
        assert!((slice * total / 10..(slice + 1) * total / 10).contains(&rank));
    }
    pick(&dir, "--count 10 --seed 3").prints(&picked);
    assert_ne!(pick(&dir, "--count 10 --seed 4").success().stdout, picked);

    let by_tier = pick(&dir, "--per-tier 2").success().stdout;
    let tier = |grid| dir.sql(&format!("SELECT tier FROM ratings WHERE grid = '{grid}'"));
    let tiers: Vec<_> = by_tier.lines().map(tier).collect();
    assert_eq!(tiers.join(" "), "easy easy medium medium hard hard diabolical diabolical");
}

#[test]
fn disguised_copies_are_never_picked_twice_or_past_an_exclusion() {
    let dir = Sandbox::new();
    dir.write("all.txt", [EASY, &disguise(EASY), HARD].join("\n"));
    dir.run(&["import", "all.txt"]).success();
    pick(&dir, "").success().prints(&format!("{EASY}\n{HARD}\n"));

    dir.write("used.txt", format!("{}\n{}\n", disguise(HARD), &HARD[..80]));
    pick(&dir, "--exclude used.txt").success().prints(&format!("{EASY}\n")).says("used.txt:2:");
    pick(&dir, "--exclude all.txt").exits(1).says("no puzzle that is not excluded matches");
    dir.write("notes.txt", "nothing here\n");
    pick(&dir, "--exclude notes.txt").exits(1).prints("").says("notes.txt has no puzzle");
    pick(&dir, "--exclude missing.txt").exits(1).prints("").says("missing.txt");
}

#[test]
fn sources_and_symmetries_select() {
    let dir = Sandbox::new();
    dir.write("plain.txt", EASY);
    dir.run(&["import", dir.path("plain.txt").to_str().unwrap()]).success();
    let generate = ["generate", "-n", "3", "--seed", "9", "--symmetry", "mirror"];
    let mirrored = dir.run(&generate).success().stdout;
    dir.run(&[&generate[..], &["--db", "puzzles.db"]].concat()).success();
    for flags in
        ["--symmetry mirror", "--symmetry flip,mirror", "--source generated-9", "--source 2"]
    {
        pick(&dir, flags).success().prints(&mirrored);
    }
    for flags in ["--symmetry none", "--source plain.txt"] {
        pick(&dir, flags).success().prints(&format!("{EASY}\n"));
    }
}

#[test]
fn too_few_matches_are_a_failure_that_leaves_no_file() {
    let dir = Sandbox::new();
    dir.write("two.txt", [HARD, EASY].join("\n"));
    dir.run(&["import", "two.txt"]).success();
    pick(&dir, "--tier easy").exits(1).says("`ninefold solve --rules se` rates them");
    solve(&dir);
    let ran = pick(&dir, "--count 5").exits(1).says("too few puzzles match: only 2 of the 5");
    ran.prints(&format!("{EASY}\n{HARD}\n"));
    pick(&dir, "--per-tier 1").exits(1).says("in the tier hard: only 0 of the 1");
    pick(&dir, "--count 5 --save few --out none.txt").exits(1).says("nothing was written or saved");
    assert_eq!(dir.sql("SELECT count(*) FROM collections"), "0");
    pick(&dir, "--clues 17 --out none.txt").exits(1).says("no puzzle matches");
    assert!(!dir.path("none.txt").exists());

    dir.run(&["generate", "--seed", "1", "--db", "puzzles.db"]).success();
    pick(&dir, "--rating 1..").success().says("left out 1 puzzle without a rating");
    assert!(!pick(&dir, "--rating 1.. --source 1").success().stderr.contains("left out"));
}

#[test]
fn paths_come_from_a_run_that_stored_them() {
    let dir = Sandbox::new();
    dir.write("one.txt", EASY);
    dir.run(&["import", "one.txt"]).success();
    solve(&dir);
    let line = pick(&dir, "--format jsonl --with-path --run classic").success().stdout;
    let record: serde_json::Value = serde_json::from_str(&line).unwrap();
    let steps = record["path"].as_array().unwrap();
    let cells: BTreeSet<_> = steps.iter().map(|step| step["place"].to_string()).collect();
    assert_eq!(cells.len(), EASY.matches('.').count());
    pick(&dir, "--format jsonl --with-path")
        .exits(1)
        .says("no stored steps in the run `se`")
        .says("`ninefold solve --rules se` stores them");
}

#[test]
fn mistakes_are_named() {
    let dir = Sandbox::new();
    pick(&dir, "").exits(1).says("no database");
    dir.write("one.txt", EASY);
    dir.run(&["import", "one.txt"]).success();
    dir.run(&["solve"]).success();
    for (flags, code, cause) in [
        ("--where efort>1", 2, "--where: no such column: efort"),
        ("--where 0)OR(1", 2, "--where: "),
        ("--where 1;DELETE/**/FROM/**/entries", 2, "--where: "),
        ("--where id=?", 2, "cannot take parameters"),
        ("--count 0", 2, "--count: expected a number above 0"),
        ("--count 1 --per-tier 1", 2, "cannot be used with"),
        ("--uses x-wnig", 2, "did you mean `x-wing`"),
        ("--uses skyscraper", 1, "no run has skyscraper"),
        ("--hardest nishio --run classic", 1, "the run `classic` does not have nishio"),
        ("--run other", 1, "there is no run `other`"),
        ("--source other.txt", 1, "there is no source `other.txt`"),
    ] {
        pick(&dir, flags).exits(code).prints("").says(cause);
    }
}

#[test]
fn a_saved_choice_keeps_its_order_and_is_not_picked_again() {
    let dir = Sandbox::new();
    dir.write("all.txt", [HARD, EASY, &disguise(EASY)].join("\n"));
    dir.run(&["import", "all.txt"]).success();
    solve(&dir);
    let both = format!("{EASY}\n{HARD}\n");
    pick(&dir, "--where id<3 --save both").success().prints(&both);
    dir.run(&["export", "--collection", "both"]).success().prints(&both);
    assert_eq!(dir.sql("SELECT position, puzzle_id, level, label FROM members"), "1|2||1\n2|1||2");
    pick(&dir, "--save both").exits(1).prints("").says("there is a collection `both` already");
    pick(&dir, "--unused").exits(1).says("no puzzle that is unused matches");
    pick(&dir, "--exclude both").exits(1).says("no puzzle that is not excluded matches");
    pick(&dir, "--collection bothe").exits(1).says("did you mean `both`?");
}

#[test]
fn saved_choices_share_nothing_and_a_failed_one_is_not_saved() {
    let dir = Sandbox::new();
    dir.run(&["generate", "-n", "12", "--seed", "1", "--db", "puzzles.db"]).success();
    pick(&dir, "-n 5 --save a --out a.pdf --title 数独").exits(1);
    pick(&dir, "-n 5 --save a --out a.pdf").success();
    pick(&dir, "-n 5 --save b").success();
    assert_eq!(dir.sql("SELECT count(DISTINCT puzzle_id) FROM members"), "10");
    pick(&dir, "-n 5 --save c").exits(1).says("only 2 of the 5").says("--reuse");
    pick(&dir, "-n 5 --save c --reuse").success();
    pick(&dir, "--reuse").exits(2).says("--reuse needs --save");
}

#[test]
fn another_puzzle_stands_in_for_one_whose_solution_grid_is_taken() {
    let dir = Sandbox::new();
    dir.write("easy.txt", EASY);
    dir.run(&["import", "easy.txt"]).success();
    let solution = dir.sql("SELECT solution FROM puzzles");
    let twins = [1, 2, 3].map(|more| format!("{}{}", &solution[..more], &EASY[more..]));
    let others = dir.run(&["generate", "-n", "4", "--seed", "1"]).success().stdout;
    dir.write("more.txt", format!("{}\n{others}", twins.join("\n")));
    dir.run(&["import", "more.txt"]).success();
    pick(&dir, "-n 4 --save a").success();
    assert_eq!(
        dir.sql("SELECT count(DISTINCT solution) FROM members JOIN puzzles ON id = puzzle_id"),
        "4"
    );
}

#[test]
fn needs_and_scales_select_once_they_are_known() {
    let dir = bank();
    pick(&dir, "--needs pointing").exits(1).says("`ninefold measure --run classic`");
    dir.run(&["measure", "--run", "classic"]).success();
    let needed = "puzzle_id IN (SELECT puzzle_id FROM needs WHERE rule = 'pointing')";
    pick(&dir, "--needs pointing").success().prints(&graded(&dir, needed));
    pick(&dir, "--needs pointing --run se").exits(1).says("only a run of listed rules");
    dir.write("late.txt", EASY.chars().rev().collect::<String>());
    dir.run(&["import", "late.txt"]).success();
    dir.run(&["solve"]).success();
    let said = |flags| dir.run(&["export", "--needs=pointing", flags]).success().stderr;
    assert!(said("--source=late.txt").contains("left out 1 puzzle whose needs are unknown"));
    assert!(!said("--source=1").contains("left out"));
    dir.run(&["sources", "--delete", "late.txt"]).success();

    pick(&dir, "--scale sukaku --tier hard").exits(1).says("`ninefold solve --rules sukaku`");
    dir.run(&["solve", "--rules", "sukaku", "--rating", "..7"]).success();
    let rated = "puzzle_id IN (SELECT puzzle_id FROM scale_ratings
                               WHERE scale = 'sukaku' AND er BETWEEN 4 AND 4.3)";
    pick(&dir, "--scale sukaku --rating 4..4.3").success().prints(&graded(&dir, rated));
}

#[test]
fn positions_come_from_stored_puzzles_before_new_ones() {
    let dir = Sandbox::new();
    pick(&dir, "--positions x-wing").exits(1).says("no database");
    dir.run(&["generate", "-n", "2", "--hardest", "x-wing", "--db", "puzzles.db"]).success();
    let ids = |flags| -> Vec<_> {
        let id =
            |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["puzzle_id"].is_i64();
        pick(&dir, flags).success().stdout.lines().map(id).collect()
    };
    assert_eq!(ids("--positions x-wing"), [true, true]);
    assert_eq!(ids("--positions x-wing -n 3"), [true, true, false]);
    assert_eq!(ids("--positions x-wing -n 1 --clues 33..35"), [false]);
    assert_eq!(ids("--positions unique-loop -n 1 --clues 33"), [false]);
    pick(&dir, "--positions x-wing -n 3 --source 1").exits(1).says("found 2 of 3 positions");
    let seeded = pick(&dir, "--positions pointing -n 5 --threads 1").success().stdout;
    pick(&dir, "--positions pointing -n 5 --threads 3").prints(&seeded);
    pick(&dir, "--positions x-wing --out x.csv").exits(2).says("--positions writes JSONL");
    pick(&dir, "--positions guess").exits(2).says("guess is not among the rules");
    assert_eq!(dir.sql("SELECT count(*) FROM puzzles"), "2");
}

#[test]
fn the_output_is_never_an_input() {
    let dir = Sandbox::new();
    dir.write("two.txt", [EASY, HARD].join("\n"));
    dir.write("used.txt", EASY);
    dir.run(&["import", "two.txt"]).success();
    for flags in ["", "--positions pointing"] {
        pick(&dir, &format!("{flags} --exclude used.txt --out ./used.txt"))
            .exits(1)
            .says("used.txt");
    }
    assert_eq!(dir.read("used.txt"), EASY);
    pick(&dir, "-n 1 --save a --out two.txt").exits(1).says("two.txt");
    assert_eq!(dir.read("two.txt"), [EASY, HARD].join("\n"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_an_endless_condition() {
    use std::io::{BufRead, BufReader};

    let dir = Sandbox::new();
    dir.write("one.txt", EASY);
    dir.run(&["import", "one.txt"]).success();
    // The fault in this file is told just before the condition is tried.
    dir.write("used.txt", [HARD, &HARD[..80]].join("\n"));
    let endless =
        "(WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n)";
    let args = ["pick", "--exclude", "used.txt", "--where", endless, "--out", "out.txt"];
    let mut child = dir.command(&args).spawn().unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines();
    said.next().unwrap().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(200));
    std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    assert!(said.last().unwrap().unwrap().contains("interrupted. Nothing was written"));
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&child.wait().unwrap()), Some(2));
    assert!(!dir.path("out.txt").exists());
}
