//! Which text a sentence model is shown.

use giftgenius_catalog::{Gift, Language, clip};

use crate::text::language::is_written_in;

/// The model reads no further than this anyway.
const SHOWN_CHARS: usize = 400;

/// What a model that reads these languages is shown of a gift, if it can read any of it.
pub fn text_for_model(gift: &Gift, languages: &[Language]) -> Option<String> {
    gift.texts.iter().filter(|text| text.language.is_none_or(|own| languages.contains(&own))).find_map(|text| {
        let parts =
            [text.title.as_str(), gift.leaf_category().unwrap_or_default(), clip(&text.description, SHOWN_CHARS)];
        let shown = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(". ");
        is_written_in(&shown, languages).then_some(shown)
    })
}
