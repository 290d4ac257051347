//! A collection as a run of its plan changes it, until all of that is stored at once.

use std::collections::HashSet;

use super::LevelSummary;
use super::calendar::Date;
use super::plan::{Level, Plan};
use super::review::Seat;
use super::supply::{Gain, Supply};
use super::warnings::{warn, warn_unless_harder};
use crate::adapters::output::key;
use crate::adapters::store::bank::{Member, Membership};
use crate::adapters::store::{PuzzleRow, Store};
use crate::engine::board::Puzzle;
use crate::engine::prose::counted;
use crate::error::Result;
use crate::jobs::generate::seed_for;
use crate::{Context, Error};

/// How far a replacement's effort may stray from those of its neighbours, which may be equal.
const LEEWAY: f64 = 0.02;

/// The members so far, and what they still lack.
pub struct Draft<'a> {
    plan: &'a Plan,
    members: &'a [Membership],
    seats: &'a [Seat],
    /// For each level, the members that count for it.
    seated: Vec<Vec<usize>>,
    /// For each level, its dates that no member has.
    free_dates: Vec<Vec<Date>>,
    /// For each member, the puzzle that takes its place.
    replacements: Vec<Option<Puzzle>>,
    newcomers: Vec<Newcomer<'a>>,
    context: &'a Context,
}

/// A puzzle that joins the collection.
struct Newcomer<'a> {
    puzzle: Puzzle,
    level: &'a Level,
    date: Option<Date>,
}

impl<'a> Draft<'a> {
    /// The collection as it stands.
    pub fn new(
        plan: &'a Plan,
        members: &'a [Membership],
        seats: &'a [Seat],
        context: &'a Context,
    ) -> Self {
        let (mut seated, mut free_dates) =
            (vec![Vec::new(); plan.levels.len()], vec![Vec::new(); plan.levels.len()]);
        for (index, seat) in seats.iter().enumerate() {
            seat.level.inspect(|&level| seated[level].push(index));
        }
        let taken: HashSet<Date> =
            members.iter().filter_map(|held| held.member.label.parse().ok()).collect();
        for (date, &level) in plan.calendar.iter().flat_map(|calendar| &calendar.levels) {
            free_dates[level].extend((!taken.contains(date)).then_some(*date));
        }
        let (replacements, newcomers) = (vec![None; members.len()], Vec::new());
        Self { plan, members, seats, seated, free_dates, replacements, newcomers, context }
    }

    /// Whether any level lacks a puzzle.
    pub fn lacks_any(&self) -> bool {
        self.seats.iter().any(|seat| seat.is_vacant)
            || (0..self.plan.levels.len()).any(|place| self.lacking(place) > 0)
    }

    fn lacking(&self, place: usize) -> usize {
        match self.plan.calendar {
            Some(_) => self.free_dates[place].len(),
            None => self.plan.levels[place].count.saturating_sub(self.seated[place].len()),
        }
    }

    /// Fills every level. `supply` may be missing if none lacks anything.
    pub fn fill(&mut self, mut supply: Option<Supply>) -> Result<Vec<LevelSummary>> {
        let (mut summaries, mut before) = (Vec::<LevelSummary>::new(), None);
        for (place, level) in self.plan.levels.iter().enumerate() {
            let seats = self.seated[place].iter().map(|&index| &self.seats[index]);
            let efforts: Vec<_> =
                seats.filter(|seat| !seat.is_vacant).map(|seat| seat.effort).collect();
            let (name, held) = (level.name.clone(), efforts.len() as u64);
            let mut summary = LevelSummary { name, held, efforts, ..LevelSummary::default() };
            if let Some(supply) = &mut supply {
                self.replace(place, supply, &mut summary)?;
                self.append(place, supply, &mut summary)?;
            }
            if self.seated[place].len() > level.count {
                let held = self.seated[place].len();
                warn(
                    level,
                    format!("has {held} members, which stay: a plan removes none"),
                    self.context,
                );
            }
            summary.efforts.sort_by(f64::total_cmp);
            if !level.is_occasional
                && let Some(before) = before.replace(place)
                && self.plan.levels[before].title != level.title
            {
                warn_unless_harder(
                    self.plan,
                    level,
                    &summary.efforts,
                    &summaries[before],
                    self.context,
                );
            }
            summaries.push(summary);
        }
        Ok(summaries)
    }

    /// Fills a level's vacant seats. Where effort rises, each stretch of them stays between its neighbours.
    fn replace(
        &mut self,
        place: usize,
        supply: &mut Supply,
        summary: &mut LevelSummary,
    ) -> Result<()> {
        let (level, seats, seated) = (&self.plan.levels[place], self.seats, &self.seated[place]);
        let (mut end, mut anywhere) = (0, Vec::new());
        let mut put = |stretch: &[usize], gain: Gain| {
            let puzzles = summary.count(gain, stretch.len(), self.plan, level);
            stretch
                .iter()
                .zip(puzzles)
                .for_each(|(&index, puzzle)| self.replacements[index] = Some(puzzle));
        };
        for stretch in seated.chunk_by(|&a, &b| seats[a].is_vacant == seats[b].is_vacant) {
            let (before, after) = (seated[..end].last(), seated.get(end + stretch.len()));
            end += stretch.len();
            if !seats[stretch[0]].is_vacant {
                continue;
            }
            let least = before.map_or(0.0, |&index| seats[index].effort);
            let most = after.map_or(f64::INFINITY, |&index| seats[index].effort);
            if self.plan.calendar.is_some() || least > most || stretch.len() == seated.len() {
                anywhere.extend(stretch);
                continue;
            }
            let leeway = if most - least < LEEWAY { LEEWAY } else { 0.0 };
            match supply.fill(
                level,
                &level.target.between(least - leeway, most + leeway),
                stretch.len(),
            ) {
                Err(Error::Unmet(_)) => anywhere.extend(stretch),
                gain => put(stretch, gain?),
            }
        }
        if !anywhere.is_empty() {
            put(&anywhere, supply.fill(level, &level.target, anywhere.len())?);
        }
        summary.replaced = summary.stored + summary.generated;
        Ok(())
    }

