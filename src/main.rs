//! The `ninefold` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    match ninefold::cli::run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => ninefold::cli::report_failure(&error),
    }
}
