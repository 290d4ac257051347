//! `ninefold report`.

mod auditing;
mod browser;
mod comparing;
mod folder;
mod leading;
mod uncertainty;

use std::path::Path;

use quick_xml::events::Event;

use crate::query::{csv_rows, files, rows, small_library, two_puzzles};
use crate::sandbox::{EASY, HARD, NO_TIME, Sandbox, project_file};

/// Each chart's name, and the names of its first panel's axes.
const CHARTS: [(&str, &str, &str); 9] = [
    ("rule-frequency", "Steps (log scale)", "Rule"),
    ("coverage", "Puzzles solved", "Rule added"),
    ("guess-depth", "Deepest guess", "Puzzles"),
    ("timing", "Time for one puzzle (log scale)", "Solve"),
    (
        "rule-cost",
        "Cost: mean time of a search (log scale)",
        "Yield: searches that succeed (log scale)",
    ),
    ("rating-distribution", "Sudoku Explainer rating (ER)", "Puzzles"),
    ("rating-by-clues-and-effort", "Clues", "Sudoku Explainer rating (ER)"),
    ("rules-together", "Also used", "Rule used"),
    ("rule-phases", "Empty cells filled so far", "Rule"),
];

const MARKUP: &str = "</svg><script>alert('x')</script>&\"数独 שלום\u{1b}";

/// The texts of an SVG document, which must be well formed.
pub fn texts(svg: &str) -> Vec<String> {
    assert!(!svg.contains(|c: char| c.is_control() && c != '\n' || c == '\u{ffff}'));
    let (mut reader, mut texts) = (quick_xml::Reader::from_str(svg), Vec::new());
    while reader.read_event().unwrap() != Event::Eof {}
    for element in svg.split("<text ").skip(1) {
        texts.push(unescaped(between(element, ">", "</text>")[0].trim()).replace('\u{a0}', " "));
    }
    texts
}

/// The size of a PNG file, which must decode.
pub fn png_size(path: &Path) -> (u32, u32) {
    let mut reader = png::Decoder::new(std::fs::File::open(path).unwrap()).read_info().unwrap();
    let frame = reader.next_frame(&mut vec![0; reader.output_buffer_size()]).unwrap();
    (frame.width, frame.height)
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    let starts = text.match_indices(start).map(|(at, _)| &text[at + start.len()..]);
    starts.filter_map(|rest| Some(rest.split_once(end)?.0)).collect()
}

fn unescaped(markup: &str) -> String {
    quick_xml::escape::unescape(markup).unwrap().into_owned()
}

/// Writes a report, checks what must hold of any, and returns its page.
fn report(dir: &Sandbox, flags: &[&str]) -> String {
    dir.run(&[&["report", "--out", "site"], flags].concat())
        .success()
        .prints("")
        .says("index.html");
    let page = dir.read("site/index.html");
    for (name, ..) in CHARTS {
        let svg = dir.read(&format!("site/{name}.svg"));
        assert!(texts(&svg).len() >= 2 && page.contains(&svg), "{name}");
    }
    let lists = dir.read("site/puzzles.html");
    for link in between(&page, "href=\"", "\"") {
        match link.split_once('#').unwrap_or((link, "")) {
            ("", id) => assert!(page.contains(&format!("id=\"{id}\"")), "{link}"),
            ("puzzles.html", id) => assert!(lists.contains(&format!("id=\"{id}\"")), "{link}"),
            (file, _) => assert!(dir.path("site").join(file).is_file(), "{link}"),
        }
    }
    for foreign in ["<script", "<link", "<img", "src=", "url(", "NaN", "\u{1b}"] {
        assert!(!page.contains(foreign), "{foreign:?}");
    }
    // The SQL that is shown, run by plain SQLite, gives the CSV file of its name, but for whole paths.
    for block in between(&page, "<summary>SQL: ", "</details>") {
        let name = block.split_once("</summary>").unwrap().0;
        let statements = between(block, "<code>", "</code>");
        let rows: Vec<_> = statements.iter().map(|sql| dir.sql(&unescaped(sql))).collect();
        let csv = std::fs::read_to_string(dir.path(format!("site/{name}.csv")));
        // Only ninefold works out the classes of solutions.
        let Some(csv) = csv.ok().filter(|_| name != "leak-counts") else { continue };
        let csv = csv_rows(&csv).replace("'=", "=");
        let mut saved = csv.lines();
        for row in rows.iter().flat_map(|rows| rows.lines()) {
            let saved = saved.next().unwrap_or_else(|| panic!("{name} lacks {row}"));
            let mut cells = row.rsplit('|').zip(saved.rsplit('|'));
            assert!(
                cells.all(|(a, b)| a == b || a.ends_with(&format!("/{b}")) || b.contains(" (#")),
                "{name}: {row}, {saved}"
            );
        }
        assert!(saved.next().is_none() || block.contains("any other source"), "{name}");
    }
    page
}

