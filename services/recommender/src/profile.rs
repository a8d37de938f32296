//! Turns what a shopper says about a person into values for a request.

use giftgenius_catalog::{Currency, Language, clip};
use giftgenius_taxonomy::{Purpose, StatedBudget, Wish};

use crate::limits::{MAX_DAYS, MAX_VALUE_CHARS, MAX_VALUES};
use crate::ranking::interest_meant;
use crate::wording::Speaker;
use crate::{Budget, Recipient, Recommender};

/// Each costs a run of the sentence model.
const MAX_REMARKS: usize = 4;

#[non_exhaustive]
pub struct Profile {
    pub segments: Vec<String>,
    pub avoid: Vec<String>,
    pub recipient: Recipient,
    pub occasion: Option<String>,
    /// Its currency may be one for which the shop has no rate.
    pub budget: Option<Budget>,
    pub arrive_within_days: Option<u16>,
    pub question: Option<String>,
    /// The locale's, or else the description's own.
    pub language: Language,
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
    pub fn read_profile(&self, description: &str, interests: &[String], known: Recipient, locale: &str) -> Profile {
        let taxonomy = self.snapshot.taxonomy();
        let own = locale.trim().is_empty().then(|| taxonomy.language_of(description)).flatten();
        let language = own.unwrap_or(self.settings.language_for(locale));
        let mut profile = taxonomy.profile(description, language);
        let (is_unread, mut likes) = (profile.is_unread, Vec::new());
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
        let days = profile.deadline.and_then(|deadline| deadline.days_from(self.settings.today()));
        Profile {
            budget: profile.budget.and_then(|stated| self.budget(stated)),
            arrive_within_days: days.filter(|days| *days <= MAX_DAYS),
            language,
            question: match is_unread {
                true => Some(Speaker::new(Language::EN, "").say("question-language", [])),
                false => likes.is_empty().then(|| Speaker::new(language, locale).say(question, [])),
            },
            segments: passable(likes, MAX_VALUES - 1).into_iter().chain(stage).collect(),
            avoid: passable(profile.avoid, MAX_VALUES),
            recipient,
            occasion: profile.occasion.map(|id| taxonomy.occasion(id).id.clone()),
        }
    }

    /// A sign such as `$` means the shop's own dollar, if it has one.
    fn budget(&self, StatedBudget { min, max, currencies }: StatedBudget) -> Option<Budget> {
        let own: Currency = self.snapshot.rates().catalog();
        Budget::new(min, max, currencies.first().copied().filter(|_| !currencies.contains(&own)).unwrap_or(own)).ok()
    }

    fn has_words(&self, words: &giftgenius_taxonomy::Words) -> bool {
        self.snapshot.knows(&crate::ranking::text_matcher(words)).unwrap_or(true)
    }
}
