//! The keys by which a list avoids repeating itself.

use xxhash_rust::xxh3::xxh3_64;

use super::passage::{Field, Passage};
use crate::model::{Grammar, Meaning};
use crate::text::{Gap, is_cyrillic, stem};
use crate::{KindId, Taxonomy};

/// Gifts of no known kind are spread over this many ideas by their likely head noun.
pub(crate) const UNNAMED_IDEAS: usize = 512;
/// Long titles differ in the keywords at their end, and not in what they sell.
const COPY_WORDS: usize = 7;

/// The places of a title's words, without colours, sizes, numbers, model codes and small words.
fn telling_places<'p>(title: &'p Passage) -> impl Iterator<Item = usize> + 'p {
    let tokens = &title.tokens;
    (0..tokens.len()).filter(move |&place| {
        let is_detail = |meaning| {
            matches!(
                meaning,
                Meaning::Grammar(
                    Grammar::Colour | Grammar::Size | Grammar::And | Grammar::In | Grammar::For | Grammar::With
                )
            )
        };
        let in_code = tokens.gap(place) == Gap::None || tokens.gap(place + 1) == Gap::None;
        tokens.number(place).is_none()
            && !in_code
            && tokens.word(place).chars().nth(1).is_some()
            && !title.hits.iter().any(|hit| is_detail(hit.meaning) && hit.places().contains(&place))
    })
}

fn title<'p, 'a>(passages: &'p [Passage<'a>]) -> Option<&'p Passage<'a>> {
    passages.iter().find(|passage| passage.field == Field::Title)
}

pub(crate) fn copy_key(passages: &[Passage]) -> u32 {
    let Some(title) = title(passages) else { return 0 };
    let hashes =
        telling_places(title).take(COPY_WORDS).map(|place| xxh3_64(stem::english(title.tokens.word(place)).as_bytes()));
    hashes.reduce(u64::wrapping_add).unwrap_or_else(|| xxh3_64(title.text.as_bytes())) as u32
}

pub(crate) fn idea(passages: &[Passage], kind: Option<KindId>, taxonomy: &Taxonomy) -> u16 {
    if let Some(kind) = kind.filter(|kind| !taxonomy.kind(*kind).vague) {
        return kind.0;
    }
    let noun = title(passages).and_then(|title| {
        let first_break =
            (1..title.tokens.len()).find(|place| title.tokens.gap(*place) >= Gap::Comma).unwrap_or(title.tokens.len());
        let is_vague = |place: &usize| {
            title.hits.iter().any(|hit| matches!(hit.meaning, Meaning::Kind(_)) && hit.places().contains(place))
        };
        let mut words = telling_places(title)
            .filter(|place| *place < first_break && !is_vague(place))
            .map(|place| title.tokens.word(place));
        let word =
            if is_cyrillic(title.text) || title.languages.order().head_first { words.next() } else { words.last() };
        word.map(|word| xxh3_64(stem::english(word).as_bytes()))
    });
    (taxonomy.kinds.len() + noun.unwrap_or_else(|| copy_key(passages).into()) as usize % UNNAMED_IDEAS) as u16
}
