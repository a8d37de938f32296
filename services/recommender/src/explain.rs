//! Tells a shop why a product has its tags, and why it did or did not appear for a request.

use giftgenius_catalog::Gift;
use giftgenius_index::{Facts, Matcher, ProductRef};
use giftgenius_taxonomy::{AgeSource, Interest, InterestId, Opinions, Purpose, Reading, Tagged, Tags, Workings};
use serde::Serialize;

use crate::ranking::{FAINT, Plan, shown_score};
use crate::{RecommendRequest, Recommender, Result, gift_not_found, unreadable};

const FAVOURITES: usize = 3;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Explanation {
    pub id: String,
    pub title: String,
    pub kind: Option<String>,
    /// Ids with affinities from 0 to 1, the strongest first.
    pub segments: Vec<(String, f64)>,
    pub occasions: Vec<(String, f64)>,
    pub traits: Vec<&'static str>,
    pub ages: String,
    pub giftability: f64,
    #[serde(flatten)]
    pub workings: Workings,
    /// What a language model made of it.
    pub reading: Option<Reading>,
    /// Where a sentence model has read the product: the segments that it favours or changed.
    pub model: Vec<Opinion>,
    pub request: Option<Appearance>,
}

/// What the model made of one segment.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Opinion {
    pub segment: String,
    pub cosine: f64,
    /// The affinity from words alone, and with the model.
    pub by_words: f64,
    pub with_model: f64,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Appearance {
    /// From 1, if it is in the answer.
    pub place: Option<usize>,
    pub verdict: String,
    /// Every rule that it breaks.
    pub obstacles: Vec<String>,
    /// The factors of its score, if it breaks none.
    pub factors: Vec<(&'static str, f64)>,
}

fn rounded(share: f32) -> f64 {
    (f64::from(share) * 100.0).round() / 100.0
}

impl Recommender<'_> {
    fn opinions(&self, gift: &Gift, tagged: &Tagged) -> Vec<Opinion> {
        let taxonomy = self.snapshot.taxonomy();
        let by_words = self.snapshot.tagger().tag(gift).tags;
        let opinion = |((id, interest), cosine): ((InterestId, &Interest), f32)| {
            let share =
                |tags: &Tags| tags.affinity(id).map_or(0.0, |one| f32::from(one.strength) / f32::from(Tags::FULL));
            let (by_words, with_model) = (rounded(share(&by_words)), rounded(share(&tagged.tags)));
            Opinion { segment: interest.id.clone(), cosine: rounded(cosine), by_words, with_model }
        };
        let mut opinions: Vec<Opinion> =
            taxonomy.interests().zip(self.snapshot.leanings(&tagged.vector)).map(opinion).collect();
        opinions.sort_by(|one, other| other.cosine.total_cmp(&one.cosine));
        let is_telling = |(place, one): &(usize, Opinion)| *place < FAVOURITES || one.by_words != one.with_model;
        opinions.into_iter().enumerate().filter(is_telling).map(|(_, one)| one).collect()
    }

    pub fn explain(&self, gift_id: &str, request: Option<&RecommendRequest>) -> Result<Explanation> {
        let taxonomy = self.snapshot.taxonomy();
        let at = self.snapshot.locate(gift_id).ok_or_else(|| gift_not_found(gift_id))?;
        let (gift, tagged) =
            (self.snapshot.gift(at).map_err(unreadable)?, self.snapshot.tagged(at).map_err(unreadable)?);
        let request = request.map(|request| appearance(&Plan::to_recommend(*self, request)?, at, &gift, &tagged));
        let (tags, share) = (&tagged.tags, |strength: u8| rounded(f32::from(strength) / f32::from(Tags::FULL)));
        let mut occasions = tags.occasions.clone();
        occasions.sort_by_key(|(_, fit)| std::cmp::Reverse(*fit));
        let (leanings, reading) =
            (self.snapshot.leanings(&tagged.vector), self.snapshot.reading(&gift).map_err(unreadable)?);
        Ok(Explanation {
            id: gift.id.0.clone(),
            title: gift.title(self.settings.language).to_owned(),
            kind: tags.kind.map(|id| taxonomy.kind(id).id.clone()),
            segments: tags
                .interests
                .iter()
                .map(|one| (taxonomy.interest(one.interest).id.clone(), share(one.strength)))
                .collect(),
            occasions: occasions.into_iter().map(|(id, fit)| (taxonomy.occasion(id).id.clone(), share(fit))).collect(),
            traits: tags.audience.traits.iter().map(|one| one.id()).collect(),
            ages: match tags.audience.age_source {
                AgeSource::Feed => format!("{}, as the shop states", tags.audience.ages),
                AgeSource::Text => format!("{}, from its text", tags.audience.ages),
                AgeSource::Reading => format!("usually {}, from a language model's reading", tags.audience.usual_ages),
                AgeSource::Kind => format!("usually {}, from what it is", tags.audience.usual_ages),
            },
            giftability: rounded(tags.giftability),
            workings: self.snapshot.tagger().workings(
                &gift,
                Opinions {
                    leanings: &leanings,
                    reading: reading.as_ref(),
                    correction: self.snapshot.correction(&gift.id),
                },
            ),
            reading,
            model: self.opinions(&gift, &tagged),
            request: request.transpose()?,
        })
    }
}

