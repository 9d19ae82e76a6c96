use std::io::{self, Read};
use std::sync::{Condvar, Mutex};

use memchr::{memchr, memrchr2};
use semframe_runtime::{Error, Progress, Result};

use super::open::{Encoding, Reader};
use super::part::Part;

/// Small enough to stay in a core's own cache between reading and tokenising.
const CHUNK_BYTES: usize = 1 << 18;

/// Text that runs on for more bytes than this without white space is refused.
pub const LONGEST_TOKEN: usize = 1 << 20;

/// Where a piece of text came from. It never ends inside a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Chunk {
    pub source: usize,
    pub number: usize,
    /// The chunk before this one ended in the middle of a line.
    pub continues: bool,
}

/// Deals the text of many sources to many threads. Each source is read by one thread at a time,
/// and a thread that finds none free opens the next, so that several files unpack at once.
pub struct Chunks<'a> {
    sources: &'a [Part],
    encoding: Encoding,
    progress: &'a Progress,
    shelf: Mutex<Shelf>,
    returned: Condvar,
}

#[derive(Default)]
struct Shelf {
    free: Vec<Stream>,
    lent: usize,
    opened: usize,
    failed: bool,
}

struct Stream {
    next: Chunk,
    reader: Option<Reader>,
    leftover: Vec<u8>,
}

impl<'a> Chunks<'a> {
    pub fn new(sources: &'a [Part], encoding: Encoding, progress: &'a Progress) -> Self {
        Self { sources, encoding, progress, shelf: Mutex::default(), returned: Condvar::new() }
    }

    /// Puts the next chunk's text in `text`. After an error every other thread gets `None`.
    pub fn next(&self, text: &mut Vec<u8>) -> Result<Option<Chunk>> {
        self.progress.check()?;
        let Some(mut stream) = self.borrow() else { return Ok(None) };
        let chunk = stream.next;
        let source = &self.sources[chunk.source].source;
        let has_more = self.fill(&mut stream, text);

        let mut shelf = self.shelf.lock().unwrap();
        shelf.lent -= 1;
        match has_more {
            Ok(true) => shelf.free.push(stream),
            Ok(false) => {}
            Err(_) => shelf.failed = true,
        }
        self.returned.notify_all();
        has_more.map(|_| Some(chunk)).map_err(Error::in_file(source))
    }

    fn borrow(&self) -> Option<Stream> {
        let must_wait = |shelf: &mut Shelf| {
            shelf.free.is_empty() && shelf.opened == self.sources.len() && shelf.lent > 0
        };
        let mut shelf = self.returned.wait_while(self.shelf.lock().unwrap(), must_wait).unwrap();
        if shelf.failed {
            return None;
        }
        if shelf.free.is_empty() && shelf.opened < self.sources.len() {
            let continues = self.sources[..shelf.opened].last().is_some_and(|part| part.is_lead);
            let next = Chunk { source: shelf.opened, number: 0, continues };
            shelf.free.push(Stream { next, reader: None, leftover: Vec::new() });
            shelf.opened += 1;
        }
        shelf.free.pop().inspect(|_| shelf.lent += 1)
    }

    /// Returns whether the stream may hold more.
    fn fill(&self, stream: &mut Stream, text: &mut Vec<u8>) -> io::Result<bool> {
        let part = &self.sources[stream.next.source];
        let reader = match &mut stream.reader {
            Some(reader) => reader,
            closed => closed.insert(part.text(self.encoding, self.progress)?),
        };
        text.clear();
        text.append(&mut stream.leftover);
        loop {
            let read = reader.take(CHUNK_BYTES as u64).read_to_end(text)?;
            let is_first = stream.next.number == 0 && part.starts_source();
            if is_first && memchr(0, &text[..text.len().min(1024)]).is_some() {
                return Err(io::Error::other(
                    "this is binary data, such as a tar archive or a Word file, and not plain text; \
                     if it is UTF-16 without a byte-order mark, pass --encoding utf-16le",
                ));
            }
            // Text is cut at white space, so a run of several chunks can only be at its start.
            if text
                .get(..=LONGEST_TOKEN)
                .is_some_and(|run| !run.iter().any(u8::is_ascii_whitespace))
            {
                return Err(io::Error::other(format!(
                    "more than {LONGEST_TOKEN} bytes without white space, which is too long for a word"
                )));
            }
            if read < CHUNK_BYTES {
                return Ok(false);
            }
            let line_end = memrchr2(b'\n', b'\r', text);
            if let Some(end) = line_end.or_else(|| text.iter().rposition(u8::is_ascii_whitespace)) {
                stream.leftover.extend(text.drain(end + 1..));
                stream.next.number += 1;
                stream.next.continues = line_end.is_none();
                return Ok(true);
            }
        }
    }
}
