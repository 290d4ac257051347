//! One step, as text or as a picture.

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
        ("what-if", &["clash: both true and false"]),
        ("backtrack", &["contradiction", "guess to undo", "rests on a guess"]),
    ];
    for (rule, labels) in expected {
        let words = words(&picture_of(rule));
        assert!(labels.iter().all(|label| words.contains(label)), "{rule}: {words}");
    }
}
