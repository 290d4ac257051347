//! NumPy arrays of numbers or of strings.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};

use serde::Deserialize;
use serde_json::Value;

use super::library::of_bytes;
use super::{Content, Row, Sheet};
use crate::adapters::input::cells::{self, CellError, misfit};
use crate::adapters::input::emit::{Emitter, Flow, Halt};
use crate::adapters::input::limits::LINE;
use crate::adapters::input::value;

/// NumPy itself loads no longer header.
const LONGEST_HEADER: usize = 10_000;

/// An array in Fortran's order has to be held whole, and may have this many bytes.
const MOST_TURNED: usize = 81 << 21;

#[derive(Deserialize)]
struct Header {
    /// The order of the bytes, the kind and the size of a value, as in `<i8`.
    descr: Value,
    fortran_order: bool,
    shape: Vec<usize>,
}

type Rows<'a> = Box<dyn Iterator<Item = Flow<Row>> + 'a>;

/// Reads an array.
pub fn read(bytes: &mut dyn Read, content: &dyn Content, out: &mut Emitter) -> Flow {
    content.sheet(Sheet { names: None, rows: &mut rows(bytes)? }, out)
}

/// Reads the arrays of an `.npz`, each with the one that holds its solutions as a second column.
pub fn read_set(arrays: &[(String, File)], content: &dyn Content, out: &mut Emitter) -> Flow {
    let open =
        |at: usize| (&arrays[at].1).rewind().map_err(Halt::from).and_then(|()| rows(&arrays[at].1));
    let first = |at| value::grids("", open(at).ok()?.next()?.ok()?.values.first()?).pop()?.ok();
    let firsts: Vec<_> = (0..arrays.len()).map(|at| first(at).map(|cells| cells.grid)).collect();
    let solves = |puzzle: usize, other: usize| {
        firsts[puzzle].zip(firsts[other]).is_some_and(|(a, b)| a != b && misfit(&a, &b).is_none())
    };
    let all = || 0..arrays.len();
    for at in all().filter(|&at| !all().any(|puzzle| solves(puzzle, at))) {
        out.part(Some(&arrays[at].0), |out| {
            let mut solutions = all().find(|&other| solves(at, other)).map(open).transpose()?;
            let names = solutions.is_some().then(|| vec!["puzzle".into(), "solution".into()]);
            let mut rows = open(at)?.map(|row| {
                let (mut row, solution) =
                    (row?, solutions.as_mut().and_then(Iterator::next).transpose()?);
                row.values.extend(solution.into_iter().flat_map(|solution| solution.values));
                Ok(row)
            });
            content.sheet(Sheet { names, rows: &mut rows }, out)
        })?;
    }
    Ok(())
}

/// Each index of an array's first axis is a row, unless the array is one grid.
fn rows<'a>(bytes: impl Read + 'a) -> Flow<Rows<'a>> {
    let mut bytes: Box<dyn Read> = Box::new(BufReader::new(bytes));
    let Header { descr, fortran_order, shape } = header(&mut bytes)?;
    let descr = descr.as_str().ok_or(Halt::file("a NumPy array of records; save one field"))?;
    let (is_big_endian, kind) = (descr.starts_with('>'), descr.chars().nth(1).unwrap_or('?'));
    let size = match (kind, descr.get(2..).and_then(|size| size.parse().ok())) {
        ('i' | 'u', Some(size @ (1 | 2 | 4 | 8))) | ('f', Some(size @ (4 | 8))) => size,
        ('S', Some(size @ 1..=LINE)) => size,
        ('U', Some(size @ 1..=LINE)) => 4 * size,
        ('b', _) => return Err(Halt::Barren("a NumPy array of truth values".into())),
        _ => return refusal(format!("of type {descr}; save it as integers or strings")),
    };
    let is_text = matches!(kind, 'S' | 'U') && size > if kind == 'S' { 9 } else { 36 };
    // The rows, the values of a row, and the cells of a value.
    let (count, width, cells) = match shape[..] {
        [] if is_text => (1, 1, 1),
        [count] if is_text => (count, 1, 1),
        [count, width @ 1..=64] if is_text => (count, width, 1),
        [81] | [9, 9] => (1, 1, 81),
        [n, 81] | [n, 9, 9] | [n, 9, 9, 1] | [n, 81, 1] | [n, 1, 81] | [n, 1, 9, 9] => (n, 1, 81),
        [n, 162] | [n, 2, 81] | [n, 2, 9, 9] => (n, 2, 81),
        [2, n, 81] | [2, n, 9, 9] => (n.saturating_mul(2), 1, 81),
        [.., rows, columns] if rows == columns && rows <= 25 && rows != 9 => {
            return Err(Halt::file(CellError::Size(rows)));
        }
        _ => {
            let cause = format!("a NumPy array of shape {shape:?}; (N, 81) or (N, 9, 9) is needed");
            return Err(Halt::Barren(cause));
        }
    };
    if fortran_order && shape.len() > 1 {
        bytes = Box::new(Cursor::new(turned(&mut bytes, &shape, size)?));
    }
    let mut buffer = vec![0; cells * size];
    let mut next = move || -> Flow<Value> {
        bytes.read_exact(&mut buffer).map_err(cut)?;
        let mut values: Vec<_> =
            buffer.chunks_mut(size).map(|bytes| value(bytes, kind, is_big_endian)).collect();
        let signs: Option<Vec<_>> = values.iter().map(value::sign).collect();
        Ok(match signs.map(|signs| cells::read(&signs)) {
            _ if cells == 1 => values.remove(0),
            Some(Ok(cells)) if cells.marks.is_none() && cells.symbols.is_none() => {
                cells.grid.to_string().into()
            }
            _ => values.into(),
        })
    };
    let row = move |line| Ok(Row::new(line, (0..width).map(|_| next()).collect::<Flow<_>>()?));
    Ok(Box::new((1..=count as u64).map(row)))
}

