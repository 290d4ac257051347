//! `ninefold hint`.

mod player;

use ninefold::Standing;
use serde_json::{Value, json};

use crate::sandbox::{EASY, HARD, Sandbox, project_file};

/// Pencil marks that start full, to draw one pattern on. They have many solutions.
struct Sketch([u8; 729]);

impl Sketch {
    fn new() -> Self {
        Self(std::array::from_fn(|index| b'1' + (index % 9) as u8))
    }

    /// Leaves only `digits` in the cell whose row and column are the two figures of `cell`.
    fn cell(mut self, cell: usize, digits: &str) -> Self {
        let start = ((cell / 10 - 1) * 9 + cell % 10 - 1) * 9;
        let others =
            self.0[start..][..9].iter_mut().filter(|mark| !digits.contains(**mark as char));
        others.for_each(|mark| *mark = b'.');
        self
    }

    /// Leaves the digit 1 in a row only in `columns`.
    fn ones(mut self, row: usize, columns: &[usize]) -> Self {
        for column in (1..=9).filter(|column| !columns.contains(column)) {
            self.0[((row - 1) * 9 + column - 1) * 9] = b'.';
        }
        self
    }

    fn removals(&self, rule: &str) -> Vec<String> {
        removals(std::str::from_utf8(&self.0).unwrap(), rule)
    }
}

fn hints(position: &str, flags: &[&str]) -> Vec<Value> {
    let args = [&["hint", position, "--format", "json"], flags].concat();
    serde_json::from_str(&Sandbox::new().run(&args).success().stdout).unwrap()
}

/// For each instance of a rule, what it removes, as `r1c2-3 r1c3-3`.
fn removals(position: &str, rule: &str) -> Vec<String> {
    let spell = |each: &Value| format!("r{}c{}-{}", each["row"], each["col"], each["digit"]);
    let all =
        |hint: &Value| hint["remove"].as_array().unwrap().iter().map(spell).collect::<Vec<_>>();
    hints(position, &["--all", "--rules", rule]).iter().map(|hint| all(hint).join(" ")).collect()
}

#[test]
fn a_hint_is_the_next_inference_as_a_sentence_or_as_json() {
    let sentence = "In box 2, 1 fits only in r3c5, so place 1 in r3c5.";
    let hint = hints(EASY, &["--rules", "hidden-single"]);
    assert_eq!(hint.len(), 1);
    assert_eq!(hint[0]["rule"], "hidden-single");
    assert_eq!(hint[0]["text"], sentence);
    assert_eq!(hint[0]["place"], json!([{"row": 3, "col": 5, "digit": 1}]));
    assert_eq!(hint[0]["remove"], json!([]));
    let ran = Sandbox::new().run_with_input(&["hint", "-", "--rules", "hidden-single"], EASY);
    ran.success().prints(&format!("Hidden single: {sentence}\n"));
}

#[test]
fn all_gives_each_rule_whether_or_not_an_easier_one_applies() {
    let rules =
        |flags| hints(HARD, flags).iter().map(|h| h["rule"].to_string()).collect::<String>();
    let every = rules(&["--all", "--rules", "patterns", "--without", "als-xz"]);
    assert!(every.contains("naked-single") && every.contains("sue-de-coq"), "{every}");
    assert!(!every.contains("als-xz"));
    assert!(hints(HARD, &["--all", "--rules", "se"]).iter().all(|hint| hint["rating"].is_f64()));
}

#[test]
fn no_inference_is_an_empty_list() {
    let dir = Sandbox::new();
    dir.run(&["hint", &".".repeat(81), "--format", "json"]).success().prints("[]\n");
    dir.run(&["hint", &format!("-1{}", "-".repeat(79)), "--all"])
        .success()
        .prints("")
        .says("No rule");
    let solved =
        "459716382612389745873245169387964521524173698196852437965421873731698254248537916";
    dir.run(&["hint", solved, "--format", "json"]).success().prints("[]\n").says("solved");
}

