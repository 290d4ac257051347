//! Chains that people follow by hand. Each reports its links in its reason.

mod path;
mod remote_pair;
mod what_if;
mod xy;

pub use path::Path;
pub use remote_pair::remote_pair;
pub use what_if::what_if;
pub use xy::{xy_chain, xyz_chain};
