//! SQLite's errors, with the place of the fault and what may have been meant.

use rusqlite::ErrorCode;
use unicode_width::UnicodeWidthStr;

use super::{NamedQuery, Workbench, text};
use crate::engine::prose::{near_matches, printable};
use crate::error::{Error, Result};
use crate::spelling::command;

/// The answer to any statement that is not a query.
pub const CANNOT_WRITE: &str = "query is read-only, and this statement does more than read";

/// A sentence that names the `known` names near to `name`, after a space. Empty if none is near.
pub fn did_you_mean(name: &str, known: &[impl AsRef<str>]) -> String {
    match near_matches(name, known.iter().map(AsRef::as_ref)).as_slice() {
        [] => String::new(),
        near => format!(" Did you mean {}?", near.join(" or ")),
    }
}

/// Tells the faults of a statement from those of the database.
pub fn failure(error: rusqlite::Error) -> Error {
    match error {
        rusqlite::Error::SqliteFailure(cause, message) => match cause.code {
            ErrorCode::AuthorizationForStatementDenied | ErrorCode::ReadOnly => {
                Error::Query(CANNOT_WRITE.into())
            }
            ErrorCode::Unknown | ErrorCode::TooBig | ErrorCode::TypeMismatch => {
                Error::Query(message.unwrap_or_else(|| cause.to_string()))
            }
            _ => rusqlite::Error::SqliteFailure(cause, message).into(),
        },
        rusqlite::Error::MultipleStatement => {
            Error::Query("query runs one statement at a time, and this is several".into())
        }
        other => Error::Query(other.to_string()),
    }
}

impl Workbench {
    /// Words the reason why `sql` could not be prepared.
    pub(super) fn diagnose(&self, error: rusqlite::Error, sql: &str) -> Error {
        let (message, place) = match error {
            rusqlite::Error::SqlInputError { msg, sql, offset, .. } => {
                (msg, pointer(&sql, offset as usize))
            }
            other => match failure(other) {
                Error::Query(message) => (message, None),
                other => return other,
            },
        };
        if message.ends_with("because it is a view") || message.starts_with("not authorized") {
            return Error::Query(CANNOT_WRITE.into());
        }
        // Advice is a courtesy: if it cannot be had, the error stands without it.
        let advice = self.advice(&message, sql).unwrap_or_default();
        let stop = if advice.is_empty() { "" } else { "." };
        Error::Query(format!("{message}{stop}{advice}{}", place.unwrap_or_default()))
    }

    fn advice(&self, message: &str, sql: &str) -> Result<String> {
        let (fault, name) = message.split_once(": ").unwrap_or_default();
        let name = name.rsplit('.').next().unwrap_or(name);
        Ok(match fault {
            "no such table" => match (NamedQuery::find(name), self.similar_objects(name)?) {
                (Some(query), near) if near.is_empty() => {
                    format!(" It is a named query: run {}.", command("query").argument(query.name))
                }
                (_, near) if near.is_empty() => format!(" {} lists the tables.", command("schema")),
                (_, near) => near,
            },
            "no such column" => self.column_advice(name, sql)?,
            "no such function" => {
                did_you_mean(name, &self.names("SELECT name FROM pragma_function_list", [])?)
            }
            _ => String::new(),
        })
    }

    /// Looks first in the tables that the statement reads, then in the rest of the interface.
    fn column_advice(&self, name: &str, sql: &str) -> Result<String> {
        let (mut in_reach, mut elsewhere, mut owners) = (Vec::new(), Vec::new(), Vec::new());
        for object in self.objects()? {
            let columns = self.column_names(&object.name)?;
            let has_it = columns.iter().any(|column| column.eq_ignore_ascii_case(name));
            if has_it && object.is_stable() {
                owners.push(object.name.clone());
            }
            if text::reads_from(sql, &object.name) {
                in_reach.extend(columns.into_iter().filter(|c| !c.eq_ignore_ascii_case(name)));
            } else if object.is_stable() {
                elsewhere.extend(columns);
            }
        }
        let mut advice = did_you_mean(name, &in_reach);
        if !owners.is_empty() {
            advice += &format!(" There is a column {name} in {}.", owners.join(", "));
        } else if advice.is_empty() {
            advice = did_you_mean(name, &elsewhere);
        }
        Ok(advice)
    }
}

/// The part of a line around byte `offset`, with a mark under that place.
fn pointer(sql: &str, offset: usize) -> Option<String> {
    const CONTEXT: usize = 40;
    let (before, after) = sql.split_at_checked(offset)?;
    let before = before.rsplit('\n').next()?;
    let start = before.char_indices().rev().nth(CONTEXT).map_or(0, |(at, _)| at);
    let before = printable(&before[start..]);
    let after = after.lines().next().unwrap_or_default();
    Some(format!("\n  {before}{after:.CONTEXT$}\n  {}^", " ".repeat(before.width())))
}