#[test]
fn with_no_rules_a_hint_goes_on_to_the_scale_where_classic_stalls() {
    let walk = Sandbox::new().run(&["explain", HARD, "--format=json"]).success().stdout;
    let walk: Value = serde_json::from_str(&walk).unwrap();
    let guess = walk["steps"].as_array().unwrap().iter().find(|step| step["rule"] == "guess");
    let stalled = guess.unwrap()["candidates"].as_str().unwrap();
    assert_eq!(hints(stalled, &[]), hints(stalled, &["--rules=se"]));
    assert!(hints(stalled, &[])[0]["rating"].as_f64().unwrap() > 4.0);
    let steps = hints(stalled, &["--until-placed"]);
    assert_eq!(steps.last().unwrap()["place"].as_array().unwrap().len(), 1);
    assert!(hints(stalled, &["--all"]).len() > 1);
    assert_eq!(hints(EASY, &[]), hints(EASY, &["--rules=classic"]));
    for flag in ["--rules=classic", "--without=x-wing"] {
        Sandbox::new()
            .run(&["hint", stalled, flag])
            .success()
            .prints("")
            .says("No rule of `classic");
    }

    let standing = |position: &str, rules: &str| {
        let mut request = ninefold::HintRequest::default();
        (request.position, request.rules) = (position.into(), rules.parse().ok());
        ninefold::hint(&request, &ninefold::Context::default()).unwrap().standing
    };
    assert_eq!(standing(stalled, "classic"), Standing::Stalled);
    assert_eq!(standing(stalled, "se"), Standing::Open);
    assert_eq!(standing(walk["solution"].as_str().unwrap(), "classic"), Standing::Solved);
    assert_eq!(standing(&HARD.replacen('.', "+1", 1), "classic"), Standing::Mistaken);
}

#[test]
fn a_faulty_position_is_refused_with_the_cause() {
    let dir = Sandbox::new();
    dir.run(&["hint", &EASY[1..]]).exits(1).prints("").says("80");
    dir.run(&["hint", &EASY.replacen('.', "7", 1)]).exits(1).says("7 stands twice in row 1");
    dir.run(&["hint", "--everything"]).exits(2).says("--everything");
}

#[test]
fn a_lone_mark_is_filled_unless_a_peer_still_holds_it() {
    let lone = Sketch::new().cell(11, "5");
    let found = hints(std::str::from_utf8(&lone.0).unwrap(), &[]);
    assert_eq!(found[0]["place"], json!([{"row": 1, "col": 1, "digit": 5}]));

    let walk = Sandbox::new().run(&["explain", EASY, "--format", "json"]).stdout;
    let walk: Value = serde_json::from_str(&walk).unwrap();
    let flags = ["--rules", "hidden-single", "--all"];
    assert_eq!(
        hints(walk["steps"][0]["candidates"].as_str().unwrap(), &flags),
        hints(EASY, &flags)
    );
}

#[test]
fn a_skyscraper_needs_a_common_base_and_two_places_a_line() {
    let tower = || Sketch::new().ones(1, &[1, 4]);
    assert_eq!(tower().ones(5, &[1, 5]).removals("skyscraper"), ["r2c5-1 r3c5-1 r4c4-1 r6c4-1"]);
    assert!(tower().ones(5, &[2, 5]).removals("skyscraper").is_empty());
    assert!(tower().ones(5, &[1, 5, 9]).removals("skyscraper").is_empty());
    assert!(tower().ones(5, &[1, 4]).removals("skyscraper").is_empty(), "that is an X-wing");
}

