//! Colours that readers with any common colour blindness can tell apart.

use plotters_backend::BackendColor;

use super::axis::round_step;
use super::numbers::in_full;
use crate::adapters::drawing::canvas;
use crate::engine::prose::{counted, grouped};

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Colour(u8, u8, u8);

impl plotters::style::Color for Colour {
    fn to_backend_color(&self) -> BackendColor {
        BackendColor { rgb: (self.0, self.1, self.2), alpha: 1.0 }
    }
}

/// Text.
pub const INK: Colour = Colour(0x22, 0x26, 0x2b);
/// Lesser text, and axes.
pub const SLATE: Colour = Colour(0x59, 0x61, 0x6b);
/// Series that are not named.
pub const GREY: Colour = Colour(0xbd, 0xc2, 0xc9);
/// Grid lines.
pub const FAINT: Colour = Colour(0xe6, 0xe8, 0xeb);
/// The background.
pub const PAPER: Colour = Colour(0xff, 0xff, 0xff);

/// What is measured.
pub const BLUE: Colour = Colour(0x00, 0x72, 0xb2);
/// What is set against it.
pub const VERMILION: Colour = Colour(0xd5, 0x5e, 0x00);

/// For series with no order: Okabe and Ito's palette, without its yellow, which is faint on white.
pub const SERIES: [Colour; 7] = [
    BLUE,
    VERMILION,
    Colour(0x00, 0x9e, 0x73),
    Colour(0xcc, 0x79, 0xa7),
    Colour(0xe6, 0x9f, 0x00),
    Colour(0x56, 0xb4, 0xe9),
    Colour(0x00, 0x00, 0x00),
];

/// For the four tiers, from cool to warm.
pub const TIERS: [Colour; 4] = [SERIES[5], BLUE, SERIES[4], Colour(0x8c, 0x2d, 0x04)];

/// For amounts: one hue, told apart by lightness alone.
const SHADES: [Colour; 7] = [
    Colour(0xdc, 0xea, 0xf6),
    Colour(0xbb, 0xd7, 0xec),
    Colour(0x97, 0xc2, 0xe1),
    Colour(0x66, 0xa5, 0xd1),
    Colour(0x2b, 0x77, 0xb4),
    Colour(0x14, 0x55, 0x8f),
    Colour(0x08, 0x30, 0x5c),
];

/// What each colour becomes on a dark page. There, more is lighter.
const DARK: [(Colour, Colour); 15] = [
    (PAPER, Colour(0x16, 0x19, 0x1d)),
    (INK, Colour(0xe6, 0xe8, 0xeb)),
    (SLATE, Colour(0xa3, 0xac, 0xb7)),
    (GREY, Colour(0x59, 0x61, 0x6b)),
    (FAINT, Colour(0x30, 0x35, 0x3c)),
    (BLUE, Colour(0x1f, 0x86, 0xcc)),
    (SERIES[6], Colour(0xf0, 0xe4, 0x42)),
    (TIERS[3], Colour(0xc8, 0x4b, 0x1e)),
    (SHADES[0], Colour(0x1b, 0x2a, 0x3b)),
    (SHADES[1], Colour(0x1d, 0x3a, 0x59)),
    (SHADES[2], Colour(0x1f, 0x4d, 0x79)),
    (SHADES[3], Colour(0x25, 0x63, 0x9b)),
    (SHADES[4], Colour(0x52, 0x9b, 0xd2)),
    (SHADES[5], Colour(0x8f, 0xc1, 0xe6)),
    (SHADES[6], Colour(0xd0, 0xe5, 0xf6)),
];

/// CSS that turns dark the charts within the elements that `selector` matches.
pub fn dark_theme(selector: &str) -> String {
    let of = |Colour(red, green, blue)| canvas::Colour::rgb(red, green, blue);
    canvas::recolouring(selector, &DARK.map(|(light, dark)| (of(light), of(dark))))
}

/// The colour of the series at `index`: grey once the colours have run out.
pub fn series(index: usize) -> Colour {
    SERIES.get(index).copied().unwrap_or(GREY)
}

/// A legend for series in order, with one entry for all the grey ones.
pub fn legend(names: impl ExactSizeIterator<Item = String>) -> Vec<(String, Colour)> {
    let others = names.len().saturating_sub(SERIES.len()) as u64;
    let rest = (others > 0).then(|| (counted(others, "other"), GREY));
    names.zip(SERIES).chain(rest).collect()
}

/// Shades for amounts, by the six limits between them.
pub struct Shading(pub [f64; SHADES.len() - 1]);

impl Shading {
    /// For counts up to `most`: whole, round limits that grow by about the same factor.
    pub fn of_counts(most: f64) -> Self {
        let mut limit = 1.0;
        Self(std::array::from_fn(|index| {
            let exact = most.powf((index + 1) as f64 / SHADES.len() as f64);
            let power = 10_f64.powf(exact.log10().floor());
            limit = ((exact / power).round() * power).max(limit + 1.0);
            limit
        }))
    }

    /// For any amounts between these two: round limits that are evenly spaced.
    pub fn between(least: f64, most: f64) -> Self {
        let step =
            round_step(((most - least) / SHADES.len() as f64).max(most.abs() * 1e-6).max(1e-9));
        let first = (least / step).floor() + 1.0;
        Self(std::array::from_fn(|index| (first + index as f64) * step))
    }

    /// The ranges that the shades stand for, up to the one that holds `most`.
    pub fn ranges(&self, most: f64) -> Vec<(String, Colour)> {
        let [first, .., last] = self.0.map(in_full);
        let between =
            self.0.windows(2).map(|ends| format!("{} to {}", in_full(ends[0]), in_full(ends[1])));
        let names = [format!("under {first}")]
            .into_iter()
            .chain(between)
            .chain([format!("{last} or more")]);
        names.zip(SHADES).take(self.class(most) + 1).collect()
    }

    fn class(&self, amount: f64) -> usize {
        self.0.partition_point(|&limit| limit <= amount)
    }

    /// The shade for an amount, and a colour that can be read on it.
    pub fn of(&self, amount: f64) -> (Colour, Colour) {
        let class = self.class(amount);
        (SHADES[class], if class > 3 { PAPER } else { INK })
    }

    /// The whole numbers that each shade stands for, each followed by `unit`.
    pub fn legend(&self, unit: &str) -> Vec<(String, Colour)> {
        let [first, .., last] = self.0.map(|limit| limit as u64);
        let between =
            self.0.windows(2).map(|limits| match (limits[0] as u64, limits[1] as u64 - 1) {
                (from, to) if from == to => format!("{}{unit}", grouped(from)),
                (from, to) => format!("{}–{}{unit}", grouped(from), grouped(to)),
            });
        let lowest =
            if first == 2 && unit.is_empty() { "1".into() } else { format!("under {first}{unit}") };
        let highest = format!("{}{unit} or more", grouped(last));
        [lowest].into_iter().chain(between).chain([highest]).zip(SHADES).collect()
    }
}
