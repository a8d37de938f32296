//! What came of asking.

use std::collections::BTreeMap;

use foldhash::HashSet;
use giftgenius_taxonomy::TextKey;

#[derive(Default)]
pub struct Tally {
    pub read: HashSet<TextKey>,
    /// In and out.
    pub tokens: (u64, u64),
    /// Texts that the cap kept back.
    pub capped: u64,
    /// For each cause, the texts that it left unread. No cause quotes the server or the model.
    causes: BTreeMap<String, u64>,
}

impl Tally {
    pub(crate) fn spend(&mut self, (input, output): (u64, u64)) {
        self.tokens = (self.tokens.0.saturating_add(input), self.tokens.1.saturating_add(output));
    }

    pub(crate) fn leave(&mut self, texts: usize, cause: impl ToString) {
        if texts > 0 {
            *self.causes.entry(cause.to_string()).or_default() += texts as u64;
        }
    }

    pub(crate) fn causes(&self) -> Option<String> {
        let capped = (self.capped > 0).then_some(("enrich.max_products was reached", self.capped));
        let causes = self.causes.iter().map(|(cause, count)| (cause.as_str(), *count)).chain(capped);
        let causes: Vec<String> = causes.map(|(cause, count)| format!("{count} because {cause}")).collect();
        (!causes.is_empty()).then(|| causes.join("; "))
    }

    pub fn warning(&self) -> Option<String> {
        Some(format!("enrich left products to their words, and will ask about them next time: {}", self.causes()?))
    }
}
