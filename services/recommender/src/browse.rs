//! Lists products for the shop's staff, who also see what is sold out or hidden.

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
    fn matcher_of(&self, sought: &Sought) -> Option<Matcher> {
        let word = |stems: Vec<Box<str>>| {
            Matcher::Any(stems.into_iter().map(|stem| Matcher::Word(stem, Tags::WORD_IN_LABEL)).collect())
        };
        let words = giftgenius_taxonomy::stems_of_words(&sought.text).into_iter().map(word);
        let tags = [
            sought.interest.map(Matcher::Interest),
            sought.kind.map(Matcher::Kind),
            sought.restriction.map(Matcher::Trait),
        ];
        let parts: Vec<Matcher> = words.chain(tags.into_iter().flatten()).collect();
        (!parts.is_empty()).then_some(Matcher::All(parts))
    }

    /// The first `most` that are sought: a product of that very id, then those on offer, then the rest.
    pub fn browse(&self, sought: &Sought, most: usize) -> Result<Vec<ProductRef>> {
        let (snapshot, matcher) = (self.snapshot, self.matcher_of(sought));
        let named = snapshot.locate(sought.text.trim());
        let mut found = Vec::from_iter(named);
        let is_new = |at: &ProductRef| Some(*at) != named;
        if matches!(sought.shelf, Shelf::All | Shelf::OnOffer) {
            match &matcher {
                Some(matcher) => {
                    found.extend(snapshot.matching(matcher).map_err(unreadable)?.filter(is_new).take(most))
                }
                None => {
                    found.extend(snapshot.products().filter(|at| snapshot.is_on_offer(*at)).filter(is_new).take(most))
                }
            }
        }
        let corrected = snapshot.corrections().gifts.iter().map(|(id, _)| id);
        let locate = |id: &GiftId| snapshot.locate(&id.0);
        let mut rest: Box<dyn Iterator<Item = ProductRef>> = match sought.shelf {
            Shelf::All | Shelf::NotOnOffer => Box::new(snapshot.products().filter(|at| !snapshot.is_on_offer(*at))),
            Shelf::OnOffer => Box::new(std::iter::empty()),
            Shelf::Hidden => Box::new(corrected.filter(|id| snapshot.hides(id)).filter_map(locate)),
            Shelf::Corrected => Box::new(corrected.filter_map(locate)),
        };
        while found.len() < most {
            let batch: Vec<ProductRef> = rest.by_ref().filter(is_new).take(READ_AT_ONCE).collect();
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
