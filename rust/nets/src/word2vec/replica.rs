//! A thread's own copies of the most frequent words' rows.
//!
//! A row that two cores keep writing travels between their caches at every step, which can make
//! two threads no faster than one. A copy stays at home, and its changes are added to the shared
//! row after a few uses.

use fearless_simd::Simd;

use super::shared::{Row, SharedMatrix};

/// The other threads together use a row about this often before one sees their changes. Steps
/// taken blind add up and overshoot: at 128, sixteen threads solved half as many analogies.
const BLIND_USES: usize = 32;
/// With fewer uses between exchanges than this, a copy saves nothing.
const LEAST_USES: usize = 4;
const COPIED_VALUES: usize = 1_200_000;

/// The memory behind a [`Replica`].
pub(super) struct Copies {
    own: SharedMatrix,
    /// Each row as it was at the last exchange.
    seen: SharedMatrix,
    rows: usize,
    uses: u8,
}

impl Copies {
    pub fn new(words: usize, dimensions: usize, threads: usize) -> Option<Self> {
        let uses = BLIND_USES.checked_div(threads - 1).unwrap_or(0);
        let rows = if uses >= LEAST_USES { words.min(COPIED_VALUES / dimensions) } else { 0 };
        let (own, seen) =
            (SharedMatrix::zeros(rows, dimensions)?, SharedMatrix::zeros(rows, dimensions)?);
        Some(Self { own, seen, rows, uses: uses as u8 })
    }
}

pub(super) struct Replica<'a> {
    shared: &'a SharedMatrix,
    copies: &'a Copies,
    uses_left: Vec<u8>,
}

impl<'a> Replica<'a> {
    /// Call [`Self::exchange_all`] before training, and again after.
    pub fn new(shared: &'a SharedMatrix, copies: &'a Copies) -> Self {
        Self { shared, copies, uses_left: vec![0; copies.rows] }
    }

    #[inline(always)]
    pub fn row(&self, word: u32) -> Row<'a> {
        if (word as usize) < self.copies.rows { &self.copies.own } else { self.shared }.row(word)
    }

    #[inline(always)]
    pub fn note_use<S: Simd>(&mut self, simd: S, word: u32) {
        match self.uses_left.get_mut(word as usize) {
            Some(0) => self.exchange(simd, word),
            Some(left) => *left -= 1,
            None => {}
        }
    }

    #[inline(always)]
    pub fn exchange_all<S: Simd>(&mut self, simd: S) {
        for word in 0..self.copies.rows as u32 {
            self.exchange(simd, word);
        }
    }

    #[inline(always)]
    fn exchange<S: Simd>(&mut self, simd: S, word: u32) {
        let copies = self.copies.own.row(word).iter().zip(self.copies.seen.row(word));
        for (shared, (own, seen)) in self.shared.row(word).iter().zip(copies) {
            let joint = shared.load(simd) + (own.load(simd) - seen.load(simd));
            shared.store(joint);
            own.store(joint);
            seen.store(joint);
        }
        self.uses_left[word as usize] = self.copies.uses;
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;

    #[test]
    fn each_thread_s_changes_reach_the_shared_row_once() {
        let shared = SharedMatrix::zeros(1, 3).unwrap();
        shared.fill_row(0, || 1.0);
        let copies = [(); 2].map(|()| Copies::new(1, 3, 2).unwrap());
        let [mut first, mut second] = copies.each_ref().map(|own| Replica::new(&shared, own));
        dispatch!(semframe_runtime::simd::level(), simd => {
            first.exchange_all(simd);
            second.exchange_all(simd);
            copies[0].own.fill_row(0, || 3.0);
            copies[1].own.fill_row(0, || 11.0);
            (0..=BLIND_USES).for_each(|_| first.note_use(simd, 0));
            second.exchange_all(simd);
            first.exchange_all(simd);
        });
        for matrix in [&shared, &copies[0].own, &copies[1].own] {
            assert_eq!(Vec::from_iter(matrix.values(0)), [13.0; 3]);
        }
    }
}
