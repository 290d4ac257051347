//! The PDF book.

use std::io::Read;
use std::process::Command;

use super::collections::collection;
use crate::sandbox::{EASY, Ran, Sandbox, project_file};
use crate::solve::support::{imported, listing};

const LONG: &str = "Fiendishly and quite unreasonably difficult, even for those who like that";

fn levelled() -> Sandbox {
    let levels = ["Gentle", "Gentle", "Gentle", "Tough", LONG, LONG, LONG, "Gentle"];
    let labels: Vec<_> = (1..=levels.len()).map(|number| number.to_string()).collect();
    collection(&levels.into_iter().zip(labels.iter().map(String::as_str)).collect::<Vec<_>>())
}

/// Writes `book.pdf`.
fn print(dir: &Sandbox, args: &[&str]) -> Ran {
    dir.run(&[&["export", "--out=book.pdf"], args].concat())
}

/// The drawing operators of each page.
fn pages(dir: &Sandbox) -> Vec<String> {
    let pdf = std::fs::read(dir.path("book.pdf")).unwrap();
    let inflate = |start: usize| {
        let mut bytes = Vec::new();
        flate2::read::ZlibDecoder::new(&pdf[start + 8..]).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    };
    let streams = memchr::memmem::find_iter(&pdf, b"\nstream\n").filter_map(inflate);
    streams.filter(|stream| stream.starts_with("1 0 0 -1 0 ")).collect()
}

/// The operand that is `back` places before each use of an operator.
fn operands(page: &str, operator: &str, back: usize) -> Vec<f32> {
    let uses = page.lines().filter_map(|line| line.strip_suffix(operator)?.strip_suffix(' '));
    uses.map(|line| line.rsplit(' ').nth(back).unwrap().parse().unwrap()).collect()
}

fn poppler(dir: &Sandbox, program: &str, args: &[&str]) -> Vec<u8> {
    let ran = Command::new(program).args(args).current_dir(dir.path("")).output().unwrap();
    assert!(ran.status.success() && ran.stderr.is_empty(), "{ran:?}");
    ran.stdout
}

#[test]
fn a_book_is_black_legible_and_the_same_every_time() {
    let dir = levelled();
    let args = ["--collection=mine", "--paper=6x9in", "--solutions-per-page=12"];
    print(&dir, &args).success().says("exported 8 puzzles on 12 pages");
    let (first, pages) = (std::fs::read(dir.path("book.pdf")).unwrap(), pages(&dir));
    assert_eq!(pages.len(), 12);
    let all = pages.join("\n");
    let least = |operator| operands(&all, operator, 0).into_iter().reduce(f32::min).unwrap();
    assert!(least("Tf") >= 7.0 && least("w") >= 0.75);
    assert!(["g", "G"].iter().flat_map(|grey| operands(&all, grey, 0)).all(|grey| grey == 0.0));
    let others = [" rg", " RG", " k", " K", " gs", " Do"];
    assert!(!all.lines().any(|line| others.iter().any(|other| line.ends_with(other))));
    assert!(String::from_utf8_lossy(&first).contains("/TrimBox [0 0 432 648]"));

    print(&dir, &[&args[..], &["--threads=1"]].concat()).success();
    assert!(std::fs::read(dir.path("book.pdf")).unwrap() == first);
}

#[test]
fn the_gutter_grows_with_the_book_and_changes_sides() {
    let dir = imported(EASY);
    let gutters = [(150, 0.375), (152, 0.5), (300, 0.5), (302, 0.625), (500, 0.625), (502, 0.75)];
    for (count, inches) in gutters.into_iter().chain([(700, 0.75), (702, 0.875)]) {
        // The title, the puzzle and the solution take a leaf each.
        dir.write("front.txt", "page\u{c}".repeat(count - 6));
        print(&dir, &["--front=front.txt"]).success().says(&format!("on {count} pages"));
        let pages = pages(&dir);
        let left = |page: usize| operands(&pages[page - 1], "Tm", 1)[0];
        assert_eq!([left(3), left(4)], [72.0 * inches + 1.0, 37.0], "{count}");
    }
}

