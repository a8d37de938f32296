//! Finds the products and variants that a batch of live updates names.

use std::collections::HashMap;
use std::rc::Rc;

use giftgenius_catalog::{Gift, GiftId, VariantId};
use giftgenius_index::LiveIndex;
use giftgenius_recommender::limits::{quoted, refuse};
use giftgenius_recommender::{RecommendError, Result, unreadable};

struct Family {
    id: GiftId,
    /// Sorted.
    variants: Vec<VariantId>,
    by_sku: HashMap<String, Vec<VariantId>>,
}

impl Family {
    fn of(gift: Gift) -> Self {
        let mut family = Self { id: gift.id, variants: Vec::new(), by_sku: HashMap::new() };
        for variant in gift.variants {
            variant.sku.into_iter().for_each(|sku| family.by_sku.entry(sku).or_default().push(variant.id.clone()));
            family.variants.push(variant.id);
        }
        family.variants.sort_unstable();
        family
    }

    fn variant(&self, id: &str) -> Option<&VariantId> {
        self.variants.binary_search_by(|own| own.0.as_str().cmp(id)).ok().map(|place| &self.variants[place])
    }

    fn with_sku(&self, field: &str, sku: &str) -> Result<Option<VariantId>> {
        match self.by_sku.get(sku).map(Vec::as_slice) {
            Some([_, _, ..]) => Err(shared_sku(field, sku)),
            found => Ok(found.and_then(<[_]>::first).cloned()),
        }
    }
}

fn shared_sku(field: &str, sku: &str) -> RecommendError {
    refuse(field, format!("is {}, the SKU of several variants; send each one's id", quoted(sku)))
}

fn not_found(what: &str, id: &str) -> RecommendError {
    RecommendError::GiftNotFound(format!("there is no {what} {}; upsert it first", quoted(id)))
}

/// The newest state of the products that one batch names. Each is read once, however many of its variants change.
pub(crate) struct Products<'a> {
    index: &'a LiveIndex,
    by_id: HashMap<String, Rc<Family>>,
    read: Vec<Rc<Family>>,
}

impl<'a> Products<'a> {
    pub(crate) fn new(index: &'a LiveIndex) -> Self {
        Self { index, by_id: HashMap::new(), read: Vec::new() }
    }

    fn keep(&mut self, gift: Gift) -> Rc<Family> {
        let family = Rc::new(Family::of(gift));
        self.by_id.insert(family.id.0.clone(), family.clone());
        self.read.extend((family.variants.len() > 1).then(|| family.clone()));
        family
    }

    /// By its own id or, failing that, a variant's.
    fn find(&mut self, id: &str) -> Result<Option<Rc<Family>>> {
        let by_variant =
            || self.read.iter().find(|family| family.variant(id).is_some() && !self.index.may_be_product(id));
        match self.by_id.get(id).or_else(by_variant) {
            Some(family) => Ok(Some(family.clone())),
            None => Ok(self.index.latest(id).map_err(unreadable)?.map(|gift| self.keep(gift))),
        }
    }

    pub(crate) fn id_of(&mut self, id: &str) -> Result<Option<GiftId>> {
        Ok(self.find(id)?.map(|family| family.id.clone()))
    }

    fn by_sku(&mut self, sku: &str) -> Result<(GiftId, VariantId)> {
        let is_alone = self.index.count_with_sku(sku) == 1;
        let family = match self.read.iter().find(|family| is_alone && family.by_sku.contains_key(sku)) {
            Some(family) => family.clone(),
            None => match <[Gift; 1]>::try_from(self.index.latest_with_sku(sku, 2).map_err(unreadable)?) {
                Ok([gift]) => self.keep(gift),
                Err(gifts) if gifts.is_empty() => return Err(not_found("gift", sku)),
                Err(_) => return Err(shared_sku("gift_id", sku)),
            },
        };
        Ok((family.id.clone(), family.with_sku("gift_id", sku)?.ok_or_else(|| not_found("gift", sku))?))
    }

    /// `variant_id` may be empty, and either may be a SKU.
    pub(crate) fn variant(&mut self, gift_id: &str, variant_id: &str) -> Result<(GiftId, VariantId)> {
        let Some(family) = self.find(gift_id)? else {
            return if variant_id.is_empty() { self.by_sku(gift_id) } else { Err(not_found("gift", gift_id)) };
        };
        let named = if variant_id.is_empty() { gift_id } else { variant_id };
        let variant = match (family.variant(named), family.variants.as_slice()) {
            (None, _) if !variant_id.is_empty() => {
                family.with_sku("variant_id", named)?.ok_or_else(|| not_found("variant", named))?
            }
            (_, [only]) => only.clone(),
            (Some(id), _) if !variant_id.is_empty() || gift_id != family.id.0 => id.clone(),
            (_, variants) => {
                let needed = format!("is needed, because the gift has {} variants", variants.len());
                return Err(refuse("variant_id", needed));
            }
        };
        Ok((family.id.clone(), variant))
    }
}
