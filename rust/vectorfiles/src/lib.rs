//! The word-vector files of word2vec, GloVe and fastText.

mod binary;
mod sniff;
mod text;
mod write;

use std::io::{BufReader, Read};

use semframe_runtime::threads::with_pool;
use semframe_runtime::{Error, Progress, Result};

use self::sniff::Layout;
pub use self::write::text_rows;

/// A vector has at most this many numbers.
pub const MOST_DIMENSIONS: usize = 100_000;
/// A row of text, or a binary file's word, has at most this many bytes.
pub const LONGEST_ROW: usize = 1 << 22;

#[derive(Default)]
pub struct Vectors {
    pub words: Vec<String>,
    /// Row by row.
    pub values: Vec<f32>,
    pub dimensions: usize,
    /// How many words were not valid UTF-8, and now hold U+FFFD.
    pub mended_words: usize,
}

impl Vectors {
    fn push_word(&mut self, bytes: &[u8]) {
        self.mended_words += usize::from(str::from_utf8(bytes).is_err());
        self.words.push(String::from_utf8_lossy(bytes).into_owned());
    }
}

/// Reads the first `limit` vectors. `name` is the file's, for errors.
pub fn read(
    mut reader: impl Read + Send,
    name: &str,
    limit: usize,
    threads: usize,
    progress: &Progress,
) -> Result<Vectors> {
    let refuse = |cause: String| Error::Input(format!("{name}{cause}"));
    let mut head = Vec::new();
    reader
        .by_ref()
        .take(LONGEST_ROW as u64)
        .read_to_end(&mut head)
        .map_err(Error::in_file(name))?;
    let layout = Layout::of(&head).map_err(refuse)?;
    let body = head[layout.header_bytes..].chain(reader);
    let mut vectors = Vectors { dimensions: layout.dimensions, ..Vectors::default() };
    let end = if layout.is_binary {
        binary::read(BufReader::with_capacity(1 << 20, body), &mut vectors, name, limit, progress)?;
        "the end of the file".into()
    } else {
        let lines =
            with_pool(threads, || text::read(body, &layout, &mut vectors, name, limit, progress))?;
        format!("line {lines}")
    };
    match (layout.rows, vectors.words.len()) {
        (Some(promised), found) if found != promised.min(limit) => Err(refuse(format!(
            ": line 1 promises {promised} vectors, but there are {found} up to {end}"
        ))),
        (_, 0) => Err(refuse(" is empty: it holds no vectors".into())),
        _ => Ok(vectors),
    }
}
