//! The jobs of `docs/plans.md`, run as the page gives them.

use std::collections::HashSet;
use std::fs::{copy, read, read_dir, read_to_string};

use serde_json::Value;

use super::falls;
use crate::generate::{HEART, pattern};
use crate::sandbox::{Ran, Sandbox, project_file};

/// A folder that has the plans.
fn with_plans() -> Sandbox {
    let dir = Sandbox::new();
    for plan in read_dir(project_file("docs/plans")).unwrap().map(Result::unwrap) {
        copy(plan.path(), dir.path(plan.file_name())).unwrap();
    }
    dir
}

/// Runs some of the commands under a heading. None of them may warn.
fn job(dir: &Sandbox, heading: &str, commands: std::ops::Range<usize>) -> Vec<Ran> {
    let pages = ["docs/plans.md", "docs/selection.md"]
        .map(|page| read_to_string(project_file(page)).unwrap())
        .concat();
    let section = pages
        .split("\n#")
        .find(|part| part.trim_start_matches(['#', ' ']).starts_with(heading))
        .unwrap();
    let run = |line: &str| {
        let words = line.split('"').enumerate().flat_map(|(index, part)| match index % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        });
        let ran = dir.run(&words.collect::<Vec<_>>()).success();
        assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
        ran
    };
    let lines: Vec<_> = section.lines().filter_map(|line| line.strip_prefix("ninefold ")).collect();
    lines[commands].iter().copied().map(run).collect()
}

#[test]
fn a_paperback_a_second_volume_and_a_reprint() {
    let dir = with_plans();
    let runs = job(&dir, "A paperback", 0..2);
    assert!(runs[1].stderr.contains("200 puzzles") && runs[1].stderr.contains("pages"));
    assert!(read(dir.path("volume-1.pdf")).unwrap().starts_with(b"%PDF"));
    let plan = dir.read("paperback.toml");
    dir.write("second.toml", plan.replace("volume-1", "volume-2"));
    dir.run(&["bank", "second.toml"]).success();
    job(&dir, "Replace a puzzle", 0..1);
    dir.write("paperback.toml", format!("exclude = [\"disliked.txt\"]\n{plan}"));
    assert!(job(&dir, "Replace a puzzle", 1..2)[0].stderr.contains("replaced 1;"));
    let before = dir.sql(super::MEMBERS);
    job(&dir, "Collections", 0..2);
    assert_eq!(dir.sql(super::MEMBERS), before);

    let sizes = "SELECT count(*), count(DISTINCT puzzle_id), count(DISTINCT level) FROM members";
    assert_eq!(dir.sql(sizes), "400|400|5");
    let book = "SELECT effort FROM members JOIN ratings USING (puzzle_id)
                WHERE collection = 'volume-2' ORDER BY position";
    assert!(dir.sql(book).lines().map(|effort| effort.parse::<f64>().unwrap()).is_sorted());
    let masks: Vec<_> = dir.sql("SELECT grid FROM puzzles").lines().map(pattern).collect();
    assert!(masks.iter().all(|mask| mask.chars().eq(mask.chars().rev())));
    dir.run(&["measure", "solution-class"]).success();
    assert_eq!(dir.sql("SELECT count(DISTINCT solution_class) FROM measures"), "401");
}

#[test]
fn a_newspapers_year_and_then_a_leap_year_begins() {
    let dir = with_plans();
    job(&dir, "A newspaper's year", 0..2);
    assert_eq!(read_dir(dir.path("daily")).unwrap().count(), 365 - 52);
    for name in ["01-04-Easy", "01-05-Easy", "12-25-Christmas"] {
        assert!(read(dir.path(format!("daily/2027-{name}.pdf"))).unwrap().starts_with(b"%PDF"));
    }
    dir.write("dailies.toml", dir.read("dailies.toml").replace("2027-12-31", "2028-03-04"));
    dir.run(&["bank", "dailies.toml"]).success().says("added 55 puzzles");
    assert_eq!(dir.sql("SELECT position FROM members WHERE label = '2028-02-29'"), "364");
    let weeks = "SELECT count(*), sum(monday = least AND saturday = most) FROM (
        SELECT min(effort) AS least, max(effort) AS most,
          max(effort) FILTER (WHERE strftime('%w', label) = '1') AS monday,
          max(effort) FILTER (WHERE strftime('%w', label) = '6') AS saturday
        FROM members JOIN ratings USING (puzzle_id) WHERE level <> 'Christmas'
        GROUP BY date(label, 'weekday 0') HAVING count(*) = 6)";
    assert_eq!(dir.sql(weeks), "60|60");
}

#[test]
fn a_holiday_puzzle() {
    let dir = with_plans();
    dir.run(&["bank", "holiday.toml"]).success();
    let heart =
        dir.sql("SELECT grid FROM members JOIN puzzles ON id = puzzle_id WHERE position = 1");
    assert_eq!(pattern(&heart), HEART);
}

#[test]
fn an_apps_bank_grows_and_gets_levels_from_its_players() {
    let dir = with_plans();
    // A hundredth of each count.
    dir.write("app.toml", dir.read("app.toml").replace("00\n", "\n"));
    job(&dir, "An app's bank", 0..2);
    assert_eq!(dir.sql_on("restored.db", super::MEMBERS), dir.sql(super::MEMBERS));
    let load = |name| serde_json::from_str::<Vec<Value>>(&dir.read(name)).unwrap();
    let old = load("app.json");
    assert!(old.iter().all(|puzzle| puzzle["er"].is_number() && puzzle["effort"].is_number()));
    dir.write("app.toml", dir.read("app.toml").replacen("10", "15", 2));
    dir.run(&["bank", "app.toml", "--out", "app.json"]).success().says("added 10 puzzles");
    let new = load("app.json");
    assert_eq!(new[..50], old);
    assert_eq!(new.iter().map(|puzzle| &puzzle["key"]).collect::<HashSet<_>>().len(), 60);
    assert_eq!([falls(&dir, "position <= 50"), falls(&dir, "position > 50")], ["0", "0"]);

    let times = dir.sql(
        "SELECT key || ',' || (900 - position * n) FROM members, (SELECT 1 AS n UNION SELECT 3)",
    );
    dir.write("times.csv", format!("key,seconds\n{times}"));
    job(&dir, "New levels from players' times", 0..2);
    let turned = "SELECT count(*) FROM members AS a JOIN members AS b USING (key)
        WHERE a.collection = 'app' AND b.collection = 'app-2' AND a.position + b.position = 61
          AND b.level = 'Level ' || ((b.position + 9) / 10)";
    assert_eq!(dir.sql(turned), "60");
}

#[test]
fn a_trainer() {
    let dir = Sandbox::new();
    job(&dir, "Positions", 0..1);
    let positions: Vec<Value> =
        dir.read("trainer.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(positions.len(), 100);
    for lesson in positions.chunks(20) {
        assert!(lesson.iter().all(|position| position["rule"] == lesson[0]["rule"]));
        let text = |key: &str| lesson[0][key].as_str().unwrap();
        let hint = |flags: &[&str]| {
            let args = [&["hint", text("candidates"), "--format", "json"], flags].concat();
            serde_json::from_str::<Value>(&dir.run(&args).success().stdout).unwrap()
        };
        assert_eq!(hint(&["--rules", text("rules")])[0]["rule"], text("rule"));
        assert_eq!(hint(&["--rules", text("rule"), "--all"]), lesson[0]["instances"]);
    }
    assert_eq!(positions[60]["rule"], "swordfish");
}
