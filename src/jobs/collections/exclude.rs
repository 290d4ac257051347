//! The puzzles that a choice has to avoid.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crate::adapters::input::{Entry, Fault, Item, ReadOptions, Source};
use crate::adapters::store::Store;
use crate::engine::board::Puzzle;
use crate::engine::generate::solution_class;
use crate::error::Result;
use crate::jobs::{Feeder, Order, Pipeline, input_sources};
use crate::{Context, Database, Error};

const PIPELINE: Pipeline = Pipeline { order: Order::Input, window: 4096 };

/// Collections and files. A name that stands for both means both.
#[derive(Clone, Copy)]
pub struct Excluded<'a> {
    pub names: &'a [PathBuf],
    /// Where the names of files start from.
    pub folder: &'a Path,
}

impl<'a> Excluded<'a> {
    /// Visits the puzzles of the files, each with its file's name.
    ///
    /// As in `import`, faults are named and the rest goes on. But a file that gives no puzzle is a
    /// failure: what it was meant to keep out would be chosen.
    pub fn each_in_files(
        self,
        database: &Database,
        context: &Context,
        mut visit: impl FnMut(&'a Path, Puzzle) -> Result<()>,
    ) -> Result<()> {
        let fruitless = |name: &str| Error::input(format_args!("{name} has no puzzle to exclude"));
        for name in self.names.iter().filter(|name| self.is_file(name)) {
            let _stage = context.stage("excluding", None);
            let sources = input_sources(&[self.folder.join(name)], Some(database.path()), context)?;
            if sources.is_empty() {
                return Err(fruitless(&name.to_string_lossy()));
            }
            for source in sources {
                let (file, mut puzzles) = (source.name().to_owned(), 0);
                read_puzzles(source, Entry::slim, context, |item, puzzle| match puzzle {
                    Ok(puzzle) => visit(name, puzzle).map(|()| puzzles += 1),
                    Err(fault) => {
                        fault.tell(context, &file, &item.place);
                        Ok(())
                    }
                })?;
                if puzzles == 0 {
                    return Err(fruitless(&file));
                }
            }
        }
        Ok(())
    }

    /// Visits the members of the collections in the same way, and fails for a name that is neither.
    /// A job that adds to a collection does this while it holds the write lock.
    pub fn each_in_collections(
        self,
        store: Option<&Store>,
        mut visit: impl FnMut(&'a Path, Puzzle) -> Result<()>,
    ) -> Result<()> {
        for name in self.names {
            let members = store.zip(name.to_str()).map(|(store, name)| store.members(name));
            let members = members.transpose()?.unwrap_or_default();
            members.iter().try_for_each(|member| visit(name, member.puzzle))?;
            if members.is_empty() && !self.is_file(name) {
                return Err(Error::not_found(format_args!(
                    "cannot exclude `{}`: there is no such collection, and no file {}",
                    name.display(),
                    self.folder.join(name).display()
                )));
            }
        }
        Ok(())
    }

    fn is_file(self, name: &Path) -> bool {
        let path = self.folder.join(name);
        path.symlink_metadata().is_ok() || path == Path::new("-")
    }
}

/// The classes of the solution grids that the members of all collections have.
pub fn held_solutions(store: &Store) -> Result<HashSet<u64>> {
    let mut held = HashSet::new();
    store.each_held_solution(|solution| _ = held.insert(solution_class(solution)))?;
    Ok(held)
}

/// Visits what a file has, as much of each entry as `keep` leaves, with its puzzle or its fault.
pub fn read_puzzles(
    source: Source,
    keep: fn(Entry) -> Entry,
    context: &Context,
    mut visit: impl FnMut(Item, Result<Puzzle, Fault>) -> Result<()>,
) -> Result<()> {
    let feed = move |feeder: &mut Feeder<Item>| {
        let _ = source.read(&ReadOptions::default(), &mut |item: Item| {
            feeder.feed(Item { content: item.content.map(keep), ..item })
        });
        Ok(())
    };
    let check = |item: Item| {
        let puzzle = item.content.as_ref().map_err(Fault::clone).and_then(Entry::puzzle);
        (item, puzzle)
    };
    PIPELINE.run(
        context,
        feed,
        || (),
        |(), item, _| check(item),
        |items| {
            items.into_iter().try_for_each(|(item, puzzle)| visit(item, puzzle))?;
            Result::<_>::Ok(ControlFlow::Continue(()))
        },
    )
}
