//! `ninefold explain`.

mod many;
mod page;
mod pictures;
#[cfg(unix)]
mod stopping;

use serde_json::Value;

use crate::sandbox::{EASY, HARD, Sandbox, project_file};

const HARD_SOLUTION: &str =
    "729845613538761924164293758215986347847312596693457182486539271971628435352174869";

fn text(args: &[&str]) -> String {
    Sandbox::new().run(&[&["explain"], args].concat()).success().stdout
}

fn json(args: &[&str]) -> Value {
    serde_json::from_str(&text(&[args, &["--format", "json"]].concat())).unwrap()
}

/// The puzzle that the manual's example of a rule comes from, and the set that uses the rule on it.
fn example(rule: &str) -> [String; 2] {
    let examples = std::fs::read_to_string(project_file("data/examples.txt")).unwrap();
    let line = examples.lines().find(|line| line.split(' ').next() == Some(rule)).unwrap();
    [1, 2].map(|field| line.split_whitespace().nth(field).unwrap().to_owned())
}

fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

/// Where a candidate stands among 729 pencil marks.
fn slot(candidate: &Value) -> usize {
    let field = |name: &str| candidate[name].as_u64().unwrap() as usize - 1;
    (field("row") * 9 + field("col")) * 9 + field("digit")
}

#[test]
fn the_steps_on_the_path_lead_to_the_solution_with_any_set() {
    for rules in ["singles", "classic", "extended", "patterns", "singles,what-if", "se", "guess"] {
        let walk = json(&[HARD, "--rules", rules]);
        let mut grid = HARD.as_bytes().to_vec();
        for step in items(&walk["steps"]) {
            let before = step["candidates"].as_str().unwrap().as_bytes();
            let ends = items(&step["links"]).iter().flat_map(|link| [&link["from"], &link["to"]]);
            let drawn = ["place", "remove", "marks"].into_iter().flat_map(|key| items(&step[key]));
            assert!(drawn.chain(ends).all(|candidate| before[slot(candidate)] != b'.'), "{step}");
            assert!(!items(&step["marks"]).is_empty(), "{step}");
            for placed in items(&step["place"]).iter().filter(|_| step["on_path"] == true) {
                grid[slot(placed) / 9] = before[slot(placed)];
            }
        }
        assert_eq!(String::from_utf8(grid).unwrap(), HARD_SOLUTION, "{rules}");
        assert_eq!(walk["solution"], HARD_SOLUTION);
    }
}

#[test]
fn guesses_indent_their_branch_and_a_backtrack_says_what_failed() {
    let (text, walk) = (text(&[HARD]), json(&[HARD]));
    for step in items(&walk["steps"]) {
        let indent = "  ".repeat(step["depth"].as_u64().unwrap() as usize);
        let [name, sentence] = ["name", "text"].map(|key| step[key].as_str().unwrap());
        assert!(
            text.contains(&format!("\n{indent}{}. {name}: {sentence}\n", step["seq"])),
            "{step}"
        );
    }
    assert!(text.contains("Guess: No rule applies") && text.contains("led to a contradiction ("));
    assert!(text.ends_with(&format!("{HARD_SOLUTION}\n")));
}

#[test]
fn se_steps_carry_their_ratings_and_chains_their_links() {
    let text = text(&[HARD, "--rules", "se"]);
    assert!(text.contains("Nishio (7.6): Assuming ") && text.contains("(1) Assume r"), "{text}");
    assert!(text.contains(" → ") && text.contains("ER/EP/ED is 7.6/2.0/2.0."));
}

#[test]
fn a_puzzle_is_explained_in_its_own_symbols() {
    let letters = |digits: &str| -> String {
        let letter = |c: char| if c == '.' { '-' } else { (c as u8 - b'1' + b'A') as char };
        digits.chars().map(letter).collect()
    };
    let text = text(&[&letters(HARD)]);
    assert!(text.contains("| . B I |") && text.contains("place A in r"));
    assert!(text.ends_with(&format!("{}\n{HARD_SOLUTION}\n", letters(HARD_SOLUTION))));
    assert_eq!(json(&[&letters(HARD)])["steps"], json(&[HARD])["steps"]);
}

#[test]
fn markup_among_the_symbols_stays_text() {
    let symbol =
        |c: char| c.to_digit(10).map_or(c, |digit| b"&<>abcdef"[digit as usize - 1] as char);
    let page = text(&[&HARD.chars().map(symbol).collect::<String>(), "--format", "html"]);
    assert!(page.contains("place &lt; in r") && page.contains(">&lt;</text>"));
    assert!(!page.contains("place < in"));
}

#[test]
fn a_puzzle_with_no_solution_is_explained_up_to_the_contradiction() {
    let wrong = HARD.replacen('.', "1", 1);
    for rules in ["classic", "patterns", "se"] {
        let walk = json(&[&wrong, "--rules", rules]);
        assert!(walk["outcome"] == "inconsistent" && !items(&walk["steps"]).is_empty());
        assert!(walk["solutions"] == "none" && walk["solution"].is_null());
    }
    assert!(text(&[&wrong]).contains("The puzzle has no solution."));
    assert!(
        text(&[&HARD.replacen('.', "2", 1)]).contains("Contradiction: 2 stands twice in row 1.")
    );
}

