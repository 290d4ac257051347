//! A solve's steps as they are stored.

use super::reasons::Form;
use crate::engine::audit::Claim;
use crate::engine::board::{Candidate, Candidates, Cell, Cells, Digit, Digits};
use crate::engine::rating::Rating;
use crate::engine::rules::{Effect, Pattern, Rule, Variant};
use crate::engine::solver::Step;

pub use super::tally::{Tally, Use};

/// A row of `kind_rows`: all of a step but its candidates and its pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    pub rule: Rule,
    pub depth: u8,
    pub on_path: bool,
    pub rating: Option<Rating>,
    pub places: bool,
    pub form: Form,
}

/// The steps of one solve.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// In order.
    pub steps: Vec<Kind>,
    /// How many bytes of `candidates` each step has.
    pub lengths: Vec<u16>,
    /// The candidates of every step, one after another.
    pub candidates: String,
    /// The patterns that their step's form does not imply, each with the step's `seq`.
    pub patterns: Vec<(u32, Pattern)>,
}

impl Trace {
    /// The stored form of the solver's steps.
    pub fn new(steps: &[Step]) -> Self {
        let mut candidates = Vec::with_capacity(4 * steps.len());
        let (mut lengths, mut patterns) = (Vec::with_capacity(steps.len()), Vec::with_capacity(12));
        let kind = |step: &Step| {
            let start = candidates.len();
            let mut write = |Candidate { cell, digit }| {
                candidates.extend([cell.row(), cell.column(), digit.get()].map(|n| b'0' + n));
            };
            let first = match &step.inference.effect {
                Effect::Place(candidate) => {
                    write(*candidate);
                    Some(*candidate)
                }
                Effect::Remove(removed) => {
                    removed.iter().for_each(write);
                    removed.iter().next()
                }
            };
            lengths.push((candidates.len() - start) as u16);
            let form = Form::of_single(&step.inference.reason).unwrap_or_else(|| {
                let pattern = Pattern { special_digits: Digits::EMPTY, ..step.inference.pattern() };
                let form = first.and_then(|first| Form::implying(&pattern, first));
                form.unwrap_or_else(|| {
                    patterns.push((lengths.len() as u32, pattern));
                    Form { variant: pattern.variant, house: None }
                })
            });
            Kind {
                rule: step.inference.rule,
                depth: step.depth,
                on_path: step.on_path,
                rating: step.rating,
                places: step.inference.placement().is_some(),
                form,
            }
        };
        let steps = steps.iter().map(kind).collect();
        let candidates = String::from_utf8(candidates).expect("digits are ASCII");
        Self { steps, lengths, candidates, patterns }
    }

    /// Each step with its candidates.
    pub fn iter(&self) -> impl Iterator<Item = (Kind, &str)> {
        self.steps.iter().zip(&self.lengths).scan(
            self.candidates.as_str(),
            |rest, (&step, &length)| {
                let own;
                (own, *rest) = rest.split_at(length.into());
                Some((step, own))
            },
        )
    }

    /// Visits each step with its `seq`, as a claim in whose reason no digit is marked as special, or as
    /// `None` if its candidates make no effect. A claim is large, so one serves for all.
    pub fn decode<E>(
        &self,
        mut visit: impl FnMut(u32, Kind, Option<&Claim>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut patterns = self.patterns.iter().peekable();
        let mut claim = Claim {
            rule: Rule::GUESS,
            depth: 0,
            on_path: true,
            effect: Effect::Remove(Candidates::from_iter([])),
            pattern: Pattern::of(Digits::EMPTY, Cells::EMPTY),
        };
        for ((kind, candidates), seq) in self.iter().zip(1..) {
            let own = patterns.next_if(|&&(of, _)| of == seq).map(|(_, pattern)| pattern);
            let is_read = fill(&mut claim, kind, candidates, own).is_some();
            visit(seq, kind, is_read.then_some(&claim))?;
        }
        Ok(())
    }

    /// Whether the two have the same steps, reasons apart.
    pub fn takes_the_steps_of(&self, other: &Self) -> bool {
        let bare = |(kind, candidates)| (Kind { form: Form::default(), ..kind }, candidates);
        self.iter().map(bare).eq(other.iter().map(bare))
    }

    /// Counts the steps of a finished solve.
    pub fn tally(&self) -> Tally {
        Tally::of(self.steps.iter().map(|step| (step.rule, step.depth, step.on_path, step.places)))
    }

    /// The value of `solve_rows.digest`. The rollups already guard the rules.
    pub fn digest(&self) -> i32 {
        let steps = self.steps.iter().zip(&self.lengths).fold(0, |sum, (step, length)| {
            let (tenths, [low, high]) =
                (step.rating.map_or(0, Rating::tenths), length.to_le_bytes());
            let (on_path, places) = (step.on_path.into(), step.places.into());
            mix(sum, u64::from_le_bytes([step.depth, on_path, tenths, places, low, high, 0, 0]))
        });
        let patterns = self.patterns.iter().fold(steps, |sum, (seq, pattern)| {
            let (cells, special) = (pattern.cells.bits(), pattern.special_cells.bits());
            let houses = u64::from(pattern.base.bits()) << 32 | u64::from(pattern.cover.bits());
            let length = pattern.length.map_or(0, |length| u64::from(length) + 1);
            let rest = u64::from(*seq) << 32 | length << 9 | u64::from(pattern.digits.bits());
            let words = [cells, cells >> 64, special, special >> 64].map(|half| half as u64);
            let sum = words.into_iter().chain([houses, rest]).fold(sum, mix);
            checksum(sum, pattern.variant.map_or("", Variant::name).as_bytes())
        });
        checksum(patterns, self.candidates.as_bytes()) as i32
    }
}

#[inline]
fn fill(claim: &mut Claim, kind: Kind, candidates: &str, own: Option<&Pattern>) -> Option<()> {
    let candidate = |mark: &[u8; 3]| {
        let [row, column, digit] = mark.map(|number| number.wrapping_sub(b'0'));
        Some(Candidate::new(Cell::new(row, column)?, Digit::new(digit)?))
    };
    let (marks, []) = candidates.as_bytes().as_chunks() else { return None };
    let first = candidate(marks.first()?)?;
    match (kind.places, marks.len()) {
        (true, 1) => claim.effect = Effect::Place(first),
        (true, _) => return None,
        (false, _) => {
            claim.effect = Effect::Remove(marks.iter().map(candidate).collect::<Option<_>>()?)
        }
    }
    (claim.rule, claim.depth, claim.on_path) = (kind.rule, kind.depth, kind.on_path);
    claim.pattern = own.copied().unwrap_or_else(|| kind.form.pattern(first));
    Some(())
}

/// A quick hash. It is stored, and so part of the file format.
pub fn checksum(seed: u64, bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let sum = words.iter().fold(seed, |sum, &word| mix(sum, u64::from_le_bytes(word)));
    mix(rest.iter().fold(sum, |sum, &byte| mix(sum, byte.into())), bytes.len() as u64)
}

fn mix(sum: u64, word: u64) -> u64 {
    let product = (sum ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}
