//! What a shop decides about its answers.

use giftgenius_catalog::{Curation, Language, Shipping};
use giftgenius_index::Facts;
use giftgenius_taxonomy::{Trait, Traits};

#[derive(Clone, Debug)]
pub struct Settings {
    pub name: String,
    /// For shoppers whose language is missing.
    pub language: Language,
    /// Added to the query of every product link.
    pub link_params: Vec<(String, String)>,
    /// The age, in years, from which alcohol, tobacco and weapons are offered.
    pub legal_age: u16,
    /// Withholds the goods that OpenAI's review forbids.
    pub review_safe: bool,
    /// Beside those of the catalog's pictures.
    pub image_origins: Vec<String>,
    pub shipping: Shipping,
    /// Applies to live updates as it does to feeds.
    pub curation: Curation,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: String::new(),
            language: Language::EN,
            link_params: Vec::new(),
            legal_age: 21,
            review_safe: false,
            image_origins: Vec::new(),
            shipping: Shipping::default(),
            curation: Curation::default(),
        }
    }
}

pub(crate) fn is_forbidden_in_review(facts: &Facts) -> bool {
    const FORBIDDEN: Traits = Traits::RESTRICTED.with(Trait::Credit).with(Trait::Counterfeit);
    !facts.ships || !facts.audience.traits.among(FORBIDDEN).is_empty()
}

impl Settings {
    pub(crate) fn withholds(&self, facts: &Facts) -> bool {
        self.review_safe && is_forbidden_in_review(facts)
    }

    /// The date at the shop.
    pub fn today(&self) -> jiff::civil::Date {
        self.curation.timezone.to_datetime(jiff::Timestamp::now()).date()
    }

    pub fn language_for(&self, locale: &str) -> Language {
        Language::of_locale(locale).filter(|language| language.is_spoken()).unwrap_or(self.language)
    }

    /// A product link with the shop's parameters, except those that it already has.
    pub fn link(&self, link: &str) -> String {
        let Some(mut url) = (!self.link_params.is_empty()).then(|| url::Url::parse(link).ok()).flatten() else {
            return link.to_owned();
        };
        for (name, value) in &self.link_params {
            if url.query_pairs().all(|(own, _)| own != *name) {
                url.query_pairs_mut().append_pair(name, value);
            }
        }
        url.into()
    }
}
