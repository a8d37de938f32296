//! Works out what a gift is and whom it suits, once, so that a request is arithmetic.

mod ages;
mod audience;
mod evidence;
mod head;
mod leaning;
mod passage;
mod variety;

use std::sync::Arc;

use foldhash::HashMap;
use giftgenius_catalog::{AgeRange, Gender, Gift};
use serde::{Deserialize, Serialize};

use self::evidence::Ledger;
pub use self::leaning::{is_written_in, text_for_model};
pub use self::passage::Field;
use self::passage::{Passage, WordCache};
pub(crate) use self::variety::UNNAMED_IDEAS;
use crate::model::{Pin, Subject};
use crate::{InterestId, Kind, KindId, OccasionId, Taxonomy, Trait, Traits};

/// Below this, evidence does not make a match.
const MATCH: f32 = 0.3;
/// What a parent interest keeps of its child's affinity.
const INHERITED: f32 = 0.88;
/// The evidence that a level from 0 to 3 in a kind's table is worth.
const KIND_LEVELS: [f32; 4] = [0.0, 0.2, 0.48, 0.8];
/// A kind that only the description names is too unsure to cancel an interest.
const VETOES_ABOVE: f32 = 0.5;
const PIN_LEVELS: [f32; 4] = [0.0, 0.4, 0.7, 1.0];
/// The prior for each `gift` level of a kind.
const GIFT_LEVELS: [f32; 6] = [0.05, 0.38, 0.66, 0.78, 0.86, 0.9];
const UNKNOWN_KIND_PRIOR: f32 = 0.72;
const MAX_INTERESTS: usize = 24;

/// How well a gift suits an interest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Affinity {
    pub interest: InterestId,
    /// From 1 to [`Tags::FULL`].
    pub strength: u8,
    /// The best of the product's own words for it, those outside its title first.
    pub words: Vec<String>,
}

/// Where a gift's age range comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AgeSource {
    Feed,
    Text,
    /// From what kind of thing it is, so it excludes only the plainly wrong.
    Kind,
}

/// Whom a gift is for. Many gifts share one, so the rules are tested once for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Audience {
    /// Outside these ages it is not offered.
    pub ages: AgeRange,
    pub age_source: AgeSource,
    /// The ages at which people are glad to get it.
    pub usual_ages: AgeRange,
    /// As the feed marks it.
    pub gender: Option<Gender>,
    pub traits: Traits,
    /// Which restricted thing it is, where that is known.
    pub restricted_kind: Option<KindId>,
    /// The one occasion that it is made for.
    pub theme: Option<OccasionId>,
    /// Whether it has a title in English, in Ukrainian or Russian, and in Azerbaijani.
    pub readable_in: [bool; 3],
}

/// What is known about a gift.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tags {
    /// The strongest first.
    pub interests: Vec<Affinity>,
    /// Each fit is from 1 to [`Tags::FULL`].
    pub occasions: Vec<(OccasionId, u8)>,
    pub kind: Option<KindId>,
    /// The title names the kind, so a reason may too.
    pub kind_is_certain: bool,
    pub audience: Audience,
    /// How good a gift it makes for anyone, from 0 to 1, before the shop's boost.
    pub giftability: f32,
    /// Shared by gifts of one kind, named or not.
    pub idea: u16,
    /// Shared by near copies.
    pub copy_key: u32,
}

impl Tags {
    /// The strength of certain evidence.
    pub const FULL: u8 = 40;
    /// A word's strength when it is in the title, in a label such as the category, or only in the description.
    pub const WORD_IN_TITLE: u8 = 36;
    pub const WORD_IN_LABEL: u8 = 27;
    pub const WORD_IN_DESCRIPTION: u8 = 18;

    pub fn affinity(&self, interest: InterestId) -> Option<&Affinity> {
        self.interests.iter().find(|affinity| affinity.interest == interest)
    }

    pub fn occasion_fit(&self, occasion: OccasionId) -> u8 {
        self.occasions.iter().find(|(own, _)| *own == occasion).map_or(0, |(_, fit)| *fit)
    }

    /// A spare part or the like, which is shown only to someone who asks for it.
    pub fn is_no_gift(&self) -> bool {
        self.giftability < 0.2
    }
}

/// A gift's tags and its searchable words.
pub struct Tagged {
    pub tags: Tags,
    /// Stems, each with its strength.
    pub words: Vec<(Box<str>, u8)>,
    /// Its meaning, where a sentence model has read it.
    pub vector: Vec<i8>,
}

/// One reason for a tag, for `explain`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Clue {
    /// Such as `interest coffee` or `trait romantic`.
    pub subject: String,
    pub field: Field,
    pub words: String,
    /// From 0 to 1; 0 where a misleading phrase cancelled it.
    pub weight: f32,
}

