//! Finds an ask's best hits without reading the rest: cells, then profiles, then runs, each in order of its bound.

use std::cmp::Reverse;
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
use crate::segment::columns::Cell;
use crate::segment::lane::Lane;
use crate::segment::standing::{Favoured, Reach, stretch_of};

/// How many cells are visited before the others are held against the hits that those gave.
const FIRST_CELLS: usize = 48;
const FETCHED_AT_ONCE: usize = 12;
const SAMPLED: usize = 64;

/// Their bounds are worked out together, on the stack.
const CELLS_AT_ONCE: usize = 1_024;

/// A cell, by its place among all the layers', with the most that it may score.
#[derive(Clone, Copy)]
struct Candidate {
    bound: f32,
    place: u32,
    idea: u16,
}

/// Visits the best few, drops those that can no longer enter the top, and goes on with more.
fn best_first(
    candidates: &mut Vec<Candidate>,
    top: &mut Top,
    fetch: impl Fn(usize) -> u32,
    mut visit: impl FnMut(usize, &mut Top),
) {
    let mut at_once = FIRST_CELLS;
    while !candidates.is_empty() {
        // A sample says how good the best few are, which spares putting the rest in any order.
        let step = (candidates.len() / SAMPLED).max(1);
        let mut round: Vec<Candidate> = candidates.iter().step_by(step).copied().collect();
        let place = (at_once / step).min(round.len() - 1);
        let least = round.select_nth_unstable_by_key(place, |own| Reverse(own.bound.to_bits())).1.bound;
        round.clear();
        round.extend(candidates.iter().filter(|own| own.bound >= least));
        round.sort_unstable_by_key(|own| Reverse(own.bound.to_bits()));
        for some in round.chunks(FETCHED_AT_ONCE) {
            let may_enter = |own: &Candidate, top: &Top| own.bound >= top.floor(Some(own.idea));
            let fetched = some.iter().filter(|own| may_enter(own, top)).map(|own| fetch(own.place as usize));
            std::hint::black_box(fetched.fold(0, u32::wrapping_add));
            for own in some {
                if may_enter(own, top) {
                    visit(own.place as usize, top);
                }
            }
        }
        let floor = top.floor(None);
        candidates.retain(|own| own.bound >= floor && own.bound < least && own.bound >= top.floor(Some(own.idea)));
        at_once *= 4;
    }
}

/// The most that one ask, and the others together, can match each of some cells or profiles.
struct Bounds<const N: usize> {
    own: [u8; N],
    others: [u8; N],
}

impl<const N: usize> Bounds<N> {
    #[inline(always)]
    fn of(asks: &[Option<Part>], ask: usize, of_lane: impl Fn(&Lane, &mut [u8; N])) -> Self {
        let mut bounds = Self { own: [if asks.is_empty() { Matcher::FULL } else { 0 }; N], others: [0; N] };
        for (place, part) in asks.iter().enumerate().filter_map(|(place, part)| Some((place, part.as_ref()?))) {
            if place == ask {
                part.bound(&mut bounds.own, &of_lane);
            } else {
                let mut other = [0; N];
                part.bound(&mut other, &of_lane);
                bounds.others.iter_mut().zip(other).for_each(|(total, own)| *total = total.saturating_add(own));
            }
        }
        bounds
    }

    #[inline(always)]
    fn strengths(&self, place: usize) -> (u8, u16) {
        (self.own[place], self.others[place].into())
    }

    /// Calls `take` with each of the first `count` places that the ask matches, and its relevance.
    #[inline(always)]
    fn each(&self, count: usize, mut take: impl FnMut(usize, f32)) {
        const HIGH: u64 = 0x8080_8080_8080_8080;
        for (first, eight) in (0..count).step_by(8).zip(self.own.as_chunks::<8>().0) {
            // The highest bit of each byte that is not zero.
            let word = u64::from_le_bytes(*eight);
            let filled = (((word & !HIGH) + !HIGH) | word) & HIGH;
            for place in crate::bits::ones(filled).map(|bit| first + bit as usize / 8).take_while(|own| *own < count) {
                let (own, others) = self.strengths(place);
                take(place, relevance(own, others));
            }
        }
    }
}

