//! The report in real browsers.

use std::process::Command;

use super::{between, crowded, unescaped, words};
use crate::browser::{Browser, Theme};
use crate::query::small_library;
use crate::sandbox::Sandbox;
use crate::solve::support::tamper;

/// Replaces the measured times, which decide where the labels of two charts stand.
fn with_fixed_times(dir: Sandbox) -> Sandbox {
    let times = "UPDATE solve_rows SET micros = run_id * steps * (1 + puzzle_id % 7);
        UPDATE cost_rows SET nanos = tries * (20 + rule_id * rule_id * 37 % 4000)";
    tamper(&dir, "puzzles.db", times);
    dir
}

#[test]
#[ignore = "needs chromium and firefox"]
fn nothing_is_cut_off_overlaps_or_vanishes_on_a_desktop_or_a_phone_and_dark_is_dark() {
    for (dir, theme, paper) in
        [(small_library(), Theme::Dark, "22, 25, 29"), (crowded(), Theme::Light, "255, 255, 255")]
    {
        let dir = with_fixed_times(dir);
        dir.run(&["report"]).success();
        let charts = dir.read("puzzles-report/index.html").matches("<figure>").count();
        for browser in Browser::ALL {
            let verdicts = dir.verdicts(browser, theme, include_str!("inspect.html"));
            for width in [1280, 375] {
                let verdict = format!("{width}px: {charts} charts on rgb({paper}), faults: none");
                assert!(verdicts.contains(&verdict), "{browser:?}: {verdicts:#?}");
            }
        }
    }
}

#[test]
#[ignore = "needs chromium and pdftotext"]
fn in_print_findings_stay_with_their_chart_and_every_table_keeps_its_last_column() {
    let dir = with_fixed_times(small_library());
    let long = format!("{}.txt", "a-file-with-a-long-name-".repeat(6));
    dir.write(&long, dir.read("b.csv") + "\n");
    dir.run(&["import", &long]).success();
    // Counts as wide as those of a large corpus.
    let writer = rusqlite::Connection::open(dir.path("puzzles.db")).unwrap();
    let widen = "UPDATE use_rows SET path_uses = 9973 * path_uses,
        early_tenths = 199 * early_tenths, late_tenths = 199 * late_tenths";
    writer.execute_batch(widen).unwrap();
    dir.run(&["report", "--by", "source", "--run", "classic"]).success();

    // Each cell of a last column is marked at both ends, so that a cut one cannot pass for whole.
    let page = dir.read("puzzles-report/index.html").replace("<details>", "<details open>");
    // A row of use_rows cannot hold wider tenths, so here they get two more digits.
    let tenths = between(&page, "Table: rule-phases", "</table>")[0];
    assert!(tenths.contains("<td>"));
    let page = page.replace(tenths, &tenths.replace("<td>", "<td>99"));
    let mark =
        "tr > td:last-child::before { content: '[' } tr > td:last-child::after { content: ']' }";
    dir.write("open.html", page.replace("</style>", &format!("{mark}</style>")));
    let pdf = dir.path("report.pdf");
    dir.in_chromium(
        "open.html",
        &["--no-pdf-header-footer", &format!("--print-to-pdf={}", pdf.display())],
    );
    let text = Command::new("pdftotext").arg("-raw").arg(pdf).arg("-").output().unwrap().stdout;
    let text = String::from_utf8(text).unwrap();
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let sheets: Vec<_> = text.split('\u{c}').map(squeezed).collect();
    for lead in between(&page, "<div class=\"lead\" style=", "</figure>") {
        let [heading, title] = [("<h2>", "</h2>"), ("aria-label=\"", "\"")]
            .map(|(start, end)| squeezed(&unescaped(between(lead, start, end)[0])));
        let sheet = sheets.iter().find_map(|sheet| sheet.split_once(&heading)).unwrap().1;
        assert!(sheet.contains(&title), "{heading} is cut from its chart");
    }
    let text = sheets.concat();

    let (tables, mut rest) = (between(&page, "<tbody>", "</tbody>"), text.as_str());
    assert!(tables.len() >= 16);
    for row in tables.iter().flat_map(|table| between(table, "<tr>", "</td></tr>")) {
        let cell: String = squeezed(&words(&format!("<{}", row.rsplit_once("<td").unwrap().1)));
        rest = rest.split_once(&format!("[{cell}]")).unwrap_or_else(|| panic!("{row} is cut")).1;
    }
}
