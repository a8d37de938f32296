//! Finds a platform's product in the catalog, and keeps what a feed has said of it and a webhook cannot.

use giftgenius_catalog::{Gift, GiftId, IdOwner, Variant};
use giftgenius_feeds::Pushed;
use giftgenius_index::Change;
use jiff::Timestamp;

use crate::delivery::{Delivery, Result};

impl Delivery<'_> {
    /// The product with the first of these ids or aliases, else with the SKU, else the feed's, which has been withdrawn.
    pub(crate) fn known(&self, ids: &[String], sku: &str) -> Result<Option<Gift>> {
        let (index, ids) = (&self.service.index, || ids.iter().filter(|id| !id.is_empty()));
        let by_id = |id: &String| if id.starts_with("shopify:") { index.latest_by_sku(id) } else { index.latest(id) };
        let first = ids().find_map(|id| by_id(id).transpose()).transpose()?;
        // A feed that has numeric SKUs for ids may have the platform's number on another product.
        let is_doubtful = |gift: &Gift| gift.variants.iter().all(|own| own.id_owner == IdOwner::Nobody);
        let by_sku = (!sku.is_empty() && first.as_ref().is_none_or(is_doubtful)).then(|| index.latest_by_sku(sku));
        let fed = || ids().find_map(|id| index.as_fed(id).transpose()).transpose();
        Ok(by_sku.transpose()?.flatten().or(first).map_or_else(fed, |gift| Ok(Some(gift)))?)
    }

    pub(crate) fn read(&self, known: Option<&Gift>, read: impl FnOnce(&Pushed) -> Option<Gift>) -> Option<Gift> {
        let snapshot = self.service.index.snapshot();
        let currency = self.currency.or(known.map(|gift| gift.variants[0].price.currency));
        let (curation, rates) = (&self.service.settings.curation, snapshot.rates());
        read(&Pushed { currency: currency.unwrap_or(rates.catalog()), curation, rates })
    }

    /// What puts a product in the catalog, unless the shop's settings hide it.
    pub(crate) fn upsert(&self, gift: Gift) -> (GiftId, Change) {
        let is_hidden = self.service.settings.curation.hides(&gift).is_some() || gift.variants.is_empty();
        (gift.id.clone(), if is_hidden { Change::Delete } else { Change::Upsert(Box::new(gift)) })
    }

    /// Returns once the changes are durable. With no time they come after all that is known.
    pub(crate) fn write(&self, changes: Vec<(GiftId, Change)>, time: Option<Timestamp>) -> Result<()> {
        Ok(self.service.index.change(changes, time)?)
    }
}

/// The place of the variant that is the same as one of a webhook.
pub(crate) fn same_variant(known: &[Variant], new: &Variant) -> Option<usize> {
    let only = |is_same: &dyn Fn(&Variant) -> bool| {
        let mut places = (0..known.len()).filter(|place| is_same(&known[*place]));
        places.next().filter(|_| places.next().is_none())
    };
    only(&|own| own.id == new.id)
        .or_else(|| only(&|own| new.sku.as_ref().is_some_and(|sku| own.sku.as_ref().unwrap_or(&own.id.0) == sku)))
        .or_else(|| only(&|own| own.option_values() == new.option_values()))
}

/// A webhook's variant, with what only a feed can say.
pub(crate) fn completed_variant(new: Variant, known: &Variant) -> Variant {
    // Days to wait for what had run out end when it is back.
    let lead_days = if known.stock.is_none() && new.stock.is_some() { 0 } else { known.lead_days };
    Variant {
        lead_days: new.lead_days.max(lead_days),
        id_owner: if new.id == known.id && known.id_owner == IdOwner::Nobody { IdOwner::Nobody } else { new.id_owner },
        // WooCommerce's bodies say whether the limit is one.
        max_quantity: new
            .max_quantity
            .or(known.max_quantity.filter(|most| *most > 1 || new.id_owner == IdOwner::Shopify)),
        released: known.released,
        expires: known.expires,
        url: new.url.or(known.url.clone()),
        ..new
    }
}

/// A webhook's product, under the id that corrections and sales know it by, with what only a feed can say.
pub(crate) fn completed(mut new: Gift, known: &Gift) -> Gift {
    if let ([text], [first, others @ ..]) = (new.texts.as_mut_slice(), known.texts.as_slice()) {
        text.language = first.language;
        new.texts.extend_from_slice(others);
    }
    let complete = |variant: Variant| match same_variant(&known.variants, &variant) {
        Some(place) => completed_variant(variant, &known.variants[place]),
        None => variant,
    };
    // A feed gives a category's whole path, and a webhook its last step.
    let is_same_category = new.category.is_none()
        || new.category.iter().chain(&new.tags).any(|own| Some(own.as_str()) == known.leaf_category());
    Gift {
        id: known.id.clone(),
        category: if is_same_category { known.category.clone() } else { new.category },
        standard_category: new.standard_category.or(known.standard_category.clone()),
        brand: new.brand.or(known.brand.clone()),
        url: new.url.or(known.url.clone()),
        images: if new.images.is_empty() { known.images.clone() } else { new.images },
        ages: new.ages.or(known.ages),
        gender: new.gender.or(known.gender),
        fulfilment: if known.fulfilment.ships() { new.fulfilment } else { known.fulfilment },
        adult: new.adult || known.adult,
        boost: new.boost.or(known.boost),
        rating: new.rating.or(known.rating),
        feed: known.feed,
        variants: new.variants.into_iter().map(complete).collect(),
        ..new
    }
}
