//! Which rules and families puzzles cannot do without.

use super::section::{Section, bounds, chart, is_single};
use crate::adapters::chart::numbers::{n_of, percent};
use crate::adapters::chart::palette::{BLUE, GREY, INK};
use crate::adapters::chart::{Axis, Mark, Panel, Placing, placed};
use crate::engine::prose::counted;
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::{Group, Unfinished};
use crate::jobs::report::words;
use crate::spelling::command;
use crate::table::Row;

pub fn section(facts: &Facts) -> Section {
    let (rules, families) = (facts.by_run("rule-needs"), facts.by_run("family-needs"));
    if rules.is_empty() {
        let run = facts.study.guesser().map_or("classic", |(run, _)| &run.name);
        let why = "It is not known yet what the puzzles need";
        return Section::Absent(why.into(), command("measure").with("run", run));
    }
    let pairs = rules.iter().zip(&families);
    let panels = pairs
        .clone()
        .flat_map(|(rules, families)| [panel(rules, "Rule"), panel(families, "Family")]);
    let mut chart = chart(
        "Which rules and families puzzles need",
        "Of the deduced puzzles that are measured, those that the run cannot deduce without the rule, \
         or without its whole family. Rules stand in for each other, so a family is needed more often. \
         Error bars are 95% intervals.",
        panels,
    );
    chart.legend =
        vec![("Needed".into(), BLUE), ("In the minimal set that was found".into(), GREY)];
    let findings = pairs.map(|(rules, families)| finding(rules, families)).collect();
    Section::of_runs(facts, chart, findings, Unfinished::LeftOut)
}

fn share(row: Row<'_>) -> String {
    percent(row.count("needed"), row.count("measured"))
}

/// `what` is `Rule` or `Family`.
fn panel(group: &Group<'_>, what: &str) -> Panel {
    let (column, measured) = (what.to_lowercase(), group.rows[0].count("measured"));
    let mut marks = Vec::new();
    for (y, &row) in placed(&group.rows) {
        let length = |column| 100.0 * row.number(column) / measured as f64;
        let (needed, in_set) =
            (length("needed"), if column == "rule" { length("in_minimal_set") } else { 0.0 });
        let bars = [(in_set, GREY), (needed, BLUE)].into_iter().filter(|&(length, _)| length > 0.0);
        marks.extend(bars.map(|(length, colour)| Mark::bar(y, 0.7, length, colour)));
        marks.push(Mark::interval_across(y, bounds(row), INK));
        marks.push(Mark::Label(
            (bounds(row)[1].max(in_set), y),
            format!("{} need it", share(row)),
            Placing::Beside,
        ));
    }
    Panel {
        title: format!("By {column}: {} ({})", group.name(), n_of(measured)),
        x: Axis::percentages("Measured puzzles", 0.0..140.0),
        y: Axis::categories(what, group.rows.iter().map(|row| row.text(&column))),
        marks,
    }
}

fn finding(rules: &Group<'_>, families: &Group<'_>) -> String {
    let most = |group: &Group<'_>, column, is_beyond: fn(Row<'_>) -> bool| {
        let needed = group.only(|row| row.count("needed") > 0 && is_beyond(row))?;
        let [part, whole] = ["needed", "measured"].map(|count| needed.most("needed").count(count));
        Some(format!("{}, by {}", needed.leading("needed", column), words::share(part, whole)))
    };
    let rule = most(rules, "rule", |row| !is_single(row));
    let family = most(families, "family", |row| row.text("family") != "singles");
    let puzzles = counted(rules.rows[0].count("measured"), "measured puzzle");
    let found = match (rule, family) {
        (Some(rule), Some(family)) => {
            format!("the rule needed most is {rule}, and the family {family}")
        }
        (None, Some(family)) => {
            format!("no one rule is needed, and the family needed most is {family}")
        }
        (_, None) => "no one rule or family is needed".into(),
    };
    format!("For the {puzzles} of {}, beyond singles {found}.", rules.quoted())
}
