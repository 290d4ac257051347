//! `--shard` and `ninefold merge`.

use crate::sandbox::{EASY, HARD, Sandbox};
use crate::solve::support::{assert_holds, content, listing, sample, tamper};

/// Two files with faults, comments, and puzzles that repeat within and between them.
fn with_files() -> Sandbox {
    let dir = Sandbox::new();
    dir.write("a.txt", format!("{HARD} first\n{}\n{}{HARD} again\n", &EASY[..80], sample(40)));
    dir.write("b.txt", format!("{EASY}\n{HARD}\n"));
    dir
}

fn work(dir: &Sandbox, database: &str, shard: &str) {
    dir.run(&["import", "--db", database, "--shard", shard, "a.txt", "b.txt"]).success();
    for rules in ["classic", "se", "exchange"] {
        dir.run(&["solve", "--db", database, "--rules", rules]).success();
    }
    dir.run(&["measure", "--db", database]).success();
    dir.run(&["measure", "--db", database, "--run", "classic"]).success();
}

#[test]
fn merged_shards_equal_an_undivided_run_and_merging_twice_adds_nothing() {
    let dir = with_files();
    work(&dir, "whole.db", "1/1");
    for shard in 1..=3 {
        work(&dir, &format!("{shard}.db"), &format!("{shard}/3"));
    }
    let whole = content(&dir, "whole.db");
    dir.run(&["merge", "3.db", "1.db", "2.db"]).success().says("added 10 puzzles and 30 solves");
    assert_holds(&dir, "puzzles.db", &whole);
    let again = ["merge", "1.db", "2.db", "3.db", "whole.db", "puzzles.db"];
    dir.run(&again).success().says("added 0 puzzles and 0 solves");
    dir.run(&["import", "a.txt"]).success().says("already imported");
    assert_holds(&dir, "puzzles.db", &whole);
    dir.run(&["verify"]).success();
}

#[test]
fn the_shards_of_an_edited_file_supersede_its_earlier_version() {
    let dir = Sandbox::new();
    let import = |database: &str, shard| {
        dir.run(&["import", "a.txt", "--db", database, "--shard", shard]).success();
    };
    dir.write("a.txt", format!("{EASY}\n{}", sample(60)));
    for (database, shard) in [("whole.db", "1/1"), ("1.db", "1/2"), ("2.db", "2/2")] {
        import(database, shard);
    }
    // Every puzzle moves to the other shard.
    dir.write("a.txt", sample(60));
    for (database, shard) in [("1.db", "1/2"), ("2.db", "2/2"), ("3.db", "1/2"), ("4.db", "2/2")] {
        import(database, shard);
    }
    let versions = |database| dir.sql_on(database, "SELECT id, superseded_by FROM sources");
    dir.run(&["merge", "--db", "whole.db", "3.db"]).success();
    assert_eq!(versions("whole.db"), "1|\n2|");
    for merge in [&["--db", "whole.db", "4.db"][..], &["--db", "new.db", "1.db", "2.db"]] {
        let merge = [&["merge"], merge].concat();
        dir.run(&merge).success().says("a.txt has changed, and now means source 2");
        assert!(!dir.run(&merge).success().stderr.contains("changed"));
        assert_eq!(versions(merge[2]), "1|2\n2|");
        dir.run(&["export", "--db", merge[2]]).success().prints(&sample(60));
    }

    // Another file of that name is no version of it.
    let other = Sandbox::new();
    other.write("a.txt", format!("{HARD}\n{}", sample(60)));
    let parts = ["1/2", "2/2"].map(|shard| {
        let part = other.path(&shard[..1]).to_str().unwrap().to_owned();
        other.run(&["import", "a.txt", "--shard", shard, "--db", &part]).success();
        part
    });
    dir.run(&["merge", "--db", "new.db", &parts[0], &parts[1]]).success();
    assert_eq!(versions("new.db"), "1|2\n2|\n3|");
}

#[test]
fn starting_as_a_copy_of_the_first_input_gives_what_adding_its_rows_does() {
    let dir = with_files();
    work(&dir, "whole.db", "1/1");
    for shard in ["2/2", "1/2"] {
        work(&dir, "shuffled.db", shard);
    }
    dir.write("c.txt", sample(30));
    dir.run(&["import", "--db", "more.db", "c.txt"]).success();
    dir.run(&["solve", "--db", "more.db"]).success();
    for (name, change) in [
        ("guest.db", "CREATE TABLE mine (note)"),
        ("stale.db", "INSERT INTO stale_rows VALUES (1, 1)"),
        ("damaged.db", "DELETE FROM step_rows WHERE id = 5"),
    ] {
        std::fs::copy(dir.path("whole.db"), dir.path(name)).unwrap();
        tamper(&dir, name, change);
    }
    let rest =
        "SELECT name FROM sqlite_schema UNION ALL SELECT count(*) FROM stale_rows ORDER BY 1";
    for first in ["whole.db", "shuffled.db", "guest.db", "stale.db"] {
        dir.write("added.db", "");
        let left_by_a_kill = ["new.db-merging", "new.db-merging-journal", "added.db-merging"];
        left_by_a_kill.iter().for_each(|name| dir.write(name, "half a copy"));
        // A copy goes on from this number.
        tamper(&dir, first, "PRAGMA schema_version = 9000");
        let [added, new] = ["added.db", "new.db"]
            .map(|db| dir.run(&["merge", "--db", db, first, "more.db"]).success());
        assert_eq!(added.stderr.replace("added.db", "new.db"), new.stderr);
        assert_holds(&dir, "new.db", &content(&dir, "added.db"));
        assert_eq!(dir.sql_on("new.db", rest), dir.sql_on("added.db", rest));
        let is_copy =
            dir.sql_on("new.db", "SELECT schema_version > 9000 FROM pragma_schema_version");
        assert_eq!(is_copy == "1", first == "whole.db", "{first}");
        assert!(left_by_a_kill.iter().all(|name| !dir.path(name).exists()), "{first}");
        dir.run(&["verify", "--db", "new.db"]).success();
        std::fs::remove_file(dir.path("new.db")).unwrap();
    }
    dir.run(&["merge", "damaged.db"])
        .exits(1)
        .says("some steps of the run \"classic\" are missing");
}