/// What a reader sees of some markup.
fn words(markup: &str) -> String {
    let texts = markup.replace("</p>", " ").replace("</li>", " ").replace("</td>", "|");
    let texts: String =
        texts.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect();
    unescaped(&texts).replace('\u{a0}', " ")
}

fn findings(page: &str) -> String {
    words(between(page, "<div class=\"findings\">", "</div>")[0])
}

/// The words of a section, with those of its chart and tables.
fn section(page: &str, id: &str) -> String {
    words(between(page, &format!("<section id=\"{id}\">"), "</section>")[0])
}

/// Runs a command as a page shows it.
fn run_shown(dir: &Sandbox, command: &str) -> crate::sandbox::Ran {
    let mut arguments = vec![String::new()];
    for (index, part) in command.trim().split('\'').enumerate() {
        let part = part.replace('\\', "'");
        let mut words = part.split(|c| c == ' ' && index % 2 == 0);
        arguments.last_mut().unwrap().extend(words.next());
        arguments.extend(words.map(str::to_owned));
    }
    dir.run(&arguments[1..].iter().map(String::as_str).collect::<Vec<_>>()).success()
}

fn chart(dir: &Sandbox, name: &str) -> Vec<String> {
    texts(&dir.read(&format!("site/{name}.svg")))
}

fn has(texts: &[String], text: &str) -> bool {
    texts.iter().any(|found| found == text)
}

#[test]
fn the_page_opens_with_findings_and_has_nine_charts_each_in_three_files() {
    let dir = small_library();
    let database = std::fs::read(dir.path("puzzles.db")).unwrap();
    let findings = findings(&report(&dir, &[]));
    let deduced = dir.sql("SELECT count(*) FROM solves WHERE run = 'classic' AND guesses = 0");
    let opening = format!(
        "This report covers 80 puzzles from 2 sources. The sources add up to 90, since a puzzle \
         counts in each one that holds it. 1 faulty line was set aside. \
         The run “classic” deduces {deduced} ("
    );
    assert!(findings.starts_with(&opening), "{findings}");
    let median = rows(&dir, &["SELECT round(median(er), 2) FROM ratings"]);
    assert!(findings.contains(&format!("with a median of {median}")), "{findings}");

    for (name, across, up) in CHARTS {
        let texts = chart(&dir, name);
        assert!(has(&texts, across) && has(&texts, up), "{name}: {texts:?}");
        assert_eq!(png_size(&dir.path(format!("site/{name}.png"))).0, 2080);
        assert_ne!(csv_rows(&dir.read(&format!("site/{name}.csv"))), "");
    }
    let frequency = chart(&dir, "rule-frequency");
    let pointing =
        dir.sql("SELECT count(*) FROM steps WHERE run = 'se' AND rule = 'pointing' AND on_path");
    for text in ["classic (n = 80)", "se (n = 80)", &pointing, "guess (right only)"] {
        assert!(has(&frequency, text), "{text}: {frequency:?}");
    }
    let page = dir.read("site/index.html");
    for words in ["“classic” tries singles", "“se” solves as", "ER is the rating", "never used"]
    {
        assert!(page.contains(words), "{words}");
    }
    assert!(database == std::fs::read(dir.path("puzzles.db")).unwrap());
}

