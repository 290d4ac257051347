//! Colours that readers with any common colour blindness can tell apart.

use plotters::style::RGBColor;

use crate::engine::prose::{counted, grouped};

/// Text.
pub const INK: RGBColor = RGBColor(0x22, 0x26, 0x2b);
/// Lesser text, and axes.
pub const SLATE: RGBColor = RGBColor(0x59, 0x61, 0x6b);
/// Series that are not named.
pub const GREY: RGBColor = RGBColor(0xbd, 0xc2, 0xc9);
/// Grid lines.
pub const FAINT: RGBColor = RGBColor(0xe6, 0xe8, 0xeb);
/// The background.
pub const PAPER: RGBColor = RGBColor(0xff, 0xff, 0xff);

/// What is measured.
pub const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);
/// What is set against it.
pub const VERMILION: RGBColor = RGBColor(0xd5, 0x5e, 0x00);

/// For series with no order: Okabe and Ito's palette, without its yellow, which is faint on white.
pub const SERIES: [RGBColor; 7] = [
    BLUE,
    VERMILION,
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x00, 0x00, 0x00),
];

/// For the four tiers, from cool to warm.
pub const TIERS: [RGBColor; 4] = [SERIES[5], BLUE, SERIES[4], RGBColor(0x8c, 0x2d, 0x04)];

/// For amounts: one hue, told apart by lightness alone.
const SHADES: [RGBColor; 7] = [
    RGBColor(0xdc, 0xea, 0xf6),
    RGBColor(0xbb, 0xd7, 0xec),
    RGBColor(0x97, 0xc2, 0xe1),
    RGBColor(0x66, 0xa5, 0xd1),
    RGBColor(0x2b, 0x77, 0xb4),
    RGBColor(0x14, 0x55, 0x8f),
    RGBColor(0x08, 0x30, 0x5c),
];

/// The colour of the series at `index`: grey once the colours have run out.
pub fn series(index: usize) -> RGBColor {
    SERIES.get(index).copied().unwrap_or(GREY)
}

/// A legend for series in order, with one entry for all the grey ones.
pub fn legend(names: impl ExactSizeIterator<Item = String>) -> Vec<(String, RGBColor)> {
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

    /// The shade for an amount, and a colour that can be read on it.
    pub fn of(&self, amount: f64) -> (RGBColor, RGBColor) {
        let class = self.0.partition_point(|&limit| limit <= amount);
        (SHADES[class], if class > 3 { PAPER } else { INK })
    }

    /// The whole numbers that each shade stands for, each followed by `unit`.
    pub fn legend(&self, unit: &str) -> Vec<(String, RGBColor)> {
        let [first, .., last] = self.0.map(|limit| limit as u64);
        let between =
            self.0.windows(2).map(|limits| match (limits[0] as u64, limits[1] as u64 - 1) {
                (from, to) if from == to => format!("{}{unit}", grouped(from)),
                (from, to) => format!("{}–{}{unit}", grouped(from), grouped(to)),
            });
        let lowest = if first == 2 { format!("1{unit}") } else { format!("under {first}{unit}") };
        let highest = format!("{}{unit} or more", grouped(last));
        [lowest].into_iter().chain(between).chain([highest]).zip(SHADES).collect()
    }
}
