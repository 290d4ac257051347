//! Decoded text that can be looked at before it is taken, and that counts its lines.

use std::borrow::Cow;
use std::io::{self, BufRead, ErrorKind, Read};

use super::encoding::Decoder;
use super::limits::{LINE, SKIPPED_LINE};

/// Whether reading may have to wait for a writer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// A file.
    Steady,
    /// A pipe or a terminal.
    Live,
}

/// UTF-8 with `\n` line ends. A read error looks like the end, until [`Text::check`] reports it.
pub struct Text<'a> {
    bytes: Box<dyn Read + 'a>,
    pace: Pace,
    chunk: Vec<u8>,
    decoder: Decoder,
    buffer: Vec<u8>,
    /// Where the text not yet taken starts in `buffer`.
    start: usize,
    line: u64,
    /// Set once the bytes have ended, well or badly.
    end: Option<io::Result<()>>,
}

impl<'a> Text<'a> {
    pub fn new(bytes: Box<dyn Read + 'a>, pace: Pace) -> Self {
        let (chunk, decoder) = (vec![0; 1 << 16], Decoder::default());
        Self { bytes, pace, chunk, decoder, buffer: Vec::new(), start: 0, line: 1, end: None }
    }

    /// Text in memory, whose first line has the number `line`.
    pub fn of(text: &str, line: u64) -> Self {
        let (mut decoder, mut buffer) = (Decoder::default(), Vec::new());
        decoder.push(text.as_bytes(), &mut buffer);
        let (bytes, pace, end) = (Box::new(io::empty()), Pace::Steady, Some(Ok(())));
        Self { bytes, pace, chunk: Vec::new(), decoder, buffer, start: 0, line, end }
    }

    /// The number of the line that comes next.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Whether getting the next line may mean waiting.
    pub fn may_wait(&self) -> bool {
        self.pace == Pace::Live && memchr::memchr(b'\n', self.unread()).is_none()
    }

    /// Fails if the text was ended by a read error.
    pub fn check(&self) -> io::Result<()> {
        match &self.end {
            Some(Err(error)) => Err(io::Error::other(error.to_string())),
            _ => Ok(()),
        }
    }

    /// The line that starts `offset` bytes ahead, without its end. Of a line over the limit, some
    /// part that is over the limit too. A line that an error cut short is not given.
    pub fn peek_bytes(&mut self, offset: usize) -> Option<&[u8]> {
        let mut searched = offset;
        let end = loop {
            let available = self.unread().len();
            if let Some(at) = memchr::memchr(b'\n', self.unread().get(searched..).unwrap_or(&[])) {
                break searched + at;
            }
            searched = searched.max(available);
            if available > offset + LINE {
                break available;
            }
            if !self.fill() {
                (available > offset && self.check().is_ok()).then_some(())?;
                break available;
            }
        };
        Some(&self.unread()[offset..end])
    }

    /// As [`Text::peek_bytes`].
    pub fn peek(&mut self, offset: usize) -> Option<Cow<'_, str>> {
        self.peek_bytes(offset).map(String::from_utf8_lossy)
    }

    /// Calls `visit` with each line ahead until it gives an answer or `reach` bytes have passed.
    pub fn look_ahead<T>(
        &mut self,
        reach: usize,
        mut visit: impl FnMut(&str) -> Option<T>,
    ) -> Option<T> {
        let mut offset = 0;
        while offset < reach {
            let line = self.peek(offset)?;
            offset += line.len() + 1;
            if let Some(answer) = visit(&line) {
                return Some(answer);
            }
        }
        None
    }

    /// Takes the next line, which was peeked and has `length` bytes.
    pub fn take_line(&mut self, length: usize) {
        self.start = self.buffer.len().min(self.start + length + 1);
        self.line += 1;
    }

    /// Takes a byte-order mark, if one comes next.
    pub fn skip_byte_order_mark(&mut self) {
        while self.unread().starts_with("\u{feff}".as_bytes()) {
            self.start += '\u{feff}'.len_utf8();
        }
    }

    /// Takes the rest of the line, however long. False if it seems to have no end.
    pub fn skip_line(&mut self) -> bool {
        let mut skipped = 0;
        while skipped <= SKIPPED_LINE {
            if let Some(length) = memchr::memchr(b'\n', self.unread()) {
                self.take_line(length);
                return true;
            }
            skipped += self.unread().len();
            self.start = self.buffer.len();
            if !self.fill() {
                return true;
            }
        }
        false
    }

    fn unread(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Reads until there is more text. False at the end.
    fn fill(&mut self) -> bool {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let before = self.buffer.len();
        while self.end.is_none() && self.buffer.len() == before {
            match self.bytes.read(&mut self.chunk) {
                Ok(0) => {
                    self.decoder.finish(&mut self.buffer);
                    self.end = Some(Ok(()));
                }
                Ok(count) => self.decoder.push(&self.chunk[..count], &mut self.buffer),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => self.end = Some(Err(error)),
            }
        }
        self.buffer.len() > before
    }
}

/// The text as a parser's input, which may not run past [`LINE`] bytes between two tokens.
pub struct Tokens<'t, 'a> {
    pub text: &'t mut Text<'a>,
    taken: usize,
    /// The line of the latest byte that the parser was given.
    latest_line: u64,
    /// The last line that the parser may see.
    last_line: u64,
}

impl<'t, 'a> Tokens<'t, 'a> {
    pub fn new(text: &'t mut Text<'a>) -> Self {
        Self { latest_line: text.line, text, taken: 0, last_line: u64::MAX }
    }

    /// Notes that the parser has finished a token.
    pub fn next_token(&mut self) {
        self.taken = 0;
    }

    /// Makes the input end with this line.
    pub fn end_with(&mut self, line: u64) {
        self.last_line = line;
    }

    /// The line that [`Read::read`] has reached.
    pub fn latest_line(&self) -> u64 {
        self.latest_line
    }
}

impl BufRead for Tokens<'_, '_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.taken > LINE {
            return Err(io::Error::other("a value is longer than the limit of 1 MiB"));
        }
        if self.text.line > self.last_line {
            return Ok(&[]);
        }
        if self.text.unread().is_empty() && !self.text.fill() {
            self.text.check()?;
        }
        Ok(self.text.unread())
    }

    fn consume(&mut self, count: usize) {
        self.text.line += memchr::memchr_iter(b'\n', &self.text.unread()[..count]).count() as u64;
        self.text.start += count;
        self.taken += count;
    }
}

impl Read for Tokens<'_, '_> {
    /// Never reads past a line's end, so that what follows a value is left for the next reader.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let available = self.fill_buf()?;
        let available = &available[..available.len().min(buffer.len())];
        let count = memchr::memchr(b'\n', available).map_or(available.len(), |end| end + 1);
        buffer[..count].copy_from_slice(&available[..count]);
        if count > 0 {
            self.latest_line = self.text.line;
        }
        self.consume(count);
        Ok(count)
    }
}
