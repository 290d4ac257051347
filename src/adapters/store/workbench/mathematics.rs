//! The promised math functions, for a build whose SQLite has none.
//!
//! `.cargo/config.toml` turns SQLite's own on, but Cargo reads that file only in the checkout, and the
//! SQLite crate has no feature for them. A test holds these to SQLite's.

use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Result};

/// A function of one number.
type Unary = fn(f64) -> f64;

/// Those that leave a whole number as it is.
const ROUNDING: [(&str, Unary); 2] = [("ceil", f64::ceil), ("floor", f64::floor)];
const OTHERS: [(&str, Unary); 5] = [
    ("exp", f64::exp),
    ("sqrt", f64::sqrt),
    ("ln", |x| positive(x).ln()),
    ("log10", |x| positive(x).log10()),
    ("log2", |x| positive(x).log2()),
];

/// Adds the functions, unless SQLite has its own.
pub fn register(connection: &Connection) -> Result<()> {
    let has_own = "SELECT sqlite_compileoption_used('ENABLE_MATH_FUNCTIONS')";
    if connection.query_row(has_own, [], |row| row.get(0))? { Ok(()) } else { add(connection) }
}

/// SQLite makes null of a result that is no number.
fn add(connection: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    for (name, function) in ROUNDING {
        connection.create_scalar_function(name, 1, flags, move |call| match number(call, 0) {
            Value::Real(number) => Ok(Value::Real(function(number))),
            other => Ok(other),
        })?;
    }
    for (name, function) in OTHERS {
        connection
            .create_scalar_function(name, 1, flags, move |call| Ok(real(call, 0).map(function)))?;
    }
    connection.create_scalar_function("pow", 2, flags, |call| {
        Ok(real(call, 0).zip(real(call, 1)).map(|(base, exponent)| base.powf(exponent)))
    })
}

fn positive(number: f64) -> f64 {
    if number > 0.0 { number } else { f64::NAN }
}

/// An argument that is a number or spells one, and otherwise null.
fn number(call: &Context<'_>, index: usize) -> Value {
    match call.get_raw(index) {
        ValueRef::Integer(number) => Value::Integer(number),
        ValueRef::Real(number) => Value::Real(number),
        other => {
            let text = other.as_str().unwrap_or_default().trim();
            let real = || text.parse().ok().filter(|number: &f64| number.is_finite()).into();
            text.parse().map_or_else(|_| real(), Value::Integer)
        }
    }
}

fn real(call: &Context<'_>, index: usize) -> Option<f64> {
    match number(call, index) {
        Value::Integer(number) => Some(number as f64),
        Value::Real(number) => Some(number),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_answer_as_sqlite_does() {
        let [own, ours] = [(); 2].map(|()| Connection::open_in_memory().unwrap());
        add(&ours).unwrap();
        let values = ["24", "-2.5", "0", "1000", "1e999", "'8'", "' 2.5 '", "'x'", "''", "NULL"];
        for value in values {
            let calls = ROUNDING.iter().chain(&OTHERS).map(|(name, _)| format!("{name}({value})"));
            for call in calls.chain(values.map(|other| format!("pow({value}, {other})"))) {
                let select = format!("SELECT quote({call})");
                let answer =
                    |on: &Connection| on.query_row(&select, [], |row| row.get::<_, String>(0));
                assert_eq!(answer(&ours).unwrap(), answer(&own).unwrap(), "{call}");
            }
        }
    }
}
