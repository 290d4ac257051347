//! `ninefold rate`.

use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{EASY, HARD, Sandbox, project_file};

/// The first 120 puzzles of the sample, which are the easier ones.
fn easier_puzzles() -> String {
    let sample = std::fs::read_to_string(project_file("data/sample.txt")).unwrap();
    sample.lines().take(120).map(|line| format!("{line}\n")).collect()
}

#[test]
fn the_default_is_the_line_that_serate_users_write() {
    let samples = project_file("tests/formats/good/line-ed-rating.txt");
    let expected = std::fs::read_to_string(&samples).unwrap();
    Sandbox::new().run(&["rate", &samples]).success().prints(&expected);
}

#[test]
fn a_template_has_every_field() {
    let format = r"%n\t%g %r/%p/%d %t 100%%";
    let ran =
        Sandbox::new().run_with_input(&["rate", "--format", format], format!("{EASY}\n{EASY}"));
    let line = format!("\t{EASY} 1.2/1.2/1.2 easy 100%\n");
    ran.success().prints(&format!("1{line}2{line}"));

    let ran = Sandbox::new().run_with_input(&["rate", "--format", "%e"], HARD).success();
    assert!(ran.stdout.trim().parse::<f64>().unwrap() > 0.0);
}

#[test]
fn a_template_that_makes_no_sense_is_wrong_usage() {
    let dir = Sandbox::new();
    dir.run(&["rate", "--format", "%q"]).exits(2).says("'%q' is not a field");
    dir.run(&["rate", "--format", "json"]).exits(2).says("expected csv, jsonl, or a template");
}

#[test]
fn a_fault_is_named_and_the_rest_is_rated() {
    let dir = Sandbox::new();
    dir.write("=a,b.txt", format!("{EASY}\n{}\n{}\n", &HARD[1..], ".".repeat(81)));
    let rate = |format| {
        let ran = dir.run(&["rate", "=a,b.txt", "--format", format]).exits(1);
        ran.says("=a,b.txt:2: 80 cells, 81 needed\n=a,b.txt:3: no givens")
    };
    rate("%n %r").prints("1 1.2\n");
    rate("csv").prints(&format!(
        "ordinal,file,line,puzzle,er,ep,ed,tier,error\n\
         1,\"'=a,b.txt\",1,{EASY},1.2,1.2,1.2,easy,\n\
         2,\"'=a,b.txt\",2,,,,,,\"80 cells, 81 needed\"\n\
         3,\"'=a,b.txt\",3,{},,,,,\"no givens, so more than one solution\"\n",
        ".".repeat(81)
    ));
    let rows: Vec<Value> = rate("jsonl").stdout.lines().map(|row| row.parse().unwrap()).collect();
    let rated = json!({"ordinal": 1, "file": "=a,b.txt", "line": 1, "puzzle": EASY,
        "er": 1.2, "ep": 1.2, "ed": 1.2, "tier": "easy"});
    assert_eq!(rows[0], rated);
    assert_eq!((&rows[1]["er"], &rows[1]["error"]), (&json!(null), &json!("80 cells, 81 needed")));
}

#[test]
fn a_timeout_prints_the_bound_reached_and_exits_1() {
    let dir = Sandbox::new();
    let rate = |format| {
        let args = ["rate", "--timeout", "0.000000001", "--format", format];
        dir.run_with_input(&args, HARD).exits(1).says("1 puzzle ran out of time").stdout
    };
    let bound: f64 = rate("%r").trim().strip_prefix('>').unwrap().parse().unwrap();
    assert!(bound <= 7.6);
    let row: Value = rate("jsonl").parse().unwrap();
    assert_eq!((&row["er"], &row["error"]), (&json!(format!(">{bound:.1}")), &json!("timeout")));
}

#[test]
fn ratings_and_effort_are_those_that_are_stored() {
    let dir = Sandbox::new();
    dir.write("in.txt", easier_puzzles());
    dir.run(&["import", "in.txt"]).success();
    dir.run(&["solve", "--rules", "se", "--record", "none"]).success();
    let stored =
        dir.sql("SELECT grid, er, ep, ed, tier, effort FROM ratings ORDER BY puzzle_id") + "\n";
    dir.run(&["rate", "in.txt", "--format", "%g|%r|%p|%d|%t|%f"]).success().prints(&stored);

    let effort = stored.lines().next().unwrap().rsplit('|').next().unwrap();
    let rate = |format| dir.run_with_input(&["rate", "--effort", "--format", format], EASY).stdout;
    assert_eq!(rate("%r"), format!("1.2 effort={effort}\n"));
    assert!(
        rate("csv").ends_with(&format!("effort,error\n1,-,1,{EASY},1.2,1.2,1.2,easy,{effort},\n"))
    );
}

#[test]
fn neither_threads_nor_shards_change_what_is_printed() {
    let dir = Sandbox::new();
    dir.write("a.txt", format!("{HARD}\n12345\n{}", easier_puzzles()));
    dir.write("b.txt", easier_puzzles());
    let rate = |flag| dir.run(&["rate", "a.txt", "b.txt", "--format=%n %g %r", flag]).stdout;
    let whole = rate("--threads=1");
    assert_eq!(whole.lines().count(), 241);
    assert_eq!(rate("--threads=4"), whole);

    let shards = ["--shard=1/3", "--shard=2/3", "--shard=3/3"].map(rate).concat();
    let mut lines: Vec<_> = shards.lines().collect();
    lines.sort_by_key(|line| line.split(' ').next().unwrap().parse::<u32>().unwrap());
    assert_eq!(lines, whole.lines().collect::<Vec<_>>());
}

