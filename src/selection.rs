//! Which stored puzzles a job works on. Each field's SQL is in `adapters/store/bank/filter.rs`.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::engine::board::symmetry::Symmetry;
use crate::engine::prose::list;
use crate::engine::rating::{Scale, Tier};
use crate::engine::rules::Rule;
use crate::engine::solver::RuleSet;
use crate::value::{Loose, Rules, loose, range, rules};

/// Conditions on stored puzzles, all of which must hold. The default is met by every puzzle.
///
/// A list of tiers, symmetries or sources is met by any member, and so is a group of rules.
#[derive(clap::Args, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[command(next_help_heading = "Selection")]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Selection {
    /// Only puzzles from this source: its path, the end of its path, or its id. May be repeated
    #[arg(long = "source", value_name = "SOURCE")]
    #[serde(rename = "source", deserialize_with = "loose")]
    pub sources: Vec<String>,
    /// Only the members of this collection
    #[arg(long, value_name = "NAME")]
    #[serde(deserialize_with = "loose")]
    pub collection: Option<String>,
    /// Only these tiers, separated by commas
    #[arg(long = "tier", value_name = "TIER", value_delimiter = ',', ignore_case = true)]
    #[serde(rename = "tier", deserialize_with = "loose")]
    pub tiers: Vec<Tier>,
    /// Only this range of ER, such as 3..4.5, 7.. or 2.3
    #[arg(long, value_name = "RANGE", value_parser = range)]
    #[serde(deserialize_with = "loose", serialize_with = "as_pair")]
    pub rating: Option<RangeInclusive<f64>>,
    /// The scale of ratings and tiers. The default, `se`, gives way to one that has rated more.
    #[arg(skip)]
    #[serde(skip_deserializing)]
    pub scale: Scale,
    /// The scale of ratings and tiers [default: se, unless another has rated more of the puzzles]
    #[arg(long = "scale", value_name = "SCALE", ignore_case = true)]
    #[serde(rename = "scale", deserialize_with = "loose", skip_serializing)]
    pub named_scale: Option<Scale>,
    /// Only this range of effort, such as 8..9.5
    #[arg(long, value_name = "RANGE", value_parser = range)]
    #[serde(deserialize_with = "loose", serialize_with = "as_pair")]
    pub effort: Option<RangeInclusive<f64>>,
    /// Only this range of givens, such as 24..28
    #[arg(long, value_name = "RANGE", value_parser = range)]
    #[serde(deserialize_with = "loose", serialize_with = "as_pair")]
    pub clues: Option<RangeInclusive<f64>>,
    /// Only puzzles whose givens have one of these symmetries, separated by commas
    #[arg(long = "symmetry", value_name = "KIND", value_delimiter = ',', ignore_case = true)]
    #[serde(rename = "symmetry", deserialize_with = "loose")]
    pub symmetries: Vec<Symmetry>,
    /// Only puzzles that this run has solved. The conditions on rules look in it, or else in the
    /// first run that has their rules
    #[arg(long, value_name = "RUN")]
    #[serde(deserialize_with = "loose")]
    pub run: Option<String>,
    /// Only puzzles whose hardest rule is this one, or one of several separated by commas
    #[arg(long, value_name = "RULE", value_parser = rules)]
    #[serde(deserialize_with = "loose")]
    pub hardest: Option<Rules>,
    /// Only puzzles whose solve uses this rule outside failed branches, or with `guess` that were
    /// guessed. Repeat it to ask for several
    #[arg(long, value_name = "RULE", value_parser = rules)]
    #[serde(deserialize_with = "loose")]
    pub uses: Vec<Rules>,
    /// Only puzzles that cannot be deduced without this rule, as `measure --run` found. May be repeated
    #[arg(long, value_name = "RULE", value_parser = rules)]
    #[serde(deserialize_with = "loose")]
    pub needs: Vec<Rules>,
    /// Only puzzles that these rules deduce, as a run that starts with them found
    #[arg(long, value_name = "SET")]
    #[serde(deserialize_with = "loose")]
    pub solvable: Option<RuleSet>,
    /// Only puzzles that meet a SQL condition on the columns of `puzzles` and `ratings`
    #[arg(long = "where", value_name = "SQL")]
    #[serde(rename = "where")]
    pub condition: Option<String>,
}