fn obstacles(plan: &Plan, at: ProductRef, gift: &Gift, tagged: &Tagged) -> Result<Vec<String>> {
    let (snapshot, prices) = (plan.shop.snapshot, plan.prices()?);
    let mut found: Vec<&str> =
        Vec::from_iter(snapshot.corrections().hides(&gift.id).then_some("the shop's staff have hidden it"));
    let mut variants: Vec<_> = gift.variants.iter().collect();
    let mut narrow = |keeps: &dyn Fn(&giftgenius_catalog::Variant) -> bool, otherwise| {
        let had_some = !variants.is_empty();
        variants.retain(|variant| keeps(variant));
        found.extend((had_some && variants.is_empty()).then_some(otherwise));
    };
    narrow(&|variant| variant.has_stock(plan.filters.quantity.unwrap_or(1)), "it is sold out, or has too few left");
    let key = |variant: &giftgenius_catalog::Variant| snapshot.rates().key(variant.offer(snapshot.priced_at()).price);
    narrow(
        &|variant| key(variant).is_some_and(|key| prices.contains(&key)),
        "no variant in stock is within the budget",
    );
    let longest_lead = plan.lead_days().unwrap_or_default().filter(|_| gift.fulfilment.ships());
    narrow(
        &|variant| longest_lead.is_none_or(|days| variant.days_to_dispatch(jiff::Timestamp::now()) <= days),
        "it would be dispatched too late",
    );
    found.extend(plan.rules().check(&Facts::of(gift, &tagged.tags)).err().map(|exclusion| exclusion.describe()));
    let matches = |matcher: &Matcher| matcher.strength(tagged) > 0;
    let wanted = [
        (plan.wishes.matchers(Purpose::Require).iter().all(matches), "it lacks something in require"),
        (!plan.wishes.matchers(Purpose::Avoid).iter().any(matches), "it matches something in avoid"),
        (!plan.excluded.contains(&at), "its id is excluded"),
        (
            !plan.wishes.is_unanswerable()
                && (!plan.wishes.has(Purpose::Seek) || plan.wishes.asks().any(|(_, matcher)| matches(matcher))),
            "it suits none of the interests that were asked for",
        ),
    ];
    found.extend(wanted.into_iter().filter(|(holds, _)| !holds).map(|(_, otherwise)| otherwise));
    Ok(found.into_iter().map(str::to_owned).collect())
}

fn appearance(plan: &Plan, at: ProductRef, gift: &Gift, tagged: &Tagged) -> Result<Appearance> {
    let ranking = plan.rank()?;
    let place = ranking.picks.iter().position(|pick| pick.hit.product == at);
    let obstacles = if place.is_some() { Vec::new() } else { obstacles(plan, at, gift, tagged)? };
    let factors = if obstacles.is_empty() { plan.factors(at, gift, &tagged.tags)? } else { Vec::new() };
    let score = shown_score(factors.iter().map(|(_, factor)| factor).product());
    let rival = |same: &dyn Fn(&giftgenius_index::Hit) -> bool| {
        let rival = ranking.picks.iter().find(|pick| same(&pick.hit))?;
        plan.shop.snapshot.gift(rival.hit.product).ok().map(|gift| gift.id)
    };
    let verdict = if let Some(place) = place.filter(|place| ranking.picks[*place].is_pinned) {
        format!("it is number {}, since a campaign pins it", place + 1)
    } else if let Some(place) = place {
        format!("it is number {} with a score of {}", place + 1, shown_score(ranking.picks[place].score))
    } else if !obstacles.is_empty() {
        "it is left out".to_owned()
    } else if tagged.tags.is_no_gift() && !plan.wishes.has(Purpose::Seek) {
        "it passes the rules, but is a spare part or the like, which gives way to any gift".to_owned()
    } else if score < f64::from(FAINT * tagged.tags.giftability) && ranking.picks.len() < plan.limit {
        format!("it passes the rules, but a score of {score} is too faint to offer beside better gifts")
    } else if let Some(id) = rival(&|hit| hit.copy_key == tagged.tags.copy_key) {
        format!("it passes the rules with a score of {score}, but gives way to its near copy {id}")
    } else if let Some(id) = rival(&|hit| hit.idea == tagged.tags.idea) {
        format!("it passes the rules with a score of {score}, but {id} is the same kind of thing and ranks higher")
    } else {
        format!(
            "it passes the rules with a score of {score}, but {} gifts fill the list before it",
            ranking.picks.len()
        )
    };
    let factors = factors.into_iter().map(|(name, factor)| (name, rounded(factor))).collect();
    Ok(Appearance { place: place.map(|place| place + 1), verdict, obstacles, factors })
}
