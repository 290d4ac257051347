//! An ordered list of rules, as `--rules` and `--without` give it.

use std::str::FromStr;

use crate::rules::Rule;

/// An ordered list of rules, parsed from a comma-separated list of sets, keys and aliases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleSet {
    name: String,
    rules: Vec<Rule>,
}

/// Why a text is not a [`RuleSet`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RuleSetError(String);

const CLASSIC: &str = "naked-single,hidden-single,pointing,claiming,naked-pair,hidden-pair,naked-triple,hidden-triple,naked-quad,hidden-quad,x-wing,swordfish,jellyfish";
const SE: &str = "full-house,hidden-single,direct-pointing,direct-hidden-pair,naked-single,direct-hidden-triple,pointing,claiming,naked-pair,x-wing,hidden-pair,naked-triple,swordfish,hidden-triple,xy-wing,xyz-wing,unique-loop,naked-quad,jellyfish,hidden-quad,bug-general,aligned-pair,x-cycle,y-cycle,x-chain,cycle,forcing-chain,aligned-triple,nishio,cell-chain,region-chain,dynamic-chain,dynamic-plus,nested-chain";

impl RuleSet {
    /// The rules in the order in which they are tried.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// The default name of a run: the `--rules` text with aliases resolved, then ` without KEY,...`.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Whether this is the Sudoku Explainer procedure.
    pub(crate) fn is_se(&self) -> bool {
        self.name == "se"
    }

    /// The set less a comma-separated list of rules.
    pub(crate) fn without(mut self, list: &str) -> Result<Self, RuleSetError> {
        let dropped: Self = list.parse()?; // SCAFFOLD
        self.rules.retain(|rule| !dropped.rules.contains(rule));
        self.name = format!("{} without {list}", self.name);
        Ok(self)
    }
}

impl FromStr for RuleSet {
    type Err = RuleSetError;

    fn from_str(text: &str) -> Result<Self, RuleSetError> {
        // SCAFFOLD
        let keys = text.split(',').flat_map(|word| match word {
            "singles" => "naked-single,hidden-single".split(','),
            "classic" => CLASSIC.split(','),
            "se" => SE.split(','),
            _ => word.split(','),
        });
        let rules = keys.map(|key| {
            Rule::from_key(key).ok_or_else(|| RuleSetError(format!("unknown rule {key}")))
        });
        Ok(Self { name: text.to_owned(), rules: rules.collect::<Result<_, _>>()? })
    }
}
