//! Small texts that people type: masks, plans, styles and front matter.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::Result;
use crate::{Context, Error};

const MOST_BYTES: u64 = 1 << 20;

/// A file's text, which can name the line of a fault.
pub struct Typed {
    name: String,
    /// With `\n` at the end of each line.
    pub text: String,
    /// Where each line starts.
    starts: Vec<usize>,
}

impl Typed {
    /// Reads UTF-8, or UTF-16 with its byte order mark.
    pub fn read(path: &Path, context: &Context) -> Result<Self> {
        let (name, path) = (path.display().to_string(), path.to_owned());
        let read = context.wait_for(move || {
            let mut bytes = Vec::new();
            File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
        })?;
        let bytes = read.map_err(|cause| Error::io(format_args!("cannot read {name}"), cause))?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(Error::input(format_args!("{name} is over 1 MiB")));
        }
        let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        let starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let file = Self { name, text, starts };
        match file.text.find(['\0', char::REPLACEMENT_CHARACTER]) {
            Some(at) => Err(file.fault(at, "this must be plain text; save it as UTF-8")),
            None => Ok(file),
        }
    }

    /// The line that has this byte, as `file:line`.
    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.name, self.line(offset))
    }

    /// An error at the line that has this byte.
    pub fn fault(&self, offset: usize, why: impl Display) -> Error {
        Error::input(format_args!("{}: {why}", self.place(offset)))
    }

    /// Why it is not the TOML that was expected.
    pub fn toml_fault(&self, error: &toml::de::Error) -> Error {
        let start = error.span().map_or(0, |span| span.start);
        let line = self.text.lines().nth(self.line(start) - 1).unwrap_or_default();
        let is_bare_range = line.contains("..") && !line.contains(['"', '\'']);
        let advice = if is_bare_range { "; a range needs quotes, as in \"36..40\"" } else { "" };
        self.fault(start, format_args!("{}{advice}", error.message()))
    }

    fn line(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }
}
