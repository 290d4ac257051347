//! Reading the files that people have. `tests/formats/README.md` gives each sample's outcome.

mod shapes;
mod wild;

use std::fs;
use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::sandbox::{EASY, HARD, Sandbox, project_file};

const GRIDS: &str = "SELECT grid FROM entries JOIN puzzles ON id = puzzle_id ORDER BY ordinal";

fn sample(name: &str) -> String {
    project_file(&format!("tests/formats/{name}"))
}

fn expected() -> String {
    fs::read_to_string(sample("expected.txt")).unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn every_good_sample_imports_to_the_same_three_puzzles() {
    let dir = Sandbox::new();
    let ran = dir.run(&["import", "--strict", &sample("good")]).success();
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);

    assert_eq!(dir.sql("SELECT grid FROM puzzles ORDER BY id"), expected().trim());
    let orders = "SELECT group_concat(puzzle_id) AS ids FROM entries GROUP BY source_id";
    assert_eq!(dir.sql(&format!("SELECT ids, count(*) FROM ({orders}) GROUP BY ids")), "1,2,3|71");
}

#[test]
fn every_good_sample_reads_alike_from_a_pipe() {
    let dir = Sandbox::new();
    for file in fs::read_dir(sample("good")).unwrap() {
        let bytes = fs::read(file.unwrap().path()).unwrap();
        dir.run_with_input(&["rate", "--marks=ignore", "--format=%g"], bytes)
            .success()
            .prints(&expected());
    }
}

#[test]
fn a_faulty_line_is_named_and_its_neighbours_are_imported() {
    let cases = [
        ("80-cells.txt", 2, "format", "80 cells, 81 needed"),
        ("82-cells.txt", 2, "format", "82 cells, 81 needed"),
        ("duplicate-in-row.txt", 2, "conflict", "5 twice in row 1"),
        ("no-solution.txt", 2, "no-solution", "no solution"),
        ("several-solutions.txt", 2, "multiple-solutions", "more than one solution"),
        ("empty-grid.txt", 2, "multiple-solutions", "no givens"),
        ("solved-grid.txt", 2, "solved", "already solved"),
        (
            "spreadsheet-scientific.csv",
            3,
            "format",
            "a spreadsheet turned the puzzle into a number",
        ),
        ("spreadsheet-leading-zeros.csv", 3, "format", "79 digits, 81 needed: leading zeros"),
        ("spreadsheet-15-digits.csv", 3, "multiple-solutions", "only 4 givens"),
        ("letter-o-for-zero.txt", 2, "format", "unexpected 'O' at character 5"),
        ("ellipsis.txt", 2, "format", "unexpected '…' at character 5"),
        ("size-16x16.txt", 2, "format", "256 cells, a 16x16 grid"),
        ("size-6x6.txt", 2, "format", "36 cells, a 6x6 grid"),
        ("size-4x4.txt", 2, "format", "16 cells, a 4x4 grid"),
        (
            "grid-short-row.txt",
            15,
            "format",
            "8 cells in the row, 9 needed (grid starting on line 11)",
        ),
        ("grid-missing-row.txt", 11, "format", "8 rows"),
        ("binary-line.txt", 2, "format", "not text"),
    ];
    for (name, line, reason, cause) in cases {
        let dir = Sandbox::new();
        let path = sample(&format!("bad/{name}"));
        dir.run(&["import", &path]).success().says(&format!("{name}:{line}: {cause}"));
        assert_eq!(dir.sql("SELECT line, reason FROM rejects"), format!("{line}|{reason}"));
        assert_eq!(dir.sql(GRIDS), expected()[..163], "{name}");
    }
}

#[test]
fn a_file_without_puzzles_gets_one_message() {
    let cases = [
        ("binary-junk.bin", "not text"),
        ("truncated.txt.gz", "the compressed data ends early"),
        ("header-only.csv", "no puzzles found"),
        ("empty.txt", "the file is empty"),
    ];
    for (name, cause) in cases {
        let dir = Sandbox::new();
        let ran = dir.run(&["import", &sample(&format!("bad/{name}"))]).exits(1);
        let ran = ran.says(&format!("{name}: {cause}")).says("found no puzzle in 1 file");
        assert_eq!(ran.stderr.matches(name).count(), 1, "{}", ran.stderr);
        assert_eq!(dir.sql("SELECT count(*) FROM sources"), "0");
    }
}

