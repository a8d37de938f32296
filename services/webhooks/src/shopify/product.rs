//! Shopify's products. A body has the whole of one, so the newest counts.

use giftgenius_catalog::{Gift, GiftId};
use giftgenius_feeds::{item_alias, product_alias};
use giftgenius_index::Change;
use jiff::Timestamp;
use serde_json::Value;

use super::inventory;
use crate::catalog::{completed, same_variant};
use crate::delivery::{Delivery, Outcome, Refusal, Result, items, stock, text};
use crate::notes::{Note, note, notes_on};

/// A product's other notes are named after its id in the catalog.
const DELETED: &str = "";

/// What is known of the body's product.
struct Identity {
    alias: String,
    is_deleted: bool,
    /// Of its newest body: its id in the catalog, with a value if that was its handle.
    last: Option<Note>,
}

impl Identity {
    fn of(delivery: &Delivery) -> Result<Self> {
        let alias = product_alias(&delivery.body["id"]).ok_or(Refusal::Lacks("id"))?;
        let (deletions, mut ids): (Vec<_>, Vec<_>) =
            notes_on(&delivery.service.index, &alias).into_iter().partition(|own| own.name == DELETED);
        Ok(Self { alias, is_deleted: !deletions.is_empty(), last: ids.pop() })
    }

    /// A handle may pass to another product.
    fn is_another(&self, gift: &Gift) -> bool {
        let aliases = || gift.variants.iter().flat_map(|variant| &variant.aliases);
        aliases().any(|own| own.starts_with("shopify:product:")) && aliases().all(|own| *own != self.alias)
    }

    /// Its last id in the catalog, unless another product has that now.
    fn last_id(&self, delivery: &Delivery) -> Result<Option<GiftId>> {
        let Some(last) = &self.last else { return Ok(None) };
        let is_taken = delivery.service.index.latest(&last.name)?.is_some_and(|gift| self.is_another(&gift));
        Ok((!is_taken).then(|| GiftId(last.name.clone())))
    }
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
    let (identity, body) = (Identity::of(delivery)?, delivery.body);
    let (handle, variants) = (text(&body["handle"]), || items(&body["variants"]));
    if handle.is_empty() || variants().next().is_none() {
        return Err(Refusal::Lacks("handle or no variants"));
    } else if identity.is_deleted || identity.last.as_ref().is_some_and(|last| last.time > time) {
        return Ok(Outcome::PassedOver);
    }
    let last_id = identity.last_id(delivery)?;
    let names = [identity.alias.clone(), handle.to_owned(), last_id.clone().unwrap_or_default().0];
    let ids: Vec<String> = variants().map(|one| one["id"].to_string()).chain(names).collect();
    let mut known = delivery.known(&ids, "")?;
    if known.is_none() {
        // A copy of a product may have its SKUs, but not its title too.
        let by_sku = variants().find_map(|one| delivery.known(&[], text(&one["sku"])).transpose()).transpose()?;
        known = by_sku.filter(|gift| gift.texts.iter().any(|own| own.title.starts_with(text(&body["title"]))));
    }
    let known = known.filter(|gift| !identity.is_another(gift));
    // Where its id is its handle, a new handle is a new id, as it will be in the next feed.
    let follows_handle = identity.last.as_ref().is_some_and(|last| last.value.is_some());
    let kept_id = known.as_ref().map(|gift| gift.id.clone()).or(last_id.clone()).filter(|_| !follows_handle);
    let id = kept_id.map_or_else(|| handle.to_owned(), |id| id.0);
    let moved = last_id.filter(|last| follows_handle && last.0 != id).map(|last| (last, Change::Delete));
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
    let counts: Vec<_> = variants()
        .filter_map(|one| Some((item_alias(&one["inventory_item_id"])?, stock(&one["inventory_quantity"]))))
        .collect();
    let own = [change, note(&identity.alias, &id, (id == handle).then_some(1))];
    let totals = counts.iter().map(|(item, count)| inventory::total(item, *count));
    delivery.write(own.into_iter().chain(moved).chain(totals).collect(), Some(time))?;
    // Levels may have overtaken the body that says whose they are.
    for (item, _) in counts {
        if notes_on(&delivery.service.index, &item).last().is_some_and(|newest| newest.time > time) {
            inventory::restock(delivery, &item)?;
        }
    }
    Ok(Outcome::Applied)
}

/// The body has nothing but the id, which Shopify never uses again.
pub(super) fn deleted(delivery: &Delivery, time: Timestamp) -> Result {
    let identity = Identity::of(delivery)?;
    let id = delivery.service.index.latest_by_sku(&identity.alias)?.map(|gift| gift.id).or(identity.last_id(delivery)?);
    let outcome = if id.is_some() { Outcome::Applied } else { Outcome::UnknownProduct };
    let changes = id.map(|id| (id, Change::Delete)).into_iter().chain([note(&identity.alias, DELETED, None)]);
    delivery.write(changes.collect(), Some(time)).map(|()| outcome)
}
