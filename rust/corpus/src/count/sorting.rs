use std::ops::Range;

pub(super) const DIGIT_BITS: u32 = 11;

/// A stable sort by those `bits` of `key`. The result lies in `items` or in `spare`.
pub(super) fn radix_sort<'a, T: Copy + Default>(
    mut items: &'a mut [T],
    spare: &'a mut Vec<T>,
    bits: Range<u32>,
    key: impl Fn(T) -> u64,
) -> &'a [T] {
    if items.len() < 512 {
        items.sort_by_key(|&item| key(item) >> bits.start);
        return items;
    }
    spare.resize(items.len(), T::default());
    let mut sorted = &mut spare[..];
    for shift in bits.step_by(DIGIT_BITS as usize) {
        let digit = |item: T| (key(item) >> shift) as usize % (1 << DIGIT_BITS);
        let mut starts = [0_usize; 1 << DIGIT_BITS];
        items.iter().for_each(|&item| starts[digit(item)] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += std::mem::replace(start, total);
        }
        for &item in items.iter() {
            let start = &mut starts[digit(item)];
            sorted[*start] = item;
            *start += 1;
        }
        std::mem::swap(&mut items, &mut sorted);
    }
    items
}
