//! Where patterns occur: their digits, their houses and the lengths of chains.

use super::section::{PARTS, Section, chart};
use crate::adapters::chart::numbers::{in_full, n_of, percent};
use crate::adapters::chart::palette::Shading;
use crate::adapters::chart::{Axis, Mark, Panel, placed};
use crate::engine::prose::{counted, grouped};
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::{Group, Unfinished};
use crate::jobs::report::statistics::Sample;
use crate::jobs::report::words::{leaders, tied};
use crate::spelling::command;
use crate::table::Row;

/// The kinds of house in the order drawn, with their letters and plurals.
const KINDS: [(&str, char, &str); 3] =
    [("row", 'r', "rows"), ("column", 'c', "columns"), ("box", 'b', "boxes")];
/// The shortest chain of each column.
const LENGTHS: [u64; 10] = [1, 4, 6, 8, 10, 12, 16, 24, 40, 80];

/// A heat map with a row for each rule, which adds up to 100.
struct Map {
    query: &'static str,
    title: &'static str,
    /// What a row divides up.
    counts: &'static str,
    x: Axis,
    column: fn(&Row<'_>) -> usize,
    shading: Shading,
    finding: fn(&Group<'_>) -> Option<String>,
    /// What no step has, if the result is empty.
    lack: &'static str,
}

pub fn digits(facts: &Facts) -> Section {
    let map = Map {
        query: "pattern-digits",
        title: "The digits of each rule's patterns",
        counts: "digits",
        x: Axis::categories("Digit", (1..=9).map(|digit| digit.to_string())),
        column: digit,
        shading: Shading([4.0, 8.0, 10.0, 13.0, 16.0, 25.0]),
        finding: commonest_digit,
        lack: "goes beyond singles",
    };
    map.section(facts)
}

pub fn houses(facts: &Facts) -> Section {
    let names =
        KINDS.iter().flat_map(|(_, letter, _)| (1..=9).map(move |n| format!("{letter}{n}")));
    let map = Map {
        query: "pattern-houses",
        title: "The houses of each rule's patterns",
        counts: "houses, bases and covers alike,",
        x: Axis::categories("Row, column or box", names),
        column: |row| 9 * kind(row) + row.count("number").saturating_sub(1) as usize,
        shading: Shading([2.0, 3.0, 4.0, 6.0, 9.0, 15.0]),
        finding: shares_by_kind,
        lack: "beyond singles has a house in its pattern",
    };
    map.section(facts)
}

pub fn lengths(facts: &Facts) -> Section {
    let names = LENGTHS.windows(2).map(|ends| format!("{}–{}", ends[0], ends[1] - 1));
    let map = Map {
        query: "chain-lengths",
        title: "The lengths of chains and nets",
        counts: "steps",
        x: Axis::categories("Links", names.chain(LENGTHS.last().map(|last| format!("{last}+")))),
        column: |row| LENGTHS[1..].partition_point(|&shortest| shortest <= row.count("length")),
        shading: PARTS,
        finding: commonest_chain,
        lack: "is a chain",
    };
    map.section(facts)
}

impl Map {
    fn section(&self, facts: &Facts) -> Section {
        let groups = facts.by_run(self.query);
        if groups.is_empty() {
            let any = |column| facts.rows("run-summary").any(|row| row.count(column) > 0);
            let why = match (any("recorded"), any("deduced") || any("guessed")) {
                (true, _) => format!("No stored step {}. For harder rules", self.lack),
                (false, true) => "No steps are stored".into(),
                (false, false) => "No puzzle is solved yet".into(),
            };
            return Section::Absent(why, command("solve").with("rules", "se"));
        }
        let subtitle = format!(
            "Each row divides a rule's {} into percentages, and has their number after its name. \
             It takes all stored steps but singles, in failed branches too. Blank is none.",
            self.counts
        );
        let panels = groups.iter().map(|group| self.panel(facts, group));
        let mut chart = chart(self.title, &subtitle, panels);
        chart.legend = self.shading.legend("%");
        let findings = groups.iter().filter_map(self.finding).collect();
        Section::of_runs(facts, chart, findings, Unfinished::LeftOut)
    }

    fn panel(&self, facts: &Facts, group: &Group<'_>) -> Panel {
        let (rules, mut marks) = (group.chunks("rule"), Vec::new());
        for (y, rule) in placed(&rules) {
            let total = rule.total("steps") as f64;
            for (x, steps) in placed(sums(rule, self.column)).filter(|&(_, steps)| steps > 0) {
                marks.extend(Mark::percentage((x, y), 100.0 * steps as f64 / total, &self.shading));
            }
        }
        let name = |rule: &Group<'_>| {
            format!("{} ({})", rule.rows[0].text("rule"), grouped(rule.total("steps")))
        };
        let summary = facts.of("run-summary").tables[group.part].rows();
        let recorded = summary
            .filter(|row| Some(&*row.text("run")) == group.run)
            .map(|row| row.count("recorded"));
        let title = format!("{} ({})", group.name(), n_of(recorded.sum()));
        Panel {
            title,
            x: self.x.clone(),
            y: Axis::categories("Rule", rules.iter().map(name)),
            marks,
        }
    }
}

/// The steps in each column.
fn sums(group: &Group<'_>, column: fn(&Row<'_>) -> usize) -> [u64; 27] {
    let mut sums = [0; 27];
    group.rows.iter().for_each(|row| sums[column(row).min(26)] += row.count("steps"));
    sums
}

fn digit(row: &Row<'_>) -> usize {
    row.count("digit").saturating_sub(1) as usize
}

fn kind(row: &Row<'_>) -> usize {
    KINDS.iter().position(|(kind, ..)| *kind == row.text("kind")).unwrap_or(0)
}

fn commonest_digit(group: &Group<'_>) -> Option<String> {
    let (digits, all) = (sums(group, digit).into_iter().zip(1..=9), group.total("steps"));
    let [most, least] =
        [1, -1].map(|sign| leaders(digits.clone(), |&(steps, _)| sign * steps as i64));
    let name = |leaders: &[(u64, i32)]| tied(leaders.iter().map(|(_, digit)| digit));
    (most[0].0 > least[0].0).then(|| {
        format!(
            "In {}, {} is {} of the digits of all patterns, and {} only {}.",
            group.quoted(),
            name(&most),
            percent(most[0].0, all),
            name(&least),
            percent(least[0].0, all),
        )
    })
}

fn shares_by_kind(group: &Group<'_>) -> Option<String> {
    let all = group.total("steps");
    let shares = KINDS.iter().zip(sums(group, kind));
    let shares: Vec<_> =
        shares.map(|((.., plural), count)| format!("{} {plural}", percent(count, all))).collect();
    Some(format!("In {}, the houses of all patterns are {}.", group.quoted(), shares.join(", ")))
}

fn commonest_chain(group: &Group<'_>) -> Option<String> {
    let rules = group.chunks("rule");
    let commonest = leaders(&rules, |rule| rule.total("steps"));
    Some(format!(
        "In {}, the commonest chain is {}, with a median of {} links. The longest is one {} of {}.",
        group.quoted(),
        tied(commonest.iter().map(|rule| rule.rows[0].text("rule"))),
        in_full(Sample::of(&commonest.first()?.rows, "length", "steps").median()?.value),
        group.leading("length", "rule"),
        counted(group.most("length").count("length"), "link"),
    ))
}
