//! Collections as data and as pictures.

use std::fs;

use serde_json::{Value, json};

use crate::query::files;
use crate::sandbox::{EASY, Sandbox};
use crate::solve::support::{imported, listing, sample, tamper};

/// The collection `mine`, with these levels and labels: the puzzles from the last back to the first.
pub fn collection(members: &[(&str, &str)]) -> Sandbox {
    let easiest: String = sample(1).split_inclusive('\n').take(members.len()).collect();
    let dir = imported(&easiest);
    dir.run(&["solve", "--rules=se"]).success();
    let members = json!(members).to_string().replace('\'', "''");
    let insert = format!(
        "INSERT INTO collection_rows VALUES (1, 'mine', '');
         INSERT INTO member_rows SELECT 1, key + 1, json_array_length(json) - key, '',
           value ->> 0, value ->> 1 FROM json_each('{members}')"
    );
    tamper(&dir, "puzzles.db", &insert);
    dir
}

fn export(dir: &Sandbox, args: &[&str]) -> String {
    dir.run(&[&["export", "--collection=mine"], args].concat()).success().stdout
}

#[test]
fn every_table_has_the_members_in_order_with_their_keys() {
    let dir = collection(&[("=Soft, \"warm\"", "1"), ("Hard\u{202e}", "2"), ("Hard", "3")]);
    let text = export(&dir, &["--format=json"]);
    assert!(!text.contains('\u{202e}'));
    let app: Vec<Value> = serde_json::from_str(&text).unwrap();
    let keys: Vec<_> = app[0].as_object().unwrap().keys().cloned().collect();
    assert_eq!(keys.join(" "), "key position level label puzzle solution clues er effort");

    let plain = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
    let table = |rows: &[Value], keys: &[String]| {
        let row =
            |row: &Value| keys.iter().map(|key| plain(&row[key])).collect::<Vec<_>>().join("|");
        rows.iter().map(row).collect::<Vec<_>>().join("\n")
    };
    let stored = dir.sql(
        "SELECT position, level, label, grid, solution, clues, er, effort
         FROM members JOIN ratings USING (puzzle_id) JOIN puzzles USING (grid, clues) ORDER BY 1",
    );
    assert_eq!(table(&app, &keys[1..]), stored);
    let records = export(&dir, &["--format=exchange"]);
    assert!(records.lines().map(|line| &line[..12]).eq(table(&app, &keys[..1]).lines()));

    export(&dir, &["--out=app.sqlite"]);
    assert_eq!(dir.sql_on("app.sqlite", "SELECT * FROM puzzles"), table(&app, &keys));
    assert_eq!(dir.sql_on("app.sqlite", "SELECT name FROM sqlite_schema"), "puzzles");
    let lines = export(&dir, &["--format=jsonl"]);
    let lines: Vec<Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(table(&lines, &keys), table(&app, &keys));
    let csv = export(&dir, &["--format=csv"]);
    assert!(csv.contains("fields,key,position,level,label\n3,"));
    assert!(csv.contains(",1,\"'=Soft, \"\"warm\"\"\",1\n2,"), "{csv}");

    let later =
        |after| serde_json::from_str::<Vec<Value>>(&export(&dir, &["--format=json", after]));
    assert_eq!(later("--after=1").unwrap(), app[1..]);
    assert!(later("--after=3").unwrap().is_empty());
}

#[test]
fn json_is_one_array_however_many_puzzles_it_has() {
    let dir = imported(&sample(1));
    let text = dir.run(&["export", "--format=json"]).success().stdout;
    let app: Vec<Value> = serde_json::from_str(&text).unwrap();
    assert!(app.iter().map(|row| row["puzzle"].as_str().unwrap()).eq(sample(1).lines()));
    assert_eq!([&app[299]["position"], &app[299]["level"]], [&json!(300), &Value::Null]);
}

#[test]
fn each_picture_has_its_puzzle_s_name_and_digits() {
    let dir = collection(&[("A", "2027-01-01"), ("B", "2027-01-02")]);
    export(&dir, &["--out=daily/{label}.svg"]);
    export(&dir, &["--out=daily/{position}.svg", "--solutions"]);
    assert_eq!(files(&dir, "daily"), ["1.svg", "2.svg", "2027-01-01.svg", "2027-01-02.svg"]);
    let digits = |name| -> String {
        let svg = dir.read(name);
        svg.match_indices("</text>").map(|(end, _)| &svg[end - 1..end]).collect()
    };
    let second = |column| dir.sql(&format!("SELECT {column} FROM puzzles WHERE id = 1"));
    assert_eq!(digits("daily/2027-01-02.svg"), second("replace(grid, '.', '')"));
    assert_eq!(digits("daily/2.svg"), second("solution"));

    export(&dir, &["--out=by/{key}/grid.png", "--size=123"]);
    let key = &export(&dir, &["--format=exchange"])[..12];
    let png = fs::read(dir.path(format!("by/{key}/grid.png"))).unwrap();
    assert_eq!(png[12..24], *b"IHDR\0\0\0\x7b\0\0\0\x7b");
    assert_eq!(export(&dir, &["--format=svg", "--after=1"]), dir.read("daily/2027-01-02.svg"));
}

#[test]
fn a_label_cannot_leave_the_folder_or_take_another_s_name() {
    let dir = collection(&["../up", "..", "", "{key}\n", "a/b", "A\\b"].map(|label| ("", label)));
    let before = listing(&dir);
    let args = ["export", "--collection=mine", "--out=out/{label}/x.svg"];
    dir.run(&args).exits(1).says("positions 5 and 6 would both be out/A_b/x.svg");
    assert_eq!(listing(&dir), before);
    export(&dir, &[args[2], "--where=position < 6"]);
    assert_eq!(files(&dir, "out"), ["_", "_.", "_._up", "a_b", "{key}_"]);
}

#[test]
fn a_wrong_call_for_pictures_names_its_cause() {
    let dir = imported(&(sample(200) + EASY));
    for (args, cause) in [
        (&["--out=all.png"][..], "one puzzle, not 3"),
        (&["--out={date}.png"], "--out has {date}"),
        (&["--out={label}.csv"], "a placeholder in --out needs --format svg, png or pdf"),
        (&["--out={key}.png", "--size=63"], "--size must be from 64 to 4096"),
        (&["--solutions"], "--solutions needs --format svg or png"),
        (&["--after=1"], "--after needs --collection"),
    ] {
        dir.run(&[&["export"], args].concat()).exits(2).says(cause);
    }
    assert_eq!(listing(&dir), ["in.txt", "puzzles.db"]);
}
