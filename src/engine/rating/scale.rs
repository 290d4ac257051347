//! The Sudoku Explainer scale, and the tiers cut from it.

use std::fmt;
use std::str::FromStr;

use super::se::ladder::LADDER;
use crate::engine::prose::list;
use crate::engine::rules::Rule;

/// A rating scale: a ladder of techniques, each with its rating. Its name is also a rule set.
///
/// ```
/// use ninefold::{RuleSet, Scale};
///
/// let scale: Scale = "sukaku".parse()?;
/// assert_eq!(RuleSet::from(scale), "sukaku".parse()?);
/// assert_eq!(Scale::default().name(), "se");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Scale {
    /// Sudoku Explainer 1.2.1.
    #[default]
    Se,
    /// SukakuExplainer 1.18.1 with its default settings.
    Sukaku,
    /// The Sudoku Exchange bank.
    Exchange,
}

/// Why a text is not a [`Scale`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown scale `{0}`; there are {known}", known = list(Scale::ALL, "and"))]
pub struct ScaleError(String);

impl Scale {
    /// Every scale, the default first.
    pub(crate) const ALL: [Self; 3] = [Self::Se, Self::Sukaku, Self::Exchange];

    /// The name that `--scale`, `--rules` and `scale_ratings.scale` use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Se => "se",
            Self::Sukaku => "sukaku",
            Self::Exchange => "exchange",
        }
    }

    /// The rules of its techniques, in the order in which they are tried.
    pub(crate) fn rules(self) -> Vec<Rule> {
        let mut rules: Vec<_> = LADDER.iter().flat_map(|rung| rung.rules()).copied().collect();
        rules.dedup();
        rules
    }

    /// The lowest rating of the technique that gives a rule's steps, if the scale has the rule.
    pub(crate) fn floor(self, rule: Rule) -> Option<Rating> {
        super::floor(rule)
    }
}

impl FromStr for Scale {
    type Err = ScaleError;

    fn from_str(text: &str) -> Result<Self, ScaleError> {
        let named = Self::ALL.into_iter().find(|scale| scale.name().eq_ignore_ascii_case(text));
        named.ok_or_else(|| ScaleError(text.to_owned()))
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A value on the Sudoku Explainer scale. It prints with one decimal, as `7.2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Rating(pub(crate) u8);

/// The three Sudoku Explainer ratings of a puzzle. They print as `ER/EP/ED`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Ratings {
    /// The highest rating of any step.
    pub er: Rating,
    /// The highest rating up to the first step that places a digit.
    pub ep: Rating,
    /// The rating of the first step.
    pub ed: Rating,
}

/// The tiers of the Sudoku Exchange bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "jobs", derive(clap::ValueEnum))]
pub enum Tier {
    /// ER below 1.5
    Easy,
    /// ER from 1.5 and below 2.5
    Medium,
    /// ER from 2.5 and below 5.0
    Hard,
    /// ER from 5.0
    Diabolical,
}

impl Rating {
    /// What Sudoku Explainer gives a position in which none of its techniques applies.
    pub(crate) const STUCK: Self = Self(200);

    /// The rating nearest to a decimal.
    pub(crate) fn nearest(decimal: f64) -> Self {
        Self((decimal * 10.0).round() as u8)
    }

    /// The rating in tenths: 72 for 7.2.
    pub const fn tenths(self) -> u8 {
        self.0
    }

    /// The tier of a puzzle with this ER.
    pub(crate) const fn tier(self) -> Tier {
        match self.0 {
            ..15 => Tier::Easy,
            15..25 => Tier::Medium,
            25..50 => Tier::Hard,
            50.. => Tier::Diabolical,
        }
    }
}

impl Tier {
    /// Every tier, easiest first.
    pub const ALL: [Self; 4] = [Self::Easy, Self::Medium, Self::Hard, Self::Diabolical];

    /// The name in `ratings.tier`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
            Self::Diabolical => "diabolical",
        }
    }
}

impl From<Rating> for f64 {
    fn from(rating: Rating) -> Self {
        Self::from(rating.0) / 10.0
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

impl fmt::Display for Ratings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.er, self.ep, self.ed)
    }
}
