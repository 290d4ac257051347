//! How large each kind of text is.

use std::ops::RangeInclusive;

use crate::adapters::drawing::canvas::{Anchor, Style};

/// The sizes that may be asked for, in points. Printers accept no smaller text.
pub const TEXT_SIZES: RangeInclusive<f32> = 7.0..=36.0;
const BODY: f32 = 10.5;
const LARGEST_CAPTION: f32 = 11.0;

/// The size of a book's text, if one was asked for. Nothing is then smaller, not even a digit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sizes(pub Option<f32>);

impl Sizes {
    pub(super) fn smallest(self) -> f32 {
        self.0.unwrap_or(*TEXT_SIZES.start())
    }

    pub(super) fn body(self) -> Style {
        Style::new(self.0.unwrap_or(BODY))
    }

    /// Unless a size was asked for, it follows the width of its grid.
    pub(super) fn caption(self, side: f32) -> Style {
        Style::new(
            self.0.unwrap_or((side / 20.0).floor().min(LARGEST_CAPTION).max(self.smallest())),
        )
    }

    pub(super) fn folio(self) -> Style {
        Style::new(self.0.unwrap_or(9.0)).anchored(Anchor::Middle)
    }

    pub(super) fn front_heading(self) -> Style {
        self.in_step(14.0).bold()
    }

    pub(super) fn heading(self) -> Style {
        self.in_step(16.0).bold().anchored(Anchor::Middle)
    }

    pub(super) fn byline(self) -> Style {
        self.in_step(16.0).anchored(Anchor::Middle)
    }

    pub(super) fn title(self) -> Style {
        self.in_step(32.0).bold().anchored(Anchor::Middle)
    }

    /// A size that stays as far above that of the body as it usually is.
    fn in_step(self, usual: f32) -> Style {
        Style::new((usual + self.body().size - BODY).floor())
    }
}
