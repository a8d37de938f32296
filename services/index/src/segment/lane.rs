//! A term's postings in the two forms that a search reads: as a set to count, and by cell and profile to bound.

use super::columns::Columns;
use crate::bits;

/// From one document in this many, a bit for each is quicker than a list.
const DENSE_FROM: usize = 96;

/// A number with a strength in its lowest byte.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Strong(u32);

impl Strong {
    fn new(number: u32, strength: u8) -> Self {
        Self(number << 8 | u32::from(strength))
    }

    fn number(self) -> u32 {
        self.0 >> 8
    }

    fn strength(self) -> u8 {
        self.0 as u8
    }
}

/// Each number once, with its greatest strength.
fn strongest(mut values: Vec<Strong>) -> Vec<Strong> {
    values.sort_unstable();
    values.chunk_by(|one, next| one.number() == next.number()).map(|same| same[same.len() - 1]).collect()
}

pub(crate) struct Lane {
    /// Empty unless it is dense.
    bits: Vec<u64>,
    /// Empty if it is dense.
    documents: Vec<u32>,
    /// With bits and strengths: how many of its documents come before each word of the bits.
    ranks: Vec<u32>,
    /// Empty where a profile's documents all have the term alike.
    strengths: Vec<u8>,
    cells: Vec<Strong>,
    /// For each 32 of all cells: how many of its own come before them, and a bit for each that is its own.
    cell_words: Vec<(u32, u32)>,
    /// Where each of its cells begins in `profiles`, and where the last ends.
    starts: Vec<u32>,
    profiles: Vec<Strong>,
}

impl Lane {
    /// `matches` are documents in order, with strengths. `is_of_profiles` says that a profile's are all alike.
    pub(crate) fn of(matches: &[(u32, u8)], is_of_profiles: bool, columns: &Columns) -> Option<Self> {
        matches.first()?;
        let profile =
            |(document, strength): &(u32, u8)| Strong::new(columns.document_profiles[*document as usize], *strength);
        let profiles = strongest(matches.iter().map(profile).collect());
        let cell_of = |profile: &Strong| columns.profile_cells[profile.number() as usize];
        let (mut cells, mut starts) = (Vec::new(), vec![0]);
        for own in profiles.chunk_by(|one, next| cell_of(one) == cell_of(next)) {
            cells.push(Strong::new(cell_of(&own[0]), own.iter().map(|one| one.strength()).max().unwrap_or(0)));
            starts.push(starts[starts.len() - 1] + own.len() as u32);
        }
        let mut cell_words = vec![(0, 0_u32); columns.cells.len().div_ceil(32)];
        cells.iter().for_each(|cell| cell_words[cell.number() as usize / 32].1 |= 1 << (cell.number() % 32));
        for place in 1..cell_words.len() {
            cell_words[place].0 = cell_words[place - 1].0 + cell_words[place - 1].1.count_ones();
        }
        let (bits, documents, ranks, strengths) = Default::default();
        let mut lane = Self { bits, documents, ranks, strengths, cells, cell_words, starts, profiles };
        if matches.len() * DENSE_FROM >= columns.prices.len() {
            lane.bits = bits::empty(columns.prices.len());
            matches.iter().for_each(|(document, _)| bits::add(&mut lane.bits, *document));
        } else {
            lane.documents = matches.iter().map(|(document, _)| *document).collect();
        }
        if !is_of_profiles {
            lane.strengths = matches.iter().map(|(_, strength)| *strength).collect();
            let before = |count: &mut u32, word: &u64| Some(std::mem::replace(count, *count + word.count_ones()));
            lane.ranks = lane.bits.iter().scan(0, before).collect();
        }
        Some(lane)
    }

    pub(crate) fn bytes(&self) -> usize {
        let numbers = self.documents.len() + self.ranks.len() + self.cells.len() * 2 + self.profiles.len();
        (self.bits.len() + self.cell_words.len()) * 8 + numbers * 4 + self.strengths.len()
    }

    pub(crate) fn is_of_profiles(&self) -> bool {
        self.strengths.is_empty()
    }

    pub(crate) fn bits(&self) -> &[u64] {
        &self.bits
    }

    /// Adds its documents to a part of a set, which begins with that set's word `first_word`.
    pub(crate) fn mark(&self, set: &mut [u64], first_word: usize) {
        if !self.bits.is_empty() {
            return bits::join(set, &self.bits[first_word..], |own, other| own | other);
        }
        let (first, end) = (first_word as u32 * 64, (first_word + set.len()) as u32 * 64);
        let from = &self.documents[self.documents.partition_point(|document| *document < first)..];
        from.iter().take_while(|document| **document < end).for_each(|document| bits::add(set, document - first));
    }

    /// Writes its greatest strength in those cells that have it, from the one with the number `first`.
    pub(crate) fn bound_cells(&self, first: u32, bounds: &mut [u8]) {
        let (own, end) = (&self.cells[self.rank(first)..], first + bounds.len() as u32);
        let own = own.iter().take_while(|cell| cell.number() < end);
        own.for_each(|cell| bounds[(cell.number() - first) as usize] = cell.strength());
    }

    /// How many of its cells come before this one.
    fn rank(&self, cell: u32) -> usize {
        let (before, word) = self.cell_words[cell as usize / 32];
        (before + (word & ((1 << (cell % 32)) - 1)).count_ones()) as usize
    }

    fn in_cell(&self, cell: u32) -> &[Strong] {
        let has_it = self.cell_words[cell as usize / 32].1 >> (cell % 32) & 1 == 1;
        let place = has_it.then(|| self.rank(cell));
        place.map_or(&[], |place| &self.profiles[self.starts[place] as usize..self.starts[place + 1] as usize])
    }

    pub(crate) fn fetch(&self, cell: u32) -> u32 {
        let own = self.in_cell(cell);
        own.iter().step_by(16).chain(own.last()).fold(0, |all, one| all ^ one.0)
    }

    /// Writes its strength in those of a cell's profiles that have it, the first of which has the number `first`.
    pub(crate) fn bound_profiles(&self, cell: u32, first: u32, bounds: &mut [u8]) {
        self.in_cell(cell).iter().for_each(|own| bounds[(own.number() - first) as usize] = own.strength());
    }

    pub(crate) fn strength(&self, document: u32, profile: u32) -> u8 {
        if !self.bits.is_empty() && !bits::has(&self.bits, document) {
            0
        } else if self.is_of_profiles() {
            let place = self.profiles.binary_search_by_key(&profile, |own| own.number());
            place.map_or(0, |place| self.profiles[place].strength())
        } else if let Some(before) = self.ranks.get(document as usize / 64) {
            let in_word = self.bits[document as usize / 64] & ((1 << (document % 64)) - 1);
            self.strengths[(before + in_word.count_ones()) as usize]
        } else {
            self.documents.binary_search(&document).map_or(0, |place| self.strengths[place])
        }
    }
}
