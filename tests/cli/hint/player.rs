//! Help for someone who is playing a puzzle.

use serde_json::{Value, json};

use super::hints;
use crate::sandbox::{HARD, Sandbox};

/// `HARD` with digits in some cells, each given as its row and column.
fn played(entries: &[(usize, &str)]) -> String {
    let mut cells: Vec<_> = HARD.chars().map(String::from).collect();
    for &(cell, digit) in entries {
        cells[(cell / 10 - 1) * 9 + cell % 10 - 1] = digit.into();
    }
    cells.concat()
}

fn steps() -> Vec<Value> {
    let walk = Sandbox::new().run(&["explain", HARD, "--rules=patterns", "--format=json"]);
    serde_json::from_str::<Value>(&walk.stdout).unwrap()["steps"].as_array().unwrap().clone()
}

/// The pencil marks at the start, with those of some cells replaced.
fn marked(cells: &[(usize, &str)]) -> String {
    let mut marks = steps()[0]["candidates"].as_str().unwrap().to_owned();
    for &(cell, digits) in cells {
        let start = ((cell / 10 - 1) * 9 + cell % 10 - 1) * 9;
        marks.replace_range(start..start + 9, digits);
    }
    marks
}

/// Each entry, which must be a mistake, as `r1c1 5 wrong digit`.
fn mistakes(position: &str, flags: &[&str]) -> Vec<String> {
    let spell = |entry: &Value| {
        assert!(entry["rule"] == "mistake" && entry["cells"].as_array().unwrap().len() == 1);
        let (cell, variant) = (&entry["cells"][0], entry["variant"].as_str().unwrap());
        format!("r{}c{} {} {variant}", cell["row"], cell["col"], entry["digits"][0])
    };
    hints(position, flags).iter().map(spell).collect()
}

#[test]
fn a_position_with_no_solution_gets_no_hint() {
    let hopeless =
        "2.1.3.5..96.....825...98...4..6..9...3.9.4..6..6512.48.1.7..4..67.....29...14...5";
    for position in [hopeless, &marked(&[(11, "1.345....")])] {
        for flags in [&[][..], &["--all"], &["--until-placed"], &["--rules=se", "--format=json"]] {
            let ran = Sandbox::new().run(&[&["hint", position], flags].concat());
            ran.exits(1).prints("").says("the position has no solution").says("--givens");
        }
    }
}

#[test]
fn wrong_digits_come_instead_of_a_hint_whether_or_not_they_clash() {
    // r1c1 is 7, r1c4 is 8 and r9c9 is 9.
    let expected = ["r1c1 5 wrong digit", "r9c9 6 wrong digit"];
    let position = played(&[(11, "5"), (14, "8"), (99, "6")]);
    for extent in ["--rules=classic", "--all", "--until-placed"] {
        assert_eq!(mistakes(&position, &["--givens", HARD, extent]), expected);
    }
    assert_eq!(mistakes(&played(&[(11, "+5"), (14, "+8"), (99, "+6")]), &[]), expected);
    Sandbox::new().run(&["hint", &position, "--givens", HARD]).success().prints(
        "Mistake: The 5 in r1c1 is wrong, though it clashes with no digit yet: take it out.\n\
         Mistake: The 6 in r9c9 is wrong, and column 9 has another in r5c9: take it out.\n",
    );
}

#[test]
fn a_wrongly_erased_candidate_is_a_mistake_and_a_rightly_erased_one_is_not() {
    let find = |cells| mistakes(&marked(cells), &["--givens", HARD]);
    assert_eq!(find(&[(11, "1.345...."), (15, "..34.....")]), ["r1c1 7 erased candidate"]);
    assert_eq!(find(&[(11, ".........")]), ["r1c1 7 erased candidate"]);
    assert_eq!(find(&[(11, ".2.......")]), ["r1c1 2 wrong digit"]);
    let fine = hints(&marked(&[(11, "......7..")]), &["--givens", HARD]);
    assert_eq!(fine[0]["place"], json!([{"row": 1, "col": 1, "digit": 7}]));
}

#[test]
fn a_mistake_has_every_key_of_an_inference() {
    let keys = |entry: &Value| {
        let mut keys: Vec<_> = entry.as_object().unwrap().keys().cloned().collect();
        keys.sort();
        keys
    };
    let mistake = &hints(&played(&[(11, "5")]), &["--givens", HARD])[0];
    assert_eq!(keys(mistake), keys(&hints(HARD, &[])[0]));
}