    fn append(
        &mut self,
        place: usize,
        supply: &mut Supply,
        summary: &mut LevelSummary,
    ) -> Result<()> {
        let (level, count) = (&self.plan.levels[place], self.lacking(place));
        if count > 0 {
            let puzzles =
                summary.count(supply.fill(level, &level.target, count)?, count, self.plan, level);
            let mut dates = self.free_dates[place].iter().copied();
            self.newcomers.extend(puzzles.into_iter().map(|puzzle| Newcomer {
                puzzle,
                level,
                date: dates.next(),
            }));
        }
        Ok(())
    }

    /// Stores the changes: all of them, or none.
    pub fn store(mut self, store: &Store) -> Result<()> {
        self.newcomers.sort_by_key(|newcomer| newcomer.date);
        let new = self
            .replacements
            .iter()
            .flatten()
            .chain(self.newcomers.iter().map(|newcomer| &newcomer.puzzle));
        let rows = self.context.map(&new.collect::<Vec<_>>(), |&&puzzle| PuzzleRow::new(puzzle))?;
        let (mut lookup, mut rows) = (store.lookup()?, rows.iter());
        let mut next = || -> Result<_> {
            let row = rows.next().expect("there is a row for each new puzzle");
            Ok((lookup.id_of(row)?, key(&row.puzzle().grid)))
        };
        let (mut all, mut replaced) = (Vec::new(), Vec::new());
        for ((held, seat), replacement) in
            self.members.iter().zip(self.seats).zip(&self.replacements)
        {
            let (id, key) =
                if replacement.is_some() { next()? } else { (held.id, held.member.key.clone()) };
            let title = seat.level.map(|level| self.plan.levels[level].title.clone());
            all.push((
                id,
                Member { key, level: title.or(held.member.level.clone()), ..held.member.clone() },
            ));
            replaced.extend(replacement.map(|_| held.id));
        }
        // Where members were taken out, the others may have kept their numbers.
        let last = all.last().map_or(0, |(_, member)| member.position);
        let numbers = all.iter().filter_map(|(_, member)| member.label.parse::<u32>().ok());
        let last_number = numbers.map(i64::from).fold(last, i64::max);
        for (count, Newcomer { level, date, .. }) in (1..).zip(&self.newcomers) {
            let ((id, key), level) = (next()?, Some(level.title.clone()));
            let label =
                date.map_or_else(|| (last_number + count).to_string(), |date| date.to_string());
            all.push((id, Member { key, position: last + count, level, label }));
        }
        self.put_in_order(&mut all);
        let mut old = self.members.iter();
        all.retain(|(_, member)| old.next().is_none_or(|held| held.member != *member));
        if !all.is_empty() {
            store.put_members(&self.plan.name, &all)?;
        }
        store.release_puzzles(&replaced).map(drop)
    }

    /// Moves the members of a calendar to make room for earlier dates.
    fn put_in_order(&self, all: &mut [(i64, Member)]) {
        let date = |member: &Member| member.label.parse::<Date>().ok();
        let first_new = self.newcomers.first().and_then(|newcomer| newcomer.date);
        let later = self
            .members
            .iter()
            .filter(|held| first_new.is_some() && date(&held.member) > first_new)
            .count();
        if later > 0 {
            let positions: Vec<_> = all.iter().map(|(_, member)| member.position).collect();
            all.sort_by_cached_key(|(_, member)| date(member));
            all.iter_mut()
                .zip(positions)
                .for_each(|((_, member), position)| member.position = position);
            let later = counted(later as u64, "member");
            self.context
                .notice(format!("moved {later} to later positions, to keep the dates in order"));
        }
    }
}

impl LevelSummary {
    /// Counts a gain of `wanted` puzzles, and gives them in their order: mixed in a calendar, and
    /// otherwise by effort.
    fn count(
        &mut self,
        Gain { mut puzzles, stored }: Gain,
        wanted: usize,
        plan: &Plan,
        level: &Level,
    ) -> Vec<Puzzle> {
        self.stored += stored as u64;
        self.generated += (wanted - stored) as u64;
        self.efforts.extend(puzzles.iter().map(|&(_, effort)| effort));
        match plan.calendar {
            Some(_) => {
                fastrand::Rng::with_seed(seed_for(&level.name, plan.seed)).shuffle(&mut puzzles)
            }
            None => puzzles.sort_by(|a, b| a.1.total_cmp(&b.1)),
        }
        puzzles.into_iter().map(|(puzzle, _)| puzzle).collect()
    }
}
