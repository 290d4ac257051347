//! Text, sheets and trees: the choice between them, and the values that they carry.

use std::fs;

use rusqlite::Connection;

use super::{GRIDS, sample, zip};
use crate::sandbox::{EASY, HARD, Sandbox};

/// The nine rows of a puzzle, with nothing for a blank.
fn rows(puzzle: &str) -> Vec<Vec<String>> {
    let cells: Vec<_> = puzzle.chars().map(|c| c.to_string().replace('.', "")).collect();
    cells.chunks(9).map(<[_]>::to_vec).collect()
}

#[test]
fn every_wild_sample_has_its_outcome() {
    let refusals = [
        ("cells-two-lists.xml", "no puzzles found in a tree (XML); docs/input.md"),
        ("digit-prefix.txt", "82 cells"),
        ("four-empty-cells.csv", "a 4x4 grid"),
        ("four-numbered-header.xlsx", "a 4x4 grid"),
        ("solution-and-shown.json", "a layout that is not read"),
        ("triples-one-line.txt", "a layout that is not read"),
    ];
    let dir = Sandbox::new();
    for row in fs::read_to_string(sample("wild.tsv")).unwrap().lines().skip(1) {
        let [name, puzzles, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let ran = dir.run(&["import", "--db", name, &sample(&format!("wild/{name}"))]);
        if let Some((_, cause)) = refusals.iter().find(|(known, _)| *known == name) {
            ran.exits(1).says(cause);
            continue;
        }
        let remarks = match name {
            "one-line-faults.json" => {
                ran.says("(item 2)").says("(item 4)").stderr.lines().count() - 2
            }
            _ => ran.success().stderr.lines().count(),
        };
        assert_eq!(remarks, 1, "{name}");
        let read = dir.sql_on(name, "SELECT grid FROM puzzles ORDER BY id");
        assert_eq!(read.replace('\n', ","), puzzles, "{name}");
    }
    let levels = "SELECT group_concat(fields ->> 'difficulty') FROM entries";
    assert_eq!(dir.sql_on("spark-folder", levels), "easy,easy,hard,hard");
}

#[test]
fn the_shape_is_told_and_can_be_overruled() {
    let dir = Sandbox::new();
    dir.write("in", format!("{EASY},easy\n"));
    dir.run(&["import", "--db", "a", "in"]).success().says("read as a sheet (CSV); imported 1");
    dir.run(&["import", "--db", "b", "--input-format=text", "in"]).success().says("read as text;");
    assert_eq!(dir.sql_on("a", "SELECT fields FROM entries"), r#"{"column2":"easy"}"#);
    assert_eq!(dir.sql_on("b", "SELECT fields FROM entries"), r#"{"comment":"easy"}"#);
}

#[test]
fn grids_and_cells_may_stand_anywhere_in_a_sheet_or_a_tree() {
    let (easy, hard) = (rows(EASY), rows(HARD));
    let side = |between: &str| -> String {
        let row =
            |at: usize| format!(",{}{between}{},ok\n", easy[at].join(","), hard[at].join(","));
        (0..9).map(row).collect()
    };
    let cells = |write: &dyn Fn(usize, usize, usize, char) -> String| -> Vec<Vec<String>> {
        let givens = |(id, puzzle): (usize, &str)| {
            let givens = puzzle.chars().enumerate().filter(|&(_, digit)| digit != '.');
            givens.map(|(at, digit)| write(id, at / 9, at % 9, digit)).collect()
        };
        [EASY, HARD].into_iter().enumerate().map(givens).collect()
    };
    let long = cells(&|id, row, column, digit| format!("{id};{column};{row};{digit}\n"));
    let long_by_row =
        cells(&|id, row, col, digit| format!("{},{row},{col},{digit}\n", ["A", "B"][id]));
    let nodes = cells(&|_, y, x, digit| format!(r#"{{"x":{x},"y":{y},"val":{digit}}}"#));
    let records = cells(&|id, y, x, it| format!(r#"{{"game":{id},"x":{x},"y":{y},"val":{it}}}"#));
    let elements =
        cells(&|_, r, c, digit| format!("<cell r='{}' c='{}'>{digit}</cell>", r + 1, c + 1));
    let chat = |puzzle: &str| {
        let turn = |role, text: &str| format!(r#"{{"role":"{role}","content":"{text}"}}"#);
        let turns =
            [turn("user", &format!("Solve {puzzle}")), turn("bot", puzzle), turn("user", "No")];
        format!(r#"{{"messages":[{}]}}"#, turns.join(","))
    };
    for text in [
        side(","),
        side(",,,"),
        format!("```csv\n{}```\n", side(",,").replace('\n', "\r\r\n")),
        format!("game_id;col;row;digit\n{}", long.concat().concat()),
        format!("game,r,c,v\nA,0,1,\n{}", long_by_row.concat().concat()),
        format!(r#"[{{"cells":[{}]}},{{"cells":[{}]}}]"#, nodes[0].join(","), nodes[1].join(",")),
        format!("<all><g>{}</g><g>{}</g></all>", elements[0].concat(), elements[1].concat()),
        records.concat().join("\n"),
        format!("[{}]", records.concat().join(",")),
        format!(r#"{{"data":[{}]}}"#, records.concat().join(",\n")),
        format!("[{},{}]", chat(EASY), chat(HARD)),
    ] {
        let ran = Sandbox::new().run_with_input(&["rate", "--format=%g"], &text).success();
        assert_eq!((ran.stdout, &*ran.stderr), (format!("{EASY}\n{HARD}\n"), ""), "{text}");
    }
}

#[test]
fn the_layout_says_where_a_grid_lies_unless_an_outer_line_is_empty() {
    let sheet = |puzzle: &str| {
        let rows: String =
            rows(puzzle).iter().map(|row| format!(",,{},\n", row.join(","))).collect();
        format!(",,,,,,,,,,,\n,,,,,,,,,,,\n{rows},,,,,,,,,,,\n")
    };
    let said = |text: &str| Sandbox::new().run_with_input(&["rate"], text).exits(1).stderr;
    // It is no proper puzzle, which does not make another block the better one.
    assert!(said(&sheet(&EASY.replace('5', "."))).starts_with("-:3: more than one solution"));
    // Its last column is empty, and no digit repeats whichever side that lies on.
    let open = "...3562...4.1..3.........8.6....9....7..8..........75...5.9..7.1..4..8..39..2....";
    let ran = Sandbox::new().run_with_input(&["rate", "--format=%g"], sheet(open));
    ran.success().prints(&format!("{open}\n"));
    let neither = sheet(&open.replace('7', "."));
    assert!(said(&neither).contains("the layout does not show where the grid starts"));
}

#[test]
fn a_damaged_band_costs_no_later_grid() {
    let drawn = |puzzle: &str| {
        let rows: Vec<_> = (0..9).map(|row| &puzzle[9 * row..][..9]).collect();
        rows.chunks(3).map(|band| band.join("\n")).collect::<Vec<_>>().join("\n---+---+---\n")
    };
    let text = format!("{}\n\n{}\n", &drawn(EASY)[10..], drawn(HARD));
    let ran = Sandbox::new().run_with_input(&["rate", "--format=%g"], text);
    ran.prints(&format!("{HARD}\n")).says("-:1: 8 rows, 9 needed");
}

#[test]
fn a_long_table_of_cells_is_cut_only_between_its_puzzles() {
    let cell =
        |at: usize| format!("{},{},{},{}\n", at / 81, at / 9 % 9, at % 9, &EASY[at % 81..][..1]);
    let text = "puzzle,row,col,value\n".to_owned() + &(0..81 * 130).map(cell).collect::<String>();
    let ran = Sandbox::new().run_with_input(&["import", "--strict", "-"], text);
    ran.success().says("imported 1 puzzle, skipped 129 duplicates");
}

#[test]
fn values_keep_their_types_and_a_faulty_row_its_columns() {
    let dir = Sandbox::new();
    let float = "5.000000000000000000e+00";
    dir.write("in.csv", format!("a;b,puzzle\n{float},{EASY}\n7,{}\n", &HARD[1..]));
    dir.run(&["import", "in.csv", &sample("typed/times.xlsx"), &sample("typed/types.parquet")])
        .success();
    let fields = dir.sql("SELECT fields FROM entries WHERE ordinal = 1 ORDER BY source_id");
    let expected = [
        &format!(r#"{{"a;b":"{float}"}}"#),
        r#"{"time":"00:12:30","when":"2023-03-15 12:00:00"}"#,
        r#"{"t":"2023-11-14 22:13:20.123456789","d":"2020-01-02","m":1.5,"f":0.1,"s":{"a":1},"k":"01:02:03"}"#,
    ];
    assert_eq!(fields, expected.join("\n"));
    assert_eq!(dir.sql("SELECT fields FROM rejects"), r#"{"a;b":7}"#);
    let ran = dir.run(&["rate", "--each-line", "--format=%n:%g", &sample("typed/times.xlsx")]);
    assert_eq!(ran.stdout.lines().count(), 3);
}

#[test]
fn a_database_is_read_as_it_was_committed() {
    let dir = Sandbox::new();
    let columns: Vec<_> = (0..81).map(|at| format!("c{at}")).collect();
    let insert = |puzzle: &str, blank: &str| {
        let cells: Vec<_> = puzzle.chars().map(|c| c.to_string().replace('.', blank)).collect();
        format!("INSERT INTO t VALUES ('a\nb', {});", cells.join(","))
    };
    let fill = format!("CREATE TABLE t (note, {}); {}", columns.join(","), insert(EASY, "NULL"));
    let logged = Connection::open(dir.path("logged.db")).unwrap();
    logged
        .execute_batch(&format!("{fill} PRAGMA journal_mode = wal; {}", insert(HARD, "' '")))
        .unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("logged.db", dir.path("link")).unwrap();
    dir.run(&["import", if cfg!(unix) { "link" } else { "logged.db" }]).success();
    assert_eq!(dir.sql(GRIDS), format!("{EASY}\n{HARD}"));
    assert_eq!(dir.sql("SELECT DISTINCT fields FROM entries"), r#"{"note":"a\nb"}"#);

    let busy = Connection::open(dir.path("busy.db")).unwrap();
    busy.execute_batch(&format!("{fill} BEGIN; DELETE FROM t; {}", insert(HARD, "0"))).unwrap();
    busy.execute_batch("PRAGMA cache_size = 1; CREATE TABLE big AS SELECT zeroblob(1 << 20)")
        .unwrap();
    busy.cache_flush().unwrap();
    dir.run(&["rate", "--format=%g", "busy.db"]).success().prints(&format!("{EASY}\n"));
}

#[test]
fn a_small_file_that_unpacks_to_a_great_one_is_refused_with_its_limit() {
    let dir = Sandbox::new();
    dir.run(&["rate", &sample("typed/long-list.parquet")]).exits(1).says("limit of 50 values");
    dir.run(&["rate", &sample("typed/nulls.parquet")]).exits(1).says("in 10,001 rows");

    let mut book =
        zip::ZipArchive::new(fs::File::open(sample("typed/times.xlsx")).unwrap()).unwrap();
    let kept = ["_rels/.rels", "xl/workbook.xml", "xl/_rels/workbook.xml.rels"];
    let kept =
        kept.map(|name| (name, std::io::read_to_string(book.by_name(name).unwrap()).unwrap()));
    let workbook = |shared: &str, lines: &[u32]| {
        let row = |line| format!(r#"<row r="{line}"><c r="A{line}" t="s"><v>0</v></c></row>"#);
        let rows: String = lines.iter().map(row).collect();
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        let shared = format!("<sst><si><t>{shared}</t></si></sst>");
        let own = [("xl/worksheets/sheet1.xml", sheet), ("xl/sharedStrings.xml", shared)];
        let members = kept.iter().chain(&own).map(|(name, text)| (*name, text.as_bytes()));
        dir.write("a.xlsx", zip(&members.collect::<Vec<_>>()));
        dir.run(&["rate", "--format=%g", "a.xlsx"])
    };
    workbook(&"x".repeat(32_000), &Vec::from_iter(1..2000)).exits(1).says("limit of 50 times");
    workbook(EASY, &[1, 1_048_576]).success().prints(&format!("{EASY}\n{EASY}\n"));
}
