//! [`Tokenizer::tokenize`] for whole chunks. Most words are short and plain ASCII, and are found
//! and lower-cased in SIMD registers. Those of other scripts go through a table of
//! [`letters`], and the rest through the general rules.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x16, u8x64};
use fearless_simd_macros::simd;
use memchr::memchr2_iter;

use super::treebank::{CANNOT, stands_alone_after};
use super::{Tokenizer, letters};

/// [`scan`] needs this many bytes, of any value, after the text, to load whole registers.
pub(crate) const PADDING: usize = 64;

pub(crate) trait Sink {
    /// A token of up to 16 bytes, padded with zeros.
    fn short(&mut self, token: [u8; 16]);
    /// A token of any length, in UTF-8.
    fn token(&mut self, token: &[u8]);
    fn line_break(&mut self);
}

/// Sends the tokens of `padded` to `sink`, and returns how many bytes were not valid UTF-8.
#[simd]
pub(crate) fn scan<S: Simd>(
    simd: S,
    tokenizer: Tokenizer,
    padded: &[u8],
    sink: &mut impl Sink,
) -> usize {
    let text = &padded[..padded.len() - PADDING];
    let (mut start, mut invalid, mut scratch) = (0, 0, String::new());
    for line_end in memchr2_iter(b'\n', b'\r', text).chain([text.len()]) {
        if !is_document_tag(&text[start..line_end]) {
            for block in (start..=line_end).step_by(64) {
                let mut ends = spaces(simd, &padded[block..block + 64]);
                if line_end - block < 64 {
                    let last = 1 << (line_end - block);
                    ends = ends & (last - 1) | last;
                }
                while ends != 0 {
                    let end = block + ends.trailing_zeros() as usize;
                    ends &= ends - 1;
                    if end > start {
                        invalid += piece(simd, tokenizer, padded, start..end, &mut scratch, sink);
                    }
                    start = end + 1;
                }
            }
        }
        start = line_end + 1;
        if line_end < text.len() {
            sink.line_break();
        }
    }
    invalid
}

/// Tokenises what lies between two spaces, and returns its number of invalid bytes.
#[inline(always)]
fn piece<S: Simd>(
    simd: S,
    tokenizer: Tokenizer,
    padded: &[u8],
    span: Range<usize>,
    scratch: &mut String,
    sink: &mut impl Sink,
) -> usize {
    let ahead = &padded[span.start..span.start + 16];
    if let Some(word) = plain_word(simd, tokenizer, ahead, span.len()) {
        sink.short(word);
        return 0;
    }
    let piece = &padded[span];
    if let [stem @ .., last] = piece
        && tokenizer.treebank
        && !stem.is_empty()
        && let Some(word) = plain_word(simd, tokenizer, ahead, stem.len())
        && stands_alone_after(stem, *last)
    {
        sink.short(word);
        sink.short(u128::from(*last).to_le_bytes());
        return 0;
    }
    if other_word(tokenizer, piece, sink) { 0 } else { general(tokenizer, piece, scratch, sink) }
}

/// Sends `piece` if it is a long word or one of any script, alone or before a stop or the like.
#[inline(never)]
fn other_word(tokenizer: Tokenizer, piece: &[u8], sink: &mut impl Sink) -> bool {
    let mut word = [0; _];
    let (stem, rest) = piece.split_at(letters::plain_start(tokenizer, piece, &mut word));
    let is_simple = match *rest {
        [] => true,
        [last] => tokenizer.treebank && !stem.is_empty() && stands_alone_after(stem, last),
        _ => false,
    };
    if !is_simple || stem.eq_ignore_ascii_case(CANNOT.0.as_bytes()) {
        return false;
    }
    match word.first_chunk().filter(|_| stem.len() <= 16) {
        Some(&short) => sink.short(short),
        None => sink.token(&word[..stem.len()]),
    }
    if let [last] = *rest {
        sink.short(u128::from(last).to_le_bytes());
    }
    true
}

/// WikiExtractor wraps each article in these lines.
fn is_document_tag(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    line == b"</doc>" || line.starts_with(b"<doc ") && line.ends_with(b">")
}

#[inline(always)]
fn spaces<S: Simd>(simd: S, block: &[u8]) -> u64 {
    let bytes = u8x64::from_slice(simd, block);
    (bytes.simd_eq(b' ') | (bytes - b'\t').simd_le(b'\r' - b'\t')).to_bitmask()
}

/// The first `length` bytes as one finished token, if no rule but lower-casing applies to them.
#[inline(always)]
fn plain_word<S: Simd>(
    simd: S,
    tokenizer: Tokenizer,
    bytes: &[u8],
    length: usize,
) -> Option<[u8; 16]> {
    if length > 16 {
        return None;
    }
    let zero = u8x16::splat(simd, 0);
    let inside = u8x16::from_fn(simd, |lane| lane as u8).simd_lt(length as u8);
    let bytes = inside.select(u8x16::from_slice(simd, bytes), zero);
    let lower = (bytes - b'A').simd_le(25).select(bytes + 32, bytes);
    let plain = if tokenizer.treebank {
        (lower - b'a').simd_le(25) | (lower - b'0').simd_le(9)
    } else {
        (bytes - 1).simd_le(0x7e)
    };
    let mut cannot = [0; 16];
    cannot[..CANNOT.0.len()].copy_from_slice(CANNOT.0.as_bytes());
    let is_one_token = (plain | !inside).all_true() && lower.to_array() != cannot;
    is_one_token.then(|| if tokenizer.lowercase { lower } else { bytes }.to_array())
}

#[inline(never)]
fn general(
    tokenizer: Tokenizer,
    piece: &[u8],
    scratch: &mut String,
    sink: &mut impl Sink,
) -> usize {
    let mut tokenize =
        |text: &str| tokenizer.tokenize(text, scratch, |_, token| sink.token(token.as_bytes()));
    if let Ok(text) = str::from_utf8(piece) {
        tokenize(text);
        return 0;
    }
    tokenize(&String::from_utf8_lossy(piece));
    piece.utf8_chunks().map(|chunk| chunk.invalid().len()).sum()
}
