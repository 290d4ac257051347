//! One step, as text or as a picture.

use serde_json::Value;

use super::{example, items, json, text};
use crate::sandbox::{EASY, HARD, Sandbox};

/// The picture of the first use of a rule in its example.
fn picture_of(rule: &str) -> String {
    let [puzzle, rules] = example(rule);
    let walk = json(&[&puzzle, "--rules", &rules]);
    let step = items(&walk["steps"]).iter().find(|step| step["rule"] == rule).unwrap();
    text(&[&puzzle, "--rules", &rules, "--step", &step["seq"].to_string(), "--format=svg"])
}

/// The texts of a picture, with a space between them.
fn words(svg: &str) -> String {
    let texts = svg.lines().filter_map(|line| line.strip_suffix("</text>")?.rsplit('>').next());
    texts.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_step_as_text_comes_under_its_pencil_marks() {
    let (step, all) = (text(&[HARD, "--rules=se", "--step=hardest"]), text(&[HARD, "--rules=se"]));
    let (marks, said) = step.split_once("+\n15. ").unwrap();
    assert!(marks.contains("{13457}") && said.starts_with("Nishio (7.6): "), "{step}");
    assert!(all.contains(&format!("\n15. {said}16. ")));
    assert_eq!(step, text(&[HARD, "--rules=se", "--step=15"]));
    let dead = text(&[HARD, "--step=314"]);
    assert!(dead.contains("{}") && dead.contains("r8c8 has no candidate left"), "{dead}");
}

#[test]
fn a_step_that_is_not_there_is_refused() {
    let (dir, steps) = (Sandbox::new(), items(&json(&[EASY])["steps"]).len());
    dir.run(&["explain", EASY, "--step", &steps.to_string()]).success();
    let ran = dir.run(&["explain", EASY, "--step", &(steps + 1).to_string(), "--out=a.svg"]);
    ran.exits(1).says(&format!("the solve has {steps} steps"));
    assert!(!dir.path("a.svg").exists());
    dir.run(&["explain", EASY, "--step=0"]).exits(2);
    dir.run(&["explain", super::HARD_SOLUTION, "--step=hardest"]).exits(1).says("no hardest step");
    assert!(text(&[super::HARD_SOLUTION, "--format=svg"]).starts_with("<svg"));
}

#[test]
fn the_ending_chooses_the_format_and_a_png_is_the_svg_at_twice_the_size() {
    let dir = Sandbox::new();
    for out in ["a.svg", "a.png", "a.html", "a.json", "a.txt"] {
        dir.run(&["explain", HARD, "--rules=se", "--out", out]).success().prints("");
    }
    for (file, format) in
        [("a.svg", "svg"), ("a.html", "html"), ("a.json", "json"), ("a.txt", "text")]
    {
        assert_eq!(dir.read(file), text(&[HARD, "--rules=se", "--format", format]));
    }
    let svg = dir.read("a.svg");
    assert!(words(&svg).contains("Step 15 of 91: Nishio (7.6), the hardest Assuming r6c7=8 leads"));
    let file = std::fs::File::open(dir.path("a.png")).unwrap();
    let (width, height) = png::Decoder::new(file).read_info().unwrap().info().size();
    assert!(svg.contains(&format!("viewBox=\"0 0 {} {}\"", width / 2, height / 2)));
}

#[test]
fn a_picture_is_made_of_the_page_s_own_shapes() {
    let page = text(&[HARD, "--rules=se", "--format=html"]);
    let svg = text(&[HARD, "--rules=se", "--format=svg"]);
    // After the head, the title and the paper, and up to the caption.
    let shapes: Vec<_> = svg.lines().skip(3).take_while(|line| !line.contains(">Step ")).collect();
    assert!(shapes.len() > 200);
    for shape in shapes {
        assert!(page.contains(shape), "{shape}");
    }
}

#[test]
fn the_legend_explains_what_each_kind_of_step_draws() {
    let expected = [
        ("hidden-single", &["placed", "house of the pattern", "cell of the pattern"][..]),
        ("finned-x-wing", &["removed", "house that it acts on", "special cell"]),
        ("als-xz", &["linking digit", "removed digit, in a set", "set 1", "set 2"]),
        ("death-blossom", &["linking digit", "set 3", "in both set 1 and set 2"]),
        ("grouped-chain", &["count as one", "strong link", "weak link"]),
        ("medusa", &["true in the first case", "true in the second case", "weak link"]),
        ("simple-coloring", &["true in the first case", "true in the second case", "weak link"]),
        ("template", &["used by some way to place the digit"]),
        ("what-if", &["clash: both true and false"]),
        ("backtrack", &["contradiction", "guess to undo", "rests on a guess"]),
    ];
    for (rule, labels) in expected {
        let words = words(&picture_of(rule));
        assert!(labels.iter().all(|label| words.contains(label)), "{rule}: {words}");
    }
}

#[test]
fn colors_lie_on_no_shading_and_each_removal_is_linked_to_what_decides_it() {
    for rule in ["medusa", "simple-coloring", "multi-coloring", "template"] {
        let words = words(&picture_of(rule));
        assert!(!words.contains("of the pattern") && !words.contains("special"), "{words}");
    }
    let name = |at: &Value| format!("r{}c{}", at["row"], at["col"]);
    let mut traps = 0;
    for rule in ["medusa", "simple-coloring", "multi-coloring"] {
        let [puzzle, rules] = example(rule);
        let walk = json(&[&puzzle, "--rules", &rules]);
        let step = items(&walk["steps"]).iter().find(|step| step["rule"] == rule).unwrap();
        let all = [
            "hint",
            step["candidates"].as_str().unwrap(),
            "--all",
            "--format=json",
            "--rules",
            rule,
        ];
        let all: Value = serde_json::from_str(&Sandbox::new().run(&all).success().stdout).unwrap();
        for trap in items(&all).iter().filter(|hint| hint["variant"] == "trap") {
            let reason = trap["text"].as_str().unwrap().rsplit(". ").next().unwrap();
            for removal in items(&trap["remove"]) {
                let links = items(&trap["links"]).iter().filter(|link| link["to"] == *removal);
                let weak: Vec<_> = links.filter(|link| link["strong"] == false).collect();
                assert!(weak.len() >= 2, "{trap}");
                assert!(weak.iter().all(|link| reason.contains(&name(&link["from"]))), "{reason}");
            }
            traps += 1;
        }
    }
    assert!(traps >= 3);
}

#[test]
fn a_set_s_linking_digits_are_its_own_where_sets_overlap() {
    let puzzle =
        "..54....9.1.....8.7..5..23.9..2.3...134.6.....6...4.....6.2..7...8..75........3..";
    let rules = "--rules=classic,als-chain";
    let walk = json(&[puzzle, rules]);
    let chains = items(&walk["steps"]).iter().filter(|step| step["rule"] == "als-chain");
    let mut checked = 0;
    for step in chains {
        // Each term but the chain's two ends links its set to the next.
        let sentence = step["text"].as_str().unwrap();
        let Some((_, arrows)) = sentence.split_once("Link by link, ") else { continue };
        let terms: Vec<_> = arrows.split(". ").next().unwrap().split(" → ").collect();
        let mut linking = std::collections::BTreeSet::new();
        let inner = terms.iter().enumerate().take(terms.len() - 1).skip(1);
        for (index, term) in inner {
            let (cells, digit) = term.split_once(['=', '≠']).unwrap();
            // A set of one cell is drawn as a plain link.
            let other = terms[index ^ 1].split(['=', '≠']).next().unwrap();
            let is_lone = cells.len() == 4 && cells == other && {
                let at = |nth: usize| usize::from(cells.as_bytes()[nth] - b'1');
                let marks = &step["candidates"].as_str().unwrap()[(at(1) * 9 + at(3)) * 9..][..9];
                marks.replace('.', "").len() == 2
            };
            for part in cells.split(',').filter(|_| !is_lone) {
                let (rows, columns) = part[1..].split_once('c').unwrap();
                linking
                    .extend(rows.chars().flat_map(|r| columns.chars().map(move |c| (r, c, digit))));
            }
        }
        let seq = step["seq"].to_string();
        let svg = text(&[puzzle, rules, "--step", &seq, "--format=svg"]);
        // One more is the legend's.
        assert_eq!(svg.matches("#cbc0fa").count(), linking.len() + 1, "{sentence}");
        checked += 1;
    }
    assert!(checked > 1);
}

#[test]
fn a_proof_s_lines_are_numbered_and_an_inner_step_is_named_by_its_line() {
    let marks = include_str!("inner-steps.txt").trim();
    let said = Sandbox::new().run(&["hint", marks, "--rules=se"]).success().stdout;
    let lines: Vec<_> = said.lines().skip(1).map(str::trim_start).collect();
    assert!(lines.iter().zip(1..).all(|(line, number)| line.starts_with(&format!("({number}) "))));
    let again =
        lines.iter().filter_map(|line| line.split_once(" by the ")?.1.split_once(" of line "));
    let again: Vec<_> = again.collect();
    assert!(!again.is_empty(), "{said}");
    for (rule, number) in again {
        let first = lines[number.trim_end_matches('.').parse::<usize>().unwrap() - 1];
        assert!(first.contains(&format!(" by {rule} once ")), "{first}");
    }
    let page = text(&[marks, "--rules=se", "--format=html"]);
    assert!(page.contains("class=premise") && page.contains("premise of an inner step"));
}
