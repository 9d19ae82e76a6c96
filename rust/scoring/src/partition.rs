use std::borrow::Cow;

use fearless_simd::dispatch;
use foldhash::HashMap;
use semframe_runtime::simd::{self, prefetch};
use semframe_runtime::{Result, require};

use crate::Scores;

/// For one label an item, in linear time. Items past the end of `predicted` score zero.
///
/// Each of the `n` items that gold cluster `g` shares with predicted cluster `p` has precision
/// `n / |p|` and recall `n / |g|`.
pub fn bcubed(gold: &[i64], predicted: &[i64]) -> Result<Scores> {
    require(
        (1..u32::MAX as usize).contains(&gold.len()) && predicted.len() <= gold.len(),
        "B-cubed needs from one to four billion items, and a gold label for each",
    )?;
    let (gold, predicted) = (Labels::of(gold), Labels::of(predicted));
    let is_small = gold.count.saturating_mul(predicted.count) <= gold.values.len();
    let (precision, recall) =
        if is_small { by_table(&gold, &predicted) } else { by_sorting(&gold, &predicted) };
    let items = gold.values.len() as f64;
    Ok(Scores { precision: precision / items, recall: recall / items })
}

/// The sums of precision and recall, from a table of all overlaps.
fn by_table(gold: &Labels, predicted: &Labels) -> (f64, f64) {
    // The last column is for the items without a prediction.
    let width = predicted.count + 1;
    let mut table = vec![0_u32; gold.count * width];
    let mut rows = gold.numbers();
    for (column, row) in predicted.numbers().zip(&mut rows) {
        table[row * width + column] += 1;
    }
    rows.for_each(|row| table[row * width + width - 1] += 1);

    let (mut sizes, mut sums) = (vec![0; width], (0.0, 0.0));
    for row in table.chunks(width) {
        sizes.iter_mut().zip(row).for_each(|(size, shared)| *size += shared);
    }
    for row in table.chunks(width) {
        let own_size = row.iter().sum();
        for (&shared, &size) in row[..width - 1].iter().zip(&sizes) {
            add_overlap(&mut sums, shared, size, own_size);
        }
    }
    sums
}

/// The same for many clusters: after a counting sort, one row of the table serves for all.
fn by_sorting(gold: &Labels, predicted: &Labels) -> (f64, f64) {
    let mut own_sizes = vec![0_u32; gold.count];
    gold.numbers().for_each(|row| own_sizes[row] += 1);
    let mut ends = vec![0; gold.count];
    for row in 1..gold.count {
        ends[row] = ends[row - 1] + own_sizes[row - 1];
    }
    let mut sorted = vec![0_u32; gold.values.len()];
    for (row, column) in gold.numbers().zip(predicted.numbers()) {
        sorted[ends[row] as usize] = column as u32;
        ends[row] += 1;
    }

    // A predicted cluster's overlap and its size lie side by side, in one cache line.
    let mut columns = vec![(0_u32, 0_u32); predicted.count];
    predicted.numbers().for_each(|column| columns[column].1 += 1);
    let (mut start, mut sums) = (0, (0.0, 0.0));
    for (end, own_size) in ends.into_iter().zip(own_sizes) {
        for place in start..end as usize {
            prefetch(&columns[sorted[(place + 16).min(sorted.len() - 1)] as usize]);
            columns[sorted[place] as usize].0 += 1;
        }
        for &column in &sorted[start..end as usize] {
            let (shared, size) = &mut columns[column as usize];
            add_overlap(&mut sums, std::mem::take(shared), *size, own_size);
        }
        start += own_size as usize;
    }
    sums
}

#[inline(always)]
fn add_overlap(sums: &mut (f64, f64), shared: u32, predicted_size: u32, gold_size: u32) {
    let square = f64::from(shared).powi(2);
    sums.0 += square / f64::from(predicted_size.max(1));
    sums.1 += square / f64::from(gold_size.max(1));
}

/// Labels that lie within `count` of `least`. Ones that are far apart get renumbered.
struct Labels<'a> {
    values: Cow<'a, [i64]>,
    least: i64,
    count: usize,
}

impl<'a> Labels<'a> {
    fn of(labels: &'a [i64]) -> Self {
        let widen = |(least, most): (i64, i64), &label: &i64| (least.min(label), most.max(label));
        let (least, most) =
            dispatch!(simd::level(), _ => labels.iter().fold((i64::MAX, i64::MIN), widen));
        if most.abs_diff(least) < labels.len() as u64 {
            return Self { values: labels.into(), least, count: (most - least) as usize + 1 };
        }
        let mut known = HashMap::default();
        let number = |&label: &i64| {
            let next = known.len() as i64;
            *known.entry(label).or_insert(next)
        };
        Self { values: labels.iter().map(number).collect(), least: 0, count: known.len() }
    }

    fn numbers(&self) -> impl Iterator<Item = usize> {
        self.values.iter().map(|label| (label - self.least) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_labels_and_missing_items_score_by_the_definition() {
        let scores = bcubed(&[i64::MIN, i64::MIN, i64::MAX, i64::MAX], &[5, 5, 5]).unwrap();
        assert!((scores.precision - 5.0 / 12.0).abs() < 1e-12);
        assert_eq!(scores.recall, 2.5 / 4.0);
    }
}
