//! Writes weights as a taxonomy file.

use std::fmt::Write;

use crate::Taxonomy;
use crate::weights::{Pair, Weights, feature};

/// A weight below this is left out: for a feature, and for one kind or interest.
const SHARED_FROM: f32 = 0.005;
const PARTICULAR_FROM: f32 = 0.15;

fn table(text: &mut String, name: &str, least: f32, rows: impl Iterator<Item = (impl std::fmt::Display, Pair)>) {
    let _ = write!(text, "\n[weights.{name}]\n");
    for (key, [first, second]) in rows.filter(|(_, pair)| pair.iter().any(|weight| weight.abs() >= least)) {
        let _ = writeln!(text, "{key} = [{first:.2}, {second:.2}]");
    }
}

pub(super) fn of(weights: &Weights, taxonomy: &Taxonomy) -> String {
    let mut text = format!(
        "# Written by `giftgenius fit`, which carries over the floor and the occasions' weights. See docs/ranking.md.\n\
         # A pair is two log-odds: of a gift, then of a good one; of suiting an interest, then of being made for it.\n\n\
         [weights]\nfloor = {}\n\n[weights.occasion]\n{}",
        weights.floor,
        toml::to_string(&weights.occasion).unwrap_or_default(),
    );
    let (for_gifts, for_interests) = (feature::for_gifts(), feature::for_interests());
    let shared = [
        ("gift", &for_gifts, &weights.gift),
        ("interest", &for_interests, &weights.interest),
        ("model", &for_interests, &weights.model),
    ];
    for (name, features, linear) in shared {
        table(&mut text, name, SHARED_FROM, features.iter().map(|(name, _)| name).zip(linear.0.iter().copied()));
    }
    let interests = taxonomy.interests().map(|(id, interest)| (&interest.id, weights.lean.get(id.0)));
    table(&mut text, "lean", PARTICULAR_FROM, interests);
    let kinds = taxonomy.kinds().map(|(id, kind)| (&kind.id, weights.gift_of_kind.get(id.0)));
    table(&mut text, "gift_of_kind", PARTICULAR_FROM, kinds);
    let mut pairs: Vec<_> = weights.interest_of_kind.iter().collect();
    pairs.sort_unstable_by_key(|(ids, _)| **ids);
    let named = pairs
        .into_iter()
        .map(|((kind, id), pair)| (format!("{}.{}", taxonomy.kind(*kind).id, taxonomy.interest(*id).id), *pair));
    table(&mut text, "interest_of_kind", PARTICULAR_FROM, named);
    text
}
