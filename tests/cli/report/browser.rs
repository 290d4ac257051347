//! A real browser, for tests of pages.

use std::process::Command;

use super::{between, crowded, unescaped};
use crate::query::small_library;
use crate::sandbox::Sandbox;

impl Sandbox {
    /// The document that a page of this folder leaves behind once its scripts have run.
    pub fn dom_in_chromium(&self, page: &str) -> String {
        self.chromium(page, &["--virtual-time-budget=20000", "--dump-dom"])
    }

    /// What Chromium prints when it opens a page of this folder with these flags.
    fn chromium(&self, page: &str, flags: &[&str]) -> String {
        let mut chromium = Command::new("chromium");
        chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-quic"]);
        chromium.args([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ]);
        chromium.arg("--allow-file-access-from-files").args(flags);
        chromium.arg(format!("--user-data-dir={}", self.path("profile").display()));
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&self.path(page).metadata().unwrap()) == 0 {
            // Chromium refuses to start as root with its sandbox on.
            chromium.arg("--no-sandbox");
        }
        String::from_utf8_lossy(&chromium.arg(self.path(page)).output().unwrap().stdout)
            .into_owned()
    }
}

#[test]
#[ignore = "needs chromium"]
fn nothing_is_cut_off_overlaps_or_vanishes_on_a_desktop_or_a_phone_and_dark_is_dark() {
    let dark = "--blink-settings=preferredColorScheme=0";
    for (dir, flags, paper) in
        [(small_library(), &[dark][..], "22, 25, 29"), (crowded(), &[], "255, 255, 255")]
    {
        dir.run(&["report"]).success();
        dir.write("inspect.html", include_str!("inspect.html"));
        let dom = dir.chromium(
            "inspect.html",
            &[flags, &["--virtual-time-budget=20000", "--dump-dom"]].concat(),
        );
        let charts = dir.read("puzzles-report/index.html").matches("<figure>").count();
        for width in [1280, 375] {
            let verdict = format!("{width}px: {charts} charts on rgb({paper}), faults: none");
            assert!(dom.contains(&verdict), "{}", between(&dom, "<pre", "</pre>")[0]);
        }
    }
}

#[test]
#[ignore = "needs chromium and pdftotext"]
fn in_print_every_table_keeps_its_last_column() {
    let dir = small_library();
    let long = format!("{}.txt", "a-file-with-a-long-name-".repeat(6));
    dir.write(&long, dir.read("b.csv") + "\n");
    dir.run(&["import", &long]).success();
    // Counts as wide as those of a large corpus.
    let writer = rusqlite::Connection::open(dir.path("puzzles.db")).unwrap();
    let tenths = (1..=10).map(|n| format!("tenth_{n} = 9973 * tenth_{n}")).collect::<Vec<_>>();
    let widen = format!("UPDATE use_rows SET path_uses = 9973 * path_uses, {}", tenths.join(", "));
    writer.execute_batch(&widen).unwrap();
    dir.run(&["report", "--by", "source", "--run", "classic"]).success();

    // Each cell of a last column is marked at both ends, so that a cut one cannot pass for whole.
    let page = dir.read("puzzles-report/index.html").replace("<details>", "<details open>");
    let mark =
        "tr > td:last-child::before { content: '[' } tr > td:last-child::after { content: ']' }";
    dir.write("open.html", page.replace("</style>", &format!("{mark}</style>")));
    let pdf = dir.path("report.pdf");
    dir.chromium(
        "open.html",
        &["--no-pdf-header-footer", &format!("--print-to-pdf={}", pdf.display())],
    );
    let text = Command::new("pdftotext").arg("-raw").arg(pdf).arg("-").output().unwrap().stdout;
    let text: String = String::from_utf8(text).unwrap().split_whitespace().collect();

    let (tables, mut rest) = (between(&page, "<tbody>", "</tbody>"), text.as_str());
    assert!(tables.len() >= 16);
    for row in tables.iter().flat_map(|table| between(table, "<tr>", "</td></tr>")) {
        let cell: String = unescaped(row.rsplit_once('>').unwrap().1).split_whitespace().collect();
        rest = rest.split_once(&format!("[{cell}]")).unwrap_or_else(|| panic!("{row} is cut")).1;
    }
}