#[test]
fn each_of_the_hardest_puzzles_has_a_command_that_works() {
    let dir = two_puzzles();
    std::fs::rename(dir.path("puzzles.db"), dir.path("my puzzles.db")).unwrap();
    dir.run(&["report", "--db", "my puzzles.db"]).success();
    let page = dir.read("my puzzles-report/index.html");
    let commands =
        [2, 1].map(|id| format!("ninefold explain --id {id} --run classic --db 'my puzzles.db'"));
    let list = between(&page, "<ol class=\"puzzles\">", "</ol>")[0];
    assert_eq!(between(list, "<code>", "</code>"), commands);
    for shown in page.split("ninefold ").skip(1).filter(|rest| rest.starts_with(char::is_lowercase))
    {
        let line = shown.split(['<', '\n']).next().unwrap();
        // A chart's subtitle may break its line.
        assert!(line.contains("--db") || line.starts_with("solve"), "{line}");
    }
    dir.run(&["explain", "--id", "2", "--run", "classic", "--db", "my puzzles.db"]).success();
}

#[test]
fn run_and_source_narrow_the_report() {
    let dir = small_library();
    let page = report(&dir, &["--run", "classic", "--source", "b.csv"]);
    assert!(
        findings(&page)
            .starts_with("This report covers 40 puzzles from 1 source. The run “classic”")
    );
    assert!(!page.contains("a.txt") && !page.contains("“se”") && !page.contains("full-house"));
    assert!(dir.read("site/timing.csv").contains("\nclassic,40,"));
    let singles = dir.sql(
        "SELECT count(*) FROM steps
         WHERE run = 'classic' AND rule = 'naked-single' AND on_path AND puzzle_id > 40",
    );
    assert!(
        dir.read("site/rule-frequency.csv").contains(&format!("\nclassic,naked-single,{singles},"))
    );
    assert!(chart(&dir, "rating-distribution")[1].starts_with("40 puzzles"));
    let hits = "SELECT sum(uses) FROM rule_uses
                WHERE run = 'classic' AND rule = 'hidden-single' AND puzzle_id > 40";
    let costs = csv_rows(&dir.read("site/rule-cost.csv"));
    assert_eq!(costs.lines().nth(1).unwrap().split('|').nth(3).unwrap(), dir.sql(hits));

    let page =
        report(&dir, &["--source", "1", "--source", "b.csv", "--run", "se", "--run", "classic"]);
    assert!(findings(&page).starts_with("This report covers 80 puzzles from 2 sources."));

    let page = report(&dir, &["--tier", "medium", "--where", "id % 3 > 0 -- a comment"]);
    let count = dir.sql("SELECT count(*) FROM ratings WHERE tier = 'medium' AND puzzle_id % 3 > 0");
    assert!(findings(&page).starts_with(&format!("This report covers {count} puzzles")));
    assert!(page.contains("Only the puzzles: tier medium; where id % 3"));
    assert!(dir.read("site/timing.csv").contains(&format!("\nse,{count},")));
    assert!(findings(&report(&dir, &["--clues", "80"])).starts_with("No puzzle meets"));
}

#[test]
fn a_wrong_name_or_folder_is_refused_before_anything_is_written() {
    let dir = two_puzzles();
    let before = files(&dir, ".");
    dir.run(&["report", "--run", "clasic"]).exits(1).says("classic");
    dir.run(&["report", "--source", "too.txt"]).exits(1).says("Did you mean two.txt?");
    dir.run(&["report", "--out", "two.txt/site"]).exits(1).says("two.txt is not a folder");
    dir.run(&["report", "--db", "missing.db"]).exits(1).says("no database");
    assert_eq!(files(&dir, "."), before);
}

#[test]
fn an_empty_database_says_what_to_do() {
    let dir = Sandbox::new();
    dir.write("none.txt", &EASY[..80]);
    dir.run(&["import", "none.txt"]).exits(1);
    assert!(findings(&report(&dir, &[])).starts_with("There are no puzzles here yet"));
    assert!(CHARTS.iter().all(|(name, ..)| chart(&dir, name)[1].starts_with("Nothing to show")));

    dir.write("one.txt", EASY);
    dir.run(&["import", "one.txt"]).success();
    assert!(findings(&report(&dir, &[])).contains("Nothing has been solved yet"));
}

