//! An ordered list of rules, as `--rules` and `--without` give it.

use std::str::FromStr;

use crate::engine::prose::{list, near_matches};
use crate::engine::rating::Scale;
use crate::engine::rules::Rule;

/// An ordered list of rules, parsed from a comma-separated list of sets, keys, aliases and families.
///
/// The sets are `singles`, `classic`, `extended`, `patterns`, `advanced`, `extreme` and the name of each
/// [`Scale`], which stands alone. Letter case, spaces and punctuation do not matter. Guessing is the
/// last resort of every list.
///
/// ```
/// let rules: ninefold::RuleSet = "singles, Locked Candidates".parse()?;
/// let keys: Vec<_> = rules.rules().iter().map(|rule| rule.key()).collect();
/// assert_eq!(keys, ["naked-single", "hidden-single", "pointing", "claiming"]);
/// # Ok::<(), ninefold::RuleSetError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleSet {
    name: String,
    rules: Vec<Rule>,
    /// The scale whose ladder finds and rates the steps. Without one, each rule searches for itself.
    scale: Option<Scale>,
}

/// Why a text is not a [`RuleSet`].
///
/// ```
/// let error = "x-wnig".parse::<ninefold::RuleSet>().unwrap_err();
/// assert!(error.to_string().contains("x-wing"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RuleSetError(String);

/// The named sets that are not scales, each a list of earlier sets and keys. Once released, none ever changes.
const SETS: [(&str, &str); 6] = [
    ("singles", "naked-single hidden-single"),
    (
        "classic",
        "singles pointing claiming naked-pair hidden-pair naked-triple hidden-triple naked-quad \
         hidden-quad x-wing swordfish jellyfish",
    ),
    ("extended", "classic xy-wing xyz-wing xy-chain xyz-chain"),
    (
        "patterns",
        "classic remote-pair skyscraper two-string-kite turbot-fish empty-rectangle xy-wing \
         xyz-wing w-wing unique-rectangle hidden-rectangle bug finned-x-wing finned-swordfish \
         finned-jellyfish simple-coloring xy-chain sue-de-coq als-xz xyz-chain",
    ),
    (
        "advanced",
        "patterns diagonal-rectangle avoidable-rectangle wxyz-wing multi-coloring medusa x-chain \
         alternating-chain als-xy-wing grouped-chain als-chain death-blossom franken-fish als-aic \
         template",
    ),
    ("extreme", "advanced sk-loop junior-exocet tridagon cell-chain region-chain dynamic-chain"),
];

/// What one word of a list stands for.
pub(crate) enum Named {
    /// A named set.
    Set(RuleSet),
    /// A rule, or the rules that share an alias.
    Rules(Vec<Rule>),
    /// The rules of a family.
    Family(Vec<Rule>),
}

impl Named {
    /// Looks up a set, a key, a name, an alias or a family. `family:` before it asks for the last.
    pub(crate) fn look_up(word: &str) -> Result<Self, RuleSetError> {
        if let Some((prefix, name)) = word.split_once(':')
            && folded(prefix.trim()).eq("family".chars())
        {
            return Self::family(name).ok_or_else(|| unknown_family(name.trim()));
        }
        let is_word = |known: &str| folded(known).eq(folded(word));
        if let Some(&(name, members)) = SETS.iter().find(|(name, _)| is_word(name)) {
            return Ok(Self::Set(RuleSet::of_members(name, members)));
        }
        if let Some(scale) = Scale::ALL.into_iter().find(|scale| is_word(scale.name())) {
            return Ok(Self::Set(scale.into()));
        }
        let rules: Vec<_> = Rule::all().filter(|&rule| names_of(rule).any(is_word)).collect();
        if rules.is_empty() {
            Self::family(word).ok_or_else(|| unknown(word))
        } else {
            Ok(Self::Rules(rules))
        }
    }

    fn family(name: &str) -> Option<Self> {
        let is_member = |rule: &Rule| folded(rule.entry().family).eq(folded(name));
        let rules: Vec<_> = Rule::all().filter(is_member).collect();
        (!rules.is_empty()).then_some(Self::Family(rules))
    }

    /// What it means in a list. A name that a scale's rules share with others means those others.
    fn in_a_list(self) -> Self {
        let can_be_listed = |rule: &Rule| rule.is_listable() || is_guessing(*rule);
        match self {
            Self::Rules(rules) | Self::Family(rules) if rules.iter().any(can_be_listed) => {
                Self::Rules(rules.into_iter().filter(can_be_listed).collect())
            }
            other => other,
        }
    }

    /// The rules, in order.
    pub(crate) fn rules(&self) -> &[Rule] {
        match self {
            Self::Set(set) => set.rules(),
            Self::Rules(rules) | Self::Family(rules) => rules,
        }
    }

