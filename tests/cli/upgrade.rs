//! Databases of each format, and `ninefold upgrade`.

use std::fs;

use crate::sandbox::{EASY, Sandbox, project_file};
use crate::solve::support::{assert_holds, content, imported, listing, tamper};

/// A sandbox whose `puzzles.db` is the fixture of a format. A released one is never made again: it
/// stands for the databases that users have.
pub fn fixture(format: u8) -> Sandbox {
    let dir = Sandbox::new();
    let packed = fs::File::open(project_file(&format!("tests/fixtures/format-{format}.db.gz")));
    let mut unpacked = fs::File::create(dir.path("puzzles.db")).unwrap();
    std::io::copy(&mut flate2::read::GzDecoder::new(packed.unwrap()), &mut unpacked).unwrap();
    dir
}

/// A query for each public table and view, with the columns that it has now, and its rows in order.
fn every_row(dir: &Sandbox) -> Vec<(String, String)> {
    let queries = "SELECT format('SELECT %s FROM %s ORDER BY %s', list, name, list) FROM (
        SELECT s.name, group_concat('\"' || c.name || '\"', ', ') AS list
        FROM sqlite_schema AS s, pragma_table_info(s.name) AS c
        WHERE (s.type = 'view' OR s.name IN ('entries', 'rejects')) AND s.name <> 'rules'
        GROUP BY s.name)";
    dir.sql(queries).lines().map(|query| (query.into(), dir.sql(query))).collect()
}

#[test]
fn every_format_opens_whole() {
    let schema = "SELECT sql FROM sqlite_schema UNION ALL SELECT count(*) FROM counter
        UNION ALL SELECT json_array(tbl, idx, stat) FROM sqlite_stat1 ORDER BY 1";
    let new = imported(EASY).sql(schema);
    for (format, views, solves) in [(1, 13, 36), (2, 24, 42), (3, 26, 47)] {
        let dir = fixture(format);
        let (before, rules) = (every_row(&dir), dir.sql("SELECT key FROM rules"));
        assert_eq!(before.len(), views);
        let told = if format < 3 { "migrated puzzles.db to format 3" } else { "is up to date" };
        dir.run(&["upgrade"]).success().says(told);
        assert!(dir.sql(schema) == new, "format {format} has another schema than a new file");
        for (query, rows) in before {
            assert!(dir.sql(&query) == rows, "format {format}: {query}");
        }
        let now = dir.sql("SELECT key FROM rules");
        assert!(rules.lines().all(|key| now.lines().any(|kept| kept == key)));
        dir.run(&["upgrade"]).success().says("puzzles.db is up to date");
        dir.run(&["verify"]).success().says(&format!("9 puzzles, {solves} solves"));
        assert_eq!(listing(&dir), ["puzzles.db"]);
    }
}

/// The fixture is older than the final order of `classic`, so two of its solves would now go otherwise.
#[test]
fn every_step_of_format_1_gets_its_reason() {
    let dir = fixture(1);
    let ran = dir.run(&["upgrade"]).success();
    assert!(!ran.stderr.contains("warning"), "{ran:#?}");
    let count = |view: &str| dir.sql(&format!("SELECT count(*) FROM {view}"));
    assert_eq!(count("reasons"), count("steps"));
    let unmarked = "bottlenecks JOIN solves USING (run, puzzle_id)
        WHERE recorded AND seq IS NULL AND rule <> 'guess'";
    assert_eq!(count(unmarked), "0");
    let reasons = "SELECT * FROM reasons JOIN reason_cells USING (run, puzzle_id, seq)
        WHERE run = 'se' ORDER BY puzzle_id, seq, row, col";
    let before = dir.sql(reasons);
    dir.run(&["solve", "--rules", "se", "--redo"]).success();
    assert!(dir.sql(reasons) == before);
}