/// Tags gifts. It remembers the words that it has met, so keep one for each thread.
pub struct Tagger {
    taxonomy: Arc<Taxonomy>,
    cache: WordCache,
}

fn quantise(share: f32) -> u8 {
    (share * f32::from(Tags::FULL)).round().clamp(1.0, Tags::FULL.into()) as u8
}

/// Joins independent evidence.
fn either(one: f32, other: f32) -> f32 {
    1.0 - (1.0 - one) * (1.0 - other)
}

impl Tagger {
    pub fn new(taxonomy: Arc<Taxonomy>) -> Self {
        Self { taxonomy, cache: WordCache::default() }
    }

    pub fn tag(&mut self, gift: &Gift) -> Tagged {
        self.tag_leaning(gift, &[])
    }

    /// Tags with a sentence model's help: for each interest, the cosine between it and the gift.
    pub fn tag_leaning(&mut self, gift: &Gift, leanings: &[f32]) -> Tagged {
        let passages = passage::read(gift, &self.taxonomy, &mut self.cache);
        Tagged {
            tags: self.judge(gift, &passages, leanings).0,
            vector: Vec::new(),
            words: passage::search_words(&passages, &mut self.cache, &self.taxonomy),
        }
    }

    /// The evidence behind a gift's tags.
    pub fn clues(&mut self, gift: &Gift) -> Vec<Clue> {
        let passages = passage::read(gift, &self.taxonomy, &mut self.cache);
        self.judge(gift, &passages, &[]).1.clues(&self.taxonomy)
    }