/// A layer that has something to offer.
pub(super) struct Field<'a> {
    task: Task<'a>,
    passing: Passing,
    /// The budget's documents by price band, the highest factor first.
    bands: Vec<(Range<u32>, f32)>,
    /// The first and the last stretch of each.
    stretches: Vec<(u8, u8, f32)>,
    are_bounds_exact: bool,
}

impl<'a> Field<'a> {
    pub(super) fn new(task: Task<'a>, passing: Passing) -> Self {
        let (mut start, mut bands) = (passing.range.start, Vec::new());
        for (highest, factor) in task.query.bands.iter().copied().chain([(PriceKey::MAX, 1.0)]) {
            let end = task.index_segment.documents_up_to(highest).clamp(start, passing.range.end);
            bands.extend((start < end).then_some((start..end, factor)));
            start = end;
        }
        bands.sort_by(|one, other| other.1.total_cmp(&one.1));
        let stretch = |document: u32| stretch_of(document, task.standing.documents.len());
        let stretches =
            bands.iter().map(|(range, band)| (stretch(range.start), stretch(range.end - 1), *band)).collect();
        Self { are_bounds_exact: task.asks.iter().flatten().all(Part::is_of_profiles), task, passing, bands, stretches }
    }

    /// The most that a cell or a profile may score, which is 0 if it has nothing within the budget.
    #[inline(always)]
    fn best_case(&self, relevance: f32, reach: Reach, fit: f32, occasion: f32) -> Factors {
        // Without branches, since none could be foreseen.
        let met = |&(first, last, band): &(u8, u8, f32)| {
            band.to_bits() * u32::from((first <= reach.last) & (reach.first <= last))
        };
        let band = f32::from_bits(self.stretches.iter().map(met).fold(0, u32::max));
        Factors { relevance, merit: reach.merit(), fit, occasion, band, favour: 1.0 }
    }

    /// Asks the memory for what a visit to a cell will read. Many such reads overlap, where a visit's wait in turn.
    fn fetch_cell(&self, cell: u32) -> u32 {
        let (profiles, standing) = (self.task.index_segment.columns.profiles_of(cell), self.task.standing);
        let reaches =
            profiles.clone().step_by(16).chain([profiles.end - 1]).map(|own| u32::from(standing.profiles[own].last));
        let lanes = self.task.asks.iter().flatten().map(|part| part.fetch(cell));
        reaches.chain(lanes).fold(standing.first_runs[profiles.start], u32::wrapping_add)
    }

    /// The bounds know nothing of favours, so the products that one lifts are scored apart.
    fn offer_lifted(&self, ask: usize, favoured: &Favoured, top: &mut Top) {
        for (product, _) in favoured.iter().filter(|(_, factor)| *factor > 1.0) {
            let passes = |document: &u32| self.passing.range.contains(document) && self.passing.has(*document);
            if let Some(document) = self.task.index_segment.documents(*product).find(passes) {
                self.offer((document, self.task.merit_of(document)), self.task.strengths(ask, document), favoured, top);
            }
        }
    }

    fn offer(&self, document: (u32, f32), strengths: (u8, u16), favoured: &Favoured, top: &mut Top) {
        if strengths.0 > 0 {
            top.offer(&self.task.hit(document, strengths, favoured).0);
        }
    }

    /// `first` is the place of this layer's first cell among all the layers'.
    fn add_cells(&self, ask: usize, first: usize, candidates: &mut Vec<Candidate>) {
        let (task, cells) = (&self.task, &self.task.index_segment.columns.cells);
        let occasions = task.occasion_in(&task.index_segment.cell_occasions, cells.len());
        for start in (0..cells.len()).step_by(CELLS_AT_ONCE).filter(|_| task.asks.get(ask).is_none_or(Option::is_some))
        {
            let bounds = Bounds::<CELLS_AT_ONCE>::of(&task.asks, ask, |lane, out| lane.bound_cells(start as u32, out));
            bounds.each(CELLS_AT_ONCE.min(cells.len() - start), |place, relevance| {
                let (cell, own) = (start + place, cells[start + place]);
                let occasion = occasions.map_or(1.0, |(without_fit, fits)| occasion_factor(without_fit, fits[cell]));
                let best_case = self.best_case(
                    relevance,
                    task.standing.cells[cell],
                    task.fits.by_facts[own.facts as usize],
                    occasion,
                );
                let (bound, before) = (best_case.score(), candidates.len());
                candidates.push(Candidate { bound, place: (first + cell) as u32, idea: own.idea as u16 });
                candidates.truncate(before + usize::from(bound > 0.0));
            });
        }
    }

