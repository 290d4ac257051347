//! Telling the user about faults: the first few in full, then counts by reason.

use std::collections::BTreeMap;

use super::{Fault, Place};
use crate::cli::terminal::say;
use crate::engine::prose::{counted, grouped, printable};

/// How many faults, and how many warnings, are printed in full.
const SHOWN: u64 = 20;

/// Prints faults and warnings on standard error as `file:line: cause`.
#[derive(Debug, Default)]
pub struct FaultLog {
    by_reason: BTreeMap<&'static str, u64>,
    faults: u64,
    warnings: u64,
}

impl FaultLog {
    /// Counts a fault of the source called `source`, and prints it if it is among the first 20.
    pub fn fault(&mut self, source: &str, place: &Place, fault: &Fault) {
        self.faults += 1;
        *self.by_reason.entry(fault.reason).or_default() += 1;
        if self.faults <= SHOWN {
            say(printable(&format!("{}: {}", label(source, place), fault.message)));
        }
    }

    /// Counts a warning, and prints it if it is among the first 20. A warning is not a fault.
    pub fn warning(&mut self, source: &str, place: &Place, message: &str) {
        self.warnings += 1;
        if self.warnings <= SHOWN {
            say(printable(&format!("{}: warning: {message}", label(source, place))));
        }
    }

    /// How many faults there have been.
    pub fn faults(&self) -> u64 {
        self.faults
    }

    /// Prints the counts by reason, if there were more faults or warnings than were shown.
    pub fn finish(&self) {
        if self.faults > SHOWN {
            let counts: Vec<_> = (self.by_reason.iter())
                .map(|(reason, &count)| format!("{} {reason}", grouped(count)))
                .collect();
            let (hidden, all) = (grouped(self.faults - SHOWN), counted(self.faults, "fault"));
            say(format!("and {hidden} more; {all} in all: {}", counts.join(", ")));
        }
        if self.warnings > SHOWN {
            say(format!("and {}", counted(self.warnings - SHOWN, "more warning")));
        }
    }
}

fn label(source: &str, place: &Place) -> String {
    let member = place.member.as_ref().map(|member| format!(":{member}")).unwrap_or_default();
    let line = place.line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("{source}{member}{line}")
}
