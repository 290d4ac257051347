//! How the answers and moves that `check` judged fare against the difficulty of their puzzles.

use super::section::{Section, bounds, chart, offset, rating_label};
use crate::adapters::arrange::Arrange;
use crate::adapters::chart::numbers::n_of;
use crate::adapters::chart::palette::{self, Colour};
use crate::adapters::chart::{Axis, Chart, Mark, Panel, Placing, extent, placed};
use crate::engine::prose::{counted, grouped};
use crate::engine::rules::Rule;
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::Group;
use crate::jobs::report::words::{abridged, quoted, share};
use crate::table::{Row, ValueRef};

/// The width of a band of ER.
const BAND: f64 = 0.5;

/// The attempts of one source, or with one value of the field.
struct Series<'a> {
    name: String,
    colour: Colour,
    group: Group<'a>,
}

pub fn by_rating(facts: &Facts) -> Section {
    let (all, others) = series(facts, "accuracy-by-rating", "attempts");
    let is_rated = |row: Row<'_>| row.value("er") != ValueRef::Null;
    let mut marks = Vec::new();
    for (index, Series { colour, group, .. }) in all.iter().enumerate() {
        let x = |row: &Row<'_>| row.number("er") + BAND * (0.5 + offset(index, all.len()));
        let rows = group.rows.iter().filter(|&&row| is_rated(row));
        marks.extend(rows.clone().map(|row| Mark::interval_up(x(row), bounds(*row), *colour)));
        let points: Vec<_> = rows.map(|row| (x(row), row.number("percent"))).collect();
        marks.extend([Mark::Line(points.clone(), *colour), Mark::Dots(points, *colour)]);
    }
    let ratings = all.iter().flat_map(|own| own.group.numbers("er")).filter(|&er| er > 0.0);
    let span = extent(ratings).unwrap_or(1.0..1.0);
    let panel = Panel {
        title: String::new(),
        x: Axis::linear(
            &rating_label(facts.study.scale()),
            span.start..(span.end + BAND).max(span.start + 2.0),
        ),
        y: Axis::percentages("Attempts that are right", -3.0..103.0),
        marks,
    };
    let finding = |Series { name, group, .. }: &Series<'_>| {
        let right = |group: &Group<'_>| {
            let attempts = group.total("attempts");
            format!(
                "{} of {}",
                share(group.total("correct"), attempts),
                counted(attempts, "attempt")
            )
        };
        let below = group.only(|row| is_rated(row) && row.number("er") < 2.5);
        let parts = below.zip(group.only(|row| row.number("er") >= 2.5)).map(|(below, above)| {
            format!(": {} below ER 2.5, and {} from there on", right(&below), right(&above))
        });
        format!("{name} is right in {}{}.", right(group), parts.unwrap_or_default())
    };
    let subtitle = format!(
        "In bands of {BAND} ER, with 95% intervals. Records with no proper puzzle are left out."
    );
    finish(chart("Accuracy against rating", &subtitle, [panel]), &all, others, "attempts", finding)
}

pub fn by_rule(facts: &Facts) -> Section {
    let (all, others) = series(facts, "accuracy-by-rule", "attempts");
    let mut rows: Vec<_> = all.iter().flat_map(|own| own.group.rows.iter().copied()).collect();
    rows.arrange_by(|a, b| {
        a.number("mean_er")
            .total_cmp(&b.number("mean_er"))
            .then(a.text("rule").cmp(&b.text("rule")))
    });
    let labels = ["Hardest rule", "Attempts that are right"];
    let panels = all.iter().map(|own| shares(own, &rows, "attempts", labels));
    let finding = |Series { name, group, .. }: &Series<'_>| {
        let [first, last] = [group.rows[0], group.rows[group.rows.len() - 1]].map(|row| {
            let (right, attempts) = (row.count("correct"), row.count("attempts"));
            format!(
                "{} of {} where the hardest rule is {}",
                share(right, attempts),
                grouped(attempts),
                row.text("rule")
            )
        });
        let last = if group.rows.len() > 1 { format!(", and in {last}") } else { String::new() };
        format!("{name} is right in {first}{last}.")
    };
    let subtitle = "By the rule that gives each puzzle its rating, in order of mean ER, with 95% \
                    intervals. The number of attempts stands in brackets.";
    finish(
        chart("Accuracy against the hardest rule", subtitle, panels),
        &all,
        others,
        "attempts",
        finding,
    )
}

