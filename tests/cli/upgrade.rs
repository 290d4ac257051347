//! Databases of each format, and `ninefold upgrade`.

use std::fs;

use crate::sandbox::{EASY, Sandbox, project_file};
use crate::solve::support::{assert_holds, content, listing, released_content};

/// A sandbox whose `puzzles.db` is the fixture of a format.
pub fn fixture(format: u8) -> Sandbox {
    let dir = Sandbox::new();
    let packed = fs::File::open(project_file(&format!("tests/fixtures/format-{format}.db.gz")));
    let mut unpacked = fs::File::create(dir.path("puzzles.db")).unwrap();
    std::io::copy(&mut flate2::read::GzDecoder::new(packed.unwrap()), &mut unpacked).unwrap();
    dir
}

const REASONS: &str = "SELECT run, puzzle_id, seq, rule, variant, digits, length,
      (SELECT group_concat(row || col || role) FROM reason_cells AS c
       WHERE (c.run, c.puzzle_id, c.seq) = (r.run, r.puzzle_id, r.seq))
    FROM reasons AS r ORDER BY 1, 2, 3";

#[test]
fn reading_commands_leave_format_1_as_it_is_and_say_what_it_lacks() {
    let dir = fixture(1);
    let before = fs::read(dir.path("puzzles.db")).unwrap();
    for command in ["runs", "sources", "verify", "schema", "export", "pick", "report"] {
        dir.run(&[command]).success();
    }
    dir.run(&["query", "SELECT * FROM reasons"]).exits(1).says("ninefold upgrade");
    assert!(fs::read(dir.path("puzzles.db")).unwrap() == before);
    assert_eq!(listing(&dir), ["puzzles-report", "puzzles.db"]);
}

#[test]
fn the_first_write_migrates_with_every_row_intact() {
    let dir = fixture(1);
    let before = released_content(&dir, "puzzles.db");
    dir.run(&["solve"]).success().says("migrated puzzles.db to format 2").says("nothing left");
    assert_eq!(dir.sql("PRAGMA user_version"), "2");
    assert_holds(&dir, "puzzles.db", &before);
    dir.run_with_input(&["import", "-"], EASY).success();
    dir.run(&["solve"]).success();
    assert_eq!(dir.sql("SELECT DISTINCT run, puzzle_id FROM reasons"), "classic|10");
    dir.run(&["verify"]).success();
}

/// The fixture is older than the final order of `classic`, so two of its solves would now go otherwise.
#[test]
fn an_upgrade_adds_reasons_where_the_steps_are_the_same_and_changes_nothing_else() {
    let dir = fixture(1);
    let times = "SELECT sum(micros) FROM solves UNION ALL SELECT sum(micros) FROM rule_costs";
    let (before, times_before) = (released_content(&dir, "puzzles.db"), dir.sql(times));
    let ran = dir.run(&["upgrade"]).success().says("added reasons to 22 solves; 2 solves left");
    ran.says("run classic, puzzle 2: warning: solving it again takes other steps");
    assert_holds(&dir, "puzzles.db", &before);
    assert_eq!(dir.sql(times), times_before);
    let bare = "SELECT DISTINCT run, puzzle_id FROM (
        SELECT run, puzzle_id, seq FROM steps EXCEPT SELECT run, puzzle_id, seq FROM reasons)";
    assert_eq!(dir.sql(bare), "classic|2\nclassic|9");
    dir.run(&["verify"]).success();

    dir.run(&["solve", "--redo", "--where", "id IN (2, 9)"]).success();
    dir.run(&["upgrade"]).success().says("added reasons to 0 solves; puzzles.db is up to date");
    let reasons = dir.sql(REASONS);
    for set in ["classic", "se"] {
        dir.run(&["solve", "--rules", set, "--redo"]).success();
    }
    assert_eq!(dir.sql(REASONS), reasons);
    dir.run(&["verify"]).success();
}

#[test]
fn formats_merge_in_either_direction_and_reasons_win() {
    let (dir, upgraded) = (fixture(1), fixture(1));
    upgraded.run(&["upgrade"]).success();
    let expected = content(&upgraded, "puzzles.db");
    let old = fs::read(dir.path("puzzles.db")).unwrap();
    dir.write("old.db", &old);
    fs::copy(upgraded.path("puzzles.db"), dir.path("new.db")).unwrap();

    dir.run(&["merge", "--db", "new.db", "old.db"]).success().says("0 puzzles and 0 solves");
    dir.run(&["merge", "new.db"]).success();
    dir.run(&["merge", "--db", "copy.db", "old.db"]).success().says("run `ninefold upgrade`");
    dir.run(&["upgrade", "--db", "copy.db"]).success();
    for database in ["new.db", "puzzles.db", "copy.db"] {
        assert_holds(&dir, database, &expected);
        dir.run(&["verify", "--db", database]).success();
    }
    assert!(fs::read(dir.path("old.db")).unwrap() == old);
}

#[test]
fn a_database_of_format_2_can_be_read_merged_and_continued() {
    let dir = fixture(2);
    dir.run(&["verify"]).success().says("9 puzzles, 42 solves");
    for (view, rows) in [
        ("reasons", "3133"),
        ("reason_cells", "3946"),
        ("reason_houses", "1650"),
        ("bottlenecks", "40"),
        ("scale_ratings", "18"),
        ("measures", "9"),
        ("sufficient", "26"),
        ("members", "3"),
    ] {
        assert_eq!(dir.sql(&format!("SELECT count(*) FROM {view}")), rows, "{view}");
    }
    dir.run(&["merge", "--db", "merged.db", "puzzles.db"]).success();
    assert_holds(&dir, "merged.db", &content(&dir, "puzzles.db"));
    dir.run_with_input(&["import", "-"], EASY.chars().rev().collect::<String>()).success();
    dir.run(&["solve"]).success().says("classic: 1 puzzle in");
    dir.run(&["verify"]).success().says("10 puzzles, 43 solves");
}