#[test]
fn a_wrong_solution_and_an_equivalent_puzzle_are_no_faults() {
    for (name, remark) in [
        ("wrong-solution.csv", "wrong-solution.csv:3: warning: the stated solution does not fit"),
        ("equivalent-duplicate.txt", "1 equivalent"),
    ] {
        let dir = Sandbox::new();
        dir.run(&["import", "--strict", &sample(&format!("bad/{name}"))]).success().says(remark);
        assert_eq!(dir.sql("SELECT count(*) FROM puzzles"), "3");
    }
}

#[test]
fn a_publishers_columns_can_be_queried() {
    let dir = Sandbox::new();
    dir.run(&["import", &sample("good/csv-id-puzzle-difficulty.csv")]).success();
    let difficulties = "SELECT line, fields ->> 'difficulty' FROM entries ORDER BY ordinal";
    assert_eq!(dir.sql(difficulties), "2|2.4\n3|1.1\n4|0.0");
}

#[test]
fn an_ambiguous_table_names_the_flag_that_settles_it() {
    let dir = Sandbox::new();
    dir.write("two.csv", format!("before,after\n{EASY},{HARD}\n"));
    dir.run(&["import", "two.csv"]).exits(1).says("two.csv:2: ambiguous").says("--column");
    dir.run(&["import", "two.csv", "--column", "after"]).success();
    assert_eq!(dir.sql(GRIDS), HARD);
}

#[test]
fn an_archive_is_read_member_by_member() {
    let dir = Sandbox::new();
    let inner = zip(&[("deep.txt.gz", &gzip(format!("# c\n{HARD}\n").as_bytes()))]);
    let members: [(&str, &[u8]); 4] = [
        ("README", b"About these puzzles\n"),
        ("__MACOSX/._a.txt", b"\0\x05\x16\x07"),
        ("set/a.txt", EASY.as_bytes()),
        ("inner.zip", &inner),
    ];
    dir.run_with_input(&["import", "-"], zip(&members))
        .success()
        .says("-:README: no puzzles found");
    let places = "SELECT ordinal, member, line FROM entries ORDER BY ordinal";
    assert_eq!(dir.sql(places), "2|set/a.txt|1\n3|inner.zip/deep.txt.gz|2");
}

#[test]
fn a_download_that_stopped_halfway_keeps_its_whole_lines() {
    let dir = Sandbox::new();
    let packed = gzip(&fs::read(project_file("data/sample.txt")).unwrap());
    dir.write("half.gz", &packed[..packed.len() / 2]);
    dir.run(&["import", "half.gz"]).exits(1).says("half.gz: the compressed data ends early");
    dir.run(&["import", "half.gz"]).exits(1).says("half.gz: not read to its end");
    assert_eq!(dir.sql("SELECT complete FROM sources"), "0");
    assert_eq!(dir.sql("SELECT count(*), count(line) FROM rejects"), "1|0");
    assert_eq!(dir.sql("SELECT count(*) > 100 FROM puzzles"), "1");
}

#[test]
fn a_folder_is_read_in_name_order_without_its_hidden_files() {
    let dir = Sandbox::new();
    fs::create_dir_all(dir.path("books/a")).unwrap();
    dir.write("books/b.txt", EASY);
    dir.write("books/a/z.txt", HARD);
    dir.write("books/.DS_Store", b"\0\0\0\x01");
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", dir.path("books/a/loop")).unwrap();
    dir.run(&["rate", "--format=%g", "books"]).success().prints(&format!("{HARD}\n{EASY}\n"));
}

#[test]
fn faults_past_the_twentieth_are_counted_by_reason() {
    let text = format!("{}\n", &EASY[1..]).repeat(30) + &format!("{}\n", ".".repeat(81)).repeat(5);
    let ran = Sandbox::new().run_with_input(&["rate"], text).exits(1);
    let lines: Vec<_> = ran.stderr.lines().skip(19).collect();
    let summary = "and 15 more; 35 faults in all: 30 format, 5 multiple-solutions";
    assert_eq!(lines, ["-:20: 80 cells, 81 needed", summary]);
}

