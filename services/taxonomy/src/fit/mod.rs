//! Fits the weights to labelled products.

mod regression;
mod text;

use std::collections::BTreeMap;

use foldhash::HashMap;
use giftgenius_catalog::{Gift, Text};

use self::regression::{Example, Term};
use crate::tag::Found;
use crate::weights::feature::{self, Described, Features};
use crate::weights::{Linear, Pair, Weights};
use crate::{InterestId, KindId, Tagger, Taxonomy};

/// How hard weights are pulled to zero: those that all products share, and those of one interest or kind.
const SHARED: f64 = 1.5;
const PARTICULAR: Term = Term { direction: 0, shrinkage: 3.5 };
/// A model's weights only correct the words', so they start from less.
const CORRECTING: f64 = 8.0;
/// What a product's bare title counts. Learning from it too keeps the weights right for shops that write little.
const BARE: f32 = 0.5;
/// A list has few places, so past this many products of one shop for one interest, each counts for less.
const LIST_WORTH: f32 = 10.0;

/// What a product is worth as a gift.
pub struct Label {
    /// 0 no gift, 1 plain, 2 good.
    pub gift: u8,
    /// 1 suits, 2 made for. An interest that was judged and is missing is 0.
    pub interests: Vec<(InterestId, u8)>,
}

struct Product {
    by_words: Found,
    /// As if its title were all that the shop had.
    bare: Found,
    with_model: Option<Found>,
    label: Label,
}

/// One shop's labelled products, as features.
#[derive(Default)]
pub struct Examples(Vec<Product>);

impl Examples {
    /// `leanings` is empty where no model has read the gift. The label speaks for all of `judged`.
    pub fn add(&mut self, tagger: &mut Tagger, gift: &Gift, leanings: &[f32], label: Label, judged: &[InterestId]) {
        let find = |tagger: &mut Tagger, gift, leanings| {
            let mut found = tagger.features(gift, leanings);
            found.candidates.retain(|(id, _)| judged.contains(id));
            found
        };
        let titles = gift.texts.iter().map(|text| Text { description: String::new(), ..text.clone() });
        let title_alone = Gift { texts: titles.collect(), brand: gift.brand.clone(), ..Gift::default() };
        self.0.push(Product {
            by_words: find(tagger, gift, &[]),
            bare: find(&mut tagger.alone(), &title_alone, &[]),
            with_model: (!leanings.is_empty()).then(|| find(tagger, gift, leanings)),
            label,
        });
    }
}

struct Graded {
    features: Features,
    start: Pair,
    grade: u8,
    importance: f32,
}

/// Fits the odds of a grade above 0, and among those, the odds of a 2.
fn fit_pairs(graded: &[Graded], terms: &[Term]) -> Vec<Pair> {
    let fit = |from: u8| {
        let example = |one: &Graded| Example {
            features: one.features.clone(),
            start: one.start[usize::from(from)],
            is_so: one.grade > from,
            importance: one.importance,
        };
        regression::solve(&graded.iter().filter(|one| one.grade >= from).map(example).collect::<Vec<_>>(), terms)
    };
    let (first, second) = rayon::join(|| fit(0), || fit(1));
    first.into_iter().zip(second).map(Into::into).collect()
}

fn shared_terms(described: &[Described]) -> Vec<Term> {
    let shrinkage = |name: &str| if name == "base" { SHARED / 100.0 } else { SHARED };
    described.iter().map(|(name, direction)| Term { direction: *direction, shrinkage: shrinkage(name) }).collect()
}

fn fit_gifts(shops: &[&Examples], weights: &mut Weights, kinds: usize) {
    let mut terms = shared_terms(&feature::for_gifts());
    let first_kind = terms.len();
    terms.resize(first_kind + kinds, PARTICULAR);
    let graded = shops.iter().flat_map(|shop| &shop.0).flat_map(|Product { by_words, bare, label, .. }| {
        [(by_words, 1.0), (bare, BARE)].map(|(found, importance)| {
            let mut features = found.as_gift.clone();
            features.extend(found.kind.map(|kind| (first_kind as u16 + kind.0, 1.0)));
            Graded { features, start: [0.0; 2], grade: label.gift, importance }
        })
    });
    let mut fitted = fit_pairs(&graded.collect::<Vec<_>>(), &terms);
    (weights.gift_of_kind, weights.gift) = (Linear(fitted.split_off(first_kind)), Linear(fitted));
}

