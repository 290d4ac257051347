//! Making a collection from a table: an export that was edited, or one that is all that is left.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde_json::{Map, Value};

use super::exclude::read_puzzles;
use super::{checked_name, rate_members};
use crate::adapters::output::{csv_text, key};
use crate::adapters::store::bank::{Member, Membership};
use crate::adapters::store::{Access, PuzzleRow, Store};
use crate::engine::board::{Puzzle, canonical};
use crate::engine::prose::{counted, grouped};
use crate::engine::rating::Scale;
use crate::error::Result;
use crate::jobs::bank::{Date, MOST_MEMBERS};
use crate::jobs::input_sources;
use crate::{Context, Database, Error, Event};

/// What a table made of a collection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct LoadSummary {
    /// How many members it has.
    pub members: u64,
    /// How many it had before.
    pub held: u64,
    /// How many of the puzzles are new to the database.
    pub added: u64,
}

/// A row of the table.
struct Listed {
    /// Where it stands, as `file:line`.
    place: String,
    puzzle: Puzzle,
    level: Option<String>,
    label: Option<String>,
    /// The effort that an export of this very puzzle gave.
    effort: Option<f64>,
}

/// Names faulty rows, and counts them.
struct Faults<'a> {
    context: &'a Context,
    count: u64,
}

impl Database {
    /// Makes or replaces a collection from a file of puzzles, in its order and with its columns
    /// `level` and `label`, and rates the members. A faulty row is named, and nothing changes.
    pub fn load_collection(
        &self,
        file: &Path,
        name: &str,
        context: &Context,
    ) -> Result<LoadSummary> {
        let name = checked_name(name).map_err(Error::Request)?;
        let rows = self.read_table(file, &name, context);
        let rows = rows.map_err(|error| error.having_kept("Nothing was changed"))?;
        let puzzles = context.map(&rows, |row| PuzzleRow::new(row.puzzle))?;
        let store = Store::open(self.path(), Access::Create, context)?;
        let held: Vec<_> = store.members(&name)?.iter().map(|held| held.id).collect();
        let before = store.puzzle_count()?;
        let members = store.replace_collection(&name, &puzzles, members(&rows, context))?;
        let mut efforts = Vec::new();
        for (row, id) in rows.iter().zip(members) {
            if let (Some(effort), None) = (row.effort, store.graded_puzzle(id, Scale::Se)?.1.effort)
            {
                efforts.push((id, effort));
            }
        }
        let added = store.puzzle_count()? - before;
        store.release_puzzles(&held)?;
        drop(store);
        rate_members(self, &name, Scale::Se, context)?;
        // A plan chose its members by these, and a later release may score them a little differently.
        if !efforts.is_empty() {
            Store::open(self.path(), Access::Write, context)?.restore_efforts(&efforts)?;
        }
        Ok(LoadSummary { members: rows.len() as u64, held: held.len() as u64, added })
    }

    fn read_table(&self, file: &Path, name: &str, context: &Context) -> Result<Vec<Listed>> {
        let (mut rows, mut faults) = (Vec::new(), Faults { context, count: 0 });
        let stage = context.stage("loading", None);
        for source in input_sources(&[file.to_owned()], Some(self.path()), context)? {
            let source_name = source.name().to_owned();
            read_puzzles(source, std::convert::identity, context, |item, puzzle| {
                let place = item.place.label(&source_name);
                let fields = item.content.ok().and_then(|entry| entry.fields);
                match puzzle.map(|puzzle| Listed::new(&place, puzzle, fields.as_deref())) {
                    Ok(Ok(row)) => rows.push(row),
                    Ok(Err(why)) => faults.tell(&place, "format", &why),
                    Err(fault) => faults.tell(&place, fault.reason, &fault.message),
                }
                if rows.len() > MOST_MEMBERS {
                    let most = grouped(MOST_MEMBERS as u64);
                    return Err(Error::input(format_args!(
                        "{place}: a collection has at most {most} puzzles"
                    )));
                }
                stage.tick()
            })?;
        }
        if rows.iter().any(|row| row.rewritten_date().is_some()) {
            let store = self.open_if_there(context)?;
            let members = store.map(|store| store.members(name)).transpose()?.unwrap_or_default();
            restore_dates(&mut rows, &members, &mut faults);
        }
        check_distinct(&rows, &mut faults)?;
        drop(stage);
        let file = file.display();
        match faults.count {
            0 if rows.is_empty() => Err(Error::input(format_args!("{file} has no puzzle"))),
            0 => Ok(rows),
            count => Err(Error::input(format_args!(
                "{file} has {}, so nothing was changed",
                counted(count, "faulty row")
            ))),
        }
    }
}

impl Faults<'_> {
    fn tell(&mut self, place: &str, reason: &str, message: &str) {
        self.count += 1;
        self.context.tell(Event::Fault { place, reason, message });
    }
}

