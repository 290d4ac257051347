//! Decoded text that can be looked at before it is taken, and that counts its lines.

use std::borrow::Cow;
use std::io::{self, BufRead, ErrorKind, Read};

use memchr::{memchr, memchr_iter};

use super::limits::{LINE, LONG_VALUE, SKIPPED_LINE};

/// How many of the bytes that were taken are kept, so that they can be read again.
const HISTORY: usize = 2 * LINE;

/// Whether reading may have to wait for a writer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// A file.
    Steady,
    /// A pipe or a terminal.
    Live,
}

/// UTF-8 bytes as text with `\n` line ends. A read error looks like the end, until [`Text::check`] reports it.
pub struct Text<'a> {
    bytes: Box<dyn BufRead + 'a>,
    pace: Pace,
    after_carriage_return: bool,
    buffer: Vec<u8>,
    /// Where the text not yet taken starts in `buffer`.
    start: usize,
    /// How many bytes came before `buffer`.
    dropped: u64,
    line: u64,
    /// Set once the bytes have ended, well or badly.
    end: Option<io::Result<()>>,
}

impl<'a> Text<'a> {
    pub fn new(bytes: impl BufRead + 'a, pace: Pace) -> Self {
        let (after_carriage_return, buffer, start, dropped, end) = Default::default();
        let bytes = Box::new(bytes);
        Self { bytes, pace, after_carriage_return, buffer, start, dropped, line: 1, end }
    }

    /// Text in memory, whose first line has the number `line`.
    pub fn of(text: &'a str, line: u64) -> Self {
        Self { line, ..Self::new(text.as_bytes(), Pace::Steady) }
    }

    /// How many bytes have been taken.
    pub fn offset(&self) -> u64 {
        self.dropped + self.start as u64
    }

    /// The number of the line that comes next.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Goes back to an earlier offset, which a parser has run past. False if that is too far back.
    pub fn rewind(&mut self, offset: u64) -> bool {
        let Some(start) = offset.checked_sub(self.dropped) else { return false };
        let Some(again) = self.buffer.get(start as usize..self.start) else { return false };
        self.line -= memchr_iter(b'\n', again).count() as u64;
        self.start = start as usize;
        true
    }

    /// The next byte on this line that is not white space.
    pub fn next_mark(&mut self) -> Option<u8> {
        loop {
            // Joined files have a byte-order mark within.
            if self.unread().starts_with("\u{feff}".as_bytes()) {
                self.start += '\u{feff}'.len_utf8();
            }
            if let Some(&byte) = self.unread().iter().find(|byte| !matches!(byte, b' ' | b'\t')) {
                return (byte != b'\n').then_some(byte);
            }
            (self.unread().len() <= LINE && self.fill()).then_some(())?;
        }
    }

    /// Whether getting the next line may mean waiting.
    pub fn may_wait(&self) -> bool {
        self.pace == Pace::Live && memchr(b'\n', self.unread()).is_none()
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
            if let Some(at) = memchr(b'\n', self.unread().get(searched..).unwrap_or(&[])) {
                break searched + at;
            }
            searched = searched.max(available);
            if available > offset + LINE || !self.fill() {
                break Some(available).filter(|&end| end > offset && self.check().is_ok())?;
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
            let length = self.peek_bytes(offset)?.len();
            if let Some(answer) = visit(&self.peek(offset)?) {
                return Some(answer);
            }
            offset += length + 1;
        }
        None
    }

    /// Takes the rest of the line, however long. False if it seems to have no end.
    pub fn skip_line(&mut self) -> bool {
        let last = self.offset() + SKIPPED_LINE;
        loop {
            if let Some(length) = memchr(b'\n', self.unread()) {
                (self.start, self.line) = (self.start + length + 1, self.line + 1);
                return true;
            }
            self.start = self.buffer.len();
            if self.offset() > last || !self.fill() {
                self.line += 1;
                return self.offset() <= last;
            }
        }
    }

    fn unread(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Reads until there is more text. False at the end.
    fn fill(&mut self) -> bool {
        if let spare @ HISTORY.. = self.start.saturating_sub(HISTORY) {
            self.buffer.drain(..spare);
            (self.start, self.dropped) = (HISTORY, self.dropped + spare as u64);
        }
        let before = self.buffer.len();
        while self.end.is_none() && self.buffer.len() == before {
            match self.bytes.fill_buf() {
                Ok([]) => self.end = Some(Ok(())),
                Ok(bytes) => {
                    append(bytes, &mut self.buffer, &mut self.after_carriage_return);
                    let count = bytes.len();
                    self.bytes.consume(count);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => self.end = Some(Err(error)),
            }
        }
        self.buffer.len() > before
    }
}

/// Appends `bytes` to `text`, with `\n` for any line end.
fn append(mut bytes: &[u8], text: &mut Vec<u8>, after_carriage_return: &mut bool) {
    while !bytes.is_empty() {
        if std::mem::take(after_carriage_return) {
            bytes = bytes.strip_prefix(b"\n").unwrap_or(bytes);
        }
        let Some(end) = memchr(b'\r', bytes) else { return text.extend_from_slice(bytes) };
        text.extend_from_slice(&bytes[..end]);
        text.push(b'\n');
        *after_carriage_return = true;
        bytes = &bytes[end + 1..];
    }
}

/// The text as a parser's input, which may not run past [`LINE`] bytes between two tokens.
pub struct Tokens<'t, 'a> {
    pub text: &'t mut Text<'a>,
    taken: usize,
    /// The last line that the parser may see.
    last_line: u64,
    /// Whether the parser has met the end.
    pub has_ended: bool,
}

impl<'t, 'a> Tokens<'t, 'a> {
    pub fn new(text: &'t mut Text<'a>, last_line: u64) -> Self {
        Self { text, taken: 0, last_line, has_ended: false }
    }

    /// Notes that the parser has finished a token.
    pub fn next_token(&mut self) {
        self.taken = 0;
    }
}

impl BufRead for Tokens<'_, '_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.taken > LINE {
            return Err(io::Error::other(LONG_VALUE));
        }
        if self.text.line > self.last_line {
            self.has_ended = true;
            return Ok(&[]);
        }
        if self.text.unread().is_empty() && !self.text.fill() {
            self.text.check()?;
            self.has_ended = true;
        }
        Ok(self.text.unread())
    }

    fn consume(&mut self, count: usize) {
        self.text.line += memchr_iter(b'\n', &self.text.unread()[..count]).count() as u64;
        self.text.start += count;
        self.taken += count;
    }
}

impl Read for Tokens<'_, '_> {
    /// Never reads past a line's end, so that what follows a value is left for the next reader.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let available = self.fill_buf()?;
        let available = &available[..available.len().min(buffer.len())];
        let count = memchr(b'\n', available).map_or(available.len(), |end| end + 1);
        buffer[..count].copy_from_slice(&available[..count]);
        self.consume(count);
        Ok(count)
    }
}
