//! What a search means, worked out one product at a time with no index.

use std::collections::HashSet;

use giftgenius_catalog::{Gift, PriceKey};
use giftgenius_index::{Facts, Hit, Matcher, ProductRef, Query, Snapshot};
use giftgenius_learning::{Key, Learnt, rating_factor};
use giftgenius_taxonomy::{Tagged, Tags};

pub(crate) struct Product {
    pub(crate) at: ProductRef,
    pub(crate) gift: Gift,
    pub(crate) tagged: Tagged,
    /// Each variant's, at the snapshot's moment.
    prices: Vec<PriceKey>,
    prior: f32,
    /// With its sales and its rating.
    merit: f32,
    key: Key,
    is_hidden: bool,
}

impl Product {
    pub(crate) fn of(gift: &Gift, snapshot: &Snapshot) -> Self {
        let at = snapshot.locate(&gift.id.0).unwrap_or_else(|| panic!("the index lacks {}", gift.id));
        let tagged = snapshot.tagged(at).unwrap();
        let prices = gift.variants.iter().map(|variant| variant.offer(snapshot.priced_at()).price);
        // The index stores it in steps of 1/512, above 0 and below 2.
        let steps = (tagged.tags.giftability * snapshot.boost(gift) * 512.0).round().clamp(1.0, 1023.0);
        let (key, rating) = (Key::of(&gift.id.0), (gift.rating.map_or(1.0, rating_factor) * 64.0).round() / 64.0);
        let merit = steps / 512.0 * snapshot.learnt().sales_factor(key, tagged.tags.idea) * rating;
        Self {
            at,
            gift: gift.clone(),
            tagged,
            prices: prices.map(|price| snapshot.rates().key(price).unwrap()).collect(),
            prior: steps / 512.0,
            merit,
            key,
            is_hidden: snapshot.corrections().hides(&gift.id),
        }
    }

    /// The price and place of each variant that can be bought as asked.
    fn buyable(&self, query: &Query) -> Vec<(PriceKey, u32)> {
        let mut buyable = Vec::new();
        for (place, variant) in self.gift.variants.iter().enumerate() {
            let is_in_time =
                !self.gift.fulfilment.ships() || query.max_lead_days.is_none_or(|days| variant.lead_days <= days);
            if is_in_time && variant.has_stock(query.quantity) && query.prices.contains(&self.prices[place]) {
                buyable.push((self.prices[place], place as u32));
            }
        }
        buyable
    }

    fn is_wanted(&self, query: &Query) -> bool {
        let matches = |matcher: &Matcher| matcher.strength(&self.tagged) > 0;
        !self.is_hidden
            && !query.exclude.contains(&self.at)
            && query.require.iter().all(matches)
            && !query.avoid.iter().any(matches)
    }
}

/// All that can be seen of a hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seen<'a> {
    product: ProductRef,
    variant: u32,
    price: PriceKey,
    score: f32,
    strength: u8,
    prior: f32,
    idea: u16,
    copy_key: u32,
    category: Option<&'a str>,
}

impl<'a> Seen<'a> {
    pub(crate) fn of(hit: &Hit, snapshot: &'a Snapshot) -> Self {
        let Hit { product, variant, price, score, strength, prior, idea, copy_key, .. } = *hit;
        Self { product, variant, price, score, strength, prior, idea, copy_key, category: snapshot.category(hit) }
    }
}

struct Match<'a> {
    product: &'a Product,
    variant: u32,
    price: PriceKey,
    score: f32,
    strength: u8,
}

pub(crate) struct Expected<'a> {
    /// For each ask, every match, best first.
    rankings: Vec<Vec<Match<'a>>>,
    pub(crate) total: u64,
    pub(crate) price_span: Option<(PriceKey, PriceKey)>,
}

