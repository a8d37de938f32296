//! Holds each answer against its request, so that no engine is fast by being wrong.

use anyhow::{Context, Result};
use giftgenius_benches::workload::Request;
use giftgenius_catalog::Language;
use giftgenius_index::{ProductRef, Snapshot};
use giftgenius_taxonomy::{InterestId, Purpose, Tagged, Trait, Wish};
use serde::Serialize;

use crate::documents::{Document, budget_in_cents, other_gender};

/// With these, things for a baby suit a recipient of any age.
const NEW_PARENT_INTERESTS: [&str; 2] = ["new_baby", "pregnancy"];
const FAULTS_SHOWN: usize = 5;

#[derive(Default, Serialize)]
pub(crate) struct Verdict {
    pub(crate) checked: usize,
    /// Of the seeded requests. It is below 1 where an engine ran out of time.
    pub(crate) checked_share: f64,
    pub(crate) wrong: usize,
    pub(crate) empty: usize,
    pub(crate) first_faults: Vec<String>,
}

fn is_buyable(document: &Document, request: &Request) -> bool {
    let (lowest, highest) = budget_in_cents(request);
    document.prices.iter().any(|price| (lowest..=highest).contains(price))
}

fn suits_age(document: &Document, request: &Request) -> bool {
    request.age.is_none_or(|age| (document.min_age..=document.max_age).contains(&age))
}

fn suits_gender(document: &Document, request: &Request) -> bool {
    document.gender.is_none() || document.gender != other_gender(request)
}

pub(crate) struct Checker<'a>(pub(crate) &'a Snapshot);

impl Checker<'_> {
    fn locate(&self, id: &str) -> Result<ProductRef> {
        self.0.locate(id).with_context(|| format!("{id} is not in the catalog"))
    }

    /// Whether one of these products passes a peer's query, which shows that a peer has something to find.
    pub(crate) fn is_within_peers_reach(&self, understood: &Request, ids: &[String]) -> Result<bool> {
        for id in ids {
            let document = Document::of(self.0, self.locate(id)?)?;
            let matches = (understood.segments.is_empty() && understood.words.is_none())
                || understood.segments.iter().any(|interest| document.interests.contains_key(interest))
                || understood.words.iter().any(|stem| document.words.contains_key(stem));
            if matches && [is_buyable, suits_age, suits_gender].iter().all(|rule| rule(&document, understood)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A related interest counts, since it may take a place that direct matches leave empty.
    fn grants(&self, value: &str, product: &Tagged) -> bool {
        let taxonomy = self.0.taxonomy();
        let has = |id: &InterestId| product.tags.affinity(*id).is_some();
        let suits = |id: &InterestId| has(id) || taxonomy.interest(*id).related.iter().any(has);
        match taxonomy.wish(value, Purpose::Seek, Language::EN) {
            Wish::Interests(ids) => ids.iter().any(suits),
            Wish::Words(words) => {
                words.stems.iter().all(|stems| product.words.iter().any(|(stem, _)| stems.contains(stem)))
                    || (words.kind.is_some() && words.kind == product.tags.kind)
                    || words.fallback.iter().any(suits)
            }
            Wish::Ages(_) | Wish::Nothing => false,
        }
    }

    fn matches(&self, request: &Request, product: &Tagged) -> Result<bool> {
        if let Some(source) = &request.source {
            let source = self.0.tags(self.locate(source)?)?;
            let shares_interest = source.interests.iter().any(|one| product.tags.affinity(one.interest).is_some());
            return Ok(shares_interest || (source.kind.is_some() && source.kind == product.tags.kind));
        }
        let values: Vec<&String> = request.segments.iter().chain(&request.words).collect();
        Ok(values.is_empty() || values.iter().any(|value| self.grants(value, product)))
    }

    fn fault(&self, request: &Request, ids: &[String], must_find: bool) -> Result<Option<String>> {
        if ids.len() > request.limit() || (ids.is_empty() && must_find) {
            return Ok(Some(format!("{} items", ids.len())));
        }
        let is_new_parent = request.segments.iter().any(|id| NEW_PARENT_INTERESTS.contains(&id.as_str()));
        for (place, id) in ids.iter().enumerate() {
            let at = self.locate(id)?;
            let (document, tagged) = (Document::of(self.0, at)?, self.0.tagged(at)?);
            let is_for_the_baby = is_new_parent && tagged.tags.audience.traits.has(Trait::Baby);
            let rules = [
                (!ids[..place].contains(id), "appears twice"),
                (request.source.as_ref() != Some(id), "is the source itself"),
                (is_buyable(&document, request), "has no variant in stock within the budget"),
                (suits_age(&document, request) || is_for_the_baby, "is for another age"),
                (suits_gender(&document, request), "is for the other gender"),
                (self.matches(request, &tagged)?, "matches nothing that was asked for"),
            ];
            if let Some((_, fault)) = rules.into_iter().find(|(holds, _)| !holds) {
                return Ok(Some(format!("{id} {fault}")));
            }
        }
        Ok(None)
    }

    /// `answers` are to the first of the requests. `must_find` says for each request whether an empty answer is wrong.
    pub(crate) fn verdict(&self, requests: &[Request], must_find: &[bool], answers: &[Vec<String>]) -> Result<Verdict> {
        let checked_share = answers.len() as f64 / requests.len() as f64;
        let mut verdict = Verdict { checked: answers.len(), checked_share, ..Verdict::default() };
        for ((request, must_find), ids) in requests.iter().zip(must_find).zip(answers) {
            verdict.empty += usize::from(ids.is_empty());
            if let Some(fault) = self.fault(request, ids, *must_find)? {
                verdict.wrong += 1;
                verdict.first_faults.push(format!("{fault} for {request:?}"));
            }
        }
        verdict.first_faults.truncate(FAULTS_SHOWN);
        Ok(verdict)
    }
}
