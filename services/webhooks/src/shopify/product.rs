//! Shopify's products. A body has the whole of one, so the journal's own order of times settles which counts.

use giftgenius_catalog::{Gift, GiftId};
use giftgenius_feeds::{item_alias, product_alias};
use giftgenius_index::Change;
use jiff::Timestamp;
use serde_json::Value;

use super::inventory;
use crate::catalog::{completed, same_variant};
use crate::delivery::{Delivery, Outcome, Refusal, Result, items, stock, text};
use crate::notes::{note, notes_on};

/// A product's other notes are named after its id in the catalog.
const DELETED: &str = "";

/// The product's alias, whether it is deleted, and its id in the catalog when it was last heard of.
fn identity(delivery: &Delivery) -> Result<(String, bool, Option<String>)> {
    let alias = product_alias(&delivery.body["id"]).ok_or(Refusal::Lacks("id"))?;
    let (deletions, mut ids): (Vec<_>, Vec<_>) =
        notes_on(&delivery.service.index, &alias).into_iter().partition(|own| own.name == DELETED);
    Ok((alias, !deletions.is_empty(), ids.pop().map(|newest| newest.name)))
}

/// A body gives a count for every variant, and does not say whether Shopify heeds it.
fn count_stock(delivery: &Delivery, gift: &mut Gift, known: Option<&Gift>) {
    let known = known.map_or(&[][..], |gift| &gift.variants);
    let is_silent =
        |body: &&Value| body.get("inventory_management").is_none() && body["inventory_policy"] != "continue";
    for body in items(&delivery.body["variants"]).filter(is_silent) {
        let id = body["id"].to_string();
        let Some(variant) = gift.variants.iter_mut().find(|variant| variant.id.0 == id) else { continue };
        let count = stock(&body["inventory_quantity"]);
        // A new variant with nothing in stock is taken for sold out, which is the safer mistake.
        let was_counted = same_variant(known, variant).is_none_or(|place| known[place].stock.is_some());
        let told = item_alias(&body["inventory_item_id"]).and_then(|item| inventory::is_counted(delivery, &item));
        let has_had_stock = count.max(stock(&body["old_inventory_quantity"])) > Some(0);
        if told.unwrap_or(was_counted || has_had_stock) {
            variant.stock = count.or(variant.stock);
        }
    }
}

pub(super) fn changed(delivery: &Delivery, time: Timestamp) -> Result {
    let ((alias, is_deleted, last_id), body) = (identity(delivery)?, delivery.body);
    let (handle, variants) = (text(&body["handle"]), || items(&body["variants"]));
    if handle.is_empty() || variants().next().is_none() {
        return Err(Refusal::Lacks("handle or no variants"));
    } else if is_deleted {
        return Ok(Outcome::PassedOver);
    }
    let codes = last_id.clone().into_iter().chain([alias.clone(), handle.to_owned()]);
    let mut known = delivery.known(&codes.chain(variants().map(|one| one["id"].to_string())).collect::<Vec<_>>())?;
    if known.is_none() {
        // A copy of a product may have its SKUs, but not its title too.
        let by_sku = delivery.on_offer(variants().map(|one| text(&one["sku"])))?;
        known = by_sku.filter(|gift| gift.texts.iter().any(|own| own.title.starts_with(text(&body["title"]))));
    }
    let id = known.as_ref().map(|gift| gift.id.0.clone()).or(last_id).unwrap_or_else(|| handle.to_owned());
    let change = match delivery.read(known.as_ref(), |pushed| pushed.shopify(body)) {
        None => (GiftId(id.clone()), Change::Delete),
        Some(mut gift) => {
            count_stock(delivery, &mut gift, known.as_ref());
            if let Some(known) = &known {
                // Past the first hundred, a body has only the variants' ids.
                let is_cut_short = items(&body["variant_gids"]).count() > variants().count();
                let told: Vec<_> = gift.variants.iter().filter_map(|own| same_variant(&known.variants, own)).collect();
                gift = completed(gift, known);
                let untold =
                    known.variants.iter().enumerate().filter(|(place, _)| is_cut_short && !told.contains(place));
                gift.variants.extend(untold.map(|(_, variant)| variant.clone()));
            }
            delivery.upsert(Gift { id: GiftId(id.clone()), ..gift })
        }
    };
    delivery.write(vec![change, note(&alias, id, None)], Some(time))?;
    // Levels may have overtaken the body that says whose they are.
    for item in variants().filter_map(|variant| item_alias(&variant["inventory_item_id"])) {
        if notes_on(&delivery.service.index, &item).last().is_some_and(|newest| newest.time > time) {
            inventory::restock(delivery, &item)?;
        }
    }
    Ok(Outcome::Applied)
}

/// The body has nothing but the id, which Shopify never uses again.
pub(super) fn deleted(delivery: &Delivery, time: Timestamp) -> Result {
    let (alias, _, last_id) = identity(delivery)?;
    let id = delivery.on_offer([&alias])?.map(|gift| gift.id).or(last_id.map(GiftId));
    let outcome = if id.is_some() { Outcome::Applied } else { Outcome::UnknownProduct };
    let changes = id.map(|id| (id, Change::Delete)).into_iter().chain([note(&alias, DELETED, None)]);
    delivery.write(changes.collect(), Some(time)).map(|()| outcome)
}