/// The header is a Python dictionary, which differs from JSON only in its spelling.
fn header(bytes: &mut dyn Read) -> Flow<Header> {
    let damaged = || Halt::file("the NumPy array's header is damaged");
    let (mut start, mut length) = ([0; 8], [0; 4]);
    bytes.read_exact(&mut start).map_err(cut)?;
    bytes.read_exact(&mut length[..if start[6] == 1 { 2 } else { 4 }]).map_err(cut)?;
    let length = Some(u32::from_le_bytes(length) as usize).filter(|&it| it <= LONGEST_HEADER);
    let mut text = vec![0; length.ok_or_else(damaged)?];
    bytes.read_exact(&mut text).map_err(cut)?;
    let spellings = [(" ", ""), ("'", "\""), ("(", "["), (")", "]"), (",]", "]"), (",}", "}")];
    let json = (spellings.into_iter().chain([("True", "true"), ("False", "false")]))
        .fold(String::from_utf8_lossy(&text).into_owned(), |text, (from, to)| {
            text.replace(from, to)
        });
    serde_json::from_str(&json).map_err(|_| damaged())
}

fn value(bytes: &mut [u8], kind: char, is_big_endian: bool) -> Value {
    let word = if kind == 'U' { 4 } else { bytes.len() };
    if is_big_endian {
        bytes.chunks_mut(word).for_each(<[u8]>::reverse);
    }
    let bits = |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
    match kind {
        'S' => of_bytes(&bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |at| at + 1)]),
        'U' => {
            let chars = bytes.chunks(4).filter_map(|word| char::from_u32(bits(word) as u32));
            chars.take_while(|&c| c != '\0').collect::<String>().into()
        }
        'f' if word == 4 => f32::from_bits(bits(bytes) as u32).into(),
        'f' => f64::from_bits(bits(bytes)).into(),
        'i' => ((bits(bytes) as i64) << (64 - 8 * word) >> (64 - 8 * word)).into(),
        _ => bits(bytes).into(),
    }
}

/// The bytes of an array whose first axis runs fastest, with the last running fastest instead.
fn turned(bytes: &mut dyn Read, shape: &[usize], size: usize) -> Flow<Vec<u8>> {
    let length = shape.iter().try_fold(size, |all, &axis| all.checked_mul(axis));
    let Some(length) = length.filter(|&length| length <= MOST_TURNED) else {
        return refusal("in Fortran's order; save numpy.ascontiguousarray of it".into());
    };
    let mut turned = vec![0; length];
    for index in 0..length / size {
        let step =
            |(rest, at): (usize, usize), &axis: &usize| (rest / axis, at * axis + rest % axis);
        let (_, at) = shape.iter().fold((index, 0), step);
        bytes.read_exact(&mut turned[at * size..][..size]).map_err(cut)?;
    }
    Ok(turned)
}

fn refusal<T>(what: String) -> Flow<T> {
    Err(Halt::file(format!("a NumPy array {what}")))
}

fn cut(error: io::Error) -> Halt {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Halt::Damaged("the NumPy array ends early".into()),
        _ => error.into(),
    }
}
