//! What must be remembered from one delivery to the next: a platform's ids, versions and levels of stock.
//!
//! A note is written to the journal as the stock of a product that does not exist. So it is durable together with
//! the change that it belongs to, the newer of two wins, and it is dropped when the journal's old updates are.

use giftgenius_catalog::{GiftId, VariantId};
use giftgenius_index::{Change, LiveIndex};
use jiff::Timestamp;

pub(crate) struct Note {
    pub(crate) name: String,
    pub(crate) value: Option<u32>,
    pub(crate) time: Timestamp,
}

/// No feed's id has a line break.
fn id_of(subject: &str) -> GiftId {
    GiftId(format!("note\n{subject}"))
}

pub(crate) fn note(subject: &str, name: impl ToString, value: Option<u32>) -> (GiftId, Change) {
    (id_of(subject), Change::Stock { variant_id: VariantId(name.to_string()), stock: value })
}

/// The newest of each name, the oldest of them first.
pub(crate) fn notes_on(index: &LiveIndex, subject: &str) -> Vec<Note> {
    let notes = index.updates_of(&id_of(subject)).into_iter().filter_map(|update| match update.change {
        Change::Stock { variant_id, stock } => Some(Note { name: variant_id.0, value: stock, time: update.time }),
        _ => None,
    });
    let mut notes: Vec<Note> = notes.collect();
    notes.sort_by_key(|note| note.time);
    notes
}
