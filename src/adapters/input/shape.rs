//! Decides once whether a file of text is text, a sheet or a tree, and has it read as that.

use serde_json::Value;

use super::emit::{Emitter, Flow};
use super::names::{self, Role};
use super::options::{InputFormat, ReadOptions};
use super::resolver::{Resolver, is_cell_record};
use super::sheet::csv::{self, Csv, DELIMITERS};
use super::sheet::{self, Content, Row, Sheet, Spread};
use super::text::Text;
use super::{likeness, lines, prose, single, tree, value};

/// How many bytes may pass before the first grid. A file with none by then is text.
const REACH: usize = 1 << 20;

/// The keys of which one comes early in a Jupyter notebook.
const NOTEBOOK: [&str; 2] = ["\"cell_type\":", "\"nbformat\":"];

enum Shape {
    Text,
    /// With this delimiter.
    Sheet(u8),
    /// Below this many lines of text.
    Json(u64),
    Xml,
}

impl Content for ReadOptions {
    fn text(&self, text: &mut Text, out: &mut Emitter) -> Flow {
        let shape = match self.input_format {
            _ if self.each_line => return single::each_line(text, self, out),
            None => decide(text, self, out)?,
            Some(InputFormat::Text) => Shape::Text,
            Some(InputFormat::Csv) => Shape::Sheet(csv::commonest_delimiter(text)),
            Some(InputFormat::Json) => Shape::Json(0),
            Some(InputFormat::Xml) => Shape::Xml,
        };
        Resolver::run(out, self, |resolver| {
            match shape {
                Shape::Text => {}
                Shape::Sheet(delimiter) => {
                    resolver.out.format = "a sheet (CSV)";
                    let rows = &mut Csv::rows(text, delimiter);
                    return sheet::find(Sheet { names: None, rows }, resolver);
                }
                Shape::Json(titles) => {
                    resolver.out.format = "a tree (JSON)";
                    for _ in 0..titles {
                        resolver.aside(text.line(), &text.peek(0).unwrap_or_default())?;
                        text.skip_line();
                    }
                    tree::json::read(text, resolver)?;
                }
                Shape::Xml => {
                    resolver.out.format = "a tree (XML)";
                    while tree::xml::document(text, resolver)? {}
                }
            }
            // What follows an error of syntax is text, and so is a file that only starts as a tree.
            let (line, start, items) = (text.line(), text.offset(), resolver.items);
            let mark = |line: &str| line.trim().chars().next().map(|_| line.contains(['{', '<']));
            let rest =
                if let Shape::Text = shape { Some(false) } else { text.look_ahead(REACH, mark) };
            match rest.is_some() && items == 0 && self.input_format.is_none() {
                true => resolver.out.format = "text",
                false if matches!(shape, Shape::Text) => {}
                false => resolver.in_document(),
            }
            lines::read(text, resolver)?;
            // Text does not show a grid that has a node for each cell.
            let is_unread = rest == Some(true) && items > 0 && text.offset() > start + 200;
            if is_unread && resolver.items == items {
                let message = "an error of syntax; no puzzle is found after it";
                resolver.out.skipped(line, message.into())?;
            }
            Ok(())
        })
    }

    fn sheet(&self, sheet: Sheet, out: &mut Emitter) -> Flow {
        Resolver::run(out, self, |resolver| sheet::read(sheet, resolver))
    }
}

