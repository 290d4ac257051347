//! `ninefold rules`, and the names that `--rules` accepts.

use serde_json::Value;

use crate::sandbox::{EASY, Sandbox, project_file};

/// The first column of a listing.
fn keys(args: &[&str]) -> Vec<String> {
    let listing = Sandbox::new().run(args).success().stdout;
    listing.lines().skip(1).map(|line| line.split(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn the_sets_keep_their_contents_and_order() {
    let classic = "naked-single hidden-single pointing claiming naked-pair hidden-pair naked-triple \
                   hidden-triple naked-quad hidden-quad x-wing swordfish jellyfish";
    let patterns = "remote-pair skyscraper two-string-kite turbot-fish empty-rectangle xy-wing \
                    xyz-wing w-wing unique-rectangle hidden-rectangle bug finned-x-wing \
                    finned-swordfish finned-jellyfish simple-coloring xy-chain sue-de-coq als-xz \
                    xyz-chain";
    let listed = |set| keys(&["rules", set]).join(" ");
    assert_eq!(listed("singles"), "naked-single hidden-single");
    assert_eq!(listed("classic"), classic);
    assert_eq!(listed("extended"), format!("{classic} xy-wing xyz-wing xy-chain xyz-chain"));
    assert_eq!(listed("patterns"), format!("{classic} {patterns}"));
    let advanced = "diagonal-rectangle avoidable-rectangle wxyz-wing multi-coloring medusa x-chain \
                    alternating-chain als-xy-wing grouped-chain als-chain death-blossom \
                    franken-fish als-aic template";
    assert_eq!(listed("advanced"), format!("{classic} {patterns} {advanced}"));
    let extreme = "sk-loop junior-exocet tridagon cell-chain region-chain dynamic-chain";
    assert_eq!(listed("extreme"), format!("{classic} {patterns} {advanced} {extreme}"));
}

#[test]
fn people_find_rules_by_the_names_they_know() {
    let dir = Sandbox::new();
    for (aliases, keys) in [
        ("forced move,intersection,Candidate Elimination", "naked-single"),
        ("CROSS-HATCHING,location,pinned square", "hidden-single"),
        ("intersection removal,locked candidates", "pointing claiming"),
        ("matched group,locked set", "naked-pair naked-triple naked-quad"),
        ("grid analysis", "x-wing swordfish jellyfish"),
        ("Y-wing", "xy-wing"),
        ("guess-and-check,backtracking,bifurcation,Ariadne's thread", "guess"),
    ] {
        for alias in aliases.split(',') {
            let text = dir.run(&["rules", alias]).success().stdout;
            assert_eq!(text.matches("Example: ").count(), keys.split(' ').count(), "{alias}");
            assert!(keys.split(' ').all(|key| text.contains(&format!("({key})\n"))), "{alias}");
        }
        dir.run(&["hint", EASY, "--rules", aliases]).success();
    }
}

/// The name of the run that some flags would make.
fn run_name(flags: &[&str]) -> String {
    let walk = Sandbox::new().run(&[&["explain", EASY, "--format=json"], flags].concat());
    let walk: Value = serde_json::from_str(&walk.success().stdout).unwrap();
    walk["rules"].as_str().unwrap().to_owned()
}

#[test]
fn a_list_takes_families_and_the_names_of_chains() {
    assert_eq!(run_name(&["--rules=singles,AIC"]), "singles,alternating-chain");
    assert_eq!(run_name(&["--rules=singles,Nice Loop"]), "singles,alternating-chain");
    assert_eq!(
        run_name(&["--rules=patterns", "--without=uniqueness"]),
        "patterns without unique-rectangle,hidden-rectangle,bug"
    );
    let fish = "x-wing,swordfish,jellyfish";
    assert_eq!(
        run_name(&["--rules=patterns", "--without=fish"]),
        format!("patterns without {fish}")
    );
    assert_eq!(
        run_name(&["--rules=patterns", "--without=family:fish"]),
        format!("patterns without {fish},finned-x-wing,finned-swordfish,finned-jellyfish")
    );
    assert_eq!(keys(&["rules", "family:fish"]).last().unwrap(), "franken-fish");
    Sandbox::new().run(&["rules", "family:birds"]).exits(2).says("the families are singles");
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    let dir = Sandbox::new();
    dir.run(&["rules", "skyscrapper"]).exits(2).prints("").says("did you mean `skyscraper`");
    dir.run(&["hint", EASY, "--rules", "singles,clasic"]).exits(2).says("did you mean `classic`");
    dir.run(&["rules", "zzz"]).exits(2).says("`ninefold rules` lists them");
}

#[test]
fn every_listed_rule_has_its_idea_and_an_example() {
    let all = keys(&["rules"]);
    assert!(keys(&["rules", "extreme"]).iter().all(|key| all.contains(key)));
    for key in all {
        let text = Sandbox::new().run(&["rules", &key]).success().stdout;
        let (name, idea) = (text.split(" (").next().unwrap(), text.lines().nth(2).unwrap());
        let shown = text.split("+\n").last().unwrap();
        assert!(idea.ends_with('.') && text.contains("Example: "), "{text}");
        assert!(shown.starts_with(name), "{text}");
    }
}

#[test]
fn a_run_with_the_rules_of_extreme_is_stored_and_verified() {
    let (dir, added) =
        (Sandbox::new(), &keys(&["rules", "extreme"])[keys(&["rules", "advanced"]).len()..]);
    let puzzles: Vec<_> =
        added.iter().map(|key| example(key)["puzzle"].as_str().unwrap().to_owned()).collect();
    dir.run_with_input(&["import", "-"], puzzles.join("\n")).success();
    dir.run(&["solve", "--rules", &format!("classic,{}", added.join(","))]).success();
    let used = dir.sql("SELECT DISTINCT rule FROM steps");
    assert!(added.iter().all(|key| used.lines().any(|rule| rule == key)), "{used}");
    dir.run(&["verify"]).success();
}

/// The step that `rules KEY` shows, as JSON.
fn example(key: &str) -> Value {
    let examples = std::fs::read_to_string(project_file("data/examples.txt")).unwrap();
    let mut lines = examples.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let line = lines.find(|line| line[0] == key).unwrap();
    let walk = Sandbox::new().run(&["explain", line[1], "--rules", line[2], "--format=json"]);
    let walk: Value = serde_json::from_str(&walk.success().stdout).unwrap();
    let mut step =
        walk["steps"].as_array().unwrap().iter().find(|s| s["rule"] == key).unwrap().clone();
    step["puzzle"] = line[1].into();
    step
}

#[test]
fn chains_are_written_in_eureka_notation() {
    for (key, written) in [
        ("alternating-chain", "(3)r8c4 = (3-2)r8c8 = (2)r7c8 - (2=9)r7c6 => r8c4<>9"),
        ("als-xy-wing", "(6=59)r1c56 - (9=8)r7c5 - (8=146)r279c8 => r1c8<>6"),
        ("grouped-chain", "(7)r3c3 = (7)r3c6 - (7)r12c5 = (7)r9c5 => r9c3<>7"),
        ("forcing-chain", "(1)r6c2 = (1)r6c1 - (1=7)r3c1 - (7)r7c1 = (7)r9c2 => r6c2<>7"),
        ("x-cycle", "(6)r1c8 = (6)r9c8 - (6)r9c3 = (6)r3c3 - (6)r2c2 = (6)r2c9 - loop => r3c12<>6"),
    ] {
        assert_eq!(example(key)["eureka"], written);
    }
    let mixed = example("als-aic");
    assert_eq!([&mixed["groups"][0]["kind"], &mixed["groups"][1]["kind"]], ["als", "group"]);
}

#[test]
fn an_avoidable_rectangle_needs_the_givens() {
    let step = example("avoidable-rectangle");
    let hints = |flags: &[&str]| -> Value {
        let args = ["hint", step["candidates"].as_str().unwrap(), "--rules=AR", "--format=json"];
        serde_json::from_str(&Sandbox::new().run(&[&args, flags].concat()).success().stdout)
            .unwrap()
    };
    assert_eq!(hints(&[]), serde_json::json!([]));
    assert_eq!(hints(&["--givens", step["puzzle"].as_str().unwrap()])[0]["remove"], step["remove"]);
}
