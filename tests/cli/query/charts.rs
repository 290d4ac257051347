//! `query --chart`.

use super::{small_library, two_puzzles};
use crate::report::{png_size, texts};
use crate::sandbox::Sandbox;

/// The texts of a chart, each between bars.
fn drawn(dir: &Sandbox, args: &[&str]) -> String {
    let svg = dir.run(&[&["query", "--out", "-"], args].concat()).success().stdout;
    format!("|{}|", texts(&svg).join("|"))
}

#[track_caller]
fn assert_has(texts: &str, parts: &[&str]) {
    for part in parts {
        assert!(texts.contains(part), "{part} is not in {texts}");
    }
}

#[test]
fn a_chart_has_a_title_named_axes_and_a_legend() {
    let dir = two_puzzles();
    let sql = "SELECT outcome, steps, guesses FROM solves";
    for kind in ["bar", "line", "scatter"] {
        dir.run(&["query", sql, "--chart", kind, "--out", "c.svg", "--title", "<Mine>"])
            .success()
            .prints("");
        let texts = texts(&dir.read("c.svg"));
        for text in
            ["<Mine>", "outcome", "steps, guesses", "steps", "guesses", "deduced", "guessed"]
        {
            assert!(texts.iter().any(|found| found == text), "{kind} lacks {text}: {texts:?}");
        }
    }
    dir.run(&["query", sql, "--chart", "bar", "--out", "c.PNG"]).success();
    assert_eq!(png_size(&dir.path("c.PNG")).0, 2080);
}

#[test]
fn bars_are_as_long_as_their_values() {
    let dir = two_puzzles();
    let svg = dir
        .run(&["query", "VALUES ('a', 10), ('b', 30), ('c', 0)", "--chart=bar", "--out=-"])
        .success()
        .stdout;
    let widths: Vec<f64> = (svg.lines().filter(|line| line.contains("#0072b2")))
        .map(|rect| rect.split('"').nth(5).unwrap().parse().unwrap())
        .collect();
    assert!(matches!(widths[..], [a, b] if (b / a - 3.0).abs() < 0.03), "{widths:?}");
}

