//! Writes the table.

use giftgenius_catalog::{Correction, GiftId};
use giftgenius_index::Entry;
use giftgenius_recommender::{Recommender, Result, unreadable};

use super::ACTIVE;
use super::cells::{NAMES, ages_cell, cells};

/// Columns that only inform.
pub(super) const NOW: [&str; 3] = ["interests now", "ages now", "kind now"];

fn as_text(cell: String) -> String {
    if cell.trim_start_matches(' ').starts_with(ACTIVE) { format!("'{cell}") } else { cell }
}

fn row(shop: Recommender, id: &GiftId, entry: Option<&Entry>) -> impl Iterator<Item = String> + use<> {
    let (taxonomy, none) = (shop.snapshot.taxonomy(), Correction::default());
    let title = entry.map(|entry| entry.gift.title(shop.settings.language).to_owned());
    let now = entry.map(|Entry { tags, .. }| {
        let interests: Vec<&str> =
            tags.interests.iter().map(|one| taxonomy.interest(one.interest).id.as_str()).collect();
        [
            interests.join(", "),
            ages_cell(tags.audience.ages),
            tags.kind.map(|id| taxonomy.kind(id).id.clone()).unwrap_or_default(),
        ]
    });
    let own = cells(shop.snapshot.correction(id).unwrap_or(&none));
    let revision = shop.snapshot.corrections().gifts.revision(id).to_string();
    [id.0.clone(), title.unwrap_or_default()]
        .into_iter()
        .chain(own)
        .chain(now.unwrap_or_default())
        .chain([revision])
        .map(as_text)
}

/// As CSV: the products that have a correction and, with `all`, the others after them. Also gives the count of rows.
pub fn export(shop: Recommender, all: bool) -> Result<(Vec<u8>, usize)> {
    let (snapshot, mut table, mut rows) = (shop.snapshot, csv::Writer::from_writer(Vec::new()), 0);
    let in_memory = "the rows are of one length, and go to memory";
    table.write_record(["id", "title"].into_iter().chain(NAMES).chain(NOW).chain(["revision"])).expect(in_memory);
    let mut write = |id: &GiftId, entry: Option<&Entry>| {
        rows += 1;
        table.write_record(row(shop, id, entry)).expect(in_memory);
    };
    for (id, _) in snapshot.corrections().gifts.iter() {
        let entry = snapshot.locate(&id.0).map(|at| snapshot.entry(at)).transpose().map_err(unreadable)?;
        write(id, entry.as_ref());
    }
    for at in snapshot.products().take_while(|_| all) {
        let entry = snapshot.entry(at).map_err(unreadable)?;
        if snapshot.correction(&entry.gift.id).is_none() {
            write(&entry.gift.id, Some(&entry));
        }
    }
    let text = table.into_inner().expect(in_memory);
    // Excel reads UTF-8 only after this mark.
    Ok((if text.is_ascii() { text } else { ["\u{feff}".as_bytes(), &text].concat() }, rows))
}