#[test]
fn a_long_line_is_refused_alone_and_long_json_is_not() {
    let dir = Sandbox::new();
    dir.write("long.txt", format!("{EASY}\n{}\n{HARD}\n", "1".repeat(3 << 20)));
    dir.run(&["import", "long.txt"])
        .success()
        .says("long.txt:2: the line is longer than the limit");
    assert_eq!(dir.sql(GRIDS), format!("{EASY}\n{HARD}"));

    let ran = dir.run_with_input(&["rate"], format!("{:?}", vec![EASY; 20_000])).success();
    assert_eq!(ran.stdout.lines().count(), 20_000);
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let long = "a".repeat(2 << 20);
    let nested = (0..5).fold(EASY.as_bytes().to_vec(), |bytes, _| gzip(&bytes));
    let cases = [
        ("[".repeat(100_000).into_bytes(), "JSON is nested deeper than the limit of 64"),
        (
            format!("<opensudoku>{}", "<a>".repeat(100)).into(),
            "XML is nested deeper than the limit",
        ),
        (format!("[\"{long}\"]").into(), "longer than the limit of 1 MiB"),
        (format!("<opensudoku><game data='{long}'/>").into(), "longer than the limit of 1 MiB"),
        (format!("{{\"a\": [{}", "true,".repeat(200_000)).into(), "past the limit of 16 MiB"),
        ("words\n".repeat(20_000).into(), "no puzzles found in 10,001 lines"),
        (nested, "archives are nested deeper than the limit of 4"),
        (gzip(&[b'1'; 1 << 20]).repeat(1000), "expands past the limit of 500 times"),
        (vec![0; 2 << 20], "not text"),
    ];
    for (bytes, cause) in cases {
        let ran = Sandbox::new().run_with_input(&["rate"], bytes).exits(1).prints("").says(cause);
        assert!(ran.stderr.lines().count() <= 2, "{}", ran.stderr);
    }
}

#[test]
fn a_file_of_another_kind_is_named() {
    let dir = Sandbox::new();
    dir.write("book.xlsx", zip(&[("[Content_Types].xml", b"<Types/>")]));
    dir.write("book.pdf", "%PDF-1.7\n");
    dir.run(&["rate", "book.xlsx", "book.pdf"])
        .exits(1)
        .says("save it as CSV")
        .says("a PDF document");
}

#[test]
fn every_harder_sample_has_its_outcome() {
    let causes = [
        ("framed-conflict.txt", ":2: 7 twice in row 2"),
        ("glued.txt", ":2: warning: a grid beside the puzzle is not read: 84 cells"),
        ("puzzle2.json", ":1: warning: a grid beside the puzzle is not read"),
        ("samurai.csv", "a 21x21 grid; only 9x9 is read"),
        ("second-column.csv", ":2: warning: a grid beside the puzzle is not read"),
        (
            "short-solution.txt",
            "warning: the stated solution does not fit the puzzle: it leaves r5c9",
        ),
        ("sixteen.csv", "a 16x16 grid; only 9x9 is read"),
        ("sukaku-one-solution.txt", "with its pencil marks it has one, and `rate`"),
        ("typo-keyed.json", ":1: 44 in the cell r5c3"),
        ("typo-numbered.txt", ":2: 80 cells"),
        ("typo-rowcols.csv", ":2: unexpected 'l'"),
        ("typo.xml", ":4: 80 cells"),
    ];
    let dir = Sandbox::new();
    let ran = dir.run(&["import", &sample("harder")]);
    for row in fs::read_to_string(sample("harder.tsv")).unwrap().lines().skip(1) {
        let [name, puzzles, reported] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let puzzles: Vec<_> = puzzles.split(',').filter(|&puzzle| puzzle != "-").collect();
        let read = dir.sql(&format!(
            "SELECT grid FROM entries JOIN puzzles AS p ON p.id = puzzle_id
             JOIN sources AS s ON s.id = source_id WHERE path LIKE '%_{name}' ORDER BY ordinal"
        ));
        let read: Vec<_> = read.lines().collect();
        let is_said =
            |line: &&str| line.contains(&format!("{name}:")) && !line.ends_with("imported");
        let said: Vec<_> = ran.stderr.lines().filter(is_said).collect();
        let unread = if reported.starts_with("or:") { said.len() } else { 0 };
        assert_eq!(read, puzzles[..puzzles.len() - unread], "{name}");
        match causes.iter().find(|(known, _)| *known == name) {
            Some((_, cause)) => assert!(
                !said.is_empty() && said.iter().all(|line| line.contains(cause)),
                "{said:?}"
            ),
            None => assert!(
                said.is_empty() && (reported == "-" || reported.starts_with("or:")),
                "{said:?}"
            ),
        }
    }
}

#[test]
fn tables_in_a_form_of_their_own_read_alike_from_a_pipe_and_an_archive() {
    let dir = Sandbox::new();
    for name in ["app-bank.db", "grids.npy", "hf.parquet", "sheet.xlsx", "same-name.zip"] {
        let path = sample(&format!("harder/{name}"));
        let grids = dir.run(&["rate", "--format=%g", &path]).success().stdout;
        let bytes = fs::read(path).unwrap();
        dir.run_with_input(&["rate", "--format=%g"], gzip(&bytes)).success().prints(&grids);
        dir.run_with_input(&["rate"], &bytes[..bytes.len() / 2 + 9]).exits(1).says("-:");
    }
}

