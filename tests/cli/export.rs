//! `ninefold export`, and the formats that it shares with `pick`.

mod book;
mod collections;
mod files;
mod input;
#[cfg(unix)]
mod spark;

use std::fs::{self, File};
use std::process::Command;

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use serde_json::Value;

use crate::sandbox::{EASY, HARD, Sandbox, project_file};
use crate::solve::support::{imported, sample, tamper};

/// Every view, and the tables that none stands for.
fn sql_names(dir: &Sandbox) -> Vec<String> {
    let views = dir.sql("SELECT name FROM sqlite_schema WHERE type = 'view'");
    views.lines().chain(["entries", "rejects"]).map(str::to_owned).collect()
}

/// Five rated puzzles and a reject, with awkward text beside them.
fn analysed() -> Sandbox {
    let dir = Sandbox::new();
    let note = "=HYPERLINK(\"\"x\"\"),\n<b>é; -1";
    dir.write(
        "mine.csv",
        format!("puzzle,@note,like\n{EASY},\"{note}\",{HARD}\n{HARD},+1+1,\nnone,,\n"),
    );
    dir.run(&["import", &project_file("tests/formats/good/line-dots.txt"), "mine.csv"]).success();
    dir.run(&["solve"]).success();
    dir.run(&["solve", "--rules", "se"]).success();
    dir
}

/// The rows of a Parquet file, each with its columns' names.
pub fn parquet_rows(dir: &Sandbox, name: &str) -> Vec<String> {
    let reader = SerializedFileReader::new(File::open(dir.path(name)).unwrap()).unwrap();
    reader.get_row_iter(None).unwrap().map(|row| row.unwrap().to_string()).collect()
}

/// The rows of a DuckDB query, as [`Sandbox::sql`] gives them.
pub fn duckdb(dir: &Sandbox, query: &str) -> String {
    let script = "import duckdb, sys
for row in duckdb.sql(sys.argv[1]).fetchall():
    print('|'.join('' if value is None else str(value) for value in row))";
    let ran =
        Command::new("python3").args(["-c", script, query]).current_dir(dir.path("")).output();
    let ran = crate::sandbox::Ran::from(ran.unwrap()).success();
    ran.stdout.trim_end_matches('\n').to_owned()
}

#[test]
fn every_data_format_imports_again_to_the_same_puzzles() {
    let dir = analysed();
    let grids = "SELECT grid FROM puzzles ORDER BY id";
    for format in "lines sdm csv jsonl parquet json sqlite exchange opensudoku html".split(' ') {
        let mut args =
            vec!["export", "--format", format, "--out", format, "--title", "<A & \u{1}B>"];
        args.extend((format == "jsonl").then_some("--with-path"));
        dir.run(&args).success().prints("").says("exported 5 puzzles");
        let database = format!("{format}.db");
        let ran = dir.run(&["import", "--strict", format, "--db", &database]).success();
        assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
        assert_eq!(dir.sql_on(&database, grids), dir.sql(grids), "{format}");
        assert_eq!(dir.sql_on(&database, "SELECT count(*) FROM entries"), "5");
    }
}

#[test]
fn exchange_records_and_sdm_are_as_other_programs_write_them() {
    let dir = analysed();
    for (format, sample) in [("exchange", "line-exchange-bank.txt"), ("sdm", "line-zeros.sdm")] {
        let sample = fs::read_to_string(project_file(&format!("tests/formats/good/{sample}")));
        let ran = dir.run(&["export", "--format", format, "--where", "id <= 3"]).success();
        ran.prints(&sample.unwrap().replace('\r', ""));
    }
}

