//! Reports that compare sources and runs.

use super::{CHARTS, between, chart, findings, has, report, section, texts, words};
use crate::query::{csv_rows, rows, small_library};
use crate::sandbox::{EASY, HARD, NO_TIME, Sandbox};

#[test]
fn the_page_opens_with_a_row_for_each_source_and_too_few_puzzles_give_no_verdict() {
    let dir = Sandbox::new();
    let folder = "a-long-folder-name/".repeat(8);
    std::fs::create_dir_all(dir.path(&folder)).unwrap();
    dir.write(&format!("{folder}mixed.txt"), format!("{EASY}\n{HARD}\n{HARD}\n"));
    dir.write("easy.txt", EASY);
    dir.run(&["analyze", &format!("{folder}mixed.txt"), "easy.txt"]).success();
    let page = report(&dir, &[]);
    let opening = words(between(&page, "<div id=\"sources\">", "</table>")[0]);
    assert!(opening.starts_with("The data cannot tell whether mixed.txt is harder than easy.txt"));
    let (half, none) = ("50.0% [9.5, 90.5]", "0% [0.0, 65.8]");
    for part in [
        "the median ER is 4.4 against 1.2",
        &format!("mixed.txt|2|4.4 |{half}|{none}|{none}|{half}|{half}|"),
    ] {
        assert!(opening.contains(part), "{opening}");
    }
    assert!(has(&chart(&dir, "coverage"), "mixed.txt (n = 2)"));
    assert!(section(&page, "coverage").contains(
        "“classic” on easy.txt solves 100% [20.7, 100.0] of 1 puzzle with no guess; adding"
    ));
}

#[test]
fn a_puzzle_that_two_sources_share_counts_once_in_a_charts_totals() {
    let dir = Sandbox::new();
    dir.write("a.txt", format!("{EASY}\n{HARD}\n"));
    dir.write("b.txt", format!("{HARD}\n{EASY}\n"));
    dir.run(&["import", "a.txt", "b.txt"]).success();
    dir.run(&["solve", "--rules", "se", "--where", "id = 1"]).success();
    dir.run(&["solve", "--rules", "se", "--timeout", NO_TIME]).success();
    let words_of = |query| {
        let svg = dir.run(&["query", query, "--chart", "--series=source", "--out=-"]).success();
        texts(&svg.stdout).join(" ")
    };
    let coverage = words_of("coverage");
    assert!(coverage.contains("se (n = 2; 1 of them timed out)"), "{coverage}");
    assert!(coverage.contains("unsolved: 1 solve of"), "{coverage}");
    assert!(!words_of("rating-distribution").contains("leaves out"));
}

#[test]
fn by_source_splits_every_chart_and_its_csv_as_the_parameter_does() {
    let dir = small_library();
    report(&dir, &["--by", "source"]);
    let names = CHARTS.iter().map(|(name, ..)| *name).chain([
        "pattern-digits",
        "pattern-houses",
        "chain-lengths",
    ]);
    for name in names.clone() {
        let texts = chart(&dir, name).join(" ");
        assert!(
            texts.contains("a.txt") && texts.contains("b.csv") && texts.contains("n = "),
            "{name}"
        );
    }
    for name in names.filter(|&name| name != "coverage").chain(["tiers", "slowest"]) {
        let csv = dir.read(&format!("site/{name}.csv"));
        assert!(csv.starts_with("source,"), "{name}");
        let expected = ["a.txt", "b.csv"].into_iter().flat_map(|source| {
            let rows = rows(&dir, &[name, "--param", &format!("source={source}")]);
            rows.lines().map(|row| format!("{source}|{row}")).collect::<Vec<_>>()
        });
        assert_eq!(csv_rows(&csv), expected.collect::<Vec<_>>().join("\n"), "{name}");
    }
    assert_eq!(csv_rows(&dir.read("site/coverage.csv")), rows(&dir, &["coverage"]));
}