    fn scale(&self) -> Option<Scale> {
        match self {
            Self::Set(set) => set.scale,
            Self::Rules(_) | Self::Family(_) => None,
        }
    }

    /// The set's name, or the rules' keys.
    fn spelling(&self) -> String {
        match self {
            Self::Set(set) => set.name.clone(),
            Self::Rules(rules) | Self::Family(rules) => keys(rules),
        }
    }
}

impl RuleSet {
    /// The rules in the order in which they are tried. Guessing is not among them.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// The named sets, from `singles` to the scales.
    pub(crate) fn named_sets() -> impl Iterator<Item = Self> {
        let lists = SETS.iter().map(|(name, members)| Self::of_members(name, members));
        lists.chain(Scale::ALL.map(Self::from))
    }

    /// The keys as a run stores them, separated by commas.
    pub(crate) fn keys(&self) -> String {
        keys(&self.rules)
    }

    /// The set that a run stored as comma-separated keys.
    pub(crate) fn from_keys(text: &str) -> Result<Self, RuleSetError> {
        match Self::named_sets().find(|set| set.keys() == text) {
            Some(set) => Ok(set),
            None if text.is_empty() => Rule::GUESS.key().parse(),
            None => text.parse(),
        }
    }

    /// The default name of a run: the `--rules` text with aliases resolved, then ` without KEY,...`.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The scale that rates its steps, unless it is a plain list.
    pub(crate) fn scale(&self) -> Option<Scale> {
        self.scale
    }

    /// The set less a comma-separated list of rules. Each word must name a rule that it has.
    pub(crate) fn without(mut self, list: &str) -> Result<Self, RuleSetError> {
        if let Some(scale) = self.scale {
            return Err(RuleSetError(format!(
                "`{scale}` is a fixed procedure, and can leave no rule out"
            )));
        }
        let mut dropped = Vec::new();
        for word in words(list)? {
            if word.rules().iter().all(|&rule| is_guessing(rule)) {
                return Err(RuleSetError("guessing is the last resort of every set".into()));
            }
            let present = word.rules().iter().filter(|rule| self.rules.contains(rule));
            if present.clone().next().is_none() {
                let (set, word) = (&self.name, word.spelling());
                return Err(RuleSetError(format!("`{set}` has no `{word}` to leave out")));
            }
            dropped.extend(present);
        }
        self.rules.retain(|rule| !dropped.contains(rule));
        self.name = format!("{} without {}", self.name, keys(&distinct(dropped)));
        Ok(self)
    }

    fn of_members(name: &str, members: &str) -> Self {
        let expand = |word| match SETS.iter().find(|&&(name, _)| name == word) {
            Some((name, members)) => Self::of_members(name, members).rules,
            None => vec![Rule::from_key(word).expect("sets list only keys of the catalogue")],
        };
        Self {
            name: name.to_owned(),
            rules: members.split(' ').flat_map(expand).collect(),
            scale: None,
        }
    }
}

/// The set `classic`.
impl Default for RuleSet {
    fn default() -> Self {
        Self::of_members("classic", "classic")
    }
}

impl From<Scale> for RuleSet {
    fn from(scale: Scale) -> Self {
        Self { name: scale.name().to_owned(), rules: scale.rules(), scale: Some(scale) }
    }
}

impl FromStr for RuleSet {
    type Err = RuleSetError;

    fn from_str(text: &str) -> Result<Self, RuleSetError> {
        let words = words(text)?;
        let spellings = distinct(words.iter().map(Named::spelling));
        match words.iter().find_map(Named::scale) {
            Some(scale) if spellings.len() == 1 => return Ok(scale.into()),
            Some(scale) => {
                return Err(RuleSetError(format!(
                    "`{scale}` is a fixed procedure, and takes no other rule"
                )));
            }
            None => {}
        }
        let listed = words.iter().flat_map(Named::rules).copied();
        let rules = distinct(listed.filter(|&rule| !is_guessing(rule)));
        if let Some(&rule) = rules.iter().find(|rule| !rule.is_listable()) {
            let owner = Scale::ALL.into_iter().find(|scale| scale.floor(rule).is_some());
            return Err(RuleSetError(format!(
                "`{rule}` is a step of the `{}` procedure, and cannot be used apart from it",
                owner.unwrap_or_default()
            )));
        }
        Ok(Self { name: spellings.join(","), rules, scale: None })
    }
}

fn is_guessing(rule: Rule) -> bool {
    rule == Rule::GUESS || rule == Rule::BACKTRACK
}

