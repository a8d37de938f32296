//! The best hits for one ask, kept so that copies and things of one kind cannot crowd the others out.

use super::Hit;
use crate::segment::Row;

/// The best hits that differ in a key, best first.
struct Distinct {
    key: fn(&Hit) -> u64,
    hits: Vec<Hit>,
    /// A lower score cannot enter.
    floor: f32,
}

impl Distinct {
    fn new(key: fn(&Hit) -> u64, keep: usize) -> Self {
        Self { key, hits: Vec::with_capacity(keep + 1), floor: if keep == 0 { f32::INFINITY } else { 0.0 } }
    }

    fn offer(&mut self, hit: &Hit, keep: usize) {
        if hit.score < self.floor || (self.hits.len() == keep && self.hits[keep - 1].rank(hit).is_le()) {
            return;
        }
        let key = (self.key)(hit);
        match self.hits.iter().position(|held| (self.key)(held) == key) {
            Some(rival) if self.hits[rival].rank(hit).is_le() => return,
            Some(rival) => drop(self.hits.remove(rival)),
            None => self.hits.truncate(keep - 1),
        }
        self.hits.insert(self.hits.partition_point(|held| held.rank(hit).is_lt()), *hit);
        if self.hits.len() == keep {
            self.floor = self.hits[keep - 1].score;
        }
    }
}

pub(super) struct Top {
    keep: usize,
    ideas: Distinct,
    originals: Distinct,
    products: Distinct,
    /// Spares most hits a look through `ideas`, whose floor stays low while few ideas have been seen.
    best_of_idea: Vec<f32>,
    bars: Vec<f32>,
    /// Rows of this stretch that filled the lists for their idea and score. Later documents cost no less, so they
    /// lose every tie with these.
    last_of_their_score: Vec<(Row, f32)>,
}

impl Top {
    pub(super) fn new(keep: usize, idea_count: usize) -> Self {
        Self {
            keep,
            ideas: Distinct::new(|hit| hit.idea.into(), keep),
            originals: Distinct::new(|hit| hit.copy_key.into(), keep),
            products: Distinct::new(|hit| hit.id_hash, keep),
            best_of_idea: vec![0.0; idea_count],
            bars: vec![0.0; idea_count],
            last_of_their_score: Vec::new(),
        }
    }

    /// For each idea, the score that a later document of this layer needs to be worth a look.
    #[inline(always)]
    pub(super) fn bars(&self) -> &[f32] {
        &self.bars
    }

    /// No lower score can enter. It is above 0, which is the score of what the rules exclude.
    pub(super) fn floor(&self) -> f32 {
        self.ideas.floor.min(self.originals.floor).max(f32::MIN_POSITIVE)
    }

    pub(super) fn begin_layer(&mut self) {
        let floor = self.floor();
        self.bars.fill(floor);
    }

    /// Takes a layer's stretches in order, and a stretch's rows in any. `hit` is called only if it may be kept.
    pub(super) fn consider(&mut self, score: f32, row: Row, hit: impl FnOnce() -> Hit) {
        let idea = usize::from(row.idea());
        let needed = self.originals.floor.min(self.ideas.floor.max(self.best_of_idea[idea]));
        self.bars[idea] = self.bars[idea].max(needed);
        let beats = |(other, its_score): &(Row, f32)| {
            other.idea() == row.idea() && *its_score >= score && other.offset() < row.offset()
        };
        if score >= needed && !self.last_of_their_score.iter().rev().take(8).any(beats) {
            let hit = hit();
            self.offer(&hit);
            if self.originals.hits.get(self.keep - 1).is_some_and(|last| last.rank(&hit).is_le()) {
                self.last_of_their_score.push((row, score));
            }
        }
    }

    pub(super) fn end_stretch(&mut self) {
        for (row, score) in self.last_of_their_score.drain(..) {
            let bar = &mut self.bars[usize::from(row.idea())];
            *bar = bar.max(score.next_up());
        }
    }

    pub(super) fn offer(&mut self, hit: &Hit) {
        let best = &mut self.best_of_idea[usize::from(hit.idea)];
        if hit.score >= *best {
            *best = hit.score;
            self.ideas.offer(hit, self.keep);
        }
        self.originals.offer(hit, self.keep);
        self.products.offer(hit, self.keep);
    }

    /// Every kept hit once, best first.
    pub(super) fn into_hits(self) -> Vec<Hit> {
        let mut hits = [self.ideas.hits, self.originals.hits, self.products.hits].concat();
        hits.sort_unstable_by(Hit::rank);
        hits.dedup_by_key(|hit| hit.product);
        hits
    }
}
