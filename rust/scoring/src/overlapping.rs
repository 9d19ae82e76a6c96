use std::collections::BTreeMap;

use semframe_runtime::{CsrView, Progress, Result, require};

use crate::Scores;

/// The extended B-cubed of Amigó et al. (2009). Each row's columns are an item's clusters, sorted.
///
/// Items with the same clusters on both sides are scored once, and only pairs that share a cluster
/// are visited. An item in no cluster scores zero.
pub fn bcubed_overlapping(
    gold: CsrView<bool>,
    predicted: CsrView<bool>,
    progress: &Progress,
) -> Result<Scores> {
    let items = gold.height();
    require(
        items > 0 && predicted.height() == items,
        "B-cubed needs gold and predicted labels for each item",
    )?;
    let mut kinds = BTreeMap::new();
    for item in 0..items {
        *kinds.entry([predicted.row(item).0, gold.row(item).0]).or_insert(0.0) += 1.0;
    }
    let kinds = Vec::from_iter(kinds);
    let mean =
        |side, clusters| total(&kinds, side, clusters, progress).map(|total| total / items as f64);
    Ok(Scores { precision: mean(0, predicted.width())?, recall: mean(1, gold.width())? })
}

/// The sum over items of the mean, over those that share `n` of its clusters on this side and `m`
/// on the other, of `min(n, m) / n`.
fn total(
    kinds: &[([&[i32]; 2], f64)],
    side: usize,
    clusters: usize,
    progress: &Progress,
) -> Result<f64> {
    let mut members = vec![Vec::new(); clusters];
    for (kind, (sets, _)) in kinds.iter().enumerate() {
        sets[side].iter().for_each(|&cluster| members[cluster as usize].push(kind));
    }
    let (mut shared, mut total) = (vec![0_usize; kinds.len()], 0.0);
    for (sets, count) in kinds {
        let neighbours = || sets[side].iter().flat_map(|&cluster| &members[cluster as usize]);
        neighbours().for_each(|&kind| shared[kind] += 1);
        let (mut sum, mut weight) = (0.0, 0.0);
        for &kind in neighbours() {
            let (here, (others, count)) = (std::mem::take(&mut shared[kind]), kinds[kind]);
            if here > 0 {
                let there = sets[1 - side]
                    .iter()
                    .filter(|cluster| others[1 - side].binary_search(cluster).is_ok());
                sum += count * there.take(here).count() as f64 / here as f64;
                weight += count;
            }
        }
        total += count * sum / f64::max(weight, 1.0);
        progress.check()?;
    }
    Ok(total)
}
