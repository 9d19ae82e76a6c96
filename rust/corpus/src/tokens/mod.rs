//! From text to tokens.

mod letters;
mod scan;
mod spelling;
mod treebank;

use std::ops::Range;

pub(crate) use scan::{PADDING, Sink, scan};

/// How text is split, and how its tokens are spelled. They are always in NFC.
#[derive(Clone, Copy, Debug)]
pub struct Tokenizer {
    /// Split off punctuation and clitics as FrameNet does, and not at white space alone.
    pub treebank: bool,
    pub lowercase: bool,
}

impl Tokenizer {
    /// Calls `emit` with each token's bytes in `text` and its spelling, built in `scratch`.
    pub fn tokenize(
        self,
        text: &str,
        scratch: &mut String,
        mut emit: impl FnMut(Range<usize>, &str),
    ) {
        for piece in text.split(is_separator).filter(|piece| !piece.is_empty()) {
            let offset = piece.as_ptr().addr() - text.as_ptr().addr();
            let mut spell = |span: Range<usize>, written: &str| {
                let spelled = spelling::spell(self, written, scratch);
                if !spelled.is_empty() {
                    emit(offset + span.start..offset + span.end, spelled);
                }
            };
            if self.treebank {
                treebank::split(piece, spell);
            } else {
                spell(0..piece.len(), piece);
            }
        }
    }

    /// Each token's spelling, and where it starts and ends in characters.
    pub fn tokens(self, text: &str) -> Vec<(String, (usize, usize))> {
        let (mut tokens, mut byte, mut character) = (Vec::new(), 0, 0);
        let mut reach = |next: usize| {
            character += text[std::mem::replace(&mut byte, next)..next].chars().count();
            character
        };
        self.tokenize(text, &mut String::new(), |span, token| {
            tokens.push((token.to_owned(), (reach(span.start), reach(span.end))));
        });
        tokens
    }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == '\0'
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(text: &str) -> String {
        let tokens = Tokenizer { treebank: true, lowercase: true }.tokens(text);
        tokens.into_iter().map(|token| token.0).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn splits_as_framenet_does_and_leaves_its_own_output_alone() {
        for (raw, expected) in [
            ("I don't like Mary's car.", "i do n't like mary 's car ."),
            ("We CAN’T, won’t and cannot", "we ca n't , wo n't and can not"),
            ("shouldn't've", "should n't 've"),
            ("\"Go,\" he said (\"now\").", "`` go , '' he said ( `` now '' ) ."),
            ("“Go”—now…", "`` go '' -- now ..."),
            ("Mr. J. Smith of the U.S.'s AT&T", "mr. j. smith of the u.s. 's at&t"),
            ("$1,000.50, 12% at 10:30 on 9/11.", "$ 1,000.50 , 12 % at 10:30 on 9/11 ."),
            ("the workers' well-known o'clock", "the workers ' well-known o'clock"),
            ("red,green and/or--blue...", "red , green and / or -- blue ..."),
            ("World War I.", "world war i ."),
            ("CAFE\u{301}. co\u{ad}operate\u{200b}now", "café . cooperate now"),
        ] {
            assert_eq!(tokens(raw), expected);
            assert_eq!(tokens(expected), expected);
        }
    }
}