#[test]
fn reading_commands_and_failed_ones_leave_an_old_file_as_it_is() {
    let dir = fixture(1);
    let before = fs::read(dir.path("puzzles.db")).unwrap();
    for command in ["runs", "sources", "verify", "schema", "export", "pick"] {
        dir.run(&[command]).success().says("`ninefold upgrade` would spare that");
    }
    let (other, old) = (Sandbox::new(), dir.path("puzzles.db"));
    let advice = format!("`ninefold upgrade --db {}` would", old.display());
    other.run(&["merge", "--db", "all.db", old.to_str().unwrap()]).success().says(&advice);
    let query = "SELECT DISTINCT length(marks_before(run, puzzle_id, seq)) AS n FROM reasons";
    let ran = dir.run(&["query", "--format=csv", query]).success().prints("n\n729\n");
    assert_eq!(ran.stderr.matches("migrated copy").count(), 1);
    assert!(fs::read(dir.path("puzzles.db")).unwrap() == before);

    for failing in [
        &["solve", "--source", "absent"][..],
        &["solve", "--rules", "singles", "--name", "classic"],
        &["runs", "--delete", "absent"],
        &["sources", "--delete", "absent"],
        &["import", "absent.txt"],
        &["import", "-"],
        &["pick", "--save", "more", "--count", "500"],
    ] {
        assert_ne!(dir.run(failing).code, Some(0));
        assert_eq!(dir.sql("PRAGMA user_version"), "1", "{failing:?}");
    }
    assert_eq!(listing(&dir), ["puzzles.db"]);
}

#[test]
fn an_old_file_is_merged_and_continued() {
    for (format, solves) in [(1, 37), (2, 43)] {
        let dir = fixture(format);
        // So that it does not start as a copy, and the ids of the rules are translated.
        dir.write("merged.db", "");
        dir.run(&["merge", "--db", "merged.db", "puzzles.db"]).success();
        assert_eq!(dir.sql("PRAGMA user_version"), format.to_string());
        dir.run(&["verify", "--db", "merged.db"]).success();
        dir.run(&["solve"]).success().says("migrated puzzles.db to format 3").says("nothing left");
        assert_holds(&dir, "merged.db", &content(&dir, "puzzles.db"));
        dir.run_with_input(&["import", "-"], EASY.chars().rev().collect::<String>()).success();
        dir.run(&["solve"]).success().says("classic: 1 puzzle in");
        dir.run(&["verify"]).success().says(&format!("10 puzzles, {solves} solves"));
    }
}

#[test]
fn the_users_own_objects_are_kept_even_under_our_new_names() {
    let dir = fixture(1);
    let theirs = "CREATE TABLE Attempts (id, seconds); INSERT INTO attempts VALUES (1, 95);
        CREATE TABLE my_attempts (taken);
        CREATE VIEW \"moves\" AS SELECT 2 * seconds AS twice FROM attempts;
        CREATE VIEW mine AS SELECT twice, er FROM moves, ratings WHERE puzzle_id = 1;
        CREATE TABLE notes (note); CREATE UNIQUE INDEX members ON notes (note);
        CREATE INDEX by_reason ON rejects (reason); CREATE INDEX by_er ON rating_rows (er);
        CREATE INDEX by_tenth ON use_rows (tenth_1)";
    tamper(&dir, "puzzles.db", theirs);
    let mine = dir.sql("SELECT * FROM mine");
    let ran = dir.run(&["upgrade"]).success().says("your table is my_Attempts_");
    ran.says("your view is my_moves").says("your index by_tenth no longer fits");
    assert_eq!(dir.sql("SELECT * FROM mine"), mine);
    assert_eq!(dir.sql("SELECT * FROM my_attempts_, my_moves"), "1|95|190");
    let indexes = "SELECT name FROM sqlite_schema WHERE name GLOB 'by_*' OR name = 'my_members'";
    assert_eq!(dir.sql(&format!("{indexes} ORDER BY 1")), "by_er\nby_reason\nmy_members");
    assert_eq!(dir.sql("SELECT count(*) FROM attempts, moves"), "0");
    dir.run(&["verify"]).success();
}

#[test]
fn stored_numbers_become_numbers_and_an_edited_file_is_superseded() {
    let dir = fixture(2);
    let fields =
        r#"{"a":"999","b":"-0.5","c":"007","d":"1.50","e":"1 2","f":"12345678901234567890"}"#;
    let edited = format!(
        "INSERT INTO source_rows SELECT 9, path, 'edited', '', 0, imported_at FROM source_rows LIMIT 1;
         INSERT INTO entries VALUES (9, 1, NULL, 1, 1, '{fields}')"
    );
    tamper(&dir, "puzzles.db", &edited);
    dir.run(&["upgrade"]).success();
    let expected = fields.replace("\"999\"", "999").replace("\"-0.5\"", "-0.5");
    assert_eq!(dir.sql("SELECT fields FROM entries WHERE source_id = 9"), expected);
    assert_eq!(dir.sql("SELECT id, superseded_by FROM sources WHERE superseded_by"), "1|9");
}
