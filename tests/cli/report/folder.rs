//! What a report does to the files in its folder.

use crate::query::{files, two_puzzles};
use crate::sandbox::{EASY, Sandbox};

#[test]
fn a_file_that_no_report_wrote_is_never_replaced() {
    for name in ["index.html", "tiers.csv", "coverage.png", "walkthroughs/1-classic.html"] {
        let dir = two_puzzles();
        std::fs::create_dir_all(dir.path("site/walkthroughs")).unwrap();
        let path = format!("site/{name}");
        dir.write(&path, "mine");
        let before = files(&dir, "site");
        dir.run(&["report", "--out", "site"]).exits(1).says(name).says("would be lost");
        assert_eq!((dir.read(&path).as_str(), files(&dir, "site")), ("mine", before));
    }
}

#[test]
fn a_report_replaces_its_own_files_and_removes_those_that_it_no_longer_has() {
    let dir = two_puzzles();
    std::fs::create_dir(dir.path("site")).unwrap();
    dir.write("site/notes.txt", "mine");
    dir.run(&["report", "--out", "site"]).success();
    assert!(dir.read("site/coverage.csv").starts_with("run,"));
    assert_eq!(files(&dir, "site/walkthroughs"), ["1-classic.html", "2-classic.html"]);

    dir.run(&["report", "--out", "site", "--where", "id = 1"]).success();
    assert_eq!(files(&dir, "site/walkthroughs"), ["1-classic.html"]);
    assert_eq!(dir.read("site/notes.txt"), "mine");

    dir.write("site/index.html", dir.read("site/index.html") + "<p>My remarks");
    dir.run(&["report", "--out", "site"]).exits(1).says("index.html");
    assert!(dir.read("site/index.html").ends_with("My remarks"));
}

#[test]
fn analyze_finds_a_file_in_the_way_before_it_imports_anything() {
    let dir = Sandbox::new();
    dir.write("one.txt", EASY);
    dir.write("index.html", "mine");
    dir.run(&["analyze", "one.txt", "--out", "."]).exits(1).says("index.html");
    assert_eq!(files(&dir, "."), ["index.html", "one.txt"]);
}

#[test]
fn a_file_of_the_report_that_was_imported_is_not_replaced() {
    let dir = two_puzzles();
    dir.run(&["report"]).success();
    let page = "puzzles-report/index.html";
    let before = dir.read(page);
    dir.run(&["import", page]).success();
    dir.run(&["report", "--where", "id = 1"]).exits(1).says("index.html: it was imported");
    assert_eq!(dir.read(page), before);
    dir.run(&["report", "--out", "other"]).success();
}
