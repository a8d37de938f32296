//! A gift's texts by field, with what the shop repeats on many products set apart from its own words.

use std::borrow::Cow;

use giftgenius_catalog::{Gift, Language, clip};
use xxhash_rust::xxh3::xxh3_64;

use super::passage::Field;

/// Further on, a description is mostly shipping terms and the shop's other goods.
const DESCRIPTION_CHARS: usize = 2_500;
const MAX_TAGS: usize = 40;
const MAX_OPTION_VALUES: usize = 200;

type Fields<'g> = Vec<(Field, Cow<'g, str>)>;

pub(crate) struct Listing<'g> {
    /// What all languages share stands with the first.
    pub(crate) texts: Vec<(Option<Language>, Fields<'g>)>,
    pub(crate) brand: Option<&'g str>,
}

/// A text's sentences and lines. Joined, they are the text.
pub(crate) fn sentences(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let bytes = text.as_bytes();
        let ends = |place: &usize| match bytes[*place] {
            b'.' | b'!' | b'?' => bytes.get(place + 1).is_none_or(|next| *next == b' ' || next.is_ascii_uppercase()),
            sign => sign == b'\n',
        };
        let (sentence, rest) = text.split_at((0..bytes.len()).find(ends).map_or(bytes.len(), |place| place + 1));
        text = rest;
        (!sentence.is_empty()).then_some(sentence)
    })
}

/// The same for every copy of a sentence or a tag.
pub(crate) fn key(text: &str) -> u64 {
    xxh3_64(text.trim_matches([' ', '\n', '.']).as_bytes())
}

fn option_values(gift: &Gift) -> String {
    let mut values: Vec<&str> = Vec::new();
    for (_, value) in gift.variants.iter().flat_map(|variant| &variant.options) {
        if values.len() < MAX_OPTION_VALUES && !values.contains(&value.as_str()) {
            values.push(value);
        }
    }
    values.join("\n")
}

impl<'g> Listing<'g> {
    pub(crate) fn of(gift: &'g Gift, is_repeated: impl Fn(u64) -> bool) -> Self {
        let mut texts = Vec::with_capacity(gift.texts.len());
        for text in &gift.texts {
            let (mut own, mut elsewhere) = (String::with_capacity(text.description.len()), String::new());
            for sentence in sentences(&text.description) {
                if is_repeated(key(sentence)) { &mut elsewhere } else { &mut own }.push_str(sentence);
            }
            let kept = clip(&own, DESCRIPTION_CHARS).len();
            // The tail begins with a whole word.
            let kept = if kept < own.len() { own[..kept].rfind([' ', '\n']).unwrap_or(kept) } else { kept };
            elsewhere.extend(["\n", &own.split_off(kept)]);
            let mut fields: Fields = vec![(Field::Title, text.title.as_str().into()), (Field::Description, own.into())];
            if texts.is_empty() {
                let categories = gift.category.iter().chain(&gift.standard_category);
                fields.extend(categories.map(|path| (Field::Category, path.into())));
                fields.extend(gift.brand.iter().map(|brand| (Field::Brand, brand.into())));
                for (place, tag) in gift.tags.iter().enumerate() {
                    if place < MAX_TAGS && !is_repeated(key(tag)) {
                        fields.push((Field::Tags, tag.into()));
                    } else {
                        elsewhere.extend(["\n", tag]);
                    }
                }
                fields.push((Field::Options, option_values(gift).into()));
            }
            fields.extend((!elsewhere.trim().is_empty()).then(|| (Field::Elsewhere, elsewhere.into())));
            texts.push((text.language, fields));
        }
        Self { texts, brand: gift.brand.as_deref() }
    }

    pub(crate) fn title_of(gift: &'g Gift) -> Self {
        let title = gift.texts.first().map(|text| (text.language, vec![(Field::Title, text.title.as_str().into())]));
        Self { texts: title.into_iter().collect(), brand: None }
    }
}
