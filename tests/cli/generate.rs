//! `ninefold generate`.

mod climb;

use std::collections::HashSet;
use std::io::{BufRead, BufReader};

use crate::sandbox::{Ran, Sandbox};

fn generate(dir: &Sandbox, flags: &str) -> Ran {
    dir.run(&[&["generate"], &flags.split_whitespace().collect::<Vec<_>>()[..]].concat())
}

/// Generates into the database, solves with a set, and gives the distinct values of an expression.
fn distinct_after_solving(flags: &str, set: &str, expression: &str) -> String {
    let dir = Sandbox::new();
    generate(&dir, &format!("--seed 1 --db puzzles.db {flags}")).success().prints("");
    dir.run(&["solve", "--rules", set]).success();
    dir.sql(&format!(
        "SELECT DISTINCT {expression} FROM solves LEFT JOIN ratings USING (puzzle_id)"
    ))
}

/// Checks through `import` that each puzzle has one solution, and several without any one clue.
fn assert_minimal(puzzles: &str) {
    let dir = Sandbox::new();
    let mut lines: Vec<_> = puzzles.lines().map(str::to_owned).collect();
    for puzzle in puzzles.lines() {
        let clues = puzzle.match_indices(|c| c != '.');
        lines.extend(clues.map(|(at, _)| format!("{}.{}", &puzzle[..at], &puzzle[at + 1..])));
    }
    dir.write("all.txt", lines.join("\n"));
    dir.run(&["import", "all.txt"]).success();
    assert_eq!(dir.sql("SELECT grid FROM puzzles ORDER BY id"), puzzles.trim_end());
    assert_eq!(dir.sql("SELECT DISTINCT reason FROM rejects"), "multiple-solutions");
}

#[test]
fn puzzles_are_minimal_with_one_solution() {
    let ran = generate(&Sandbox::new(), "--count 50 --seed 1").success();
    assert_eq!(ran.stdout.lines().count(), 50);
    assert_minimal(&ran.says("generated 50 puzzles with --seed 1").stdout);
}

#[test]
fn symmetric_puzzles_are_still_minimal() {
    type Image = fn(usize, usize) -> (usize, usize);
    let symmetries: [(&str, Image); 6] = [
        ("rotate180", |row, col| (8 - row, 8 - col)),
        ("rotate90", |row, col| (col, 8 - row)),
        ("mirror", |row, col| (row, 8 - col)),
        ("flip", |row, col| (8 - row, col)),
        ("diagonal", |row, col| (col, row)),
        ("antidiagonal", |row, col| (8 - col, 8 - row)),
    ];
    for (name, image) in symmetries {
        let ran = generate(&Sandbox::new(), &format!("-n 2 --seed 1 --symmetry {name}")).success();
        assert_minimal(&ran.stdout);
        for puzzle in ran.stdout.lines() {
            let is_blank = |(row, col): (usize, usize)| puzzle.as_bytes()[9 * row + col] == b'.';
            let keeps =
                |cell: usize| is_blank((cell / 9, cell % 9)) == is_blank(image(cell / 9, cell % 9));
            assert!((0..81).all(keeps), "{name}: {puzzle}");
        }
    }
}

#[test]
fn a_seed_gives_the_same_puzzles_on_any_number_of_threads() {
    let dir = Sandbox::new();
    for flags in ["--count 200", "--count 4 --tier easy"] {
        let one = generate(&dir, &format!("{flags} --seed 5 --threads 1")).success().stdout;
        generate(&dir, &format!("{flags} --seed 5 --threads 4")).success().prints(&one);
        let other = generate(&dir, &format!("{flags} --seed 6")).success().stdout;
        let all: HashSet<_> = one.lines().chain(other.lines()).collect();
        assert_eq!(all.len(), 2 * one.lines().count());
    }
}

#[test]
fn the_seed_that_was_drawn_is_named() {
    let dir = Sandbox::new();
    let first = generate(&dir, "").success();
    let seed = first.stderr.split_whitespace().last().unwrap();
    generate(&dir, &format!("--seed {seed}")).success().prints(&first.stdout);
}

