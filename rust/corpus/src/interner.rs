//! Numbers words in the order met, and counts them.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use semframe_runtime::simd::prefetch;

use crate::LINE_BREAK;
use crate::tokens::Sink;

/// A short word padded with zeros. No word holds a zero byte, so one that starts with zeros is
/// free to mean something else: an empty slot, or a number that is already known.
type Key = [u8; 16];

const BATCH: usize = 2048;
const LOOKAHEAD: usize = 24;
/// The most that a word costs: its slots while the table doubles, and its entry while it is ranked.
const WORD_BYTES: usize = 300;
/// More would take too long to sort without a look at Ctrl-C.
const MOST_WORDS: usize = 2_000_000;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Slot {
    key: Key,
    count: u64,
    number: u32,
}

/// A word in a form that sorts by code point, and mostly without following a pointer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spelling<'a> {
    start: (u64, u64),
    if_long: Option<&'a [u8]>,
}

impl<'a> Spelling<'a> {
    fn new(key: Key, if_long: Option<&'a [u8]>) -> Self {
        let start = u128::from_be_bytes(key);
        Self { start: ((start >> 64) as u64, start as u64), if_long }
    }

    pub fn append_to(self, bytes: &mut Vec<u8>) {
        let start = u128::from(self.start.0) << 64 | u128::from(self.start.1);
        let short = &start.to_be_bytes()[..16 - start.trailing_zeros() as usize / 8];
        bytes.extend(self.if_long.unwrap_or(short));
    }
}

/// Look-ups wait in a batch so that their slots can be prefetched: the table is far larger than
/// the cache, and a general hash map offers no way to do that.
pub(crate) struct Interner {
    slots: Vec<Slot>,
    long_words: HashMap<Box<[u8]>, (u32, u64)>,
    hasher: RandomState,
    words: usize,
    long_bytes: usize,
    waiting: Vec<Key>,
    places: Vec<usize>,
    numbers: Vec<u32>,
}

impl Interner {
    pub fn new() -> Self {
        Self {
            slots: vec![Slot::default(); 8 * BATCH],
            long_words: HashMap::default(),
            hasher: RandomState::default(),
            words: 0,
            long_bytes: 0,
            waiting: Vec::with_capacity(BATCH),
            places: Vec::new(),
            numbers: Vec::new(),
        }
    }

    /// The numbers of the tokens that were sent here, for the caller to use and clear.
    pub fn numbers(&mut self) -> &mut Vec<u32> {
        self.resolve();
        &mut self.numbers
    }

    pub fn len(&self) -> usize {
        self.words
    }

    pub fn is_full(&self, memory: usize) -> bool {
        self.words > MOST_WORDS || self.words * WORD_BYTES + 3 * self.long_bytes > memory
    }

    /// Counts `word`, which is not empty and holds no zero byte, that many times.
    pub fn add(&mut self, word: &[u8], count: u64) {
        let Some(key) = short_key(word) else {
            self.add_long(word, count);
            return;
        };
        self.make_room();
        let place = self.place(key);
        let slot = Self::probe(&mut self.slots, place, key);
        if slot.count == 0 {
            *slot = Slot { key, count: 0, number: self.words as u32 };
            self.words += 1;
        }
        slot.count += count;
    }

    /// Returns the word's number.
    fn add_long(&mut self, word: &[u8], count: u64) -> u32 {
        if let Some((number, total)) = self.long_words.get_mut(word) {
            *total += count;
            return *number;
        }
        self.long_words.insert(word.into(), (self.words as u32, count));
        self.long_bytes += word.len();
        self.words += 1;
        self.words as u32 - 1
    }

    /// Each word with its number and count, in no order.
    pub fn entries(&self) -> impl Iterator<Item = (Spelling<'_>, u32, u64)> {
        let short = self.slots.iter().filter(|slot| slot.count > 0);
        let short = short.map(|slot| (Spelling::new(slot.key, None), slot.number, slot.count));
        short.chain(self.long_words.iter().map(|(word, &(number, count))| {
            let start = *word.first_chunk().expect("a long word fills a key");
            (Spelling::new(start, Some(word)), number, count)
        }))
    }

    #[inline(always)]
    fn place(&self, key: Key) -> usize {
        // The top bits keep slots in order as the table doubles, so growing writes in sequence.
        let hash = self.hasher.hash_one(u128::from_le_bytes(key));
        (hash >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    /// The slot from `place` on that holds `key`, or the first empty one.
    #[inline(always)]
    fn probe(slots: &mut [Slot], mut place: usize, key: Key) -> &mut Slot {
        while slots[place].key != key && slots[place].count != 0 {
            place = (place + 1) & (slots.len() - 1);
        }
        &mut slots[place]
    }

    fn make_room(&mut self) {
        if (self.words + BATCH) * 2 <= self.slots.len() {
            return;
        }
        let doubled = vec![Slot::default(); self.slots.len() * 2];
        for slot in std::mem::replace(&mut self.slots, doubled) {
            if slot.count > 0 {
                let place = self.place(slot.key);
                *Self::probe(&mut self.slots, place, slot.key) = slot;
            }
        }
    }

    #[inline(never)]
    fn resolve(&mut self) {
        self.make_room();
        let mut places = std::mem::take(&mut self.places);
        places.clear();
        places.extend(self.waiting.iter().map(|&key| self.place(key)));
        places.extend([0; LOOKAHEAD]);
        let (slots, words) = (&mut self.slots[..], &mut self.words);
        let keys = self.waiting.iter().zip(&places).zip(&places[LOOKAHEAD..]);
        self.numbers.extend(keys.map(|((&key, &place), &ahead)| {
            prefetch(&slots[ahead]);
            if key[0] == 0 {
                return (u128::from_le_bytes(key) >> 64) as u32;
            }
            let slot = Self::probe(slots, place, key);
            if slot.count == 0 {
                *slot = Slot { key, count: 0, number: *words as u32 };
                *words += 1;
            }
            slot.count += 1;
            slot.number
        }));
        self.places = places;
        self.waiting.clear();
    }

    fn known(&mut self, number: u32) {
        self.short((u128::from(number) << 64).to_le_bytes());
    }
}

impl Sink for Interner {
    #[inline(always)]
    fn short(&mut self, token: Key) {
        self.waiting.push(token);
        if self.waiting.len() == BATCH {
            self.resolve();
        }
    }

    fn token(&mut self, token: &[u8]) {
        if let Some(key) = short_key(token) {
            return self.short(key);
        }
        let number = self.add_long(token, 1);
        self.known(number);
    }

    fn line_break(&mut self) {
        self.known(LINE_BREAK);
    }
}

fn short_key(word: &[u8]) -> Option<Key> {
    let mut key = Key::default();
    key.get_mut(..word.len())?.copy_from_slice(word);
    Some(key)
}
