//! How ratings and tiers are distributed.

use super::section::{Section, chart, median, rating_label, unrated};
use crate::adapters::chart::numbers::{n_of, percent, rating};
use crate::adapters::chart::palette::{Colour, GREY, TIERS};
use crate::adapters::chart::{Axis, Chart, Mark, Panel, Place, placed};
use crate::engine::prose::{counted, grouped};
use crate::engine::rating::Tier;
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::Group;

const TITLE: &str = "Ratings and tiers";

pub fn section(facts: &Facts) -> Section {
    let groups = facts.by_source("rating-distribution");
    let highest = groups.iter().flat_map(|group| group.numbers("er")).fold(5.0, f64::max);
    let x = Axis::linear(&rating_label(facts.study.scale()), 0.8..highest + 0.3).whole();
    let chart = match &groups[..] {
        [] => chart(TITLE, "", []),
        [all] if all.source.is_none() => pooled(all, x),
        sources => compared(sources, &x),
    };
    let findings = groups.iter().filter_map(finding).chain(unrated(facts)).collect();
    Section::of_ratings(facts, chart, findings)
}

fn pooled(all: &Group<'_>, x: Axis) -> Chart {
    let (rated, tiers) = (all.total("puzzles"), by_tier(all));
    let bars = all.rows.iter().map(|row| {
        Mark::column(row.number("er"), 0.1, [0.0, row.number("puzzles")], colour(&row.text("tier")))
    });
    let y = Axis::counts("Puzzles", all.numbers("puzzles"));
    let histogram = Panel { title: all.titled("By rating", rated), x, y, marks: bars.collect() };
    let mut marks = Vec::new();
    for (x, (name, count)) in placed(tiers) {
        marks.extend((count > 0).then(|| Mark::column(x, 0.7, [0.0, count as f64], colour(name))));
        marks.push(Mark::Label((x, count as f64), percent(count, rated), Place::Above));
    }
    let y = Axis::counts("Puzzles", tiers.map(|(_, count)| count as f64));
    let shares = Panel { title: all.titled("By tier", rated), x: tier_axis(), y, marks };
    let subtitle =
        format!("{} by the rating of the hardest step that each needs.", counted(rated, "puzzle"));
    let legend = Tier::ALL.map(|tier| tier.name().to_owned()).into_iter().zip(TIERS).collect();
    Chart { legend, ..chart(TITLE, &subtitle, [histogram, shares]) }
}

/// Sources differ in size, so they are compared by shares.
fn compared(sources: &[Group<'_>], x: &Axis) -> Chart {
    let share = |group: &Group<'_>, count: f64| 100.0 * count / group.total("puzzles") as f64;
    let sizes: Vec<_> =
        sources.iter().skip(1).map(|group| grouped(group.total("puzzles"))).collect();
    let sizes = [vec![n_of(sources[0].total("puzzles"))], sizes].concat().join(" + ");
    let (mut curves, mut tiers, mut histograms) = (Vec::new(), Vec::new(), Vec::new());
    let tallest = sources.iter().map(|group| share(group, group.most("puzzles").number("puzzles")));
    let y = Axis::percentages("Puzzles", 0.0..tallest.fold(0.0, f64::max) * 1.05);
    for (index, group) in sources.iter().enumerate() {
        let (mut so_far, mut points, mut bars) = (0.0, Vec::new(), Vec::new());
        for (er, puzzles) in group.numbers("er").zip(group.numbers("puzzles")) {
            let own = share(group, puzzles);
            points.extend([(er, so_far), (er, so_far + own)]);
            bars.push(Mark::column(er, 0.1, [0.0, own], group.colour()));
            so_far += own;
        }
        curves.push(Mark::Line(points, group.colour()));
        let title = group.titled("by rating", group.total("puzzles"));
        histograms.push(Panel { title, x: x.clone(), y: y.clone(), marks: bars });

        let width = 0.8 / sources.len() as f64;
        for (tier, (_, count)) in placed(by_tier(group)) {
            let (at, height) =
                (tier - 0.4 + (index as f64 + 0.5) * width, share(group, count as f64));
            tiers.extend(
                (count > 0).then(|| Mark::column(at, width, [0.0, height], group.colour())),
            );
            let label =
                Mark::Label((at, height), percent(count, group.total("puzzles")), Place::Above);
            tiers.extend((sources.len() <= 2).then_some(label));
        }
    }
    let whole = |label| Axis::percentages(label, 0.0..108.0);
    let both = [
        Panel {
            title: format!("Up to each rating ({sizes})"),
            x: x.clone(),
            y: whole("Puzzles rated no higher"),
            marks: curves,
        },
        Panel {
            title: format!("By tier ({sizes})"),
            x: tier_axis(),
            y: whole("Puzzles"),
            marks: tiers,
        },
    ];
    let name = |group: &Group<'_>| format!("{} ({})", group.name(), n_of(group.total("puzzles")));
    let legend = sources.iter().map(|group| (name(group), group.colour())).collect();
    let subtitle = "Shares of each source, by the rating of the hardest step that each puzzle needs. \
                    The further right a curve lies, the harder its source.";
    Chart { legend, ..chart(TITLE, subtitle, both.into_iter().chain(histograms)) }
}

fn tier_axis() -> Axis {
    Axis::categories("Tier", Tier::ALL.map(Tier::name))
}

fn colour(name: &str) -> Colour {
    Tier::ALL.iter().position(|tier| tier.name() == name).map_or(GREY, |index| TIERS[index])
}

/// The puzzles in each tier, the empty ones included.
fn by_tier(group: &Group<'_>) -> [(&'static str, u64); 4] {
    Tier::ALL.map(|tier| {
        let rows = group.rows.iter().filter(|row| row.text("tier") == tier.name());
        (tier.name(), rows.map(|row| row.count("puzzles")).sum())
    })
}

fn finding(group: &Group<'_>) -> Option<String> {
    let (lowest, highest) = (group.numbers("er").next()?, group.numbers("er").last()?);
    let rated = group.total("puzzles");
    if lowest == highest {
        let which = match rated {
            1 => "The one rated puzzle has".into(),
            _ => format!("All {} rated puzzles have", grouped(rated)),
        };
        return Some(
            group.says(format!("{which} ER {lowest:.1}, which is {}.", group.rows[0].text("tier"))),
        );
    }
    let tiers = by_tier(group).map(|(name, count)| format!("{} {name}", percent(count, rated)));
    Some(group.says(format!(
        "Ratings run from {lowest:.1} to {highest:.1} with a median of {}: {}.",
        rating(median(&group.rows, "er", "puzzles")?),
        tiers.join(", "),
    )))
}
