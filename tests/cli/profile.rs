//! `ninefold profile`.

use crate::query::two_puzzles;
use crate::sandbox::Sandbox;

/// A database with a table of the user's own, `mine`, whose column `a "b"` holds these rows.
fn with_values(rows: &str) -> Sandbox {
    let dir = two_puzzles();
    let sql = format!("CREATE TABLE mine (\"a \"\"b\"\"\"); INSERT INTO mine {rows}");
    rusqlite::Connection::open(dir.path("puzzles.db")).unwrap().execute_batch(&sql).unwrap();
    dir
}

#[test]
fn a_profile_has_nulls_uniqueness_extremes_and_counts() {
    let dir = with_values("VALUES ('pear'), ('fig'), (NULL), ('pear'), ('melon' || char(27))");
    dir.run(&["profile", "mine", "a \"b\"", "--top", "1"]).success().prints(
        r#"mine.a "b"

Rows      5
Nulls     1 (20.0%)
Distinct  3 (75.0% of the values; 2 seen only once)
Unique    no
Smallest  fig
Largest   pear
Longest   melon\u{1b} (6 characters)

Most frequent:
value  count   share  bar
-----  -----  ------  ------------------------------
pear       2   40.0%  ##############################

Counts by value:
value        count   share  bar
-----------  -----  ------  ------------------------------
fig              1   20.0%  ###############
melon\u{1b}      1   20.0%  ###############
pear             2   40.0%  ##############################
"#,
    );
}

#[test]
fn many_numbers_are_counted_in_ranges() {
    let dir = with_values("SELECT (n - 101) / 100.0 FROM counter WHERE n <= 200");
    let profile = dir.run(&["profile", "mine", "a \"b\""]).success().stdout;
    assert!(profile.contains("Unique    yes\nSmallest  -1.0\nLargest   0.99\n"), "{profile}");
    let ranges: Vec<_> = profile.lines().filter(|line| line.contains(" to under ")).collect();
    assert_eq!(ranges.len(), 20);
    assert!(ranges.iter().all(|range| range.contains(" 10    5.0%")), "{profile}");
    assert!(ranges[13].starts_with("0.3 to under 0.4 "), "{profile}");
}

#[test]
fn a_column_with_no_values_has_no_extremes() {
    let dir = two_puzzles();
    for (view, column, counts) in [
        ("ratings", "er", "Rows      0\nNulls     0 (0%)"),
        ("SOLVES", "Rating", "Rows      2\nNulls     2 (100%)"),
    ] {
        let profile = dir.run(&["profile", view, column]).success().stdout;
        assert!(profile.contains(counts) && !profile.contains("Smallest"), "{profile}");
    }
}

#[test]
fn only_real_names_are_taken() {
    let dir = two_puzzles();
    dir.run(&["profile", "slves", "steps"]).exits(1).says("Did you mean solves or moves?");
    dir.run(&["profile", "puzzles", "clus"]).exits(1).says("Did you mean clues?");
    dir.run(&["profile", "puzzles", "id + 1"]).exits(1).says("has no column");
    dir.run(&["profile", "puzzles"]).exits(2);
}
