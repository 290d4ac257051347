//! The three scales, and pencil marks.

use std::fs::read_to_string;

use crate::corpora::assert_steps;
use crate::sandbox::{EASY, Sandbox, project_file, shared_file};

/// Checks `rate` against a table of puzzles with the reference's ER, EP and ED.
fn assert_ratings(path: &str, flags: &[&str]) {
    let table = read_to_string(path).unwrap();
    let args = [&["rate", "--format", r"%g\t%r\t%p\t%d", path], flags].concat();
    Sandbox::new().run(&args).success().prints(table.split_once('\n').unwrap().1);
}

/// Pencil marks with one solution and no filled cell, and their ratings on `se`.
fn sukaku() -> (String, String) {
    let table = read_to_string(project_file("tests/reference-marks-se.tsv")).unwrap();
    let (marks, ratings) = table.lines().last().unwrap().split_once('\t').unwrap();
    assert!(
        marks
            .as_bytes()
            .chunks(9)
            .all(|cell| cell.iter().filter(|&&mark| mark != b'.').count() > 1)
    );
    (marks.to_owned(), ratings.replace('\t', "/"))
}

#[test]
fn the_scales_differ_by_their_techniques() {
    let grouped =
        ".....6..9..4..7.5...69.147....6.3..1..71......35......2..3.4.8.8..2....7.......9.";
    let wing = "...6..3.7.....72...8......4.9.7.81..85..62......3....2..9......7.6...45......5...";
    let rate = |flags: &[&str]| {
        let args = [&["rate", "--format=%r"], flags].concat();
        Sandbox::new().run_with_input(&args, format!("{EASY}\n{grouped}\n{wing}\n"))
    };
    rate(&[]).success().prints("1.2\n4.2\n8.3\n");
    rate(&["--scale=sukaku"]).success().prints("1.2\n4.3\n7.5\n");
    assert!(rate(&["--scale=exchange"]).success().stdout.starts_with("1.2\n4.3\n8."));
    rate(&["--scale=sudoku"]).exits(2).says("se, sukaku, exchange");
}

#[test]
fn the_stored_steps_of_sukaku_are_those_of_the_reference() {
    assert_steps("sukaku", &project_file("tests/reference-steps-sukaku.txt"));
}

#[test]
fn pencil_marks_are_rated_as_the_reference_rates_them() {
    for scale in ["se", "sukaku"] {
        let path = project_file(&format!("tests/reference-marks-{scale}.tsv"));
        assert_ratings(&path, &["--scale", scale]);
    }
}

#[test]
fn a_sukaku_needs_its_marks_and_explain_agrees_on_it() {
    let (dir, (marks, ratings)) = (Sandbox::new(), sukaku());
    dir.run_with_input(&["rate", "--marks=ignore"], &marks)
        .exits(1)
        .prints("")
        .says("with its pencil marks it has one");
    let walk = dir.run(&["explain", &marks, "--rules", "se"]).success().stdout;
    assert!(walk.contains(&format!("ER/EP/ED is {ratings}")), "{walk}");
}

#[test]
fn marks_are_rated_only_with_exactly_one_solution() {
    let rate = |marks: String| Sandbox::new().run_with_input(&["rate", "--marks"], marks).exits(1);
    rate("123456789".repeat(81)).says("-:1: more than one solution");
    rate("12345678.".repeat(81)).says("-:1: no solution");
}

#[test]
#[ignore = "reads ../shared"]
fn every_rating_and_step_of_sukaku_and_of_marks_is_that_of_the_reference() {
    assert_ratings(&shared_file("ratings/sukaku.tsv"), &["--scale=sukaku"]);
    assert_ratings(&shared_file("ratings/marks-se.tsv"), &["--marks"]);
    assert_ratings(&shared_file("ratings/marks-sukaku.tsv"), &["--marks", "--scale=sukaku"]);
    assert_steps("sukaku", &shared_file("ratings/sukaku-steps.txt"));
}

#[test]
#[ignore = "reads ../shared"]
fn exchange_gives_the_banks_ratings_but_for_three_that_are_a_tenth_lower() {
    let path = shared_file("ratings/exchange.txt");
    let printed =
        Sandbox::new().run(&["rate", "--scale=exchange", "--format=%r", &path]).success().stdout;
    let tenths =
        |line: &str| line.rsplit(' ').next().unwrap().replace('.', "").parse::<i32>().unwrap();
    let bank = read_to_string(path).unwrap();
    let gaps: Vec<_> =
        bank.lines().zip(printed.lines()).map(|(bank, ours)| tenths(bank) - tenths(ours)).collect();
    assert_eq!(gaps.len(), 1488);
    assert_eq!(gaps.into_iter().filter(|&gap| gap != 0).collect::<Vec<_>>(), [1; 3]);
}