#[test]
fn a_run_on_a_selection_changes_nothing_of_the_others_and_is_compared_apart() {
    let dir = small_library();
    let opening = |page: &str| between(page, "<div id=\"sources\">", "</table>")[0].to_owned();
    let before = (opening(&report(&dir, &[])), dir.read("site/rule-frequency.csv"));
    dir.run(&["solve", "--rules", "advanced", "--hardest", "guess"]).success();
    let page = report(&dir, &[]);
    assert_eq!(opening(&page), before.0);
    assert!(dir.read("site/rule-frequency.csv").ends_with(before.1.split_once('\n').unwrap().1));

    let tried = dir.sql("SELECT count(*) FROM solves WHERE run = 'advanced'");
    assert!(
        findings(&page)
            .contains(&format!("Of the {tried} that it has tried so far, the run “advanced”"))
    );
    for name in
        ["rule-frequency", "coverage", "timing", "rule-cost", "rules-together", "rule-phases"]
    {
        let texts = chart(&dir, name);
        assert!(
            has(&texts, "classic (n = 80)") && has(&texts, &format!("advanced (n = {tried})")),
            "{name}"
        );
    }
    let compared = section(&page, "run-comparison");
    let first = compared
        .split_once(&format!("Of the {tried} puzzles that both have tried, “advanced”"))
        .unwrap()
        .1;
    assert!(first.split_once(" and ").unwrap().1.starts_with("“classic” 0% ["), "{compared}");
}

#[test]
fn rules_are_looked_up_in_the_run_that_is_shown() {
    let dir = small_library();
    let exported = dir
        .run(&["export", "--run", "se", "--uses", "hidden-pair", "--format", "lines"])
        .success()
        .stdout;
    let page = report(&dir, &["--run", "se", "--uses", "hidden-pair"]);
    assert!(
        findings(&page)
            .starts_with(&format!("This report covers {} puzzles", exported.lines().count()))
    );
}

#[test]
fn a_tie_names_all_that_lead() {
    let dir = small_library();
    let pair = dir.sql(
        "SELECT 'id IN (' || group_concat(id) || ')' FROM (SELECT min(puzzle_id) AS id FROM solves
         WHERE run = 'classic' AND hardest_rule IN ('pointing', 'naked-pair') GROUP BY hardest_rule)",
    );
    let page = report(&dir, &["--run", "classic", "--source", "a.txt", "--where", &pair]);
    assert!(page.contains("adding pointing (tied with naked-pair) gains the most, 50.0%"));
}

#[test]
fn no_file_has_a_path_or_a_users_name_and_an_edited_file_counts_once() {
    let dir = Sandbox::new();
    let files = [
        "home/alice/bank.txt",
        "home/bob/bank.txt",
        "home/alice/daily/2024/set.txt",
        "home/alice/daily/2025/set.txt",
    ];
    let sample = std::fs::read_to_string(crate::sandbox::project_file("data/sample.txt")).unwrap();
    let grids: Vec<_> = sample.lines().map(|line| &line[..81]).collect();
    let (database, paths) = (dir.path("home/alice/my.db"), files.map(|file| dir.path(file)));
    let (database, paths) =
        (database.to_str().unwrap(), paths.each_ref().map(|path| path.to_str().unwrap()));
    for (index, file) in files.iter().enumerate() {
        std::fs::create_dir_all(dir.path(file).parent().unwrap()).unwrap();
        dir.write(file, grids[3 * index..3 * index + 3].join("\n"));
    }
    dir.run(&[&["import", "--db", database], &paths[..]].concat()).success();
    dir.write(files[3], [grids[9], grids[20]].join("\n"));
    dir.run(&["import", "--db", database, paths[3]]).success();
    dir.run(&["solve", "--db", database, "--rules", "se"]).success();

    for flags in [&["--by", "source"][..], &["--source", paths[0], "--source", paths[2]], &[]] {
        dir.run(&[&["report", "--db", database, "--out", "site"], flags].concat()).success();
        for file in crate::query::files(&dir, "site").iter().filter(|file| *file != "walkthroughs")
        {
            let text =
                String::from_utf8_lossy(&std::fs::read(dir.path("site").join(file)).unwrap())
                    .into_owned();
            assert!(
                file.ends_with(".png") || !text.contains("alice") && !text.contains("home/"),
                "{file}"
            );
        }
    }
    let names: Vec<_> =
        csv_rows(&dir.read("site/source-copies.csv")).lines().map(str::to_owned).collect();
    let expected =
        ["1|bank.txt (#1)|3", "2|bank.txt (#2)|3", "3|2024/set.txt|3", "5|2025/set.txt|2"];
    assert_eq!(names, expected.map(|start| format!("{start}|0|0|0")));
    let findings = findings(&dir.read("site/index.html"));
    assert!(
        findings
            .starts_with("This report covers 11 puzzles from 4 sources. It leaves out 1 source"),
        "{findings}"
    );
    let rated = ["--db", database, "tiers"];
    let counts = rows(&dir, &rated)
        .lines()
        .map(|row| row.split('|').nth(1).unwrap().parse::<u32>().unwrap())
        .sum::<u32>();
    assert_eq!(counts, 11);
}
