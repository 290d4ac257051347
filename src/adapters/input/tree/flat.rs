//! The usual line of JSONL, an object of plain values with one puzzle, which needs no tree.

use serde::de::{Deserializer, Error, MapAccess, Visitor};
use serde_json::Value;

use crate::adapters::input::likeness::{FEWEST_CELLS, is_puzzle};
use crate::adapters::input::names::{self, Role};
use crate::adapters::input::options::ReadOptions;
use crate::adapters::input::record::Member;
use crate::adapters::input::value;

/// The members of such a line, which has this number.
pub fn members<'a>(line: &'a [u8], number: u64, options: &ReadOptions) -> Option<Vec<Member<'a>>> {
    let mut json = serde_json::Deserializer::from_slice(line);
    let mut members = json.deserialize_map(Flat).ok().filter(|_| json.end().is_ok())?;
    for Member { name, line, value, grids } in &mut members {
        let Some(value) = value.as_ref().filter(|it| !value::is_small(it)) else { continue };
        let is_inert = options.is_aside(name) || names::role(name) == Role::Steps;
        if !is_inert {
            value.as_str().filter(|_| name != names::FIELDS)?;
            (*line, *grids) = (number, value::grids(name, value));
            (grids.len() < 2 && grids.iter().all(Result::is_ok)).then_some(())?;
        }
    }
    let mut open = members.iter().filter(|member| member.is_open());
    let is_one = is_puzzle(&open.next()?.grids[0]) && open.next().is_none();
    is_one.then_some(members)
}

struct Flat;

impl<'a> Visitor<'a> for Flat {
    type Value = Vec<Member<'a>>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut members = Vec::with_capacity(6);
        while let Some((name, value)) = map.next_entry::<&str, Value>()? {
            // A longer number has lost digits here.
            if name.len() >= FEWEST_CELLS
                || value.as_f64().is_some_and(|it| it.abs() > 1e18)
                || value.is_array()
                || value.is_object()
            {
                return Err(M::Error::custom("not plain"));
            }
            members.push(Member::field(name, value));
        }
        Ok(members)
    }
}