#[test]
fn a_source_is_complete_only_with_every_shard() {
    let dir = with_files();
    work(&dir, "1.db", "1/2");
    dir.run(&["merge", "1.db"]).success().says("2 sources not complete yet");
    dir.run(&["import", "--shard", "2/2", "a.txt"]).success();
    assert_eq!(dir.sql("SELECT complete FROM sources ORDER BY id"), "1\n0");
    dir.run(&["import", "b.txt"]).success();
    assert_eq!(
        dir.sql("SELECT count(*), (SELECT min(complete) FROM sources) FROM entries"),
        "12|1"
    );
    dir.run(&["verify"]).success();
}

#[test]
fn a_shard_may_be_empty_and_must_be_in_range() {
    let dir = with_files();
    for _ in 0..2 {
        dir.run(&["analyze", "--shard", "3/3", "b.txt"]).success().says("imported 0 puzzles");
    }
    for shard in ["0/3", "4/3", "1/0", "2", "a/b"] {
        dir.run(&["import", "--shard", shard, "b.txt"]).exits(2).says("I from 1 to N");
    }
}

#[test]
fn the_better_of_two_solves_is_kept() {
    let dir = with_files();
    let ways = [
        ("late.db", "--timeout=0.000000001"),
        ("bare.db", "--record=none"),
        ("full.db", "--record=all"),
    ];
    for (database, flag) in ways {
        dir.run(&["import", "--db", database, "b.txt"]).success();
        dir.run(&["solve", "--db", database, "--rules", "se", flag]).success();
    }
    dir.run(&["merge", "late.db", "bare.db", "full.db", "bare.db", "late.db"]).success();
    assert_holds(&dir, "puzzles.db", &content(&dir, "full.db"));
}

#[test]
fn runs_of_one_name_with_different_rules_are_refused() {
    let dir = with_files();
    for (database, file, rules) in [("a.db", "a.txt", "singles"), ("b.db", "b.txt", "classic")] {
        dir.run(&["import", "--db", database, file]).success();
        dir.run(&["solve", "--db", database, "--name", "mine", "--rules", rules]).success();
    }
    dir.run(&["merge", "a.db", "b.db"]).exits(1).says("\"mine\" exists with other rules");
    dir.run(&["merge", "a.db", "absent.db"]).exits(1).says("absent.db");
    assert_eq!(listing(&dir), ["a.db", "a.txt", "b.db", "b.txt"]);
    let before = content(&dir, "a.db");
    dir.run(&["merge", "--db", "a.db", "b.db"]).exits(1).says("cannot join a.db and b.db");
    assert_holds(&dir, "a.db", &before);
}

#[test]
fn measures_that_were_taken_apart_are_joined() {
    let dir = with_files();
    for (database, measures) in [("a.db", "b,minimal"), ("b.db", "bxb,te-depth")] {
        dir.run(&["import", "--db", database, "b.txt"]).success();
        dir.run(&["measure", "--db", database, measures]).success();
    }
    dir.run(&["merge", "a.db", "b.db"]).success();
    dir.run(&["measure", "--db", "a.db", "bxb,te-depth"]).success();
    let rows = "SELECT * FROM measure_rows";
    assert_eq!(dir.sql(rows), dir.sql_on("a.db", rows));
}

#[test]
fn a_collection_is_kept_or_continued_and_two_that_differ_are_refused() {
    let dir = with_files();
    for (database, file, members) in [
        ("short.db", "b.txt", &[HARD][..]),
        ("long.db", "b.txt", &[HARD, EASY]),
        ("other.db", "b.txt", &[EASY]),
    ] {
        dir.run(&["import", "--db", database, file]).success();
        tamper(&dir, database, "INSERT INTO collection_rows VALUES (7, 'book', 'then')");
        for (grid, place) in members.iter().zip(1..) {
            let member = format!(
                "INSERT INTO member_rows SELECT 7, {place}, id, grid, 'Tough', {place}
                 FROM puzzles WHERE grid = '{grid}'"
            );
            tamper(&dir, database, &member);
        }
    }
    dir.run(&["import", "a.txt"]).success();
    dir.run(&["merge", "short.db", "long.db", "short.db"]).success();
    let members = "SELECT name, created_at, position, grid, level, label
        FROM collections JOIN members ON collection = name JOIN puzzles ON id = puzzle_id";
    assert_eq!(dir.sql(members), dir.sql_on("long.db", members));
    dir.run(&["merge", "other.db"]).exits(1).says("their collections \"book\" differ");
}
