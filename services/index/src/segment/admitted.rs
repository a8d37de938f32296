//! The sets of documents whose facts the rules admit. Recipients differ little, so each is made from the nearest.

use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock};

use super::columns::Columns;
use crate::bits;

const WEIGHED: usize = 4;
const KEPT: usize = 64;

struct Set {
    /// Of its facts.
    hash: u128,
    facts: Vec<u64>,
    documents: Arc<Vec<u64>>,
}

pub(crate) struct Admitted {
    /// For each of the facts, its documents' places in any order by profile, and how many those are.
    places: Vec<(Vec<Range<u32>>, u32)>,
    /// The facts that some document has.
    present: Vec<u64>,
    sets: RwLock<Vec<Set>>,
    words: usize,
}

fn differing<'a>(one: &'a [u64], other: &'a [u64]) -> impl Iterator<Item = usize> + 'a {
    let words = (0..).step_by(64).zip(one.iter().zip(other));
    words.flat_map(|(first, (one, other))| bits::ones(one ^ other).map(move |bit| first + bit as usize))
}

impl Admitted {
    pub(super) fn new(columns: &Columns, facts: usize) -> Self {
        let (mut sizes, mut places, mut start) = (vec![0; columns.cells.len()], vec![(Vec::new(), 0); facts], 0);
        columns.document_profiles.iter().for_each(|own| sizes[columns.profile_cells[*own as usize] as usize] += 1);
        for (cell, size) in columns.cells.iter().zip(sizes) {
            let (ranges, count) = &mut places[cell.facts as usize];
            ranges.push(start..start + size);
            (*count, start) = (*count + size, start + size);
        }
        let (present, words) = (bits::of(&places, |(_, count)| *count > 0), columns.prices.len().div_ceil(64));
        Self { places, present, sets: RwLock::default(), words }
    }

    /// The documents that have any of some facts. `None` if all do.
    pub(crate) fn documents(&self, facts: &[u64], by_profile: &[u32]) -> Option<Arc<Vec<u64>>> {
        let facts: Vec<u64> = facts.iter().zip(&self.present).map(|(own, present)| own & present).collect();
        let sets = (facts != self.present).then(|| self.sets.read().unwrap_or_else(PoisonError::into_inner))?;
        let hash = xxhash_rust::xxh3::xxh3_128(bytemuck::cast_slice(&facts));
        if let Some(same) = sets.iter().find(|set| set.hash == hash) {
            return Some(same.documents.clone());
        }
        let nothing = vec![0; facts.len()];
        // Counting facts is quicker than weighing them, and as good for a first choice.
        let mut near: Vec<&Set> = sets.iter().collect();
        near.sort_by_cached_key(|set| {
            set.facts.iter().zip(&facts).map(|(one, other)| (one ^ other).count_ones()).sum::<u32>()
        });
        let starts = near.into_iter().take(WEIGHED).map(|set| (&set.facts, Ok(&set.documents)));
        let starts = starts.chain([(&self.present, Err(u64::MAX)), (&nothing, Err(0))]);
        let distance = |from: &[u64]| differing(from, &facts).map(|own| self.places[own].1).sum::<u32>();
        let (from, start) = starts.min_by_key(|(from, _)| distance(from))?;
        let mut documents = start.map_or_else(|word| vec![word; self.words], |documents| documents.to_vec());
        for range in differing(from, &facts).flat_map(|own| &self.places[own].0) {
            let own = &by_profile[range.start as usize..range.end as usize];
            own.iter().for_each(|document| documents[*document as usize / 64] ^= 1 << (document % 64));
        }
        drop(sets);
        let (documents, mut sets) = (Arc::new(documents), self.sets.write().unwrap_or_else(PoisonError::into_inner));
        if sets.len() == KEPT {
            // Any one may go, so that sets which come round in turn do not all miss.
            sets.remove(hash as usize % KEPT);
        }
        sets.push(Set { hash, facts, documents: documents.clone() });
        Some(documents)
    }
}