#[test]
fn tiers_and_rating_ranges_are_met() {
    for tier in ["easy", "medium", "hard", "diabolical"] {
        assert_eq!(distinct_after_solving(&format!("-n 4 --tier {tier}"), "se", "tier"), tier);
    }
    assert_eq!(distinct_after_solving("-n 5 --rating 3..4", "se", "er BETWEEN 3 AND 4"), "1");
    assert_eq!(distinct_after_solving("-n 5 --rating 7.3..", "se", "er >= 7.3"), "1");
    assert_eq!(distinct_after_solving("-n 3 --rating 2.3..2.4", "se", "er"), "2.3");
}

#[test]
fn the_hardest_rule_is_met_in_the_first_set_that_has_it() {
    for (rule, set) in [
        ("x-wing", "classic"),
        ("naked-single", "classic"),
        ("guess", "classic"),
        ("xy-wing", "extended"),
        ("skyscraper", "patterns"),
        ("unique-loop", "se"),
        ("als-xy-wing", "advanced"),
        ("wxyz-wing", "classic,wxyz-wing"),
    ] {
        let flags = format!("-n 2 --hardest {rule}");
        assert_eq!(distinct_after_solving(&flags, set, "hardest_rule"), rule);
    }
    let flags = "-n 2 --hardest Y-wing --rules singles,xy-wing";
    assert_eq!(distinct_after_solving(flags, "singles,xy-wing", "hardest_rule"), "xy-wing");
}

#[test]
fn a_plainly_impossible_request_is_refused_at_once() {
    let dir = Sandbox::new();
    for (flags, cause) in [
        ("--tier easy --rating 7..", "minimal puzzles of the tier easy rate 1.2"),
        ("--tier hard --rating 7..", "the tier hard rate from 2.5 to 4.9"),
        ("--tier hard --hardest nishio", "nishio rates at least 7.5"),
        ("--rating 12..", "no minimal puzzle has such a rating"),
        ("--rating 1.3..1.4", "no minimal puzzle has such a rating"),
        ("--rating 5..3", "5 is above 3"),
        ("--tier easy --hardest x-wing", "x-wing rates at least 3.2"),
        ("--tier diabolical --hardest pointing", "pointing rates at most 2.6"),
        ("--tier hard --hardest hidden-single", "hidden-single rates at most 2.3"),
        ("--hardest x-wing --rules singles", "`singles` does not have x-wing"),
        ("--hardest what-if", "--rules classic,what-if"),
        ("--hardest backtrack", "never the hardest rule"),
        ("--hardest x-wnig", "did you mean `x-wing`"),
    ] {
        generate(&dir, &format!("{flags} --db puzzles.db")).exits(2).says(cause);
    }
    assert!(!dir.path("puzzles.db").exists());
}

#[test]
fn a_fruitless_search_gives_up() {
    let ran = generate(&Sandbox::new(), "--rating 11.9 --timeout 0.2").exits(1);
    ran.prints("").says("found 0 of 1 puzzle, and no more in 0.2 s");
}

#[test]
fn the_database_gets_the_printed_puzzles_once() {
    let dir = Sandbox::new();
    let printed = generate(&dir, "-n 30 --seed 2").success().stdout;
    generate(&dir, "-n 30 --seed 2 --db puzzles.db").success().says("imported 30 puzzles");
    generate(&dir, "-n 30 --seed 2 --db puzzles.db").success().says("imported 0 puzzles");
    assert_eq!(dir.sql("SELECT grid FROM puzzles ORDER BY id"), printed.trim_end());
    assert_eq!(dir.sql("SELECT count(DISTINCT canonical) FROM puzzles"), "30");
    assert_eq!(dir.sql("SELECT path, complete FROM sources"), "generated-2|1");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let dir = Sandbox::new();
    let mut child = dir.command(&["generate", "--count", "1000000000"]).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first.len(), 81);
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).success().stderr, "");
}

pub const HEART: &str = "\
    ..........XXX.XXX.XX.XXX.XXX...X...XX.......X.X.....X..XX...XX...XX.XX.....XXX...";

/// A puzzle's givens as a mask.
pub fn pattern(puzzle: &str) -> String {
    puzzle.replace(|c| c != '.', "X")
}

