//! Excel and OpenDocument workbooks.

use std::fs::File;
use std::io::BufReader;

use calamine::{Data, Ods, Reader, Sheets, Xls, Xlsb, Xlsx};

use super::rows::{Row, Tables, attempt, number};
use crate::adapters::input::emit::{Emitter, Flow};

const KIND: &str = "workbook";

/// The columns of a sheet that are read. A table with a column for each cell of a puzzle and of its
/// solution needs far fewer, and a wider one is refused.
const MOST_COLUMNS: u32 = 1024;

/// A kind of workbook.
#[derive(Clone, Copy)]
pub enum Format {
    Xls,
    Xlsx,
    Xlsb,
    Ods,
}

/// The row and the column, from 0, and the text of a cell that is not empty.
type Filled = ((u32, u32), String);

/// Reads every sheet, as a member named after it.
pub fn read(file: &File, format: Format, tables: Tables, out: &mut Emitter) -> Flow {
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
            let cells = attempt(KIND, || cells(&mut book, &name))?;
            tables.read(None, &mut rows(cells).map(Ok), out)
        })?;
    }
    Ok(())
}

fn cells(book: &mut Sheets<BufReader<&File>>, name: &str) -> Result<Vec<Filled>, calamine::Error> {
    let mut cells = Vec::new();
    if let Sheets::Xlsx(book) = book {
        // A whole range would take memory for every empty cell within it.
        let mut reader = book.worksheet_cells_reader(name)?;
        while let Some(cell) = reader.next_cell()? {
            cells.extend(
                text(&cell.get_value().clone().into()).map(|text| (cell.get_position(), text)),
            );
        }
    } else {
        let range = book.worksheet_range(name)?;
        let (top, left) = range.start().unwrap_or_default();
        let filled =
            |(row, column, data)| Some(((top + row as u32, left + column as u32), text(data)?));
        cells.extend(range.used_cells().filter_map(filled));
    }
    cells.sort_by_key(|&(place, _)| place);
    let columns = cells.iter().map(|&((_, column), _)| column);
    match columns.clone().max().zip(columns.min()) {
        Some((right, left)) if right - left >= MOST_COLUMNS => {
            Err("the sheet has more than 1,024 columns".into())
        }
        _ => Ok(cells),
    }
}

fn text(data: &Data) -> Option<String> {
    match data {
        Data::Empty => None,
        Data::Float(value) => Some(number(*value)),
        Data::DateTime(time) if time.is_datetime() => {
            let (year, month, day, ..) = time.to_ymd_hms_milli();
            Some(format!("{year}-{month:02}-{day:02}"))
        }
        other => Some(other.to_string()).filter(|text| !text.is_empty()),
    }
}

/// The rows from the first of the sheet to one past the last that is used, which may be a grid's too.
fn rows(cells: Vec<Filled>) -> impl Iterator<Item = Row> {
    let is_digit = |(_, text): &&Filled| text.len() == 1;
    let is_grid = cells.iter().filter(is_digit).count() * 2 > cells.len();
    let columns = || cells.iter().map(|&((_, column), _)| column);
    let (mut left, mut right) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
    if is_grid {
        // A title may stand further left than the grid, and the grid's outer columns may be empty.
        let first =
            cells.iter().filter(is_digit).map(|&((_, column), _)| column).min().unwrap_or(0);
        left = if right < 9 {
            0
        } else if right - first < 9 {
            first
        } else {
            left
        };
        right = right.max(left + 8);
    }
    let last = cells.last().map_or(0, |&((row, _), _)| row);
    let mut cells = cells.into_iter().peekable();
    (0..=last.saturating_add(1)).map(move |row| {
        let mut values = vec![String::new(); (right - left + 1) as usize];
        while let Some(((_, column), text)) = cells.next_if(|&((next, _), _)| next == row) {
            values[column.saturating_sub(left) as usize] += &text;
        }
        values
    })
}