    fn visit_cell(&self, ask: usize, cell: u32, favoured: &Favoured, top: &mut Top) {
        let (task, columns) = (&self.task, &self.task.index_segment.columns);
        let (profiles, own) = (columns.profiles_of(cell), columns.cells[cell as usize]);
        let (first, idea, fit) = (profiles.start, own.idea as u16, task.fits.by_facts[own.facts as usize]);
        let bounds = Bounds::<{ Cell::MAX_PROFILES }>::of(&task.asks, ask, |lane, out| {
            lane.bound_profiles(cell, first as u32, out)
        });
        let occasions = task.occasion_in(&columns.occasions, columns.profile_cells.len());
        let best_case = |place: usize, relevance: f32| {
            let occasion =
                occasions.map_or(1.0, |(without_fit, fits)| occasion_factor(without_fit, fits[first + place]));
            self.best_case(relevance, task.standing.profiles[first + place], fit, occasion)
        };
        let (floor, mut candidates, mut count) = (top.floor(Some(idea)), [(0.0, 0); Cell::MAX_PROFILES], 0);
        bounds.each(profiles.len(), |place, relevance| {
            let bound = best_case(place, relevance).score();
            candidates[count] = (bound, place);
            count += usize::from(bound >= floor);
        });
        candidates[..count].sort_unstable_by_key(|(bound, _)| Reverse(bound.to_bits()));
        let (standing, best) = (task.standing, candidates[..count].iter().take(FETCHED_AT_ONCE / 2));
        let runs = best.map(|(_, place)| standing.runs[standing.first_runs[first + place] as usize]);
        std::hint::black_box(runs.map(|run| standing.documents[run.start as usize]).fold(0, u32::wrapping_add));
        for &(bound, place) in &candidates[..count] {
            if bound < top.floor(Some(idea)) {
                return;
            }
            let strengths @ (own, others) = bounds.strengths(place);
            let best_case = best_case(place, relevance(own, others));
            let strengths = |document| if self.are_bounds_exact { strengths } else { task.strengths(ask, document) };
            let offer =
                |document, merit, top: &mut Top| self.offer((document, merit), strengths(document), favoured, top);
            self.visit_profile(first + place, idea, best_case, top, offer);
        }
    }

    fn visit_profile(
        &self,
        profile: usize,
        idea: u16,
        best_case: Factors,
        top: &mut Top,
        offer: impl Fn(u32, f32, &mut Top),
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
                    offer(document, run[0].merit, top);
                }
            }
        }
    }
}

pub(super) fn hits(fields: &[Field], ask: usize, keep: usize) -> Vec<Hit> {
    let (mut top, mut candidates, mut firsts) = (Top::new(keep), Vec::with_capacity(4_096), vec![0]);
    let favoured: Vec<_> = fields.iter().map(|field| field.task.favoured(ask)).collect();
    for (field, favoured) in fields.iter().zip(&favoured) {
        field.offer_lifted(ask, favoured, &mut top);
        field.add_cells(ask, firsts[firsts.len() - 1], &mut candidates);
        firsts.push(firsts[firsts.len() - 1] + field.task.index_segment.columns.cells.len());
    }
    let locate = |place: usize| {
        let field = firsts.partition_point(|first| *first <= place) - 1;
        (&fields[field], (place - firsts[field]) as u32, &favoured[field])
    };
    let fetch = |place: usize| {
        let (field, cell, _) = locate(place);
        field.fetch_cell(cell)
    };
    best_first(&mut candidates, &mut top, fetch, |place, top| {
        let (field, cell, favoured) = locate(place);
        field.visit_cell(ask, cell, favoured, top);
    });
    top.into_hits()
}
