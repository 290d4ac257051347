//! A solve's steps as they are stored, and the rollups that follow from them.

use crate::engine::board::Candidate;
use crate::engine::rating::Rating;
use crate::engine::rules::{Effect, Rule};
use crate::engine::solver::Step;

/// A row of `kind_rows`: all of a step but its candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    pub rule: Rule,
    pub depth: u8,
    pub on_path: bool,
    pub rating: Option<Rating>,
    pub places: bool,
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
}

/// A solve's steps in numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub steps: u32,
    pub path_steps: u32,
    pub guesses: u32,
    pub backtracks: u32,
    pub guess_depth: u8,
    /// In order of key.
    pub uses: Vec<Use>,
}

/// A row of `use_rows`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub rule: Rule,
    pub uses: u32,
    pub path_uses: u32,
    pub by_tenth: [u32; 10],
}

impl Trace {
    /// The stored form of the solver's steps.
    pub fn new(steps: &[Step]) -> Self {
        let mut candidates = String::with_capacity(4 * steps.len());
        let mut lengths = Vec::with_capacity(steps.len());
        let kind = |step: &Step| {
            let start = candidates.len();
            let mut write = |Candidate { cell, digit }| {
                for number in [cell.row(), cell.column(), digit.get()] {
                    candidates.push(char::from(b'0' | number & 15));
                }
            };
            match &step.inference.effect {
                Effect::Place(candidate) => write(*candidate),
                Effect::Remove(removed) => removed.iter().for_each(write),
            }
            lengths.push((candidates.len() - start) as u16);
            Kind {
                rule: step.inference.rule,
                depth: step.depth,
                on_path: step.on_path,
                rating: step.rating,
                places: step.inference.placement().is_some(),
            }
        };
        Self { steps: steps.iter().map(kind).collect(), lengths, candidates }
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

    /// Counts the steps of a finished solve.
    pub fn tally(&self) -> Tally {
        let empty_cells = self.steps.iter().filter(|step| step.on_path && step.places).count();
        let mut tally = Tally { steps: self.steps.len() as u32, ..Tally::default() };
        let mut slots = [None::<u8>; Rule::COUNT];
        let mut filled = 0;
        for step in &self.steps {
            let slot = *slots[step.rule.index()].get_or_insert_with(|| {
                tally.uses.push(Use { rule: step.rule, uses: 0, path_uses: 0, by_tenth: [0; 10] });
                tally.uses.len() as u8 - 1
            });
            let used = &mut tally.uses[usize::from(slot)];
            used.uses += 1;
            if step.on_path {
                used.path_uses += 1;
                used.by_tenth[(10 * filled / empty_cells.max(1) as u32).min(9) as usize] += 1;
                filled += u32::from(step.places);
                tally.path_steps += 1;
            }
            tally.guesses += u32::from(step.rule == Rule::GUESS);
            tally.backtracks += u32::from(step.rule == Rule::BACKTRACK);
            tally.guess_depth = tally.guess_depth.max(step.depth);
        }
        tally.uses.sort_unstable_by_key(|used| used.rule.key());
        tally
    }

    /// The value of `solve_rows.digest`. The rollups already guard the rules.
    pub fn digest(&self) -> i32 {
        let steps = self.steps.iter().zip(&self.lengths).fold(0, |sum, (step, length)| {
            let (tenths, [low, high]) =
                (step.rating.map_or(0, Rating::tenths), length.to_le_bytes());
            let (on_path, places) = (step.on_path.into(), step.places.into());
            mix(sum, u64::from_le_bytes([step.depth, on_path, tenths, places, low, high, 0, 0]))
        });
        checksum(steps, self.candidates.as_bytes()) as i32
    }
}

impl Tally {
    /// The value of `solve_rows.path_rules`. Keys need no escaping.
    pub fn path_rules(&self) -> String {
        let mut array = String::with_capacity(128);
        array.push('[');
        for (index, used) in self.uses.iter().filter(|used| used.path_uses > 0).enumerate() {
            array.extend([if index > 0 { ",\"" } else { "\"" }, used.rule.key(), "\""]);
        }
        array + "]"
    }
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
