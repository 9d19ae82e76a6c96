use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::{Tokenizer, letters};

/// The one spelling under which a token is counted. It is empty if nothing of it is visible.
#[inline]
pub(super) fn spell<'a>(
    tokenizer: Tokenizer,
    written: &'a str,
    scratch: &'a mut String,
) -> &'a str {
    let is_settled =
        |byte: u8| byte.is_ascii() && !(tokenizer.lowercase && byte.is_ascii_uppercase());
    if written.bytes().all(is_settled) {
        return written;
    }
    scratch.clear();
    if written.is_ascii() {
        scratch.push_str(written);
        scratch.make_ascii_lowercase();
        return scratch;
    }
    let (mut word, unsplit) = ([0; _], Tokenizer { treebank: false, ..tokenizer });
    if letters::plain_start(unsplit, written.as_bytes(), &mut word) == written.len() {
        scratch.push_str(str::from_utf8(&word[..written.len()]).expect("letters are whole"));
        return scratch;
    }
    scratch.extend(written.chars().filter_map(|character| match character {
        // Joined files leave byte-order marks in the middle of a corpus.
        '\u{feff}' => None,
        '\u{ad}' if tokenizer.treebank => None,
        '’' if tokenizer.treebank => Some('\''),
        '\u{2010}' | '\u{2011}' if tokenizer.treebank => Some('-'),
        _ => Some(character),
    }));
    if tokenizer.lowercase {
        *scratch = scratch.to_lowercase();
    }
    if is_nfc_quick(scratch.chars()) != IsNormalized::Yes {
        *scratch = scratch.nfc().collect();
    }
    scratch
}
