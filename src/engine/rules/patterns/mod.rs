//! The patterns that solving guides teach beyond the basic ones, each with every removal it allows.

mod als;
mod bug;
mod coloring;
mod empty_rectangle;
mod finned;
mod groups;
mod links;
mod rectangles;
mod sets;
mod sue_de_coq;
mod turbot;
mod w_wing;

pub use als::als_xz;
pub use bug::bug;
pub use coloring::{Colored, clusters, simple_coloring};
pub use empty_rectangle::empty_rectangle;
pub use finned::finned_fish;
pub use rectangles::{Rectangle, each_rectangle, hidden_rectangle, unique_rectangle};
pub use sets::{Als, each_als};
pub use sue_de_coq::sue_de_coq;
pub use turbot::{skyscraper, turbot_fish, two_string_kite};
pub use w_wing::w_wing;