impl Listed {
    fn new(place: &str, puzzle: Puzzle, fields: Option<&str>) -> Result<Self, String> {
        let fields: Map<_, _> =
            fields.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        let text = |column: &str| {
            let found = fields.iter().find(|(name, _)| name.trim().eq_ignore_ascii_case(column));
            let text = match found.map_or(&Value::Null, |(_, value)| value) {
                Value::Null => return Ok(None),
                Value::String(text) => unescaped(text.trim()).to_owned(),
                Value::Number(number) => number.to_string(),
                _ => return Err(format!("{column}: expected text or a number")),
            };
            let checked = (!text.is_empty()).then(|| checked_name(&text)).transpose();
            checked.map_err(|why| format!("{column}: {why}"))
        };
        let is_ours = text("key").is_ok_and(|own| own == Some(key(&puzzle.grid)));
        let effort = text("effort").ok().flatten().and_then(|effort| effort.parse().ok());
        let effort = effort.filter(|effort| is_ours && (0.0..100.0).contains(effort));
        let label = text("label")?.map(|label| {
            let day = label.split_once([' ', 'T']).filter(|(_, time)| time.starts_with("00:00"));
            let date = day.map_or(label.as_str(), |(day, _)| day).parse::<Date>();
            date.map_or(label, |date| date.to_string())
        });
        Ok(Self { place: place.into(), puzzle, level: text("level")?, label, effort })
    }

    /// The numbers of a label that a spreadsheet has written in its own way, such as `1/2/27`.
    fn rewritten_date(&self) -> Option<[u32; 3]> {
        let label = self.label.as_deref().filter(|label| label.parse::<Date>().is_err())?;
        let numbers = label.split(['/', '.', '-']).map(|part| part.trim().parse().ok());
        numbers.collect::<Option<Vec<u32>>>()?.try_into().ok()
    }
}

/// Text without the apostrophe with which our CSV keeps it from being taken for a formula.
fn unescaped(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| csv_text(rest) == text).unwrap_or(text)
}

/// Reads dates that a spreadsheet rewrote, in the one order of day, month and year that makes them
/// all dates. If several do, it is the one that most often gives a member the date that it has.
fn restore_dates(rows: &mut [Listed], members: &[Membership], faults: &mut Faults) {
    let labels: HashMap<_, _> =
        members.iter().map(|held| (held.puzzle.grid, &held.member.label)).collect();
    let mut rows: Vec<_> =
        rows.iter_mut().filter_map(|row| Some((row.rewritten_date()?, row))).collect();
    let read = |[year, month, day]: [usize; 3]| {
        let date = |(numbers, _): &([u32; 3], _)| {
            let year = if numbers[year] < 100 { 2000 + numbers[year] } else { numbers[year] };
            Date::new(year, numbers[month], numbers[day]).map(|date| date.to_string())
        };
        let dates = rows.iter().map(date).collect::<Option<Vec<_>>>()?;
        let is_known = |(date, (_, row)): &(&String, &(_, &mut Listed))| {
            labels.get(&row.puzzle.grid) == Some(date)
        };
        Some((dates.iter().zip(&rows).filter(is_known).count(), dates))
    };
    let mut readings: Vec<_> =
        [[2, 1, 0], [2, 0, 1], [0, 1, 2]].into_iter().filter_map(read).collect();
    readings.sort();
    readings.dedup();
    match readings.pop() {
        Some((known, dates)) if readings.last().is_none_or(|&(next, _)| next < known) => {
            rows.iter_mut().zip(dates).for_each(|((_, row), date)| row.label = Some(date));
        }
        _ => {
            let why =
                "the labels cannot be read as dates in just one way; write them as 2027-01-31";
            faults.tell(&rows[0].1.place, "format", why);
        }
    }
}

/// Names each row that has the puzzle or the label of an earlier one.
fn check_distinct(rows: &[Listed], faults: &mut Faults) -> Result<()> {
    let forms = faults.context.map(rows, |row| canonical(&row.puzzle.grid))?;
    let (mut puzzles, mut labels) = (HashMap::new(), HashMap::new());
    for (row, form) in rows.iter().zip(forms) {
        let why = if let Some(other) = puzzles.insert(form, &row.place) {
            format!("the same puzzle, or an equivalent one, is at {other}")
        } else if let Some(other) =
            row.label.as_ref().and_then(|label| labels.insert(label, &row.place))
        {
            format!("the same label is at {other}")
        } else {
            continue;
        };
        faults.tell(&row.place, "duplicate", &why);
    }
    Ok(())
}

/// A row without a label gets its position or, if another row has that, the next free number.
fn members(rows: &[Listed], context: &Context) -> Vec<Member> {
    let number = |row: &Listed| row.label.as_ref()?.parse::<u32>().ok().map(i64::from);
    let taken: HashSet<_> = rows.iter().filter_map(number).collect();
    if !rows.iter().filter_map(number).is_sorted() {
        context.notice("the puzzles keep their numbers; without the column `label`, they are numbered in order");
    }
    let mut last = taken.iter().copied().fold(rows.len() as i64, i64::max);
    let member = |(position, row): (i64, &Listed)| {
        let label = row.label.clone().unwrap_or_else(|| {
            last += i64::from(taken.contains(&position));
            if taken.contains(&position) { last } else { position }.to_string()
        });
        Member { key: key(&row.puzzle.grid), position, level: row.level.clone(), label }
    };
    (1..).zip(rows).map(member).collect()
}
