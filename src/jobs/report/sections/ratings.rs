//! How ratings and tiers are distributed.

use super::section::{Section, chart, rating_label, share_column, unrated};
use crate::adapters::chart::numbers::{n_of, rating};
use crate::adapters::chart::palette::{Colour, GREY, TIERS};
use crate::adapters::chart::{Axis, Chart, Mark, Panel, placed};
use crate::engine::prose::{counted, grouped};
use crate::engine::rating::Tier;
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::Group;
use crate::jobs::report::statistics::{self, Ratings};
use crate::jobs::report::words::{at_least, interval, share, with};
use crate::table::Row;

const TITLE: &str = "Ratings and tiers";
const TIMED_OUT: &str = "timed out";

/// The puzzles of a source, or of all, that were given to the scale. Those that timed out count in
/// every whole, since they are usually the hardest.
struct Tried<'a> {
    /// The rows of `rating-distribution`, which may be none.
    rated: Group<'a>,
    timeouts: Vec<Row<'a>>,
    count: u64,
}

pub fn section(facts: &Facts) -> Section {
    let evidence = facts.of("rating-distribution");
    let tables = evidence.tables.iter().zip(&facts.of("rating-bounds").tables);
    let all = tables.zip(facts.subsets(evidence)).enumerate().map(
        |(part, ((rated, timeouts), subset))| {
            let count = rated.rows().chain(timeouts.rows()).map(|row| row.count("puzzles")).sum();
            let rated = Group {
                run: None,
                source: subset.source.as_ref(),
                part,
                rows: rated.rows().collect(),
            };
            Tried { rated, timeouts: timeouts.rows().collect(), count }
        },
    );
    let is_drawn = |own: &Tried<'_>| {
        own.count > 0 && own.rated.source.is_none_or(|source| source.rank.is_some())
    };
    let all: Vec<_> = all.filter(is_drawn).collect();
    let highest = all.iter().flat_map(|own| own.rated.numbers("er")).fold(5.0, f64::max);
    let x = Axis::linear(&rating_label(facts.study.scale()), 0.8..highest + 0.3).whole();
    let has_timeouts = all.iter().any(|own| !own.timeouts.is_empty());
    let names: Vec<_> =
        Tier::ALL.map(Tier::name).into_iter().chain(has_timeouts.then_some(TIMED_OUT)).collect();
    let mut chart = match &all[..] {
        [] => chart(TITLE, "", []),
        [all] if all.rated.source.is_none() => pooled(all, x, &names),
        sources => compared(sources, &x, &names),
    };
    chart.subtitle += " Error bars are 95% intervals.";
    if has_timeouts {
        chart.subtitle +=
            " Puzzles that timed out count in every share, and have a bar of their own.";
    }
    // Sources may share puzzles, so their timeouts cannot be added up.
    let whole = facts.split("rating-bounds", false).into_iter().flat_map(|whole| &whole.tables);
    let timeouts = Some(whole.flat_map(|table| table.rows()).map(|row| row.count("puzzles")).sum());
    let findings = all.iter().filter_map(finding).chain(unrated(facts, timeouts)).collect();
    Section::of_ratings(facts, chart, findings, timeouts)
}

impl Tried<'_> {
    /// How many are in a tier, or timed out.
    fn in_tier(&self, name: &str) -> u64 {
        let rows = self.rated.rows.iter().filter(|row| row.text("tier") == name);
        rows.chain(self.timeouts.iter().filter(|_| name == TIMED_OUT))
            .map(|row| row.count("puzzles"))
            .sum()
    }

    fn share(&self, count: f64) -> f64 {
        100.0 * count / self.count as f64
    }
}

fn pooled(all: &Tried<'_>, x: Axis, tiers: &[&str]) -> Chart {
    let Tried { rated, count, .. } = all;
    let bars = rated.rows.iter().map(|row| {
        Mark::column(row.number("er"), 0.1, [0.0, row.number("puzzles")], colour(&row.text("tier")))
    });
    let y = Axis::counts("Puzzles", rated.numbers("puzzles"));
    let histogram = Panel {
        title: rated.titled("By rating", rated.total("puzzles")),
        x,
        y,
        marks: bars.collect(),
    };
    let unit = *count as f64 / 100.0;
    let bars = placed(tiers).flat_map(|(x, name)| {
        share_column((x, 0.7), [all.in_tier(name), *count], unit, colour(name))
    });
    let tops =
        tiers.iter().map(|name| statistics::share(all.in_tier(name), *count).bounds[1] * unit);
    let shares = Panel {
        title: rated.titled("By tier", *count),
        x: Axis::categories("Tier", tiers.iter().copied()),
        y: Axis::counts("Puzzles", tops),
        marks: bars.collect(),
    };
    let subtitle =
        format!("{} by the rating of the hardest step that each needs.", counted(*count, "puzzle"));
    let legend = Tier::ALL.map(|tier| tier.name().to_owned()).into_iter().zip(TIERS).collect();
    Chart { legend, ..chart(TITLE, &subtitle, [histogram, shares]) }
}

