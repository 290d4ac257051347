//! Known counts, ratings and steps. Most checks read `../shared`, and so are ignored by default.

use std::fs::read_to_string;

use crate::sandbox::{Sandbox, project_file, shared_file};

const RATED: [&str; 5] = ["ladder", "random", "top95", "top1465", "nested"];

/// Checks the stored steps of a scale against a file of the reference's steps.
pub fn assert_steps(scale: &str, path: &str) {
    let text = read_to_string(path).unwrap();
    let rows: Vec<Vec<_>> = text.lines().map(|line| line.split('\t').collect()).collect();
    let puzzles: Vec<_> = rows.iter().filter(|row| row[0] == "puzzle").map(|row| row[1]).collect();
    let dir = Sandbox::new();
    dir.run_with_input(&["import", "--strict", "-"], puzzles.join("\n")).success();
    dir.run(&["solve", "--rules", scale]).success();

    let stored = dir.sql(
        "SELECT s.rating, s.rule,
                (SELECT group_concat(effect) FROM (
                     SELECT 'r' || row || 'c' || col || iif(kind = 'place', '=', '-') || digit AS effect
                     FROM effects e WHERE e.run = s.run AND e.puzzle_id = s.puzzle_id AND e.seq = s.seq
                     ORDER BY row, col, digit))
         FROM steps s ORDER BY s.puzzle_id, s.seq",
    );
    let expected: Vec<_> = rows.iter().filter(|row| row[0] != "puzzle").collect();
    assert_eq!(stored.lines().count(), expected.len());
    for (line, step) in stored.lines().zip(expected) {
        let stored: Vec<_> = line.split('|').collect();
        assert_eq!((stored[0], stored[2]), (step[0], step[1]), "{step:?}");
        assert!(keys_for(step[2]).split(' ').any(|key| key == stored[1]), "{line} is not {step:?}");
    }
}

/// The rules that the reference may mean by the name of a step.
fn keys_for(name: &str) -> String {
    let keys = match name {
        "Hidden Single" => "hidden-single full-house",
        "Turbot Fish" | "Forcing X-Chain" => "x-chain",
        _ if name.contains("XYZ-Wing ") => {
            let cells = ["four", "five", "six", "seven"][name.find('-').unwrap() - 4];
            return format!("{cells}-cell-wing");
        }
        // The name of a chain of strong links ends in a digit, and one more for each link.
        _ if ["inks", "Kite", "Skyscraper"].iter().any(|word| name.contains(word)) => {
            let links = ["two", "three", "four"][name.rsplit(' ').next().unwrap().len() - 3];
            return format!("{links}-strong-links");
        }
        "Bidirectional X-Cycle" => "x-cycle",
        "Bidirectional Y-Cycle" => "y-cycle",
        "Bidirectional Cycle" => "cycle",
        "Forcing Chain" => "forcing-chain",
        "Nishio Forcing Chain" => "nishio",
        _ if name.contains("Forcing Chain") => {
            "cell-chain region-chain dynamic-chain dynamic-plus nested-chain"
        }
        _ if name.starts_with("Unique") => "unique-loop",
        _ if name.starts_with("BUG") => "bug-general",
        _ => name.trim_end_matches(" Exclusion"),
    };
    if name.starts_with(keys) {
        keys.to_lowercase().replace(' ', "-").replace("triplet", "triple")
    } else {
        keys.into()
    }
}

#[test]
fn the_stored_steps_are_those_of_the_reference() {
    assert_steps("se", &project_file("tests/reference-steps.txt"));
}

#[test]
#[ignore = "reads ../shared"]
fn the_stored_steps_are_those_of_the_reference_up_to_nested_chains() {
    assert_steps("se", &shared_file("ratings/ladder-steps.txt"));
    assert_steps("se", &shared_file("ratings/nested-steps.txt"));
}

