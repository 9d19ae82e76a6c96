//! Telling the formats apart by their first lines.

use crate::MOST_DIMENSIONS;
use crate::text::{fields, lines, number};

const FASTTEXT_MAGIC: [u8; 4] = 793_712_314_u32.to_le_bytes();

pub(crate) struct Layout {
    pub header_bytes: usize,
    /// As the header has it. GloVe's files have none.
    pub rows: Option<usize>,
    pub dimensions: usize,
    pub is_binary: bool,
}

impl Layout {
    /// The error continues a sentence that starts with the file's name.
    pub fn of(head: &[u8]) -> Result<Self, String> {
        if is_fasttext_model(head) {
            return Err(
                " is a fastText model, not a vector file; use the .vec file that comes with it"
                    .into(),
            );
        }
        let first = first_row(head).ok_or(" is empty: it holds no vectors")?;
        let whole = |field: &[u8]| str::from_utf8(field).ok()?.parse::<usize>().ok();
        let layout = if let [Some(rows), Some(dimensions)] =
            Vec::from_iter(fields(first).take(3).map(whole))[..]
        {
            let header_bytes = first.as_ptr_range().end.addr() - head.as_ptr().addr();
            let is_binary = is_binary(&head[header_bytes..], dimensions);
            Self { header_bytes, rows: Some(rows), dimensions, is_binary }
        } else {
            Self {
                header_bytes: 0,
                rows: None,
                dimensions: numbers_after_word(first),
                is_binary: false,
            }
        };
        match layout.dimensions {
            0 if head[..head.len().min(64)].contains(&0) => {
                Err(" is not a vector file: it is other binary data, or UTF-16 without a byte-order mark".into())
            }
            0 => Err(" is not a vector file: its first line is neither two sizes nor a word and its \
                      numbers with spaces between"
                .into()),
            1..=MOST_DIMENSIONS => Ok(layout),
            wide => Err(format!(" has vectors of {wide} numbers, and the limit is {MOST_DIMENSIONS}")),
        }
    }
}

/// Models from before the magic number start with their settings, as small 32-bit integers.
fn is_fasttext_model(head: &[u8]) -> bool {
    let is_setting = |bytes: &[u8; 4]| (1..10_000).contains(&u32::from_le_bytes(*bytes));
    head.starts_with(&FASTTEXT_MAGIC)
        || head.len() >= 32 && head[..32].as_chunks().0.iter().all(is_setting)
}

fn first_row(bytes: &[u8]) -> Option<&[u8]> {
    lines(bytes).find(|line| !line.trim_ascii().is_empty())
}

fn numbers_after_word(line: &[u8]) -> usize {
    let fields: Vec<_> = fields(line).skip(1).collect();
    fields.into_iter().rev().take_while(|field| number(field).is_some()).count()
}

fn is_binary(body: &[u8], dimensions: usize) -> bool {
    if first_row(body).is_none_or(|row| numbers_after_word(row) == dimensions) {
        return false;
    }
    // Text with a faulty first row must still be read as text, so that the fault gets named.
    let start = body.iter().position(|&byte| byte == b' ').unwrap_or(0);
    let sample = &body[start..body.len().min(start + 1024)];
    let has_controls =
        sample.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    has_controls || str::from_utf8(sample).is_err_and(|error| error.error_len().is_some())
}
