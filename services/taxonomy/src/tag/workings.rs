//! The evidence behind a gift's tags, for `explain`.

use serde::Serialize;

use super::findings::Findings;
use super::interests::Chance;
use super::passage::Field;
use super::sources::Source;
use crate::Trait;
use crate::model::Subject;
use crate::weights::feature::{self, Sign};

/// An interest with less chance than this is not worth a reader's time.
const WORTH_SHOWING: f32 = 0.15;

/// One reason for a tag.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Clue {
    /// Such as `interest coffee` or `trait romantic`.
    pub subject: String,
    pub field: Field,
    pub words: String,
    /// Its name in the file of weights, or `cancelled` where a misleading phrase covers the words.
    pub feature: String,
    /// For an interest, what it adds to the log-odds. A trait or an occasion has 1, and what is cancelled 0.
    pub weight: f32,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Workings {
    pub clues: Vec<Clue>,
    /// For each interest that was weighed, the probability that the product is a gift that suits it.
    pub chances: Vec<(String, f64)>,
    /// The least chance at which it is offered.
    pub floor: f64,
    /// Each tag, named as a clue's subject is, with what gave it.
    pub sources: Vec<(String, Source)>,
}

fn field_of(sign: Sign) -> Field {
    match sign {
        Sign::CategoryVotes | Sign::BrandVotes | Sign::ShopVotes | Sign::CommonInShop => Field::Shop,
        Sign::Cosine | Sign::BelowFavourite | Sign::Favourite => Field::Model,
        Sign::CategoryKind1 | Sign::CategoryKind2 | Sign::CategoryKind3 => Field::Category,
        _ if sign == Sign::NoGift || sign.id().starts_with("kind") => Field::Kind,
        _ => Field::Description,
    }
}

impl Findings<'_> {
    fn name(&self, subject: Subject) -> String {
        match subject {
            Subject::Interest(id) => format!("interest {}", self.taxonomy.interest(id).id),
            Subject::Occasion(id) => format!("occasion {}", self.taxonomy.occasion(id).id),
            Subject::Trait(number) => format!("trait {}", Trait::ALL[usize::from(number)].id()),
            Subject::Ingredient(_) => "ingredient".to_owned(),
        }
    }

    pub(crate) fn workings(&self, leanings: &[f32], is_gift: f32, joined: &[Chance]) -> Workings {
        let (weights, names) = (&self.taxonomy.weights, feature::for_interests());
        let with_model = |number| if leanings.is_empty() { 0.0 } else { weights.model.get(number)[0] };
        let weight = |(number, value): (u16, f32)| (weights.interest.get(number)[0] + with_model(number)) * value;
        let of_words = self.evidence.0.iter().map(|mention| {
            let steps = || mention.spot.into_iter().flat_map(|spot| feature::of_phrase(spot, mention.strength));
            let (feature, weight) = match (steps().last(), mention.subject) {
                (None, _) => ("cancelled".to_owned(), 0.0),
                (Some((last, _)), Subject::Interest(_)) => {
                    (names[usize::from(last)].0.clone(), steps().map(weight).sum())
                }
                (Some((last, _)), _) => (names[usize::from(last)].0.clone(), 1.0),
            };
            Clue {
                subject: self.name(mention.subject),
                field: mention.field,
                words: mention.words.to_owned(),
                feature,
                weight,
            }
        });
        let mut clues: Vec<Clue> = of_words.collect();
        let shown = joined.iter().filter(|(_, [suits, _])| *suits >= WORTH_SHOWING);
        let mut chances: Vec<_> =
            shown.map(|(id, [suits, _])| (self.taxonomy.interest(*id).id.clone(), hundredths(*suits))).collect();
        for ((id, mut features), (_, [suits, _])) in
            self.candidates(leanings).into_iter().zip(self.chances(leanings, is_gift))
        {
            features.push(feature::of_doubt(is_gift));
            if suits < WORTH_SHOWING {
                continue;
            }
            for (number, value) in features.into_iter().filter(|one| weight(*one) != 0.0) {
                let Some(sign) = Sign::of_number(number).filter(|sign| *sign != Sign::Base) else { continue };
                let (subject, field) = (self.name(Subject::Interest(id)), field_of(sign));
                let words = if field == Field::Kind { self.identity.words } else { "" }.to_owned();
                clues.push(Clue {
                    subject,
                    field,
                    words,
                    feature: sign.id().to_owned(),
                    weight: weight((number, value)),
                });
            }
        }
        clues.sort_by(|one, other| one.subject.cmp(&other.subject));
        chances.sort_by(|one, other| other.1.total_cmp(&one.1));
        Workings { clues, chances, floor: hundredths(self.taxonomy.weights.floor), sources: Vec::new() }
    }
}

fn hundredths(share: f32) -> f64 {
    // Rounded down, so that a chance just under the floor does not show as reaching it.
    (f64::from(share) * 100.0 + 1e-4).floor() / 100.0
}
