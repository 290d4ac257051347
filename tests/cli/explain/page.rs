//! The walkthrough page.

use super::{HARD_SOLUTION, json, text};
use crate::browser::{Browser, Theme};
use crate::sandbox::{EASY, HARD, Sandbox};

fn title(page: &str) -> &str {
    page.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0
}

#[test]
fn the_title_names_the_puzzle_and_says_whether_it_was_solved() {
    assert_eq!(
        title(&text(&[EASY, "--format=html"])),
        format!("Sudoku {EASY}, solved with classic")
    );
    let wrong = HARD.replacen('.', "1", 1);
    assert_eq!(title(&text(&[&wrong, "--format=html"])), format!("No solution: Sudoku {wrong}"));
    let dir = Sandbox::new();
    dir.write("a&b.txt", EASY);
    dir.run(&["import", "a&b.txt"]).success();
    for (subject, name) in [("a&b.txt", "a&amp;b.txt:1"), ("--id=1", "Puzzle 1")] {
        let page = dir.run(&["explain", subject, "--format=html"]).success().stdout;
        assert_eq!(title(&page), format!("{name}, solved with classic"));
        assert!(page.contains(EASY));
    }
}

/// What `drive.html` finds wrong with the page of a solve, at each size of screen.
fn drive(args: &[&str], sizes: &[&str]) -> Vec<String> {
    let dir = Sandbox::new();
    dir.write("solve.html", text(&[args, &["--format=html"]].concat()));
    dir.write("solve.js", format!("const sizes = {sizes:?}, solve = {};", json(args)));
    let [chromium, firefox] =
        Browser::ALL.map(|browser| dir.verdicts(browser, Theme::Light, include_str!("drive.html")));
    assert_eq!(chromium, firefox);
    firefox
}

#[test]
#[ignore = "needs chromium and firefox-esr"]
fn the_page_steps_through_proofs_on_a_desktop_and_on_a_phone_either_way_up() {
    let sizes = ["1280x800", "375x553", "553x375"];
    let verdict = |size| format!("{size}: 91 steps, 16 lines, no fault, {HARD_SOLUTION}");
    assert_eq!(drive(&[HARD, "--rules=se"], &sizes), sizes.map(verdict));
}

#[test]
#[ignore = "needs chromium and firefox-esr"]
fn the_page_shows_where_a_branch_fails_and_folds_it() {
    let verdicts = drive(&[&HARD.replacen('.', "1", 1), "--rules=extended"], &["844x390"]);
    assert_eq!(verdicts, ["844x390: 144 steps, 0 lines, no fault, folded"]);
}
