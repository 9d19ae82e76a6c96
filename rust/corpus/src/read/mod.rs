//! From files and pipes to chunks of UTF-8 text.

mod chunks;
mod open;
mod part;
mod pump;

pub use chunks::{Chunk, Chunks, LONGEST_TOKEN};
pub use open::{Encoding, Reader, Source, encoding};
pub use part::Part;