#[test]
fn a_numpy_header_that_would_take_all_time_or_memory_is_refused() {
    let dir = Sandbox::new();
    let cases = [
        ("'|i1'", "{".repeat(80), "header is damaged"),
        ("'|i1'", format!("(3, 81){}", " ".repeat(10_000)), "header is damaged"),
        ("[('a', '|i1', (81,))]", "(3,)".to_owned(), "array of records"),
        ("'|S99999999999999'", "(3,)".to_owned(), "of type |S99999999999999"),
        ("'|S0'", "(99999999999999, 81)".to_owned(), "of type |S0"),
    ];
    for (kind, shape, cause) in cases {
        let header = format!("{{'descr': {kind}, 'fortran_order': False, 'shape': {shape}, }}\n");
        let length = header.len() as u32;
        let first = [&b"\x93NUMPY\x01\0"[..], &length.to_le_bytes()[..2]].concat();
        let second = [&b"\x93NUMPY\x02\0"[..], &length.to_le_bytes()].concat();
        for start in [first, second] {
            dir.write("a.npy", [&start, header.as_bytes()].concat());
            dir.run(&["rate", "a.npy"]).exits(1).says(cause);
        }
    }
}

#[test]
fn a_file_that_makes_its_library_panic_is_one_fault() {
    let dir = Sandbox::new();
    let bank = rusqlite::Connection::open(dir.path("bank.db")).unwrap();
    bank.execute_batch("CREATE TABLE bank (marker)").unwrap();
    drop(bank);
    let mut bytes = fs::read(dir.path("bank.db")).unwrap();
    let name = bytes.windows(6).position(|bytes| bytes == b"marker").unwrap();
    bytes[name + 1] = 0xe4;
    dir.write("bank.db", bytes);
    let ran = dir.run(&["rate", "bank.db"]).exits(1);
    assert_eq!(ran.stderr, "bank.db:bank: cannot read the database: it is damaged\n");
}

#[test]
fn our_own_exports_are_read_back() {
    let dir = Sandbox::new();
    dir.write("in.txt", expected());
    dir.run(&["import", "in.txt"]).success();
    dir.run(&["solve", "--rules", "se"]).success();
    for format in ["csv", "jsonl", "json", "html", "parquet", "sqlite"] {
        dir.run(&["export", "--format", format, "--out", format]).success();
        let database = format!("{format}.db");
        let ran = dir.run(&["import", "--strict", "--db", &database, format]).success();
        assert_eq!(ran.stderr.lines().count(), 1, "{format}: {}", ran.stderr);
        assert_eq!(dir.sql_on(&database, GRIDS), expected().trim(), "{format}");
    }
}

#[test]
fn packed_data_that_fails_its_checksum_gives_no_puzzle() {
    let dir = Sandbox::new();
    let lines = format!("{EASY}\n{EASY}\n");
    let mut packed = zip(&[("a.txt", lines.as_bytes()), ("b.txt", HARD.as_bytes())]);
    let directory = packed.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    packed[directory + 16] ^= 1;
    dir.write("a.zip", packed);
    let mut packed = gzip(lines.as_bytes());
    *packed.iter_mut().nth_back(5).unwrap() ^= 1;
    dir.write("b.gz", packed);
    dir.run(&["import", "a.zip", "b.gz"])
        .says("a.zip:a.txt: the compressed data is damaged")
        .says("b.gz: the compressed data is damaged");
    assert_eq!(dir.sql(GRIDS), HARD);
}

#[test]
fn padding_after_a_gzip_is_no_fault() {
    let padded =
        [gzip(format!("{EASY}\n").as_bytes()), vec![0; 700], gzip(HARD.as_bytes()), vec![0; 9]];
    let ran = Sandbox::new().run_with_input(&["rate", "--format=%g"], padded.concat());
    ran.success().prints(&format!("{EASY}\n{HARD}\n"));
}

#[test]
fn a_legacy_or_declared_encoding_keeps_its_letters() {
    let dir = Sandbox::new();
    dir.write("a.csv", [b"Name;Puzzle\nGr\xf6\xdfe von M\xfcller;", EASY.as_bytes()].concat());
    let head = b"<?xml version='1.0' encoding='ISO-8859-7'?><a><Name>\xe1\xe2</Name><p>";
    dir.write("b.xml", [head, HARD.as_bytes(), b"</p></a>"].concat());
    dir.run(&["import", "--strict", "a.csv", "b.xml"]).success();
    let fields = dir.sql("SELECT fields FROM entries ORDER BY source_id");
    assert_eq!(fields, "{\"Name\":\"Größe von Müller\"}\n{\"name\":\"αβ\"}");
}
