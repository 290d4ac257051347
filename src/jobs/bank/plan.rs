//! Reading a plan. `docs/plans.md` gives the format.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Map;

use super::calendar::{Date, WEEKDAYS, weekday};
use super::document::{Section, Setting, parse};
use crate::Context;
use crate::engine::generate::{Target, Wishes};
use crate::engine::prose::grouped;
use crate::error::Result;
use crate::jobs::collections::{Excluded, checked_name};
use crate::jobs::generate::read_mask;
use crate::jobs::typed::Typed;
use crate::value::keywords_of;

const PLAN_KEYS: [&str; 5] = ["seed", "exclude", "reuse", "calendar", "level"];
/// With the keywords of [`Wishes`]. The top of a plan may have them all too.
const LEVEL_KEYS: [&str; 5] = ["name", "title", "count", "weekdays", "dates"];
/// A collection is made in memory.
pub const MOST_MEMBERS: usize = 1_000_000;

/// What a collection should hold.
pub struct Plan {
    /// The collection.
    pub name: String,
    pub seed: u64,
    exclude: Vec<PathBuf>,
    /// Whether it may take the members of other collections.
    pub reuse: bool,
    /// Where the names of files start from.
    folder: PathBuf,
    /// The plan itself, and the files that it may name.
    pub inputs: Vec<PathBuf>,
    /// At least one.
    pub levels: Vec<Level>,
    pub calendar: Option<Calendar>,
}

/// A part of a plan.
pub struct Level {
    pub name: String,
    /// What its members have as their level. Several levels may share it.
    pub title: String,
    /// Where it stands, as `file:line`.
    pub place: String,
    pub target: Target,
    /// How many members it should have.
    pub count: usize,
    /// Whether it has only single dates, and so is no step from the level before.
    pub is_occasional: bool,
}

/// The dates of a plan.
pub struct Calendar {
    pub span: RangeInclusive<Date>,
    /// The dates that have a puzzle, each with its level's place in the plan.
    pub levels: BTreeMap<Date, usize>,
}

impl Plan {
    /// Reads a plan, and refuses one that plainly cannot be met.
    pub fn read(path: &Path, context: &Context) -> Result<Self> {
        let file = Typed::read(path, context)?;
        let (table, wishes) = (parse(&file)?, keywords_of::<Wishes>());
        let level_keys: Vec<_> =
            LEVEL_KEYS.into_iter().chain(wishes.iter().map(String::as_str)).collect();
        let top = Section::new(&file, &table, 0, &[&PLAN_KEYS[..], &level_keys].concat())?;
        let items = |key| top.get(key).into_iter().flat_map(Setting::items);
        let sections = items("level").map(|item| item.section("[[level]]", &level_keys));
        let mut sections = sections.collect::<Result<Vec<_>>>()?;
        let exclude = items("exclude").map(|item| item.parse(checked_name).map(PathBuf::from));
        let mut plan = Self {
            name: top.require("name", "a plan")?.parse(checked_name)?,
            seed: top.get("seed").map_or(Ok(0), |seed| seed.parse(whole_number))?,
            exclude: exclude.collect::<Result<_>>()?,
            reuse: top.get("reuse").map_or(Ok(false), Setting::switch)?,
            folder: path.parent().unwrap_or(Path::new("")).to_owned(),
            inputs: vec![path.to_owned()],
            levels: Vec::new(),
            calendar: top.get("calendar").map(Calendar::read).transpose()?,
        };
        plan.inputs.extend(plan.exclude.iter().map(|name| plan.folder.join(name)));
        // A list that several volumes share names each of them.
        plan.exclude
            .retain(|name| *name != Path::new(&plan.name) || plan.folder.join(name).exists());
        let mut names = HashSet::new();
        for section in &mut sections {
            let name = section.get("name").map(|name| name.parse(checked_name)).transpose()?;
            section.inherit(&top);
            let level = plan.level(section, name, &wishes, context)?;
            if !names.insert(level.name.clone()) {
                return Err(section.fault(format_args!("two levels are called \"{}\"", level.name)));
            }
            plan.levels.push(level);
        }
        if let Some(calendar) = &mut plan.calendar {
            calendar.share_out(&sections)?;
            calendar.levels.values().for_each(|&level| plan.levels[level].count += 1);
        }
        let mut total = 0;
        for (level, section) in plan.levels.iter().zip(&sections) {
            total += level.count;
            if total > MOST_MEMBERS {
                let most = grouped(MOST_MEMBERS as u64);
                return Err(section.fault(format_args!("a plan has at most {most} puzzles")));
            }
        }
        match (plan.levels.len(), total) {
            (0, _) => Err(top.fault("a plan needs a [[level]]")),
            (_, 0) => Err(top.fault("no date of the calendar has a level")),
            _ => Ok(plan),
        }
    }

