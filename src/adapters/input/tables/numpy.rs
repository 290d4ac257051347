//! NumPy arrays of numbers or of strings.

use std::io::{self, BufReader, Read};

use npyz::{DType, Deserialize, NpyFile, Order, TypeChar, TypeStr};

use super::rows::{Row, Tables, attempt, number, refusal, text_of};
use crate::adapters::input::cells::{CellError, Sign};
use crate::adapters::input::emit::{Emitter, Flow};
use crate::adapters::input::limits;

const KIND: &str = "NumPy array";
const RECORDS: &str = "a NumPy array of records; save one field";
const ENDS_EARLY: &str = "the NumPy array ends early";

/// NumPy itself loads no longer header.
const LONGEST_HEADER: usize = 10_000;

/// An array in Fortran's order has to be held whole, and may have this many values.
const MOST_TURNED: u64 = 81 << 22;

type Values<'a> = Box<dyn Iterator<Item = io::Result<String>> + 'a>;

/// Reads an array. Each index of its first axis is a line, unless the array is one grid.
pub fn read(bytes: &mut dyn Read, tables: Tables, out: &mut Emitter) -> Flow {
    let mut start = Vec::new();
    bytes.take(12 + LONGEST_HEADER as u64).read_to_end(&mut start)?;
    check_header(&start)?;
    let file = attempt(KIND, || NpyFile::new(BufReader::new(start.chain(bytes))))?;
    let (shape, order, dtype) = (file.shape().to_vec(), file.order(), file.dtype());
    let DType::Plain(element) = &dtype else { return refusal(RECORDS) };
    // The library makes room for a value before it reads one, and empty values never run out.
    if !(1..=limits::LINE as u64).contains(&element.size_field()) {
        return unreadable_type(element);
    }
    let is_text = matches!(element.type_char(), TypeChar::ByteStr | TypeChar::UnicodeStr)
        && element.size_field() > 9;
    // The cells of a value, and the values of a line.
    let (cells, width) = match shape[..] {
        [] | [_] if is_text => (1, 1),
        [_, width @ 1..=64] if is_text => (1, width as usize),
        [81] | [9, 9] | [_, 81] | [_, 9, 9] | [_, 9, 9, 1] | [_, 81, 1] => (81, 1),
        [_, 162] | [_, 2, 81] | [_, 2, 9, 9] => (81, 2),
        [_, 1, 81] | [_, 1, 9, 9] | [2, _, 81] | [2, _, 9, 9] => (81, 1),
        [.., rows, columns] if rows == columns && rows <= 25 && rows != 9 => {
            return refusal(CellError::Size(rows as usize));
        }
        _ => {
            return refusal(format!(
                "a NumPy array of shape {shape:?}; (N, 81) or (N, 9, 9) is needed"
            ));
        }
    };
    let mut values = match (element.type_char(), element.size_field()) {
        (TypeChar::Int, 1) => values(file, |value: i8| value.to_string()),
        (TypeChar::Int, 2) => values(file, |value: i16| value.to_string()),
        (TypeChar::Int, 4) => values(file, |value: i32| value.to_string()),
        (TypeChar::Int, 8) => values(file, |value: i64| value.to_string()),
        (TypeChar::Uint, 1) => values(file, |value: u8| value.to_string()),
        (TypeChar::Uint, 2) => values(file, |value: u16| value.to_string()),
        (TypeChar::Uint, 4) => values(file, |value: u32| value.to_string()),
        (TypeChar::Uint, 8) => values(file, |value: u64| value.to_string()),
        (TypeChar::Float, 4) => values(file, |value: f32| number(value.into())),
        (TypeChar::Float, 8) => values(file, number),
        (TypeChar::ByteStr, _) => values(file, |value: Vec<u8>| text_of(&value)),
        (TypeChar::UnicodeStr, _) => values(file, |value: String| value),
        _ => return unreadable_type(element),
    }?;
    if order == Order::Fortran && shape.len() > 1 {
        if is_text
            || shape
                .iter()
                .try_fold(1u64, |all, &axis| all.checked_mul(axis))
                .is_none_or(|all| all > MOST_TURNED)
        {
            return refusal("a NumPy array in Fortran's order; save numpy.ascontiguousarray of it");
        }
        values = turned(values, shape)?;
    }
    let mut rows = std::iter::from_fn(|| {
        let row: io::Result<Vec<_>> = values.by_ref().take(cells * width).collect();
        let row = row.map(|row| row.chunks(cells).map(joined).collect::<Row>());
        Some(row).filter(|row| !row.as_ref().is_ok_and(Vec::is_empty))
    });
    tables.read(None, &mut rows, out)
}

/// Refuses a header with more than a plain array's two brackets. Each can double the library's time.
fn check_header(start: &[u8]) -> Flow {
    let (length, rest) = match *start.get(6..).unwrap_or_default() {
        [1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [_, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return refusal(ENDS_EARLY),
    };
    let header = String::from_utf8_lossy(&rest[..rest.len().min(length as usize)]);
    if header.contains("'descr': [") {
        refusal(RECORDS)
    } else if length as usize > LONGEST_HEADER || header.matches(['(', '[', '{']).count() > 2 {
        refusal("the NumPy array's header is damaged")
    } else {
        Ok(())
    }
}

fn unreadable_type(element: &TypeStr) -> Flow {
    refusal(format!("a NumPy array of type {element}; save it as integers or strings"))
}

fn values<'a, T: Deserialize + 'a>(
    file: NpyFile<impl Read + 'a>,
    text: fn(T) -> String,
) -> io::Result<Values<'a>> {
    let cut = |error: io::Error| match error.kind() {
        io::ErrorKind::UnexpectedEof => io::Error::other(ENDS_EARLY),
        _ => error,
    };
    Ok(Box::new(attempt(KIND, || file.data::<T>())?.map(move |value| value.map(text).map_err(cut))))
}

/// The cells of an array whose first axis runs fastest, with the last running fastest instead.
fn turned<'a>(values: Values, shape: Vec<u64>) -> io::Result<Values<'a>> {
    let byte = |value: String| {
        Sign::of(&value)
            .filter(|sign| !sign.is_number())
            .and_then(|sign| sign.char().try_into().ok())
    };
    let bytes: Vec<u8> =
        values.map(|value| Ok(byte(value?).unwrap_or(b'?'))).collect::<io::Result<_>>()?;
    Ok(Box::new((0..bytes.len() as u64).map(move |index| {
        let step = |(rest, at): (u64, u64), &axis: &u64| (rest / axis, at * axis + rest % axis);
        let (_, at) = shape.iter().rev().fold((index, 0), step);
        Ok(char::from(bytes[at as usize]).into())
    })))
}

/// A value, or the cells of a grid as one word. If some are no cells, they stay apart for the fault.
fn joined(values: &[String]) -> String {
    let cell = |value: &String| Sign::of(value).filter(|sign| !sign.is_number()).map(Sign::char);
    let word = values.iter().map(cell).collect::<Option<_>>().filter(|_| values.len() > 1);
    word.unwrap_or_else(|| values.join(" "))
}
