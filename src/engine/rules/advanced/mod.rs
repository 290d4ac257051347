//! The rules of the set `advanced`, each with every removal that its pattern allows.

mod bent_quad;
mod blossom;
mod chain;
mod franken;
mod medusa;
mod multi_coloring;
mod rectangles;
mod reporter;
mod template;

pub use bent_quad::wxyz_wing;
pub use blossom::death_blossom;
pub use chain::{als_aic, als_chain, als_xy_wing, alternating_chain, grouped_chain, x_chain};
pub use franken::franken_fish;
pub use medusa::medusa;
pub use multi_coloring::multi_coloring;
pub use rectangles::{avoidable_rectangle, diagonal_rectangle};
pub use reporter::Reporter;
pub use template::template;
