//! Reading a plan. `docs/plans.md` gives the format.

use std::path::{Path, PathBuf};

use super::calendar::{Date, WEEKDAYS, weekday};
use super::document::{Document, Entry, Section};
use crate::Context;
use crate::engine::board::symmetry::Symmetry;
use crate::engine::generate::{Target, Wishes};
use crate::engine::prose::{grouped, list};
use crate::engine::rating::Tier;
use crate::engine::rules::Rule;
use crate::engine::solver::rule_set::Named;
use crate::error::Result;
use crate::jobs::collections::checked_name;
use crate::jobs::generate::{read_mask, read_text};
use crate::value::range;

const PLAN_KEYS: [&str; 4] = ["seed", "exclude", "calendar", "level"];
/// The top of a plan may have these too.
const LEVEL_KEYS: [&str; 14] = [
    "name", "count", "weekdays", "symmetry", "clues", "mask", "tier", "rating", "scale", "effort",
    "hardest", "uses", "needs", "solvable",
];
/// A bank is chosen in memory.
const MOST_MEMBERS: usize = 1_000_000;

/// What a collection should hold.
pub struct Plan {
    /// The collection.
    pub name: String,
    pub seed: u64,
    /// Collections and files.
    pub exclude: Vec<String>,
    /// Where the names of files start from.
    pub folder: PathBuf,
    /// The plan itself, and the files that it may name.
    pub inputs: Vec<PathBuf>,
    /// At least one.
    pub levels: Vec<Level>,
}

/// A part of a plan.
pub struct Level {
    pub name: String,
    /// Where it stands, as `file:line`.
    pub place: String,
    pub wishes: Wishes,
    pub target: Target,
    pub share: Share,
}

/// The places that a level fills.
pub enum Share {
    /// This many.
    Count(usize),
    /// One for each of these dates, which are in order.
    Dates(Vec<Date>),
}

impl Plan {
    /// Reads a plan, and refuses one that plainly cannot be met.
    pub fn read(path: &Path, context: &Context) -> Result<Self> {
        let (name, text) = (path.display().to_string(), read_text(path, context)?);
        let document = Document { name: &name, text: &text };
        let table = document.parse()?;
        let top = document.section(&table, 0, &[&PLAN_KEYS[..], &LEVEL_KEYS].concat())?;
        let mut sections = Vec::new();
        for item in top.get("level").into_iter().flat_map(Entry::items) {
            sections.push(item.section("[[level]]", &LEVEL_KEYS)?);
        }
        let mut calendar = top.get("calendar").map(Calendar::read).transpose()?;
        let exclude = top.get("exclude").into_iter().flat_map(Entry::items);
        let mut plan = Self {
            name: top.require("name", "a plan")?.parse(checked_name)?,
            seed: top.get("seed").map_or(Ok(0), |entry| entry.parse(whole_number))?,
            exclude: exclude.map(|item| item.parse(checked_name)).collect::<Result<_>>()?,
            folder: path.parent().unwrap_or(Path::new("")).to_owned(),
            inputs: vec![path.to_owned()],
            levels: Vec::new(),
        };
        plan.inputs.extend(plan.exclude.iter().map(|name| plan.folder.join(name)));
        for mut section in sections {
            let name = section.require("name", "a level")?.parse(checked_name)?;
            if plan.levels.iter().any(|level| level.name == name) {
                return Err(section.fault(format_args!("two levels are called \"{name}\"")));
            }
            section.inherit(&top);
            let share = share(&section, calendar.as_mut())?;
            let wishes = wishes(&section, &plan.folder, context)?;
            let mask = section.get("mask").map(|entry| entry.parse(str::parse::<PathBuf>));
            plan.inputs.extend(mask.transpose()?.map(|name| plan.folder.join(name)));
            let target = Target::new(&wishes)
                .map_err(|why| section.fault(format_args!("the level \"{name}\": {why}")))?;
            plan.levels.push(Level { name, place: section.place(), wishes, target, share });
            if plan.levels.iter().map(|level| level.share.len()).sum::<usize>() > MOST_MEMBERS {
                let most = grouped(MOST_MEMBERS as u64);
                return Err(section.fault(format_args!("a plan has at most {most} puzzles")));
            }
        }
        if plan.levels.is_empty() {
            return Err(top.fault("a plan needs a [[level]]"));
        }
        calendar.map_or(Ok(()), |calendar| calendar.check_filled()).map(|()| plan)
    }
}

impl Share {
    /// How many places there are.
    pub fn len(&self) -> usize {
        match self {
            Self::Count(count) => *count,
            Self::Dates(dates) => dates.len(),
        }
    }
}

