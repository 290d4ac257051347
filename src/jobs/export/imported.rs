//! The files that a database was filled from, which no output may replace.

use std::io;
use std::path::{Path, PathBuf};

use crate::adapters::output::{file_named, is_same_file};
use crate::adapters::store::export::imported_files;
use crate::error::{Error, Result};
use crate::jobs::input_sources;
use crate::{Context, Database};

impl Database {
    /// Fails if `out` is a file that was imported, since the database keeps only its puzzles.
    ///
    /// A path is stored as it was given, so it is tried from here and from the database's folder. A
    /// source that is at neither place is known by its content.
    pub(crate) fn spare_imported(&self, out: Option<&Path>, context: &Context) -> Result<()> {
        self.spare_all_imported(file_named(out).as_slice(), context)
    }

    /// As [`Database::spare_imported`], for several files.
    pub(crate) fn spare_all_imported(
        &self,
        outs: &[impl AsRef<Path>],
        context: &Context,
    ) -> Result<()> {
        let outs: Vec<_> = outs.iter().map(AsRef::as_ref).filter(|out| out.is_file()).collect();
        let has_content = self.path().metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if outs.is_empty() || !has_content {
            return Ok(());
        }
        let refuse = |out: &Path| {
            let cause =
                format!("it was imported into {}, and would be lost", self.path().display());
            Err(Error::io(format_args!("cannot write {}", out.display()), io::Error::other(cause)))
        };
        let (folder, mut elsewhere) = (self.path().parent().unwrap_or(Path::new("")), Vec::new());
        for (path, hash) in imported_files(self.path(), context)? {
            let places = [PathBuf::from(&path), folder.join(&path)];
            let is_it = |out: &&&Path| places.iter().any(|place| is_same_file(place, out));
            if let Some(out) = outs.iter().find(is_it) {
                return refuse(out);
            } else if !places.iter().any(|place| place.exists()) {
                elsewhere.push(hash);
            }
        }
        for &out in outs.iter().filter(|_| !elsewhere.is_empty()) {
            for mut source in input_sources(&[out.into()], None, context)? {
                if source.hash(context).is_ok_and(|hash| elsewhere.contains(&hash)) {
                    return refuse(out);
                }
            }
        }
        context.check()
    }
}
