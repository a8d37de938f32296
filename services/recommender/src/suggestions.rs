//! Words that a shop might add to its taxonomy: those that mark the products that no segment claims.

use std::collections::{BTreeSet, HashMap};

use giftgenius_catalog::Language;
use giftgenius_index::{ProductRef, Snapshot};
use giftgenius_taxonomy::{Purpose, Wish};
use serde::Serialize;

use crate::{Result, unreadable};

const MAX_SUGGESTIONS: usize = 30;
/// Of the unclaimed products and of the others, this many are read.
const SAMPLE: usize = 20_000;
/// The model names a segment for a word from this mean cosine with its products.
const LEANS: f32 = 0.2;

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Suggestion {
    pub word: String,
    /// How many unclaimed products have it in their title.
    pub products: usize,
    pub example: String,
    /// The segment that a sentence model finds closest to those products.
    pub segment: Option<String>,
}

fn title_words(snapshot: &Snapshot, at: ProductRef, language: Language) -> Result<BTreeSet<String>> {
    let title = snapshot.gift(at).map_err(unreadable)?.title(language).to_lowercase();
    let words = title.split(|sign: char| !sign.is_alphanumeric() && !"'’ʼ".contains(sign));
    Ok(words.filter(|word| word.chars().count() > 3 && !word.contains(char::is_numeric)).map(str::to_owned).collect())
}

fn closest_segment(snapshot: &Snapshot, products: &[ProductRef]) -> Result<Option<String>> {
    let mut means = vec![0.0; snapshot.taxonomy().interests().len()];
    for at in products {
        let leanings = snapshot.leanings(&snapshot.tagged(*at).map_err(unreadable)?.vector);
        means.iter_mut().zip(leanings).for_each(|(mean, leaning)| *mean += leaning / products.len() as f32);
    }
    let leaning = snapshot.taxonomy().interests().zip(means).filter(|(_, mean)| *mean >= LEANS);
    Ok(leaning.max_by(|one, other| one.1.total_cmp(&other.1)).map(|((_, interest), _)| interest.id.clone()))
}

/// The words in the most unclaimed titles, leaving out those that are as common in the claimed.
pub(crate) fn suggest(
    snapshot: &Snapshot,
    (unclaimed, claimed): (&[ProductRef], &[ProductRef]),
    language: Language,
) -> Result<Vec<Suggestion>> {
    let (unclaimed, claimed) = (&unclaimed[..unclaimed.len().min(SAMPLE)], &claimed[..claimed.len().min(SAMPLE)]);
    let mut found: HashMap<String, (Vec<ProductRef>, usize)> = HashMap::new();
    for at in unclaimed {
        title_words(snapshot, *at, language)?.into_iter().for_each(|word| found.entry(word).or_default().0.push(*at));
    }
    for at in claimed {
        for word in title_words(snapshot, *at, language)? {
            found.get_mut(&word).into_iter().for_each(|(_, elsewhere)| *elsewhere += 1);
        }
    }
    let is_new = |word: &str| matches!(snapshot.taxonomy().wish(word, Purpose::Seek, language), Wish::Words(_));
    let telling = found.into_iter().filter(|(_, (products, elsewhere))| products.len() > (*elsewhere).max(1));
    let mut telling: Vec<_> = telling.map(|(word, (products, _))| (word, products)).collect();
    telling.sort_by(|one, other| (other.1.len(), &one.0).cmp(&(one.1.len(), &other.0)));
    let suggestion = |(word, products): (String, Vec<ProductRef>)| {
        let example = snapshot.gift(products[0]).map_err(unreadable)?.title(language).to_owned();
        Ok(Suggestion { word, products: products.len(), example, segment: closest_segment(snapshot, &products)? })
    };
    telling.into_iter().filter(|(word, _)| is_new(word)).take(MAX_SUGGESTIONS).map(suggestion).collect()
}
