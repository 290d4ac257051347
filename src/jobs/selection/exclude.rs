//! Reading the puzzles that a choice has to avoid.

use std::fmt::Display;
use std::ops::ControlFlow;
use std::path::Path;

use crate::adapters::input::{Item, ReadOptions, Source};
use crate::adapters::store::Store;
use crate::engine::board::Puzzle;
use crate::error::Result;
use crate::jobs::{Feeder, Order, Pipeline, input_sources};
use crate::{Context, Database, Error};

const PIPELINE: Pipeline = Pipeline { order: Order::Input, window: 4096 };

impl Database {
    /// Visits the puzzles of some collections and files, whose names start from `folder`. A name that
    /// stands for both gives both.
    pub(crate) fn each_excluded(
        &self,
        names: &[impl AsRef<Path>],
        folder: &Path,
        store: Option<&Store>,
        context: &Context,
        mut visit: impl FnMut(Puzzle) -> Result<()>,
    ) -> Result<()> {
        for name in names.iter().map(AsRef::as_ref) {
            let members = store.zip(name.to_str()).map(|(store, name)| store.members(name));
            let members = members.transpose()?.unwrap_or_default();
            members.iter().try_for_each(|&(_, puzzle)| visit(puzzle))?;
            let path = folder.join(name);
            if path.symlink_metadata().is_ok() || path == Path::new("-") {
                let _stage = context.stage("excluding", None);
                let sources = input_sources(&[path], Some(self.path()), context)?;
                if sources.is_empty() {
                    return Err(fruitless(name.display()));
                }
                sources.into_iter().try_for_each(|source| read(source, context, &mut visit))?;
            } else if members.is_empty() {
                let (name, path) = (name.display(), path.display());
                return Err(Error::NotFound(format!(
                    "cannot exclude `{name}`: there is no such collection, and no file {path}"
                )));
            }
        }
        Ok(())
    }
}

/// As in `import`, faults are named and the rest goes on. But a file that gives no puzzle is a
/// failure: what it was meant to keep out would be chosen.
fn read(
    source: Source,
    context: &Context,
    visit: &mut impl FnMut(Puzzle) -> Result<()>,
) -> Result<()> {
    let (name, mut puzzles) = (source.name().to_owned(), 0);
    let feed = move |feeder: &mut Feeder<Item>| {
        let _ = source.read(&ReadOptions::default(), &mut |item: Item| {
            feeder.feed(Item { content: item.content.map(|entry| entry.slim()), ..item })
        });
        Ok(())
    };
    let check =
        |(): &mut (), item: Item| (item.place, item.content.and_then(|entry| entry.puzzle()));
    PIPELINE.run(
        context,
        feed,
        || (),
        |state, item, _| check(state, item),
        |items| {
            for (place, content) in items {
                puzzles += u64::from(content.is_ok());
                match content {
                    Ok(puzzle) => visit(puzzle)?,
                    Err(fault) => fault.tell(context, &name, &place),
                }
            }
            Result::<_>::Ok(ControlFlow::Continue(()))
        },
    )?;
    if puzzles == 0 { Err(fruitless(name)) } else { Ok(()) }
}

fn fruitless(name: impl Display) -> Error {
    Error::Input(format!("{name} has no puzzle to exclude"))
}
