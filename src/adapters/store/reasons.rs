//! A step's reason as it is stored. The second migration describes the layout.

use rusqlite::Row;

use super::bulk::Values;
use super::rule_ids::RuleIds;
use super::trace::Trace;
use crate::engine::board::bitset::{Member, Set, Word};
use crate::engine::board::{Candidate, Cell, Cells, Digit, Digits, House, HouseKind, Houses};
use crate::engine::rules::{CellRole, HouseRole, Pattern, Reason, Variant};

/// The columns of `reason_rows` that [`read`] takes.
pub const COLUMNS: &str = "digits, cells, houses, length";
/// Those that [`write_all`] gives.
pub const ALL_COLUMNS: &str = "step_id, rule_id, digits, cells, houses, length";

/// The code of the first cell or house.
const FIRST: u8 = 33;
/// Added for a special cell, or a cover.
const MARKED: u8 = 128;

/// What the reasons of a kind of step share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Form {
    pub variant: Option<Variant>,
    /// For a step with no row of its own: which house of its cell is its base.
    pub house: Option<HouseKind>,
}

impl Form {
    /// What [`Form::implying`] gives for a single, without making its pattern. Most steps are singles.
    #[inline]
    pub fn of_single(reason: &Reason) -> Option<Self> {
        let house = match reason {
            Reason::NakedSingle(_) => None,
            Reason::HiddenSingle(_, house) | Reason::FullHouse(_, house) => Some(house.kind()),
            _ => return None,
        };
        Some(Self { variant: house.map(Variant::In), house })
    }

    /// The form that alone says all of `pattern`, given the step's first candidate, if there is one.
    #[inline]
    pub fn implying(pattern: &Pattern, first: Candidate) -> Option<Self> {
        let form = Self { variant: pattern.variant, house: pattern.base.first().map(House::kind) };
        (form.pattern(first) == *pattern).then_some(form)
    }

    /// The pattern of a step with no row of its own.
    #[inline]
    pub fn pattern(self, first: Candidate) -> Pattern {
        let houses = match self.house {
            None => Houses::EMPTY,
            Some(HouseKind::Box) => Houses::BOXES,
            Some(HouseKind::Column) => Houses::COLUMNS,
            Some(HouseKind::Row) => Houses::ROWS,
        };
        Pattern {
            base: first.cell.houses() & houses,
            variant: self.variant,
            ..Pattern::of(Digits::of(first.digit), Cells::of(first.cell))
        }
    }

    /// The columns `variant` and `house`.
    pub fn columns(self) -> [Option<&'static str>; 2] {
        [self.variant, self.house.map(Variant::In)].map(|variant| variant.map(Variant::name))
    }

    /// The form with these columns, unless this release could not have written them.
    pub fn from_columns(columns: [Option<&str>; 2]) -> Option<Self> {
        let [variant, house] = columns.map(|name| name.and_then(Variant::from_name));
        let house = if let Some(Variant::In(kind)) = house { Some(kind) } else { None };
        Some(Self { variant, house }).filter(|form| form.columns() == columns)
    }
}

/// Adds a row for each pattern of a solve.
pub fn write_all(trace: &Trace, ids: &RuleIds, rows: &mut Values) {
    for (seq, pattern) in &trace.patterns {
        let rule_id = ids.id(trace.steps[*seq as usize - 1].rule);
        write(pattern, rows.step(*seq).integer(rule_id));
    }
}

fn write(pattern: &Pattern, row: &mut Values) {
    let code = |index: usize, mark: u8| char::from(FIRST + index as u8 + mark);
    row.chars(pattern.digits.iter().map(|digit| char::from(b'0' + digit.get())))
        .chars(pattern.cells_with_roles().map(|(cell, role)| match role {
            CellRole::Pattern => code(cell.index(), 0),
            CellRole::Special => code(cell.index(), MARKED),
        }))
        .chars(pattern.houses_with_roles().map(|(house, role)| match role {
            HouseRole::Base => code(house.index(), 0),
            HouseRole::Cover => code(house.index(), MARKED),
        }))
        .or_null(pattern.length, Values::integer);
}

/// The pattern in a row that starts with the [`COLUMNS`], less its variant.
pub fn read(row: &Row) -> Option<Pattern> {
    let text = |column| row.get_ref(column).ok()?.as_str().ok();
    let digits = text(0)?.bytes().map(|digit| Digit::new(digit.wrapping_sub(b'0')));
    let [plain, special] = members::<Cell, _>(text(1)?, 81)?;
    let [base, cover] = members::<House, _>(text(2)?, 27)?;
    Some(Pattern {
        special_cells: special,
        base,
        cover,
        length: row.get(3).ok()?,
        ..Pattern::of(digits.collect::<Option<_>>()?, plain | special)
    })
}

/// The unmarked and the marked members in a text, of `count` possible ones.
fn members<T: Member, W: Word>(text: &str, count: u8) -> Option<[Set<T, W>; 2]> {
    let mut sets = [Set::EMPTY; 2];
    for code in text.chars() {
        let code =
            u8::try_from(code).ok()?.checked_sub(FIRST).filter(|code| code % MARKED < count)?;
        sets[usize::from(code / MARKED)].insert(T::from_index(usize::from(code % MARKED)));
    }
    Some(sets)
}
