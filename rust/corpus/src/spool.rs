//! Word numbers on disk, most of them in two bytes.

use fearless_simd::{Level, dispatch, prelude::*, u16x32};
use semframe_runtime::Result;

use crate::scratch::{Scratch, Stored};

/// Stands for a number that needs more than two bytes, and is stored after the others.
const WIDE: u16 = u16::MAX;

pub(crate) struct Spooled {
    narrow: Stored<u16>,
    wide: Stored<u32>,
}

impl Spooled {
    pub fn new(scratch: &Scratch, numbers: &[u32]) -> Result<Self> {
        let narrow: Vec<u16> =
            numbers.iter().map(|&number| number.min(WIDE.into()) as u16).collect();
        let wide: Vec<u32> = wide_places(&narrow).map(|place| numbers[place]).collect();
        Ok(Self { narrow: scratch.store(&narrow)?, wide: scratch.store(&wide)? })
    }

    pub fn len(&self) -> usize {
        self.narrow.len()
    }

    /// Appends `table[number]` for each number. Any past the table get its last item.
    pub fn look_up(&self, table: &[u32], output: &mut Vec<u32>) -> Result<()> {
        let last = table.len() - 1;
        self.read(|number| table[last.min(number as usize)], output)
    }

    /// Appends `code(number)` for each number. `code` may also be asked about `u16::MAX`.
    pub fn read(&self, code: impl Fn(u32) -> u32, output: &mut Vec<u32>) -> Result<()> {
        let (narrow, mut wide, start) = (self.narrow.load()?, self.wide.load()?, output.len());
        output.extend(narrow.iter().map(|&number| code(number.into())));
        wide.iter_mut().for_each(|number| *number = code(*number));
        for (place, code) in wide_places(&narrow).zip(wide) {
            output[start + place] = code;
        }
        Ok(())
    }
}

/// Goes by bit masks, since a branch for each number could not be predicted.
fn wide_places(narrow: &[u16]) -> impl Iterator<Item = usize> {
    narrow.chunks(64).enumerate().flat_map(|(index, numbers)| {
        let mut padded = [0; 64];
        padded[..numbers.len()].copy_from_slice(numbers);
        let mut bits = dispatch!(Level::baseline(), simd => {
            let [low, high] = [&padded[..32], &padded[32..]].map(|half| u16x32::from_slice(simd, half));
            low.simd_eq(WIDE).to_bitmask() | high.simd_eq(WIDE).to_bitmask() << 32
        });
        std::iter::from_fn(move || {
            let place = (bits != 0).then(|| 64 * index + bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            place
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_any_size_come_back() {
        let numbers: Vec<u32> =
            (0..200).map(|index| 65_500 + index * 7 % 100).chain([0, u32::MAX]).collect();
        let scratch = Scratch::new(&std::env::temp_dir()).unwrap();
        Spooled::new(&scratch, &[1, 70_000]).unwrap();
        let (spooled, mut output) = (Spooled::new(&scratch, &numbers).unwrap(), Vec::new());
        spooled.look_up(&Vec::from_iter((0..80_000).chain([u32::MAX])), &mut output).unwrap();
        assert_eq!(output, numbers);
    }
}
