//! `query --chart`.

use super::two_puzzles;
use crate::report::{png_size, texts};

#[test]
fn a_chart_has_a_title_named_axes_and_a_legend() {
    let dir = two_puzzles();
    let sql = "SELECT outcome, steps, guesses FROM solves";
    for kind in ["bar", "line", "scatter"] {
        dir.run(&["query", sql, "--chart", kind, "--out", "c.svg", "--title", "<Mine>"])
            .success()
            .prints("");
        let texts = texts(&dir.read("c.svg"));
        for text in
            ["<Mine>", "outcome", "steps, guesses", "steps", "guesses", "deduced", "guessed"]
        {
            assert!(texts.iter().any(|found| found == text), "{kind} lacks {text}: {texts:?}");
        }
    }
    dir.run(&["query", sql, "--chart", "bar", "--out", "c.PNG"]).success();
    assert_eq!(png_size(&dir.path("c.PNG")).0, 2080);
}

#[test]
fn bars_are_as_long_as_their_values() {
    let dir = two_puzzles();
    let svg = dir
        .run(&["query", "VALUES ('a', 10), ('b', 30), ('c', 0)", "--chart=bar", "--out=-"])
        .success()
        .stdout;
    let widths: Vec<f64> = (svg.lines().filter(|line| line.contains("#0072B2")))
        .map(|rect| rect.split('"').nth(5).unwrap().parse().unwrap())
        .collect();
    assert!(matches!(widths[..], [a, b] if (b / a - 3.0).abs() < 0.03), "{widths:?}");
}

#[test]
fn awkward_results_are_drawn() {
    let dir = two_puzzles();
    for sql in [
        "SELECT 1, 2 WHERE 0",
        "SELECT 5",
        "SELECT NULL, NULL",
        "VALUES (0, 0), (0, 0)",
        "VALUES (1, -3), (2, NULL), (NULL, 4), (3, 1e999)",
        "VALUES (-1e308, 1e299), (1e308, -1e299), (1e-320, 1e-320), (0, 0)",
        "VALUES (1, 9223372036854775807), (2, 9223372036854775806)",
        "VALUES ('<a>&' || char(1, 65535), 1), (printf('%.999c', 'x'), 2), ('', 3)",
        "SELECT 'row ' || n, n % 7 FROM counter",
        "SELECT n % 5, n, 'series ' || n FROM counter",
    ] {
        for kind in ["bar", "line", "scatter"] {
            let svg = dir.run(&["query", sql, "--chart", kind, "--out", "-"]).success().stdout;
            assert!(!texts(&svg).is_empty() && !svg.contains("NaN"), "{kind}: {sql}");
        }
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_and_leaves_no_file() {
    let dir = two_puzzles();
    let chart = |sql, out| dir.run(&["query", sql, "--chart", "bar", "--out", out]);
    chart("SELECT id, grid FROM puzzles", "c.svg").exits(1).says("a column of numbers");
    chart("SELECT 1, 2", "c.gif").exits(2).says(".svg or .png");
    dir.run(&["query", "SELECT 1, 2", "--chart", "bar"]).exits(2).says("--out");
    assert!(!dir.path("c.svg").exists() && !dir.path("c.gif").exists());
}
