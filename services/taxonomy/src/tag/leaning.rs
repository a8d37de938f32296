//! What a sentence model adds to the evidence of words, and which text it is shown.

use giftgenius_catalog::{Gift, Language, clip};

use super::MATCH;
use crate::InterestId;
use crate::text::Tokens;
use crate::text::language::main_language;

/// The model reads no further than this anyway.
const SHOWN_CHARS: usize = 400;
/// Below this cosine a match loses up to `DOUBT` of its strength.
const UNDOUBTED_FROM: f32 = 0.15;
const DOUBT: f32 = 0.3;
/// The cosine, and the share of the highest one, from which the model alone makes a match of the weakest kind.
const FAVOURED_FROM: f32 = 0.33;
const SHARE_OF_FAVOURITE: f32 = 0.9;

/// Whether a text is in one of these languages. Ukrainian and Russian count as one.
pub fn is_written_in(text: &str, languages: &[Language]) -> bool {
    let own = main_language(text, &Tokens::of(text));
    languages.iter().any(|language| *language == own || (*language, own) == (Language::Ru, Language::Uk))
}

/// What a model that reads these languages is shown of a gift, if it can read any of it.
pub fn text_for_model(gift: &Gift, languages: &[Language]) -> Option<String> {
    gift.texts.iter().filter(|text| text.language.is_none_or(|own| languages.contains(&own))).find_map(|text| {
        let parts =
            [text.title.as_str(), gift.leaf_category().unwrap_or_default(), clip(&text.description, SHOWN_CHARS)];
        let shown = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(". ");
        is_written_in(&shown, languages).then_some(shown)
    })
}

/// Joins the words' evidence for each interest with the model's leanings, which are cosines by interest.
///
/// The model alone makes a match only for an interest that it favours and that no misleading phrase rules out. It
/// weakens a match that it doubts, but never undoes one, so that `require` and `avoid` stay as sure as the words.
pub(super) fn weigh(own: &mut Vec<(InterestId, f32)>, leanings: &[f32], is_vetoed: impl Fn(InterestId) -> bool) {
    for (id, total) in own.iter_mut().filter(|(_, total)| *total >= MATCH) {
        let doubt = 1.0 - (leanings[usize::from(id.0)] / UNDOUBTED_FROM).clamp(0.0, 1.0);
        *total = (*total * (1.0 - DOUBT * doubt)).max(MATCH);
    }
    let least = FAVOURED_FROM.max(leanings.iter().copied().fold(0.0, f32::max) * SHARE_OF_FAVOURITE);
    for (id, _) in (0..).map(InterestId).zip(leanings).filter(|(id, leaning)| **leaning >= least && !is_vetoed(*id)) {
        match own.iter_mut().find(|(held, _)| *held == id) {
            Some((_, total)) => *total = total.max(MATCH),
            None => own.push((id, MATCH)),
        }
    }
}
