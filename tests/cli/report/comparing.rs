//! Reports that compare sources and runs.

use super::{CHARTS, between, chart, findings, has, report};
use crate::query::{csv_rows, rows, small_library};
use crate::sandbox::{EASY, HARD, Sandbox};

#[test]
fn the_page_opens_with_a_row_for_each_source_and_says_which_is_harder() {
    let dir = Sandbox::new();
    let folder = "a-long-folder-name/".repeat(8);
    std::fs::create_dir_all(dir.path(&folder)).unwrap();
    dir.write(&format!("{folder}mixed.txt"), format!("{EASY}\n{HARD}\n{HARD}\n"));
    dir.write("easy.txt", EASY);
    dir.run(&["analyze", &format!("{folder}mixed.txt"), "easy.txt"]).success();
    let page = report(&dir, &[]);
    let opening = between(&page, "<div id=\"sources\">", "</table>")[0];
    assert!(
        opening.contains("mixed.txt is harder than easy.txt: the median ER is 4.4 against 1.2")
    );
    let cells: Vec<_> = between(opening, "<td", "</td>")
        .iter()
        .map(|cell| cell.split_once('>').unwrap().1)
        .collect();
    assert_eq!(cells[..8], ["mixed.txt", "2", "4.4", "50.0%", "0%", "0%", "50.0%", "50.0%"]);
    assert_eq!(cells[9..17], ["easy.txt", "1", "1.2", "100%", "0%", "0%", "0%", "0%"]);
    assert!(has(&chart(&dir, "coverage"), "mixed.txt (n = 2)"));
    assert!(page.contains("“classic” on easy.txt solves 100% of 1 puzzle with no guess; adding"));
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
fn runs_on_different_puzzles_are_compared_on_those_that_they_share() {
    let dir = small_library();
    dir.run(&["solve", "--name", "odd", "--where", "id % 2"]).success();
    let page = report(&dir, &["--run", "classic", "--run", "odd"]);
    assert!(findings(&page).contains("are compared on the 40 that they share"));
    for name in
        ["rule-frequency", "coverage", "timing", "rule-cost", "rules-together", "rule-phases"]
    {
        let texts = chart(&dir, name);
        assert!(
            has(&texts, "classic (n = 40)") && has(&texts, "odd (n = 40)"),
            "{name}: {texts:?}"
        );
    }
    let csv = dir.read("site/rule-frequency.csv");
    let of = |run| csv.lines().filter_map(|line| line.strip_prefix(run)).collect::<Vec<_>>();
    assert_eq!(of("classic,"), of("odd,"));
    assert!(has(&chart(&dir, "rating-distribution"), "By rating (n = 80)"));

    dir.run(&["solve", "--name", "second", "--where", "id = 2"]).success();
    let page = report(&dir, &["--run", "second", "--run", "odd"]);
    assert!(findings(&page).contains("No puzzle is in every run"));
    assert!(has(&chart(&dir, "timing"), "second (n = 1)"));
}
