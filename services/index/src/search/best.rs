//! Finds an ask's best hits without reading the rest: cells, then profiles, then runs, each in order of its bound.

use std::ops::Range;

use giftgenius_catalog::PriceKey;
use giftgenius_learning::Key;

use super::part::Part;
use super::passing::Passing;
use super::query::Hit;
use super::score::{Factors, occasion_factor, relevance};
use super::task::Task;
use super::top::Top;
use crate::matcher::Matcher;
use crate::segment::lane::Lane;
use crate::segment::standing::Favoured;

/// How many cells are visited before the others are held against the hits that those gave.
const FIRST_CELLS: usize = 16;

/// A cell or a profile, by its place in some list, with the most that it may score. The order is that of the bounds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

impl Candidate {
    fn new(bound: f32, place: usize) -> Self {
        Self(u64::from(bound.to_bits()) << 32 | place as u64)
    }

    fn bound(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    fn place(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Visits the best few, drops those that can no longer enter the top, and goes on with more.
fn best_first(
    mut candidates: Vec<Candidate>,
    mut at_once: usize,
    top: &mut Top,
    idea: impl Fn(usize) -> u16,
    mut visit: impl FnMut(usize, &mut Top),
) {
    while !candidates.is_empty() {
        let rest = candidates.len().saturating_sub(at_once);
        candidates.select_nth_unstable(rest);
        candidates[rest..].sort_unstable();
        for candidate in candidates.drain(rest..).rev() {
            if candidate.bound() >= top.floor(Some(idea(candidate.place()))) {
                visit(candidate.place(), top);
            }
        }
        let (floor, mut last) = (top.floor(None), (None, 0.0));
        candidates.retain(|own| {
            own.bound() >= floor && {
                let idea = Some(idea(own.place()));
                last = if last.0 == idea { last } else { (idea, top.floor(idea)) };
                own.bound() >= last.1
            }
        });
        at_once *= 4;
    }
}

/// The most that each ask can match each of some cells or profiles.
struct Bounds {
    by_ask: Vec<Vec<u8>>,
    /// Empty unless several asks match here.
    totals: Vec<u16>,
}

impl Bounds {
    fn of(asks: &[Option<Part>], count: usize, of_lane: impl Fn(&Lane, &mut [u8])) -> Self {
        let bounds = |part: &Option<Part>| part.as_ref().map(|part| part.bounds(count, &of_lane)).unwrap_or_default();
        let mut own = Self { by_ask: asks.iter().map(bounds).collect(), totals: Vec::new() };
        if asks.is_empty() {
            own.by_ask.push(vec![Matcher::FULL; count]);
        } else if asks.iter().flatten().nth(1).is_some() {
            own.totals = vec![0; count];
            for bounds in &own.by_ask {
                own.totals.iter_mut().zip(bounds).for_each(|(total, bound)| *total += u16::from(*bound));
            }
        }
        own
    }

    #[inline(always)]
    fn strengths(&self, ask: usize, place: usize) -> (u8, u16) {
        let own = self.by_ask[ask][place];
        (own, self.totals.get(place).map_or(0, |total| total - u16::from(own)))
    }

    /// Calls `take` with each place that an ask matches, and its relevance.
    #[inline(always)]
    fn each(&self, ask: usize, mut take: impl FnMut(usize, f32)) {
        const HIGH: u64 = 0x8080_8080_8080_8080;
        let mut take = |place: usize| {
            let (own, others) = self.strengths(ask, place);
            take(place, relevance(own, others));
        };
        let (eights, rest) = self.by_ask[ask].as_chunks::<8>();
        for (first, word) in (0..).step_by(8).zip(eights.iter().map(|eight| u64::from_le_bytes(*eight))) {
            // The highest bit of each byte that is not zero.
            let filled = (((word & !HIGH) + !HIGH) | word) & HIGH;
            crate::bits::ones(filled).for_each(|bit| take(first + bit as usize / 8));
        }
        (eights.len() * 8..).zip(rest).filter(|(_, bound)| **bound > 0).for_each(|(place, _)| take(place));
    }
}

/// A layer that has something to offer.
pub(super) struct Field<'a> {
    task: Task<'a>,
    passing: Passing,
    /// The budget's documents by price band, the highest factor first.
    bands: Vec<(Range<u32>, f32)>,
    cells: Bounds,
    are_bounds_exact: bool,
}

impl<'a> Field<'a> {
    pub(super) fn new(task: Task<'a>, passing: Passing) -> Self {
        let (columns, mut start, mut bands) = (&task.index_segment.columns, passing.range.start, Vec::new());
        for (highest, factor) in task.query.bands.iter().copied().chain([(PriceKey::MAX, 1.0)]) {
            let end = task.index_segment.documents_up_to(highest).clamp(start, passing.range.end);
            bands.extend((start < end).then_some((start..end, factor)));
            start = end;
        }
        bands.sort_by(|one, other| other.1.total_cmp(&one.1));
        let cells = Bounds::of(&task.asks, columns.cells.len(), Lane::bound_cells);
        Self { are_bounds_exact: task.asks.iter().flatten().all(Part::is_of_profiles), task, passing, bands, cells }
    }

    fn best_case(&self, fit: f32) -> Factors {
        Factors { relevance: 1.0, merit: 1.0, fit, occasion: 1.0, band: self.bands[0].1, favour: 1.0 }
    }

    /// The bounds know nothing of favours, so the products that one lifts are scored apart.
    fn offer_lifted(&self, ask: usize, favoured: &Favoured, top: &mut Top) {
        for (product, _) in favoured.iter().filter(|(_, factor)| *factor > 1.0) {
            let passes = |document: &u32| self.passing.range.contains(document) && self.passing.has(*document);
            if let Some(document) = self.task.index_segment.documents(*product).find(passes) {
                self.offer(document, self.task.strengths(ask, document), favoured, top);
            }
        }
    }

    fn offer(&self, document: u32, strengths: (u8, u16), favoured: &Favoured, top: &mut Top) {
        if strengths.0 > 0 {
            top.offer(&self.task.hit(document, strengths, favoured).0);
        }
    }

    /// `first` is the place of this layer's first cell among all the layers'.
    fn add_cells(&self, ask: usize, first: usize, candidates: &mut Vec<Candidate>) {
        let (task, cells) = (&self.task, &self.task.index_segment.columns.cells);
        let occasions = task.occasion_in(&task.index_segment.cell_occasions, cells.len());
        self.cells.each(ask, |cell, relevance| {
            let best_case = self.best_case(task.fits.by_facts[cells[cell].facts as usize]);
            let occasion = occasions.map_or(1.0, |(without_fit, fits)| occasion_factor(without_fit, fits[cell]));
            let bound = Factors { relevance, merit: task.standing.best_in_cells[cell], occasion, ..best_case }.score();
            candidates.extend((bound > 0.0).then(|| Candidate::new(bound, first + cell)));
        });
    }

    fn visit_cell(&self, ask: usize, cell: u32, favoured: &Favoured, top: &mut Top) {
        let (task, columns) = (&self.task, &self.task.index_segment.columns);
        let (profiles, own) = (columns.profiles_of(cell), columns.cells[cell as usize]);
        let (first, idea) = (profiles.start, own.idea as u16);
        let bounds = Bounds::of(&task.asks, profiles.len(), |lane, out| lane.bound_profiles(cell, first as u32, out));
        let occasions = task.occasion_in(&columns.occasions, columns.profile_cells.len());
        let (best_case, merits) =
            (self.best_case(task.fits.by_facts[own.facts as usize]), &task.standing.best_in_profiles);
        let factors = |place: usize, relevance: f32| {
            let occasion =
                occasions.map_or(1.0, |(without_fit, fits)| occasion_factor(without_fit, fits[first + place]));
            Factors { relevance, merit: merits[first + place], occasion, ..best_case }
        };
        let (floor, mut candidates) = (top.floor(Some(idea)), Vec::new());
        bounds.each(ask, |place, relevance| {
            let bound = factors(place, relevance).score();
            candidates.extend((bound >= floor).then(|| Candidate::new(bound, place)));
        });
        best_first(
            candidates,
            2,
            top,
            |_| idea,
            |place, top| {
                let strengths @ (own, others) = bounds.strengths(ask, place);
                let strengths =
                    |document| if self.are_bounds_exact { strengths } else { task.strengths(ask, document) };
                let offer = |document, top: &mut Top| self.offer(document, strengths(document), favoured, top);
                self.visit_profile(first + place, idea, factors(place, relevance(own, others)), top, offer);
            },
        );
    }

    fn visit_profile(
        &self,
        profile: usize,
        idea: u16,
        best_case: Factors,
        top: &mut Top,
        offer: impl Fn(u32, &mut Top),
    ) {
        let (standing, columns) = (self.task.standing, &self.task.index_segment.columns);
        for run in
            standing.runs[standing.first_runs[profile] as usize..=standing.first_runs[profile + 1] as usize].windows(2)
        {
            let documents = &standing.documents[run[0].start as usize..run[1].start as usize];
            for (place, (range, band)) in self.bands.iter().enumerate() {
                let bound = Factors { merit: run[0].merit, band: *band, ..best_case }.score();
                match (bound < top.floor(Some(idea)), place) {
                    (true, 0) => return,
                    (true, _) => break,
                    (false, _) => {}
                }
                let from = documents[documents.partition_point(|document| *document < range.start)..].iter().copied();
                for document in from.take_while(|own| *own < range.end).filter(|own| self.passing.has(*own)) {
                    let tie = || {
                        (PriceKey(columns.prices[document as usize]), Key(columns.details[document as usize].id_hash))
                    };
                    // Those that follow cost no less, so they lose every tie that this one does.
                    if !top.may_take(bound, idea, tie) {
                        break;
                    }
                    offer(document, top);
                }
            }
        }
    }
}

pub(super) fn hits(fields: &[Field], ask: usize, keep: usize) -> Vec<Hit> {
    let (mut top, mut candidates, mut firsts) = (Top::new(keep), Vec::with_capacity(1_024), vec![0]);
    let favoured: Vec<_> = fields.iter().map(|field| field.task.favoured(ask)).collect();
    for (field, favoured) in fields.iter().zip(&favoured) {
        field.offer_lifted(ask, favoured, &mut top);
        field.add_cells(ask, firsts[firsts.len() - 1], &mut candidates);
        firsts.push(firsts[firsts.len() - 1] + field.task.index_segment.columns.cells.len());
    }
    let locate = |place: usize| {
        let field = firsts.partition_point(|first| *first <= place) - 1;
        (field, place - firsts[field])
    };
    let idea = |place: usize| {
        let (field, cell) = locate(place);
        fields[field].task.index_segment.columns.cells[cell].idea as u16
    };
    best_first(candidates, FIRST_CELLS, &mut top, idea, |place, top| {
        let (field, cell) = locate(place);
        fields[field].visit_cell(ask, cell as u32, &favoured[field], top);
    });
    top.into_hits()
}
