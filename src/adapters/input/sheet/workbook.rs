//! Excel and OpenDocument workbooks.

use std::fs::File;
use std::io::BufReader;

use calamine::{Data, DataRef, Dimensions, ExcelDateTime, Ods, Reader, Sheets, Xls, Xlsb, Xlsx};
use serde_json::Value;

use super::library::attempt;
use super::{Content, Row, Sheet};
use crate::adapters::input::emit::{Emitter, Flow};
use crate::adapters::input::limits::{FREE_EXPANSION, SHARED_TEXT};

const KIND: &str = "workbook";

/// A table with a column for each cell of a puzzle and of its solution needs far fewer columns.
const MOST_COLUMNS: u32 = 1024;

/// A kind of workbook.
#[derive(Clone, Copy)]
pub enum Format {
    Xls,
    Xlsx,
    Xlsb,
    Ods,
}

/// The row and the column, from 0, and the value of a cell that is not empty.
type Filled = ((u32, u32), Data);

/// Reads every sheet, as a member named after it. Rows with nothing in them are left out.
pub fn read(file: &File, format: Format, content: &dyn Content, out: &mut Emitter) -> Flow {
    let most_text = FREE_EXPANSION.max(file.metadata()?.len() * SHARED_TEXT);
    let file = BufReader::new(file);
    let mut book = attempt(KIND, || {
        Ok::<_, calamine::Error>(match format {
            Format::Xls => Sheets::Xls(Xls::new(file)?),
            Format::Xlsx => Sheets::Xlsx(Xlsx::new(file)?),
            Format::Xlsb => Sheets::Xlsb(Xlsb::new(file)?),
            Format::Ods => Sheets::Ods(Ods::new(file)?),
        })
    })?;
    let is_worksheet = |sheet: &&calamine::Sheet| sheet.typ == calamine::SheetType::WorkSheet;
    let sheets = book.sheets_metadata().iter().filter(is_worksheet);
    for name in sheets.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        out.idle()?;
        out.part(Some(&name), |out| {
            let (mut cells, used) = attempt(KIND, || cells(&mut book, &name, most_text))?;
            cells.sort_by_key(|&(place, _)| place);
            let columns = cells.iter().map(|&((_, column), _)| column);
            let (Some(left), Some(right)) = (columns.clone().min(), columns.max()) else {
                return Ok(());
            };
            let is_narrow = (right - left < MOST_COLUMNS).then_some(());
            attempt(KIND, || is_narrow.ok_or("the sheet has more than 1,024 columns"))?;
            let mut rows = cells.chunk_by(|(a, _), (b, _)| a.0 == b.0).map(|row| {
                let mut values = vec![Value::Null; (right - left + 1) as usize];
                row.iter().for_each(|(at, data)| values[(at.1 - left) as usize] = value(data));
                Ok(Row { frame: Some((left, used)), ..Row::new(u64::from(row[0].0.0) + 1, values) })
            });
            content.sheet(Sheet { names: None, rows: &mut rows }, out)
        })?;
    }
    Ok(())
}

/// The cells of a sheet and its used range. They may share at most `most_text` bytes of text between them.
fn cells(
    book: &mut Sheets<BufReader<&File>>,
    name: &str,
    most_text: u64,
) -> Result<(Vec<Filled>, Dimensions), calamine::Error> {
    let (mut cells, mut text) = (Vec::new(), 0);
    let mut add = |place, data: &DataRef| {
        if let DataRef::SharedString(shared) = data {
            text += shared.len() as u64;
        }
        cells.extend((*data != DataRef::Empty).then(|| (place, data.clone().into())));
        (text <= most_text)
            .then_some(())
            .ok_or("its text expands past the limit of 50 times its size")
    };
    // A whole range would take memory for every empty cell within it.
    let used = match book {
        Sheets::Xlsx(book) => {
            let mut reader = book.worksheet_cells_reader(name)?;
            while let Some(cell) = reader.next_cell()? {
                add(cell.get_position(), cell.get_value())?;
            }
            reader.dimensions()
        }
        Sheets::Xlsb(book) => {
            let mut reader = book.worksheet_cells_reader(name)?;
            while let Some(cell) = reader.next_cell()? {
                add(cell.get_position(), cell.get_value())?;
            }
            reader.dimensions()
        }
        _ => {
            let range = book.worksheet_range(name)?;
            let (top, left) = range.start().unwrap_or_default();
            let place = |row: usize, column: usize| (top + row as u32, left + column as u32);
            cells.extend(range.used_cells().map(|(r, c, data)| (place(r, c), data.clone())));
            Dimensions::default()
        }
    };
    Ok((cells, used))
}

fn value(data: &Data) -> Value {
    match *data {
        Data::Int(number) => number.into(),
        // A workbook has only one kind of number.
        Data::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            (number as i64).into()
        }
        Data::Float(number) => number.into(),
        Data::Bool(truth) => truth.into(),
        Data::DateTime(time) => moment(time).into(),
        _ => Some(data.to_string()).filter(|text| !text.is_empty()).into(),
    }
}

/// A date, a time or both, as ISO text. The hours of a duration may pass 23.
fn moment(time: ExcelDateTime) -> String {
    let clock = |millis: u64| {
        let (hours, minutes, seconds) =
            (millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60);
        let clock = format!("{hours:02}:{minutes:02}:{seconds:02}.{:03}", millis % 1000);
        clock.trim_end_matches(".000").to_owned()
    };
    let (days, (year, month, day, ..)) = (time.as_f64(), time.to_ymd_hms_milli());
    match (days.abs() * 864e5).round() as u64 {
        millis if days < 0.0 => format!("-{}", clock(millis)),
        millis if time.is_duration() || days < 1.0 => clock(millis),
        millis if millis % 86_400_000 == 0 => format!("{year}-{month:02}-{day:02}"),
        millis => format!("{year}-{month:02}-{day:02} {}", clock(millis % 86_400_000)),
    }
}
