//! `ninefold bank`, and the manual's jobs.

mod jobs;
mod keeping;

use crate::sandbox::{EASY, HARD, Ran, Sandbox, project_file};

const PLAN: &str = r#"name = "book"
seed = 3
symmetry = "rotate180"

[[level]]
name = "Gentle"
count = 6
clues = "36..40"
effort = "..7"

[[level]]
name = "Tough"
count = 4
rating = "2.6..4.2"
solvable = "classic"
"#;

const MEMBERS: &str =
    "SELECT position, key, level, label FROM members ORDER BY collection, position";

fn bank(dir: &Sandbox, plan: &str, flags: &[&str]) -> Ran {
    dir.write("plan.toml", plan);
    dir.run(&[&["bank", "plan.toml"], flags].concat())
}

/// How often effort falls from one member of a level to the next, among some members.
fn falls(dir: &Sandbox, condition: &str) -> String {
    dir.sql(&format!(
        "SELECT count(*) FROM (
           SELECT effort < lag(effort) OVER (PARTITION BY collection, level ORDER BY position) AS fell
           FROM members JOIN ratings USING (puzzle_id) WHERE {condition}) WHERE fell"
    ))
}

#[test]
fn a_plan_gives_the_same_rated_collection_on_any_number_of_threads() {
    let (dir, other) = (Sandbox::new(), Sandbox::new());
    let ran = bank(&dir, PLAN, &["--threads", "1"]).success();
    assert_eq!(ran.stderr, "added 10 puzzles; `book` holds 10\n");
    bank(&other, &format!("\u{feff}{}", PLAN.replace('\n', "\r\n")), &["--threads", "5"]).success();
    assert_eq!(dir.sql(MEMBERS), other.sql(MEMBERS));
    let levels = "SELECT level, min(position), max(position), min(label = position), min(iif(
        level = 'Gentle', clues BETWEEN 36 AND 40 AND effort <= 7, er BETWEEN 2.6 AND 4.2))
      FROM members JOIN ratings USING (puzzle_id) GROUP BY level";
    assert_eq!(dir.sql(levels), "Gentle|1|6|1|1\nTough|7|10|1|1");
    assert_eq!(falls(&dir, "1"), "0");
    dir.run(&["solve"]).success();
    assert_eq!(dir.sql("SELECT DISTINCT outcome FROM solves"), "deduced");
    dir.run(&["verify"]).success();
}

#[test]
fn a_plan_only_appends() {
    let dir = Sandbox::new();
    bank(&dir, PLAN, &[]).success();
    let before = dir.sql(MEMBERS);
    bank(&dir, PLAN, &[]).success().says("added 0 puzzles");
    let changed = PLAN.replace("count = 6", "count = 11").replace("count = 4", "count = 3");
    bank(&dir, &changed, &[]).success().says("\"Tough\" has 4 members, which stay");
    assert!(dir.sql(MEMBERS).starts_with(&before));
    assert_eq!(dir.sql("SELECT level, count(*) FROM members WHERE position > 10"), "Gentle|5");
    assert_eq!(falls(&dir, "position > 10"), "0");
    assert_eq!(dir.sql("SELECT count(*), min(complete) FROM sources"), "2|1");
}

#[test]
fn stored_puzzles_come_first_and_no_solution_grid_comes_twice() {
    let dir = Sandbox::new();
    // The third is the first with one more clue, and other digits.
    let solved = |puzzle| {
        let walk = dir.run(&["explain", puzzle, "--format", "json"]).success().stdout;
        serde_json::from_str::<serde_json::Value>(&walk).unwrap()["solution"].to_string()
    };
    let twin = format!("{}{}", &solved(EASY)[1..2], &EASY[1..]);
    let twin = twin.replace('1', "x").replace('2', "1").replace('x', "2");
    dir.write("three.txt", [EASY, HARD, &twin].join("\n"));
    dir.run(&["import", "three.txt"]).success();
    let plan = "name = 'a'\n[[level]]\nname = 'Singles'\ncount = 3\nsolvable = 'singles'";
    bank(&dir, plan, &[]).success();
    let stored = "SELECT count(*) FILTER (WHERE puzzle_id IN (1, 3)), sum(puzzle_id = 2), count(*)
                  FROM members JOIN ratings USING (puzzle_id)";
    assert_eq!(dir.sql(stored), "1|0|3");

    dir.write("old.txt", EASY);
    let plan = plan.replace("'a'", "'b'\nexclude = 'old.txt'");
    bank(&dir, &plan, &[]).success();
    assert_eq!(dir.sql(&format!("{stored} WHERE collection = 'b'")), "0|0|3");
    bank(&dir, &plan, &["--out", "old.txt"]).exits(1);
    assert_eq!(dir.read("old.txt"), EASY);
}