fn favour(product: &Product, query: &Query, ask: usize, snapshot: &Snapshot) -> f32 {
    let learnt: &Learnt = snapshot.learnt();
    let factors = match (query.beside, query.asks.get(ask)) {
        (Some(source), _) => learnt.companions(source),
        (_, Some(Matcher::Interest(id))) => {
            learnt.favours.get(&snapshot.taxonomy().interest(*id).id).map_or(&[][..], Vec::as_slice)
        }
        _ => &[],
    };
    factors.iter().find(|(key, _)| *key == product.key).map_or(1.0, |(_, factor)| *factor)
}

pub(crate) fn search<'a>(products: &'a [Product], query: &Query, snapshot: &Snapshot) -> Expected<'a> {
    let rankings = (0..query.asks.len().max(1)).map(|_| Vec::new()).collect();
    let mut expected = Expected { rankings, total: 0, price_span: None };
    for product in products {
        let (tags, buyable) = (&product.tagged.tags, product.buyable(query));
        let Some(&(price, variant)) = buyable.iter().min() else { continue };
        let fit = (query.fit)(&Facts::of(&product.gift, tags));
        if fit <= 0.0 || !product.is_wanted(query) {
            continue;
        }
        let strengths: Vec<u8> = if query.asks.is_empty() {
            vec![Matcher::FULL]
        } else {
            query.asks.iter().map(|ask| ask.strength(&product.tagged)).collect()
        };
        let all_strengths: u16 = strengths.iter().copied().map(u16::from).sum();
        if all_strengths == 0 {
            continue;
        }
        expected.total += 1;
        for (price, _) in buyable {
            let (lowest, highest) = expected.price_span.unwrap_or((price, price));
            expected.price_span = Some((lowest.min(price), highest.max(price)));
        }
        let occasion = query.occasion.map_or(1.0, |(id, without_fit)| {
            without_fit + (1.0 - without_fit) / f32::from(Tags::FULL) * f32::from(tags.occasion_fit(id))
        });
        let band = query.bands.iter().find(|(highest, _)| price <= *highest).map_or(1.0, |(_, factor)| *factor);
        for (ask, strength) in strengths.into_iter().enumerate().filter(|(_, strength)| *strength > 0) {
            // In the documented order, since ties depend on the last bit.
            let others = f32::from((all_strengths - u16::from(strength)).min(Matcher::FULL.into()));
            let relevance = (f32::from(strength) + 0.15 * others) * (1.0 / f32::from(Matcher::FULL));
            let score = relevance * product.merit * fit * occasion * band * favour(product, query, ask, snapshot);
            expected.rankings[ask].push(Match { product, variant, price, score, strength });
        }
    }
    for ranking in &mut expected.rankings {
        ranking.sort_unstable_by(|one, other| {
            let tie = || (one.price, one.product.key).cmp(&(other.price, other.product.key));
            other.score.total_cmp(&one.score).then_with(tie)
        });
    }
    expected
}

impl<'a> Expected<'a> {
    pub(crate) fn lists(&self, keep: usize) -> Vec<Vec<Seen<'a>>> {
        self.rankings.iter().map(|ranking| list(ranking, keep)).collect()
    }
}

/// The first `keep` matches, and the first match of each of the first `keep` ideas and copy keys.
fn list<'a>(ranking: &[Match<'a>], keep: usize) -> Vec<Seen<'a>> {
    let (mut ideas, mut copy_keys, mut list) = (HashSet::new(), HashSet::new(), Vec::new());
    for (place, &Match { product, variant, price, score, strength }) in ranking.iter().enumerate() {
        let (idea, copy_key) = (product.tagged.tags.idea, product.tagged.tags.copy_key);
        let is_new_idea = ideas.len() < keep && ideas.insert(idea);
        let is_original = copy_keys.len() < keep && copy_keys.insert(copy_key);
        if place < keep || is_new_idea || is_original {
            let (prior, category) = (product.prior, product.gift.leaf_category());
            list.push(Seen { product: product.at, variant, price, score, strength, prior, idea, copy_key, category });
        }
    }
    list
}