    /// The collections and files whose puzzles it avoids.
    pub fn excluded(&self) -> Excluded<'_> {
        Excluded { names: &self.exclude, folder: &self.folder }
    }

    fn level(
        &mut self,
        section: &Section,
        name: Option<String>,
        keywords: &[String],
        context: &Context,
    ) -> Result<Level> {
        let mut given = Map::new();
        for setting in keywords.iter().filter_map(|key| section.get(key)) {
            let alone = Map::from_iter([(setting.key.to_owned(), setting.json()?)]);
            Wishes::deserialize(&alone).map_err(|why| setting.fault(why))?;
            given.extend(alone);
        }
        let mut wishes = Wishes::deserialize(&given).map_err(|why| section.fault(why))?;
        if let Some((setting, text)) = section.get("mask").zip(wishes.mask.take()) {
            wishes.mask =
                Some(read_mask(&text, &self.folder, context).map_err(|why| setting.fault(why))?);
            self.inputs.push(self.folder.join(text));
        }
        let name = name.or(wishes.preset.map(|preset| preset.name().into()));
        let name = name.ok_or_else(|| section.fault("a level needs `name` or `preset`"))?;
        let target = Target::new(&wishes.with_any_clues())
            .map_err(|why| section.fault(format_args!("the level \"{name}\": {why}")))?;
        let title =
            section.get("title").map_or(Ok(name.clone()), |title| title.parse(checked_name))?;
        let (count, place) = (self.count(section)?, section.place());
        let is_occasional = section.get("dates").is_some() && section.get("weekdays").is_none();
        Ok(Level { name, title, place, target, count, is_occasional })
    }

    /// With a calendar it is 0, until the dates are shared out.
    fn count(&self, level: &Section) -> Result<usize> {
        match (&self.calendar, level.get("count"), level.get("weekdays").or(level.get("dates"))) {
            (Some(_), Some(count), _) => {
                Err(count.fault("with a [calendar], a level has `weekdays` or `dates`"))
            }
            (Some(_), _, None) => {
                Err(level.fault("a level of a calendar needs `weekdays` or `dates`"))
            }
            (Some(_), ..) => Ok(0),
            (None, _, Some(days)) => Err(days.fault("the plan has no [calendar]")),
            (None, ..) => {
                let setting = level.require("count", "a level")?;
                match setting.parse(whole_number)? {
                    0 => Err(setting.fault("a level has at least one puzzle")),
                    count => Ok(count.min(MOST_MEMBERS as u64 + 1) as usize),
                }
            }
        }
    }
}

impl Calendar {
    fn read(setting: Setting) -> Result<Self> {
        let section = setting.section("[calendar]", &["from", "to"])?;
        let date = |key| section.require(key, "a calendar")?.parse(str::parse::<Date>);
        let (from, to) = (date("from")?, date("to")?);
        if to < from {
            return Err(section.fault(format_args!("the calendar ends on {to}, before {from}")));
        }
        Ok(Self { span: from..=to, levels: BTreeMap::new() })
    }

    /// Gives each date the level that names it, or else the one that has its weekday.
    fn share_out(&mut self, levels: &[Section]) -> Result<()> {
        let mut by_weekday = [None; 7];
        for (index, level) in levels.iter().enumerate() {
            let items = |key| level.get(key).into_iter().flat_map(Setting::items);
            for item in items("weekdays") {
                let day = item.parse(weekday)?;
                if by_weekday[day].replace(index).is_some() {
                    return Err(item.fault(format_args!("{} has a level already", WEEKDAYS[day])));
                }
            }
            for item in items("dates") {
                for date in item.parse(|text| self.dates(text))? {
                    if self.levels.insert(date, index).is_some() {
                        return Err(item.fault(format_args!("{date} has a level already")));
                    }
                }
            }
        }
        for date in self.span.start().through(*self.span.end()) {
            by_weekday[date.weekday()].map(|level| self.levels.entry(date).or_insert(level));
        }
        Ok(())
    }

    /// A date of the calendar or, for one without a year such as `12-25`, that day in each of its years.
    fn dates(&self, text: &str) -> Result<Vec<Date>, String> {
        const LEAP_YEAR: u32 = 2000;
        let (from, to) = (self.span.start(), self.span.end());
        if let Ok(Date { month, day, .. }) = format!("{LEAP_YEAR}-{text}").parse() {
            let dates = (from.year..=to.year).filter_map(|year| Date::new(year, month, day));
            return Ok(dates.filter(|date| self.span.contains(date)).collect());
        }
        let date = text.parse()?;
        let outside = || format!("{date} is not in the calendar, which runs from {from} to {to}");
        self.span.contains(&date).then(|| vec![date]).ok_or_else(outside)
    }
}

fn whole_number(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("expected a whole number, found `{text}`"))
}
