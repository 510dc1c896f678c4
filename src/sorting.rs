//! Stable sorting for lists whose sorting takes little of a run's time. The standard sort is compiled anew for
//! each use, which added up to a tenth of the engine that a browser downloads. This one is compiled once.

use std::cmp::Ordering;

pub trait Sorting<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Each key is computed once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

/// The items in ascending order, each once. Collecting them into a set would compile another sort.
pub fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.order();
    items.dedup();
    items
}

/// The swaps that sort the items: the k-th entry is the place to swap with k.
#[inline(never)]
fn swaps(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..count {
        // An item from an earlier place has been swapped away since.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for (place, source) in
            swaps(self.len(), &mut |a, b| compare(&self[a], &self[b])).into_iter().enumerate()
        {
            self.swap(place, source);
        }
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        for (place, source) in swaps(keys.len(), &mut |a, b| keys[a].cmp(&keys[b])).into_iter().enumerate() {
            self.swap(place, source);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn it_agrees_with_the_standard_sort(items in proptest::collection::vec((0..9u8, any::<u8>()), 0..60)) {
            let (mut standard, mut by_key, mut compared) = (items.clone(), items.clone(), items);
            standard.sort_by_key(|item| item.0);
            by_key.order_by_key(|item| item.0);
            compared.order_by(|a, b| a.0.cmp(&b.0));
            prop_assert!(by_key == standard && compared == standard);
        }
    }
}
