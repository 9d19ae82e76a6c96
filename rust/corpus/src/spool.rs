use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::{Level, dispatch, prelude::*, u16x32};
use semframe_runtime::{Error, Result};

/// Stands for a number that needs more than two bytes, and is stored after the others.
const WIDE: u16 = u16::MAX;

/// Word numbers in a temporary file that has no name, so that not even a kill leaves it behind.
pub(crate) struct Spool {
    file: Mutex<File>,
    folder: PathBuf,
    length: u64,
}

/// Where some numbers went.
#[derive(Clone, Copy)]
pub(crate) struct Stored {
    offset: u64,
    pub count: usize,
    wide_count: usize,
}

impl Spool {
    pub fn new(folder: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).map_err(failure(folder))?;
        Ok(Self { file: Mutex::new(file), folder: folder.into(), length: 0 })
    }

    /// All writing comes before any reading.
    pub fn append(&mut self, numbers: &[u32]) -> Result<Stored> {
        let narrow: Vec<u16> =
            numbers.iter().map(|&number| number.min(WIDE.into()) as u16).collect();
        let wide: Vec<u32> = wide_places(&narrow).map(|place| numbers[place]).collect();
        let stored = Stored { offset: self.length, count: narrow.len(), wide_count: wide.len() };
        for bytes in [cast_slice(&narrow), cast_slice(&wide)] {
            self.file.get_mut().unwrap().write_all(bytes).map_err(failure(&self.folder))?;
            self.length += bytes.len() as u64;
        }
        Ok(stored)
    }

    /// Appends `table[number]` for each stored number. Any past the table get its last item.
    pub fn read(&self, stored: Stored, table: &[u32], output: &mut Vec<u32>) -> Result<()> {
        let (mut narrow, mut wide) = (vec![0_u16; stored.count], vec![0_u32; stored.wide_count]);
        let mut file = self.file.lock().unwrap();
        file.seek(SeekFrom::Start(stored.offset))
            .and_then(|_| file.read_exact(cast_slice_mut(&mut narrow)))
            .and_then(|()| file.read_exact(cast_slice_mut(&mut wide)))
            .map_err(failure(&self.folder))?;
        drop(file);

        let (start, last) = (output.len(), table.len() - 1);
        output.extend(narrow.iter().map(|&number| table[last.min(number.into())]));
        wide.iter_mut().for_each(|number| *number = table[last.min(*number as usize)]);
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

fn failure(folder: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| {
        let name = format!("temporary file in {} (set TMPDIR to move it)", folder.display());
        Error::File { name, cause }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_any_size_come_back() {
        let numbers: Vec<u32> =
            (0..200).map(|index| 65_500 + index * 7 % 100).chain([0, u32::MAX]).collect();
        let mut spool = Spool::new(&std::env::temp_dir()).unwrap();
        spool.append(&[1, 70_000]).unwrap();
        let (stored, mut output) = (spool.append(&numbers).unwrap(), Vec::new());
        spool.read(stored, &Vec::from_iter((0..80_000).chain([u32::MAX])), &mut output).unwrap();
        assert_eq!(output, numbers);
    }
}
