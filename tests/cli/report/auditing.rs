//! What a report says of the data set itself: its copies, its labels, and the attempts on it.

use super::{between, report, run_shown, section, unescaped};
use crate::query::csv_rows;
use crate::query::named::leaky_split;
use crate::sandbox::{Sandbox, project_file};

#[test]
fn several_sources_get_a_section_on_copies_overlap_and_faults() {
    let dir = leaky_split();
    let page = report(&dir, &[]);
    let audit = section(&page, "source-copies");
    for part in [
        "Among its 8 records, test.csv has 1 duplicate, 1 disguised copy and 1 faulty record (1 format).",
        "Among its 4 records, train.txt has 1 duplicate.",
        "Of the 7 sound records of test.csv, 3 (42.9%) can be found in train.txt: 1 as the same puzzle, \
         1 as a disguised copy and 1 as another puzzle with an equivalent solution.",
    ] {
        assert!(audit.contains(part), "{audit}");
    }
    let command = between(&page, "To list them: <code>", "</code>")[0];
    assert!(run_shown(&dir, &unescaped(command)).stdout.contains("same-solution"));
}

#[test]
fn labels_and_times_are_held_against_the_ratings_and_a_planted_slip_leads_the_list() {
    let dir = Sandbox::new();
    // The sample is in order of rating.
    let sample = std::fs::read_to_string(project_file("data/sample.txt")).unwrap();
    let grids: Vec<_> = sample.lines().step_by(5).take(30).map(|line| &line[..81]).collect();
    let row = |(index, grid): (usize, &&str)| {
        let like = if index == 1 { 29 } else { index };
        let level = ["Easy", "Medium", "Hard"][like / 10];
        format!("{},{grid},{level},{}:{:02},someone\n", index + 100, like + 2, index)
    };
    dir.write(
        "bank.csv",
        format!(
            "id,puzzle,Stufe,time,author\n{}",
            grids.iter().enumerate().map(row).collect::<String>()
        ),
    );
    dir.run(&["import", "bank.csv"]).success();
    dir.run(&["solve", "--rules", "se"]).success();
    let agreement = section(&report(&dir, &[]), "agreement");
    assert!(
        agreement.contains("“Stufe” is 0.")
            && agreement.contains("“time” is 0.")
            && !agreement.contains("“id”")
    );
    let medians = csv_rows(&dir.read("site/agreement.csv"));
    let labels: Vec<_> = medians
        .lines()
        .take(3)
        .map(|row| row.split('|').skip(2).take(2).collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(labels, ["easy 9", "medium 10", "hard 11"]);
    let slips = csv_rows(&dir.read("site/disagreements.csv"));
    for start in ["bank.csv|Stufe|3|2|hard|", "bank.csv|time|3|2|1,861|"] {
        let first = slips.lines().find(|row| row.starts_with(&start[..14])).unwrap();
        assert!(first.starts_with(start) && first.ends_with("|lower"), "{slips}");
    }
}

/// Two models play each puzzle's own solve. `careful` makes no slip, and `hasty` goes wrong at the
/// first move of every puzzle rated 2.5 or more.
#[test]
fn attempts_are_set_against_rating_and_rule_and_a_column_compares_models() {
    let dir = Sandbox::new();
    let sample = std::fs::read_to_string(project_file("data/sample.txt")).unwrap();
    let grids: Vec<_> = sample.lines().step_by(4).take(12).map(|line| &line[..81]).collect();
    dir.write("set.txt", grids.join("\n"));
    dir.run(&["import", "set.txt", "--db", "own.db"]).success();
    dir.run(&["solve", "--rules", "se", "--db", "own.db"]).success();
    let games = dir.sql_on(
        "own.db",
        "WITH placed AS (
           SELECT puzzle_id, seq, 'r' || \"row\" || 'c' || col || '=' AS cell, digit FROM effects WHERE kind = 'place'
         )
         SELECT grid || ',careful,' || group_concat(cell || digit, ' ' ORDER BY seq)
         FROM placed JOIN ratings USING (puzzle_id) GROUP BY puzzle_id
         UNION ALL
         SELECT grid || ',hasty,' || group_concat(cell || iif(er < 2.5, digit, digit % 9 + 1), ' ' ORDER BY seq)
         FROM placed JOIN ratings USING (puzzle_id) GROUP BY puzzle_id",
    );
    dir.write("games.csv", format!("puzzle,Model,played\n{games}\n"));
    dir.run(&["check", "games.csv", "--moves", "played"]).success();
    let easy: u32 = dir.sql("SELECT count(*) FROM ratings WHERE er < 2.5").parse().unwrap();
    assert!((2..10).contains(&easy));

    let page = report(&dir, &[]);
    assert!(section(&page, "accuracy-by-rating").contains("games.csv is right in "));
    assert!(page.contains("ninefold check games.csv --moves played --rules classic\n"));

    let page = report(&dir, &["--by", "model"]);
    let accuracy = section(&page, "accuracy-by-rating");
    let hard = 12 - easy;
    for part in [
        "“careful” is right in 100% [75.8, 100.0] of 12 attempts".into(),
        format!("of {easy} attempts below ER 2.5, and 0% ["),
    ] {
        assert!(accuracy.contains(&part), "{accuracy}");
    }
    let total = |file: &str, model: &str, column: usize| -> u32 {
        let rows = csv_rows(&dir.read(&format!("site/{file}.csv")));
        let own = rows.lines().filter(|row| row.starts_with(&format!("||{model}|")));
        own.map(|row| row.split('|').nth(column).unwrap().parse::<u32>().unwrap()).sum()
    };
    assert_eq!(
        [total("accuracy-by-rule", "hasty", 5), total("accuracy-by-rule", "hasty", 6)],
        [12, easy]
    );
    assert_eq!([total("first-faults", "careful", 4), total("first-faults", "hasty", 4)], [0, hard]);
    let needed = dir.sql(
        "SELECT needed FROM attempts WHERE first_fault GROUP BY 1 ORDER BY count(*) DESC LIMIT 1",
    );
    let faults = section(&page, "first-faults");
    assert!(
        faults.contains(&format!("“hasty” goes wrong in {hard} lists")) && faults.contains(&needed),
        "{faults}"
    );
    dir.run(&["report", "--by", "modle"]).exits(2).says("Did you mean Model?");
}

#[test]
fn the_agreement_of_many_columns_keeps_to_the_most_panels() {
    let dir = Sandbox::new();
    let puzzles = crate::solve::support::sample(40) + &crate::solve::support::many(4);
    std::fs::create_dir(dir.path("in")).unwrap();
    for file in 2..8 {
        let row = |(n, puzzle)| format!("{puzzle},{},{},{}\n", n % file, n % 3, n % 4);
        let rows: String = (0..).zip(puzzles.lines()).map(row).collect();
        dir.write(&format!("in/{file}.csv"), format!("puzzle,stars,level,seconds\n{rows}"));
    }
    dir.run(&["import", "in"]).success();
    dir.run(&["solve", "--rules", "se", "--record", "none"]).success();
    dir.run(&["report", "--out", "site"]).success();
    assert!(super::chart(&dir, "agreement").join(" ").contains("the first 32 of 36 panels"));
}
