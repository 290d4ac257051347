//! Decides once whether a file of text is text, a sheet or a tree, and has it read as that.

use std::ops::ControlFlow;

use super::bytes::Watch;
use super::cells::Reading;
use super::emit::{Emitter, Flow, Halt};
use super::lines::{self, Embeds};
use super::options::{InputFormat, ReadOptions};
use super::resolver::Resolver;
use super::sheet::csv::{self, DELIMITERS};
use super::sheet::{self, Content, Sheet};
use super::text::Text;
use super::{likeness, prose, single, tree};

/// How many bytes may pass before the first grid. A file with none by then is text.
const REACH: usize = 1 << 20;

enum Shape {
    Text,
    /// With this delimiter.
    Sheet(u8),
    Json,
    Xml,
}

impl Content for ReadOptions {
    fn text(&self, text: &mut Text, out: &mut Emitter) -> Flow {
        if self.each_line {
            return single::each_line(text, self, out);
        }
        let shape = match self.input_format {
            None => decide(text, self, out)?,
            Some(InputFormat::Text) => Shape::Text,
            Some(InputFormat::Csv) => Shape::Sheet(csv::commonest_delimiter(text)),
            Some(InputFormat::Json) => Shape::Json,
            Some(InputFormat::Xml) => Shape::Xml,
        };
        self.resolve(out, |resolver| {
            resolver.out.format = match shape {
                Shape::Text => "text",
                Shape::Sheet(_) => "a sheet (CSV)",
                Shape::Json => "a tree (JSON)",
                Shape::Xml => "a tree (XML)",
            };
            match shape {
                Shape::Text => return lines::read(text, resolver, Embeds::Trees),
                Shape::Sheet(delimiter) => return sheet::read_csv(text, delimiter, resolver),
                Shape::Json => tree::json::read(text, resolver)?,
                Shape::Xml => while tree::xml::document(text, resolver)? {},
            }
            // What follows an error of syntax is text, and so is a file that only starts as a tree.
            let mut has_more =
                || text.look_ahead(REACH, |line| line.trim().chars().next()).is_some();
            if resolver.is_at_start() && has_more() && self.input_format.is_none() {
                resolver.out.format = "text";
            }
            lines::read(text, resolver, Embeds::Trees)
        })
    }

    fn sheet(&self, sheet: Sheet, out: &mut Emitter) -> Flow {
        self.resolve(out, |resolver| sheet::read(sheet, resolver))
    }
}

impl ReadOptions {
    /// Runs `read` with a resolver, and passes on what that holds at the end.
    pub(super) fn resolve(
        &self,
        out: &mut Emitter,
        read: impl FnOnce(&mut Resolver) -> Flow,
    ) -> Flow {
        let mut resolver = Resolver::new(out, self);
        let read = read(&mut resolver).and_then(|()| resolver.finish());
        if !matches!(read, Err(Halt::Stopped)) {
            resolver.release()?;
        }
        read
    }
}

/// Every grid in a value of several lines, in order.
pub fn grids_in(text: &str) -> Vec<Reading> {
    let (mut grids, options, mut text) = (None, ReadOptions::default(), Text::of(text, 1));
    let _ = Emitter::source(&mut |_| ControlFlow::Continue(()), &Watch::default(), |out| {
        let shape = decide(&mut text, &options, out)?;
        let mut resolver = Resolver::new(out, &options);
        resolver.collected = Some(Vec::new());
        resolver.in_document();
        let read = match shape {
            Shape::Sheet(delimiter) => sheet::read_csv(&mut text, delimiter, &mut resolver),
            _ => lines::read(&mut text, &mut resolver, Embeds::Nothing),
        };
        grids = resolver.collected;
        read
    });
    grids.unwrap_or_default()
}

/// A tree shows by its first line, and a sheet by the first that has a sound grid or a row of one.
fn decide(text: &mut Text, options: &ReadOptions, out: &mut Emitter) -> Flow<Shape> {
    let (mut offset, mut above) = (0, String::new());
    while offset < REACH {
        if text.may_wait() {
            out.idle()?;
        }
        let Some(line) = text.peek(offset).map(|line| line.into_owned()) else { break };
        let (start, line) = (offset, prose::clean(&line).to_owned());
        offset += text.peek_bytes(start).map_or(0, <[u8]>::len) + 1;
        let is_record = || line.starts_with("{\"") && line.parse::<serde_json::Value>().is_ok();
        if above.is_empty() && tree::json::starts(&line) || is_record() {
            return Ok(Shape::Json);
        } else if above.is_empty() && tree::xml::starts(&line) {
            return Ok(Shape::Xml);
        }
        let spans = if line.len() < REACH { likeness::spans(&line) } else { break };
        let is_comment = lines::is_comment(&line, &spans);
        if line.trim().is_empty() || is_comment && !line.contains([',', ';', '\t']) {
            continue;
        }
        let is_code = spans.first().is_some_and(|span| lines::is_code(&line[..span.range.start]));
        let is_code = is_code || line.contains(['[', '{']) && lines::is_row(&line);
        let claims = DELIMITERS.into_iter().rev().filter(|it| {
            line.as_bytes().contains(it) || line.starts_with('"') && above.as_bytes().contains(it)
        });
        let claims = claims.filter_map(|delimiter| {
            let row = csv::peek(text, start, delimiter)?.0;
            // Bars also frame a drawn grid or a Markdown table.
            let is_framed = line.len() < 81
                || line.trim().starts_with('|')
                    && line.trim().ends_with('|')
                    && line.matches('|').count() < 80;
            let claim = sheet::claim(&row, &above, delimiter, is_code, options);
            claim.filter(|_| delimiter != b'|' || !is_framed).map(|claim| (claim, delimiter))
        });
        if let Some((_, delimiter)) = claims.max_by_key(|&(claim, _)| claim) {
            return Ok(Shape::Sheet(delimiter));
        }
        let has_grid = spans.iter().any(|span| span.reading.is_ok()) && !is_comment;
        let opens_code =
            prose::is_code(&line) && !line.contains(['\t', '"']) || lines::is_binary(&line);
        if has_grid
            || opens_code
            || lines::is_row(&line)
                && (!line.contains([',', '\t']) || line.contains(['[', '{', '(']))
        {
            break;
        } else if spans.is_empty()
            && (!is_comment || !above.is_empty() || line.starts_with(['#', ';']))
        {
            above = line;
        }
    }
    Ok(Shape::Text)
}