#[test]
fn fins_must_share_a_box_with_the_targets() {
    let fish = |columns| Sketch::new().ones(1, &[1, 4]).ones(5, columns).removals("finned-x-wing");
    assert_eq!(fish(&[1, 4, 5, 6]), ["r4c4-1 r6c4-1"]);
    assert_eq!(fish(&[1, 5, 6]), ["r4c4-1 r6c4-1"], "sashimi");
    assert!(fish(&[1, 4, 5, 9]).is_empty());
    assert!(fish(&[1, 4, 9]).is_empty());
}

#[test]
fn a_remote_pair_needs_an_even_number_of_cells() {
    let three = || Sketch::new().cell(11, "12").cell(15, "12").cell(55, "12");
    assert!(three().removals("remote-pair").is_empty());
    let four = three().cell(59, "12").removals("remote-pair");
    assert!(
        four.len() == 1 && four[0].contains("r1c9-1 r1c9-2") && four[0].contains("r5c1-1 r5c1-2")
    );
}

#[test]
fn a_chain_is_a_shortest_one_and_shows_its_links() {
    let long =
        || Sketch::new().cell(11, "12").cell(15, "23").cell(95, "34").cell(99, "45").cell(59, "15");
    let text = |sketch: Sketch| {
        let found =
            hints(std::str::from_utf8(&sketch.0).unwrap(), &["--all", "--rules", "xy-chain"]);
        let target = json!({"row": 5, "col": 1, "digit": 1});
        let hint = found.iter().find(|hint| hint["remove"].as_array().unwrap().contains(&target));
        hint.unwrap()["text"].to_string()
    };
    assert!(text(long()).contains("r9c5≠3 → r9c5=4 → r9c9≠4 → r9c9=5 → r5c9≠5 → r5c9=1."));
    assert!(text(long().cell(55, "35")).contains("r1c5=3 → r5c5≠3 → r5c5=5 → r5c9≠5 → r5c9=1."));
}

#[test]
fn uniqueness_rules_apply_only_where_there_is_one_solution() {
    let rectangle = Sketch::new().cell(11, "12").cell(12, "12").cell(41, "12");
    assert!(rectangle.removals("unique-rectangle,hidden-rectangle").is_empty());

    let examples = std::fs::read_to_string(project_file("data/examples.txt")).unwrap();
    for rule in ["unique-rectangle", "hidden-rectangle", "bug"] {
        let line = examples.lines().find(|line| line.split(' ').next() == Some(rule)).unwrap();
        let puzzle = line.split_whitespace().nth(1).unwrap();
        let walk = Sandbox::new().run(&["explain", puzzle, "--rules=patterns", "--format=json"]);
        let walk: Value = serde_json::from_str(&walk.stdout).unwrap();
        let step =
            walk["steps"].as_array().unwrap().iter().find(|step| step["rule"] == rule).unwrap();
        let again = hints(step["candidates"].as_str().unwrap(), &["--rules", rule]);
        assert_eq!(again[0]["remove"], step["remove"]);
    }
}

#[test]
fn the_candidates_that_a_hodoku_line_has_removed_stay_removed() {
    let walk = Sandbox::new().run(&["explain", HARD, "--format=json"]).success().stdout;
    let walk: Value = serde_json::from_str(&walk).unwrap();
    let steps = walk["steps"].as_array().unwrap();
    let at = steps.iter().position(|step| step["remove"] != json!([])).unwrap();
    let cells = HARD.chars().zip(steps[at]["grid"].as_str().unwrap().chars());
    let played: String = cells
        .map(|(given, now)| if given == now { now.into() } else { format!("+{now}") })
        .collect();
    let spell = |each: &Value| format!("{}{}{}", each["digit"], each["row"], each["col"]);
    let removed: Vec<_> = steps[at]["remove"].as_array().unwrap().iter().map(spell).collect();
    let next = |removed: &str| hints(&format!(":0000:x:{played}:{removed}::"), &[]).remove(0);
    assert_eq!(next("")["text"], steps[at]["text"]);
    assert_eq!(next(&removed.join(" "))["text"], steps[at + 1]["text"]);
}
