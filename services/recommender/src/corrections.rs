//! Checks what the staff send, and gives its names their ids.

use std::collections::BTreeMap;

use giftgenius_catalog::{AgeRange, Campaign, Correction, Gift, GiftId, Language};
use giftgenius_taxonomy::{Names, Traits};

use crate::limits::{MAX_VALUE_CHARS, check_count, check_length, quoted, refuse};
use crate::{Recommender, Result, gift_not_found, unreadable};

/// More than any product suits.
const MAX_INTERESTS: usize = 100;

fn plain(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', '-'], " ")
}

/// The id of the entry that has this id or name, in any language.
fn id_of<'a>(field: &str, given: &str, entries: impl Iterator<Item = (&'a str, Option<&'a Names>)>) -> Result<String> {
    check_length(field, given, MAX_VALUE_CHARS)?;
    let (entries, wanted): (Vec<_>, _) = (entries.collect(), plain(given));
    if let Some((id, _)) = entries.iter().find(|(id, _)| *id == given) {
        return Ok((*id).to_owned());
    }
    let ids = entries.iter().map(|(id, _)| (plain(id), *id));
    let names = entries.iter().filter_map(|(id, names)| Some((*id, (*names)?)));
    let names = names.flat_map(|(id, names)| Language::spoken().map(move |language| (plain(names.get(language)), id)));
    let spellings: Vec<(String, &str)> = ids.chain(names).collect();
    if let Some((_, id)) = spellings.iter().find(|(name, _)| *name == wanted) {
        return Ok((*id).to_owned());
    }
    let nearest = spellings.iter().min_by_key(|(name, _)| strsim::damerau_levenshtein(name, &wanted));
    let hint = nearest.map_or(String::new(), |(_, id)| format!("; the nearest is {id}"));
    Err(refuse(field, format!("has {}, which is not known{hint}", quoted(given))))
}

fn check_boost(boost: Option<f32>, range: std::ops::RangeInclusive<f32>) -> Result<()> {
    let Some(boost) = boost.filter(|boost| !range.contains(boost)) else { return Ok(()) };
    Err(refuse("boost", format!("is {boost}; give a factor from {} to {}", range.start(), range.end())))
}

fn with_ids(marks: BTreeMap<String, bool>, id_of: impl Fn(&str) -> Result<String>) -> Result<BTreeMap<String, bool>> {
    marks.into_iter().map(|(name, holds)| Ok((id_of(&name)?, holds))).collect()
}

impl Recommender<'_> {
    fn interest_id(&self, given: &str) -> Result<String> {
        id_of("interests", given, self.snapshot.taxonomy().interests().map(|(_, one)| (&*one.id, Some(&one.name))))
    }

    /// The id of the product that has this id, or a variant with it.
    pub fn product_id(&self, id: &str) -> Result<GiftId> {
        Ok(self.snapshot.gift(self.snapshot.locate(id).ok_or_else(|| gift_not_found(id))?).map_err(unreadable)?.id)
    }

    pub fn checked_correction(&self, correction: Correction) -> Result<Correction> {
        check_boost(correction.boost, Gift::BOOST_RANGE)?;
        check_count("interests", correction.interests.len(), MAX_INTERESTS)?;
        if correction
            .ages
            .is_some_and(|ages| ages.min_months > ages.max_months || ages.max_months > AgeRange::ANY.max_months)
        {
            return Err(refuse("ages", "must run from the lower to the higher, within 0 to 120 years"));
        }
        let kinds = || self.snapshot.taxonomy().kinds().map(|(_, one)| (&*one.id, Some(&one.name)));
        let restrictions = || Traits::RESTRICTED.iter().map(|one| (one.id(), None));
        Ok(Correction {
            interests: with_ids(correction.interests, |name| self.interest_id(name))?,
            restrictions: with_ids(correction.restrictions, |name| id_of("restrictions", name, restrictions()))?,
            kind: correction.kind.map(|name| id_of("kind", &name, kinds())).transpose()?,
            ..correction
        })
    }

    pub fn checked_campaign(&self, campaign: Campaign) -> Result<Campaign> {
        let Campaign { name, first_day, last_day, .. } = &campaign;
        check_length("name", name, MAX_VALUE_CHARS)?;
        check_count("gift_ids", campaign.gift_ids.len(), Campaign::MAX_GIFTS)?;
        check_boost(campaign.boost, 1.01..=*Gift::BOOST_RANGE.end())?;
        if name.trim().is_empty() {
            return Err(refuse("name", "is missing; give the campaign one"));
        } else if campaign.gift_ids.is_empty() {
            return Err(refuse("gift_ids", "is empty; choose at least one product"));
        } else if campaign.interest.is_none() && campaign.occasion.is_none() {
            return Err(refuse("segment", "and occasion are both missing; choose an interest, an occasion or both"));
        } else if first_day > last_day {
            return Err(refuse("first_day", format!("is {first_day}, after the last, which is {last_day}; swap them")));
        }
        let mut gift_ids = Vec::new();
        for id in &campaign.gift_ids {
            // A product that the feed lacks for now stays in its campaign.
            let is_kept = self.snapshot.corrections().campaigns.iter().any(|(_, own)| own.gift_ids.contains(id));
            let id = if is_kept { id.clone() } else { self.product_id(&id.0)? };
            if !gift_ids.contains(&id) {
                gift_ids.push(id);
            }
        }
        let occasions = || self.snapshot.taxonomy().occasions().iter().map(|one| (&*one.id, Some(&one.name)));
        Ok(Campaign {
            gift_ids,
            interest: campaign.interest.map(|name| self.interest_id(&name)).transpose()?,
            occasion: campaign.occasion.map(|name| id_of("occasion", &name, occasions())).transpose()?,
            ..campaign
        })
    }
}
