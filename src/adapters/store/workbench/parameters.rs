//! Values for a statement's parameters.
//!
//! A named query that is given a name which stands for nothing would find no rows, and that reads as an
//! answer. So its parameters are resolved or refused, each by what its name says that it is.

use std::str::FromStr;

use super::suggest::did_you_mean;
use super::{NamedQuery, Value, Workbench};
use crate::engine::prose::list;
use crate::engine::rating::Scale;
use crate::engine::solver::rule_set::Named;
use crate::error::{Error, Result};
use crate::spelling::field;

/// The parameters that name a run, unless their query takes them for sources.
const RUNS: [&str; 3] = ["run", "a", "b"];

/// A value for a parameter, written `name=value`.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// The name, without its colon.
    pub name: String,
    /// The value.
    pub value: Value,
}

impl Parameter {
    /// The name may start with the sign that it has in SQL.
    pub fn new(name: &str, value: Value) -> Self {
        Self { name: name.trim_start_matches([':', '@', '$', '?']).into(), value }
    }

    /// Fails if a name has several values, since SQL would see only one.
    pub(crate) fn require_one(given: &[Self], name: &str) -> Result<()> {
        match given.iter().filter(|parameter| parameter.name == name).count() {
            0 | 1 => Ok(()),
            count => {
                Err(Error::request(format!("the parameter {name} takes one value, not {count}")))
            }
        }
    }

    /// The values that are given for a name and are not blank, as text.
    pub(crate) fn texts(given: &[Self], name: &str) -> Vec<String> {
        let values = given.iter().filter(|parameter| parameter.name == name);
        values
            .map(|parameter| parameter.value.to_string())
            .filter(|text| !text.is_empty())
            .collect()
    }
}

impl FromStr for Parameter {
    type Err = &'static str;

    /// A value that is spelt as a number is bound as one. `007` stays text.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
        let number = serde_json::from_str::<serde_json::Number>(value).ok().and_then(|number| {
            let real = number.as_f64().filter(|_| value.contains('.'));
            number.as_i64().map(Value::Integer).or(real.map(Value::Real))
        });
        Ok(Self::new(name, number.unwrap_or_else(|| value.into())))
    }
}

impl Workbench {
    /// The parameters to run a named query with. Its defaults are checked too.
    pub fn resolve(&self, query: NamedQuery, given: &[Parameter]) -> Result<Vec<Parameter>> {
        let mut resolved = given.to_vec();
        for (name, default) in query.parameters() {
            if name != "source" && !(name == "run" && query.narrows_by_run()) {
                Parameter::require_one(given, name)?;
            }
            let own = given.iter().rfind(|parameter| parameter.name == name);
            let own =
                own.map(|parameter| &parameter.value).filter(|value| !value.to_string().is_empty());
            let value = own.cloned().unwrap_or_else(|| default.into());
            let meaning = match name {
                "a" | "b" if query.takes_source_as(name) => self.side(name, &value.to_string()),
                // An empty default stands for all. Of the others, only a run can be missing.
                _ if value == default.into() && (default.is_empty() || !RUNS.contains(&name)) => {
                    continue;
                }
                _ => self.meaning(name, value),
            };
            let value = meaning.map_err(|error| match error {
                Error::NotFound(_) => {
                    not_found(format!("{}: {}", field("param").is(name), error.unspelled()))
                }
                other => other,
            })?;
            resolved.push(Parameter::new(name, value));
        }
        Ok(resolved)
    }

    /// The id of the one source that a name stands for. With none, `a` is the first and `b` the second.
    fn side(&self, side: &str, name: &str) -> Result<Value> {
        if name.is_empty() {
            let sources = self
                .table("SELECT id FROM sources WHERE superseded_by IS NULL ORDER BY id LIMIT 2")?;
            let id = sources.values.get(usize::from(side == "b")).cloned();
            return id
                .ok_or_else(|| not_found("it takes two sources to compare, and there are fewer"));
        }
        match self.sources_named(name)?[..] {
            [id] => Ok(Value::Integer(id)),
            _ => Err(not_found(format!(
                "{name} is several sources: give more of its path, or its id"
            ))),
        }
    }

    fn meaning(&self, name: &str, value: Value) -> Result<Value> {
        let text = value.to_string();
        let lacking = |what: String| Err(Error::NotFound(format!("there is no {what}")));
        Ok(Value::Text(match name {
            _ if RUNS.contains(&name) => self.store.run(&text)?.name,
            "rule" | "uses" | "never" => self.rule(&text)?,
            "scale" => text.parse::<Scale>().map_err(not_found)?.name().into(),
            "family" => self.one_of("family", &text, "SELECT DISTINCT family FROM rules")?,
            "field" => {
                self.one_of("field", &text, "SELECT DISTINCT key FROM entries, json_each(fields)")?
            }
            "source" => return self.sources_named(&text).map(|_| value),
            "puzzle"
                if self.names("SELECT grid FROM puzzles WHERE id = ?", [&value])?.is_empty() =>
            {
                return lacking(format!("puzzle with the id {text}"));
            }
            _ => return Ok(value),
        }))
    }

    fn rule(&self, word: &str) -> Result<String> {
        if let Some(key) = self.names("SELECT key FROM rules WHERE key = ?", [word])?.pop() {
            return Ok(key);
        }
        match Named::look_up(word).map_err(not_found)?.rules() {
            [rule] => Ok(rule.key().into()),
            rules => Err(not_found(format!("{word} is several rules: give {}", list(rules, "or")))),
        }
    }

    /// The name that a query lists, in any letter case.
    fn one_of(&self, kind: &str, name: &str, query: &str) -> Result<String> {
        let known = self.names(query, [])?;
        let loose = || known.iter().find(|known| known.eq_ignore_ascii_case(name));
        known.iter().find(|known| *known == name).or_else(loose).cloned().ok_or_else(|| {
            not_found(format!("there is no {kind} {name}.{}", did_you_mean(name, &known)))
        })
    }
}

fn not_found(cause: impl ToString) -> Error {
    Error::NotFound(cause.to_string())
}
