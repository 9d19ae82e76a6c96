//! B-cubed (Bagga and Baldwin 1998): precision and recall of a clustering, averaged over items.

mod overlapping;
mod partition;

pub use overlapping::bcubed_overlapping;
pub use partition::bcubed;

pub struct Scores {
    pub precision: f64,
    pub recall: f64,
}
