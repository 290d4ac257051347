//! Holding a collection's members to its plan: the level of each, and how any of them breaks it.

use std::collections::HashMap;
use std::path::Path;

use super::calendar::Date;
use super::plan::{Calendar, Level, Plan};
use crate::Context;
use crate::adapters::store::Store;
use crate::adapters::store::bank::Membership;
use crate::engine::generate::{Grade, Judge, Misfit, solution_class};
use crate::engine::rating::effort;
use crate::error::Result;

/// What a plan makes of one member.
#[derive(Clone, Debug, Default)]
pub struct Seat {
    /// The place in the plan of the level that it counts for, if one has room for it.
    pub level: Option<usize>,
    /// How it breaks the plan, as what follows it in a sentence.
    pub breach: Option<String>,
    /// Whether its puzzle cannot stay in that level.
    pub is_vacant: bool,
    pub effort: f64,
}

/// What decides the seats.
pub struct Review<'a> {
    pub plan: &'a Plan,
    pub store: &'a Store,
    pub members: &'a [Membership],
    /// For the class of each excluded solution grid, the collection or file that has it.
    pub excluded: &'a HashMap<u64, &'a Path>,
    pub context: &'a Context,
}

impl Review<'_> {
    /// A seat for each member.
    pub fn seats(&self) -> Result<Vec<Seat>> {
        let _stage = self.context.stage("checking", None);
        let mut seats = match &self.plan.calendar {
            Some(calendar) => self.by_date(calendar)?,
            None => self.by_level()?,
        };
        let scale = |seat: &Seat| seat.level.map(|level| self.plan.levels[level].target.scale());
        let stored = |(member, seat): (&Membership, _)| {
            self.store.graded_puzzle(member.id, scale(seat).unwrap_or_default())
        };
        let graded = self.members.iter().zip(&seats).map(stored).collect::<Result<Vec<_>>>()?;
        let efforts = self
            .context
            .map(&graded, |(puzzle, grade)| grade.effort.unwrap_or_else(|| effort(puzzle)))?;
        seats.iter_mut().zip(efforts).for_each(|(seat, effort)| seat.effort = effort);
        Ok(seats)
    }

    /// A member whose date lies outside the calendar is no business of the plan's.
    fn by_date(&self, calendar: &Calendar) -> Result<Vec<Seat>> {
        let (mut seats, mut claims) = (vec![Seat::default(); self.members.len()], Vec::new());
        for (index, Membership { member, .. }) in self.members.iter().enumerate() {
            let date =
                member.label.parse::<Date>().ok().filter(|date| calendar.span.contains(date));
            match date.map(|date| calendar.levels.get(&date)) {
                Some(Some(&level)) => claims.push((index, level)),
                Some(None) => seats[index].breach = Some("is on a day that has no level".into()),
                None => {}
            }
        }
        for (&(index, place), misfit) in claims.iter().zip(self.misfits(&claims)?) {
            let (level, own) =
                (&self.plan.levels[place], self.members[index].member.level.as_ref());
            seats[index] = self.seat(index, place, misfit);
            if let Some(own) = own.filter(|&own| *own != level.name && *own != level.title) {
                let other = || format!("has the level \"{own}\", and its day \"{}\"", level.title);
                seats[index].breach.get_or_insert_with(other);
            }
        }
        Ok(seats)
    }

    /// A member has only its level's title, so among levels that share one it goes where it fits.
    fn by_level(&self) -> Result<Vec<Seat>> {
        let mut named: HashMap<&str, Vec<usize>> = HashMap::new();
        for (place, level) in self.plan.levels.iter().enumerate() {
            named.entry(&level.title).or_default().push(place);
            if level.name != level.title {
                named.entry(&level.name).or_default().push(place);
            }
        }
        let places_of = |index: usize| {
            let own = self.members[index].member.level.as_deref();
            own.and_then(|own| named.get(own)).map_or(&[][..], Vec::as_slice)
        };
        let all = 0..self.members.len();
        let claims =
            all.clone().flat_map(|index| places_of(index).iter().map(move |&place| (index, place)));
        let claims: Vec<_> = claims.collect();
        let misfits: HashMap<_, _> = claims.iter().copied().zip(self.misfits(&claims)?).collect();
        let fitting = |index| {
            places_of(index)
                .iter()
                .copied()
                .filter(|&place| misfits[&(index, place)].is_none())
                .collect()
        };
        let mut seating = Seating {
            plan: self.plan,
            fitting: all.clone().map(fitting).collect(),
            seated: vec![Vec::new(); self.plan.levels.len()],
        };
        let unseated: Vec<_> = all.filter(|&index| !seating.seat(index, &mut Vec::new())).collect();
        let (claimants, strays): (Vec<_>, Vec<_>) =
            unseated.into_iter().partition(|&index| !places_of(index).is_empty());
        for index in claimants {
            let (own, fitting) = (places_of(index), seating.fitting[index].first().copied());
            let place = fitting.or(own.iter().copied().find(|&place| seating.has_room(place)));
            seating.seated[place.unwrap_or(own[0])].push(index);
        }
        let mut seats = vec![Seat::default(); self.members.len()];
        for (place, seated) in seating.seated.iter().enumerate() {
            for &index in seated {
                seats[index] = self.seat(index, place, misfits[&(index, place)]);
            }
        }
        for index in strays {
            seats[index] = self.stray(index, &mut seating)?;
        }
        Ok(seats)
    }

    /// The seat of a member with no level of the plan's: in one with room, if possible one that it fits.
    fn stray(&self, index: usize, seating: &mut Seating) -> Result<Seat> {
        let gone = |own| format!("is left over: the plan has no level \"{own}\"");
        let own = self.members[index].member.level.as_ref();
        let Some(breach) = own.map(gone).or_else(|| self.exclusion(index)) else {
            return Ok(Seat::default());
        };
        let open = (0..self.plan.levels.len()).filter(|&place| seating.has_room(place));
        let claims: Vec<_> = open.map(|place| (index, place)).collect();
        let best =
            claims.iter().zip(self.misfits(&claims)?).min_by_key(|(_, misfit)| misfit.is_some());
        let seat = best.map_or_else(Seat::default, |(&(_, place), misfit)| {
            seating.seated[place].push(index);
            self.seat(index, place, misfit)
        });
        Ok(Seat { breach: Some(breach), ..seat })
    }

    fn seat(&self, index: usize, place: usize, misfit: Option<Misfit>) -> Seat {
        let name = &self.plan.levels[place].name;
        let breach = self
            .exclusion(index)
            .or(misfit.map(|misfit| format!("does not fit \"{name}\": it {misfit}")));
        Seat { level: Some(place), is_vacant: breach.is_some(), breach, effort: 0.0 }
    }

    fn exclusion(&self, index: usize) -> Option<String> {
        let name = self.excluded.get(&solution_class(&self.members[index].puzzle.solution))?;
        Some(format!("is excluded by `{}`", name.display()))
    }

    /// For each member and level, why they do not go together. Stored scores count as they stand.
    fn misfits(&self, claims: &[(usize, usize)]) -> Result<Vec<Option<Misfit>>> {
        let graded = |&(index, place): &(usize, usize)| -> Result<(_, _, Grade)> {
            let target = &self.plan.levels[place].target;
            let (puzzle, grade) =
                self.store.graded_puzzle(self.members[index].id, target.scale())?;
            Ok((target, puzzle, grade))
        };
        let (graded, context) =
            (claims.iter().map(graded).collect::<Result<Vec<_>>>()?, self.context);
        // Only cancellation stops a judge.
        let misfits = context.map(&graded, |(target, puzzle, grade)| {
            Judge::new(target, context.limit(None)).misfit(puzzle, *grade).unwrap_or_default()
        })?;
        context.check().map(|()| misfits)
    }
}

/// A matching of members to the levels that they fit.
struct Seating<'a> {
    plan: &'a Plan,
    /// For each member, those levels.
    fitting: Vec<Vec<usize>>,
    /// For each level, its members.
    seated: Vec<Vec<usize>>,
}

impl Seating<'_> {
    fn has_room(&self, place: usize) -> bool {
        self.seated[place].len() < self.plan.levels[place].count
    }

    /// Finds a member room, if need be by moving others on to levels that were not `tried` yet.
    fn seat(&mut self, index: usize, tried: &mut Vec<usize>) -> bool {
        if let Some(&place) = self.fitting[index].iter().find(|&&place| self.has_room(place)) {
            self.seated[place].push(index);
            return true;
        }
        for place in self.fitting[index].clone() {
            let is_shared = |level: &&Level| level.title == self.plan.levels[place].title;
            if tried.contains(&place) || self.plan.levels.iter().filter(is_shared).count() < 2 {
                continue;
            }
            tried.push(place);
            for at in 0..self.seated[place].len() {
                if self.seat(self.seated[place][at], tried) {
                    self.seated[place][at] = index;
                    return true;
                }
            }
        }
        false
    }
}
