//! The five jobs of `docs/plans.md`, run as the page gives them.

use std::collections::HashSet;
use std::fs::{copy, read, read_dir, read_to_string};

use serde_json::Value;

use super::falls;
use crate::generate::{HEART, pattern};
use crate::sandbox::{Ran, Sandbox, project_file};

/// Runs the commands under a heading, in a folder that has the plans. None of them may warn.
fn job(heading: &str) -> (Sandbox, Vec<Ran>) {
    let dir = Sandbox::new();
    for plan in read_dir(project_file("docs/plans")).unwrap().map(Result::unwrap) {
        copy(plan.path(), dir.path(plan.file_name())).unwrap();
    }
    let page = read_to_string(project_file("docs/plans.md")).unwrap();
    let section =
        page.split("\n#").find(|part| part.starts_with(&format!("## {heading}"))).unwrap();
    let run = |line: &str| {
        let words = line.split('"').enumerate().flat_map(|(index, part)| match index % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        });
        let ran = dir.run(&words.collect::<Vec<_>>()).success();
        assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
        ran
    };
    let runs = section.lines().filter_map(|line| line.strip_prefix("ninefold ")).map(run).collect();
    (dir, runs)
}

#[test]
fn a_paperback_and_a_second_volume() {
    let (dir, runs) = job("A paperback");
    assert!(runs[1].stderr.contains("200 puzzles") && runs[1].stderr.contains("pages"));
    assert!(read(dir.path("volume-2.pdf")).unwrap().starts_with(b"%PDF"));
    let sizes = "SELECT count(*), count(DISTINCT puzzle_id), count(DISTINCT level) FROM members";
    assert_eq!(dir.sql(sizes), "400|400|5");
    let book = "SELECT effort FROM members JOIN ratings USING (puzzle_id)
                WHERE collection = 'volume-2' ORDER BY position";
    assert!(dir.sql(book).lines().map(|effort| effort.parse::<f64>().unwrap()).is_sorted());
    let masks: Vec<_> = dir.sql("SELECT grid FROM puzzles").lines().map(pattern).collect();
    assert!(masks.iter().all(|mask| mask.chars().eq(mask.chars().rev())));
    dir.run(&["measure", "solution-class"]).success();
    assert_eq!(dir.sql("SELECT count(DISTINCT solution_class) FROM measures"), "400");
}

#[test]
fn a_year_of_dailies_and_then_a_leap_year_begins() {
    let (dir, _) = job("A year of dailies");
    assert_eq!(read_dir(dir.path("daily")).unwrap().count(), 365);
    assert!(dir.read("daily/2027-02-28.svg").contains("<svg"));
    assert_eq!(dir.read("dailies.csv").lines().count(), 366);
    dir.write("dailies.toml", dir.read("dailies.toml").replace("2027-12-31", "2028-03-05"));
    dir.run(&["bank", "dailies.toml"]).success().says("added 65 puzzles");
    let dated =
        "SELECT count(*) FROM members WHERE label = date('2026-12-31', position || ' days')";
    assert_eq!(dir.sql(dated), "430");
    let weeks = "SELECT count(*), sum(monday = least AND saturday = most) FROM (
        SELECT min(effort) AS least, max(effort) AS most,
          max(effort) FILTER (WHERE strftime('%w', label) = '1') AS monday,
          max(effort) FILTER (WHERE strftime('%w', label) = '6') AS saturday
        FROM members JOIN ratings USING (puzzle_id)
        GROUP BY date(label, 'weekday 0') HAVING count(*) = 7)";
    assert_eq!(dir.sql(weeks), "61|61");
}

#[test]
fn a_holiday_puzzle() {
    let (dir, _) = job("A holiday puzzle");
    let heart =
        dir.sql("SELECT grid FROM members JOIN puzzles ON id = puzzle_id WHERE position = 1");
    assert_eq!(pattern(&heart), HEART);
    assert!(read(dir.path("holiday-2.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn an_apps_bank_and_a_thousand_more() {
    let (dir, _) = job("An app's bank");
    let load = |name| serde_json::from_str::<Vec<Value>>(&dir.read(name)).unwrap();
    let old = load("app.json");
    assert_eq!(old.len(), 5000);
    assert!(old.iter().all(|puzzle| puzzle["er"].is_number() && puzzle["effort"].is_number()));
    let more = dir.read("app.toml").replacen("1000", "1500", 2);
    dir.write("app.toml", more);
    dir.run(&["bank", "app.toml", "--out", "app.json"]).success().says("added 1,000 puzzles");
    let new = load("app.json");
    assert_eq!(new[..5000], old);
    assert_eq!(new.iter().map(|puzzle| &puzzle["key"]).collect::<HashSet<_>>().len(), 6000);
    assert_eq!([falls(&dir, "position <= 5000"), falls(&dir, "position > 5000")], ["0", "0"]);
}

#[test]
fn a_trainer_and_a_hint_for_a_mistake() {
    let (dir, runs) = job("A trainer and hints");
    let positions: Vec<Value> =
        dir.read("trainer.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(positions.len(), 200);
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
    assert_eq!(positions[120]["rule"], "swordfish");
    assert!(runs[1].stdout.contains("r1c2"), "{}", runs[1].stdout);
}
