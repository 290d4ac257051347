//! `ninefold sources`.

use crate::sandbox::{EASY, HARD, Sandbox};
use crate::solve::support::{sample, tamper};

/// `a.txt` has `HARD`, `EASY` and one more. `b.txt` has `EASY`, and `HARD` in disguise.
fn with_two_sources() -> Sandbox {
    let dir = Sandbox::new();
    let disguised: String = HARD.chars().rev().collect();
    dir.write("a.txt", format!("{HARD}\n{EASY}\n{}\n{}{HARD}\n", &EASY[..80], sample(999)));
    dir.write("b.txt", format!("{EASY}\n{disguised}\n"));
    dir.run(&["import", "a.txt", "b.txt"]).success();
    dir
}

#[test]
fn sources_are_listed_and_renamed() {
    let dir = with_two_sources();
    dir.run(&["sources", "--rename", "b.txt", "Sunday\x1b"]).success().says("from b.txt to Sunday");
    let listed = dir.run(&["sources"]).success().stdout;
    let without_time: Vec<_> = listed.lines().map(|line| &line[..line.len() - 22]).collect();
    assert_eq!(
        without_time,
        [
            r"path          id  entries  rejects  complete",
            r"a.txt          1        4        1       yes",
            r"Sunday\u{1b}   2        2        0       yes",
        ]
    );
    dir.run(&["import", "b.txt"]).success().says("already imported");
    dir.run(&["sources", "--rename", "2", ""]).exits(2).says("cannot be empty");
    dir.run(&["sources", "--rename", "2", "a.txt"]).success();
    dir.run(&["sources", "--delete", "a.txt"]).exits(1).says("fits the sources 1 and 2");
    dir.run(&["sources", "--delete", "c.txt"]).exits(1).says("there is no source `c.txt`");
}

#[test]
fn deleting_a_source_takes_only_the_puzzles_that_nothing_else_holds() {
    let dir = with_two_sources();
    for set in ["patterns", "se", "sukaku"] {
        dir.run(&["solve", "--rules", set]).success();
    }
    dir.run(&["measure"]).success();
    dir.run(&["measure", "--run", "patterns"]).success();
    tamper(
        &dir,
        "puzzles.db",
        "INSERT INTO collection_rows VALUES (1, 'book', 'then');
         INSERT INTO member_rows VALUES (1, 1, 3, 'key', NULL, '1')",
    );
    let kept = dir.sql("SELECT * FROM reasons WHERE puzzle_id > 1 ORDER BY 1, 2, 3");
    dir.run(&["sources", "--delete", "a.txt"]).success().says("and 1 puzzle,").says("holds 3");
    for view in ["solves", "steps", "rule_uses", "scale_ratings", "measures", "sufficient"] {
        let ids = dir.sql(&format!("SELECT DISTINCT puzzle_id FROM {view} ORDER BY 1"));
        assert_eq!(ids, "2\n3\n4", "{view}");
    }
    assert_eq!(dir.sql("SELECT * FROM reasons ORDER BY 1, 2, 3"), kept);
    assert_eq!(dir.sql("SELECT path, (SELECT count(*) FROM rejects) FROM sources"), "b.txt|0");
    dir.run(&["verify"]).success();
    dir.run(&["solve", "--rules", "se"]).success().says("nothing left to solve");
    dir.run(&["merge", "puzzles.db", "--db", "copy.db"]).success().says("3 puzzles and 9 solves");
    dir.run(&["import", "a.txt"]).success().says("imported 1 puzzle (1 equivalent");
    assert_eq!(dir.sql(&format!("SELECT id FROM puzzles WHERE grid = '{HARD}'")), "5");
    dir.run(&["solve", "--rules", "se"]).success().says("se: 1 puzzle in");
    dir.run(&["verify"]).success();
}

#[test]
fn deleting_takes_only_an_exact_name_or_an_id() {
    let dir = Sandbox::new();
    std::fs::create_dir(dir.path("old")).unwrap();
    dir.write("data.txt", EASY);
    dir.write("old/data.txt", HARD);
    dir.run(&["import", "data.txt", "old/data.txt"]).success();
    dir.run(&["sources", "--delete", "data.txt"]).success();
    dir.run(&["sources", "--delete", "data.txt"]).exits(1).says("did you mean `old/data.txt`?");
    assert_eq!(dir.sql("SELECT path FROM sources"), "old/data.txt");
}