#[test]
fn our_own_exports_can_be_excluded() {
    let first = Sandbox::new();
    bank(&first, PLAN, &[]).success();
    let keys = first.sql("SELECT key FROM members");
    for name in ["old.html", "old.sqlite", "old.json", "old.csv"] {
        let dir = Sandbox::new();
        let path = dir.path(name);
        first.run(&["export", "--collection", "book", "--out", path.to_str().unwrap()]).success();
        bank(&dir, &format!("exclude = ['{name}']\n{PLAN}"), &[]).success();
        assert!(
            dir.sql("SELECT key FROM members").lines().all(|key| !keys.contains(key)),
            "{name}"
        );
        first.run(&["pick", "--exclude", path.to_str().unwrap()]).exits(1).says("not excluded");
    }
}

#[test]
fn a_level_takes_rules_and_a_scale() {
    let dir = Sandbox::new();
    let plan = "name = 'a'\ncount = 2
        [[level]]\nname = 'Needs'\nneeds = 'x-wing'
        [[level]]\nname = 'Uses'\nuses = ['pointing', 'naked-pair']
        [[level]]\nname = 'Hardest'\nhardest = 'hidden-pair'\nclues = 30
        [[level]]\nname = 'Scale'\nscale = 'sukaku'\nrating = 4.1";
    bank(&dir, plan, &[]).success();
    dir.run(&["solve"]).success();
    dir.run(&["measure", "--run", "classic"]).success();
    for (level, flags) in [
        ("Needs", "--needs x-wing"),
        ("Uses", "--uses pointing --uses naked-pair --run classic"),
        ("Hardest", "--hardest hidden-pair --clues 30 --run classic"),
        ("Scale", "--scale sukaku --rating 4.1"),
    ] {
        let condition = format!("level = '{level}'");
        let mut args = vec!["export", "--collection", "a", "--where", &condition];
        args.extend(flags.split(' '));
        assert_eq!(dir.run(&args).success().stdout.lines().count(), 2, "{level}");
    }
}

#[test]
fn a_killed_run_ends_as_an_unbroken_one_would() {
    let (dir, unbroken) = (Sandbox::new(), Sandbox::new());
    // The levels overlap, so each could take the other's puzzles.
    let plan = "name = 'a'\nclues = '30..36'
        [[level]]\nname = 'One'\ncount = 20\n[[level]]\nname = 'Two'\ncount = 1500";
    bank(&unbroken, plan, &[]).success();
    dir.write("plan.toml", plan);
    let mut child = dir.command(&["bank", "plan.toml", "--threads", "1"]).spawn().unwrap();
    while !dir.run(&["query", "SELECT grid FROM puzzles WHERE id = 21"]).stdout.contains('.') {}
    child.kill().unwrap();
    child.wait().unwrap();
    bank(&dir, plan, &[]).success();
    assert_eq!(dir.sql(MEMBERS), unbroken.sql(MEMBERS));
    assert_eq!(dir.sql("SELECT count(*) FROM ratings"), "1520");
}

#[test]
fn a_dry_run_changes_nothing() {
    let dir = Sandbox::new();
    bank(&dir, PLAN, &["--dry-run"]).success().says("would add 10 puzzles");
    assert!(!dir.path("puzzles.db").exists());
    bank(&dir, PLAN, &[]).success();
    let before = std::fs::read(dir.path("puzzles.db")).unwrap();
    let ran = bank(&dir, &PLAN.replace("count = 6", "count = 900"), &["--dry-run"]).success();
    let gentle: Vec<_> =
        ran.stdout.lines().find(|row| row.contains("Gentle")).unwrap().split_whitespace().collect();
    assert_eq!(gentle[..5], ["Gentle", "900", "6", "0", "894"]);
    assert_eq!(std::fs::read(dir.path("puzzles.db")).unwrap(), before);
}

#[test]
fn a_shortfall_names_the_level_and_leaves_the_collection() {
    let dir = Sandbox::new();
    // The first try stores the other levels, so that the timeout can only strike the last.
    for (wish, flags, end) in [
        (
            "clues = '70..75'\ntier = 'medium'\neffort = '..2'",
            &[][..],
            "50 searches came nowhere near",
        ),
        ("rating = 11.9", &["--timeout", "0.2"], "no more in 0.2 s"),
    ] {
        let plan = format!("{PLAN}\n[[level]]\nname = 'Cruel'\ncount = 2\n{wish}");
        let ran = bank(&dir, &plan, flags).exits(1).says(end);
        ran.says("plan.toml:17: the level \"Cruel\" falls short").says("found 0 of 2 puzzles");
        let stored = "SELECT count(*), (SELECT count(*) FROM collections) FROM puzzles";
        assert_eq!(dir.sql(stored), "10|0");
    }
}

#[test]
fn a_level_that_is_no_harder_gets_a_warning() {
    let dir = Sandbox::new();
    let again = format!("{PLAN}\n[[level]]\nname = 'Again'\ncount = 6\nclues = '36..40'");
    let warning =
        "plan.toml:17: warning: the level \"Again\" is little or no harder than \"Tough\"";
    bank(&dir, &again, &["--dry-run"]).success().says(warning);
    bank(&dir, &again, &[]).success().says(warning);
    let calendar = "name = 'c'\n[calendar]\nfrom = 2027-01-01\nto = 2027-06-30
        [[level]]\nname = 'Week'\nweekdays = ['mon', 'tue', 'wed', 'thu', 'fri']\nclues = '34..40'
        [[level]]\nname = 'End'\nweekdays = ['Saturday', 'SUN']\nclues = '26..34'";
    bank(&dir, calendar, &[]).success().says("\"End\" is no harder than \"Week\" in some weeks");
}

