//! A picture, or a page, for each puzzle.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use super::book::Press;
use super::source::{Source, in_order};
use super::{ExportOptions, Format};
use crate::Context;
use crate::adapters::drawing::canvas::{Fonts, Paper};
use crate::adapters::drawing::picture::picture;
use crate::adapters::output::{Names, Output, Record, check_writable, write_file};
use crate::adapters::spares::Spares;
use crate::engine::prose::counted;
use crate::error::{Error, Result};
use crate::spelling::field;

/// All the names are compared before a file is written.
const MOST_PICTURES: usize = 100_000;
const USUAL_PIXELS: u32 = 600;

/// Writes the pictures, and counts them.
pub fn write(
    source: Source,
    options: &ExportOptions,
    inputs: &[PathBuf],
    stdout: impl Write + Send,
    context: &Context,
) -> Result<u64> {
    let (format, fonts) = (options.format()?, Fonts::embedded());
    let (press, papers) = (Press::new(options, context)?, Spares::default());
    let draw = |record: &Record| {
        if format == Format::Pdf {
            return press.page(record);
        }
        let canvas = picture(&record.puzzle, options.showing, options.size.unwrap_or(USUAL_PIXELS));
        if format == Format::Png {
            return papers.lend(|| Ok(Paper::default()), |paper| canvas.png_on(paper, &fonts, 1.0));
        }
        Ok(canvas.svg().into())
    };
    let nothing = |error: Error| error.having_kept("No picture was written");
    let records = source.collect(("a set of pictures", MOST_PICTURES), options, context);
    let records = records.map_err(nothing)?;
    if records.is_empty() {
        return Err(Error::unmet("no puzzle matches"));
    }
    let Some(names) = options.out.as_deref().map(Names::parse).transpose()?.flatten() else {
        let [only] = &records[..] else { return Err(not_one(records.len())) };
        let write = |output: &mut Output| Ok(output.write_all(&draw(only)?).map(|()| 1)?);
        return Output::fill(options.out.as_deref(), stdout, inputs, context, write);
    };
    let files = named(records, names, inputs, context).map_err(nothing)?;
    let (stage, written) = (context.stage("drawing", Some(files.len() as u64)), AtomicU64::new(0));
    let save = |(path, record): (PathBuf, Record)| {
        let (drawn, folder) = (draw(&record)?, path.parent().unwrap_or(&path));
        let failed = |cause| Error::io(format_args!("cannot make {}", folder.display()), cause);
        std::fs::create_dir_all(folder).map_err(failed)?;
        write_file(&path, drawn, inputs, context)?;
        written.fetch_add(1, Ordering::Relaxed);
        Ok(())
    };
    let ended =
        in_order(context, |feed| files.into_iter().try_for_each(feed), save, |()| stage.tick());
    let written = written.into_inner();
    let kept = format!("Kept {}, each whole", counted(written, "picture"));
    ended.map(|()| written).map_err(|error| error.having_kept(kept))
}

fn not_one(count: usize) -> Error {
    let (count, named) = (counted(count as u64, "puzzle"), field("out").is("pictures/{label}.svg"));
    Error::request(format_args!(
        "a picture shows one puzzle, not {count}: name each, as in {named}"
    ))
}

/// Each puzzle's file, unless two would share one or one must not be replaced.
fn named(
    records: Vec<Record>,
    names: Names,
    inputs: &[PathBuf],
    context: &Context,
) -> Result<Vec<(PathBuf, Record)>> {
    let mut taken = HashMap::new();
    let file = |record: Record| {
        context.check()?;
        let path = names.of(&record);
        // Some file systems ignore case.
        if let Some(other) = taken.insert(path.to_string_lossy().to_lowercase(), record.position) {
            return Err(Error::Input(format!(
                "the puzzles at positions {other} and {} would both be {}; put {{position}} in {}",
                record.position,
                path.display(),
                field("out")
            )));
        }
        if path.exists() {
            check_writable(&path, inputs)?;
        }
        Ok((path, record))
    };
    records.into_iter().map(file).collect()
}