/// The dates of a plan, as its levels take them.
struct Calendar<'a> {
    section: Section<'a>,
    from: Date,
    to: Date,
    is_taken: [bool; 7],
}

impl<'a> Calendar<'a> {
    fn read(entry: Entry<'a>) -> Result<Self> {
        let section = entry.section("[calendar]", &["from", "to"])?;
        let date = |key| section.require(key, "a calendar")?.parse(str::parse::<Date>);
        let (from, to) = (date("from")?, date("to")?);
        if to < from {
            return Err(section.fault(format_args!("the calendar ends on {to}, before {from}")));
        }
        Ok(Self { section, from, to, is_taken: [false; 7] })
    }

    fn take(&mut self, weekdays: Entry) -> Result<Vec<Date>> {
        let mut is_own = [false; 7];
        for item in weekdays.items() {
            let day = item.parse(weekday)?;
            if std::mem::replace(&mut self.is_taken[day], true) {
                return Err(item.fault(format_args!("{} has a level already", WEEKDAYS[day])));
            }
            is_own[day] = true;
        }
        Ok(self.from.through(self.to).filter(|date| is_own[date.weekday()]).collect())
    }

    fn check_filled(&self) -> Result<()> {
        let days = self.from.through(self.to).take(7).map(Date::weekday);
        let free: Vec<_> =
            days.filter(|&day| !self.is_taken[day]).map(|day| WEEKDAYS[day]).collect();
        if free.is_empty() {
            return Ok(());
        }
        let free = list(free, "or");
        Err(self.section.fault(format_args!("each date gets a puzzle, but no level has {free}")))
    }
}

fn share(level: &Section, calendar: Option<&mut Calendar>) -> Result<Share> {
    match (calendar, level.get("count"), level.get("weekdays")) {
        (Some(_), Some(count), _) => Err(count.fault("with a [calendar], a level has `weekdays`")),
        (Some(calendar), ..) => {
            calendar.take(level.require("weekdays", "a level of a calendar")?).map(Share::Dates)
        }
        (None, _, Some(weekdays)) => Err(weekdays.fault("the plan has no [calendar]")),
        (None, ..) => {
            let entry = level.require("count", "a level")?;
            match entry.parse(whole_number)? {
                0 => Err(entry.fault("a level has at least one puzzle")),
                count => Ok(Share::Count(count.min(MOST_MEMBERS as u64 + 1) as usize)),
            }
        }
    }
}

fn wishes(level: &Section, folder: &Path, context: &Context) -> Result<Wishes> {
    let range = |key| level.get(key).map(|entry| entry.parse(range)).transpose();
    let groups = |key| -> Result<Vec<Vec<Rule>>> {
        let rules = |word: &str| Named::look_up(word).map(|named| named.rules().to_vec());
        level.get(key).into_iter().flat_map(Entry::items).map(|item| item.parse(rules)).collect()
    };
    let symmetries = Symmetry::ALL.map(|symmetry| (symmetry, symmetry.names().to_vec()));
    let scale = level.get("scale").map(|entry| entry.parse(str::parse));
    let mask = level.get("mask").map(|entry| entry.parse(|text| read_mask(text, folder, context)));
    let wishes = Wishes {
        symmetry: one_of(level.get("symmetry"), &symmetries)?.unwrap_or_default(),
        clues: range("clues")?,
        mask: mask.transpose()?,
        tier: one_of(level.get("tier"), &Tier::ALL.map(|tier| (tier, vec![tier.name()])))?,
        rating: range("rating")?,
        scale: scale.transpose()?.unwrap_or_default(),
        effort: range("effort")?,
        hardest: groups("hardest")?.concat(),
        uses: groups("uses")?,
        needs: groups("needs")?,
        rules: None,
        solvable: level.get("solvable").map(|entry| entry.parse(str::parse)).transpose()?,
    };
    Ok(wishes.with_any_clues())
}

/// The choice that has the entry's value among its names.
fn one_of<T: Copy>(entry: Option<Entry>, choices: &[(T, Vec<&str>)]) -> Result<Option<T>> {
    let choose = |text: &str| {
        let is_text = |name: &&str| name.eq_ignore_ascii_case(text);
        let found = choices.iter().find(|(_, names)| names.iter().any(is_text));
        let known = list(choices.iter().map(|(_, names)| names[0]), "or");
        found.map(|&(choice, _)| choice).ok_or_else(|| format!("`{text}` is not {known}"))
    };
    entry.map(|entry| entry.parse(choose)).transpose()
}

fn whole_number(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("expected a whole number, found `{text}`"))
}