#[test]
fn an_edited_file_supersedes_its_earlier_version() {
    let dir = Sandbox::new();
    let versions = || dir.sql("SELECT id, superseded_by FROM sources").replace('\n', " ");
    let import = |path: &str, content: &str| {
        dir.write(path, content);
        dir.run(&["import", path]).success()
    };
    let first = format!("{EASY}\n{HARD}\n");
    import("a.txt", &first);
    import("b.txt", EASY);
    import("./a.txt", &format!("{HARD}\n{}", sample(999))).says("`ninefold sources --delete 1`");
    assert_eq!(versions(), "1|3 2| 3|");
    assert_eq!(dir.sql("SELECT count(*) FROM entries"), "5");
    assert!(dir.run(&["sources"]).stdout.contains("a.txt (superseded by 3)"));
    dir.run(&["merge", "--db", "copy.db", "puzzles.db"]).success();
    assert_eq!(dir.sql_on("copy.db", "SELECT id FROM sources WHERE superseded_by = 3"), "1");

    // Back to the first content, and then to one that shares no puzzle with it.
    import("a.txt", &first).says("now means source 1");
    import("a.txt", &EASY.chars().rev().collect::<String>());
    assert_eq!(versions(), "1| 2| 3|1 4|");
    dir.run(&["merge", "copy.db"]).success();
    assert_eq!(versions(), "1| 2| 3|1 4|");
    dir.run(&["sources", "--delete", "a.txt"]).exits(1).says("fits the sources 1 and 4");
    dir.run(&["sources", "--delete", "1"]).success();
    assert_eq!(versions(), "2| 3| 4|");
    dir.run(&["verify"]).success();
}

#[test]
fn deleted_fields_and_renamed_paths_leave_no_trace_in_the_file() {
    let dir = Sandbox::new();
    let lines = |note: &str| {
        let line =
            |n: usize| format!("{EASY} {note}-{}\n{} {note}\n", "x".repeat(n % 200), &HARD[1..]);
        (0..600).map(line).collect::<String>()
    };
    for (name, note) in [("a.txt", "public"), ("b.txt", "SECRET"), ("PRIVATE.txt", "open")] {
        dir.write(name, lines(note));
        dir.run(&["import", name]).success();
    }
    let holds = |text: &str| {
        let bytes = std::fs::read(dir.path("puzzles.db")).unwrap();
        String::from_utf8_lossy(&bytes).contains(text)
    };
    assert!(holds("SECRET") && holds("PRIVATE"));
    dir.run(&["sources", "--rename", "PRIVATE.txt", "c"]).success();
    assert!(!holds("PRIVATE"));
    dir.run(&["sources", "--delete", "b.txt"]).success();
    assert!(!holds("SECRET") && !holds("b.txt") && holds("public"));
    dir.run(&["verify"]).success();
}

#[test]
fn an_edited_file_is_known_again_from_another_folder() {
    let dir = Sandbox::new();
    std::fs::create_dir(dir.path("in")).unwrap();
    dir.write("in/a.txt", format!("{EASY}\n{HARD}\n"));
    dir.run(&["import", "in/a.txt"]).success();
    dir.write("in/a.txt", EASY);
    let mut import = dir.command(&["import", "a.txt", "--db", "../puzzles.db"]);
    assert!(import.current_dir(dir.path("in")).output().unwrap().status.success());
    assert_eq!(dir.sql("SELECT superseded_by FROM sources WHERE id = 1"), "2");
    assert_eq!(dir.run(&["export"]).success().stdout.lines().count(), 1);
}

#[test]
fn two_files_of_one_relative_name_are_not_versions_of_each_other() {
    let dir = Sandbox::new();
    let import = |folder: &str, content: &str| {
        std::fs::create_dir_all(dir.path(folder)).unwrap();
        dir.write(&format!("{folder}/p.txt"), content);
        let mut import = dir.command(&["import", "p.txt", "--db", "../puzzles.db"]);
        assert!(import.current_dir(dir.path(folder)).output().unwrap().status.success());
    };
    let versions = |db| dir.sql_on(db, "SELECT id, superseded_by FROM sources").replace('\n', " ");
    import("old/jan", &format!("{EASY}\n{HARD}\n"));
    import("old/feb", EASY);
    assert_eq!(versions("old/puzzles.db"), "1| 2|");

    // Each is known again after a move of the database with the files, and of the database alone.
    std::fs::rename(dir.path("old"), dir.path("new")).unwrap();
    import("new/jan", &format!("{HARD}\n{EASY}\n"));
    assert_eq!(versions("new/puzzles.db"), "1|3 2| 3|");
    dir.run(&["merge", "new/puzzles.db"]).success();
    dir.write("new/jan/p.txt", format!("{EASY} edited\n"));
    dir.run(&["import", "new/jan/p.txt"]).success();
    assert_eq!(versions("puzzles.db"), "1|3 2| 3|4 4|");
}