/// Sources differ in size, so they are compared by shares.
fn compared(sources: &[Tried<'_>], x: &Axis, names: &[&str]) -> Chart {
    let sizes = sources.iter().skip(1).map(|own| grouped(own.count));
    let sizes = [n_of(sources[0].count)].into_iter().chain(sizes).collect::<Vec<_>>().join(" + ");
    let (mut curves, mut tiers, mut histograms) = (Vec::new(), Vec::new(), Vec::new());
    let heights =
        sources.iter().flat_map(|own| own.rated.numbers("puzzles").map(|count| own.share(count)));
    let y = Axis::percentages("Puzzles", 0.0..heights.fold(1.0, f64::max) * 1.05);
    for (index, own) in sources.iter().enumerate() {
        let (group, colour) = (&own.rated, own.rated.colour());
        let (mut so_far, mut points, mut bars) = (0.0, Vec::new(), Vec::new());
        for (er, puzzles) in group.numbers("er").zip(group.numbers("puzzles")) {
            points.extend([(er, so_far), (er, so_far + own.share(puzzles))]);
            bars.push(Mark::column(er, 0.1, [0.0, own.share(puzzles)], colour));
            so_far += own.share(puzzles);
        }
        curves.push(Mark::Line(points, colour));
        let title = group.titled("by rating", own.count);
        histograms.push(Panel { title, x: x.clone(), y: y.clone(), marks: bars });

        let width = 0.8 / sources.len() as f64;
        for (tier, name) in placed(names) {
            let at = tier - 0.4 + (index as f64 + 0.5) * width;
            tiers.extend(share_column((at, width), [own.in_tier(name), own.count], 1.0, colour));
        }
    }
    tiers.retain(|mark| sources.len() <= 2 || !matches!(mark, Mark::Label(..)));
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
            x: Axis::categories("Tier", names.iter().copied()),
            y: whole("Puzzles"),
            marks: tiers,
        },
    ];
    let name = |own: &Tried<'_>| format!("{} ({})", own.rated.name(), n_of(own.count));
    let legend = sources.iter().map(|own| (name(own), own.rated.colour())).collect();
    let subtitle = "Shares of each source, by the rating of the hardest step that each puzzle needs. \
                    The further right a curve lies, the harder its source.";
    Chart { legend, ..chart(TITLE, subtitle, both.into_iter().chain(histograms)) }
}

fn colour(name: &str) -> Colour {
    Tier::ALL.iter().position(|tier| tier.name() == name).map_or(GREY, |index| TIERS[index])
}

fn finding(own: &Tried<'_>) -> Option<String> {
    let (group, timeouts) = (&own.rated, own.in_tier(TIMED_OUT));
    let Some((lowest, highest)) = group.numbers("er").next().zip(group.numbers("er").last()) else {
        return Some(
            group.says(format!(
                "No rating was finished: {} timed out.",
                counted(timeouts, "puzzle")
            )),
        );
    };
    if lowest == highest && timeouts == 0 {
        let which = match own.count {
            1 => "The one rated puzzle has".into(),
            rated => format!("All {} rated puzzles have", grouped(rated)),
        };
        return Some(
            group.says(format!("{which} ER {lowest:.1}, which is {}.", group.rows[0].text("tier"))),
        );
    }
    let names = Tier::ALL.map(Tier::name).into_iter().chain((timeouts > 0).then_some(TIMED_OUT));
    let tiers: Vec<_> =
        names.map(|name| format!("{} {name}", share(own.in_tier(name), own.count))).collect();
    let median = Ratings::new(&group.rows, &own.timeouts).median()?;
    let highest = own.timeouts.iter().map(|row| row.number("er")).fold(highest, f64::max);
    let [least, most] = median.between;
    Some(group.says(format!(
        "Ratings run from {lowest:.1} to {} with a median of {}: {}.",
        at_least(highest, timeouts == 0),
        with(at_least(least, least == most), interval(median.bounds, rating)),
        tiers.join(", "),
    )))
}
