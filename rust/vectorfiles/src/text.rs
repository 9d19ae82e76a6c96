//! A word and its numbers on each line, parsed on all cores.

use std::io::Read;

use memchr::{memchr2, memrchr2};
use rayon::prelude::*;
use semframe_runtime::{Error, Progress, Result};

use crate::sniff::Layout;
use crate::{LONGEST_ROW, Vectors};

const BLOCK_BYTES: u64 = 1 << 22;

/// Lines that end in LF, CRLF or CR.
pub(crate) fn lines(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = memchr2(b'\n', b'\r', bytes).or((!bytes.is_empty()).then_some(bytes.len()))?;
        let (line, rest) = bytes.split_at(end);
        bytes = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        Some(line)
    })
}

fn is_gap(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub(crate) fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(is_gap).filter(|field| !field.is_empty())
}

/// Rounds through `f64`, as numpy does, so that the numbers are the ones that gensim reads.
pub(crate) fn number(field: &[u8]) -> Option<f32> {
    fast_float2::parse::<f64, _>(field).ok().map(|number| number as f32)
}

/// Returns the number of the last line read.
pub(crate) fn read(
    mut reader: impl Read,
    layout: &Layout,
    vectors: &mut Vectors,
    name: &str,
    limit: usize,
    progress: &Progress,
) -> Result<usize> {
    let (mut block, mut line_number, width) = (Vec::new(), 0, layout.dimensions);
    let at_line =
        |line: usize, cause: String| Error::Input(format!("{name}, line {line}: {cause}"));
    loop {
        progress.check()?;
        let read = reader
            .by_ref()
            .take(BLOCK_BYTES)
            .read_to_end(&mut block)
            .map_err(Error::in_file(name))?;
        let end = if read == 0 { block.len() } else { whole_lines(&block) };
        let numbered = lines(&block[..end]).map(|line| {
            line_number += 1;
            (line_number, line)
        });
        let filled = numbered.filter(|(_, line)| !line.trim_ascii().is_empty());
        let mut rows: Vec<_> = filled.take(limit - vectors.words.len()).collect();
        // A row too short for its numbers is an error, so make no room for the rows after it.
        rows.truncate(rows.iter().take_while(|(_, row)| row.len() > width).count() + 1);

        let start = vectors.values.len();
        vectors.values.resize(start + rows.len() * width, 0.0);
        let targets = vectors.values[start..].par_chunks_mut(width).zip(&rows);
        let words: Vec<_> = targets.map(|(values, (_, row))| parse_row(row, values)).collect();
        for (word, &(line, _)) in words.into_iter().zip(&rows) {
            vectors.push_word(word.map_err(|cause| at_line(line, cause))?);
        }
        block.drain(..end);
        if read == 0 || vectors.words.len() == limit {
            return Ok(line_number);
        }
        if block.len() > LONGEST_ROW {
            return Err(at_line(
                line_number + 1,
                format!("it is longer than the limit of {LONGEST_ROW} bytes"),
            ));
        }
    }
}

/// A CR at the very end may be half of a CRLF.
fn whole_lines(block: &[u8]) -> usize {
    memrchr2(b'\n', b'\r', block.strip_suffix(b"\r").unwrap_or(block)).map_or(0, |end| end + 1)
}

/// Fills `values` and returns the word.
fn parse_row<'a>(row: &'a [u8], values: &mut [f32]) -> std::result::Result<&'a [u8], String> {
    let word = match parse_plain_row(row, values) {
        Some(word) => word,
        None => parse_any_row(row, values)?,
    };
    if values.iter().fold(true, |all, value| all & value.is_finite()) {
        Ok(word)
    } else {
        Err("the vector holds NaN or infinity".into())
    }
}

/// One pass from the left, for the usual row: single spaces, and none in the word.
fn parse_plain_row<'a>(row: &'a [u8], values: &mut [f32]) -> Option<&'a [u8]> {
    let (word, mut rest) = row.split_at(row.iter().position(is_gap).filter(|&end| end > 0)?);
    for value in values {
        let (_, digits) = rest.split_first().filter(|(gap, _)| is_gap(gap))?;
        let (number, length) = fast_float2::parse_partial::<f64, _>(digits).ok()?;
        (*value, rest) = (number as f32, &digits[length..]);
    }
    rest.iter().all(is_gap).then_some(word)
}

/// The last fields are the vector, and all before them is the word. If that ends in a number,
/// the row is more likely too wide than its word odd.
fn parse_any_row<'a>(row: &'a [u8], values: &mut [f32]) -> std::result::Result<&'a [u8], String> {
    // A single tab leaves no doubt where the word ends.
    let fields: Vec<_> = match Vec::from_iter(row.trim_ascii().split(|&byte| byte == b'\t'))[..] {
        [word, rest] if fields(rest).count() == values.len() => {
            [word].into_iter().chain(fields(rest)).collect()
        }
        _ => fields(row).collect(),
    };
    let mut numbers: Vec<_> =
        fields.iter().skip(1).rev().map_while(|field| number(field)).collect();
    // Words may end in "nan" or "infinity".
    while numbers.len() > values.len() && numbers.last().is_some_and(|number| !number.is_finite()) {
        numbers.pop();
    }
    let last_of_word = fields[fields.len() - numbers.len() - 1];
    if numbers.len() < values.len() && fields.len() > values.len() {
        let shown = String::from_utf8_lossy(&last_of_word[..last_of_word.len().min(40)]);
        return Err(format!("{shown:?} is not a number"));
    }
    if numbers.len() != values.len() {
        let found = if numbers.len() < values.len() { fields.len() - 1 } else { numbers.len() };
        return Err(format!(
            "the row has {found} numbers, but the file's vectors have {}",
            values.len()
        ));
    }
    numbers.reverse();
    values.copy_from_slice(&numbers);
    Ok(row[..last_of_word.as_ptr_range().end.addr() - row.as_ptr().addr()].trim_ascii_start())
}
