//! The flags of `ninefold query --chart`.

use crate::jobs::query::figure::ChartRequest;

/// How to draw a result.
#[derive(clap::Args, Debug)]
#[command(mut_arg("chart", |chart| chart.requires("out")))]
pub struct FigureFlags {
    #[command(flatten)]
    request: ChartRequest,
}

impl FigureFlags {
    /// The request, if a chart is asked for.
    pub fn request(&self) -> Option<ChartRequest> {
        self.request.kind.map(|_| self.request.clone())
    }
}
