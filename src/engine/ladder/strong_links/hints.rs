//! What a chain of strong links removes, what it rates, and which of two is applied.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::{End, Links};
use crate::engine::board::{Candidates, Cells, Digit, House, HouseKind, Houses};
use crate::engine::ladder::Rating;
use crate::engine::rules::shapes::{StrongLink, StrongLinks};
use crate::engine::rules::{Finding, Reason};

/// The orders in which the links of a chain can be read, as the reference comes to them.
const READINGS: [usize; 16] =
    [12, 123, 213, 132, 1234, 2134, 3124, 1324, 2314, 3214, 1432, 1342, 2143, 1243, 2413, 1423];

/// The lowest hint is applied. The fields count in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Order {
    /// The hint's rating.
    pub rating: Rating,
    score: Reverse<usize>,
    grouped: usize,
    shape: usize,
    columns: usize,
    rows: usize,
    digit: Digit,
    links: [usize; 4],
    reading: Option<usize>,
    entries: usize,
}

/// The hint of the links that are entered at these ends, if they remove anything.
pub fn hint(links: &Links, entries: &[usize]) -> Option<(Order, Finding)> {
    let joint_of = |one: usize, other: usize| joint(&links.ends[one ^ 1], &links.ends[other]);
    let count = entries.len();
    let is_ring = joint_of(entries[count - 1], entries[0]).is_some();
    let chain = if is_ring { read_ring(entries) } else { read_open(entries) };
    let after = |place: usize| chain[(place + 1) % count];
    let joints: Vec<_> =
        (0..count).filter_map(|place| joint_of(chain[place], after(place))).collect();
    let houses: Houses = chain.iter().map(|&entry| links.ends[entry].house).collect();
    let spared = if is_ring { houses } else { houses | joints.iter().copied().collect() }.cells();
    let (mut targets, mut score) = (Cells::EMPTY, 0);
    for place in if is_ring { 0..count } else { count - 1..count } {
        let seen =
            (links.ends[chain[place] ^ 1].seen_by & links.ends[after(place)].seen_by) - spared;
        targets |= seen;
        score += seen.len();
    }
    if targets.is_empty() {
        return None;
    }
    let link = |&entry: &usize| StrongLink {
        house: links.ends[entry].house,
        ends: [entry, entry ^ 1].map(|end| links.ends[end].cells),
    };
    let shape = StrongLinks { digit: links.digit, links: chain.iter().map(link).collect(), joints };
    let order = Order::new(&shape, &chain, score);
    Some((
        order,
        Finding::remove(Candidates::of_digit(links.digit, targets), Reason::StrongLinks(shape)),
    ))
}

/// The column that holds both ends, or else the row, or else the box.
fn joint(one: &End, other: &End) -> Option<House> {
    let shared = one.within & other.within;
    (shared - Houses::BOXES).first().or(shared.first())
}

fn reversed(entries: &[usize]) -> ArrayVec<usize, 4> {
    entries.iter().rev().map(|entry| entry ^ 1).collect()
}

/// An open chain is read from the earlier of its outer links.
fn read_open(entries: &[usize]) -> ArrayVec<usize, 4> {
    reversed(entries).min(entries.iter().copied().collect())
}

/// A ring is read from the first end of its earliest link.
fn read_ring(entries: &[usize]) -> ArrayVec<usize, 4> {
    let rotations = [entries.iter().copied().collect(), reversed(entries)].into_iter().flat_map(
        |ring: ArrayVec<_, 4>| {
            (0..entries.len())
                .map(move |start| ring[start..].iter().chain(&ring[..start]).copied().collect())
        },
    );
    rotations.min().unwrap_or_default()
}

impl Order {
    fn new(shape: &StrongLinks, chain: &[usize], score: usize) -> Self {
        let kinds = || shape.links.iter().map(|link| link.house.kind());
        let [boxes, rows, columns] = [HouseKind::Box, HouseKind::Row, HouseKind::Column]
            .map(|wanted| kinds().filter(|&kind| kind == wanted).count());
        let grouped =
            shape.links.iter().filter(|link| link.ends.iter().any(|end| end.has_several())).count();
        let bonus = match chain.len() {
            _ if grouped > 0 => 3,
            count if rows == count || columns == count => 0,
            _ if boxes.min(rows).min(columns) > 0 => 2,
            _ => 1,
        };
        let word = |first: HouseKind| {
            let letter =
                move |kind| if kind == HouseKind::Box { 0 } else { 1 + usize::from(kind != first) };
            number(3, kinds().map(letter)).min(number(3, kinds().rev().map(letter)))
        };
        let mut links = [0; 4];
        links.iter_mut().zip(chain).for_each(|(link, entry)| *link = entry / 2);
        links.sort_unstable();
        let ranks = chain.iter().map(|entry| chain.iter().filter(|&other| other <= entry).count());
        let reading = number(10, ranks);
        Self {
            rating: Rating([40, 54, 58][chain.len() - 2] + bonus),
            score: Reverse(score),
            grouped,
            shape: word(HouseKind::Row).min(word(HouseKind::Column)),
            columns,
            rows,
            digit: shape.digit,
            links,
            reading: READINGS.iter().position(|&known| known == reading),
            entries: number(2, chain.iter().map(|entry| entry % 2)),
        }
    }
}

/// The number with these digits.
fn number(base: usize, digits: impl Iterator<Item = usize>) -> usize {
    digits.fold(0, |number, digit| base * number + digit)
}
