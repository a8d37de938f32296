//! `[weights]`: the numbers that turn features into probabilities.

pub(crate) mod feature;

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Deserialize;

use self::feature::{Described, Features};
use crate::compile::{find, unknown};
use crate::source::Origin;
use crate::{InterestId, KindId, TaxonomyError};

/// Two log-odds: that a thing is so at all, and then that it is so in the highest degree.
pub(crate) type Pair = [f32; 2];
type Written = BTreeMap<String, Pair>;

const SHOPS_OWN_LEAN: Pair = [2.0, 1.0];

/// What each piece of evidence for an occasion is worth. These are set, not fitted: labels have no occasions.
#[derive(Clone, Copy, Debug, Default, Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OccasionWeights {
    pub(crate) sure: f64,
    pub(crate) likely: f64,
    pub(crate) hint: f64,
    pub(crate) in_description: f64,
    pub(crate) kind_level: f64,
    pub(crate) interest_level: f64,
    pub(crate) trait_level: f64,
    pub(crate) like: f64,
    pub(crate) floor: f64,
}

/// Each part that a file has takes the place of the earlier one.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct WeightsTable {
    floor: Option<f32>,
    occasion: Option<OccasionWeights>,
    gift: Option<Written>,
    interest: Option<Written>,
    model: Option<Written>,
    lean: Option<Written>,
    gift_of_kind: Option<Written>,
    interest_of_kind: Option<BTreeMap<String, Written>>,
}

fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// Weights by a feature's number.
#[derive(Clone, Debug, Default)]
pub(crate) struct Linear(pub(crate) Vec<Pair>);

impl Linear {
    fn read(written: &Written, sort: &str, names: &[&str], origin: Origin) -> Result<Self, TaxonomyError> {
        let mut weights = vec![[0.0; 2]; names.len()];
        for (name, pair) in written {
            let place = names.iter().position(|known| known == name);
            weights[place.ok_or_else(|| unknown(sort, name, names.iter().copied(), origin))?] = *pair;
            if pair.iter().any(|weight| !weight.is_finite()) {
                return Err(origin.error(name, format!("{name} needs two numbers, as in [0.5, -1.0]")));
            }
        }
        Ok(Self(weights))
    }

    pub(crate) fn get(&self, number: u16) -> Pair {
        self.0.get(usize::from(number)).copied().unwrap_or_default()
    }

    pub(crate) fn log_odds(&self, features: &Features, start: Pair) -> Pair {
        let add = |[first, second]: Pair, (number, value): &(u16, f32)| {
            let [one, other] = self.get(*number);
            [first + one * value, second + other * value]
        };
        features.iter().fold(start, add)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Weights {
    /// The least probability of being a gift that suits an interest, at which a product is offered for it.
    pub(crate) floor: f32,
    pub(crate) occasion: OccasionWeights,
    pub(crate) gift: Linear,
    pub(crate) interest: Linear,
    /// Added to those where a sentence model has read the product.
    pub(crate) model: Linear,
    /// By interest: how much more readily than others it is granted on the same evidence.
    pub(crate) lean: Linear,
    /// What the labels say of one kind, beyond its levels in the taxonomy.
    pub(crate) gift_of_kind: Linear,
    pub(crate) interest_of_kind: HashMap<(KindId, InterestId), Pair>,
}

impl Weights {
    pub(crate) fn compile(
        tables: &[(Origin, WeightsTable)],
        interests: &[&str],
        kinds: &[&str],
    ) -> Result<Self, TaxonomyError> {
        fn names(described: &[Described]) -> Vec<&str> {
            described.iter().map(|(name, _)| name.as_str()).collect()
        }
        let (for_gifts, for_interests) = (feature::for_gifts(), feature::for_interests());
        let (for_gifts, for_interests) = (names(&for_gifts), names(&for_interests));
        let mut weights = Self::default();
        for (origin, table) in tables {
            weights.floor = table.floor.unwrap_or(weights.floor);
            if table.floor.is_some_and(|floor| !(0.05..=0.95).contains(&floor)) {
                return Err(origin.error("floor", "floor is out of range; use 0.05 to 0.95"));
            }
            weights.occasion = table.occasion.unwrap_or(weights.occasion);
            let parts = [
                (&table.gift, "feature", &*for_gifts, &mut weights.gift),
                (&table.interest, "feature", &*for_interests, &mut weights.interest),
                (&table.model, "feature", &*for_interests, &mut weights.model),
                (&table.lean, "interest", interests, &mut weights.lean),
                (&table.gift_of_kind, "kind", kinds, &mut weights.gift_of_kind),
            ];
            for (written, sort, names, linear) in parts {
                if let Some(written) = written {
                    *linear = Linear::read(written, sort, names, *origin)?;
                }
            }
            if let Some(by_kind) = &table.interest_of_kind {
                weights.interest_of_kind.clear();
                for (kind, written) in by_kind {
                    let kind = KindId(find("kind", kinds, kind, *origin)?);
                    let pairs = (0..).map(InterestId).zip(Linear::read(written, "interest", interests, *origin)?.0);
                    let pairs = pairs.filter(|(_, pair)| *pair != [0.0; 2]);
                    weights.interest_of_kind.extend(pairs.map(|(interest, pair)| ((kind, interest), pair)));
                }
            }
        }
        Ok(weights)
    }

    /// A shop that writes an interest of its own knows its goods, so its words are believed more readily.
    pub(crate) fn trust(&mut self, interest: InterestId) {
        let (lean, place) = (&mut self.lean.0, usize::from(interest.0));
        lean.resize(lean.len().max(place + 1), [0.0; 2]);
        if lean[place] == [0.0; 2] {
            lean[place] = SHOPS_OWN_LEAN;
        }
    }

    /// The probabilities that a product is a gift, and then that it is a good one.
    pub(crate) fn as_gift(&self, kind: Option<KindId>, features: &Features) -> Pair {
        let start = kind.map(|kind| self.gift_of_kind.get(kind.0)).unwrap_or_default();
        self.gift.log_odds(features, start).map(probability)
    }

    /// What is added for an interest and a kind, whatever the features.
    pub(crate) fn start(&self, interest: InterestId, kind: Option<KindId>) -> Pair {
        let [first, second] = self.lean.get(interest.0);
        let of_kind = kind.and_then(|kind| self.interest_of_kind.get(&(kind, interest)));
        of_kind.map_or([first, second], |[one, other]| [first + one, second + other])
    }

    /// The probabilities that a product is a gift that suits an interest, and then that it is made for it.
    pub(crate) fn for_interest(&self, start: Pair, features: &Features, has_model: bool) -> Pair {
        let by_words = self.interest.log_odds(features, start);
        if has_model { self.model.log_odds(features, by_words) } else { by_words }.map(probability)
    }
}
