//! From an error to a message and an exit code.

use std::io::{self, ErrorKind};

use super::terminal::say;
use crate::engine::prose::printable;
use crate::{Error, Spelling};

/// The command has already said what went wrong. The exit code is 1.
#[derive(Debug, thiserror::Error)]
#[error("the faults are listed above")]
pub struct Reported;

/// Prints an error, if it needs printing, and gives the exit code. A closed pipe is a quiet success.
pub fn report(error: &anyhow::Error, spelling: &Spelling) -> u8 {
    let own = error.downcast_ref::<Error>();
    let system = if let Some(Error::Io(cause)) = own { Some(cause) } else { error.downcast_ref() };
    if system.map(io::Error::kind) == Some(ErrorKind::BrokenPipe) {
        return 0;
    }
    if !error.is::<Reported>() {
        let spell = |cause: &(dyn std::error::Error + 'static)| match cause.downcast_ref::<Error>()
        {
            Some(own) => own.spelled(spelling),
            None => spelling.spell(cause),
        };
        let message = error.chain().map(spell).collect::<Vec<_>>().join(": ");
        say(format!("error: {}", message.lines().map(printable).collect::<Vec<_>>().join("\n")));
    }
    if matches!(own, Some(Error::Request(_))) { 2 } else { 1 }
}

/// A library may panic on a damaged file. The reader reports that as a fault, which says all there is to say.
pub fn hide_expected_panics() {
    let show = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !crate::adapters::input::expects_panic() {
            show(panic);
        }
    }));
}
