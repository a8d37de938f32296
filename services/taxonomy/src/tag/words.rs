//! The terms by which a search for other words finds a gift.

use super::Tags;
use super::evidence::is_cancelled;
use super::passage::{Field, Passage, WordCache};
use crate::model::{Meaning, Strength, Subject};
use crate::{InterestId, Taxonomy, terms};

fn strength(field: Field) -> u8 {
    match field {
        Field::Title => Tags::WORD_IN_TITLE,
        Field::Description => Tags::WORD_IN_DESCRIPTION,
        Field::Options | Field::Elsewhere => Tags::WORD_ELSEWHERE,
        _ => Tags::WORD_IN_LABEL,
    }
}

/// What a product says of one family of ingredients.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// "Contains nuts" outweighs any claim to be free of them.
    Named,
    Free,
    /// "Brownie" suggests gluten, unless it is said to be free of it.
    Suggested,
}

fn ingredient_terms(passages: &[Passage]) -> impl Iterator<Item = (Box<str>, u8)> {
    let mut claims: Vec<(u16, Claim)> = Vec::new();
    for passage in passages {
        for hit in &passage.hits {
            let (family, claim) = match (hit.meaning, passage.absent.contains(&hit.start)) {
                // One variant that is free of something says nothing of the others.
                (_, true) if passage.field == Field::Options => continue,
                (Meaning::Ingredient(family), true) => (family, Claim::Free),
                (Meaning::Ingredient(family), false) => (family, Claim::Named),
                (Meaning::Evidence(Subject::Ingredient(family), Strength::Sure), false) => (family, Claim::Suggested),
                _ => continue,
            };
            claims.extend((!is_cancelled(hit, Subject::Ingredient(family), passage)).then_some((family, claim)));
        }
    }
    claims.sort_unstable();
    claims.dedup_by_key(|(family, _)| *family);
    claims.into_iter().map(|(family, claim)| match claim {
        Claim::Free => (terms::free_of(&terms::holding(family)), Tags::WORD_IN_TITLE),
        Claim::Named | Claim::Suggested => (terms::holding(family), Tags::WORD_ELSEWHERE),
    })
}

/// Each term at its strongest place.
pub(crate) fn of(
    passages: &[Passage],
    touched: &[InterestId],
    cache: &mut WordCache,
    taxonomy: &Taxonomy,
) -> Vec<(Box<str>, u8)> {
    let mut words: Vec<(Box<str>, u8)> =
        touched.iter().map(|id| (terms::touching(*id), Tags::WORD_ELSEWHERE)).collect();
    words.extend(ingredient_terms(passages));
    for passage in passages {
        let strength = strength(passage.field);
        for book in passage.languages.sought().iter().map(|language| taxonomy.phrasebooks.get(language)) {
            for (place, word) in passage.tokens.words().enumerate() {
                let is_absent = passage.absent.contains(&place);
                let term = |stem: &str| (if is_absent { terms::free_of(stem) } else { stem.into() }, strength);
                cache.with(word, book, |known| words.extend(known.terms.iter().map(|stem| term(stem))));
            }
        }
        let names = passage.hits.iter().filter(|hit| matches!(hit.meaning, Meaning::ProperName(_)));
        words.extend(
            names.map(|hit| (terms::proper_name(hit.places().map(|place| passage.tokens.word(place))), strength)),
        );
    }
    words.sort_unstable_by(|one, other| one.0.cmp(&other.0).then(other.1.cmp(&one.1)));
    words.dedup_by(|later, first| later.0 == first.0);
    words
}
