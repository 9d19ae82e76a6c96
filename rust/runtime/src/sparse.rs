use std::ops::Range;

use crate::{Result, require};

/// A matrix in compressed sparse rows, with SciPy's types so that it changes hands uncopied.
#[derive(Debug, PartialEq)]
pub struct Csr<T> {
    pub starts: Vec<i64>,
    pub columns: Vec<i32>,
    pub values: Vec<T>,
}

/// A borrowed [`Csr`] whose structure has been checked.
#[derive(Clone, Copy)]
pub struct CsrView<'a, T> {
    starts: &'a [i64],
    columns: &'a [i32],
    values: &'a [T],
    width: usize,
}

impl<'a, T> CsrView<'a, T> {
    pub fn new(
        starts: &'a [i64],
        columns: &'a [i32],
        values: &'a [T],
        width: usize,
    ) -> Result<Self> {
        let widest = columns.iter().map(|&column| column as u32).max();
        require(
            starts.first() == Some(&0)
                && starts.is_sorted()
                && starts.last() == Some(&(columns.len() as i64))
                && columns.len() == values.len()
                && widest.is_none_or(|column| (column as usize) < width),
            "the sparse matrix is damaged: its indices do not fit its shape",
        )?;
        Ok(Self { starts, columns, values, width })
    }

    /// Whether each row's columns ascend, with none twice.
    pub fn has_sorted_rows(&self) -> bool {
        (0..self.height()).all(|row| {
            let columns = self.row(row).0;
            // Without an early exit, the compiler uses SIMD.
            columns.iter().zip(columns.iter().skip(1)).fold(true, |all, (a, b)| all & (a < b))
        })
    }

    pub fn height(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// The columns and values of consecutive rows.
    #[inline]
    pub fn rows(&self, rows: Range<usize>) -> (&'a [i32], &'a [T]) {
        let span = self.starts[rows.start] as usize..self.starts[rows.end] as usize;
        (&self.columns[span.clone()], &self.values[span])
    }

    #[inline]
    pub fn row(&self, row: usize) -> (&'a [i32], &'a [T]) {
        self.rows(row..row + 1)
    }
}
