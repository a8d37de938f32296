//! The ids of this process's latest lists, for callers that cannot pass them on: cards whose host has dropped a result's
//! `_meta`, and a model that orders.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, PoisonError};

/// Between this many and twice as many are remembered.
const KEPT: usize = 50_000;

#[derive(Default)]
pub(crate) struct RecentAnswers {
    hasher: RandomState,
    /// The newer and the older.
    ids: Mutex<[HashMap<u64, Box<str>>; 2]>,
}

impl RecentAnswers {
    fn key(&self, shopper: Option<&str>, gifts: &[&str]) -> u64 {
        self.hasher.hash_one((shopper, gifts))
    }

    pub(crate) fn note(&self, shopper: Option<&str>, gifts: &[&str], id: &str) {
        let mut ids = self.ids.lock().unwrap_or_else(PoisonError::into_inner);
        if ids[0].len() >= KEPT {
            ids[1] = std::mem::take(&mut ids[0]);
        }
        // One gift tells a list only where the shopper is known.
        let lists = gifts.chunks(1).filter(|_| shopper.is_some()).chain([gifts]);
        ids[0].extend(lists.map(|gifts| (self.key(shopper, gifts), id.into())));
    }

    /// Of this shopper's last list that was just these gifts or, for a named shopper, that had this one.
    pub(crate) fn find(&self, shopper: Option<&str>, gifts: &[&str]) -> Option<String> {
        let (ids, key) = (self.ids.lock().unwrap_or_else(PoisonError::into_inner), self.key(shopper, gifts));
        ids.iter().find_map(|ids| ids.get(&key)).map(|id| id.to_string())
    }
}
