//! What `--out` may replace, and what its name means.

use std::fs;
use std::io::Read;

use crate::sandbox::{EASY, HARD, Sandbox};
use crate::solve::support::{imported, listing, tamper};

fn two() -> Sandbox {
    imported(&format!("{EASY}\n{HARD}\n"))
}

#[test]
fn the_ending_chooses_the_format_and_one_that_cannot_be_kept_is_refused() {
    let dir = two();
    let starts = [("a.PDF", "%PDF-"), ("a.json", "[\n{"), ("a.db", "SQLite"), ("a.xml", "<?xml")];
    for (name, start) in starts.into_iter().chain([("a.txt", EASY), ("a.v2", EASY), ("a", EASY)]) {
        dir.run(&["export", "--out", name]).success();
        assert!(fs::read(dir.path(name)).unwrap().starts_with(start.as_bytes()), "{name}");
    }
    let before = listing(&dir);
    for name in ["b.docx", "b.XLSX", "b.csv.zip", "b.tsv.gz", "new/{label}.jpg"] {
        dir.run(&["export", "--out", name]).exits(2).says("or give --format");
        dir.run(&["pick", "--out", name]).exits(2);
    }
    assert_eq!(listing(&dir), before);
    dir.run(&["export", "--out=b.docx", "--format=lines"]).success();
    assert_eq!(dir.read("b.docx"), format!("{EASY}\n{HARD}\n"));
}

#[test]
fn gz_compresses_the_format_before_it() {
    let dir = two();
    dir.run(&["export", "--out=a.csv.gz"]).success();
    let (file, mut text) = (fs::File::open(dir.path("a.csv.gz")).unwrap(), String::new());
    flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
    dir.run(&["export", "--format=csv"]).prints(&text);
}

#[test]
fn an_input_and_a_read_only_file_are_kept() {
    let dir = two();
    fs::create_dir(dir.path("old")).unwrap();
    dir.write("old/used.txt", EASY);
    fs::hard_link(dir.path("old/used.txt"), dir.path("same.txt")).unwrap();
    for (input, out) in [("old/used.txt", "./old/../old/used.txt"), ("old", "old/used.txt")] {
        dir.run(&["pick", "--exclude", input, "--out", out]).exits(1).says("this command reads it");
    }
    dir.run(&["pick", "--exclude=old/used.txt", "--out=same.txt"]).exits(1);
    dir.run(&["export", "--format=pdf", "--front=same.txt", "--out=same.txt"]).exits(1);

    let mut permissions = dir.path("same.txt").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(dir.path("same.txt"), permissions).unwrap();
    dir.run(&["export", "--out=same.txt"]).exits(1).says("it is read-only");
    assert_eq!([dir.read("same.txt"), dir.read("old/used.txt")], [EASY, EASY]);
}

#[test]
fn no_database_is_replaced_nor_any_file_of_its() {
    let dir = two();
    tamper(&dir, "theirs.db", "CREATE TABLE puzzles (key)");
    let before = listing(&dir);
    for database in ["puzzles.db", "theirs.db"] {
        for companion in ["", "-wal", "-shm", "-journal", "-lock"] {
            let out = format!("--out={database}{companion}");
            dir.run(&["export", &out]).exits(1).says("database");
            dir.run(&["query", "SELECT 1", &out]).exits(1).says("database");
        }
    }
    assert_eq!(listing(&dir), before);
    dir.run(&["export", "--out=grid-lock"]).success();
}

#[test]
fn an_earlier_sqlite_export_is_replaced_until_someone_changes_it() {
    let dir = two();
    dir.run(&["export", "--out=app.sqlite"]).success();
    dir.run(&["export", "--out=app.sqlite", "--where=id = 2"]).success();
    assert_eq!(dir.sql_on("app.sqlite", "SELECT puzzle FROM puzzles"), HARD);
    tamper(&dir, "app.sqlite", "UPDATE puzzles SET label = 'mine'");
    dir.run(&["export", "--out=app.sqlite"]).exits(1).says("it is a database");
    assert_eq!(dir.sql_on("app.sqlite", "SELECT label FROM puzzles"), "mine");
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, File};
    use std::io::{BufRead, BufReader, Read};
    use std::os::unix::fs::symlink;
    use std::process::{Child, Command};

    use super::two;
    use crate::sandbox::{EASY, HARD, Ran, Sandbox};
    use crate::solve::support::{imported, listing, many};

    /// More puzzles than a pipe and our buffer hold, and a FIFO called `pipe`.
    fn with_fifo() -> Sandbox {
        let dir = imported(&many(1500));
        assert!(Command::new("mkfifo").arg(dir.path("pipe")).status().unwrap().success());
        dir
    }

    fn ended(child: Child) -> Ran {
        child.wait_with_output().unwrap().into()
    }

    fn interrupted(child: Child) -> Ran {
        let kill = format!("kill -TERM {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        ended(child)
    }

    #[test]
    fn a_link_leads_to_its_file_and_to_that_file_s_protection() {
        let dir = two();
        for (target, link) in [("new.txt", "a"), ("puzzles.db-wal", "b"), ("c", "c")] {
            symlink(target, dir.path(link)).unwrap();
        }
        dir.run(&["export", "--out=a"]).success();
        assert!(dir.path("a").is_symlink() && dir.read("new.txt").starts_with(EASY));
        dir.run(&["export", "--out=b"]).exits(1).says("part of the database");
        dir.run(&["export", "--out=c"]).exits(1).says("circle");
    }

    #[test]
    fn a_descriptor_is_appended_to() {
        let dir = two();
        dir.write("log", "earlier\n");
        let log = || File::options().append(true).open(dir.path("log")).unwrap();
        ended(dir.command(&["export", "--out=/dev/stdout"]).stdout(log()).spawn().unwrap())
            .success();
        ended(dir.command(&["export", "--out=/dev/fd/2"]).stderr(log()).spawn().unwrap()).success();
        let both = format!("{EASY}\n{HARD}\n");
        assert_eq!(dir.read("log"), format!("earlier\n{both}{both}exported 2 puzzles\n"));
    }

    #[test]
    fn only_the_reader_of_standard_output_may_leave_early() {
        let dir = with_fifo();
        let mut child = dir.command(&["export", "--format=csv"]).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        assert_eq!(ended(child).success().stderr, "");

        let child = dir.command(&["export", "--format=csv", "--out=pipe"]).spawn().unwrap();
        File::open(dir.path("pipe")).unwrap().read_exact(&mut [0]).unwrap();
        ended(child).exits(1).says("cannot write pipe: its reader has left");

        let child = dir.command(&["export", "--out=pipe"]).spawn().unwrap();
        assert_eq!(fs::read_to_string(dir.path("pipe")).unwrap(), dir.read("in.txt"));
        ended(child).success();
    }

    #[test]
    fn a_signal_ends_any_wait_and_leaves_no_draft() {
        let dir = with_fifo();
        let before = listing(&dir);
        let child = dir.command(&["export", "--format=csv", "--out=pipe"]).spawn().unwrap();
        let mut stalled = File::open(dir.path("pipe")).unwrap();
        stalled.read_exact(&mut [0]).unwrap();
        interrupted(child).dies_of("TERM").says("interrupted. The output is incomplete");
        drop(stalled);

        let endless = "--where=(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) \
                       SELECT count(*) FROM n)";
        let mut child = dir.command(&["export", endless, "--out=a.csv"]).spawn().unwrap();
        while listing(&dir) == before {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        interrupted(child).dies_of("TERM").says("interrupted");
        assert_eq!(listing(&dir), before);
    }
}
