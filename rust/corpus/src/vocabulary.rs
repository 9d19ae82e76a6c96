//! Joining interners into one vocabulary, in an order that does not depend on who read what: the
//! most frequent word first, and ties in code point order. A word's place in it is its rank.

use std::cmp::Reverse;
use std::collections::binary_heap::PeekMut;
use std::collections::{BTreeMap, BinaryHeap};

use rayon::prelude::*;
use semframe_runtime::{Progress, Result, require};

use crate::Resources;
use crate::interner::Interner;
use crate::scratch::{Filler, Lines, Scratch, Stored};

pub(crate) const BUFFER_BYTES: usize = 1 << 16;
const COUNT_BYTES: usize = size_of::<u64>();

pub(crate) struct Vocabulary {
    /// Each is followed by a line feed.
    pub words: Stored<u8>,
    pub frequencies: Stored<u64>,
    pub tokens: u64,
}

/// Also returns, for each interner, the rank of each of its numbers.
pub(crate) fn rank(
    interners: &[Interner],
    resources: &Resources,
    progress: &Progress,
) -> Result<(Vocabulary, Vec<Vec<u32>>)> {
    let total = interners.iter().map(Interner::len).sum();
    check_size(total)?;
    let mut entries = Vec::with_capacity(total);
    for (owner, interner) in interners.iter().enumerate() {
        progress.check()?;
        let own = interner.entries();
        entries.extend(own.map(|(word, number, count)| (word, owner as u32, number, count)));
    }
    entries.par_sort_unstable_by_key(|entry| entry.0);
    progress.check()?;
    let mut groups: Vec<_> = entries
        .chunk_by(|a, b| a.0 == b.0)
        .map(|same| (Reverse(same.iter().map(|entry| entry.3).sum::<u64>()), same))
        .collect();
    groups.par_sort_by_key(|word| word.0);

    let mut ranks: Vec<_> = interners.iter().map(|interner| vec![0; interner.len()]).collect();
    let (mut words, mut frequencies) = (Vec::new(), Vec::with_capacity(groups.len()));
    for (rank, (Reverse(frequency), same)) in groups.into_iter().enumerate() {
        progress.check()?;
        same[0].0.append_to(&mut words);
        words.push(b'\n');
        frequencies.push(frequency);
        for &(_, owner, number, _) in same {
            ranks[owner as usize][number as usize] = rank as u32;
        }
    }
    let (scratch, tokens) = (Scratch::new(&resources.folder)?, frequencies.iter().sum());
    let (words, frequencies) = (scratch.store(&words)?, scratch.store(&frequencies)?);
    Ok((Vocabulary { words, frequencies, tokens }, ranks))
}

/// What an interner held when it was full, on disk in code point order.
pub(crate) struct Segment {
    /// For each word, its count and then a line with the word.
    records: Stored<u8>,
    numbers: Stored<u32>,
    /// Written by [`merge`].
    ranks: Stored<u32>,
}

impl Segment {
    pub fn new(interner: Interner, scratch: &Scratch) -> Result<Self> {
        let mut entries = Vec::with_capacity(interner.len());
        entries.extend(interner.entries());
        entries.sort_unstable_by_key(|entry| entry.0);
        let mut records = Vec::new();
        for &(word, _, count) in &entries {
            records.extend(count.to_ne_bytes());
            word.append_to(&mut records);
            records.push(b'\n');
        }
        Ok(Self {
            records: scratch.store(&records)?,
            numbers: scratch.store(&Vec::from_iter(entries.iter().map(|entry| entry.1)))?,
            ranks: scratch.reserve(entries.len()),
        })
    }

    /// The rank of each of the interner's numbers.
    pub fn ranks(&self) -> Result<Vec<u32>> {
        let mut ranks = vec![0; self.numbers.len()];
        for (number, rank) in self.numbers.load()?.into_iter().zip(self.ranks.load()?) {
            ranks[number as usize] = rank;
        }
        Ok(ranks)
    }
}

