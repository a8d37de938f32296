//! Keeps what is costly to make, up to a size.

use std::hash::Hash;
use std::sync::{PoisonError, RwLock};

use foldhash::HashMap;

const ENTRY_BYTES: usize = 64;

struct Shelves<K, V> {
    recent: HashMap<K, V>,
    recent_bytes: usize,
    /// What was recent until that was full. It goes unless it is used before that is full again.
    older: HashMap<K, V>,
}

pub(crate) struct Cache<K, V> {
    shelves: RwLock<Shelves<K, V>>,
    most_bytes: usize,
    bytes_of: fn(&V) -> usize,
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub(crate) fn new(most_bytes: usize, bytes_of: fn(&V) -> usize) -> Self {
        let shelves = Shelves { recent: HashMap::default(), recent_bytes: 0, older: HashMap::default() };
        Self { shelves: RwLock::new(shelves), most_bytes, bytes_of }
    }

    pub(crate) fn try_get<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        let older = {
            let shelves = self.shelves.read().unwrap_or_else(PoisonError::into_inner);
            if let Some(value) = shelves.recent.get(&key) {
                return Ok(value.clone());
            }
            shelves.older.get(&key).cloned()
        };
        let value = older.map_or_else(make, Ok)?;
        let mut shelves = self.shelves.write().unwrap_or_else(PoisonError::into_inner);
        if shelves.recent_bytes > self.most_bytes / 2 {
            (shelves.older, shelves.recent_bytes) = (std::mem::take(&mut shelves.recent), 0);
        }
        shelves.recent_bytes += (self.bytes_of)(&value) + ENTRY_BYTES;
        shelves.recent.insert(key, value.clone());
        Ok(value)
    }

    pub(crate) fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let Ok(value) = self.try_get(key, || Ok::<_, std::convert::Infallible>(make()));
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_in_use_stays_and_the_rest_goes() {
        let cache = Cache::new(10_000, |_: &u32| 1_000);
        cache.get(0, || 7);
        for key in 1..100 {
            cache.get(key, || key);
            assert_eq!(cache.get(0, || 8), 7);
        }
        assert_eq!(cache.get(1, || 9), 9);
    }
}
