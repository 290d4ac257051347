//! Reading the puzzles that a search starts from.

use std::path::Path;

use crate::adapters::input::Entry;
use crate::engine::generate::{Starts, Target};
use crate::engine::prose::{counted, grouped};
use crate::error::Result;
use crate::jobs::collections::read_puzzles;
use crate::jobs::input_sources;
use crate::spelling::field;
use crate::{Context, Error};

/// The target, to be searched for from the puzzles of a file. Faults are named, and the rest goes on.
pub fn near(target: Target, path: &Path, context: &Context) -> Result<Target> {
    let (name, mut puzzles) = (path.display(), Vec::new());
    let stage = context.stage("reading", None);
    for source in input_sources(&[path.to_owned()], None, context)? {
        let file = source.name().to_owned();
        read_puzzles(source, Entry::slim, context, |item, puzzle| {
            match puzzle {
                Ok(puzzle) => puzzles.push(puzzle),
                Err(fault) => fault.tell(context, &file, &item.place),
            }
            if puzzles.len() > Starts::MOST {
                let (near, most) = (field("near"), grouped(Starts::MOST as u64));
                return Err(Error::input(format_args!(
                    "{name}: {near} takes at most {most} puzzles"
                )));
            }
            stage.tick()
        })?;
    }
    drop(stage);
    let (all, pattern) = (puzzles.len(), "the mask or the symmetry that is asked for");
    let Some(starts) = Starts::new(puzzles, |puzzle| target.has_pattern_of(puzzle)) else {
        let which = if all == 0 { "to start from".into() } else { format!("with {pattern}") };
        return Err(Error::input(format_args!("{name} has no puzzle {which}")));
    };
    if starts.count() < all {
        let passed = counted((all - starts.count()) as u64, "puzzle");
        context.notice(format_args!("{name}: passing over {passed} without {pattern}"));
    }
    Ok(target.near(starts))
}
