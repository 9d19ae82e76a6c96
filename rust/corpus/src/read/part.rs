use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use semframe_runtime::Progress;

use super::open::{Encoding, Reader, Source};

/// A source, or some of one.
pub struct Part {
    pub source: Source,
    /// Only for a file of plain UTF-8. It starts and ends between two tokens.
    pub bytes: Option<Range<u64>>,
    /// The next part goes on where this one ends, and this one is there only as its context.
    pub is_lead: bool,
}

impl Part {
    pub(super) fn text(&self, encoding: Encoding, progress: &Progress) -> io::Result<Reader> {
        let Some(bytes) = &self.bytes else { return self.source.text(encoding, progress) };
        let mut file = File::open(&self.source.path)?;
        file.seek(SeekFrom::Start(bytes.start))?;
        Ok(Box::new(file.take(bytes.end.saturating_sub(bytes.start))))
    }

    pub(super) fn starts_source(&self) -> bool {
        self.bytes.as_ref().is_none_or(|bytes| bytes.start <= '\u{feff}'.len_utf8() as u64)
    }
}
