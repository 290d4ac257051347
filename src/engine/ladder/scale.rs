//! The scales that steps are rated on.

use std::fmt;
use std::str::FromStr;

use crate::engine::prose::list;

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
///
/// ```
/// let error = "hodoku".parse::<ninefold::Scale>().unwrap_err();
/// assert!(error.to_string().contains("sukaku"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
