//! What the readers of workbooks, Parquet, NumPy and SQLite share.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::Value;

use crate::adapters::input::emit::{Flow, Halt};

/// Other data than text is kept, in hexadecimal, up to the size of a hash.
const KEPT_BYTES: usize = 32;

thread_local! {
    static IS_ATTEMPTING: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread would become the fault of a damaged file.
pub fn expects_panic() -> bool {
    IS_ATTEMPTING.get()
}

/// Calls a library on a file that may be damaged, where it may fail or even panic.
pub fn attempt<T, E: Display>(kind: &str, call: impl FnOnce() -> Result<T, E>) -> Flow<T> {
    let was_attempting = IS_ATTEMPTING.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(call));
    IS_ATTEMPTING.set(was_attempting);
    let failed = |cause: &dyn Display| Halt::Damaged(format!("cannot read the {kind}: {cause}"));
    outcome.map_err(|_| failed(&"it is damaged"))?.map_err(|error| failed(&error))
}

/// The text in some bytes, which may also be cells as small numbers.
pub fn of_bytes(bytes: &[u8]) -> Value {
    let is_text = |text: &&str| !text.contains(|c: char| c.is_control() && !c.is_whitespace());
    match std::str::from_utf8(bytes).ok().filter(is_text) {
        Some(text) => text.into(),
        None if bytes.len() <= KEPT_BYTES => hex::encode(bytes).into(),
        None if bytes.iter().all(|&byte| byte <= 9) => {
            bytes.iter().map(|&byte| char::from(b'0' + byte)).collect::<String>().into()
        }
        None => Value::Null,
    }
}
