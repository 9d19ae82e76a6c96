//! Refusing compressed data that unpacks to far more than any text does.

use std::collections::VecDeque;
use std::io::{self, Read};

use semframe_runtime::Progress;

use super::Reader;

/// Text unpacks to at most this many times its packed size. Prose is near 4.
const MOST_RATIO: u64 = 200;
/// Any ratio is let through for this many bytes.
const MOST_EXCESS: usize = 250_000_000;

/// Counts the bytes that a decoder takes in. The first reads are short, or the decoder's full
/// buffer would excuse many megabytes of a bomb.
pub(super) struct Packed(pub Reader, pub Progress);

impl Read for Packed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.by_ref().take(self.1.done().max(4096)).read(buffer)?;
        self.1.advance(read);
        Ok(read)
    }
}

/// Text beyond the ratio is held back until the ratio recovers or the text ends. A bomb is thus
/// refused at the speed of unpacking, before a slower and hungrier parser has seen much of it.
pub(super) struct Unpacked {
    reader: Reader,
    packed: Progress,
    unpacked: u64,
    held: VecDeque<u8>,
    progress: Progress,
}

impl Unpacked {
    /// `packed` counts the bytes that `reader` has taken in.
    pub fn limited(reader: Reader, packed: Progress, progress: &Progress) -> Reader {
        let (held, progress) = (VecDeque::new(), progress.clone());
        Box::new(Self { reader, packed, unpacked: 0, held, progress })
    }
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.held.is_empty() {
            return self.held.read(buffer);
        }
        let read = self.reader.read(buffer)?;
        self.unpacked += read as u64;
        let mut piece = Vec::new();
        while self.unpacked > MOST_RATIO * self.packed.done() {
            self.progress.check().map_err(io::Error::other)?;
            piece.clear();
            if self.reader.by_ref().take(1 << 16).read_to_end(&mut piece)? == 0 {
                break;
            }
            self.unpacked += piece.len() as u64;
            self.held.extend(&piece);
            if self.held.len() > MOST_EXCESS {
                return Err(io::Error::other(format!(
                    "it unpacks to more than {MOST_RATIO} times its size, and the limit for that \
                     is {} MB; if it is sound, unpack it first",
                    MOST_EXCESS / 1_000_000
                )));
            }
        }
        Ok(read)
    }
}