#[test]
fn no_cell_of_a_csv_is_a_formula_and_the_text_is_kept() {
    let dir = analysed();
    dir.run(&["export", "--out", "bank.CSV"]).success();
    let mut reader = csv::Reader::from_path(dir.path("bank.CSV")).unwrap();
    let header = "id,puzzle,solution,clues,er,ep,ed,tier,effort,fields";
    assert_eq!(reader.headers().unwrap().iter().collect::<Vec<_>>().join(","), header);
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert!(rows.iter().flatten().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
    assert_eq!((&rows[4][1], &rows[4][4], &rows[4][9]), (HARD, "7.6", r#"{"@note":"+1+1"}"#));
}

#[test]
fn a_path_leads_from_the_givens_to_the_solution() {
    let dir = analysed();
    for (run, disguise) in [("classic", None), ("se", None), ("se", Some("--disguise=1"))] {
        let mut args = vec!["export", "--format=jsonl", "--with-path", "--run", run];
        args.extend(disguise);
        let ran = dir.run(&args).success();
        assert_eq!(ran.stdout.lines().count(), 5);
        for record in ran.stdout.lines().map(|line| line.parse::<Value>().unwrap()) {
            let mut grid = record["puzzle"].as_str().unwrap().as_bytes().to_vec();
            let path = record["path"].as_array().unwrap();
            for mark in path.iter().flat_map(|step| step["place"].as_array().unwrap()) {
                let [row, col, digit] =
                    ["row", "col", "digit"].map(|key| mark[key].as_u64().unwrap());
                grid[(9 * row + col - 10) as usize] = b'0' + digit as u8;
            }
            assert_eq!(record["solution"], String::from_utf8(grid).unwrap());
            assert_eq!(path[0]["rating"].is_number(), run == "se");
        }
    }
}

#[test]
fn a_path_comes_from_the_run_that_gave_the_rating() {
    let dir = imported(&format!("{HARD}\n"));
    let export =
        |more: &[&str]| dir.run(&[&["export", "--format=jsonl", "--with-path"], more].concat());
    let ratings = |more: &[&str]| {
        let record: Value = export(more).success().stdout.parse().unwrap();
        let steps = record["path"].as_array().unwrap().iter();
        (record["er"].as_f64(), steps.filter_map(|step| step["rating"].as_f64()).reduce(f64::max))
    };
    dir.run(&["solve"]).success();
    assert_eq!(ratings(&[]), (None, None));
    dir.run(&["solve", "--rules=sukaku"]).success();
    let sukaku = dir.sql("SELECT er FROM scale_ratings").parse().ok();
    assert!(sukaku.is_some_and(|er| er != 7.6));
    assert_eq!(ratings(&[]), (sukaku, sukaku));
    dir.run(&["solve", "--rules=se"]).success();
    assert_eq!(ratings(&[]), (Some(7.6), Some(7.6)));
    assert_eq!(ratings(&["--run=sukaku"]), (sukaku, sukaku));
    dir.run(&["solve", "--rules=se", "--redo", "--record=none"]).success();
    export(&[]).exits(1).says("no stored steps in the run `se`");
}

#[test]
fn a_disguise_gives_away_nothing_that_stood_beside_the_puzzle() {
    let dir = Sandbox::new();
    dir.write("mine.csv", format!("puzzle,name\n{HARD},Original\n"));
    dir.run(&["import", "mine.csv"]).success();
    dir.run(&["pick", "--save=all"]).success();
    let secrets = dir.sql("SELECT grid, solution, key, 'Original' FROM puzzles, members");
    for format in ["--format=csv", "--format=jsonl", "--format=json"] {
        for command in ["export", "pick"] {
            let ran = dir.run(&[command, "--collection=all", "--disguise=1", format]).success();
            assert!(
                secrets.split('|').all(|secret| !ran.stdout.contains(secret)),
                "{}",
                ran.stdout
            );
        }
    }
}

#[test]
fn an_empty_selection_replaces_no_export() {
    let dir = imported(&format!("{EASY}\n"));
    for name in ["all.csv", "all.txt", "all.json", "all.parquet", "all.sqlite", "all.html"] {
        dir.run(&["export", "--out", name]).success();
        let full = fs::read(dir.path(name)).unwrap();
        dir.run(&["export", "--clues=80", "--out", name]).exits(1).says("no puzzle matches");
        assert_eq!(fs::read(dir.path(name)).unwrap(), full);
    }
    for command in ["pick", "explain"] {
        dir.write("all.jsonl", "full");
        dir.run(&[command, "--clues=80", "--out=all.jsonl"]).exits(1);
        assert_eq!(dir.read("all.jsonl"), "full");
    }
    dir.run(&["export", "--clues=80"]).success().prints("");
}

#[test]
fn a_path_is_what_the_views_hold() {
    let dir = analysed();
    let marks = |kind| {
        format!(
            "(SELECT json_group_array(json_object('row', row, 'col', col, 'digit', digit)) FROM (
                SELECT * FROM effects AS e
                WHERE (e.run, e.puzzle_id, e.seq, kind) = (s.run, s.puzzle_id, s.seq, '{kind}')
                ORDER BY row, col, digit))"
        )
    };
    for run in ["classic", "se"] {
        let (place, remove) = (marks("place"), marks("remove"));
        let stored = dir.sql(&format!(
            "SELECT json_patch('{{}}', json_object('rule', rule, 'rating', rating,
               'place', json({place}), 'remove', json({remove})))
             FROM steps AS s WHERE run = '{run}' AND on_path ORDER BY puzzle_id, seq"
        ));
        let ran = dir.run(&["export", "--format=jsonl", "--with-path", "--run", run]).success();
        let path = |line: &str| line.parse::<Value>().unwrap()["path"].as_array().unwrap().clone();
        let written: Vec<_> = ran.stdout.lines().flat_map(path).collect();
        let stored: Vec<Value> = stored.lines().map(|step| step.parse().unwrap()).collect();
        assert_eq!(written, stored);
    }
    let damage = "UPDATE step_rows SET candidates = '1x1'
        WHERE id = (SELECT step_base + 9 FROM solve_rows WHERE run_id = 1 AND puzzle_id = 1)";
    tamper(&dir, "puzzles.db", damage);
    dir.run(&["export", "--with-path", "--run=classic", "--out=a.jsonl"])
        .exits(1)
        .says("cannot be read");
    dir.run(&["export", "effects", "--out=a.parquet"]).exits(1).says("cannot be read");
}