#[test]
fn what_cannot_be_printed_is_refused_with_its_cause() {
    let dir = imported(EASY);
    dir.write("latin.txt", b"fine\n\xa9 2027");
    dir.write("cjk.txt", "数独");
    let (before, endless) = (listing(&dir), format!("--title={}", "word ".repeat(9000)));
    for (args, code, cause) in [
        (&["--title=数独"][..], 1, "--font"),
        (&["--front=cjk.txt"], 1, "U+6570"),
        (&["--front=latin.txt"], 1, "latin.txt:2: this must be plain text"),
        (&["--font=cjk.txt"], 1, "cjk.txt: not a TrueType or OpenType font"),
        (&["--where=0"], 1, "no puzzle matches"),
        (&["--paper=a5", "--solutions-per-page=40"], 2, "room for 12 grids"),
        (&["--per-page=0"], 2, "from 1 to 60"),
        (&["--paper=6x9"], 2, "6x9in"),
        (&["--paper=nanx9in"], 2, "from 90 to 1000 mm"),
        (&["--paper=a4", "--format=csv"], 2, "--paper needs --format pdf"),
        (&[&endless], 2, "--title is too long"),
    ] {
        print(&dir, args).exits(code).says(cause);
    }
    assert_eq!(listing(&dir), before);
    print(&dir, &["--paper=90x90mm"]).success();
}

#[test]
#[ignore = "needs poppler"]
fn a_reader_finds_each_level_and_solution_where_the_book_says() {
    let dir = levelled();
    dir.write("front.txt", "\u{feff}# Café\r\n\r\nHow to play.");
    let title = format!("--title={LONG}");
    print(&dir, &["--collection=mine", "--front=front.txt", "--solutions-per-page=3", &title])
        .success();
    let text = String::from_utf8(poppler(&dir, "pdftotext", &["-raw", "book.pdf", "-"])).unwrap();
    let words = |page: &str| page.split_whitespace().collect::<Vec<_>>().join(" ");
    let pages: Vec<_> = text.split_terminator('\u{c}').map(words).collect();
    assert_eq!(pages[..4], [LONG, "", "Café How to play. 3", ""]);
    for (page, opening) in
        [(5, "Gentle"), (7, "Tough"), (9, LONG), (11, "Gentle"), (13, "Solutions")]
    {
        assert!(pages[page - 1].starts_with(&format!("{opening} Puzzle")), "{page}: {pages:?}");
    }
    let stored = dir.sql(
        "SELECT position, level, replace(grid, '.', ''), solution
         FROM members JOIN puzzles ON id = puzzle_id",
    );
    let squeezed = |text: &str| text.replace(' ', "");
    let (puzzles, references) = (squeezed(&pages[..12].concat()), [13, 13, 13, 14, 14, 14, 15, 15]);
    for (row, page) in stored.lines().zip(references) {
        let [number, level, givens, solution] = row.split('|').collect::<Vec<_>>()[..] else {
            panic!()
        };
        let printed = format!("Puzzle {number} {givens} {level} solution on page {page}");
        assert!(puzzles.contains(&squeezed(&printed)), "{printed}");
        assert!(squeezed(&pages[page - 1]).contains(&format!("Puzzle{number}{solution}")));
    }
    let fonts = String::from_utf8(poppler(&dir, "pdffonts", &["book.pdf"])).unwrap();
    assert_eq!((fonts.lines().count(), fonts.matches("yes yes yes").count()), (4, 2));
}

#[test]
#[ignore = "needs poppler"]
fn no_ink_is_in_the_margins() {
    let dir = levelled();
    dir.write("front.txt", format!("# {LONG}\n{}", format!("Jj {LONG} ÅÉ\n").repeat(50)));
    let title = format!("--title={}", "Wjf".repeat(40));
    for layout in [["6x9in", "1", "12"], ["8.5x11in", "12", "1"], ["8x5in", "3", "5"]] {
        let [paper, puzzles, solutions] = layout;
        let flags = ["--paper", paper, "--per-page", puzzles, "--solutions-per-page", solutions];
        print(&dir, &[&flags[..], &["--collection=mine", "--front=front.txt", &title]].concat())
            .success();
        let images = poppler(&dir, "pdftoppm", &["-gray", "-r", "72", "book.pdf"]);
        let side = |inches: &str| (72.0 * inches.parse::<f32>().unwrap()) as usize;
        let (width, height) = paper.trim_end_matches("in").split_once('x').unwrap();
        let (width, height) = (side(width), side(height));
        let head = format!("P5\n{width} {height}\n255\n");
        for (page, image) in (1..).zip(images.chunks(head.len() + width * height)) {
            let pixels = image.strip_prefix(head.as_bytes()).unwrap();
            let across = if page % 2 == 1 { 27..width - 36 } else { 36..width - 27 };
            for (at, _) in pixels.iter().enumerate().filter(|&(_, &pixel)| pixel < 255) {
                let is_inside =
                    across.contains(&(at % width)) && (36..height - 36).contains(&(at / width));
                assert!(is_inside, "{paper}, page {page}: {}, {}", at % width, at / width);
            }
        }
    }
}

