//! The rollups that follow from a solve's steps.

use crate::engine::rules::Rule;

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
    /// The `seq` of the first and the last step that use the rule. Zeros if the steps are not stored.
    pub span: [u32; 2],
}

/// The bits of one count in `early_tenths` and `late_tenths`. No path has more than 729 steps.
const TENTH_BITS: usize = 12;

impl Use {
    /// The columns `early_tenths` and `late_tenths`.
    pub fn packed_tenths(&self) -> [i64; 2] {
        let pack =
            |five: &[u32]| five.iter().rfold(0, |high, &low| high << TENTH_BITS | i64::from(low));
        [pack(&self.by_tenth[..5]), pack(&self.by_tenth[5..])]
    }

    /// The counts in those columns.
    pub fn unpack_tenths(packed: [i64; 2]) -> [u32; 10] {
        std::array::from_fn(|tenth| {
            (packed[tenth / 5] >> (tenth % 5 * TENTH_BITS)) as u32 % (1 << TENTH_BITS)
        })
    }
}

impl Tally {
    /// Counts a finished solve. Each step is its rule, its depth, whether it is on the path, and
    /// whether it places a digit.
    pub fn of(steps: impl Iterator<Item = (Rule, u8, bool, bool)> + Clone) -> Self {
        let empty_cells = steps.clone().filter(|&(.., on_path, places)| on_path && places).count();
        let mut tally = Self { uses: Vec::with_capacity(8), ..Self::default() };
        let mut slots = [None::<u8>; Rule::COUNT];
        let (mut filled, mut tenth) = (0, 0);
        for ((rule, depth, on_path, places), seq) in steps.zip(1..) {
            let slot = *slots[rule.index()].get_or_insert_with(|| {
                tally.uses.push(Use {
                    rule,
                    uses: 0,
                    path_uses: 0,
                    by_tenth: [0; 10],
                    span: [seq; 2],
                });
                tally.uses.len() as u8 - 1
            });
            let used = &mut tally.uses[usize::from(slot)];
            used.uses += 1;
            used.span[1] = seq;
            used.by_tenth[tenth] += u32::from(on_path);
            filled += usize::from(on_path && places);
            while tenth < 9 && 10 * filled >= (tenth + 1) * empty_cells.max(1) {
                tenth += 1;
            }
            tally.guess_depth = tally.guess_depth.max(depth);
        }
        for used in &mut tally.uses {
            used.path_uses = used.by_tenth.iter().sum();
            tally.steps += used.uses;
            tally.path_steps += used.path_uses;
            match used.rule {
                Rule::GUESS => tally.guesses = used.uses,
                Rule::BACKTRACK => tally.backtracks = used.uses,
                _ => {}
            }
        }
        tally.uses.sort_unstable_by_key(|used| used.rule.key());
        tally
    }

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
