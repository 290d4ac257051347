//! Intervals and verdicts.
//!
//! The figures are SciPy 1.17's: `binomtest(k, n).proportion_ci(method="wilson")`, `quantile_test`'s
//! `confidence_interval`, `spearmanr` and `mannwhitneyu`, with `brentq` for the bounds of the last.

use super::{between, chart, findings, has, report, section, words};
use crate::query::small_library;
use crate::sandbox::{NO_TIME, Sandbox, project_file};

fn opening(page: &str) -> String {
    words(between(page, "<div id=\"sources\">", "<p class=\"note\">")[0])
}

#[test]
fn shares_medians_correlations_and_the_verdict_have_scipys_intervals() {
    let dir = small_library();
    let page = report(&dir, &[]);
    let all = [
        opening(&page),
        findings(&page),
        section(&page, "rating-by-clues-and-effort"),
        section(&page, "agreement"),
    ];
    for part in [
        "b.csv is harder than a.txt: the chance that a puzzle of the first rates above one of the \
         second is 96.2% [89.3, 98.6], and the median ER is 6.7 against 3.2.",
        "a.txt|50|3.2 [2.6, 3.8]|6.0% [2.1, 16.2]|22.0% [12.8, 35.2]|64.0% [50.1, 75.9]|8.0% [3.2, 18.8]|",
        "b.csv|40|6.7 [6.2, 6.9]|0% [0.0, 8.8]|0% [0.0, 8.8]|15.0% [7.1, 29.1]|85.0% [70.9, 92.9]|",
        "with a median of 4.4 [3.6, 5.6]: 3.8% [1.3, 10.5] easy",
        "clues is −0.07 [−0.35, 0.21] within a.txt and 0.05 [−0.27, 0.35] within b.csv. With the \
         sources pooled, it is 0.19 [−0.04, 0.39].",
        "over 40 rated puzzles, the rank correlation of “Difficulty” is 0.81 [0.63, 0.90] with ER",
    ] {
        assert!(
            all.iter().any(|text| text.contains(part)),
            "{part} is not in {:#?}",
            all.map(|text| text.chars().take(900).collect::<String>())
        );
    }
    assert!(dir.read("site/tiers.csv").contains(",7.85,22.97\n"));
}

#[test]
fn timeouts_are_lower_bounds_and_never_turn_the_verdict_round() {
    let dir = Sandbox::new();
    // The sample is in order of rating.
    let sample = std::fs::read_to_string(project_file("data/sample.txt")).unwrap();
    let grids: Vec<_> = sample.lines().map(|line| &line[..81]).collect();
    dir.write("middling.txt", grids[40..70].join("\n"));
    dir.write("harder.txt", [&grids[..8], &grids[130..160]].concat().join("\n"));
    dir.run(&["import", "middling.txt", "harder.txt"]).success();
    dir.run(&["solve", "--rules", "se", "--where", "id <= 38"]).success();
    dir.run(&["solve", "--rules", "se", "--timeout", NO_TIME]);
    assert_eq!(dir.sql("SELECT count(*) FROM solves WHERE outcome = 'timeout'"), "30");

    let page = report(&dir, &["--by", "source"]);
    let opening = opening(&page);
    assert!(
        opening.starts_with("The data cannot tell") && opening.contains("allows for 30 ratings"),
        "{opening}"
    );
    assert!(
        opening.contains("harder.txt|38|≥ ") && opening.contains("|78.9% [63.7, 88.9]|"),
        "{opening}"
    );
    assert!(section(&page, "rating-distribution").contains("with a median of at least"));
    assert!(has(&chart(&dir, "rating-distribution"), "timed out"));
}
