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

/// The catalog's product that is, or has as a variant, what has this id or SKU.
fn find(delivery: &Delivery, id: u64, sku: &str) -> Result<Option<Gift>> {
    let last_id = notes_on(&delivery.service.index, &subject(id)).pop().map(|own| own.name).unwrap_or_default();
    delivery.known(&[last_id, sku.to_owned(), id.to_string()])
}

/// A variable product's body lists only its variations' ids. Until one of them comes, its own offer stands for all.
fn variations(body: &Value, known: &Gift) -> Vec<Variant> {
    let ids: Vec<u64> = items(&body["variations"]).filter_map(Value::as_u64).collect();
    let is_left = |own: &&Variant| own.cart_number().is_none_or(|(_, id)| ids.contains(&id));
    let mut variants: Vec<Variant> = known.variants.iter().filter(is_left).cloned().collect();
    variants.retain(|own| own.id.0 != body["id"].to_string());
    // Variations that have one count are taken to share their product's.
    let is_shared = body["manage_stock"] == true && variants.windows(2).all(|two| two[0].stock == two[1].stock);
    let count = match text(&body["stock_status"]) {
        "outofstock" => Some(0),
        _ => stock(&body["stock_quantity"]).filter(|_| is_shared && body["backorders_allowed"] != true),
    };
    variants.iter_mut().for_each(|own| own.stock = count.or(own.stock));
    variants
}

fn with_product(body: &Value, new: Gift, known: Option<&Gift>) -> Gift {
    let Some(known) = known else { return new };
    let variations = Some(variations(body, known)).filter(|own| body["type"] == "variable" && !own.is_empty());
    let gift = completed(new, known);
    Gift { variants: variations.unwrap_or(gift.variants), ..gift }
}

/// Replaces, adds or, with no `new` one, removes a variation.
fn with_variation(mut gift: Gift, (parent, id): (Option<u64>, u64), new: Option<Variant>) -> Gift {
    let by_id = gift.variants.iter().position(|own| own.id.0 == id.to_string());
    // Where the catalog has WooCommerce's ids, another id is another variation.
    let by_likeness = new.as_ref().and_then(|new| same_variant(&gift.variants, new));
    match (by_id.or(by_likeness.filter(|place| gift.variants[*place].cart_number().is_none())), new) {
        (Some(place), Some(new)) => gift.variants[place] = completed_variant(new, &gift.variants[place]),
        (Some(place), None) => _ = gift.variants.remove(place),
        (None, new) => gift.variants.extend(new),
    }
    if gift.variants.len() > 1 {
        gift.variants.retain(|own| own.id.0.parse().ok() != parent || parent.is_none());
    }
    gift
}

pub(super) fn changed(delivery: &Delivery, time: Timestamp, is_deleted: bool) -> Result {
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
    let newest = notes_on(index, &subject(id)).into_iter().filter_map(|own| own.value).chain(fed_at).max();
    // WPML and Polylang send each translation as a product.
    let is_translation = body.get("lang").is_some()
        && parent.is_none()
        && known.as_ref().is_some_and(|gift| gift.id.0 != id.to_string() && gift.id.0.parse::<u64>().is_ok());
    if newest > Some(version) || is_translation {
        return Ok(Outcome::PassedOver);
    }
    let new = (!is_deleted).then(|| delivery.read(known.as_ref(), |pushed| pushed.woocommerce(body))).flatten();
    let is_one_of_several =
        |gift: &Gift| gift.variants.len() > 1 && gift.variants.iter().any(|own| own.id.0 == id.to_string());
    let is_variation = parent.is_some() || (is_deleted && known.as_ref().is_some_and(is_one_of_several));
    let change = match (known, new) {
        // A variation must not bring back a product that has been withdrawn.
        (Some(gift), _) if is_variation && index.latest(&gift.id.0)?.is_none() => None,
        (Some(gift), new) if is_variation => {
            let variant = new.and_then(|mut new| new.variants.pop());
            Some(delivery.upsert(with_variation(gift, (parent, id), variant)))
        }
        (None, _) if parent.is_some() => None,
        (known, Some(new)) => Some(delivery.upsert(with_product(body, new, known.as_ref()))),
        (known, None) => known.map(|gift| (gift.id, Change::Delete)),
    };
    let outcome = if change.is_some() { Outcome::Applied } else { Outcome::UnknownProduct };
    // A variation is noted under its own id, or its deletion, sent again, would be taken for its product's.
    let name = change.as_ref().filter(|_| !is_variation).map_or_else(|| GiftId(id.to_string()), |(id, _)| id.clone());
    delivery
        .write(change.into_iter().chain([note(&subject(id), name, Some(version))]).collect(), None)
        .map(|()| outcome)
}
