//! What a sentence model adds to the evidence of words, and which text it is shown.

use giftgenius_catalog::{Gift, Language, clip};

use super::{MATCH, either};
use crate::InterestId;
use crate::text::Tokens;
use crate::text::language::main_language;

pub fn knob(name: &str, default: f32) -> f32 {
    static ALL: std::sync::LazyLock<std::collections::HashMap<String, f32>> = std::sync::LazyLock::new(|| {
        std::env::vars().filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_owned(), v.parse().ok()?))).collect()
    });
    ALL.get(name).copied().unwrap_or(default)
}

/// The model reads no further than this anyway.
const SHOWN_CHARS: usize = 400;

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
    let strongest = leanings.iter().copied().fold(0.0, f32::max);
    let support = |leaning: f32| ((leaning - knob("LO", 0.05)) / (knob("HI", 0.4) - knob("LO", 0.05))).clamp(0.0, 1.0);
    for (id, _) in (0..).map(InterestId).zip(leanings).filter(|(_, leaning)| **leaning >= knob("SPREAD", 0.3)) {
        if own.iter().all(|(held, _)| *held != id) {
            own.push((id, 0.0));
        }
    }
    for (id, total) in own {
        let leaning = leanings[usize::from(id.0)];
        let with_words = if *total > 0.0 { knob("HINT", 0.1) } else { 0.0 };
        if *total >= MATCH {
            let doubted = *total * (1.0 - knob("DOUBT", 0.3) * (1.0 - support(leaning)));
            *total = either(doubted, knob("LIFT", 0.3) * support(leaning)).max(MATCH);
        } else if leaning + with_words >= knob("SPREAD", 0.3).max(strongest * knob("REL", 0.75)) && !is_vetoed(*id) {
            *total = either(*total, knob("ALONE", 0.45) * support(leaning)).max(MATCH);
        }
    }
}
