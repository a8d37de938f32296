//! Scores the documents of an index segment that lie within the budget.

use std::io;
use std::ops::Range;

use giftgenius_catalog::PriceKey;
use giftgenius_taxonomy::Tags;

use super::cursor::{Cursor, Match, Scratch, WINDOW, offset};
use super::top::Top;
use super::{Found, Hit, Matcher, Query};
use crate::segment::{IndexSegment, Records, Row};
use crate::snapshot::{Layer, ProductRef};

/// A bit for each document of a window.
type Bits = [u64; WINDOW / 64];
const NO_OCCASION: &[u8] = &[0; WINDOW];

fn set(bits: &mut Bits, offset: usize) {
    bits[offset / 64] |= 1 << (offset % 64);
}

/// A query, made ready for one layer.
pub(super) struct Task<'a> {
    number: u32,
    layer: &'a Layer,
    /// The documents within the budget.
    range: Range<u32>,
    asks: Vec<Option<Cursor>>,
    require: Vec<Cursor>,
    avoid: Vec<Cursor>,
    /// Sorted.
    excluded: Vec<u32>,
}

impl<'a> Task<'a> {
    /// `None` where nothing can match.
    pub(super) fn new(query: &Query, number: u32, layer: &'a Layer) -> io::Result<Option<Self>> {
        let index_segment = &layer.index_segment;
        let prices = &*index_segment.columns.prices;
        let start = prices.partition_point(|price| *price < query.prices.start().0) as u32;
        let range = start..prices.partition_point(|price| *price <= query.prices.end().0) as u32;
        if range.is_empty() {
            return Ok(None);
        }
        let open = |matchers: &[Matcher]| -> io::Result<Vec<Option<Cursor>>> {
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
    /// The query's fit to each of the records' facts, or a negative number until a document asks for it.
    fits: Vec<f32>,
    fits_for: Option<&'a Records>,
    /// The window's matches, ask after ask, and where each ask's end.
    matches: Vec<Match>,
    ends: Vec<usize>,
    /// With several asks: each document's strengths added up, and whether it has been counted.
    totals: Box<[u16; WINDOW]>,
    counted: Box<[bool; WINDOW]>,
    blocked: Bits,
    scratch: Scratch,
}

/// What is the same for every document of a stretch, which lies in one window and one price band.
struct Stretch<'a> {
    layer: u32,
    index_segment: &'a IndexSegment,
    window_start: u32,
    /// A document with a cheaper one from here on is not its product's.
    first_in_budget: u32,
    band: f32,
    occasion_fits: &'a [u8],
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
            totals: Box::new([0; WINDOW]),
            counted: Box::new([false; WINDOW]),
            blocked: [0; WINDOW / 64],
            scratch: Scratch::new(),
        }
    }

    pub(super) fn scan(&mut self, mut task: Task<'a>) {
        let index_segment = &*task.layer.index_segment;
        if !self.fits_for.is_some_and(|records| std::ptr::eq(records, &*index_segment.records)) {
            self.fits_for = Some(&index_segment.records);
            self.fits.clear();
            self.fits.resize(index_segment.records.dictionary.facts.len(), -1.0);
        }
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
        if task.asks.is_empty() {
            self.matches.extend(range.clone().map(|document| Match::new(offset(document), Matcher::FULL)));
            self.ends.push(self.matches.len());
        }
        let needs_supply = query.quantity > 1 || query.max_lead_days.is_some();
        if needs_supply {
            self.block_unsupplied(index_segment, window_start, task.range.start);
        }
        let documents = index_segment.columns.rows.len();
        let stretch = Stretch {
            layer: task.number,
            index_segment,
            window_start,
            first_in_budget: if needs_supply || query.spans_prices { u32::MAX } else { task.range.start },
            band,
            occasion_fits: query.occasion.map_or(NO_OCCASION, |(occasion, _)| {
                &index_segment.columns.occasions[usize::from(occasion.number()) * documents..][window_start as usize..]
            }),
        };
        if self.ends.len() == 1 {
            self.score::<false>(0, 0..self.matches.len(), &stretch);
        } else {
            self.matches.iter().for_each(|one| self.totals[one.offset()] += u16::from(one.strength()));
            for ask in 0..self.ends.len() {
                let start = ask.checked_sub(1).map_or(0, |earlier| self.ends[earlier]);
                self.score::<true>(ask, start..self.ends[ask], &stretch);
            }
            self.totals.fill(0);
            self.counted.fill(false);
        }
        if query.spans_prices {
            self.widen_span(index_segment, window_start);
        }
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
        let (query, supplies) = (self.query, &*index_segment.columns.supplies);
        let longest_lead = query.max_lead_days.map_or(u32::MAX, u32::from);
        let is_supplied = |document: u32| {
            let supply = supplies[document as usize];
            supply.stock >= query.quantity && supply.lead_days <= longest_lead
        };
        for one in &self.matches {
            let document = window_start + one.offset() as u32;
            let cheaper = std::iter::successors(index_segment.cheaper(document), |one| index_segment.cheaper(*one));
            let mut rivals = cheaper.take_while(|cheaper| *cheaper >= first_in_budget && !query.spans_prices);
            if !is_supplied(document) || rivals.any(is_supplied) {
                set(&mut self.blocked, one.offset());
            }
        }
    }

    /// The hot loop: it counts without branching, and leaves it only for a document that may reach the top.
    fn score<const SEVERAL: bool>(&mut self, ask: usize, matches: Range<usize>, stretch: &Stretch) {
        let Self { query, fits, blocked, totals, counted, .. } = self;
        let rows = &stretch.index_segment.columns.rows[stretch.window_start as usize..];
        let facts = &stretch.index_segment.records.dictionary.facts;
        let without_fit = query.occasion.map_or(1.0, |(_, without_fit)| without_fit);
        let per_fit = (1.0 - without_fit) / f32::from(Tags::FULL);
        let top = &mut self.tops[ask];
        let (mut floor, mut count) = (top.floor(), 0);
        for one in &self.matches[matches] {
            let (offset, strength) = (one.offset(), one.strength());
            let row: Row = rows[offset];
            let fit = &mut fits[row.facts()];
            if *fit < 0.0 {
                *fit = (query.fit)(&facts[row.facts()]).max(0.0);
            }
            let is_free = blocked[offset / 64] >> (offset % 64) & 1 == 0;
            let passes = (*fit > 0.0) & (row.after_cheaper <= stretch.first_in_budget) & is_free;
            let mut others = 0;
            if SEVERAL {
                count += u64::from(passes & !std::mem::replace(&mut counted[offset], passes));
                others = totals[offset] - u16::from(strength);
            } else {
                count += u64::from(passes);
            }
            let occasion = without_fit + per_fit * f32::from(stretch.occasion_fits[offset]);
            let score = Query::relevance(strength, others) * row.prior() * *fit * occasion * stretch.band;
            if passes & (score >= floor) {
                floor = consider(top, stretch, offset, score, strength);
            }
        }
        self.found.total += count;
    }

    fn widen_span(&mut self, index_segment: &IndexSegment, window_start: u32) {
        let (rows, prices) = (&*index_segment.columns.rows, &*index_segment.columns.prices);
        for one in self.matches.iter().filter(|one| self.blocked[one.offset() / 64] >> (one.offset() % 64) & 1 == 0) {
            let document = window_start as usize + one.offset();
            if self.fits[rows[document].facts()] > 0.0 {
                self.found.widen(PriceKey(prices[document]));
            }
        }
    }
}

