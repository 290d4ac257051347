//! What a plan's author would want to know about its levels.

use super::LevelSummary;
use super::plan::{Level, Plan};
use crate::{Context, Event};

/// A level is harder if most of its puzzles are harder than three quarters of the one before. In a
/// calendar, where each week has one of both, all of them have to be harder than all.
pub fn warn_unless_harder(
    plan: &Plan,
    level: &Level,
    efforts: &[f64],
    before: &LevelSummary,
    context: &Context,
) {
    let quarters = |efforts: &[f64]| {
        let last = efforts.len().checked_sub(1)?;
        Some([0, 2, 3, 4].map(|quarter| efforts[(last * quarter).div_ceil(4)]))
    };
    let (Some([least, median, ..]), Some([.., old_upper, old_most])) =
        (quarters(efforts), quarters(&before.efforts))
    else {
        return;
    };
    let name = &before.name;
    let fault = if median <= old_upper {
        format!(
            "is little or no harder than \"{name}\" before it: its median effort is {median:.2}, \
             and a quarter of that level has {old_upper:.2} or more"
        )
    } else if least < old_most && plan.calendar.is_some() {
        format!(
            "is no harder than \"{name}\" in some weeks: its effort starts at {least:.2}, \
             below {old_most:.2}"
        )
    } else {
        return;
    };
    warn(level, format!("{fault}. Give the levels presets, or bands of effort that rise"), context);
}

/// Tells the observer, at the level's line.
pub fn warn(level: &Level, fault: String, context: &Context) {
    let message = format!("the level \"{}\" {fault}", level.name);
    context.tell(Event::Warning { place: &level.place, message: &message });
}