#[test]
fn endless_guessing_is_refused() {
    // 1, 2 and 3 have only two cells between them in box 9, which naked singles cannot see.
    let grid = "86....1........2...............4.3..9..5......7.......12.3............45.........";
    let ran = Sandbox::new().run(&["explain", grid, "--rules=naked-single"]);
    ran.exits(1).says("has no solution, but these rules take over 50,000 steps");
}

#[test]
fn a_puzzle_with_several_solutions_says_so_and_uses_no_uniqueness() {
    let loose = HARD.replacen('2', ".", 1);
    assert!(text(&[&loose]).contains("more than one solution"));
    for rules in ["patterns", "se"] {
        let walk = json(&[&loose, "--rules", rules]);
        assert_eq!(walk["solutions"], "several");
        assert!(!walk["steps"].to_string().contains("second solution"));
    }
}

#[test]
fn a_stored_puzzle_is_explained_with_the_steps_of_its_run() {
    let dir = Sandbox::new();
    dir.run(&["explain", "--id", "1"]).exits(1);
    assert!(!dir.path("puzzles.db").exists());
    dir.write("two.txt", format!("{EASY}\n{HARD}\n"));
    dir.run(&["import", "two.txt"]).success();
    dir.run(&["explain", "--id", "2"]).success().prints(&text(&[HARD]));
    for rules in ["se", "extended"] {
        dir.run(&["solve", "--rules", rules, "--name", &format!("my {rules}")]).success();
        let ran = dir.run(&["explain", "--id=2", &format!("--run=my {rules}"), "--format=json"]);
        let walk: Value = serde_json::from_str(&ran.success().stdout).unwrap();
        let used: Vec<_> = items(&walk["steps"]).iter().flat_map(|s| s["rule"].as_str()).collect();
        let stored = "SELECT rule FROM steps WHERE puzzle_id = 2 AND run =";
        assert_eq!(used.join("\n"), dir.sql(&format!("{stored} 'my {rules}' ORDER BY seq")));
    }
    dir.run(&["explain", "--id", "3"]).exits(1).says("no puzzle has id 3");
    dir.run(&["explain", "--id", "1", "--run", "other"]).exits(1).says("no run is named `other`");
    dir.run(&["explain", "--id", "1", EASY]).exits(2);
}

#[test]
fn marks_draws_the_candidates_before_each_hard_step() {
    let text = text(&[HARD, "--rules", "patterns", "--marks", "hard"]);
    assert!(text.contains("| {13457}"), "{text}");
    assert!(text.contains("+\n3. Claiming") && !text.contains("+\n2. "));
}

#[test]
fn a_backtrack_names_its_guess_and_gives_the_position_that_failed() {
    let walk = json(&[HARD]);
    let steps = items(&walk["steps"]);
    let backtracks: Vec<_> = steps.iter().filter(|step| step["rule"] == "backtrack").collect();
    let failed = steps.iter().filter(|step| step["rule"] == "guess" && step["on_path"] == false);
    assert!(!backtracks.is_empty() && backtracks.len() == failed.count());
    for step in backtracks {
        let guess = &steps[step["undoes"].as_u64().unwrap() as usize - 1];
        assert!(guess["rule"] == "guess" && guess["place"] == step["remove"], "{step}");
        assert_eq!(guess["candidates"], step["candidates"]);
        let cell = slot(&step["remove"][0]) / 9;
        assert_ne!(step["failed"]["grid"].as_str().unwrap().as_bytes()[cell], b'.');
    }
}

#[test]
fn the_hardest_step_is_the_stored_bottleneck() {
    let dir = Sandbox::new();
    dir.write("two.txt", format!("{EASY}\n{HARD}\n"));
    dir.run(&["import", "two.txt"]).success();
    for rules in ["classic", "patterns", "sukaku"] {
        dir.run(&["solve", "--rules", rules]).success();
        let hardest =
            [EASY, HARD].map(|grid| json(&[grid, "--rules", rules])["hardest"].to_string());
        let stored =
            format!("SELECT seq FROM bottlenecks WHERE run = '{rules}' ORDER BY puzzle_id");
        assert_eq!(hardest.join("\n"), dir.sql(&stored), "{rules}");
    }
}

#[test]
fn pencil_marks_are_explained_as_rate_rates_them() {
    let walk = json(&[HARD, "--rules", "se"]);
    let marks = walk["steps"][16]["candidates"].as_str().unwrap();
    // A Sukaku: the solution's digit and one other in each cell, and no cell filled.
    let sukaku: String = (HARD_SOLUTION.bytes().zip(0u8..))
        .flat_map(|(right, cell)| {
            let is_kept =
                move |digit| digit == right || digit == b'1' + (right - b'0' + cell % 7) % 9;
            (b'1'..=b'9').map(move |digit| if is_kept(digit) { digit as char } else { '.' })
        })
        .collect();
    for (position, scale) in [(marks, "se"), (marks, "exchange"), (&sukaku, "sukaku")] {
        let rate = ["rate", "--marks", "--scale", scale, "--format", "%r/%p/%d"];
        let rated = Sandbox::new().run_with_input(&rate, position).success().stdout;
        let walk = json(&[position, "--rules", scale]);
        assert_eq!(walk["solutions"], "one");
        assert!(walk["text"].as_str().unwrap().contains(rated.trim()), "{rated} {}", walk["text"]);
    }
}
