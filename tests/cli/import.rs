//! `ninefold import`.

use crate::sandbox::{EASY, HARD, Sandbox};
use crate::solve::support::{assert_holds, content, imported, listing, many};

fn transposed(puzzle: &str) -> String {
    (0..81).map(|cell| char::from(puzzle.as_bytes()[cell % 9 * 9 + cell / 9])).collect()
}

#[test]
fn a_puzzle_is_stored_with_its_solution() {
    let grid = "4...1.......3.9.4..7...5..9....6..21..4.7.6..19..5....9..4...7..3.6.8.......3...6";
    let solution =
        "459716382612389745873245169387964521524173698196852437965421873731698254248537916";
    let dir = imported(&grid.replace('.', "0"));
    let stored = dir.sql("SELECT id, grid, solution, clues FROM puzzles");
    assert_eq!(stored, format!("1|{grid}|{solution}|25"));
    assert_eq!(dir.sql("SELECT * FROM entries"), "1|1||1|1|{}");
    assert_eq!(dir.sql("SELECT id, path, length(hash), complete FROM sources"), "1|in.txt|64|1");
    assert_eq!(listing(&dir), ["in.txt", "puzzles.db"]);
}

#[test]
fn a_faulty_line_is_named_and_stored_and_the_rest_goes_on() {
    let dir = Sandbox::new();
    let clash = EASY.replacen('.', "7", 1);
    dir.write("mixed.txt", [EASY, &HARD[..80], &clash, &".".repeat(81), HARD].join("\n"));
    dir.run(&["import", "mixed.txt"])
        .success()
        .prints("")
        .says("mixed.txt:2: ")
        .says("mixed.txt:3: 7 twice in row 1\n")
        .says("imported 2 puzzles, rejected 3 faulty lines; puzzles.db holds 2\n");
    let rejects = dir.sql("SELECT ordinal, line, reason FROM rejects");
    assert_eq!(rejects, "2|2|format\n3|3|conflict\n4|4|multiple-solutions");
    assert_eq!(dir.sql("SELECT ordinal, puzzle_id FROM entries"), "1|1\n5|2");
}

#[test]
fn the_same_content_again_adds_nothing() {
    let dir = imported(&[EASY, &HARD[..80], HARD].join("\n"));
    let before = content(&dir, "puzzles.db");
    dir.write("copy.txt", dir.read("in.txt"));
    dir.run(&["import", "in.txt", "copy.txt"]).success().says("copy.txt: already imported");
    dir.run_with_input(&["import", "-"], dir.read("in.txt")).success().says("imported 0 puzzles");
    assert_holds(&dir, "puzzles.db", &before);
}

#[test]
fn a_file_that_was_checked_is_imported_already() {
    let dir = Sandbox::new();
    dir.write("in.csv", format!("puzzle,guess\n{EASY},{EASY}\n"));
    dir.run(&["check", "in.csv", "--answer", "guess"]).success();
    dir.run(&["import", "in.csv"]).success().says("in.csv: already imported");
    dir.run(&["analyze", "in.csv"]).success();
    assert_eq!(dir.sql("SELECT count(*) FROM sources"), "1");
}

#[test]
fn an_edited_file_is_a_new_source_that_shares_its_puzzles() {
    let dir = imported(EASY);
    dir.write("in.txt", [HARD, EASY, HARD].join("\n"));
    dir.run(&["import", "in.txt"]).success().says("imported 1 puzzle, skipped 2 duplicates");
    assert_eq!(
        dir.sql("SELECT source_id, puzzle_id FROM entries ORDER BY 1, ordinal"),
        "1|1\n2|2\n2|1\n2|2"
    );
}

#[test]
fn equivalent_puzzles_are_kept_and_counted() {
    let dir = Sandbox::new();
    dir.write("in.txt", [EASY, HARD, &transposed(EASY)].join("\n"));
    dir.run(&["import", "in.txt"]).success().says("imported 3 puzzles (1 equivalent to another)");
    assert_eq!(
        dir.sql("SELECT group_concat(id) FROM puzzles GROUP BY canonical ORDER BY 1"),
        "1,3\n2"
    );
    dir.run_with_input(&["import", "-"], transposed(HARD)).success().says("(1 equivalent");
}