/// A tree shows by its first line, and a sheet by the first that has a sound grid or a row of one.
fn decide(text: &mut Text, options: &ReadOptions, out: &mut Emitter) -> Flow<Shape> {
    let (mut offset, mut above) = (0, String::new());
    for number in 0.. {
        if text.may_wait() {
            out.idle()?;
        }
        let (start, Some(line)) = (offset, text.peek_bytes(offset)) else { break };
        offset += line.len() + 1;
        let line = prose::clean(&String::from_utf8_lossy(line));
        // A notebook is JSON, but has a line of code or prose on each of its own.
        let is_notebook = |it: &str| NOTEBOOK.iter().any(|key| it.contains(key)).then_some(());
        if line == "{" && text.look_ahead(64, is_notebook).is_some() {
            break;
        } else if above.is_empty() && tree::json::starts(&line)
            || line.starts_with("{\"") && tree::json::is_whole(&line)
        {
            return Ok(Shape::Json(number));
        } else if above.is_empty() && tree::xml::starts(&line) {
            return Ok(Shape::Xml);
        }
        let spans = if offset < REACH { likeness::spans(&line) } else { break };
        let (is_comment, is_row) = (lines::is_comment(&line, &spans), lines::width(&line) >= 9);
        if line.trim().is_empty()
            || prose::is_fence(&line)
            || is_comment && !line.contains([',', ';', '\t'])
        {
            continue;
        }
        let is_code = spans.first().is_some_and(|span| lines::is_code(&line[..span.range.start]));
        let is_code = is_code || is_row && line.contains(['[', '{', '(']);
        // Bars also frame a drawn grid or a Markdown table.
        let is_framed = line.len() < 81
            || line.trim().starts_with('|')
                && line.trim().ends_with('|')
                && line.matches('|').count() < 80;
        let claims = DELIMITERS.into_iter().rev().filter(|&it| {
            let is_used = |line: &str| line.as_bytes().contains(&it);
            (it != b'|' || !is_framed)
                && (is_used(&line) || line.starts_with('"') && is_used(&above))
        });
        let claims = claims.filter_map(|delimiter| {
            let row = Csv::row_of(&csv::peek(text, start, delimiter)?.0, delimiter)?;
            Some((claim(&row, &above, delimiter, is_code, options)?, row.values.len(), delimiter))
        });
        if let Some((.., delimiter)) =
            claims.max_by_key(|&(is_headed, width, _)| (is_headed, width))
        {
            return Ok(Shape::Sheet(delimiter));
        }
        let has_grid = spans.iter().any(|span| span.reading.is_ok()) && !is_comment;
        let opens_code =
            prose::is_code(&line) && !line.contains(['\t', '"']) || lines::is_binary(&line);
        if has_grid || opens_code || is_row && (is_code || !line.contains([',', ';', '\t'])) {
            break;
        } else if spans.is_empty()
            && (!is_comment || !above.is_empty() || line.starts_with(['#', ';']))
        {
            above = line;
        }
    }
    Ok(Shape::Text)
}

/// If a row shows a sheet, whether the line `above` is its header. One that `is_code` needs a header.
fn claim(
    row: &Row,
    above: &str,
    delimiter: u8,
    is_code: bool,
    options: &ReadOptions,
) -> Option<bool> {
    let header = Csv::row_of(above, delimiter).map(|row| row.names()).unwrap_or_default();
    let is_shaped =
        header.len() >= 2 && header.len().abs_diff(row.values.len()) <= 1 && !above.contains('(');
    let is_asked = |name: &String| options.is_aside(name) || options.column.as_ref() == Some(name);
    let is_named =
        header.len() >= 2 && header.iter().any(|name| names::is_puzzle(name) || is_asked(name));
    let is_whole =
        row.values.iter().filter_map(Value::as_str).any(|it| likeness::whole_value(it).is_some());
    let (run, is_quoted) = (row.cell_run(), row.text.contains('"'));
    let is_placed = header.iter().any(|it| names::role(it) == Role::Row);
    let is_cells = run >= 9
        || run >= 3 && (is_placed || run == row.values.len() && delimiter != b'\t')
        || is_shaped && is_cell_record(header.iter().map(String::as_str));
    // In `PUZZLE # easy, 25 clues` the comma divides nothing.
    let is_headed = (is_named || is_shaped && (is_whole || is_quoted))
        && (is_whole || !row.text.contains(" #"))
        && row.values.iter().any(|value| !value::grids("", value).is_empty());
    let is_bare = is_whole && row.filled() >= 2 || is_cells || Spread::is_like(row);
    let is_code = is_code && !is_named && !(is_shaped && is_quoted && !above.contains('"'));
    (!row.is_comment() && !is_code && (is_headed || is_bare)).then_some(is_headed)
}
