//! Words of any script to which no rule but lower-casing applies, by one look-up for each letter.

use std::iter::once;
use std::sync::OnceLock;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, is_nfc_quick};

use super::Tokenizer;
use super::treebank::is_letter_or_mark;

const LONGEST: usize = 60;

/// A spelling followed by zeros.
pub(super) type Word = [u8; LONGEST + 4];

/// The UTF-8 of a letter's lower case, padded with zeros, and then its combining class. It is all
/// zeros for a character that needs the general rules.
type Entry = [u8; 4];

/// The characters of up to three bytes, in pages that are filled when a text first needs them.
static PAGES: [OnceLock<[Entry; 256]>; 256] = [const { OnceLock::new() }; 256];

/// Spells the plain letters at the start of `text` into `word`, and returns their length in bytes.
/// Without the Treebank's rules, all of ASCII counts as plain.
#[inline(always)]
pub(super) fn plain_start(tokenizer: Tokenizer, text: &[u8], word: &mut Word) -> usize {
    let (mut length, mut last_class) = (0, 0);
    let bits = |byte: u8, count: u8| usize::from(byte & ((1 << count) - 1));
    while length < LONGEST {
        let ([first, second, third, class], width) = match text[length..] {
            [a @ 1..=0x7f, ..] if a.is_ascii_alphanumeric() || !tokenizer.treebank => {
                ([a.to_ascii_lowercase(), 0, 0, 0], 1)
            }
            [a @ 0xc2..=0xdf, b @ 0x80..=0xbf, ..] => (look_up(bits(a, 5) << 6 | bits(b, 6)), 2),
            [a @ 0xe0, b @ 0xa0..=0xbf, c @ 0x80..=0xbf, ..]
            | [a @ 0xe1..=0xef, b @ 0x80..=0xbf, c @ 0x80..=0xbf, ..] => {
                (look_up(bits(a, 4) << 12 | bits(b, 6) << 6 | bits(c, 6)), 3)
            }
            _ => break,
        };
        // NFC would swap marks that are out of order.
        if first == 0 || class != 0 && class < last_class {
            break;
        }
        word[length..length + 4].copy_from_slice(&[first, second, third, 0]);
        (length, last_class) = (length + width, class);
    }
    if !tokenizer.lowercase {
        word[..length].copy_from_slice(&text[..length]);
    }
    length
}

pub(super) fn is_plain(character: char) -> bool {
    u16::try_from(character).is_ok_and(|code| look_up(code.into())[0] != 0)
}

#[inline(always)]
fn look_up(code: usize) -> Entry {
    let fill = || std::array::from_fn(|low| entry(code & !0xff | low).unwrap_or_default());
    PAGES[code >> 8].get_or_init(fill)[code & 0xff]
}

#[cold]
fn entry(code: usize) -> Option<Entry> {
    let letter = char::from_u32(code as u32)?;
    let lower = letter.to_lowercase().next()?;
    let mut entry = [0, 0, 0, canonical_combining_class(letter)];
    // A soft hyphen may be dropped, and a sigma's lower case depends on its place.
    let is_plain = is_letter_or_mark(letter)
        && !matches!(letter, '\u{ad}' | 'Σ')
        && letter.to_lowercase().len() == 1
        && lower.encode_utf8(&mut entry).len() == letter.len_utf8()
        && [letter, lower].iter().all(|&own| is_nfc_quick(once(own)) == IsNormalized::Yes);
    is_plain.then_some(entry)
}

#[cfg(test)]
mod tests {
    use unicode_normalization::UnicodeNormalization;

    use super::*;

    #[test]
    fn every_plain_start_is_spelled_as_unicode_says() {
        let tokenizer = Tokenizer { treebank: true, lowercase: true };
        let mut whole = 0;
        for letter in '\u{80}'..='\u{10400}' {
            for text in [format!("A{letter}"), format!("{letter}\u{94d}{letter}")] {
                let mut word = [0; _];
                let length = plain_start(tokenizer, text.as_bytes(), &mut word);
                let expected: String = text[..length].to_lowercase().nfc().collect();
                assert_eq!(str::from_utf8(&word).unwrap().trim_end_matches('\0'), expected);
                whole += usize::from(length == text.len());
            }
        }
        assert!(whole > 90_000);
    }

    #[test]
    fn invalid_bytes_are_not_letters() {
        let tokenizer = Tokenizer { treebank: false, lowercase: true };
        for text in [&b"\xd0"[..], b"\xd0a", b"\xc1\x81", b"\xe0\x90\xb0", b"\xed\xa0\x80", b"\0"] {
            assert_eq!(plain_start(tokenizer, text, &mut [0; _]), 0);
        }
    }
}
