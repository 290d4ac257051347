//! The flags that choose stored puzzles.

use std::ops::RangeInclusive;

use clap::builder::PossibleValue;

use crate::engine::board::symmetry::Symmetry;
use crate::engine::rating::{Scale, Tier};
use crate::engine::rules::Rule;
use crate::engine::solver::rule_set::Named;
use crate::jobs::selection::{Selection, range};

/// The flags of a [`Selection`] but `--run`, which each command declares in its own words.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Selection")]
#[group(id = "Selection")]
pub struct SelectionFlags {
    /// Only these tiers, separated by commas
    #[arg(long = "tier", value_name = "TIER", value_delimiter = ',', ignore_case = true)]
    tiers: Vec<Tier>,
    /// Only this range of ER, such as 3..4.5, 7.. or 2.3
    #[arg(long, alias = "er", value_name = "RANGE", value_parser = range)]
    rating: Option<RangeInclusive<f64>>,
    /// The scale of ratings and tiers
    #[arg(long, ignore_case = true, default_value_t)]
    scale: Scale,
    /// Only this range of effort, such as 8..9.5
    #[arg(long, value_name = "RANGE", value_parser = range)]
    effort: Option<RangeInclusive<f64>>,
    /// Only this range of givens, such as 24..28
    #[arg(long, value_name = "RANGE", value_parser = range)]
    clues: Option<RangeInclusive<f64>>,
    /// Only puzzles whose givens have one of these symmetries, separated by commas
    #[arg(long = "symmetry", value_name = "KIND", value_delimiter = ',', ignore_case = true)]
    symmetries: Vec<Symmetry>,
    /// Only puzzles from this source: its path, the end of its path, or its id. May be repeated
    #[arg(long = "source", value_name = "SOURCE")]
    sources: Vec<String>,
    /// Only the members of this collection
    #[arg(long, value_name = "NAME")]
    collection: Option<String>,
    /// Only puzzles whose hardest rule is this one
    #[arg(long, value_name = "RULE", value_parser = rules)]
    hardest: Option<Rules>,
    /// Only puzzles whose solve uses this rule. Repeat it to ask for several
    #[arg(long, value_name = "RULE", value_parser = rules)]
    uses: Vec<Rules>,
    /// Only puzzles that cannot be deduced without this rule, as `measure --run` found. May be repeated
    #[arg(long, value_name = "RULE", value_parser = rules)]
    needs: Vec<Rules>,
    /// Only puzzles that meet a SQL condition on the columns of `puzzles` and `ratings`
    #[arg(long = "where", value_name = "SQL")]
    condition: Option<String>,
}

impl SelectionFlags {
    /// The selection. With a run, only puzzles that it has solved are selected, by the rules it used.
    pub fn with_run(&self, run: Option<String>) -> Selection {
        let flags = self.clone();
        Selection {
            tiers: flags.tiers,
            rating: flags.rating,
            scale: flags.scale,
            effort: flags.effort,
            clues: flags.clues,
            symmetries: flags.symmetries,
            sources: flags.sources,
            collection: flags.collection,
            hardest: flags.hardest.unwrap_or_default(),
            uses: flags.uses,
            needs: flags.needs,
            run,
            condition: flags.condition,
        }
    }
}

/// A rule, or the rules that share a name.
pub type Rules = Vec<Rule>;

/// Parses the key, name or alias of a rule.
pub fn rules(word: &str) -> Result<Rules, String> {
    Ok(Named::look_up(word).map_err(|error| error.to_string())?.rules().to_vec())
}

impl clap::ValueEnum for Symmetry {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, aliases) = self.names().split_first()?;
        Some(PossibleValue::new(name).aliases(aliases).help(match self {
            Self::None => "No symmetry",
            Self::Rotate180 => "A half turn, as most newspapers print",
            Self::Rotate90 => "A quarter turn",
            Self::Mirror => "Left and right are mirror images",
            Self::Flip => "Top and bottom are mirror images",
            Self::Diagonal => "A reflection in the diagonal from the top left",
            Self::Antidiagonal => "A reflection in the diagonal from the top right",
        }))
    }
}
