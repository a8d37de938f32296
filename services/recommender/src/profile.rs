//! Turns what a shopper says about a person into values for a request.

use giftgenius_catalog::clip;
use giftgenius_taxonomy::{Purpose, Wish};

use crate::ranking::interest_meant;
use crate::request::{MAX_VALUE_CHARS, MAX_VALUES};
use crate::wording::Speaker;
use crate::{Recipient, Recommender};

/// Each costs a run of the sentence model.
const MAX_REMARKS: usize = 4;

pub(crate) struct Reading {
    pub(crate) segments: Vec<String>,
    pub(crate) avoid: Vec<String>,
    pub(crate) recipient: Recipient,
    pub(crate) occasion: Option<String>,
    pub(crate) question: Option<String>,
}

fn passable(values: Vec<String>, most: usize) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    for value in values.iter().map(|value| clip(value, MAX_VALUE_CHARS)) {
        if kept.len() < most && !kept.iter().any(|held| held == value) {
            kept.push(value.to_owned());
        }
    }
    kept
}

impl Recommender<'_> {
    /// What is `known` overrules the description.
    pub(crate) fn read_profile(
        &self,
        description: &str,
        interests: &[String],
        known: Recipient,
        locale: &str,
    ) -> Reading {
        let (taxonomy, language) = (self.snapshot.taxonomy(), self.settings.language_for(locale));
        let mut profile = taxonomy.profile(description, language);
        let mut likes = Vec::new();
        let ids = |ids: Vec<_>| ids.into_iter().map(|id| taxonomy.interest(id).id.clone());
        for value in interests.iter().map(|value| value.trim()) {
            match taxonomy.wish(value, Purpose::Seek, language) {
                Wish::Interests(found) => likes.extend(ids(found)),
                Wish::Ages(ages) => {
                    profile.stage =
                        taxonomy.stages().iter().find(|stage| stage.ages == ages).map(|stage| stage.id.clone());
                }
                Wish::Words(words) => {
                    // A value may be a whole remark, such as "hates football".
                    let remark = taxonomy.profile(value, language);
                    if !remark.avoid.is_empty() {
                        likes.extend(remark.likes);
                        profile.avoid.extend(remark.avoid);
                    } else if words.fallback.is_empty() || words.kind.is_some() || self.has_words(&words) {
                        likes.push(value.to_owned());
                    } else {
                        likes.extend(ids(words.fallback));
                    }
                }
                Wish::Nothing => {}
            }
        }
        likes.extend(profile.likes);
        if likes.is_empty() {
            let remarks = profile.remarks.iter().take(MAX_REMARKS);
            likes.extend(ids(remarks.filter_map(|remark| interest_meant(self.snapshot, remark)).collect()));
        }
        likes.retain(|like| !profile.avoid.contains(like));
        let recipient = Recipient {
            age: known.age.or(profile.age),
            relationship: known.relationship.or(profile.relationship),
            gender: known.gender.or(profile.gender),
        };
        let stage = recipient.age.map_or(profile.stage, |years| taxonomy.stage_at(years).map(|stage| stage.id.clone()));
        let question = if recipient.age.is_some() || stage.is_some() { "question-interests" } else { "question" };
        Reading {
            question: likes.is_empty().then(|| Speaker::new(language, locale).say(question, [])),
            segments: passable(likes, MAX_VALUES - 1).into_iter().chain(stage).collect(),
            avoid: passable(profile.avoid, MAX_VALUES),
            recipient,
            occasion: profile.occasion.map(|id| taxonomy.occasion(id).id.clone()),
        }
    }

    fn has_words(&self, words: &giftgenius_taxonomy::Words) -> bool {
        self.snapshot.knows(&crate::ranking::text_matcher(words, 0)).unwrap_or(true)
    }
}