/// Offers a document to a top list, and returns the list's floor.
#[inline(never)]
fn consider(top: &mut Top, stretch: &Stretch, offset: usize, score: f32, strength: u8) -> f32 {
    let (columns, document) = (&stretch.index_segment.columns, stretch.window_start as usize + offset);
    let idea = columns.ideas[document];
    if top.may_take(score, idea) {
        let detail = columns.details[document];
        top.offer(&Hit {
            product: ProductRef { layer: stretch.layer, product: detail.product },
            variant: detail.variant as usize,
            price: PriceKey(columns.prices[document]),
            score,
            strength,
            prior: columns.rows[document].prior(),
            idea,
            copy_key: detail.copy_key,
            category: detail.category,
            id_hash: detail.id_hash,
        });
    }
    top.floor()
}

pub(super) fn finds_any(mut cursor: Cursor, layer: &Layer) -> bool {
    let (mut matches, mut scratch, mut from) = (Vec::new(), Scratch::new(), 0);
    loop {
        from = cursor.next_document().max(from);
        if from as usize >= layer.index_segment.columns.rows.len() {
            return false;
        }
        let window_start = from - offset(from) as u32;
        cursor.gather(&(from..window_start + WINDOW as u32), &mut matches, &mut scratch);
        let product = |one: Match| layer.index_segment.columns.details[window_start as usize + one.offset()].product;
        if matches.drain(..).any(|one| layer.holds(product(one))) {
            return true;
        }
        from = window_start + WINDOW as u32;
    }
}
