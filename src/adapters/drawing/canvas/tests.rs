use std::process::Command;

use super::*;

const RED: Colour = Colour::rgb(200, 0, 0);

/// One of each kind of shape.
fn sampler(text: &str) -> Canvas {
    let (mut canvas, pen) = (Canvas::new(200.0, 120.0), Pen::new(Colour::BLACK, 2.0));
    canvas.rect((10.0, 10.0), (40.0, 30.0), Paint::Fill(RED));
    canvas.rect((30.0, 40.0), (60.5, 20.5), Paint::Fill(Colour::BLACK.with_opacity(0.5)));
    canvas.rect((70.0, 10.0), (100.0, 40.0), Paint::Stroke(pen));
    canvas.add(Shape::Circle { centre: (120.0, 25.0), radius: 12.0, paint: Paint::Fill(RED) });
    canvas.add(Shape::Circle { centre: (150.0, 25.0), radius: 12.0, paint: Paint::Stroke(pen) });
    let points = vec![(170.0, 40.0), (180.0, 10.0), (195.0, 35.0)];
    canvas.add(Shape::Polygon { points, colour: RED });
    canvas.add(Shape::Line { points: vec![(-9.0, 50.0), (60.0, 70.0), (90.0, 50.0)], pen });
    let (from, control, to) = ((100.0, 50.0), (150.0, 90.0), (210.0, 50.0));
    canvas.add(Shape::Curve { from, control, to, pen: pen.dashed(6.0) });
    canvas.text((110.0, 100.0), text, Style::new(20.0).anchored(Anchor::Middle));
    canvas.text((12.0, 115.0), "Up", Style::new(20.0).bold().upward());
    canvas
}

/// The red, green and blue of each pixel, row by row.
fn pixels(file: &[u8]) -> Vec<u8> {
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size()];
    reader.next_frame(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_png_has_each_shape_in_its_place() {
    let bytes = pixels(&sampler("").png(&Fonts::embedded(), 2.0).unwrap());
    let at = |x: usize, y: usize| &bytes[3 * (2 * y * 400 + 2 * x)..][..3];
    assert_eq!(bytes.len(), 3 * 400 * 240);
    assert_eq!([at(15, 15), at(120, 25), at(181, 28)], [[200, 0, 0]; 3]);
    assert_eq!([at(70, 25), at(138, 25), at(60, 70)], [[0, 0, 0]; 3]);
    assert_eq!([at(5, 5), at(85, 25), at(150, 25)], [[255; 3]; 3]);
    assert_eq!([at(35, 25), at(50, 25)], [[100, 0, 0], [127; 3]]);
}

#[test]
fn a_png_past_the_limit_is_refused() {
    let error = Canvas::new(10_001.0, 10_000.0).png(&Fonts::embedded(), 1.0).unwrap_err();
    assert!(error.to_string().contains("100 million"), "{error}");
}

#[test]
fn text_stays_text_in_svg() {
    let svg = sampler("<b>&\u{1b}\u{ffff}").svg();
    assert!(svg.contains(">&lt;b&gt;&amp;\\u{1b}\u{fffd}</text>"), "{svg}");
}

#[test]
fn what_cannot_be_set_is_found() {
    let fonts = Fonts::embedded();
    assert_eq!(fonts.missing("Énigme № 1, судоку"), None);
    assert_eq!(fonts.missing("a 数独"), Some('数'));
    assert_eq!(fonts.missing("a שלום"), Some('ש'));
    assert_eq!(fonts.width("数独", Style::new(10.0)), 20.0);
}

#[test]
#[ignore = "needs poppler-utils and a Chinese font"]
fn a_pdf_looks_like_the_png_and_its_text_can_be_copied() {
    let (canvas, folder) = (sampler("Né 数独"), tempfile::tempdir().unwrap());
    let fonts = Fonts::embedded().covering("Né 数独");
    let pdf = canvas.pdf(&fonts).unwrap();
    assert_eq!(pdf, canvas.pdf(&fonts).unwrap());
    std::fs::write(folder.path().join("a.pdf"), pdf).unwrap();
    let run = |program, arguments: &[&str]| {
        let output = Command::new(program).args(arguments).current_dir(&folder).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        output.stdout
    };
    assert!(String::from_utf8(run("pdftotext", &["a.pdf", "-"])).unwrap().contains("Né 数独"));
    let theirs = pixels(&run("pdftoppm", &["-png", "-r", "288", "a.pdf"]));
    let ours = pixels(&canvas.png(&fonts, 4.0).unwrap());
    assert_eq!(ours.len(), theirs.len());
    // Poppler rounds a baseline down, so its ink may lie in the next pixel.
    let (row, is_ink) = (3 * 800, |bytes: &[u8], at: usize, shade: u8| bytes[at] < shade);
    for (one, other) in [(&ours, &theirs), (&theirs, &ours)] {
        for at in (row + 3..ours.len() - row - 3).filter(|&at| is_ink(one, at, 64)) {
            let mut near = [at - row, at, at + row].into_iter().flat_map(|at| [at - 3, at, at + 3]);
            assert!(near.any(|at| is_ink(other, at, 192)), "{}, {}", at % row / 3, at / row);
        }
    }
}
