//! Scores the documents of an index segment that lie within the budget.

use std::io;
use std::ops::Range;

use giftgenius_catalog::PriceKey;

use super::cursor::{Cursor, Scratch};
use super::score::{Stretch, UNSETTLED};
use super::sieve::Weights;
use super::top::Top;
use super::{Found, Matcher, Query};
use crate::segment::{IndexSegment, Records, Row, WINDOW, offset};
use crate::snapshot::Layer;

/// A bit for each document of a window.
type Bits = [u64; WINDOW / 64];

fn set(bits: &mut Bits, offset: usize) {
    bits[offset / 64] |= 1 << (offset % 64);
}

/// A query, made ready for one layer.
pub(super) struct Task<'a> {
    number: u32,
    layer: &'a Layer,
    /// The documents within the budget.
    range: Range<u32>,
    asks: Vec<Option<Cursor<'a>>>,
    require: Vec<Cursor<'a>>,
    avoid: Vec<Cursor<'a>>,
    /// Sorted.
    excluded: Vec<u32>,
}

impl<'a> Task<'a> {
    /// `None` where nothing can match.
    pub(super) fn new(query: &'a Query, number: u32, layer: &'a Layer) -> io::Result<Option<Self>> {
        let index_segment = &layer.index_segment;
        let prices = &*index_segment.columns.prices;
        let start = prices.partition_point(|price| *price < query.prices.start().0) as u32;
        let range = start..prices.partition_point(|price| *price <= query.prices.end().0) as u32;
        if range.is_empty() {
            return Ok(None);
        }
        let open = |matchers: &'a [Matcher]| -> io::Result<Vec<Option<Cursor<'a>>>> {
            matchers.iter().map(|matcher| Cursor::open(matcher, index_segment)).collect()
        };
        let asks = open(&query.asks)?;
        let Some(require) = open(&query.require)?.into_iter().collect() else { return Ok(None) };
        if !asks.is_empty() && asks.iter().all(Option::is_none) {
            return Ok(None);
        }
        let own = query.exclude.iter().filter(|at| at.layer == number);
        let mut excluded: Vec<u32> = own.flat_map(|at| index_segment.documents(at.product)).collect();
        excluded.sort_unstable();
        let avoid = open(&query.avoid)?.into_iter().flatten().collect();
        Ok(Some(Self { number, layer, range, asks, require, avoid, excluded }))
    }

    /// About how many documents it will score.
    pub(super) fn work(&self) -> u64 {
        let (within, all) = (self.range.len() as u64, self.layer.index_segment.columns.rows.len() as u64);
        if self.asks.is_empty() {
            within
        } else {
            self.asks.iter().flatten().map(Cursor::postings).sum::<u64>() * within / all
        }
    }

    fn next_document(&self) -> u32 {
        let asked = self.asks.iter().flatten().map(Cursor::next_document).min().unwrap_or(0);
        self.require.iter().map(Cursor::next_document).fold(asked, u32::max)
    }
}