/// Every candidate of every product, graded, with its product's kind and its interest.
fn candidates(
    shops: &[&Examples],
    weights: &Weights,
    found: fn(&Product) -> Option<&Found>,
) -> Vec<(Option<KindId>, InterestId, Graded)> {
    let mut all = Vec::new();
    for shop in shops {
        let (first, mut suiting) = (all.len(), HashMap::<InterestId, f32>::default());
        for (found, label) in shop.0.iter().filter_map(|product| Some((found(product)?, &product.label))) {
            let doubt = feature::of_doubt(weights.as_gift(found.kind, &found.as_gift)[0]);
            for (id, features) in &found.candidates {
                let grade = label.interests.iter().find(|(own, _)| own == id && label.gift > 0).map_or(0, |one| one.1);
                *suiting.entry(*id).or_default() += f32::from(grade.min(1));
                let features = features.iter().copied().chain([doubt]).collect();
                all.push((found.kind, *id, Graded { features, start: [0.0; 2], grade, importance: 1.0 }));
            }
        }
        for (_, id, graded) in &mut all[first..] {
            graded.importance = (LIST_WORTH / suiting[id].max(LIST_WORTH)).sqrt();
        }
    }
    all
}

fn fit_interests(shops: &[&Examples], weights: &mut Weights, interests: usize) {
    let mut terms = shared_terms(&feature::for_interests());
    let (first_lean, first_pair) = (terms.len(), terms.len() + interests);
    let mut pairs: BTreeMap<(KindId, InterestId), u16> = BTreeMap::new();
    let mut graded = Vec::new();
    let mut bare = candidates(shops, weights, |product| Some(&product.bare));
    bare.iter_mut().for_each(|(.., one)| one.importance *= BARE);
    for (kind, id, mut one) in candidates(shops, weights, |product| Some(&product.by_words)).into_iter().chain(bare) {
        one.features.push((first_lean as u16 + id.0, 1.0));
        if let Some((kind, next)) = kind.zip(u16::try_from(first_pair + pairs.len()).ok()) {
            one.features.push((*pairs.entry((kind, id)).or_insert(next), 1.0));
        }
        graded.push(one);
    }
    terms.resize(first_pair + pairs.len(), PARTICULAR);
    let fitted = fit_pairs(&graded, &terms);
    weights.interest = Linear(fitted[..first_lean].to_vec());
    weights.lean = Linear(fitted[first_lean..first_pair].to_vec());
    weights.interest_of_kind = pairs.into_iter().map(|(pair, number)| (pair, fitted[usize::from(number)])).collect();
}

fn fit_model(shops: &[&Examples], weights: &mut Weights) {
    let after_words = |(kind, id, one): (Option<KindId>, InterestId, Graded)| Graded {
        start: weights.interest.log_odds(&one.features, weights.start(id, kind)),
        ..one
    };
    let graded = candidates(shops, weights, |product| product.with_model.as_ref());
    let graded: Vec<Graded> = graded.into_iter().map(after_words).collect();
    if !graded.is_empty() {
        let terms = vec![Term { direction: 0, shrinkage: CORRECTING }; feature::for_interests().len()];
        weights.model = Linear(fit_pairs(&graded, &terms));
    }
}

/// A taxonomy file with weights that fit these shops. What they cannot teach is carried over from `taxonomy`.
pub fn fitted_weights(shops: &[&Examples], taxonomy: &Taxonomy) -> String {
    let mut weights = taxonomy.weights.clone();
    fit_gifts(shops, &mut weights, taxonomy.kinds.len());
    fit_interests(shops, &mut weights, taxonomy.interests.len());
    fit_model(shops, &mut weights);
    text::of(&weights, taxonomy)
}
