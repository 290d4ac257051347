//! What gzip and zip need beyond their libraries.

use std::fs::File;
use std::io::{self, BufRead, ErrorKind, Read, Seek, SeekFrom, Write};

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

/// The bytes that [`numbered`] puts before each name.
pub const NUMBER_BYTES: usize = 4;

/// A copy of a zip whose directory starts at `directory`, with a number before each member's name. The
/// library keeps members by name, and so only one of several that share it.
pub fn numbered(mut zip: impl Read + Seek, directory: u64, watch: &Watch) -> io::Result<File> {
    let too_many = |_| io::Error::other("members of this large zip share names; unpack it first");
    zip.rewind()?;
    let mut copy = watch.spool(zip.by_ref().take(directory), tempfile::tempfile)?;
    let (mut old, mut new, mut count) = (Vec::new(), Vec::new(), 0usize);
    zip.read_to_end(&mut old)?;
    let mut rest = &old[..];
    while let Some(header) =
        rest.first_chunk::<46>().filter(|header| header.starts_with(b"PK\x01\x02"))
    {
        let length = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
        let Some(texts) = rest.get(46..46 + length(28) + length(30) + length(32)) else { break };
        let longer = u16::try_from(length(28) + NUMBER_BYTES).map_err(too_many)?;
        let number = format!("{count:04x}");
        new.extend(
            [&header[..28], &longer.to_le_bytes(), &header[30..], number.as_bytes(), texts]
                .concat(),
        );
        (rest, count) = (&rest[46 + texts.len()..], count + 1);
    }
    let count = u16::try_from(count).map_err(too_many)?.to_le_bytes();
    let size = u32::try_from(new.len()).map_err(too_many)?.to_le_bytes();
    let start = u32::try_from(directory).map_err(too_many)?.to_le_bytes();
    new.extend([&b"PK\x05\x06\0\0\0\0"[..], &count, &count, &size, &start, &[0, 0]].concat());
    watch.system(copy.seek(SeekFrom::End(0)).and_then(|_| copy.write_all(&new)))?;
    Ok(copy)
}
