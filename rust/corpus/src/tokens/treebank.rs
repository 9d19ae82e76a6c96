//! The Penn Treebank's conventions, which FrameNet's text follows: `do n't`, `Mary 's`,
//! punctuation apart. No rule looks past white space, so a corpus can be cut at any.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::letters;

/// A whole word that is two tokens, and where they meet.
pub(super) const CANNOT: (&str, usize) = ("cannot", 3);

/// Calls `emit` with the place and the written form of each token of `piece`, which holds no
/// white space.
pub(super) fn split(piece: &str, mut emit: impl FnMut(Range<usize>, &str)) {
    let mut start = 0;
    while let Some(first) = piece[start..].chars().next() {
        let rest = &piece[start..];
        if is_word_character(first) {
            let word = &rest[..word_length(rest)];
            split_clitics(word, start, &mut emit);
            start += word.len();
        } else {
            let (length, written) = punctuation(&piece[..start], first, rest);
            emit(start..start + length, written);
            start += length;
        }
    }
}

fn is_word_character(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || character == '_';
    }
    // The table only answers sooner.
    letters::is_plain(character) || is_letter_or_mark(character)
}

pub(super) fn is_letter_or_mark(character: char) -> bool {
    character.is_alphanumeric() || attaches(character)
}

/// Accents, joiners and soft hyphens belong to the character before them.
fn attaches(character: char) -> bool {
    !character.is_ascii()
        && (is_combining_mark(character) || matches!(character, '\u{ad}' | '\u{200c}' | '\u{200d}'))
}

fn is_apostrophe(character: char) -> bool {
    matches!(character, '\'' | '’')
}

fn run_length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|character| !belongs(character)).unwrap_or(text.len())
}

fn word_length(text: &str) -> usize {
    let mut end = 0;
    loop {
        end += run_length(&text[end..], is_word_character);
        let mut ahead = text[end..].chars();
        let (Some(link), next) = (ahead.next(), ahead.next()) else { return end };
        let joins = match link {
            '-' | '\u{2010}' | '\u{2011}' | '.' | '&' | '\'' | '’' => {
                next.is_some_and(is_word_character)
            }
            ',' | ':' | '/' => {
                text.as_bytes()[end - 1].is_ascii_digit()
                    && next.is_some_and(|next| next.is_ascii_digit())
            }
            _ => false,
        };
        if !joins {
            let keeps_stop =
                link == '.' && next != Some('.') && is_abbreviation(&text.as_bytes()[..end]);
            return end + usize::from(keeps_stop);
        }
        end += link.len_utf8();
    }
}

/// Whether `last`, which ends a piece after a word of letters and digits, is a token as it is.
#[inline]
pub(super) fn stands_alone_after(word: &[u8], last: u8) -> bool {
    matches!(last, b',' | b';' | b':' | b')' | b'?' | b'!')
        || last == b'.' && !is_abbreviation(word)
}

fn is_abbreviation(word: &[u8]) -> bool {
    if word.contains(&b'.') {
        let is_short = |part: &[u8]| part.len() <= 2 && part.iter().all(u8::is_ascii_alphabetic);
        return word.split(|&byte| byte == b'.').all(is_short);
    }
    let mut buffer = [0; 5];
    let Some(lower) = buffer.get_mut(..word.len()) else { return false };
    lower.copy_from_slice(word);
    lower.make_ascii_lowercase();
    // Abbreviations that are also words ("no", "mar") more often end a sentence, as does "I".
    #[rustfmt::skip]
    return matches!(
        &*lower,
        [b'a'..=b'h' | b'j'..=b'z']
            | b"mr" | b"mrs" | b"ms" | b"dr" | b"prof" | b"jr" | b"sr" | b"st" | b"rev" | b"gov"
            | b"gen" | b"col" | b"maj" | b"capt" | b"lt" | b"sgt" | b"sen" | b"inc" | b"corp"
            | b"ltd" | b"co" | b"bros" | b"dept" | b"etc" | b"vs" | b"cf" | b"pp" | b"vol"
            | b"spp" | b"mt" | b"ft" | b"ave" | b"calif" | b"jan" | b"feb" | b"apr" | b"aug"
            | b"sept" | b"oct" | b"nov" | b"dec"
    );
}

fn is_clitic(letters: &str) -> bool {
    ["s", "re", "ve", "ll", "d", "m"].iter().any(|clitic| letters.eq_ignore_ascii_case(clitic))
}

/// Where the clitic at the end of `word` starts.
fn last_clitic(word: &str) -> Option<usize> {
    if word.eq_ignore_ascii_case(CANNOT.0) {
        return Some(CANNOT.1);
    }
    let (stem, letters) = word.rsplit_once(is_apostrophe)?;
    if letters.eq_ignore_ascii_case("t") && stem.ends_with(['n', 'N']) {
        return Some(stem.len() - 1).filter(|&start| start > 0);
    }
    is_clitic(letters).then_some(stem.len())
}

fn split_clitics(word: &str, offset: usize, emit: &mut impl FnMut(Range<usize>, &str)) {
    // Tokens end at these places, the last first. English stacks at most three clitics.
    let mut ends = [word.len(); 4];
    let mut count = 1;
    while count < ends.len()
        && let Some(start) = last_clitic(&word[..ends[count - 1]])
    {
        ends[count] = start;
        count += 1;
    }
    let mut start = 0;
    for &end in ends[..count].iter().rev() {
        emit(offset + start..offset + end, &word[start..end]);
        start = end;
    }
}

/// The length and the written form of the token at the start of `rest`.
fn punctuation<'a>(before: &str, first: char, rest: &'a str) -> (usize, &'a str) {
    let width = first.len_utf8();
    let after = &rest[width..];
    let as_written = |length: usize| (length, &rest[..length]);
    match first {
        '.' | '-' | '`' => as_written(run_length(rest, |character| character == first)),
        '\'' if after.starts_with('\'') => as_written(2),
        '\'' | '’' => {
            let letters = &after[..run_length(after, is_word_character)];
            as_written(width + if is_clitic(letters) { letters.len() } else { 0 })
        }
        // On its own, a straight quote could open or close.
        '"' if before.is_empty() && after.is_empty() => as_written(1),
        '"' => {
            let follows_gap = before.is_empty() || before.ends_with(['(', '[', '{', '-', '—', '–']);
            (1, if follows_gap && !after.is_empty() { "``" } else { "''" })
        }
        '“' => (width, "``"),
        '”' => (width, "''"),
        '‘' => (width, "'"),
        '—' => (width, "--"),
        '–' => (width, "-"),
        '…' => (width, "..."),
        '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' => (width, ""),
        _ => as_written(width + run_length(after, attaches)),
    }
}
