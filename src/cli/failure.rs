//! From an error to a message and an exit code.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use crate::Error;
use crate::engine::prose::printable;

/// The command line asks for something that makes no sense. The exit code is 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// The command has already said what went wrong. The exit code is 1.
#[derive(Debug, thiserror::Error)]
#[error("the faults are listed above")]
pub struct Reported;

/// Prints an error, if it needs printing, and gives the exit code. A closed pipe is a quiet success.
pub fn report_failure(error: &anyhow::Error) -> ExitCode {
    if error.chain().any(is_closed_pipe) {
        return ExitCode::SUCCESS;
    }
    if !error.is::<Reported>() {
        let lines: Vec<_> =
            format!("{error:#}").lines().map(|line| printable(line).into_owned()).collect();
        let _ = writeln!(io::stderr(), "error: {}", lines.join("\n"));
    }
    ExitCode::from(
        if error.is::<Usage>() || matches!(error.downcast_ref(), Some(Error::Request(_))) {
            2
        } else {
            1
        },
    )
}

fn is_closed_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    let from_csv = |error: &csv::Error| match error.kind() {
        csv::ErrorKind::Io(error) => Some(error.kind()),
        _ => None,
    };
    let from_job = |error: &Error| match error {
        Error::Io(error) => Some(error.kind()),
        _ => None,
    };
    let kind = (error.downcast_ref().map(io::Error::kind))
        .or_else(|| error.downcast_ref().and_then(serde_json::Error::io_error_kind))
        .or_else(|| error.downcast_ref().and_then(from_csv))
        .or_else(|| error.downcast_ref().and_then(from_job));
    kind == Some(ErrorKind::BrokenPipe)
}
