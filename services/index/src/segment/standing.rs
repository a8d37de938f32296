//! An index segment's documents in order of merit, under what has been learnt. It is made anew when that changes.

use foldhash::HashMap;
use giftgenius_learning::{Key, Learnt};
use giftgenius_taxonomy::{InterestId, Taxonomy};

use super::columns::{Columns, Merit};
use super::opened::IndexSegment;

/// A profile's documents that have one merit, which stand in order of price.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(crate) merit: f32,
    /// In [`Standing::documents`], where the next run's begins.
    pub(crate) start: u32,
}

/// The most that some documents are worth, and where the first and the last of them stand. It is coarse, so that a
/// cell's profiles take few lines of the processor's cache.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    merit: u16,
    /// Each is one of 256 stretches of the documents.
    pub(crate) first: u8,
    pub(crate) last: u8,
}

impl Reach {
    const MERIT_STEPS: f32 = 8_192.0;

    fn of(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self { merit: 0, first: u8::MAX, last: 0 }, |all, one| Self {
            merit: all.merit.max(one.merit),
            first: all.first.min(one.first),
            last: all.last.max(one.last),
        })
    }

    pub(crate) fn merit(self) -> f32 {
        f32::from(self.merit) * (1.0 / Self::MERIT_STEPS)
    }
}

pub(crate) fn stretch_of(document: u32, documents: usize) -> u8 {
    (u64::from(document) * 256 / documents as u64) as u8
}

/// Products, in order, each with its factor.
pub(crate) type Favoured = [(u32, f32)];

pub(crate) struct Standing {
    pub(crate) documents: Vec<u32>,
    /// One more ends the last.
    pub(crate) runs: Vec<Run>,
    /// By profile, its first and best run. One more ends the last.
    pub(crate) first_runs: Vec<u32>,
    pub(crate) profiles: Vec<Reach>,
    pub(crate) cells: Vec<Reach>,
    pub(crate) favoured: HashMap<InterestId, Vec<(u32, f32)>>,
}

/// What has been learnt of a document's product, whatever is asked for: the factors of its sales and its rating.
pub(crate) fn learnt_factors(columns: &Columns, document: usize, learnt: &Learnt) -> [f32; 2] {
    let sales = learnt.has_sales().then(|| {
        let cell = columns.profile_cells[columns.document_profiles[document] as usize];
        learnt.sales_factor(Key(columns.details[document].id_hash), columns.cells[cell as usize].idea as u16)
    });
    [sales.unwrap_or(1.0), if learnt.is_off { 1.0 } else { columns.merits[document].rating() }]
}

/// All of a score that no request changes.
pub(crate) fn merit(prior: f32, [sales, rating]: [f32; 2]) -> f32 {
    prior * sales * rating
}

impl Standing {
    pub(crate) fn of(index_segment: &IndexSegment, learnt: &Learnt, taxonomy: &Taxonomy) -> Self {
        let columns = &index_segment.columns;
        let of_document = |(place, own): (usize, &Merit)| merit(own.prior(), learnt_factors(columns, place, learnt));
        let merits: Vec<f32> = columns.merits.iter().enumerate().map(of_document).collect();
        let mut ends = vec![0; columns.profile_cells.len() + 1];
        columns.document_profiles.iter().for_each(|profile| ends[*profile as usize + 1] += 1);
        (1..ends.len()).for_each(|profile| ends[profile] += ends[profile - 1]);
        let mut documents = vec![0; merits.len()];
        for (document, profile) in (0..).zip(&columns.document_profiles) {
            documents[ends[*profile as usize]] = document;
            ends[*profile as usize] += 1;
        }
        let (mut runs, mut first_runs, mut start) = (Vec::new(), Vec::with_capacity(ends.len()), 0);
        let mut profiles = Vec::with_capacity(ends.len());
        let merit_of = |document: &u32| merits[*document as usize];
        for end in &ends[..ends.len() - 1] {
            first_runs.push(runs.len() as u32);
            let own = &mut documents[start..*end];
            profiles.push(Reach::of(own.iter().map(|one| {
                let stretch = stretch_of(*one, merits.len());
                Reach { merit: (merit_of(one) * Reach::MERIT_STEPS).ceil() as u16, first: stretch, last: stretch }
            })));
            own.sort_by(|one, other| merit_of(other).total_cmp(&merit_of(one)));
            for run in own.chunk_by(|one, next| merit_of(one) == merit_of(next)) {
                runs.push(Run { merit: merit_of(&run[0]), start: start as u32 });
                start += run.len();
            }
        }
        first_runs.push(runs.len() as u32);
        runs.push(Run { merit: 0.0, start: start as u32 });
        runs.shrink_to_fit();
        let cells = (0..columns.cells.len() as u32)
            .map(|cell| Reach::of(profiles[columns.profiles_of(cell)].iter().copied()))
            .collect();
        let favoured = learnt.favours.iter().filter_map(|(interest, factors)| {
            Some((taxonomy.interest_by_id(interest)?, index_segment.located(factors)))
                .filter(|(_, own)| !own.is_empty())
        });
        Self { documents, runs, first_runs, profiles, cells, favoured: favoured.collect() }
    }
}