#[test]
fn ids_follow_the_input_on_any_number_of_threads() {
    let (dir, puzzles) = (Sandbox::new(), many(1500));
    dir.write("in.txt", &puzzles);
    dir.run(&["import", "--threads", "4", "in.txt"]).success();
    assert_eq!(dir.sql("SELECT grid FROM puzzles ORDER BY id"), puzzles.trim_end());
}

#[test]
fn strict_stores_nothing_from_any_file_after_one_fault() {
    let dir = Sandbox::new();
    dir.write("good.txt", EASY);
    dir.write("bad.txt", [HARD, &EASY[..80]].join("\n"));
    dir.run(&["import", "--strict", "good.txt", "bad.txt"]).exits(1).says("bad.txt:2: ");
    assert!(content(&dir, "puzzles.db").concat().is_empty());
    dir.run(&["import", "--strict", "good.txt"]).success();
    dir.run(&["import", "bad.txt"]).success();
    dir.run(&["import", "--strict", "bad.txt"]).exits(1).says("bad.txt:2: ");
    assert_eq!(dir.sql("SELECT count(*) FROM puzzles"), "2");
}

#[test]
fn a_file_with_no_puzzle_fails_every_time_and_the_others_are_kept() {
    let dir = Sandbox::new();
    dir.write("empty.txt", "");
    dir.write("good.txt", EASY);
    for _ in 0..2 {
        dir.run(&["import", "empty.txt", "good.txt"]).exits(1).says("empty.txt: ");
        assert_eq!(dir.sql("SELECT path, complete FROM sources"), "good.txt|1");
    }
}

#[test]
fn an_ambiguous_file_is_read_again_with_the_flag_that_settles_it() {
    let dir = Sandbox::new();
    dir.write("two.csv", format!("left,right\n{EASY},{HARD}\n"));
    dir.run(&["import", "two.csv"]).exits(1).says("--column");
    dir.run(&["import", "two.csv", "--column", "right"]).success();
    assert_eq!(dir.sql("SELECT count(*) FROM rejects"), "0");
    dir.run(&["import", "two.csv", "--column", "left"]).success();
    assert_eq!(dir.sql("SELECT grid FROM puzzles ORDER BY id"), [HARD, EASY].join("\n"));
    dir.run(&["verify"]).success();
}

#[test]
fn a_missing_file_makes_no_database() {
    let dir = Sandbox::new();
    dir.run(&["import", "absent.txt"]).exits(1).says("absent.txt");
    assert!(listing(&dir).is_empty());
}

#[test]
fn no_database_name_is_special() {
    let dir = Sandbox::new();
    dir.write("in.txt", EASY);
    for name in [":memory:", "file:a?mode=memory", "100% #1 é.db"] {
        dir.run(&["import", "--db", name, "in.txt"]).success();
        assert!(dir.path(name).is_file(), "{name}");
        dir.run(&["verify", "--db", name]).success().says("1 puzzle");
    }
}

#[test]
fn our_own_files_are_never_input() {
    let dir = Sandbox::new();
    dir.write("in.txt", EASY);
    dir.run(&["import", "--db", "other.db", "in.txt"]).success();
    dir.write("puzzles.db-lock", "");
    dir.write(".ninefold-abc.part", HARD);
    for _ in 0..2 {
        dir.run(&["analyze", "."]).success();
        assert_eq!(dir.sql("SELECT path FROM sources"), "./in.txt");
    }
    dir.run(&["import", "puzzles.db", "other.db"])
        .exits(1)
        .says("other.db: not text, but a database");
    assert_eq!(dir.sql("SELECT count(*) FROM sources"), "1");
}

#[test]
fn what_we_wrote_into_a_folder_does_not_fail_its_import() {
    let dir = imported(EASY);
    dir.run(&["export", "--out", "book.pdf"]).success();
    dir.run(&["explain", EASY, "--step", "1", "--out", "step.svg"]).success();
    dir.write("counts.csv", dir.run(&["query", "--format=csv", "SELECT 1 AS n"]).stdout);
    dir.write("ratings.csv", "er,n\n1.2,4\n2.3,1\n4.5,2\n7.1,3\n");
    dir.run(&["import", "--strict", "."]).success().says("book.pdf: warning: passed over");
    assert_eq!(dir.sql("SELECT count(*) FROM sources"), "1");
}