#[test]
fn released_flags_keep_their_seeded_puzzles() {
    let dir = Sandbox::new();
    for (flags, last) in [
        (
            "-n 50",
            "..14....824......1.........7.......69..35.17..5..8.4..4.6......8.762..9.....3....",
        ),
        (
            "-n 3 --symmetry rotate180",
            ".1...........8.7.4..4.7983..5...61..7.......8..13...5..6379.5..2.5.3...........4.",
        ),
        (
            "-n 3 --tier easy",
            "..47..5.......8.....3...4.976.1.....8....9......5..63..72....5......2..7.4...3.9.",
        ),
        (
            "-n 2 --hardest x-wing",
            "4......27.....5..1.6.2...9.6..8.19..8...56....5..2.....2..6..5....3....478...4..6",
        ),
        (
            "-n 2 --hardest x-chain --rules se",
            "82...5.4.....9.78.........6...9...6.7...36.....95..4..........7.8...26...453...2.",
        ),
        (
            "-n 2 --hardest guess --rating 7..",
            ".8327..4..5...1.8.4......6.......45....7.9...67..4...9..752........6..32..8......",
        ),
    ] {
        let ran = generate(&dir, &format!("--seed 7 {flags}")).success();
        assert_eq!(ran.stdout.lines().last(), Some(last), "{flags}");
    }
}

#[test]
fn clues_and_effort_combine_with_symmetry_and_rating() {
    for (flags, condition) in [
        ("--clues 26..30 --symmetry rotate180", "clues BETWEEN 26 AND 30"),
        ("--clues 27 --symmetry rotate180", "clues = 27"),
        ("--clues 30..35 --symmetry rotate90", "clues IN (32, 33)"),
        ("--clues ..22", "clues <= 22"),
        ("--clues 80", "clues = 80 AND er = 1"),
        ("--effort ..7", "effort <= 7"),
        ("--effort 10.5..11 --symmetry mirror", "effort BETWEEN 10.5 AND 11"),
        ("--clues 36..40 --effort 7..7.5", "clues BETWEEN 36 AND 40 AND effort BETWEEN 7 AND 7.5"),
        ("--clues 36..40 --tier hard", "clues BETWEEN 36 AND 40 AND tier = 'hard'"),
        ("--clues 24..25 --tier easy", "clues IN (24, 25) AND tier = 'easy'"),
    ] {
        assert_eq!(
            distinct_after_solving(&format!("-n 6 {flags}"), "se", condition),
            "1",
            "{flags}"
        );
    }
    let ran = generate(&Sandbox::new(), "-n 200 --seed 1 --symmetry rotate180 --clues 26..30");
    let patterns: Vec<_> = ran.success().stdout.lines().map(pattern).collect();
    assert!(patterns.iter().all(|mask| mask.chars().eq(mask.chars().rev())));
    let counts: HashSet<_> = patterns.iter().map(|mask| mask.matches('X').count()).collect();
    assert_eq!(counts, (26..=30).collect());
}

#[test]
fn a_mask_is_filled_from_a_line_or_a_drawing() {
    let dir = Sandbox::new();
    let line = generate(&dir, &format!("-n 5 --seed 1 --mask {HEART}")).success().stdout;
    assert!(line.lines().map(pattern).eq([HEART; 5]));
    let row = |row: &[u8]| {
        let boxes: Vec<_> = row.chunks(3).map(String::from_utf8_lossy).collect();
        format!("| {} |\r\n", boxes.join(" | ").replace('X', "#"))
    };
    let band =
        |band: &[u8]| band.chunks(9).map(row).collect::<String>() + "+-----+-----+-----+\r\n";
    dir.write("heart.txt", HEART.as_bytes().chunks(27).map(band).collect::<String>());
    generate(&dir, "-n 5 --seed 1 --mask heart.txt --threads 3").success().prints(&line);
    let graded = format!("-n 3 --mask {HEART} --symmetry mirror --rating 2.6..4.5");
    assert_eq!(distinct_after_solving(&graded, "se", "er BETWEEN 2.6 AND 4.5"), "1");
    generate(&dir, "--mask tree.txt").exits(2).says("found 8, and no file has this name");
}