    fn judge<'g>(&self, gift: &Gift, passages: &[Passage<'g>], leanings: &[f32]) -> (Tags, Ledger<'g>) {
        let taxonomy = &*self.taxonomy;
        let no_pin = Pin::default();
        let pin = taxonomy.pins.get(&gift.id.0).unwrap_or(&no_pin);
        let mut head = head::find(passages, taxonomy);
        if let Some(pinned) = pin.kind {
            head = head::Head::certain(pinned, taxonomy);
        }
        let kind = head.kind.map(|id| taxonomy.kind(id));
        let mut ledger = Ledger::gather(passages);
        if let Some(kind) = kind {
            for (id, level) in &kind.interests {
                if let Ok(level) = usize::try_from(*level) {
                    ledger.add_kind(Subject::Interest(*id), KIND_LEVELS[level] * head.confidence, head.words);
                } else if head.confidence > VETOES_ABOVE {
                    ledger.cancel(|own| taxonomy.lineage(own).any(|above| above == *id));
                }
            }
        }
        let totals = ledger.totals();
        let interests = self.interests(&totals, &ledger, pin, &[]);
        // The rules rest on words alone.
        let audience = audience::judge(gift, passages, &head, &totals, &interests, pin, taxonomy);
        let interests = if leanings.is_empty() { interests } else { self.interests(&totals, &ledger, pin, leanings) };
        let tags = Tags {
            occasions: self.occasions(
                &totals,
                kind.map(|kind| (kind, head.confidence)),
                &interests,
                audience.traits,
                pin,
            ),
            giftability: giftability(gift, kind.map(|kind| (kind, head.confidence)), &totals),
            idea: variety::idea(passages, &head, taxonomy),
            copy_key: variety::copy_key(passages),
            kind: head.kind,
            kind_is_certain: head.is_certain(),
            interests,
            audience,
        };
        (tags, ledger)
    }

    fn interests(&self, totals: &[(Subject, f32)], ledger: &Ledger, pin: &Pin, leanings: &[f32]) -> Vec<Affinity> {
        let own = totals.iter().filter_map(|(subject, total)| match subject {
            Subject::Interest(id) => Some((*id, *total)),
            _ => None,
        });
        let mut own: Vec<(InterestId, f32)> = own.collect();
        if !leanings.is_empty() {
            let misleads = |id| self.taxonomy.lineage(id).any(|id| ledger.misleads(Subject::Interest(id)));
            leaning::weigh(&mut own, leanings, misleads);
        }
        let is_pinned = |id| pin.interests.iter().any(|(pinned, _)| *pinned == id);
        let pinned = pin.interests.iter().map(|(id, level)| (*id, PIN_LEVELS[*level as usize]));
        let own: Vec<(InterestId, f32)> = own.into_iter().filter(|(id, _)| !is_pinned(*id)).chain(pinned).collect();
        // For each interest: its own evidence, and its best descendant's with that descendant.
        let mut merged: HashMap<InterestId, (f32, f32, InterestId)> = HashMap::default();
        for &(id, total) in &own {
            merged.entry(id).or_insert((0.0, 0.0, id)).0 = total;
            let mut inherited = total;
            for ancestor in self.taxonomy.lineage(id).skip(1).filter(|ancestor| total >= MATCH && !is_pinned(*ancestor))
            {
                inherited *= INHERITED;
                let (_, best, child) = merged.entry(ancestor).or_insert((0.0, 0.0, id));
                if inherited > *best {
                    (*best, *child) = (inherited, id);
                }
            }
        }
        let strongest = own.iter().map(|(_, total)| *total).fold(0.0, f32::max);
        let affinities = merged.into_iter().filter_map(|(interest, (own, inherited, child))| {
            // Parent and child often cite the same words, so the weaker adds little. A match always reaches the parent.
            let total = either(own.max(inherited), 0.3 * own.min(inherited));
            let source = if own >= inherited { interest } else { child };
            // An interest that the product is mainly about beats one that it mentions in passing.
            let focus = 0.75 + 0.25 * (total / strongest).min(1.0);
            (total >= MATCH || inherited > 0.0).then(|| Affinity {
                interest,
                strength: quantise(total * focus),
                words: ledger.best_words(Subject::Interest(source)),
            })
        });
        let mut affinities: Vec<Affinity> = affinities.collect();
        affinities.sort_unstable_by_key(|affinity| (std::cmp::Reverse(affinity.strength), affinity.interest));
        affinities.iter_mut().skip(MAX_INTERESTS).for_each(|affinity| affinity.words.clear());
        affinities
    }

    fn occasions(
        &self,
        totals: &[(Subject, f32)],
        kind: Option<(&Kind, f32)>,
        interests: &[Affinity],
        traits: Traits,
        pin: &Pin,
    ) -> Vec<(OccasionId, u8)> {
        let occasions = &self.taxonomy.occasions;
        let mut fits = vec![0.0; occasions.len()];
        let mut add = |id: OccasionId, fit: f32| fits[usize::from(id.0)] = either(fits[usize::from(id.0)], fit);
        for (subject, total) in totals {
            if let Subject::Occasion(id) = subject {
                add(*id, total * 0.8);
            }
        }
        if let Some((kind, confidence)) = kind {
            kind.occasions.iter().for_each(|(id, level)| add(*id, f32::from(*level) * 0.19 * confidence));
        }
        for affinity in interests {
            let share = f32::from(affinity.strength) / f32::from(Tags::FULL);
            self.taxonomy
                .interest(affinity.interest)
                .occasions
                .iter()
                .for_each(|(id, level)| add(*id, f32::from(*level) * 0.1 * share));
        }
        for (id, occasion) in (0..).map(OccasionId).zip(occasions) {
            let fitting = occasion.traits.iter().filter(|(one, level)| *level > 0 && traits.has(*one));
            fitting.for_each(|(_, level)| add(id, f32::from(*level) * 0.11));
        }
        let fits = (0..).map(OccasionId).zip(occasions).map(|(id, occasion)| {
            let (own, borrowed) =
                (fits[usize::from(id.0)], occasion.like.map_or(0.0, |like| fits[usize::from(like.0)]));
            let pinned =
                pin.occasions.iter().find(|(pinned, _)| *pinned == id).map(|(_, level)| PIN_LEVELS[*level as usize]);
            (id, pinned.unwrap_or(either(own, borrowed * 0.4)))
        });
        fits.filter(|(_, fit)| *fit >= 0.2).map(|(id, fit)| (id, quantise(fit))).collect()
    }
}

fn total_of(totals: &[(Subject, f32)], one: Trait) -> f32 {
    totals.iter().find(|(subject, _)| *subject == Subject::Trait(one as u8)).map_or(0.0, |(_, total)| *total)
}

fn giftability(gift: &Gift, kind: Option<(&Kind, f32)>, totals: &[(Subject, f32)]) -> f32 {
    let of_kind = kind.map_or(UNKNOWN_KIND_PRIOR, |(kind, confidence)| {
        UNKNOWN_KIND_PRIOR + (GIFT_LEVELS[usize::from(kind.gift)] - UNKNOWN_KIND_PRIOR) * confidence
    });
    let presented = of_kind + (1.0 - of_kind) * 0.45 * total_of(totals, Trait::Gifty) * of_kind;
    let chore = total_of(totals, Trait::Chore);
    // A card with a picture is easier to choose.
    let pictured = if gift.images.is_empty() { 0.98 } else { 1.0 };
    presented * pictured * if chore >= 0.5 { 1.0 - chore * 0.85 } else { 1.0 - chore * 0.3 }
}
