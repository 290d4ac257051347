//! The format that the ending of a file's name asks for.

use std::path::Path;

use super::check_writable;
use crate::engine::prose::list;
use crate::error::{Error, Result};
use crate::spelling::field;

/// Endings that promise a format. A file that has one and holds something else would mislead.
const PROMISES: &str = "\
    csv tsv json jsonl ndjson xml yaml yml toml sql parquet arrow feather avro orc npy npz pkl h5 \
    db sqlite sqlite3 duckdb xls xlsx xlsm ods doc docx odt rtf ppt pptx epub md tex htm html pdf ps \
    eps svg svgz png jpg jpeg gif webp bmp tif tiff sdm sdk sdx ss opensudoku \
    zip bz2 xz zst lz4 7z rar tar tgz";

/// The format to write: the one `given`, or else the one that `endings` lists for the name `out`.
///
/// A last `.gz` is passed over, since [`Output`](super::Output) compresses. It gives `None`, for the
/// command's default, if there is no file or its ending promises nothing, as `.txt` does. An ending that
/// promises a format which is not among `endings` is refused.
pub fn choose_format<F: Copy>(
    given: Option<F>,
    out: Option<&Path>,
    endings: &[(&str, F)],
) -> Result<Option<F>> {
    let (None, Some(out)) = (given, out) else { return Ok(given) };
    let plain = if has_ending(out, "gz") { out.with_extension("") } else { out.into() };
    if let Some(&(_, format)) = endings.iter().find(|(ending, _)| has_ending(&plain, ending)) {
        return Ok(Some(format));
    }
    let Some(promise) = PROMISES.split(' ').find(|ending| has_ending(&plain, ending)) else {
        return Ok(None);
    };
    // No format would mend a name that must not be written at all.
    if out.exists() {
        check_writable(out, &[])?;
    }
    let is_common = |ending: &&str| *ending == "txt" || PROMISES.split(' ').any(|p| p == *ending);
    let known = endings.iter().map(|&(ending, _)| ending).filter(is_common);
    let known = known.map(|ending| format!(".{ending}"));
    Err(Error::Request(format!(
        "this command cannot write .{promise}: end {} in {}, or give {}",
        out.display(),
        list(known, "or"),
        field("format")
    )))
}

/// Whether the name ends in a dot and `ending`, in either case.
pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}
