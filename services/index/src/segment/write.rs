//! Turns drafts into an index segment, on disk or in memory.

use std::io;
use std::path::Path;
use std::sync::Arc;

use giftgenius_catalog::{Progress, Silent};
use giftgenius_taxonomy::Taxonomy;
use tantivy::Directory;
use tantivy::directory::{MmapDirectory, RamDirectory};

use super::columns::{Cell, Columns, Detail, IdEntry, PriceChange, Slot};
use super::draft::Draft;
use super::opened::IndexSegment;
use super::records::{self, Records};
use super::terms::{Postings, PostingsWriter};
use crate::meaning::vector::{Vectors, signs};
use crate::store::Store;

/// Bounds the memory that writing one takes.
const MAX_PRODUCTS: usize = 1 << 18;
/// Below this, writing on two threads saves too little.
const SPLIT_FROM: usize = 20_000;
const PROGRESS_STEP: usize = 4_096;

impl IndexSegment {
    /// Splits products evenly, into an even number of shares if there are many. Like products stay together.
    pub(crate) fn shares(drafts: &mut [Draft]) -> Vec<&[Draft]> {
        drafts.sort_unstable_by_key(|draft| {
            (draft.idea, draft.facts, draft.leaning, draft.signature, draft.slot.tags_start)
        });
        let count = if drafts.len() < SPLIT_FROM { 1 } else { drafts.len().div_ceil(MAX_PRODUCTS).next_multiple_of(2) };
        drafts.chunks(drafts.len().div_ceil(count).max(1)).collect()
    }

    pub(crate) fn write(
        drafts: &[Draft],
        (tags, vectors): (&Store, &Vectors),
        taxonomy: &Taxonomy,
        folder: &Path,
        progress: &dyn Progress,
    ) -> io::Result<()> {
        std::fs::create_dir(folder)?;
        let directory = MmapDirectory::open(folder).map_err(io::Error::other)?;
        build(drafts, (tags, vectors), taxonomy, directory, progress)?.0.save(folder)
    }

    pub(crate) fn in_memory(drafts: &[Draft], records: Arc<Records>, taxonomy: &Taxonomy) -> io::Result<Self> {
        let (columns, postings) =
            build(drafts, (&records.tags, &records.vectors), taxonomy, RamDirectory::create(), &Silent)?;
        Ok(Self::new(columns, postings, records, taxonomy))
    }
}

/// The profile of each product on offer, the cell of each profile, and the cells. The drafts are in order.
fn grouped(drafts: &[Draft]) -> (Vec<u32>, Vec<u32>, Vec<Cell>) {
    let (mut profiles, mut profile_cells, mut cells) = (Vec::with_capacity(drafts.len()), Vec::new(), Vec::new());
    let mut last = None;
    for draft in drafts {
        let own = ((draft.idea, draft.facts), draft.signature);
        if !draft.candidates.is_empty() && last != Some(own) {
            let is_full = cells
                .last()
                .is_some_and(|cell: &Cell| profile_cells.len() - cell.first_profile as usize == Cell::MAX_PROFILES);
            if last.replace(own).is_none_or(|(cell, _)| cell != own.0) || is_full {
                cells.push(Cell {
                    idea: draft.idea.into(),
                    facts: draft.facts,
                    first_profile: profile_cells.len() as u32,
                });
            }
            profile_cells.push(cells.len() as u32 - 1);
        }
        profiles.push((profile_cells.len() as u32).saturating_sub(1));
    }
    (profiles, profile_cells, cells)
}

fn build(
    drafts: &[Draft],
    (tags, vectors): (&Store, &Vectors),
    taxonomy: &Taxonomy,
    directory: impl Directory,
    progress: &dyn Progress,
) -> io::Result<(Columns, Postings)> {
    let mut order = Vec::with_capacity(drafts.len());
    for (product, draft) in (0u32..).zip(drafts) {
        order.extend((0u32..).zip(&draft.candidates).map(|(place, one)| (one.price, draft.id_hash, product, place)));
    }
    order.sort_unstable();
    let count = order.len();
    let mut slots: Vec<Slot> = drafts.iter().map(|draft| draft.slot).collect();
    let (mut merits, mut after_cheaper) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let (mut details, mut supplies) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let (profiles, profile_cells, cells) = grouped(drafts);
    let mut occasions = vec![0; profile_cells.len() * taxonomy.occasions().len()];
    let mut postings = PostingsWriter::new(directory)?;
    let mut reported = 0;
    for (document, &(_, id_hash, product, place)) in order.iter().enumerate() {
        let (draft, slot) = (&drafts[product as usize], &mut slots[product as usize]);
        let (candidate, tagged) = (&draft.candidates[place as usize], records::tagged(tags, slot)?);
        postings.add(&tagged)?;
        merits.push(draft.merit);
        after_cheaper.push(std::mem::replace(&mut slot.after_dearest, document as u32 + 1));
        let (variant, copy_key, category) = (candidate.variant, tagged.tags.copy_key, draft.category);
        details.push(Detail { id_hash, product, variant, copy_key, category });
        supplies.push(candidate.supply);
        for (occasion, fit) in tagged.tags.occasions {
            occasions[usize::from(occasion.number()) * profile_cells.len() + profiles[product as usize] as usize] = fit;
        }
        if document % PROGRESS_STEP == 0 {
            let done = drafts.len() * document / count;
            progress.advance((done - std::mem::replace(&mut reported, done)) as u64);
        }
    }
    progress.advance((drafts.len() - reported) as u64);
    let postings = Postings::open(&postings.finish()?)?;
    let embedded = if drafts.iter().any(|draft| !vectors.get(draft.vector).is_empty()) { drafts } else { &[] };
    let document_vectors: Vec<u32> =
        order.iter().filter_map(|one| Some(embedded.get(one.2 as usize)?.vector)).collect();
    let signs_of =
        |number: &u32| signs(vectors.get(*number)).chain(std::iter::repeat(0)).take(vectors.dimensions.div_ceil(64));
    let columns = Columns {
        signs: document_vectors.iter().flat_map(signs_of).collect(),
        document_vectors,
        product_vectors: embedded.iter().map(|draft| draft.vector).collect(),
        merits,
        prices: order.iter().map(|(price, ..)| *price).collect(),
        after_cheaper,
        document_profiles: order.iter().map(|one| profiles[one.2 as usize]).collect(),
        profile_cells,
        cells,
        details,
        supplies,
        occasions,
        slots,
        ids: sorted((0..).zip(drafts).flat_map(|(product, draft)| {
            let variants = draft.variant_hashes.iter().map(move |hash| IdEntry::new(*hash, true, product));
            variants.chain([IdEntry::new(draft.id_hash, false, product)])
        })),
        price_changes: sorted((0..).zip(drafts).filter_map(|(product, draft)| {
            draft.next_price_change.map(|microsecond| PriceChange { microsecond, product })
        })),
    };
    Ok((columns, postings))
}

fn sorted<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut values: Vec<T> = values.collect();
    values.sort_unstable();
    values
}