#[test]
fn pencil_marks_are_kept_beside_the_filled_cells_and_counted() {
    let dir = Sandbox::new();
    let marks = include_str!("../formats/good/marks-729.txt");
    dir.write("marks.txt", marks);
    dir.run(&["import", "marks.txt"]).success().says("kept the pencil marks of 3");
    let stored = dir.sql("SELECT fields ->> 'marks' FROM entries ORDER BY ordinal");
    assert_eq!(stored, marks.trim().replace('0', "."));
}

#[test]
fn a_field_is_a_number_if_it_reads_back_the_same() {
    let dir = Sandbox::new();
    dir.write("in.csv", format!("puzzle,seconds,code\n{EASY},999,007\n{HARD},5191,7.20\n"));
    dir.run(&["import", "in.csv"]).success();
    let select = "SELECT max(fields ->> 'seconds'), group_concat(fields -> 'code') FROM entries";
    assert_eq!(dir.sql(select), r#"5191|"007","7.20""#);
}

#[test]
fn a_changed_file_is_stored_under_the_hash_of_what_was_read() {
    use std::io::{BufRead, BufReader};
    let dir = imported(HARD);
    dir.write("a.txt", "not yet written");
    let lock = std::fs::File::create(dir.path("puzzles.db-lock")).unwrap();
    lock.lock().unwrap();
    let mut child = dir.command(&["import", "a.txt"]).spawn().unwrap();
    // It has hashed the file by the time that it says it waits.
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(said.next().unwrap().unwrap().contains("waiting"));
    dir.write("a.txt", EASY);
    drop(lock);
    assert!(child.wait().unwrap().success());
    dir.run_with_input(&["import", "-"], EASY).success().says("already imported");
}

#[cfg(unix)]
mod unix {
    use std::io::Write;
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use super::*;
    use crate::sandbox::{Ran, project_file};

    #[test]
    fn what_cannot_be_read_in_a_folder_is_a_fault() {
        let dir = Sandbox::new();
        std::fs::create_dir(dir.path("in")).unwrap();
        dir.write("in/a.txt", EASY);
        symlink("nowhere", dir.path("in/\x1b[31mlink")).unwrap();
        assert!(Command::new("mkfifo").arg(dir.path("in/pipe")).status().unwrap().success());
        let ran = dir.run(&["import", "--strict", "in"]).exits(1).says("in/pipe: not a file");
        assert!(!ran.says("[31mlink: a link that leads nowhere").stderr.contains('\x1b'));
        dir.run(&["import", "in"]).exits(1).says("imported 1 puzzle");
    }

    #[test]
    fn folders_that_link_to_each_other_are_each_read_once() {
        let dir = Sandbox::new();
        for from in 0..15 {
            std::fs::create_dir_all(dir.path(format!("in/{from}"))).unwrap();
            (0..15).for_each(|to| {
                symlink(format!("../{to}"), dir.path(format!("in/{from}/{to}"))).unwrap()
            });
        }
        dir.write("in/7/a.txt", EASY);
        dir.run(&["rate", "--format=%g", "in"]).success().prints(&format!("{EASY}\n"));
    }

    #[test]
    fn a_failure_of_the_system_completes_no_source() {
        let dir = Sandbox::new();
        // A zip within a zip is read from a temporary copy.
        let inner = std::fs::read(project_file("tests/formats/harder/same-name.zip")).unwrap();
        dir.write("outer.zip", crate::formats::zip(&[("inner.zip", &inner)]));
        let import = ["import", "outer.zip"];
        let failed: Ran = dir.command(&import).env("TMPDIR", "/absent").output().unwrap().into();
        failed.exits(1).says("cannot copy it to /absent");
        assert_eq!(dir.sql("SELECT count(*) FROM sources"), "0");
        dir.run(&import).success().says("imported 3 puzzles");
    }

    #[test]
    fn an_interrupt_ends_the_wait_for_standard_input() {
        let dir = Sandbox::new();
        let mut child = dir.command(&["import", "-"]).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        // This is more than a pipe holds, so the command is reading when it has been written.
        stdin.write_all("# comment\n".repeat(20_000).as_bytes()).unwrap();
        let kill = format!("kill -TERM {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        Ran::from(child.wait_with_output().unwrap()).says("Nothing was stored");
        assert!(listing(&dir).is_empty());
    }
}
