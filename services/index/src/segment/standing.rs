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

/// Products, in order, each with its factor.
pub(crate) type Favoured = [(u32, f32)];

pub(crate) struct Standing {
    pub(crate) documents: Vec<u32>,
    /// One more ends the last.
    pub(crate) runs: Vec<Run>,
    /// By profile, its first and best run. One more ends the last.
    pub(crate) first_runs: Vec<u32>,
    pub(crate) best_in_profiles: Vec<f32>,
    pub(crate) best_in_cells: Vec<f32>,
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
        let merit_of = |document: &u32| merits[*document as usize];
        for end in &ends[..ends.len() - 1] {
            first_runs.push(runs.len() as u32);
            let own = &mut documents[start..*end];
            own.sort_by(|one, other| merit_of(other).total_cmp(&merit_of(one)));
            for run in own.chunk_by(|one, next| merit_of(one) == merit_of(next)) {
                runs.push(Run { merit: merit_of(&run[0]), start: start as u32 });
                start += run.len();
            }
        }
        let best_in_profiles: Vec<f32> = first_runs.iter().map(|run| runs[*run as usize].merit).collect();
        first_runs.push(runs.len() as u32);
        runs.push(Run { merit: 0.0, start: start as u32 });
        runs.shrink_to_fit();
        let best_in_cell = |cell| best_in_profiles[columns.profiles_of(cell)].iter().copied().fold(0.0, f32::max);
        let best_in_cells = (0..columns.cells.len() as u32).map(best_in_cell).collect();
        let favoured = learnt.favours.iter().filter_map(|(interest, factors)| {
            Some((taxonomy.interest_by_id(interest)?, index_segment.located(factors)))
                .filter(|(_, own)| !own.is_empty())
        });
        Self { documents, runs, first_runs, best_in_profiles, best_in_cells, favoured: favoured.collect() }
    }
}
