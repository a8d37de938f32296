//! The documents that match and pass the rules, one for each product, found without scoring any.

use std::ops::Range;

use super::task::Task;
use crate::bits;
use crate::segment::opened::BLOCK;

/// A part of a set of documents: those within the budget.
pub(super) struct Passing {
    pub(super) range: Range<u32>,
    first_word: usize,
    set: Vec<u64>,
}

impl Passing {
    /// `range` is not empty.
    pub(super) fn of(task: &Task, range: Range<u32>) -> Self {
        let (first_word, index_segment) = (range.start as usize / 64, task.index_segment);
        let words = (range.end as usize).div_ceil(64) - first_word;
        let mut asks = task.asks.iter().flatten();
        let mut set = asks.next().map_or_else(|| vec![u64::MAX; words], |first| first.marked(words, first_word));
        asks.for_each(|part| part.mark(&mut set, first_word));
        for part in &task.require {
            bits::join(&mut set, &part.marked(words, first_word), |own, other| own & other);
        }
        for part in &task.avoid {
            bits::join(&mut set, &part.marked(words, first_word), |own, other| own & !other);
        }
        if let Some(mask) = &task.layer.mask {
            bits::join(&mut set, &mask.documents[first_word..], |own, masked| own & !masked);
        }
        if let Some(admitted) = index_segment.admitted.documents(&task.fits.admitted, &task.standing.documents) {
            bits::join(&mut set, &admitted[first_word..], |own, admitted| own & admitted);
        }
        set[0] &= u64::MAX << (range.start % 64);
        set[words - 1] &= u64::MAX >> (range.end.wrapping_neg() % 64);
        let excluded = task.query.exclude.iter().filter(|at| at.layer == task.number);
        for document in excluded.flat_map(|at| index_segment.documents(at.product)).filter(|own| range.contains(own)) {
            set[document as usize / 64 - first_word] &= !(1 << (document % 64));
        }
        let mut passing = Self { range, first_word, set };
        if task.query.quantity > 1 || task.query.max_lead_days.is_some() {
            passing.keep_supplied(task);
        } else if !task.query.spans_prices {
            passing.keep_cheapest(task);
        }
        passing
    }

    /// Keeps each product's cheapest document within the budget.
    fn keep_cheapest(&mut self, task: &Task) {
        let (index_segment, start) = (task.index_segment, self.range.start);
        let cheapest = &index_segment.cheapest[self.first_word..];
        if start == 0 {
            return bits::join(&mut self.set, cheapest, |own, cheapest| own & cheapest);
        }
        for (word, (own, cheapest)) in (self.first_word..).zip(self.set.iter_mut().zip(cheapest)) {
            let dearer = *own & !cheapest;
            *own &= cheapest;
            if dearer != 0 && index_segment.least_after_cheaper[word * 64 / BLOCK] <= start {
                let after_cheaper = &index_segment.columns.after_cheaper[word * 64..];
                *own |= bits::ones(dearer)
                    .fold(0, |kept, bit| kept | u64::from(after_cheaper[bit as usize] <= start) << bit);
            }
        }
    }

    /// The same among those that have enough stock and leave in time.
    fn keep_supplied(&mut self, task: &Task) {
        let (index_segment, query, start) = (task.index_segment, task.query, self.range.start);
        let is_supplied = |document: u32| query.is_met_by(index_segment.columns.supplies[document as usize]);
        for (word, own) in (self.first_word..).zip(&mut self.set) {
            for (bit, document) in bits::ones(*own).map(|bit| (bit, word as u32 * 64 + bit)) {
                let cheaper = std::iter::successors(Some(document), |one| index_segment.cheaper(*one)).skip(1);
                let mut rivals = cheaper.take_while(|cheaper| *cheaper >= start);
                let has_rivals = !query.spans_prices && !bits::has(&index_segment.cheapest, document);
                *own &= !(u64::from(!is_supplied(document) || (has_rivals && rivals.any(is_supplied))) << bit);
            }
        }
    }

    /// Of a document within the range.
    #[inline(always)]
    pub(super) fn has(&self, document: u32) -> bool {
        bits::has(&self.set, document - self.first_word as u32 * 64)
    }

    pub(super) fn count(&self) -> u64 {
        bits::count(&self.set)
    }

    /// The first document and the last.
    pub(super) fn ends(&self) -> Option<[u32; 2]> {
        let (first, last) =
            (self.set.iter().position(|word| *word != 0)?, self.set.iter().rposition(|word| *word != 0)?);
        let start = |word: usize| (self.first_word + word) as u32 * 64;
        Some([start(first) + self.set[first].trailing_zeros(), start(last) + self.set[last].ilog2()])
    }
}