/// As [`rank`], for a vocabulary of any size.
///
/// Merging gives the words in code point order, which is how those of one frequency are ranked.
/// So a first pass measures each frequency's share of the result, and a second deals the words out.
pub(crate) fn merge(
    segments: &[&Segment],
    resources: &Resources,
    progress: &Progress,
) -> Result<Vocabulary> {
    let buffer_for = |users: usize| (resources.memory / 8 / users.max(1)).clamp(256, BUFFER_BYTES);
    let buffer = buffer_for(segments.len());
    let mut sizes = BTreeMap::<_, (usize, usize)>::new();
    each_word(segments, buffer, progress, |word, frequency, _| {
        let (count, bytes) = sizes.entry(Reverse(frequency)).or_default();
        (*count, *bytes) = (*count + 1, *bytes + word.len() + 1);
        Ok(())
    })?;

    let (count, bytes) = sizes.values().fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
    check_size(count)?;
    let scratch = Scratch::new(&resources.folder)?;
    let (words, frequencies) = (scratch.reserve(bytes), scratch.reserve(count));
    let mut frequency_filler = Filler::new(frequencies.clone(), BUFFER_BYTES);
    let (mut shares, mut rank, mut start) = (BTreeMap::new(), 0, 0);
    for (&Reverse(frequency), &(count, bytes)) in &sizes {
        (0..count).try_for_each(|_| frequency_filler.push(&[frequency]))?;
        let filler = Filler::new(words.slice(start..start + bytes), buffer_for(sizes.len()));
        shares.insert(frequency, (rank, filler));
        (rank, start) = (rank + count as u32, start + bytes);
    }

    let mut ranks: Vec<_> =
        segments.iter().map(|segment| Filler::new(segment.ranks.clone(), buffer)).collect();
    each_word(segments, buffer, progress, |word, frequency, owners| {
        let (rank, filler) = shares.get_mut(&frequency).expect("the first pass met it");
        owners.iter().try_for_each(|&owner| ranks[owner].push(&[*rank]))?;
        *rank += 1;
        filler.push(word)?;
        filler.push(b"\n")
    })?;
    let tokens = sizes.iter().map(|(frequency, size)| frequency.0 * size.0 as u64).sum();
    Ok(Vocabulary { words, frequencies, tokens })
}

/// Visits each word in code point order, with its frequency and the segments that hold it.
fn each_word(
    segments: &[&Segment],
    buffer_bytes: usize,
    progress: &Progress,
    mut visit: impl FnMut(&[u8], u64, &[usize]) -> Result<()>,
) -> Result<()> {
    let mut readers: Vec<_> =
        segments.iter().map(|own| Lines::new(own.records.clone(), buffer_bytes)).collect();
    // Each segment's next word, after its first bytes as a number, which compare faster.
    let mut heads: BinaryHeap<_> =
        (0..segments.len()).map(|owner| Reverse((0, Vec::new(), owner, 0))).collect();
    let (mut word, mut frequency, mut owners) = (Vec::new(), 0, Vec::new());
    while let Some(mut head) = heads.peek_mut() {
        let Reverse((start, own_word, owner, count)) = &mut *head;
        if *own_word != word {
            progress.check()?;
            if !word.is_empty() {
                visit(&word, frequency, &owners)?;
            }
            std::mem::swap(&mut word, own_word);
            frequency = 0;
            owners.clear();
        }
        frequency += *count;
        owners.push(*owner);
        match readers[*owner].next(COUNT_BYTES)?.and_then(<[u8]>::split_first_chunk) {
            Some((next_count, next_word)) => {
                let padded = next_word.iter().chain(&[0; 8]).take(8);
                *start = padded.fold(0, |start, &byte| start << 8 | u64::from(byte));
                *count = u64::from_ne_bytes(*next_count);
                next_word.clone_into(own_word);
            }
            None => drop(PeekMut::pop(head)),
        }
    }
    if word.is_empty() { Ok(()) } else { visit(&word, frequency, &owners) }
}

fn check_size(words: usize) -> Result<()> {
    require(words < i32::MAX as usize, "the corpus has more than two billion distinct words")
}
