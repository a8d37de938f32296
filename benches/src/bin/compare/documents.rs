//! Products and requests in the form that the peers get them: with GiftGenius's understanding already applied.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use giftgenius_benches::workload::Request;
use giftgenius_catalog::{Gender, Language, Variant};
use giftgenius_index::{Matcher, ProductRef, Snapshot};
use giftgenius_recommender::Settings;
use giftgenius_taxonomy::{Purpose, Tags, Traits, Wish};
use rayon::prelude::*;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde::Serialize;

/// The fields that a peer answers with.
pub(crate) const SHOWN: [&str; 5] = ["id", "title", "prices", "url", "image"];
/// Every product fits this occasion fully.
pub(crate) const ANY_OCCASION: &str = "any";
const CHUNK: usize = 20_000;

/// Each weight is a strength times the prior, so that a peer has only to add.
type Weights = BTreeMap<String, u32>;

#[derive(Serialize)]
pub(crate) struct Document {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) url: Option<String>,
    pub(crate) image: Option<String>,
    /// In cents, and only of the variants in stock, so that one filter tests both budget and stock.
    pub(crate) prices: Vec<u32>,
    /// In years, and no lower than the legal age for goods that have one.
    pub(crate) min_age: u16,
    pub(crate) max_age: u16,
    pub(crate) gender: Option<&'static str>,
    /// Giftability, from 1 to 100.
    pub(crate) prior: u32,
    pub(crate) interests: Weights,
    pub(crate) words: Weights,
    pub(crate) occasions: Weights,
    /// The whole product as GiftGenius stores it, with its description and variants. It is not searched.
    pub(crate) stored: String,
}

pub(crate) fn budget_in_cents(request: &Request) -> (u32, u32) {
    (request.budget.0 * 100, request.budget.1 * 100)
}

/// The gender whose products the recipient is not offered.
pub(crate) fn other_gender(request: &Request) -> Option<&'static str> {
    request.gender.map(|gender| if gender == "female" { "male" } else { "female" })
}

impl Document {
    pub(crate) fn of(snapshot: &Snapshot, at: ProductRef) -> Result<Self> {
        let (gift, tagged, taxonomy) = (snapshot.gift(at)?, snapshot.tagged(at)?, snapshot.taxonomy());
        let (tags, audience) = (&tagged.tags, tagged.tags.audience);
        let cents = |variant: &Variant| {
            let amount = variant.offer(snapshot.priced_at()).price.amount;
            (amount * Decimal::ONE_HUNDRED).to_u32().context("a price is too high")
        };
        let in_stock = gift.variants.iter().filter(|variant| variant.has_stock(1));
        let mut prices: Vec<u32> = in_stock.map(cents).collect::<Result<_>>()?;
        prices.sort_unstable();
        prices.dedup();
        let is_restricted = !audience.traits.among(Traits::AGE_RESTRICTED).is_empty();
        let legal_age = if is_restricted { Settings::default().legal_age } else { 0 };
        let prior = (tags.giftability * 100.0).round().max(1.0) as u32;
        let weigh = |name: &str, strength: u8| (name.to_owned(), prior * u32::from(strength));
        // A dot would make a path of a feature's name.
        let words = tagged.words.iter().filter(|(stem, _)| !stem.is_empty() && !stem.contains('.'));
        let occasions = tags.occasions.iter().map(|(id, fit)| weigh(&taxonomy.occasion(*id).id, *fit));
        Ok(Self {
            stored: serde_json::to_string(&gift)?,
            id: gift.id.0.clone(),
            title: gift.title(Language::EN).to_owned(),
            url: gift.url.clone(),
            image: gift.images.first().cloned(),
            prices,
            min_age: legal_age.max(audience.ages.min_months / 12),
            max_age: audience.ages.max_months / 12,
            gender: audience.gender.map(|gender| if gender == Gender::Female { "female" } else { "male" }),
            prior,
            interests: tags
                .interests
                .iter()
                .map(|one| weigh(&taxonomy.interest(one.interest).id, one.strength))
                .collect(),
            words: words.map(|(stem, strength)| weigh(stem, *strength)).collect(),
            occasions: occasions.chain([weigh(ANY_OCCASION, Tags::FULL)]).collect(),
        })
    }
}

/// Writes every product to a file, a line each, so that a peer's load is timed without this work.
pub(crate) fn write(snapshot: &Snapshot, path: &Path, line: fn(&Document) -> serde_json::Result<String>) -> Result<()> {
    let (products, mut file) = (snapshot.products().collect::<Vec<_>>(), File::create(path)?);
    let line_of = |at: &ProductRef| -> Result<String> { Ok(line(&Document::of(snapshot, *at)?)? + "\n") };
    for chunk in products.chunks(CHUNK) {
        let lines: Vec<String> = chunk.par_iter().map(line_of).collect::<Result<_>>()?;
        file.write_all(lines.concat().as_bytes())?;
    }
    Ok(())
}

/// The request with its word read: as the interests that it names, or else as the stem that the catalog has.
pub(crate) fn understood(request: &Request, snapshot: &Snapshot) -> Result<Request> {
    let (mut understood, taxonomy) = (request.clone(), snapshot.taxonomy());
    let Some(word) = &request.words else { return Ok(understood) };
    match taxonomy.wish(word, Purpose::Seek, Language::EN) {
        Wish::Interests(ids) => {
            understood.segments.extend(ids.into_iter().map(|id| taxonomy.interest(id).id.clone()));
            understood.words = None;
        }
        Wish::Words(words) => {
            for stem in words.stems.into_iter().flatten() {
                if snapshot.knows(&Matcher::Word(stem.clone(), 0))? {
                    understood.words = Some(stem.into_string());
                    break;
                }
            }
        }
        Wish::Ages(_) | Wish::Nothing => bail!("{word:?} is not a word to search for"),
    }
    Ok(understood)
}

/// One more than the limit for similar gifts: dropping the source afterwards costs a peer less than a filter on ids.
pub(crate) fn hits_wanted(request: &Request) -> usize {
    request.limit() + usize::from(request.source.is_some())
}

pub(crate) fn without_source(ids: impl Iterator<Item = String>, request: &Request) -> Vec<String> {
    ids.filter(|id| request.source.as_ref() != Some(id)).take(request.limit()).collect()
}
