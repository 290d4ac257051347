//! Masks and plans: small texts that people type.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

use crate::engine::generate::Mask;
use crate::error::Result;
use crate::{Context, Error};

/// The most that is read of a mask or a plan.
const MOST_BYTES: u64 = 1 << 20;

/// The mask in the file that `text` names, starting from `folder`, or else the one that it draws.
pub fn read_mask(text: &str, folder: &Path, context: &Context) -> Result<Mask> {
    let path = folder.join(text);
    if text.is_empty() || !path.exists() {
        let or_file = if text.len() < 81 { ", and no file has this name" } else { "" };
        return text.parse().map_err(|why| Error::Request(format!("{why}{or_file}")));
    }
    let drawn = read_text(&path, context)?;
    drawn.parse().map_err(|why| Error::Input(format!("{}: {why}", path.display())))
}

/// The text of a small file, in UTF-8 or with a byte order mark.
pub fn read_text(path: &Path, context: &Context) -> Result<String> {
    let (name, path) = (path.display(), path.to_owned());
    let read = context.wait_for(move || {
        let mut text = String::new();
        let file = DecodeReaderBytes::new(File::open(path)?);
        file.take(MOST_BYTES + 1).read_to_string(&mut text).map(|_| text)
    })?;
    match read.map_err(|cause| Error::io(format_args!("cannot read {name}"), cause))? {
        text if text.len() as u64 > MOST_BYTES => {
            Err(Error::Input(format!("{name} is over 1 MiB")))
        }
        text => Ok(text),
    }
}
