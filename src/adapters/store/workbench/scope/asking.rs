//! A named query as a user asks it, with parameters that may narrow it.

use super::{Narrowing, Reader, Tally, as_select, as_subquery};
use crate::adapters::store::workbench::{NamedQuery, Parameter, Workbench, text};
use crate::engine::rating::Scale;
use crate::error::Result;
use crate::table::Value;

impl Workbench {
    /// The statement that answers a named query on this connection, with no parameter left in it.
    /// If `source` is given several times, it has rows for each.
    pub fn named_sql(&self, query: NamedQuery, given: &[Parameter]) -> Result<String> {
        let (narrowing, columns) = self.narrowing_of(query, given)?;
        let of_source = |name: &String| {
            let ids = self.sources_named(name)?;
            if query.narrows_by_source() {
                return self.quick_sql(query, &self.keep_sources(&narrowing, ids)?);
            }
            let mut narrowing = narrowing.clone();
            let value = if let [id] = ids[..] { Value::Integer(id) } else { name.as_str().into() };
            narrowing.parameters.push(Parameter::new("source", value));
            self.quick_sql(query, &narrowing)
        };
        let labelled = |name: &String| {
            let rows = as_subquery(&of_source(name)?);
            if columns.iter().any(|column| column == "source") {
                return Ok(format!("SELECT * FROM {rows}"));
            }
            let label = match self.sources_named(name)?[..] {
                [id] => format!("(SELECT path FROM sources WHERE id = {id})"),
                _ => text::literal(name),
            };
            Ok(format!("SELECT {label} AS source, * FROM {rows}"))
        };
        match &Parameter::texts(given, "source")[..] {
            [] if query.narrows_by_source() => {
                self.quick_sql(query, &self.keep_current(&narrowing)?)
            }
            [] => self.quick_sql(query, &narrowing),
            [name] => of_source(name),
            names => {
                Ok(names.iter().map(labelled).collect::<Result<Vec<_>>>()?.join("\nUNION ALL\n"))
            }
        }
    }

    /// What the parameters other than `source` make of a query, and its columns.
    pub fn narrowing_of(
        &self,
        query: NamedQuery,
        given: &[Parameter],
    ) -> Result<(Narrowing, Vec<String>)> {
        let mut narrowing =
            Narrowing { parameters: self.resolve(query, given)?, ..Narrowing::default() };
        let narrows = |name: &str| match name {
            "source" => query.narrows_by_source(),
            // As in a chart, a query about no run is the same for any.
            "run" => text::defaults(query.sql).iter().all(|&(own, _)| own != name),
            _ => false,
        };
        narrowing.parameters.retain(|parameter| !narrows(&parameter.name));
        // This refuses a parameter that the query does not have.
        let columns = self.prepare(query.sql, &narrowing.parameters)?.columns();
        let runs = Parameter::texts(given, "run");
        if narrows("run") && !runs.is_empty() {
            let names = runs.iter().map(|name| Ok(self.store.run(name)?.name));
            narrowing.runs = Some(names.collect::<Result<_>>()?).filter(|_| query.narrows_by_run());
        }
        let scale = narrowing.parameter("scale").and_then(|scale| scale.to_string().parse().ok());
        narrowing.scale = match scale {
            Some(scale) => scale,
            None => self.usual_scale(query, given)?,
        };
        Ok((narrowing, columns))
    }

    /// The scale of a query that names none, chosen as for a selection. `check` rates on the default.
    fn usual_scale(&self, query: NamedQuery, given: &[Parameter]) -> Result<Scale> {
        let reads = |view| text::reads_from(query.sql, view);
        if reads("attempts") || !(reads("ratings") || query.sql.contains(":scale")) {
            return Ok(Scale::default());
        }
        let mut sources = Vec::new();
        for name in Parameter::texts(given, "source") {
            sources.extend(self.sources_named(&name)?);
        }
        let scale = self.store.usual_scale(&sources, None)?;
        if scale != Scale::default() {
            self.store.context.notice(format!("taking the ratings of `{scale}`"));
        }
        Ok(scale)
    }

    fn quick_sql(&self, query: NamedQuery, narrowing: &Narrowing) -> Result<String> {
        match Tally::new(self, narrowing)?.result_of(query)? {
            Some(table) => Ok(as_select(&table)),
            None => self.shadowed(query, narrowing, Reader::ThisConnection),
        }
    }
}