/// One thread's share of a search.
pub(super) struct Scanner<'a> {
    query: &'a Query<'a>,
    pub(super) tops: Vec<Top>,
    pub(super) found: Found,
    /// The query's fit to each of the records' classes, found when a document first asks for it.
    fits: Vec<f32>,
    fits_for: Option<&'a Records>,
    /// The window's matches, ask after ask, and where each ask's end.
    matches: Vec<Row>,
    ends: Vec<usize>,
    kept: Vec<Row>,
    /// With several asks: each document's strengths added up.
    totals: Box<[u16; WINDOW]>,
    blocked: Bits,
    scratch: Scratch,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(query: &'a Query<'a>, idea_count: usize) -> Self {
        Self {
            query,
            tops: (0..query.asks.len().max(1)).map(|_| Top::new(query.keep, idea_count)).collect(),
            found: Found::default(),
            fits: Vec::new(),
            fits_for: None,
            matches: Vec::with_capacity(WINDOW),
            ends: Vec::new(),
            kept: Vec::new(),
            totals: Box::new([0; WINDOW]),
            blocked: [0; WINDOW / 64],
            scratch: Scratch::new(),
        }
    }

    pub(super) fn scan(&mut self, mut task: Task<'a>) {
        let index_segment = &*task.layer.index_segment;
        if !self.fits_for.is_some_and(|records| std::ptr::eq(records, &*index_segment.records)) {
            self.fits_for = Some(&index_segment.records);
            self.fits.clear();
            self.fits.resize(index_segment.records.dictionary.facts.len() * 2, UNSETTLED);
        }
        // Whether a product's dearer documents count depends on where the budget starts in this layer.
        self.fits.iter_mut().skip(1).step_by(2).for_each(|fit| *fit = UNSETTLED);
        self.tops.iter_mut().for_each(Top::begin_layer);
        let prices = &*index_segment.columns.prices;
        let mut from = task.range.start;
        for (highest, band) in self.query.bands.iter().copied().chain([(PriceKey::MAX, 1.0)]) {
            let band_end = task.range.end.min(prices.partition_point(|price| *price <= highest.0) as u32);
            loop {
                from = from.max(task.next_document());
                if from >= band_end {
                    break;
                }
                let window_start = from - offset(from) as u32;
                let to = band_end.min(window_start + WINDOW as u32);
                self.scan_stretch(&mut task, from..to, band);
                from = to;
            }
        }
    }

    fn scan_stretch(&mut self, task: &mut Task<'a>, range: Range<u32>, band: f32) {
        let (query, index_segment) = (self.query, &*task.layer.index_segment);
        let window_start = range.start - offset(range.start) as u32;
        self.block_unwanted(task, &range, window_start);
        self.matches.clear();
        self.ends.clear();
        for ask in &mut task.asks {
            ask.iter_mut().for_each(|cursor| cursor.gather(&range, &mut self.matches, &mut self.scratch));
            self.ends.push(self.matches.len());
        }
        let needs_supply = query.quantity > 1 || query.max_lead_days.is_some();
        let every_row = &index_segment.columns.rows[range.start as usize..range.end as usize];
        let takes_all = task.asks.is_empty() && !needs_supply && self.blocked.iter().all(|bits| *bits == 0);
        if task.asks.is_empty() {
            self.matches.extend_from_slice(if takes_all { &[] } else { every_row });
            self.ends.push(every_row.len());
        }
        if needs_supply {
            self.block_unsupplied(index_segment, window_start, task.range.start);
        }
        if self.blocked.iter().any(|bits| *bits != 0) {
            self.drop_blocked();
        }
        let stretch = Stretch {
            query,
            layer: task.number,
            index_segment,
            window_start,
            first_in_budget: if needs_supply || query.spans_prices { u32::MAX } else { task.range.start },
            weights: Weights::of(query, index_segment, window_start, band),
        };
        let mut totals = (self.ends.len() > 1).then_some(&mut *self.totals);
        if let Some(totals) = &mut totals {
            totals.fill(0);
            self.matches.iter().for_each(|one| totals[one.offset()] += u16::from(one.strength()));
        }
        let (matches, mut start) = (if takes_all { every_row } else { &self.matches }, 0);
        for (top, end) in self.tops.iter_mut().zip(&self.ends) {
            let rows = &matches[std::mem::replace(&mut start, *end)..*end];
            self.found.total += stretch.score(rows, &mut self.fits, totals.as_deref_mut(), top, &mut self.kept);
        }
        if query.spans_prices {
            for row in matches.iter().filter(|row| stretch.fit(**row, &mut self.fits) > 0.0) {
                self.found.widen(PriceKey(index_segment.columns.prices[window_start as usize + row.offset()]));
            }
        }
    }

    fn drop_blocked(&mut self) {
        let (rows, blocked, mut kept, mut start) = (self.matches.as_mut_slice(), &self.blocked, 0, 0);
        for end in &mut self.ends {
            for place in std::mem::replace(&mut start, *end)..*end {
                let row = rows[place];
                rows[kept] = row;
                kept += usize::from(blocked[row.offset() / 64] >> (row.offset() % 64) & 1 == 0);
            }
            *end = kept;
        }
        self.matches.truncate(kept);
    }

    /// Marks what is masked, excluded, avoided or short of a requirement.
    fn block_unwanted(&mut self, task: &mut Task, range: &Range<u32>, window_start: u32) {
        self.blocked.fill(0);
        if let Some(mask) = &task.layer.mask {
            let masked = &mask.documents[window_start as usize / 64..];
            self.blocked.iter_mut().zip(masked).for_each(|(blocked, masked)| *blocked = *masked);
        }
        let excluded = &task.excluded[task.excluded.partition_point(|document| *document < range.start)..];
        excluded.iter().take_while(|one| **one < range.end).for_each(|one| set(&mut self.blocked, offset(*one)));
        self.matches.clear();
        task.avoid.iter_mut().for_each(|cursor| cursor.gather(range, &mut self.matches, &mut self.scratch));
        self.matches.iter().for_each(|one| set(&mut self.blocked, one.offset()));
        for cursor in &mut task.require {
            let mut present: Bits = [0; WINDOW / 64];
            self.matches.clear();
            cursor.gather(range, &mut self.matches, &mut self.scratch);
            self.matches.iter().for_each(|one| set(&mut present, one.offset()));
            self.blocked.iter_mut().zip(present).for_each(|(blocked, present)| *blocked |= !present);
        }
    }

    /// Marks all but each product's cheapest document that has enough stock and leaves in time.
    fn block_unsupplied(&mut self, index_segment: &IndexSegment, window_start: u32, first_in_budget: u32) {
        let query = self.query;
        let is_supplied = |document: u32| query.is_supplied(index_segment, document);
        for one in &self.matches {
            let document = window_start + one.offset() as u32;
            let cheaper = std::iter::successors(index_segment.cheaper(document), |one| index_segment.cheaper(*one));
            let mut rivals = cheaper.take_while(|cheaper| *cheaper >= first_in_budget && !query.spans_prices);
            if !is_supplied(document) || rivals.any(is_supplied) {
                set(&mut self.blocked, one.offset());
            }
        }
    }
}