#[test]
fn one_puzzle_gets_no_statistics_that_need_many() {
    let dir = Sandbox::new();
    dir.write("one.txt", EASY);
    dir.run(&["analyze", "one.txt"]).success();
    let page = report(&dir, &[]);
    assert!(findings(&page).contains("The one rated puzzle has ER 1.2, which is easy."));
    assert!(!page.contains("Spearman") && !page.contains("1 puzzles"));
}

#[test]
fn a_run_that_stores_no_steps_gives_the_same_numbers() {
    let dir = two_puzzles();
    dir.run(&["solve", "--name", "unrecorded", "--record", "none"]).success();
    report(&dir, &[]);
    for name in ["rule-frequency", "coverage", "guess-depth", "rules-together", "rule-phases"] {
        let csv = dir.read(&format!("site/{name}.csv"));
        let of = |run| csv.lines().filter_map(|line| line.strip_prefix(run)).collect::<Vec<_>>();
        assert!(!of("classic,").is_empty());
        assert_eq!(of("unrecorded,"), of("classic,"));
    }
}

#[test]
fn timeouts_and_unfinished_runs_are_owned_up_to() {
    let dir = Sandbox::new();
    dir.write("easy.txt", EASY);
    dir.write("hard.txt", HARD);
    dir.run(&["analyze", "easy.txt"]).success();
    dir.run(&["import", "hard.txt"]).success();
    dir.run(&["solve", "--rules", "se", "--timeout", NO_TIME]);
    let findings = findings(&report(&dir, &[]));
    for part in [
        "Of the 1 that it has tried so far",
        "runs out of time on 1 (50.0% [9.5, 90.5])",
        "50.0% [9.5, 90.5] timed out",
    ] {
        assert!(findings.contains(part), "{findings}");
    }
    report(&dir, &["--run", "se"]);
    assert!(has(&chart(&dir, "coverage"), "se (n = 2; 1 of them timed out)"));
    assert!(has(&chart(&dir, "rule-frequency"), "se (n = 1; 1 more timed out)"));
    assert!(chart(&dir, "coverage").join(" ").contains("Timeouts count as unsolved: 1 solve"));
}

/// 200 sources and nine runs, some with names that are markup, formulas or in other scripts.
fn crowded() -> Sandbox {
    let dir = Sandbox::new();
    std::fs::create_dir(dir.path("in")).unwrap();
    for n in 1..200 {
        dir.write(&format!("in/{n}.txt"), format!("{EASY} number {n}\n"));
    }
    let name = format!("=1+1 & 数独 {}.txt", "long ".repeat(30));
    dir.write(&name, format!("{EASY}\n{HARD}\n"));
    dir.run(&["import", &name, "in"]).success();
    for run in [MARKUP, "=run", "b", "c", "d", "e", "f", "g", "h"] {
        dir.run(&["solve", "--rules", "singles", "--name", run]).success();
    }
    dir
}

#[test]
fn many_sources_and_runs_with_awkward_names_stay_readable() {
    let dir = crowded();
    let page = report(&dir, &[]);
    assert!(findings(&page).contains(&MARKUP.replace('\u{1b}', r"\u{1b}")));
    let coverage = chart(&dir, "coverage");
    assert!(has(&coverage, "193 others") && coverage.join(" ").contains("This is 8 of 9 runs"));
    assert!(
        coverage
            .iter()
            .any(|text| text.starts_with("=1+1 & 数独") && text.ends_with("long .txt (n = 2)"))
    );
    let csv = dir.read("site/coverage.csv");
    assert_eq!(csv.lines().count(), 1 + 8 * 200 * 2);
    assert!(csv.contains("\n'=run,1,'=1+1") && !csv.contains("\n=") && !csv.contains(",="));
    assert!(findings(&report(&dir, &["--run", MARKUP])).contains("alert('x')"));
}