#[test]
fn awkward_results_are_drawn() {
    let dir = two_puzzles();
    for sql in [
        "SELECT 1, 2 WHERE 0",
        "SELECT 5",
        "SELECT NULL, NULL",
        "VALUES (0, 0), (0, 0)",
        "VALUES (1, -3), (2, NULL), (NULL, 4), (3, 1e999)",
        "VALUES (-1e308, 1e299), (1e308, -1e299), (1e-320, 1e-320), (0, 0)",
        "VALUES (1, 9223372036854775807), (2, 9223372036854775806)",
        "VALUES ('<a>&' || char(1, 65535), 1), (printf('%.999c', 'x'), 2), ('', 3)",
        "SELECT 'row ' || n, n % 7 FROM counter",
        "SELECT n % 5, n, 'series ' || n FROM counter WHERE n <= 729",
    ] {
        for kind in ["bar", "line", "scatter", "histogram", "heatmap"] {
            let ran = dir.run(&["query", sql, "--chart", kind, "--out", "-"]);
            if kind == "heatmap" && ran.stderr.contains("a heat map needs two columns") {
                continue;
            }
            if kind == "histogram" && sql.contains("'series '") {
                ran.exits(1).says("at most 1000 series");
                continue;
            }
            let svg = ran.success().stdout;
            assert!(!texts(&svg).is_empty() && !svg.contains("NaN"), "{kind}: {sql}");
        }
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_and_leaves_no_file() {
    let dir = two_puzzles();
    let chart = |sql, out| dir.run(&["query", sql, "--chart", "bar", "--out", out]);
    chart("SELECT id, grid FROM puzzles", "c.svg").exits(1).says("a column of numbers");
    chart("SELECT 1, 2", "c.gif").exits(2).says(".svg or .png");
    dir.run(&["query", "SELECT 1, 2", "--chart", "bar"]).exits(2).says("--out");
    let with = |sql, flags: &[&str]| dir.run(&[&["query", sql, "--out", "c.svg"], flags].concat());
    with("SELECT 1, 2", &["--chart"]).exits(2).says("no chart of its own");
    with("SELECT 1, -2", &["--chart=line", "--log=y"]).exits(2).says("below zero");
    with("SELECT 'a', 2", &["--chart=line", "--log=x"]).exits(2).says("names, not numbers");
    with("SELECT 1 AS a, 2 AS b", &["--chart=bar", "--series=c"]).exits(2).says("a and b");
    with("SELECT 1, 2", &["--chart=bar", "--size=800"]).exits(2).says("800x500");
    with("coverage", &["--chart", "--size=800x150"]).exits(2).says("needs a height of");
    with("rule-needs", &["--chart"]).exits(1).says("ninefold measure --run classic");
    assert!(!dir.path("c.svg").exists() && !dir.path("c.gif").exists());
}

#[test]
fn axes_take_labels_and_log_scales_and_suit_their_values() {
    let dir = two_puzzles();
    let flags = ["--chart=line", "--log=xy", "--x-label=Across", "--y-label=Up", "--title="];
    let texts = drawn(&dir, &[&["VALUES (1, 1), (10000, 1e6)"], &flags[..]].concat());
    assert_eq!(texts, "|Across|Up|1|10|100|1k|10k|100k|1M|1|10|100|1k|10k|");

    let years = "SELECT 2000 + n AS published, 4 * n AS percent FROM counter WHERE n <= 25";
    for kind in ["--chart=line", "--chart=bar"] {
        let texts = drawn(&dir, &[years, kind]);
        assert!(texts.contains("|2020|") && texts.contains("|100|"), "{texts}");
        assert!(!texts.contains("2,0") && !texts.contains("|120|"), "{texts}");
    }
    let flat = drawn(&dir, &["SELECT 'a', 99 AS percent UNION SELECT 'b', 61", "--chart=bar"]);
    assert!(flat.contains("|100|") && !flat.contains("|110|"), "{flat}");
    assert_has(&drawn(&dir, &["SELECT 1, 61 AS percent", "--chart=scatter"]), &["|0|", "|100|"]);
}

#[test]
fn a_column_names_the_series_of_any_kind() {
    let dir = two_puzzles();
    let sql = "SELECT n % 3 AS x, 70 + n % 2 AS batch, n AS y FROM counter WHERE n <= 6";
    for kind in ["bar", "line", "scatter", "heatmap"] {
        assert_has(&drawn(&dir, &[sql, "--chart", kind, "--series", "batch"]), &["|70|", "|71|"]);
    }
    let sql =
        "SELECT n % 4 AS value, iif(n <= 8, 'few', 'many') AS name FROM counter WHERE n <= 48";
    assert_has(
        &drawn(&dir, &[sql, "--chart=histogram"]),
        &["|few (n = 8)|many (n = 40)|", "|25%|"],
    );
}

#[test]
fn histograms_and_heat_maps_count_their_rows() {
    let dir = two_puzzles();
    let sql = "VALUES (0.1), (0.3), (0.3), (0.3), (NULL)";
    let svg = dir.run(&["query", sql, "--chart=histogram", "--out=-"]).success().stdout;
    let heights: Vec<f64> = (svg.lines().filter(|line| line.contains("#0072b2")))
        .map(|rect| rect.split('"').nth(7).unwrap().parse().unwrap())
        .collect();
    assert!(matches!(heights[..], [a, b] if (b / a - 3.0).abs() < 0.1), "{heights:?}");
    let texts = drawn(&dir, &["VALUES (0), (1), (1000)", "--chart=histogram", "--log=x"]);
    assert_has(&texts, &["n = 2.", "Left out: 1 value of zero or less."]);

    let sql = "SELECT iif(n <= 70, 'a', 'b'), iif(n <= 11, 'c', 'd') FROM counter WHERE n <= 93";
    assert!(drawn(&dir, &[sql, "--chart=heatmap"]).ends_with("|11|59|23|"));
    let sql = "VALUES ('a', 'c', -2.5), ('b', 'c', 4), ('b', 'c', 3)";
    assert_has(&drawn(&dir, &[sql, "--chart=heatmap"]), &["added up", "|−2.5|7|"]);
}

#[test]
fn a_size_holds_in_every_format() {
    let dir = two_puzzles();
    for file in ["c.svg", "c.png", "c.pdf"] {
        dir.run(&["query", "coverage", "--chart", "--size", "640x480", "--out", file]).success();
    }
    assert!(dir.read("c.svg").contains("width=\"640\" height=\"480\""));
    assert_eq!(png_size(&dir.path("c.png")), (640, 480));
    let pdf = std::fs::read(dir.path("c.pdf")).unwrap();
    assert!(String::from_utf8_lossy(&pdf).contains("/MediaBox [0 0 640 480]"));
}

#[test]
fn a_named_query_gets_its_chart_from_the_report() {
    let dir = small_library();
    dir.run(&["report", "--out", "site"]).success();
    let chart = |args: &[&str]| dir.run(&[&["query", "--out=-"], args].concat()).success();
    chart(&["coverage", "--chart"]).prints(&dir.read("site/coverage.svg"));
    chart(&["tiers", "--chart"]).prints(&dir.read("site/rating-distribution.svg"));
    chart(&["coverage", "--chart=line"]).prints(&dir.read("site/coverage.svg")).says("series");

    let texts =
        drawn(&dir, &["coverage", "--chart", "--param=source=b.csv", "--param=run=classic"]);
    assert!(
        texts.contains("|classic (n = 40)|") && !texts.contains("a.txt") && !texts.contains("|se ")
    );
    let texts = drawn(&dir, &["rating-distribution", "--chart", "--series=source", "--log=y"]);
    assert_has(&texts, &["|a.txt (n = 50)|b.csv (n = 40)|"]);
    let texts = drawn(&dir, &["pattern-houses", "--chart", "--param=rule=Pointing"]);
    assert!(texts.contains("|pointing (") && !texts.contains("claiming"));
}

fn svg_of(dir: &Sandbox, args: &[&str]) -> String {
    dir.run(&[&["query", "--out=-"], args].concat()).success().stdout
}

/// The left, top, width and height of each rectangle of a colour.
fn rectangles(svg: &str, colour: &str) -> Vec<[f64; 4]> {
    let rects = svg.lines().filter(|line| line.starts_with("<rect") && line.contains(colour));
    rects
        .map(|rect| [1, 3, 5, 7].map(|at| rect.split('"').nth(at).unwrap().parse().unwrap()))
        .collect()
}

#[test]
fn the_columns_low_and_high_are_error_bars_and_no_series() {
    let dir = two_puzzles();
    let sql = "SELECT 'a' AS name, 40 AS share, 30 AS share_low, 80 AS Share_High";
    let svg = svg_of(&dir, &[sql, "--chart=bar"]);
    let ([zero, _, length, _], [from, _, reach, _]) =
        (rectangles(&svg, "#0072b2")[0], rectangles(&svg, "#22262b")[0]);
    assert!(((from - zero) / length - 0.75).abs() < 0.01 && (reach / length - 1.25).abs() < 0.01);
    for kind in ["bar", "line", "scatter", "histogram"] {
        let texts = drawn(&dir, &[sql, "--chart", kind]).to_lowercase();
        assert!(!texts.contains("_low") && !texts.contains("_high"), "{kind}: {texts}");
    }
    let sql = "SELECT 5 AS x, 1 AS x_low, 9 AS x_high, 4 AS y, NULL AS y_low, 80 AS y_high";
    let svg = svg_of(&dir, &[sql, "--chart=scatter"]);
    let strokes = rectangles(&svg, "#0072b2");
    assert_eq!(strokes.len(), 6, "two bars, and two caps each");
    assert!(strokes[0][3] > 250.0 && strokes[3][2] > 800.0, "{strokes:?}");
    assert_has(
        &drawn(&dir, &["SELECT 1, 2 AS a, 3 AS b_low, 4 AS b_high", "--chart=bar"]),
        &["b_low"],
    );
}

#[test]
fn lines_that_coincide_both_show() {
    let dir = two_puzzles();
    let svg = svg_of(&dir, &["VALUES (0, 1, 1), (1, 2, 2), (2, 3, 9)", "--chart=line"]);
    for colour in ["#0072b2", "#d55e00"] {
        let count =
            |kind| svg.lines().filter(|l| l.contains(colour) && l.starts_with(kind)).count();
        assert!((30..40).contains(&count("<polyline")), "stripes along half of the way: {svg}");
        assert_eq!(count("<polygon"), 2, "half of each shared dot");
    }
}

#[test]
fn a_small_size_keeps_every_label_and_a_scale() {
    let dir = small_library();
    let texts = drawn(&dir, &["guess-depth", "--chart", "--series=source", "--size=640x400"]);
    assert!(texts.replace('|', " ").contains("Mean steps in a solve") && !texts.contains('…'));
    let label = "--y-label=The number of steps in a solve";
    let texts =
        drawn(&dir, &["VALUES (0.5, 11), (0.7, 19)", "--chart=line", label, "--size=300x150"]);
    assert!(texts.replace('|', " ").contains(&label[10..]), "{texts}");
    assert!((11..=19).filter(|tick| texts.contains(&format!("|{tick}|"))).count() > 1, "{texts}");
    let texts = drawn(&dir, &["coverage", "--chart", "--param=run=classic", "--title="]);
    assert!(!texts.contains("classic"), "{texts}");
}

#[test]
fn a_long_line_is_no_finer_than_its_pixels_and_a_huge_result_is_refused() {
    let dir = two_puzzles();
    let rows = "WITH RECURSIVE r (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r LIMIT 50000)";
    let sql = format!("{rows} SELECT i, i * i % 977 FROM r");
    assert!(svg_of(&dir, &[&sql, "--chart=line"]).len() < 50_000);
    let sql = format!("{rows} SELECT printf('%.100000c', 'x') || i, i FROM r");
    dir.run(&["query", &sql, "--chart=bar", "--out=-"]).exits(1).says("72 MB");
}
