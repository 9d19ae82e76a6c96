//! word2vec's binary rows: a word, a space, and little-endian floats, with or without a line feed.

use std::io::{BufRead, ErrorKind, Read};

use semframe_runtime::{Error, Progress, Result};

use crate::{LONGEST_ROW, Vectors};

/// Stops at the last whole vector. The caller compares their number with the header's.
pub(crate) fn read(
    mut reader: impl BufRead,
    vectors: &mut Vectors,
    name: &str,
    limit: usize,
    progress: &Progress,
) -> Result<()> {
    let (mut word, mut numbers) = (Vec::new(), vec![[0; 4]; vectors.dimensions]);
    while vectors.words.len() < limit {
        progress.check()?;
        let row = vectors.words.len() + 1;
        let refuse = |cause: &str| Err(Error::Input(format!("{name}, vector {row}: {cause}")));
        word.clear();
        reader
            .by_ref()
            .take(LONGEST_ROW as u64)
            .read_until(b' ', &mut word)
            .map_err(Error::in_file(name))?;
        if word.len() == LONGEST_ROW {
            return refuse("its word has no end, so the file is damaged");
        }
        match reader.read_exact(numbers.as_flattened_mut()) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof && error.get_ref().is_none() => {
                break;
            }
            read => read.map_err(Error::in_file(name))?,
        }
        let values = numbers.iter().map(|&bytes| f32::from_le_bytes(bytes));
        if !values.clone().fold(true, |all, value| all & value.is_finite()) {
            return refuse("it holds NaN or infinity");
        }
        vectors.values.extend(values);
        vectors.push_word(word.trim_ascii());
    }
    Ok(())
}