#[test]
fn a_disguise_is_an_equivalent_that_follows_from_the_seed_and_the_puzzle() {
    let dir = imported(&sample(4));
    let disguised = |args: &[&str]| dir.run(&[&["export"], args].concat()).success().stdout;
    let (first, second) = (disguised(&["--disguise=1"]), disguised(&["--disguise=2"]));
    assert!(first.ends_with(&disguised(&["--disguise=1", "--where=id > 40", "--threads=1"])));
    dir.run_with_input(&["import", "--strict", "-"], first + &second).success();
    let classes = "SELECT DISTINCT count(*) FROM puzzles GROUP BY canonical";
    assert_eq!(dir.sql(classes), "3");
    let shapes = "SELECT count(*) - count(DISTINCT replace(replace(replace(replace(replace(replace(
        replace(replace(grid, 2, 1), 3, 1), 4, 1), 5, 1), 6, 1), 7, 1), 8, 1), 9, 1)) FROM puzzles";
    assert_eq!(dir.sql(shapes), "0", "the givens move");
}

#[test]
fn ratings_are_on_the_scale_asked_for_and_exchange_records_say_which() {
    let dir = imported(&sample(16));
    let records = ["export", "--format=exchange", "--scale=exchange"];
    dir.run(&["solve", "--rules=se"]).success();
    dir.run(&records[..2]).success().says("on the scale se");
    dir.run(&records).exits(1).says("run `ninefold solve --rules exchange`");
    dir.run(&["solve", "--rules=exchange"]).success();
    let stored = |scale| {
        dir.sql(&format!("SELECT er FROM scale_ratings WHERE scale = '{scale}' ORDER BY puzzle_id"))
    };
    assert_ne!(stored("exchange"), stored("se"));
    let ran = dir.run(&records).success();
    assert!(!ran.stderr.contains("scale"));
    assert!(ran.stdout.lines().map(|record| record[95..].trim()).eq(stored("exchange").lines()));
    let csv = dir.run(&["export", "--format=csv", records[2]]).success().stdout;
    let ers = csv.lines().skip(1).map(|row| row.split(',').nth(4).unwrap());
    assert!(ers.eq(stored("exchange").lines()));
}

