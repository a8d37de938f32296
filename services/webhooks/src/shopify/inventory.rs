//! Shopify's stock, which it counts for an "inventory item" at each of a shop's locations.

use giftgenius_catalog::GiftId;
use giftgenius_feeds::item_alias;
use giftgenius_index::Change;
use jiff::{SignedDuration, Timestamp};

use crate::delivery::{Delivery, Outcome, Refusal, Result, number, stock};
use crate::notes::{Note, note, notes_on};

/// The subject of a note on each location that has been heard of.
const LOCATIONS: &str = "shopify:locations";
/// Among an item's levels, the note on whether it is counted at all.
const COUNTED: &str = "counted";

/// And the note on the count in its product's body, which is of all locations.
const TOTAL: &str = "total";
/// A sale brings a product's body and a level together, in either order.
const TOGETHER: SignedDuration = SignedDuration::from_secs(2);

pub(super) fn total(item: &str, count: Option<u32>) -> (GiftId, Change) {
    note(item, TOTAL, count)
}

/// What the inventory webhooks say on whether Shopify counts an item.
pub(super) fn is_counted(delivery: &Delivery, item: &str) -> Option<bool> {
    notes_on(&delivery.service.index, item).iter().rfind(|own| own.name != TOTAL).map(|newest| newest.value.is_some())
}

/// Gives an item's variant the stock that its levels add up to, as of the newest of them.
pub(super) fn restock(delivery: &Delivery, item: &str) -> Result {
    let (index, gift) = (&delivery.service.index, delivery.service.index.latest_by_sku(item)?);
    let variant = gift.iter().flat_map(|gift| &gift.variants).find(|own| own.aliases.iter().any(|alias| alias == item));
    let Some((gift, variant)) = gift.as_ref().zip(variant) else { return Ok(Outcome::UnknownProduct) };
    let (of_body, notes): (Vec<Note>, Vec<Note>) = notes_on(index, item).into_iter().partition(|own| own.name == TOTAL);
    let with = |level: &Note| of_body.iter().find(|own| own.time.duration_since(level.time).abs() <= TOGETHER)?.value;
    let levels: Vec<&Note> = notes.iter().filter(|own| own.name != COUNTED).collect();
    let total = levels.iter().filter_map(|level| level.value).fold(0, u32::saturating_add);
    // With a location's level unknown, the total shows only that there is at least so much.
    let is_telling = levels.len() >= notes_on(index, LOCATIONS).len() || variant.stock.is_some_and(|own| own < total);
    let (time, stock) = match (notes.last(), levels.last()) {
        (Some(Note { value: None, time, .. }), _) => (*time, None),
        // The body also counts the locations that have not been heard of.
        (_, Some(newest)) if is_telling || with(newest).is_some() => (newest.time, with(newest).or(Some(total))),
        _ => return Ok(Outcome::PassedOver),
    };
    let change = Change::Stock { variant_id: variant.id.clone(), stock };
    delivery.write(vec![(gift.id.clone(), change)], Some(time)).map(|()| Outcome::Applied)
}

pub(super) fn level(delivery: &Delivery, time: Timestamp, is_connected: bool) -> Result {
    let item = item_alias(&delivery.body["inventory_item_id"]).ok_or(Refusal::Lacks("inventory_item_id"))?;
    let location = number(delivery.body, "location_id")?;
    let available = if is_connected { stock(&delivery.body["available"]) } else { Some(0) };
    delivery.write(vec![note(&item, location, available), note(LOCATIONS, location, None)], Some(time))?;
    restock(delivery, &item)
}

pub(super) fn item(delivery: &Delivery, time: Timestamp) -> Result {
    let item = item_alias(&delivery.body["id"]).ok_or(Refusal::Lacks("id"))?;
    let is_counted = delivery.body["tracked"].as_bool().ok_or(Refusal::Lacks("tracked"))?;
    delivery.write(vec![note(&item, COUNTED, is_counted.then_some(1))], Some(time))?;
    restock(delivery, &item)
}