fn words(list: &str) -> Result<Vec<Named>, RuleSetError> {
    let words: Vec<_> = list.split(',').map(str::trim).filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        return Err(RuleSetError("expected a set or a rule; `ninefold rules` lists them".into()));
    }
    words.into_iter().map(|word| Named::look_up(word).map(Named::in_a_list)).collect()
}

fn names_of(rule: Rule) -> impl Iterator<Item = &'static str> {
    [rule.key(), rule.name()].into_iter().chain(rule.entry().aliases.iter().copied())
}

/// A name in lower case, without the spaces and marks that people write in different ways.
fn folded(name: &str) -> impl Iterator<Item = char> + '_ {
    let counts = |&c: &char| !c.is_whitespace() && !"-_'’‐‑–/".contains(c);
    name.chars().filter(counts).flat_map(char::to_lowercase)
}

fn families() -> Vec<&'static str> {
    distinct(Rule::all().map(|rule| rule.entry().family))
}

fn unknown_family(name: &str) -> RuleSetError {
    RuleSetError(format!("unknown family `{name}`; the families are {}", list(families(), "and")))
}

fn unknown(word: &str) -> RuleSetError {
    let keys_and_aliases = |rule: Rule| names_of(rule).filter(move |&name| name != rule.name());
    let sets = SETS.iter().map(|&(name, _)| name).chain(Scale::ALL.map(Scale::name));
    let known = sets.chain(Rule::all().flat_map(keys_and_aliases)).chain(families());
    let advice = match near_matches(word, known) {
        near if near.is_empty() => "`ninefold rules` lists them".to_owned(),
        near => format!("did you mean `{}`?", near.join("` or `")),
    };
    RuleSetError(format!("unknown rule or set `{word}`; {advice}"))
}

fn keys(rules: &[Rule]) -> String {
    rules.iter().map(|rule| rule.key()).collect::<Vec<_>>().join(",")
}

/// The first of each item, in order.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(text: &str) -> RuleSet {
        text.parse().unwrap()
    }

    fn refusal(text: &str) -> String {
        text.parse::<RuleSet>().unwrap_err().to_string()
    }

    #[test]
    fn a_run_is_named_after_its_words_with_aliases_resolved() {
        assert_eq!(set("Classic, Y-Wing").name(), "classic,xy-wing");
        assert_eq!(set("LOCKED CANDIDATES,xwing").name(), "pointing,claiming,x-wing");
        assert_eq!(set("singles,Ariadne’s thread").name(), "singles,guess");
        let less = set("classic").without("Grid Analysis,x-wing,naked pair").unwrap();
        assert_eq!(less.name(), "classic without x-wing,swordfish,jellyfish,naked-pair");
        assert_eq!(less.rules().len(), 9);
    }

    #[test]
    fn a_family_needs_its_prefix_only_where_its_name_is_taken() {
        assert_eq!(set("fish").rules().len(), 3);
        assert_eq!(set("Family: Fish").rules().len(), 7);
        assert_eq!(set("wings"), set("family:wings"));
        assert!(refusal("family:fishes").contains("the families are singles, intersections"));
        assert_eq!(set("forcing nets").keys(), "cell-chain,region-chain,dynamic-chain");
        assert!(refusal("aligned exclusion").contains("is a step of the `se` procedure"));
    }

    #[test]
    fn a_rule_listed_twice_keeps_its_first_place() {
        assert_eq!(keys(set("hidden-single,singles,guess").rules()), "hidden-single,naked-single");
    }

    #[test]
    fn every_key_and_name_stands_for_its_rule_alone() {
        for rule in Rule::all() {
            for word in [rule.key(), rule.name()] {
                assert_eq!(Named::look_up(word).unwrap().rules(), [rule]);
            }
            for alias in rule.entry().aliases {
                assert!(Named::look_up(alias).unwrap().rules().contains(&rule), "{alias}");
            }
        }
    }

    #[test]
    fn stored_keys_give_the_same_rules_back() {
        for original in RuleSet::named_sets().chain([set("guess"), set("what-if,singles")]) {
            let restored = RuleSet::from_keys(&keys(original.rules())).unwrap();
            assert_eq!((restored.rules(), restored.scale()), (original.rules(), original.scale()));
        }
    }

    #[test]
    fn a_list_that_cannot_be_run_is_refused_with_the_cause() {
        assert!(refusal("swordfsh").contains("did you mean `swordfish`"));
        assert!(refusal(" , ").contains("expected a set or a rule"));
        assert!(refusal("se,x-wing").contains("takes no other rule"));
        assert!(refusal("singles,nishio").contains("`nishio` is a step of the `se` procedure"));
        for (name, list) in [("se", "x-wing"), ("singles", "x-wing"), ("classic", "guess")] {
            assert!(set(name).without(list).is_err(), "{name} without {list}");
        }
    }
}