#[test]
fn right_digits_get_the_usual_hint() {
    let position = played(&[(11, "7"), (14, "8")]);
    assert_eq!(hints(&position, &["--givens", HARD]), hints(&position, &[]));
    assert_eq!(hints(&played(&[(11, "+7"), (14, "+8")]), &[]), hints(&position, &[]));
}

#[test]
fn a_puzzle_in_letters_keeps_them_when_the_player_adds_a_new_one() {
    // A Sudoku needs only eight of its symbols among the givens. These lack B.
    let givens =
        "..........23...46..56.8.9........5....4.5..8687.96..3..47....5.....976.....2.4...";
    let spell = |grid: &str| -> String {
        let letter = |c: char| c.to_digit(10).map(|digit| b"BDFHJLNPR"[digit as usize - 1] as char);
        grid.chars().map(|c| letter(c).unwrap_or(c)).collect()
    };
    let position = spell(&givens.replacen('.', "1", 1));
    let ran = Sandbox::new().run(&["hint", &position, "--givens", &spell(givens)]).success();
    assert!(ran.stdout.starts_with("Mistake: The B in r1c1 is wrong"), "{ran:?}");
    assert_eq!(ran.stdout.lines().count(), 1);
}

#[test]
fn givens_that_do_not_fit_are_refused_with_the_cause() {
    let dir = Sandbox::new();
    for changed in [played(&[(12, "3")]), played(&[(12, ".")])] {
        dir.run(&["hint", &changed, "--givens", HARD]).exits(1).says("the given 2 in r1c2");
    }
    let wrong = played(&[(11, "5")]);
    dir.run(&["hint", &wrong, "--givens", &wrong]).exits(1).says("the givens have no solution");
    dir.run(&["hint", &wrong, "--givens", &played(&[(12, "."), (13, "."), (17, ".")])])
        .exits(1)
        .says("its givens have several");
    dir.run(&["hint", HARD, "--givens", &HARD[1..]]).exits(1).says("--givens: ");
    dir.run(&["hint", "-", "--givens", "-"]).exits(2);
    dir.run(&["hint", HARD, "--all", "--until-placed"]).exits(2);
}

#[test]
fn until_placed_leads_a_caller_that_sends_only_digits_to_a_digit() {
    let steps = steps();
    let next_digit = 2 + steps[2..].iter().position(|step| step["place"] != json!([])).unwrap();
    let position = steps[2]["grid"].as_str().unwrap();
    let given = hints(position, &["--rules", "patterns", "--until-placed"]);
    let texts = |steps: &[Value]| steps.iter().map(|step| step["text"].clone()).collect::<Vec<_>>();
    assert!(given.len() > 1);
    assert_eq!(texts(&given), texts(&steps[2..=next_digit]));
    let stuck = Sandbox::new().run(&["hint", position, "--rules=claiming", "--until-placed"]);
    assert!(stuck.success().says("leads from there to a digit").stdout.starts_with("Claiming"));
}

#[test]
fn standard_input_may_be_utf_16() {
    let bytes: Vec<u8> =
        format!("\u{feff}{HARD}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let dir = Sandbox::new();
    dir.run_with_input(&["hint", "-"], bytes).success().prints(&dir.run(&["hint", HARD]).stdout);
}

#[test]
fn an_avoidable_rectangle_is_found_only_when_the_givens_are_known() {
    let played = "+92+3+46+1+8+57+1+6+8+7...+3.745+23+8+6+91..98.....4+5.+9.+376+88..5+4.+9.3\
                  .8.1.2.495..3.4.8+6..+4+6+8..+7.";
    let givens =
        ".2..6...7.........745.3...1..98.....4.....76.8..5....3.8.1.2.495..3.4.8..........";
    let (digits, rule) = (played.replace('+', ""), "--rules=avoidable-rectangle");
    assert!(hints(&digits, &[rule]).is_empty());
    for found in [hints(played, &[rule]), hints(&digits, &[rule, "--givens", givens])] {
        assert_eq!(found[0]["remove"], json!([{"row": 2, "col": 6, "digit": 9}]));
    }
}
