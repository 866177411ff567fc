//! Sorting, and sets and maps that keep their order in a vector.
//!
//! The crate has over a hundred kinds of small ordered collections. As B-trees, each with its own
//! copy of the tree and of a sort, they took a quarter of the time that it takes to compile.
//! Inserting out of order moves the later entries, so what can grow past some ten thousand entries
//! stays a B-tree.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::ops::{Deref, Index};

/// Stable sorts that share one instance of the library's, which is 10 KB of code for each use.
pub(crate) trait Order<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for (a, b) in sorting_swaps(self.len(), &mut |a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys = Vec::from_iter(self.iter().map(key));
        for (a, b) in sorting_swaps(keys.len(), &mut |a, b| keys[a].cmp(&keys[b])) {
            self.swap(a, b);
        }
    }
}

/// The swaps that sort `count` items, which are compared by their indices.
fn sorting_swaps(
    count: usize,
    compare: &mut dyn FnMut(usize, usize) -> Ordering,
) -> Vec<(usize, usize)> {
    let (mut from, mut swaps) = (Vec::from_iter(0..count), Vec::new());
    from.sort_by(|&a, &b| compare(a, b));
    for first in 0..count {
        let mut at = first;
        while from[at] != first && from[at] != at {
            swaps.push((at, from[at]));
            at = std::mem::replace(&mut from[at], at);
        }
        from[at] = at;
    }
    swaps
}

/// A set that reads as a sorted slice.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VecSet<T>(Vec<T>);

/// A map that is sorted by its keys.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VecMap<K, V>(Vec<(K, V)>);

impl<T> VecSet<T> {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn pop_first(&mut self) -> Option<T> {
        (!self.is_empty()).then(|| self.0.remove(0))
    }

    pub fn retain(&mut self, keeps: impl FnMut(&T) -> bool) {
        self.0.retain(keeps);
    }
}

impl<T: Ord> VecSet<T> {
    fn find<Q: Ord + ?Sized>(&self, item: &Q) -> Result<usize, usize>
    where
        T: Borrow<Q>,
    {
        self.0.binary_search_by(|it| it.borrow().cmp(item))
    }

    pub fn contains<Q: Ord + ?Sized>(&self, item: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.find(item).is_ok()
    }

    /// Whether `item` is new.
    pub fn insert(&mut self, item: T) -> bool {
        self.find(&item).map_err(|at| self.0.insert(at, item)).is_err()
    }

    /// Whether `item` was there.
    pub fn remove(&mut self, item: &T) -> bool {
        self.find(item).map(|at| self.0.remove(at)).is_ok()
    }

    pub fn intersection<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a T> + Clone {
        self.iter().filter(|it| other.contains(it))
    }

    pub fn difference<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a T> + Clone {
        self.iter().filter(|it| !other.contains(it))
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.difference(other).next().is_none()
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.intersection(other).next().is_none()
    }
}

impl<K, V> VecMap<K, V> {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> Entries<'_, K, V> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &K> + Clone {
        self.0.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + Clone {
        self.0.iter().map(|(_, value)| value)
    }

    pub fn into_values(self) -> impl Iterator<Item = V> {
        self.0.into_iter().map(|(_, value)| value)
    }
}

pub(crate) type Entries<'a, K, V> =
    std::iter::Map<std::slice::Iter<'a, (K, V)>, fn(&'a (K, V)) -> (&'a K, &'a V)>;

impl<K: Ord, V> VecMap<K, V> {
    fn find<Q: Ord + ?Sized>(&self, key: &Q) -> Result<usize, usize>
    where
        K: Borrow<Q>,
    {
        self.0.binary_search_by(|(it, _)| it.borrow().cmp(key))
    }

    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.find(key).ok().map(|at| &self.0[at].1)
    }

    pub fn contains_key<Q: Ord + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.find(key).is_ok()
    }

    /// Returns what `key` had before.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.find(&key) {
            Ok(at) => return Some(std::mem::replace(&mut self.0[at].1, value)),
            Err(at) => self.0.insert(at, (key, value)),
        }
        None
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        self.find(key).ok().map(|at| self.0.remove(at).1)
    }

    pub fn entry(&mut self, key: K) -> Entry<'_, K, V> {
        Entry { place: self.find(&key), entries: &mut self.0, key }
    }
}