#[test]
fn a_database_of_format_1_gets_its_report_and_stays_as_it_is() {
    let dir = Sandbox::new();
    let packed = std::fs::File::open(project_file("tests/fixtures/format-1.db.gz")).unwrap();
    let mut bytes = Vec::new();
    std::io::copy(&mut flate2::read::GzDecoder::new(packed), &mut bytes).unwrap();
    dir.write("puzzles.db", &bytes);
    dir.run(&["report", "--by", "source"]).success().says("a migrated copy is read");
    let page = dir.read("puzzles-report/index.html");
    assert!(page.contains("pattern-digits") && page.contains("walkthroughs/"));
    assert!(bytes == std::fs::read(dir.path("puzzles.db")).unwrap());
}

#[test]
fn medians_are_those_of_the_sql_function_and_costs_no_more_than_the_solves() {
    let dir = two_puzzles();
    dir.run(&["solve", "--rules", "se"]).success();
    let writer = rusqlite::Connection::open(dir.path("puzzles.db")).unwrap();
    let slow_clock = "UPDATE solve_rows SET micros = 99 + puzzle_id;
                      UPDATE cost_rows SET nanos = 1e9 * rule_id";
    writer.execute_batch(slow_clock).unwrap();
    drop(writer);
    let findings = findings(&report(&dir, &[]));
    assert!(findings.contains("from 1.2 to 7.6 with a median of 4.4:"), "{findings}");
    assert!(dir.read("site/timing.csv").contains("\nclassic,2,100,100,100.5,101,"));
    let costs = csv_rows(&dir.read("site/rule-cost.csv"));
    let micros = |line: &str| line.split('|').nth(5).unwrap().parse::<u32>().unwrap();
    let total: u32 = costs.lines().filter(|line| line.starts_with("classic|")).map(micros).sum();
    assert!((180..=201).contains(&total), "{total}");
}

#[test]
fn a_chart_appears_with_its_data_and_until_then_a_line_names_the_command() {
    let dir = two_puzzles();
    dir.run(&["solve", "--rules", "se"]).success();
    let charts = [
        ("rule-needs", "ninefold measure --run classic", "Measured puzzles"),
        ("rating-by-measure", "ninefold measure", "Depth of trial and error"),
        ("scale-differences", "ninefold solve --rules sukaku", "Tier on sukaku"),
    ];
    let page = report(&dir, &[]);
    for (name, command, _) in charts {
        let section = between(&page, &format!("<section id=\"{name}\">"), "</section>")[0];
        assert!(section.contains(&format!("<code>{command}</code>")), "{section}");
        assert!(!dir.path(format!("site/{name}.svg")).exists());
        dir.run(&command.split(' ').skip(1).collect::<Vec<_>>()).success();
    }
    report(&dir, &[]);
    let patterns =
        [("pattern-digits", "Digit"), ("pattern-houses", "b9"), ("chain-lengths", "Links")];
    for (name, text) in charts.map(|(name, _, text)| (name, text)).into_iter().chain(patterns) {
        assert!(has(&chart(&dir, name), text), "{name}");
    }
    report(&dir, &["--scale", "sukaku"]);
    assert!(has(&chart(&dir, "rating-distribution"), "Rating on the scale sukaku (ER)"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_report_inside_its_sql_and_leaves_nothing() {
    let dir = two_puzzles();
    dir.run(&["solve", "--rules", "se", "--where", "id = 1"]).success();
    let before = files(&dir, ".");
    let endless =
        "(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n)";
    let mut child =
        dir.command(&["report", "--rating", "1..", "--where", endless]).spawn().unwrap();
    // The notice on the puzzle with no rating comes just before the SQL.
    std::io::Read::read_exact(child.stderr.as_mut().unwrap(), &mut [0]).unwrap();
    let signal = format!("kill -INT {}", child.id());
    std::process::Command::new("sh").args(["-c", &signal]).status().unwrap();
    let ran = crate::sandbox::Ran::from(child.wait_with_output().unwrap());
    assert_ne!(ran.says("No report was written").code, Some(0));
    assert_eq!(files(&dir, "."), before);
}