pub fn first_faults(facts: &Facts) -> Section {
    let (all, others) = series(facts, "first-faults", "moves");
    let is_needed = |row: Row<'_>| row.value("rule") != ValueRef::Null;
    let mut rows: Vec<_> = all
        .iter()
        .flat_map(|own| own.group.rows.iter().copied())
        .filter(|&row| is_needed(row))
        .collect();
    rows.arrange_by_key(|row| {
        Rule::from_key(&row.text("rule")).map(|rule| (rule == Rule::GUESS, rule.index()))
    });
    let most = Axis::counts("First faults", rows.iter().map(|row| row.number("faults") * 1.1));
    let panels = all.iter().flat_map(|own| {
        let rates = shares(own, &rows, "moves", ["Rule needed", "Moves that are a first fault"]);
        let bars = in_order(own, &rows).into_iter().filter(|(_, row)| row.count("faults") > 0);
        let marks = bars.flat_map(|(y, row)| {
            let (faults, text) = (row.number("faults"), grouped(row.count("faults")));
            [Mark::bar(y, 0.7, faults, own.colour), Mark::Label((faults, y), text, Placing::Beside)]
        });
        [Panel { x: most.clone(), marks: marks.collect(), ..rates.clone() }, rates]
    });
    let finding = |Series { name, group, .. }: &Series<'_>| {
        let faults = group.total("faults");
        let mut sentence = format!("{name} goes wrong in {} of moves", counted(faults, "list"));
        if let Some(needed) = group.only(|row| is_needed(row) && row.count("faults") > 0) {
            let most = needed.most("faults");
            sentence += &format!(
                ", most often where it needs {}: {} of its first faults, and {} of such moves",
                needed.leading("faults", "rule"),
                share(most.count("faults"), faults),
                share(most.count("faults"), most.count("moves")),
            );
        }
        match group.only(|row| !is_needed(row)) {
            Some(filled) => format!(
                "{sentence}. In {}, the cell was already filled.",
                grouped(filled.total("faults"))
            ),
            None => sentence + ".",
        }
    };
    let subtitle = "How many lists of moves had their first illegal or wrong move in a cell that needed each \
                    rule, and their share of all such moves, with 95% intervals. The number of moves \
                    stands in brackets.";
    finish(
        chart("The rule that was needed where attempts first went wrong", subtitle, panels),
        &all,
        others,
        "moves",
        finding,
    )
}

/// The series that get a colour, which are the largest by `size`, and how many more there are.
fn series<'a>(facts: &'a Facts, query: &str, size: &str) -> (Vec<Series<'a>>, usize) {
    let field = facts.study.whole.puzzles.parameter("field");
    let sources = facts.by_source(query).into_iter().flat_map(|all| all.chunks("source_id"));
    let mut groups: Vec<_> = sources.flat_map(|source| source.chunks("value")).collect();
    let others = groups.len().saturating_sub(palette::SERIES.len());
    if others > 0 {
        groups.sort_by_cached_key(|group| std::cmp::Reverse(group.total(size)));
    }
    let named = |(group, colour): (Group<'a>, Colour)| {
        let name = match (field, group.rows[0].text("value")) {
            (None, _) => abridged(&group.rows[0].text("source")),
            (Some(field), value) if value.is_empty() => {
                format!("No {}", quoted(&field.to_string()))
            }
            (Some(_), value) => quoted(&value),
        };
        Series { name, colour, group }
    };
    (groups.into_iter().zip(palette::SERIES).map(named).collect(), others)
}

/// A series' rows, each at the place of its rule among `all`, which are in order of rule.
fn in_order<'a>(own: &Series<'a>, all: &[Row<'_>]) -> Vec<(f64, Row<'a>)> {
    let rules = placed(all.chunk_by(|a, b| a.value("rule") == b.value("rule")));
    let find = |rule: Row<'_>| {
        own.group.rows.iter().copied().find(|row| row.text("rule") == rule.text("rule"))
    };
    rules.filter_map(|(y, alike)| Some((y, find(alike[0])?))).collect()
}

/// A series' share for each rule of `all`, whose name is followed by its `size`.
fn shares(own: &Series<'_>, all: &[Row<'_>], size: &str, [down, across]: [&str; 2]) -> Panel {
    let rows = in_order(own, all);
    let name = |(y, alike): (f64, &[Row<'_>])| {
        let size =
            rows.iter().find(|&&(place, _)| place == y).map_or(0, |(_, row)| row.count(size));
        format!("{} ({})", alike[0].text("rule"), grouped(size))
    };
    let names = placed(all.chunk_by(|a, b| a.value("rule") == b.value("rule"))).map(name);
    let bars = rows.iter().map(|&(y, row)| Mark::interval_across(y, bounds(row), own.colour));
    let dots =
        Mark::Dots(rows.iter().map(|&(y, row)| (row.number("percent"), y)).collect(), own.colour);
    Panel {
        title: own.name.clone(),
        x: Axis::percentages(across, -3.0..103.0),
        y: Axis::categories(down, names),
        marks: bars.chain([dots]).collect(),
    }
}

fn finish(
    mut chart: Chart,
    all: &[Series<'_>],
    others: usize,
    size: &str,
    finding: impl Fn(&Series<'_>) -> String,
) -> Section {
    if all.is_empty() {
        return Section::Omitted;
    }
    if others > 0 {
        chart.subtitle +=
            &format!(" These are the {} largest of {}.", all.len(), all.len() + others);
    }
    let entry =
        |own: &Series<'_>| (format!("{} ({})", own.name, n_of(own.group.total(size))), own.colour);
    chart.legend = all.iter().map(entry).collect();
    Section::Drawn(chart, all.iter().map(|own| finding(own).into()).collect(), Vec::new())
}