#[test]
#[ignore = "reads ../shared"]
fn every_rating_is_that_of_the_reference_both_printed_and_stored() {
    for name in RATED {
        let path = shared_file(&format!("ratings/{name}.tsv"));
        let expected =
            read_to_string(&path).unwrap().split_once('\n').unwrap().1.replace('\t', "|");
        let dir = Sandbox::new();
        dir.run(&["rate", "--format", "%g|%r|%p|%d", &path]).success().prints(&expected);
        dir.run(&["import", "--strict", &path]).success();
        dir.run(&["solve", "--rules", "se", "--record", "none"]).success();
        let stored = dir.sql(
            "SELECT grid, er, ep, ed FROM entries JOIN ratings USING (puzzle_id) ORDER BY ordinal",
        );
        assert_eq!(stored, expected.trim_end(), "{name}");
    }
}

#[test]
#[ignore = "reads ../shared"]
fn each_set_deduces_the_known_number_of_puzzles() {
    let up_to_quads = "singles,pointing,claiming,naked-pair,hidden-pair,naked-triple,hidden-triple,naked-quad,hidden-quad";
    let table = [
        ("singles", [21_905, 0, 0]),
        ("singles,pointing,claiming", [37_373, 10, 60]),
        (up_to_quads, [41_646, 29, 308]),
        ("classic", [41_665, 29, 310]),
        ("classic,xy-wing,xyz-wing", [42_824, 32, 323]),
        ("extended", [47_500, 40, 430]),
        ("singles,what-if", [49_151, 95, 1_459]),
    ];
    for (column, (corpus, size)) in
        [("min17", 49_151), ("top95", 95), ("top1465", 1_465)].into_iter().enumerate()
    {
        let dir = Sandbox::new();
        dir.run(&["import", "--strict", &shared_file(&format!("corpora/{corpus}.txt"))]).success();
        for (rules, counts) in table {
            dir.run(&["solve", "--rules", rules, "--record", "none"]).success();
            let count = |outcome: &str| -> u32 {
                dir.sql(&format!(
                    "SELECT count(*) FROM solves WHERE run = '{rules}' AND outcome = '{outcome}'"
                ))
                .parse()
                .unwrap()
            };
            let deduced = count("deduced");
            // The count of `extended` is a floor.
            assert!(
                deduced == counts[column] || (rules == "extended" && deduced > counts[column]),
                "{corpus} {rules}: {deduced}"
            );
            assert_eq!(deduced + count("guessed"), size, "{corpus} {rules}");
        }
    }
}

/// The lines of `hardest375.txt` whose published ratings are not the reference's, with what it prints.
const CORRECTIONS: [(usize, &str); 8] = [
    (70, "11.5/11.5/10.1"),
    (93, "11.8/11.8/10.8"),
    (94, "11.7/1.2/1.2"),
    (138, "10.5/10.5/10.5"),
    (140, "10.4/1.2/1.2"),
    (141, "11.4/11.4/10.8"),
    (170, "11.3/11.3/2.6"),
    (211, "11.3/11.3/2.6"),
];

#[test]
#[ignore = "reads ../shared, and takes a minute"]
fn slow_the_hardest_puzzles_get_their_published_ratings_or_else_the_references() {
    let corpus = read_to_string(shared_file("corpora/hardest375.txt")).unwrap();
    let rows = (1..).zip(corpus.lines().map(|line| line.split(',').collect::<Vec<_>>()));
    let rows: Vec<_> =
        rows.filter(|(_, row)| row.get(5).is_some_and(|er| er.parse::<f64>().is_ok())).collect();
    let puzzles: Vec<_> = rows.iter().map(|(_, row)| row[0]).collect();
    let printed = Sandbox::new()
        .run_with_input(&["rate", "--format", "%r/%p/%d"], puzzles.join("\n"))
        .success()
        .stdout;
    assert_eq!(printed.lines().count(), 269);
    for ((line, row), printed) in rows.iter().zip(printed.lines()) {
        let correction = CORRECTIONS.iter().find(|(corrected, _)| corrected == line);
        let expected =
            correction.map_or(row[5..8].to_vec(), |(_, ratings)| ratings.split('/').collect());
        // One puzzle has only its ER published.
        for (ours, theirs) in
            printed.split('/').zip(expected).filter(|(_, theirs)| !theirs.is_empty())
        {
            assert_eq!(ours.parse::<f64>(), theirs.parse(), "line {line}");
        }
    }
}