#[test]
fn each_puzzle_on_a_pipe_is_answered_before_the_next_comes() {
    let rows: Vec<_> = (0..9).map(|row| &EASY[9 * row..][..9]).collect();
    for threads in ["--threads=1", "--threads=2"] {
        let dir = Sandbox::new();
        let mut child = dir.command(&["rate", "--format=%g", threads]).spawn().unwrap();
        let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        for puzzle in [EASY.into(), format!("{{\"puzzle\": \"{EASY}\"}}"), rows.join("\n")] {
            writeln!(stdin, "{puzzle}").unwrap();
            assert_eq!(answers.recv_timeout(Duration::from_secs(60)).unwrap(), EASY);
        }
        drop(stdin);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_success() {
    let dir = Sandbox::new();
    dir.write("many.txt", format!("{EASY}\n").repeat(20_000));
    for threads in ["--threads=1", "--threads=2"] {
        let mut child = dir.command(&["rate", "many.txt", threads]).spawn().unwrap();
        drop(child.stdout.take());
        let ended = child.wait_with_output().unwrap();
        assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(0), &b""[..]));
    }
}

#[test]
fn each_line_gives_one_result_for_every_line() {
    let input = format!("nan\n\n# note\n{EASY}\npuzzle\n{EASY}\n");
    let rate = |format| {
        Sandbox::new().run_with_input(&["rate", "--each-line", "--format", format], &input).exits(1)
    };
    rate("%n:%r").prints("1:\n2:\n3:\n4:1.2\n5:\n6:1.2\n");
    let rows: Vec<Value> = rate("jsonl").stdout.lines().map(|row| row.parse().unwrap()).collect();
    assert_eq!(
        rows.iter().map(|row| row["line"].as_u64().unwrap()).collect::<Vec<_>>(),
        [1, 2, 3, 4, 5, 6]
    );
}

#[test]
fn kept_fields_stand_beside_the_result_whichever_row_brings_them() {
    let dir = Sandbox::new();
    dir.write("in.csv", format!("id,puzzle,er,note\n7,{EASY},9,\n8,{EASY},,\"=a,b\"\n"));
    let rate = |format| dir.run(&["rate", "in.csv", "--keep-fields", "--format", format]).success();
    rate("csv").prints(&format!(
        "ordinal,file,line,puzzle,er,ep,ed,tier,error,id,input_er,note\n\
         1,in.csv,2,{EASY},1.2,1.2,1.2,easy,,7,9,\n\
         2,in.csv,3,{EASY},1.2,1.2,1.2,easy,,8,,\"'=a,b\"\n"
    ));
    rate("%r").prints("1.2 id=7 er=9\n1.2 id=8 note==a,b\n");
    let row: Value = rate("jsonl").stdout.lines().next().unwrap().parse().unwrap();
    assert_eq!([&row["id"], &row["er"], &row["input_er"]], [&json!(7), &json!(1.2), &json!(9)]);
}

#[test]
fn names_and_fields_send_no_escape_in_jsonl_or_a_template() {
    let dir = Sandbox::new();
    let name = "a\u{9b}\u{202e}.jsonl";
    dir.write(name, json!({"puzzle": EASY, "k\u{9b}": "\u{1b}[2J\u{202e}\n"}).to_string());
    let rate =
        |format| dir.run(&["rate", name, "--keep-fields", "--format", format]).success().stdout;
    for printed in [rate("jsonl"), rate("%r")] {
        assert!(printed.trim_end().bytes().all(|byte| matches!(byte, b' '..=b'~')), "{printed:?}");
    }
    assert_eq!(rate("jsonl").parse::<Value>().unwrap()["file"], name);
}

#[test]
fn measures_have_the_names_of_their_columns() {
    let rate = |args: &[&str]| Sandbox::new().run_with_input(&[&["rate"], args].concat(), EASY);
    rate(&["--format=%r", "--measure=te-depth,bxb"]).success().prints("1.2 te_depth=0 bxb=\n");
    let row: Value = rate(&["--format=jsonl", "--measure=b,bxb,expanded"]).stdout.parse().unwrap();
    assert_eq!((&row["b"], &row["bxb"]), (&json!(0), &json!(null)));
    assert_eq!(row["expanded"].as_str().unwrap().matches(char::is_numeric).count(), 81);
    rate(&["--measure=backdor"]).exits(2).says("did you mean backdoor");
    rate(&["--measure=b,b"]).exits(2).says("named twice");
}

#[test]
fn the_canonical_form_is_the_stored_one() {
    let dir = Sandbox::new();
    dir.run_with_input(&["import", "-"], EASY).success();
    let line = format!("1.2 canonical={}\n", dir.sql("SELECT canonical FROM puzzles"));
    let turned: String = EASY.chars().rev().collect();
    dir.run_with_input(&["rate", "--format=%r", "--measure=canonical"], turned).prints(&line);
    dir.run(&["measure", "canonical"]).exits(2).says("`puzzles` has it");
}

#[test]
#[cfg(unix)]
fn ctrl_c_ends_a_wait_for_input() {
    for threads in ["--threads=1", "--threads=2"] {
        let dir = Sandbox::new();
        let mut child = dir.command(&["rate", "--format=%r", threads]).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        writeln!(stdin, "{EASY}").unwrap();
        let mut answer = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
        let kill = format!("kill -TERM {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let ended = crate::sandbox::Ran::from(child.wait_with_output().unwrap());
        ended.dies_of("TERM").says("interrupted");
        assert_eq!(answer, "1.2\n");
    }
}

#[test]
fn a_missing_file_is_named_and_no_database_is_made() {
    let dir = Sandbox::new();
    dir.run(&["rate", "nowhere.txt"]).exits(1).says("nowhere.txt");
    dir.run_with_input(&["rate"], EASY).success();
    assert_eq!(std::fs::read_dir(dir.path("")).unwrap().count(), 0);
}