impl Selection {
    /// Whether it asks for nothing, so that every puzzle meets it.
    pub(crate) fn is_everything(&self) -> bool {
        *self == Self { scale: self.scale, named_scale: self.named_scale, ..Self::default() }
    }

    /// The scale that it insists on, if any.
    pub(crate) fn asked_scale(&self) -> Option<Scale> {
        self.named_scale.or(Some(self.scale).filter(|&scale| scale != Scale::default()))
    }

    /// Whether only rated puzzles can meet it, whatever its SQL condition.
    pub(crate) fn needs_ratings(&self) -> bool {
        !self.tiers.is_empty() || self.rating.is_some() || self.effort.is_some()
    }

    /// What it asks for, as the keyword and the text of each option. One that takes several comes as often.
    pub(crate) fn options(&self) -> Vec<(String, String)> {
        let (own, usual) = (serde_json::json!(self), serde_json::json!(Self::default()));
        let given = own.as_object().into_iter().flatten().filter(|&(name, value)| {
            usual[name] != *value || name == "scale" && self.named_scale.is_some()
        });
        given
            .flat_map(|(name, value)| {
                as_typed(name, value).into_iter().map(|text| (name.clone(), text))
            })
            .collect()
    }

    /// The groups of rules that it asks a run about.
    pub(crate) fn groups(&self) -> impl Iterator<Item = &Rules> {
        let groups = self.hardest.iter().chain(&self.uses).chain(&self.needs);
        groups.filter(|group| !group.is_empty())
    }
}

/// The conditions in words, such as `tier hard; ER from 3`.
impl Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Ok(Value::Object(fields)) = serde_json::to_value(self) else { return Err(fmt::Error) };
        let mut terms = Vec::new();
        for (name, value) in fields.iter().filter(|(name, _)| *name != "scale") {
            terms.extend(in_words(value).iter().map(|words| format!("{} {words}", label(name))));
        }
        f.write_str(&terms.join("; "))
    }
}

fn label(keyword: &str) -> &str {
    match keyword {
        "source" => "from",
        "collection" => "in the collection",
        "rating" => "ER",
        "run" => "solved by",
        "hardest" => "hardest rule",
        "uses" => "using",
        "needs" => "needing",
        other => other,
    }
}

/// A phrase for each condition that a value makes.
fn in_words(value: &Value) -> Vec<String> {
    match value.as_array().map(Vec::as_slice) {
        Some([]) => Vec::new(),
        Some([Value::Number(low), high]) => {
            let from = low.as_f64().filter(|&low| low > 0.0).map(|low| format!("from {low}"));
            let to = high.as_f64().map(|high| format!("up to {high}"));
            vec![from.into_iter().chain(to).collect::<Vec<_>>().join(" ")]
        }
        Some(groups @ [Value::Array(_), ..]) => groups.iter().flat_map(in_words).collect(),
        Some(members) => vec![list(members.iter().flat_map(in_words), "or")],
        None if value.is_null() || *value == false => Vec::new(),
        None => vec![String::read(value).unwrap_or_default()],
    }
}

/// The texts that give an option this value.
fn as_typed(keyword: &str, value: &Value) -> Vec<String> {
    let word = |value: &Value| String::read(value).unwrap_or_default();
    match value.as_array().map(Vec::as_slice) {
        Some([low @ Value::Number(_), high]) => vec![format!("{}..{}", word(low), word(high))],
        Some(groups @ [Value::Array(_), ..]) => groups.iter().map(group_as_typed).collect(),
        Some(_) if keyword == "hardest" => vec![group_as_typed(value)],
        Some(members) => members.iter().map(word).collect(),
        None => vec![word(value)],
    }
}

fn group_as_typed(group: &Value) -> String {
    Vec::<String>::read(group).unwrap_or_default().join(",")
}

fn as_pair<S: Serializer>(range: &Option<RangeInclusive<f64>>, to: S) -> Result<S::Ok, S::Error> {
    range.clone().map(RangeInclusive::into_inner).serialize(to)
}

/// Each as the word that its option takes.
macro_rules! serialize_as {
    ($($named:ty => $name:expr),+) => {$(
        impl Serialize for $named {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                let name: fn(&Self) -> &str = $name;
                to.serialize_str(name(self))
            }
        }
    )+};
}

serialize_as!(
    Rule => |rule| rule.key(),
    RuleSet => |set| set.name(),
    Scale => |scale| scale.name(),
    Symmetry => |symmetry| symmetry.names()[0],
    Tier => |tier| tier.name()
);
