//! What unpacking needs beyond its libraries.

use std::io::{self, BufRead, ErrorKind, Read};

use flate2::bufread::GzDecoder;

use super::bytes::Watch;

/// The fault of compressed data that was cut short. What came before the cut is sound.
pub const ENDS_EARLY: &str = "the compressed data ends early";

/// A decoder's output, held to the limit of expansion and with its errors in plain words.
pub struct Unpacked<'w, R>(pub R, pub &'w Watch);

impl<R: Read> Read for Unpacked<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => io::Error::other(ENDS_EARLY),
            ErrorKind::InvalidInput | ErrorKind::InvalidData => {
                io::Error::other(format!("the compressed data is damaged ({error})"))
            }
            _ => error,
        })?;
        self.1.expand(count).map(|()| count)
    }
}

/// The members of a gzip file one after another. Tapes and block devices pad them with zeros.
pub struct Gunzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Gunzip<R> {
    pub fn new(bytes: R) -> Self {
        Self(Some(GzDecoder::new(bytes)))
    }
}

impl<R: BufRead> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let Some(mut rest) = self.0.take().map(GzDecoder::into_inner) else { break };
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            if !rest.fill_buf()?.is_empty() {
                *self = Self::new(rest);
            }
        }
        Ok(0)
    }
}