#[test]
fn a_needed_rule_cannot_be_left_out() {
    for (flags, set, rule) in [
        ("--needs x-wing", "classic", "x-wing"),
        ("--needs pointing --clues 34..36 --symmetry flip", "classic", "pointing"),
        ("--needs xy-wing", "classic,xy-wing", "xy-wing"),
        ("--needs pointing --rules singles,pointing", "singles,pointing", "pointing"),
    ] {
        let dir = Sandbox::new();
        generate(&dir, &format!("-n 3 --seed 1 --db puzzles.db {flags}")).success();
        dir.run(&["solve", "--rules", set, "--name", "with"]).success();
        dir.run(&["solve", "--rules", set, "--without", rule, "--name", "without"]).success();
        let outcomes = dir.sql("SELECT run, outcome, count(*) FROM solves GROUP BY 1, 2");
        assert_eq!(outcomes, "with|deduced|3\nwithout|guessed|3", "{flags}");
    }
}

#[test]
fn another_scale_gives_its_own_ratings_and_rules() {
    let on_sukaku = |flags: &str, column| distinct_after_solving(flags, "sukaku", column);
    assert_eq!(on_sukaku("-n 3 --scale sukaku --rating 4.1", "rating"), "4.1");
    assert_eq!(on_sukaku("-n 2 --hardest four-cell-wing", "hardest_rule"), "four-cell-wing");
    generate(&Sandbox::new(), "--rating 4.1").exits(2).says("no minimal puzzle has such a rating");
}

#[test]
fn a_shape_that_no_puzzle_has_is_refused_with_the_cause() {
    let dir = Sandbox::new();
    let open_top = format!("{}{}", ".".repeat(18), "X".repeat(63));
    for (flags, cause) in [
        ("--clues ..16".into(), "from 17 to 80"),
        ("--clues 81".into(), "from 17 to 80"),
        ("--clues 26..27 --symmetry rotate90".into(), "a multiple of 4 or one more"),
        (format!("--mask {}", "X".repeat(81)), "the mask has 81 givens"),
        (format!("--mask {open_top}"), "leaves row 1 and row 2 blank"),
        (format!("--mask {HEART} --symmetry rotate180"), "does not have that symmetry"),
        (format!("--mask {HEART} --clues 20..25"), "the mask has 31 givens"),
        ("--needs x-wing --tier easy".into(), "`classic` needs x-wing rates at least 3.2"),
        ("--needs x-wing --rating 7..".into(), "rates at most 5.4"),
        ("--needs swordfish --hardest x-wing".into(), "swordfish is harder than x-wing"),
        ("--needs nishio".into(), "nishio cannot be left out"),
        ("--hardest wxyz-wing --rules advanced".into(), "als-xz comes first"),
        ("--needs guess".into(), "guess cannot be left out"),
    ] {
        generate(&dir, &flags).exits(2).prints("").says(cause);
    }
}

#[test]
fn a_target_that_is_far_out_of_reach_ends_early_with_the_nearest_miss() {
    let ran =
        generate(&Sandbox::new(), "--clues 70..75 --tier medium --effort ..2 --seed 1").exits(1);
    ran.says("50 searches came nowhere near. The nearest puzzle ");
}

/// Starts a long run into the database, and waits until it has stored something.
fn start_storing(dir: &Sandbox, args: &[&str]) -> std::process::Child {
    let child = dir.command(args).spawn().unwrap();
    let has_rows = || dir.run(&["query", "SELECT grid FROM puzzles LIMIT 1"]).stdout.contains('.');
    while !has_rows() {}
    child
}