#[test]
fn a_file_is_written_whole_or_not_at_all() {
    let dir = analysed();
    let unrated = fs::read_to_string(project_file("data/sample.txt")).unwrap();
    dir.run_with_input(&["import", "-"], unrated).success();
    dir.write("bank.txt", "precious");
    let files = || fs::read_dir(dir.path("")).unwrap().count();
    let before = files();

    dir.run(&["export", "--format=exchange", "--out=bank.txt"])
        .exits(1)
        .says("puzzle 6 has no rating");
    dir.run(&["export", "--out=puzzles.db"]).exits(1).says("it is a database");
    dir.run(&["export", "--out=no/such.txt"]).exits(1).says("there is no folder no");
    assert_eq!((dir.read("bank.txt"), files()), ("precious".into(), before));
}

#[test]
fn flags_that_do_not_go_together_are_wrong_usage() {
    let dir = analysed();
    dir.run(&["export", "--with-path"]).exits(2).says("--with-path needs --format jsonl");
    dir.run(&["export", "steps"]).exits(2).says("needs --format parquet");
    for flag in ["--tier=easy", "--run=se", "--distinct", "--disguise=1"] {
        dir.run(&["export", "steps", flag, "--out=a.parquet"]).exits(2).says("is written whole");
    }
    dir.run(&["export", "--keep-fields"]).exits(2).says("needs --format csv, jsonl or parquet");
    dir.run(&["export", "--keep-fields", "--disguise=1", "--out=a.csv"]).exits(2).says("give away");
    dir.run(&["export", "stesp", "--out=a.parquet"]).exits(1).says("did you mean steps?");
}

#[test]
fn a_booklet_has_the_puzzles_then_their_solutions() {
    let dir = analysed();
    let page = dir.run(&["export", "--format=html", "--title=<script>&"]).success().stdout;
    assert!(page.contains("&lt;script&gt;&amp;") && !page.contains("<script"));
    let cell = |html: &str| html.split("</td>").next().unwrap().chars().find(char::is_ascii_digit);
    let grid =
        |table: &str| table.split("<td>").skip(1).map(|td| cell(td).unwrap_or('.')).collect();
    let grids: Vec<String> = page.split("<table>").skip(1).map(grid).collect();
    let stored = |column| dir.sql(&format!("SELECT {column} FROM puzzles ORDER BY id"));
    assert_eq!(grids.join("\n"), stored("grid") + "\n" + &stored("solution"));
}

#[test]
fn parquet_holds_the_rows_of_every_sql_name() {
    let dir = analysed();
    for job in [&["measure"][..], &["measure", "--run=classic"], &["pick", "--save=some"]] {
        dir.run(job).success();
    }
    // So many that their places in a dictionary take two bytes.
    dir.run_with_input(&["import", "-"], sample(1)).success();
    dir.run(&["solve"]).success();
    let text = |field: &Field| match field {
        Field::Null => String::new(),
        Field::Long(number) => number.to_string(),
        Field::Double(number) => format!("{number:?}"),
        Field::Str(text) => text.clone(),
        other => panic!("{other:?} has an unexpected type"),
    };
    for name in &sql_names(&dir) {
        dir.run(&["export", name, "--out", "out.parquet"]).success();
        let file = SerializedFileReader::new(File::open(dir.path("out.parquet")).unwrap()).unwrap();
        let rows = file.get_row_iter(None).unwrap().map(|row| {
            let fields: Vec<_> =
                row.unwrap().get_column_iter().map(|(_, field)| text(field)).collect();
            fields.join("|")
        });
        assert_eq!(rows.collect::<Vec<_>>().join("\n"), dir.sql(&format!("SELECT * FROM {name}")));
    }
}

#[test]
#[ignore = "needs Python with the package duckdb"]
fn duckdb_reads_the_parquet_files() {
    let dir = analysed();
    for name in &sql_names(&dir) {
        dir.run(&["export", name, "--format=parquet", "--out=out.parquet"]).success();
        assert_eq!(duckdb(&dir, "FROM 'out.parquet'"), dir.sql(&format!("SELECT * FROM {name}")));
    }
    dir.run(&["export", "--out=bank.parquet"]).success();
    let bank = duckdb(&dir, "SELECT puzzle, er, tier, effort FROM 'bank.parquet'");
    assert_eq!(bank, dir.sql("SELECT grid, er, tier, effort FROM ratings ORDER BY puzzle_id"));
}