/// The place of a key in a map, which may not have it yet.
pub(crate) struct Entry<'a, K, V> {
    entries: &'a mut Vec<(K, V)>,
    place: Result<usize, usize>,
    key: K,
}

impl<'a, K, V> Entry<'a, K, V> {
    pub fn or_insert_with(self, make: impl FnOnce() -> V) -> &'a mut V {
        let (Ok(at) | Err(at)) = self.place;
        if self.place.is_err() {
            self.entries.insert(at, (self.key, make()));
        }
        &mut self.entries[at].1
    }

    pub fn or_insert(self, value: V) -> &'a mut V {
        self.or_insert_with(|| value)
    }

    pub fn or_default(self) -> &'a mut V
    where
        V: Default,
    {
        self.or_insert_with(V::default)
    }
}

impl<T> Deref for VecSet<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<K: Ord + Borrow<Q>, Q: Ord + ?Sized, V> Index<&Q> for VecMap<K, V> {
    type Output = V;

    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("the map has the key")
    }
}

impl<T: Ord> Extend<T> for VecSet<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        items.into_iter().for_each(|item| _ = self.insert(item));
    }
}

impl<'a, T: Ord + Copy> Extend<&'a T> for VecSet<T> {
    fn extend<I: IntoIterator<Item = &'a T>>(&mut self, items: I) {
        self.extend(items.into_iter().copied());
    }
}

impl<K: Ord, V> Extend<(K, V)> for VecMap<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(key, value)| _ = self.insert(key, value));
    }
}

impl<'a, T> IntoIterator for &'a VecSet<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<'a, K, V> IntoIterator for &'a VecMap<K, V> {
    type Item = (&'a K, &'a V);
    type IntoIter = Entries<'a, K, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

macro_rules! collection {
    ($name:ident<$key:ident $(, $value:ident)?> of $item:ty) => {
        impl<$key $(, $value)?> Default for $name<$key $(, $value)?> {
            fn default() -> Self {
                Self::new()
            }
        }

        impl<$key: Ord $(, $value)?> FromIterator<$item> for $name<$key $(, $value)?> {
            fn from_iter<I: IntoIterator<Item = $item>>(items: I) -> Self {
                let mut all = Self::new();
                all.extend(items);
                all
            }
        }

        impl<$key: Ord $(, $value)?, const N: usize> From<[$item; N]> for $name<$key $(, $value)?> {
            fn from(items: [$item; N]) -> Self {
                Self::from_iter(items)
            }
        }

        impl<$key $(, $value)?> IntoIterator for $name<$key $(, $value)?> {
            type Item = $item;
            type IntoIter = std::vec::IntoIter<$item>;

            fn into_iter(self) -> Self::IntoIter {
                self.0.into_iter()
            }
        }
    };
}

collection!(VecSet<T> of T);
collection!(VecMap < K, V > of(K, V));

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_list_of_five_is_ordered_as_by_a_stable_sort() {
        for number in 0..5_u32.pow(5) {
            let mut ours = [0, 1, 2, 3, 4].map(|at| (number / 5_u32.pow(at) % 5, at));
            let mut expected = ours;
            expected.sort_unstable();
            ours.order_by_key(|it| it.0);
            assert_eq!(ours, expected);
        }
    }

    #[test]
    fn entries_are_sorted_and_the_last_value_of_a_key_stands() {
        assert_eq!(*VecSet::from([3, 1, 3, 2]), [1, 2, 3]);
        let mut map = VecMap::from([(2, 'a'), (1, 'b'), (2, 'c')]);
        assert_eq!((*map.entry(1).or_insert('x'), *map.entry(0).or_insert('y')), ('b', 'y'));
        assert_eq!(String::from_iter(map.into_values()), "ybc");
    }
}
