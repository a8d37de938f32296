//! Lists products for the shop's staff, who also see what is sold out or hidden.

use std::collections::HashSet;

use giftgenius_catalog::GiftId;
use giftgenius_index::{Matcher, ProductRef};
use giftgenius_taxonomy::{InterestId, KindId, Tags, Trait};
use rayon::prelude::*;

use crate::{Recommender, Result, unreadable};

/// What has no postings is read and tested, this many at a time.
const READ_AT_ONCE: usize = 4_096;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shelf {
    #[default]
    All,
    OnOffer,
    /// Sold out or hidden.
    NotOnOffer,
    Hidden,
    Corrected,
}

#[derive(Clone, Debug, Default)]
pub struct Sought {
    /// Words, or the id of a product or a variant.
    pub text: String,
    pub interest: Option<InterestId>,
    pub kind: Option<KindId>,
    pub restriction: Option<Trait>,
    pub shelf: Shelf,
}

impl Recommender<'_> {
    /// `least` is the strength that a word needs.
    fn matcher_of(&self, sought: &Sought, least: u8) -> Option<Matcher> {
        let word =
            |stems: Vec<Box<str>>| Matcher::Any(stems.into_iter().map(|stem| Matcher::Word(stem, least)).collect());
        let mut words: Vec<Matcher> = giftgenius_taxonomy::stems_of_words(&sought.text).into_iter().map(word).collect();
        if words.is_empty() && !sought.text.trim().is_empty() {
            words.push(Matcher::Any(Vec::new()));
        }
        let tags = [
            sought.interest.map(Matcher::Interest),
            sought.kind.map(Matcher::Kind),
            sought.restriction.map(Matcher::Trait),
        ];
        let parts: Vec<Matcher> = words.into_iter().chain(tags.into_iter().flatten()).collect();
        (!parts.is_empty()).then_some(Matcher::All(parts))
    }

    /// The first `most` that are sought: with no filter a product of that very id, then those on offer, by their titles
    /// and then by their labels, then the rest.
    pub fn browse(&self, sought: &Sought, most: usize) -> Result<Vec<ProductRef>> {
        let (snapshot, matcher) = (self.snapshot, self.matcher_of(sought, Tags::WORD_IN_LABEL));
        let is_filtered = sought.shelf != Shelf::All
            || sought.interest.is_some()
            || sought.kind.is_some()
            || sought.restriction.is_some();
        let named = snapshot.locate(sought.text.trim()).filter(|_| !is_filtered);
        let (mut found, mut seen) = (Vec::from_iter(named), HashSet::<ProductRef>::from_iter(named));
        let mut is_new = |at: &ProductRef| seen.insert(*at);
        if matches!(sought.shelf, Shelf::All | Shelf::OnOffer) {
            for matcher in [self.matcher_of(sought, Tags::WORD_IN_TITLE), matcher.clone()].iter().flatten() {
                found.extend(snapshot.matching(matcher).map_err(unreadable)?.filter(&mut is_new).take(most));
            }
            let all = snapshot.products().take_while(|_| matcher.is_none()).filter(|at| snapshot.is_on_offer(*at));
            found.extend(all.filter(&mut is_new).take(most));
        }
        let corrected = snapshot.corrections().gifts.iter().map(|(id, _)| id);
        let locate = |id: &GiftId| snapshot.locate(&id.0);
        let mut rest: Box<dyn Iterator<Item = ProductRef>> = match sought.shelf {
            Shelf::All | Shelf::NotOnOffer => Box::new(snapshot.products().filter(|at| !snapshot.is_on_offer(*at))),
            Shelf::OnOffer => Box::new(std::iter::empty()),
            Shelf::Hidden => Box::new(corrected.filter(|id| snapshot.corrections().hides(id)).filter_map(locate)),
            Shelf::Corrected => Box::new(corrected.filter_map(locate)),
        };
        while found.len() < most {
            let batch: Vec<ProductRef> = rest.by_ref().filter(|at| Some(*at) != named).take(READ_AT_ONCE).collect();
            if batch.is_empty() {
                break;
            }
            let test = |at: ProductRef| {
                let Some(matcher) = &matcher else { return Some(Ok(at)) };
                snapshot
                    .tagged(at)
                    .map(|tagged| (matcher.strength(&tagged) > 0).then_some(at))
                    .map_err(unreadable)
                    .transpose()
            };
            found.extend(batch.into_par_iter().filter_map(test).collect::<Result<Vec<_>>>()?);
        }
        found.truncate(most);
        Ok(found)
    }
}
