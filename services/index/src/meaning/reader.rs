//! Reads products and wishes with the model, and compares them with the interests.

use std::sync::Arc;

use giftgenius_catalog::{Gift, Language};
use giftgenius_embeddings::Model;
use giftgenius_taxonomy::{Taxonomy, is_written_in, text_for_model};

use super::vector::cosine;
use crate::simd::widest;

/// The texts whose vectors lead a generation's, and from which its prototypes are made.
pub(crate) fn examples(taxonomy: &Taxonomy) -> Vec<&str> {
    taxonomy.interests().flat_map(|(_, interest)| &interest.examples).map(String::as_str).collect()
}

/// A model, and what each interest means to it.
pub(crate) struct Reader {
    model: Arc<Model>,
    languages: Vec<Language>,
    /// Each interest's examples, less what all interests share.
    prototypes: Vec<Vec<i8>>,
}

impl Reader {
    /// `example` gives the vectors of [`examples`], by number.
    pub(crate) fn new<'a>(
        model: Arc<Model>,
        languages: &[Language],
        taxonomy: &Taxonomy,
        example: impl Fn(usize) -> &'a [i8],
    ) -> Self {
        let (mut sums, mut number) = (Vec::new(), 0);
        for (_, interest) in taxonomy.interests() {
            let mut sum = vec![0.0; model.dimensions()];
            for _ in &interest.examples {
                sum.iter_mut().zip(example(number)).for_each(|(sum, part)| *sum += f32::from(*part));
                number += 1;
            }
            sums.push(sum);
        }
        let mean = |dimension: usize| sums.iter().map(|sum| sum[dimension]).sum::<f32>() / sums.len() as f32;
        let centre: Vec<f32> = (0..model.dimensions()).map(mean).collect();
        let prototype = |sum: &Vec<f32>| {
            let own = || sum.iter().zip(&centre).map(|(part, shared)| part - shared);
            let scale = (Model::unit(sum.len()) / own().map(|part| part * part).sum::<f32>()).sqrt();
            own().map(|part| (part * scale).round() as i8).collect()
        };
        Self { prototypes: sums.iter().map(prototype).collect(), model, languages: languages.to_vec() }
    }

    pub(crate) fn text_of(&self, gift: &Gift) -> Option<String> {
        text_for_model(gift, &self.languages)
    }

    /// For each interest, its cosine with a vector.
    pub(crate) fn leanings(&self, vector: &[i8]) -> Vec<f32> {
        let mut leanings = vec![0.0; if vector.is_empty() { 0 } else { self.prototypes.len() }];
        widest(
            #[inline(always)]
            || {
                for (leaning, prototype) in leanings.iter_mut().zip(&self.prototypes) {
                    *leaning = cosine(prototype, vector);
                }
            },
        );
        leanings
    }

    /// Empty if the model fails, since a server goes on without it.
    pub(crate) fn embed(&self, text: &str) -> Vec<i8> {
        self.model
            .embed(text)
            .inspect_err(|error| tracing::error!(%error, "going on without the model"))
            .unwrap_or_default()
    }

    /// Whether the model can make sense of a shopper's words.
    pub(crate) fn understands(&self, text: &str) -> bool {
        is_written_in(text, &self.languages) && self.model.knows_words(text)
    }
}