#[test]
fn a_text_size_is_the_least_of_all_and_a_thin_book_is_told_of() {
    let dir = levelled();
    let [style, front] =
        ["toml", "txt"].map(|ending| project_file(&format!("docs/styles/german.{ending}")));
    let ran = print(&dir, &["--collection=mine", "--style", &style, "--front", &front]).success();
    ran.says("print-on-demand services take 24 to 828 pages, and this book has 1");
    let least = operands(&pages(&dir).join("\n"), "Tf", 0).into_iter().reduce(f32::min);
    assert_eq!(least, Some(16.0));
    dir.write("long.txt", "page\u{c}".repeat(20));
    assert!(!print(&dir, &["--front=long.txt"]).success().stderr.contains("services"));
}

#[test]
fn a_faulty_style_or_example_is_refused_with_its_line() {
    let dir = imported(EASY);
    for (style, cause) in [
        ("author = 'A'\nsubtitel = 'B'", "style.toml:2: unknown field `subtitel`"),
        ("\ntext_size = 3", "style.toml:2: text_size is from 7 to 36"),
        ("[words]\npuzzle = 'Nr. {number}'", "style.toml:2: only {label} may stand in braces"),
        ("[words]\nreference = 'Seite'", "style.toml:2: the text needs {page}"),
        ("[words]\nmonths = ['Januar']", "style.toml:2: invalid length 1"),
        ("author = '数'", "U+6570"),
    ] {
        dir.write("style.toml", style);
        print(&dir, &["--style=style.toml"]).exits(1).says(cause);
    }
    dir.write("front.txt", format!("# One\n\u{c}\nTwo\n{}", &EASY[1..]));
    print(&dir, &["--front=front.txt"]).exits(1).says("front.txt:4: an example grid: ");
    assert!(!dir.path("book.pdf").exists());
}

#[test]
#[ignore = "needs poppler"]
fn a_german_book_has_no_english_word_and_its_contents_are_right() {
    let dir = collection(&[("easy", "2027-11-30"), ("hard", "2027-12-01"), ("easy", "2027-12-25")]);
    let [style, front] =
        ["toml", "txt"].map(|ending| project_file(&format!("docs/styles/german.{ending}")));
    let text = |file: &str| {
        let text = String::from_utf8(poppler(&dir, "pdftotext", &["-raw", file, "-"])).unwrap();
        let words = |page: &str| {
            page.split_whitespace().filter(|&word| word != ".").collect::<Vec<_>>().join(" ")
        };
        text.split_terminator('\u{c}').map(words).collect::<Vec<_>>()
    };
    print(&dir, &["--collection=mine", "--per-page=1", "--style", &style, "--front", &front])
        .success();
    let pages = text("book.pdf");
    assert_eq!(pages[0], "Sudoku in Großdruck Von ganz leicht bis teuflisch Ihr Name");
    assert_eq!(pages[1], "© 2027 Ihr Verlag Alle Rechte vorbehalten.");
    assert_eq!(pages[2], "Inhalt So wird gespielt 5 November 2027 7 Dezember 2027 8 Lösungen 11 3");
    assert!(pages[4].replace(' ', "").contains("459716382612389745"), "{}", pages[4]);
    assert!(
        pages[7].starts_with("Mittwoch, 1. Dezember 2027")
            && pages[7].ends_with("Schwer Lösung auf Seite 11 8")
    );
    assert!(pages[10].starts_with("Lösungen Dienstag"));

    dir.run(&["export", "--collection=mine", "--style", &style, "--out={level}/{label}.pdf"])
        .success();
    let [page] = &text("easy/2027-12-25.pdf")[..] else { panic!("it has one page") };
    assert!(
        page.starts_with("Sudoku in Großdruck Samstag, 25. Dezember 2027")
            && page.ends_with(" Leicht")
    );
    let booklet =
        dir.run(&["export", "--collection=mine", "--style", &style, "--format=html"]).stdout;
    assert!(["lang=\"de\"", "Lösungen", "Schwer"].iter().all(|word| booklet.contains(word)));
}