#[test]
fn a_killed_run_goes_on_in_the_same_source_even_without_a_seed() {
    let (mut dir, mut count) = (Sandbox::new(), 1000);
    let flags = |count| format!("generate -n {count} --threads 1 --db puzzles.db");
    loop {
        let mut child = start_storing(&dir, &flags(count).split(' ').collect::<Vec<_>>());
        child.kill().and(child.wait()).unwrap();
        if crate::query::rows(&dir, &["SELECT complete FROM sources"]) == "0" {
            break;
        }
        // It ended before the kill.
        (dir, count) = (Sandbox::new(), 2 * count);
    }
    let said = dir.run(&flags(count).split(' ').collect::<Vec<_>>()).success().stderr;
    let seed = said.split_whitespace().last().unwrap();
    assert_eq!(dir.sql("SELECT path, complete FROM sources"), format!("generated-{seed}|1"));
    let printed = generate(&dir, &format!("-n {count} --seed {seed}")).success().stdout;
    let stored = "SELECT grid FROM entries JOIN puzzles ON id = puzzle_id ORDER BY ordinal";
    assert_eq!(dir.sql(stored), printed.trim_end());
    dir.run(&["verify"]).success();
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_says_what_it_kept() {
    let dir = Sandbox::new();
    let child = start_storing(&dir, &["generate", "-n", "100000000", "--db", "puzzles.db"]);
    let pid = child.id().to_string();
    std::process::Command::new("kill").args(["-INT", &pid]).status().unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap()).dies_of("INT");
    let kept = dir.sql("SELECT format('%,d', count(*)) FROM puzzles");
    ran.says(&format!("interrupted. Kept {kept} puzzle"));
    assert_eq!(dir.sql("SELECT complete FROM sources"), "0");
}

#[test]
fn a_larger_count_adds_to_the_source_which_verifies() {
    let dir = Sandbox::new();
    let flags = "--seed 2 --hardest x-wing";
    dir.write("four.txt", generate(&dir, &format!("-n 4 {flags}")).success().stdout);
    generate(&dir, &format!("-n 3 {flags} --db puzzles.db")).success();
    generate(&dir, &format!("-n 4 {flags} --db puzzles.db")).success().says("imported 1 puzzle");
    dir.run(&["verify"]).success();
    dir.run(&["import", "four.txt", "--db", "twin.db"]).success();
    let sources = "SELECT hash, complete, (SELECT count(*) FROM entries) FROM sources";
    assert_eq!(dir.sql(sources), dir.sql_on("twin.db", sources));
}

#[test]
fn a_source_is_found_by_its_puzzles_when_its_wishes_were_put_in_other_words() {
    let dir = Sandbox::new();
    generate(&dir, "-n 9 --seed 2 --tier medium --db puzzles.db").success();
    let connection = rusqlite::Connection::open(dir.path("puzzles.db")).unwrap();
    let reword =
        "UPDATE source_rows SET options = 'generated ' || hex(zeroblob(16)) || ' ' || path";
    connection.execute(reword, []).unwrap();
    generate(&dir, "-n 9 --seed 2 --db puzzles.db").success();
    generate(&dir, "-n 11 --seed 2 --tier medium --db puzzles.db").success().says("which has 9");
    assert_eq!(dir.sql("SELECT count(*) FROM entries GROUP BY source_id"), "11\n9");
    dir.run(&["verify"]).success();
}

#[test]
fn uses_and_solvable_are_wishes_too() {
    let flags = "-n 3 --uses pointing --uses naked-pair --solvable classic";
    let both = "outcome || (SELECT count(DISTINCT rule) FROM steps
                WHERE steps.puzzle_id = solves.puzzle_id AND rule IN ('pointing', 'naked-pair'))";
    assert_eq!(distinct_after_solving(flags, "classic", both), "deduced2");
}

#[test]
fn an_unmet_rating_names_the_nearest_puzzle() {
    let dir = Sandbox::new();
    let within = |seconds| format!("--rating 1.0 --clues 30 --seed 1 --timeout {seconds}");
    let mut tries =
        [0.3, 3.0, 60.0].into_iter().map(|time| generate(&dir, &within(time)).exits(1).stderr);
    // There is a nearest puzzle once one attempt has had the time to end.
    let said = tries.find(|said| said.contains("nearest")).unwrap();
    let (puzzle, rest) = said.split_once("The nearest puzzle, ").unwrap().1.split_at(81);
    let er = ninefold::rate(&puzzle.parse().unwrap()).unwrap().er;
    assert!(rest.starts_with(&format!(", is rated {er}")), "{said}");
}
