//! Seeded requests of every kind, in a form that any engine can be asked.

use anyhow::{Context, Result};
use giftgenius_index::Snapshot;
use giftgenius_proto::v1;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::catalog::{MATERIALS, MOTIFS, product_id};

const OCCASIONS: [&str; 5] = ["birthday", "christmas", "anniversary", "housewarming", "thank_you"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    OneSegment,
    SeveralSegments,
    NarrowBudget,
    OtherWords,
    NoSegments,
    Recipient,
    Similar,
}

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::OneSegment,
        Self::SeveralSegments,
        Self::NarrowBudget,
        Self::OtherWords,
        Self::NoSegments,
        Self::Recipient,
        Self::Similar,
    ];

    pub fn name(self) -> &'static str {
        ["one_segment", "several_segments", "narrow_budget", "other_words", "no_segments", "recipient", "similar"]
            [self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    pub kind: Kind,
    /// For similar gifts, the source's strongest, which a peer is given for free.
    pub segments: Vec<String>,
    pub words: Option<String>,
    /// In whole dollars.
    pub budget: (u32, u32),
    pub occasion: Option<&'static str>,
    pub age: Option<u16>,
    pub gender: Option<&'static str>,
    pub source: Option<String>,
}

pub enum Call {
    Recommend(v1::RecommendGiftsRequest),
    Similar(v1::SimilarGiftsRequest),
}

impl Request {
    pub fn limit(&self) -> usize {
        if self.source.is_some() { 5 } else { 7 }
    }

    pub fn call(&self) -> Call {
        let budget =
            Some(v1::Budget { currency: "USD".into(), min: self.budget.0.to_string(), max: self.budget.1.to_string() });
        let recipient = v1::Recipient {
            age: self.age.map(i32::from),
            gender: self.gender.unwrap_or_default().into(),
            ..Default::default()
        };
        let (filters, locale) =
            (Some(v1::Filters { recipient: Some(recipient), ..Default::default() }), "en-US".to_owned());
        match self.source.clone() {
            Some(gift_id) => {
                Call::Similar(v1::SimilarGiftsRequest { gift_id, budget, locale, filters, ..Default::default() })
            }
            None => Call::Recommend(v1::RecommendGiftsRequest {
                segments: self.segments.iter().chain(&self.words).cloned().collect(),
                occasion: self.occasion.unwrap_or_default().into(),
                budget,
                locale,
                filters,
                limit: None,
            }),
        }
    }
}

/// A random product's id and its interests. Shoppers ask for an interest about as often as the shop stocks it.
fn tagged_product(snapshot: &Snapshot, rng: &mut impl Rng) -> Result<(String, Vec<String>)> {
    loop {
        let id = product_id(rng.random_range(0..snapshot.product_count() as u64));
        let tags = snapshot.tags(snapshot.locate(&id).context("the index is not of a generated catalog")?)?;
        if !tags.interests.is_empty() {
            let names = tags.interests.iter().take(4).map(|one| snapshot.taxonomy().interest(one.interest).id.clone());
            return Ok((id, names.collect()));
        }
    }
}

fn request(kind: Kind, snapshot: &Snapshot, rng: &mut impl Rng) -> Result<Request> {
    let count = match kind {
        Kind::OneSegment => 1,
        Kind::SeveralSegments => rng.random_range(2..=5),
        Kind::NarrowBudget | Kind::Recipient => rng.random_range(1..=3),
        Kind::OtherWords | Kind::NoSegments | Kind::Similar => 0,
    };
    let mut segments = Vec::new();
    while segments.len() < count {
        let interest = tagged_product(snapshot, rng)?.1.swap_remove(0);
        segments.extend((!segments.contains(&interest)).then_some(interest));
    }
    let mut source = None;
    if kind == Kind::Similar {
        let (id, interests) = tagged_product(snapshot, rng)?;
        (source, segments) = (Some(id), interests);
    }
    let (low, has_recipient) = (rng.random_range(10..90), matches!(kind, Kind::Recipient | Kind::NoSegments));
    let words: Vec<&str> = MATERIALS.into_iter().chain(MOTIFS).collect();
    Ok(Request {
        kind,
        segments,
        words: words.choose(rng).filter(|_| kind == Kind::OtherWords).map(|word| (*word).to_owned()),
        budget: if kind == Kind::NarrowBudget { (low, low + low / 4) } else { (0, rng.random_range(25..200)) },
        occasion: OCCASIONS.choose(rng).copied().filter(|_| has_recipient),
        age: Some(rng.random_range(4..80)).filter(|_| has_recipient),
        gender: ["female", "male"].choose(rng).copied().filter(|_| has_recipient),
        source,
    })
}

/// The kinds take turns.
pub fn requests(snapshot: &Snapshot, count: usize, seed: u64) -> Result<Vec<Request>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    Kind::ALL.into_iter().cycle().take(count).map(|kind| request(kind, snapshot, &mut rng)).collect()
}
