//! How ratings and tiers are distributed.

use plotters::style::RGBColor;

use super::{Evidence, Reader, Section, UNRATED, median, placed};
use crate::adapters::chart::palette::{GREY, TIERS};
use crate::adapters::chart::{Axis, Chart, Mark, Panel, Place};
use crate::engine::prose::{counted, grouped};
use crate::engine::rating::Tier;
use crate::jobs::report::numbers::percent;

/// The name of the axis of ratings.
pub const ER: &str = "Sudoku Explainer rating (ER)";

pub(super) fn section(reader: &Reader<'_>) -> anyhow::Result<Section> {
    let (ratings, tiers) = (reader.ask("rating-distribution")?, reader.ask("tiers")?);
    let rated = ratings.numbers("puzzles").sum::<f64>() as u64;
    let mut chart =
        Chart { title: "Ratings and tiers".into(), subtitle: UNRATED.into(), ..Chart::default() };
    if rated > 0 {
        chart.subtitle = format!(
            "{} by the rating of the hardest step that each needs.",
            counted(rated, "puzzle")
        );
        chart.legend =
            Tier::ALL.map(|tier| tier.name().to_owned()).into_iter().zip(TIERS).collect();
        chart.panels = vec![histogram(&ratings), shares(&ratings, rated)];
    }
    let mut findings: Vec<_> = finding(&ratings, rated).into_iter().collect();
    let unrated = reader.workbench.puzzle_count(reader.narrowing)?.saturating_sub(rated);
    if rated > 0 && unrated > 0 {
        let caveat = format!(
            "This leaves out {} with no rating: not tried, or timed out.",
            counted(unrated, "puzzle")
        );
        chart.subtitle += &format!(" {caveat}");
        findings.push(caveat);
    }
    Ok(Section { findings, chart, evidence: vec![ratings, tiers] })
}

fn colour(name: &str) -> RGBColor {
    Tier::ALL.iter().position(|tier| tier.name() == name).map_or(GREY, |index| TIERS[index])
}

/// The puzzles in each tier, the empty ones included.
fn by_tier(ratings: &Evidence) -> [(&'static str, u64); 4] {
    Tier::ALL.map(|tier| {
        let rows = ratings.table.rows().filter(|row| row.text("tier") == tier.name());
        (tier.name(), rows.map(|row| row.count("puzzles")).sum())
    })
}

fn histogram(ratings: &Evidence) -> Panel {
    let bars = ratings.table.rows().map(|row| {
        Mark::column(row.number("er"), 0.1, [0.0, row.number("puzzles")], colour(&row.text("tier")))
    });
    Panel {
        title: "By rating".into(),
        x: Axis::linear(ER, 0.8..ratings.numbers("er").fold(5.0, f64::max) + 0.3).whole(),
        y: Axis::counts("Puzzles", ratings.numbers("puzzles")),
        marks: bars.collect(),
    }
}

fn shares(ratings: &Evidence, rated: u64) -> Panel {
    let tiers = by_tier(ratings);
    let mut marks = Vec::new();
    for (x, (name, count)) in placed(tiers) {
        marks.extend((count > 0).then(|| Mark::column(x, 0.7, [0.0, count as f64], colour(name))));
        marks.push(Mark::Label((x, count as f64), percent(count, rated), Place::Above));
    }
    Panel {
        title: "By tier".into(),
        x: Axis::categories("Tier", tiers.map(|(name, _)| name)),
        y: Axis::counts("Puzzles", tiers.map(|(_, count)| count as f64)),
        marks,
    }
}

fn finding(ratings: &Evidence, rated: u64) -> Option<String> {
    let (lowest, highest) = (ratings.numbers("er").next()?, ratings.numbers("er").last()?);
    let median = median(ratings.table.rows())?;
    if lowest == highest {
        let which = if rated == 1 {
            "The one rated puzzle has".into()
        } else {
            format!("All {} rated puzzles have", grouped(rated))
        };
        return Some(format!("{which} ER {lowest:.1}, which is {}.", median.text("tier")));
    }
    let tiers = by_tier(ratings).map(|(name, count)| format!("{} {name}", percent(count, rated)));
    Some(format!(
        "Ratings run from {lowest:.1} to {highest:.1} with a median of {:.1}: {}.",
        median.number("er"),
        tiers.join(", "),
    ))
}
