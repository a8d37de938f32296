//! WooCommerce's products. A product and each of its variations come apart, so each has a version of its own.

use giftgenius_catalog::{Gift, GiftId, Variant};
use giftgenius_index::Change;
use jiff::Timestamp;
use serde_json::Value;

use crate::catalog::{completed, completed_variant, same_variant};
use crate::delivery::{Delivery, Outcome, Refusal, Result, items, number, stock, text};
use crate::notes::{note, notes_on};

/// The subject of a note that is named after the id in the catalog, and has the second of the newest body.
fn subject(id: u64) -> String {
    format!("woocommerce:{id}")
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Event {
    Saved,
    Restored,
    Deleted,
}

fn version_of(delivery: &Delivery, id: u64) -> Option<u32> {
    notes_on(&delivery.service.index, &subject(id)).pop()?.value
}

/// The catalog's product that is, or has as a variant, what has this id or SKU.
fn find(delivery: &Delivery, id: u64, sku: &str) -> Result<Option<Gift>> {
    let last_id = notes_on(&delivery.service.index, &subject(id)).pop().map(|own| own.name).unwrap_or_default();
    delivery.known(&[last_id, id.to_string()], sku)
}

/// What a variable product's body, which lists only its variations' ids, leaves of the known ones.
fn variations(delivery: &Delivery, known: &Gift, version: u32) -> Result<Vec<Variant>> {
    let (body, own_id) = (delivery.body, |own: &Variant| own.id.0.parse::<u64>().ok());
    let version_of = |own: &Variant| own_id(own).and_then(|id| version_of(delivery, id));
    // A withdrawn product comes back as its feed had it, which is wrong if a variation has changed since.
    if delivery.service.index.latest(&known.id.0)?.is_none()
        && known.variants.iter().any(|own| version_of(own).is_some())
    {
        return Ok(Vec::new());
    }
    let ids: Vec<u64> = items(&body["variations"]).filter_map(Value::as_u64).collect();
    let is_newer = |own: &Variant| version_of(own) > Some(version);
    let is_left = |own: &&Variant| is_newer(own) || own.cart_number().is_none_or(|(_, id)| ids.contains(&id));
    let mut variants: Vec<Variant> = known.variants.iter().filter(is_left).cloned().collect();
    variants.retain(|own| own_id(own) != body["id"].as_u64());
    // Variations that have one count are taken to share their product's.
    let is_shared = body["manage_stock"] == true && variants.windows(2).all(|two| two[0].stock == two[1].stock);
    let count = match text(&body["stock_status"]) {
        "outofstock" => Some(0),
        _ => stock(&body["stock_quantity"]).filter(|_| is_shared && body["backorders_allowed"] != true),
    };
    variants.iter_mut().filter(|own| !is_newer(own)).for_each(|own| own.stock = count.or(own.stock));
    Ok(variants)
}

/// Where no variation is known, the product's own offer stands for all of them until a feed has it.
fn with_product(delivery: &Delivery, new: Gift, known: Option<&Gift>, version: u32) -> Result<Gift> {
    let Some(known) = known else { return Ok(new) };
    let variations = (delivery.body["type"] == "variable").then(|| variations(delivery, known, version)).transpose()?;
    let gift = completed(new, known);
    Ok(Gift { variants: variations.filter(|own| !own.is_empty()).unwrap_or(gift.variants), ..gift })
}

/// Replaces, adds or, with no `new` one, removes a variation.
fn with_variation(mut gift: Gift, id: u64, new: Option<Variant>) -> Gift {
    let by_id = gift.variants.iter().position(|own| own.id.0 == id.to_string());
    // Where the catalog has WooCommerce's ids, another id is another variation.
    let by_likeness = new.as_ref().and_then(|new| same_variant(&gift.variants, new));
    match (by_id.or(by_likeness.filter(|place| gift.variants[*place].cart_number().is_none())), new) {
        (Some(place), Some(new)) => gift.variants[place] = completed_variant(new, &gift.variants[place]),
        (Some(place), None) => _ = gift.variants.remove(place),
        (None, new) => gift.variants.extend(new),
    }
    gift
}

pub(super) fn changed(delivery: &Delivery, time: Timestamp, event: Event) -> Result {
    let is_deleted = event == Event::Deleted;
    let (body, index, id) = (delivery.body, &delivery.service.index, number(delivery.body, "id")?);
    if !is_deleted && body.get("price").or(body.get("regular_price")).is_none() {
        return Err(Refusal::Lacks("price"));
    }
    let (parent, version) = (body["parent_id"].as_u64().filter(|parent| *parent > 0), time.as_second() as u32);
    let known = match parent {
        Some(parent) => {
            find(delivery, parent, "")?.map_or_else(|| find(delivery, id, text(&body["sku"])), |own| Ok(Some(own)))?
        }
        None => find(delivery, id, text(&body["sku"]))?,
    };
    let fed = known.as_ref().map(|gift| index.as_fed(&gift.id.0)).transpose()?.flatten();
    let fed_at = fed.map(|gift| index.snapshot().manifest().recipe.time_of(Some(&gift)).as_second() as u32);
    let is_withdrawn = known.as_ref().map(|gift| index.latest(&gift.id.0)).transpose()?.flatten().is_none();
    // A deletion is dated by its arrival, which may be after the undoing of it.
    let newest = version_of(delivery, id).filter(|_| event != Event::Restored || !is_withdrawn).max(fed_at);
    let is_stood_for =
        known.iter().flat_map(|gift| &gift.variants).any(|own| parent.is_some() && own.id.0.parse().ok() == parent);
    // WPML and Polylang send each translation as a product.
    let is_translation = body.get("lang").is_some()
        && parent.is_none()
        && known.as_ref().is_some_and(|gift| gift.id.0 != id.to_string() && gift.id.0.parse::<u64>().is_ok());
    if newest > Some(version) || is_translation || is_stood_for {
        return Ok(Outcome::PassedOver);
    }
    let new = (!is_deleted).then(|| delivery.read(known.as_ref(), |pushed| pushed.woocommerce(body))).flatten();
    let is_one_of_several =
        |gift: &Gift| gift.variants.len() > 1 && gift.variants.iter().any(|own| own.id.0 == id.to_string());
    let is_variation = parent.is_some() || (is_deleted && known.as_ref().is_some_and(is_one_of_several));
    let change = match (known, new) {
        // A variation must not bring back a product that has been withdrawn.
        _ if is_variation && is_withdrawn => None,
        (Some(gift), new) if is_variation => {
            let variant = new.and_then(|mut new| new.variants.pop());
            Some(delivery.upsert(with_variation(gift, id, variant)))
        }
        (known, Some(new)) => Some(delivery.upsert(with_product(delivery, new, known.as_ref(), version)?)),
        (known, None) => known.map(|gift| (gift.id, Change::Delete)),
    };
    let outcome = if change.is_some() { Outcome::Applied } else { Outcome::UnknownProduct };
    // A variation is noted under its own id, or its deletion, sent again, would be taken for its product's.
    let name = change.as_ref().filter(|_| !is_variation).map_or_else(|| GiftId(id.to_string()), |(id, _)| id.clone());
    delivery
        .write(change.into_iter().chain([note(&subject(id), name, Some(version))]).collect(), None)
        .map(|()| outcome)
}
