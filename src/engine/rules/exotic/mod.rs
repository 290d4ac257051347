//! The three patterns by which the hardest puzzles are classed.

mod exocet;
mod sk_loop;
mod tridagon;

pub use exocet::junior_exocet;
pub use sk_loop::sk_loop;
pub use tridagon::tridagon;
