use rayon::prelude::*;
use semframe_runtime::threads::with_pool;
use semframe_runtime::{Result, require};

/// A line for each word, with the shortest digits that read back as the same numbers.
pub fn text_rows(words: &[String], values: &[f32], threads: usize) -> Result<Vec<u8>> {
    let width = values.len().checked_div(words.len()).unwrap_or(0);
    require(width > 0 && width * words.len() == values.len(), "the words do not fit the vectors")?;
    let write_row = |mut text: Vec<u8>, (word, values): (&String, &[f32])| {
        text.extend(word.as_bytes());
        for &value in values {
            text.push(b' ');
            text.extend(ryu::Buffer::new().format(value).as_bytes());
        }
        text.push(b'\n');
        text
    };
    let rows = words.par_iter().zip(values.par_chunks(width));
    with_pool(threads, || Ok(rows.fold(Vec::new, write_row).collect::<Vec<_>>().concat()))
}
