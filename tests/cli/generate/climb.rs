//! `ninefold generate` with a far rating, and with `--near`.

use std::collections::HashSet;

use super::assert_minimal;
use crate::sandbox::{Ran, Sandbox};

/// Of this project's making. It rates 9.4, and its pattern has a half turn.
const START: &str =
    "..5.....2.2..9..3.1..6..8......7..6....4.5....9..1......8..9..3.3..2..7.4.....1..";

/// With time enough for any machine.
fn generate(dir: &Sandbox, flags: &str) -> Ran {
    super::generate(dir, &format!("{flags} --timeout 600"))
}

fn rated(puzzles: &str, flags: &[&str]) -> Vec<String> {
    let ran = Sandbox::new().run_with_input(&[&["rate"], flags].concat(), puzzles).success();
    ran.stdout.lines().map(str::to_owned).collect()
}

fn ratings(puzzles: &str) -> Vec<f64> {
    rated(puzzles, &["--format=%r"]).iter().map(|er| er.parse().unwrap()).collect()
}

/// Checks that there are so many puzzles, and that no two have equivalent solution grids.
fn assert_unlike(puzzles: &str, count: usize) {
    let rows = rated(puzzles, &["--format=csv", "--measure=solution-class"]);
    let classes: HashSet<_> = rows[1..].iter().map(|row| row.rsplit(',').nth(1).unwrap()).collect();
    assert_eq!([rows.len() - 1, classes.len()], [count; 2]);
}

fn pattern(puzzle: &str) -> String {
    puzzle.replace(|c| c != '.', "X")
}

#[test]
fn a_far_rating_is_climbed_to_alike_on_any_number_of_threads() {
    let dir = Sandbox::new();
    let made = generate(&dir, "-n 2 --seed 1 --rating 9.5.. --threads 1").success().stdout;
    assert!(ratings(&made).iter().all(|&er| er >= 9.5), "{made}");
    assert_minimal(&made);
    assert_unlike(&made, 2);
    generate(&dir, "-n 2 --seed 1 --rating 9.5.. --threads 3").success().prints(&made);
}

#[test]
fn a_plans_level_climbs_too_and_keeps_to_both_ends_of_its_ranges() {
    let dir = Sandbox::new();
    let level = "[[level]]\nname = 'Cruel'\ncount = 2\nrating = '9.3..9.4'\nclues = '24..29'";
    dir.write("plan.toml", format!("name = 'cruel'\nseed = 1\n{level}"));
    dir.run(&["bank", "plan.toml", "--timeout=600"]).success();
    let fitting =
        "SELECT count(*) FROM ratings WHERE er BETWEEN 9.3 AND 9.4 AND clues BETWEEN 24 AND 29";
    assert_eq!(dir.sql(fitting), "2");
}

#[test]
fn puzzles_near_a_start_are_like_it_but_never_equivalent() {
    let dir = Sandbox::new();
    dir.write("start.txt", format!("{START}\n{}\n", &START[1..]));
    let ran = generate(&dir, "-n 40 --seed 1 --near start.txt").success().says("start.txt:2");
    assert_unlike(&format!("{START}\n{}", ran.stdout), 41);
    assert_minimal(&ran.stdout);
    let first = ran.stdout.lines().next().unwrap();
    assert!(first.chars().zip(START.chars()).filter(|(a, b)| a != b).count() <= 6, "{first}");

    let harder = generate(&dir, "-n 3 --seed 1 --near start.txt --rating 9.2..").success().stdout;
    assert!(ratings(&harder).iter().all(|&er| er >= 9.2), "{harder}");
    assert_unlike(&format!("{START}\n{harder}"), 4);
}

#[test]
fn a_search_near_a_start_keeps_its_pattern() {
    let dir = Sandbox::new();
    dir.write("start.txt", START);
    let masked = generate(&dir, "-n 5 --seed 1 --near start.txt --mask start.txt").success().stdout;
    assert!(masked.lines().all(|puzzle| pattern(puzzle) == pattern(START)), "{masked}");
    assert_unlike(&format!("{START}\n{masked}"), 6);
    let flags = "-n 5 --seed 1 --near start.txt --symmetry rotate180 --clues 20..";
    let turned = generate(&dir, flags).success().stdout;
    assert_eq!(turned.lines().count(), 5);
    assert!(turned.lines().map(pattern).all(|cells| cells.chars().rev().eq(cells.chars())));
}

#[test]
fn a_search_near_a_start_goes_on_in_the_middle_of_an_attempt() {
    let dir = Sandbox::new();
    dir.write("start.txt", START);
    let printed = generate(&dir, "-n 30 --seed 4 --near start.txt --threads 1").success().stdout;
    for count in [5, 12, 30] {
        generate(&dir, &format!("-n {count} --seed 4 --near start.txt --db puzzles.db")).success();
    }
    assert_eq!(dir.sql("SELECT grid FROM puzzles ORDER BY id"), printed.trim_end());
    assert_eq!(dir.sql("SELECT count(*) FROM sources"), "1");
}

#[test]
fn a_file_with_nothing_to_start_from_is_refused() {
    let dir = Sandbox::new();
    dir.write("start.txt", START);
    dir.write("empty.txt", "");
    for (flags, cause) in [
        (
            "--near start.txt --symmetry mirror",
            "start.txt has no puzzle with the mask or the symmetry",
        ),
        ("--near empty.txt", "empty.txt has no puzzle to start from"),
        ("--near missing.txt", "missing.txt"),
    ] {
        generate(&dir, &format!("{flags} --db puzzles.db")).exits(1).says(cause);
    }
    assert!(!dir.path("puzzles.db").exists());
}

#[test]
fn a_climb_tells_of_its_best_rating_so_far() {
    let (sender, receiver) = std::sync::mpsc::channel();
    let context = ninefold::Context::default().with_threads(1);
    let stopper = context.clone();
    let context = context.with_observer(move |event| {
        if let ninefold::Event::Status(status) = event {
            sender.send(status.to_owned()).unwrap();
            stopper.cancel();
        }
    });
    let mut request = ninefold::GenerateRequest::default();
    (request.seed, request.wishes.rating) = (Some(1), Some(11.9..=11.9));
    request.timeout = Some(std::time::Duration::from_secs(600));
    assert!(ninefold::generate(&request, std::io::sink(), &context).is_err());
    let status = receiver.try_recv().unwrap();
    let best: f64 = status.strip_prefix("best so far: ER ").unwrap().parse().unwrap();
    assert!((6.0..11.9).contains(&best), "{status}");
}