#[test]
fn a_faulty_plan_is_refused_with_its_line() {
    let dir = Sandbox::new();
    let dated = |rest: &str| format!("name = 'a'\n[calendar]\nfrom = 2028-02-01\n{rest}");
    let level = "[[level]]\nname = 'L'\nweekdays";
    for (plan, cause) in [
        (PLAN.replace("effort", "efort"), ":9: unknown key `efort`; did you mean `effort`?"),
        (
            PLAN.replace("[[level]]", "[[levels]]"),
            ":5: unknown key `levels`; did you mean `level`?",
        ),
        (PLAN.replace("\"36..40\"", "36..40"), "a range needs quotes"),
        (PLAN.replace("36..40", "40..36"), ":8: clues: 40 is above 36"),
        (PLAN.replace("\"36..40\"", "true"), ":8: clues: expected text or a number"),
        (PLAN.replace("rotate180", "round"), ":3: symmetry: expected none, rotate180"),
        (PLAN.replace("count = 4", "count = -4"), ":13: count: expected a whole number"),
        (PLAN.replace("count = 4", "count = 999995"), ":11: a plan has at most 1,000,000"),
        (PLAN.replace("count = 4", ""), ":11: a level needs `count`"),
        (
            PLAN.replace("count = 4", "weekdays = 'mon'"),
            ":13: weekdays: the plan has no [calendar]",
        ),
        (PLAN.replace("Tough", "Gentle"), ":11: two levels are called \"Gentle\""),
        (PLAN.replace("2.6..4.2", "7.."), ":11: the level \"Tough\": impossible request: a puzzle"),
        (PLAN.replace("classic", "clasic"), ":15: solvable: unknown rule or set `clasic`"),
        (PLAN.replace("name = \"book\"", ""), ":1: a plan needs `name`"),
        (format!("exclude = ['gone']\n{PLAN}"), "cannot exclude `gone`"),
        ("name = 'a'".into(), "a plan needs a [[level]]"),
        (dated("to = '2029-02-29'"), ":4: to: there is no day 2029-02-29"),
        (dated("to = 2027-01-01"), ":2: the calendar ends on 2027-01-01, before 2028-02-01"),
        (
            dated(&format!("to = 2028-02-03\n{level} = 'fri'")),
            "no date of the calendar has a level",
        ),
        (
            dated(&format!("to = 2028-02-03\n{level} = 'tue'\ndates = 2028-03-01")),
            ":8: dates: 2028-03-01 is not in the calendar",
        ),
        (format!("reuse = 'yes'\n{PLAN}"), ":1: reuse: expected true or false"),
        (
            dated(&format!("to = 2028-02-29\n{level} = ['mon', 'mon']")),
            "monday has a level already",
        ),
    ] {
        bank(&dir, &plan, &[]).exits(1).prints("").says(cause);
    }
    bank(&dir, PLAN, &["--out", "plan.toml", "--dry-run"]).exits(2);
    dir.run(&["bank", &project_file("no-such.toml")]).exits(1).says("cannot read");
    assert!(!dir.path("puzzles.db").exists());
}

#[test]
fn collections_are_listed_renamed_deleted_and_outlive_their_sources() {
    let dir = Sandbox::new();
    bank(&dir, PLAN, &[]).success();
    let (members, export) = (dir.sql(MEMBERS), ["export", "--collection", "book"]);
    let grids = dir.run(&export).success().stdout;
    dir.run(&["merge", "puzzles.db", "--db", "merged.db"]).success();
    dir.run(&["sources", "--delete", "generated-book/Gentle"]).success();
    dir.run(&export).success().prints(&grids);
    assert_eq!(dir.sql_on("merged.db", MEMBERS), members);
    bank(&dir, &PLAN.replace("count = 6", "count = 7"), &[]).success().says("added 1 puzzle");

    dir.run(&["pick", "-n", "2", "--save", "pair", "--reuse"]).success();
    dir.run(&["collections", "--rename", "pair", "book"]).exits(1).says("`book` already");
    dir.run(&["collections", "--rename", "book", "it's"]).success();
    dir.run(&["collections", "--delete", "pairs"]).exits(1).says("did you mean `pair`?");
    dir.run(&["collections", "--delete", "pair"]).success().says("its puzzles stay");
    let listed = dir.run(&["collections"]).success().stdout;
    let row: Vec<_> = listed.lines().last().unwrap().split_whitespace().collect();
    assert_eq!(row[..3], ["it's", "11", "2"]);
    assert!(dir.run(&["export", "--collection", "it's"]).success().stdout.starts_with(&grids));
}
