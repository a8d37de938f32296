//! Puts a ranking into words and prices.

use giftgenius_catalog::{Fulfilment, GiftId, Language, Money, VariantId};
use giftgenius_index::Entry;
use giftgenius_taxonomy::{InterestId, Purpose};
use rust_decimal::{Decimal, RoundingStrategy};

use crate::ranking::{Ask, Pick, Plan, Ranking, shown_score};
use crate::wording::{Reasons, Speaker, advice};
use crate::{Budget, Filters, RecommendRequest, Recommender, Result, SimilarRequest, unreadable};

const MAX_CATEGORIES: usize = 5;
/// The category of a hit that scores less than this share of its list's best is beside the point.
const NEAR_THE_BEST: f32 = 0.72;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Item {
    pub id: GiftId,
    /// From 0 to 1.
    pub score: f64,
    pub reason: String,
    pub title: String,
    pub price: Money,
    pub list_price: Option<Money>,
    /// The price in the budget's currency, where that is another.
    pub budget_price: Option<Money>,
    /// Where the product has several.
    pub variant_id: Option<VariantId>,
    pub url: Option<String>,
    pub image: Option<String>,
    pub fulfilment: Fulfilment,
    pub matched_segments: Vec<String>,
    /// The one for which it was picked.
    pub interest: Option<InterestId>,
}

/// One change that would find something.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Relaxation {
    pub field: &'static str,
    /// `None` means that the field should be left out.
    pub value: Option<Decimal>,
    /// For `related`: the id and the name of an interest to seek instead.
    pub segment: Option<(String, String)>,
    pub candidates: u64,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    pub items: Vec<Item>,
    pub total_candidates: u64,
    pub segments_used: Vec<String>,
    pub segments_ignored: Vec<String>,
    pub life_stages: Vec<String>,
    pub occasion: Option<String>,
    /// As understood.
    pub filters: Filters,
    pub categories: Vec<String>,
    pub advice: String,
    pub relaxations: Vec<Relaxation>,
    pub language: Language,
    /// The interests that were asked for and have no gift of their own here.
    pub unmet: Vec<InterestId>,
}

impl Recommender<'_> {
    pub fn recommend(&self, request: &RecommendRequest) -> Result<Answer> {
        answer(Plan::to_recommend(*self, request)?)
    }

    pub fn similar(&self, request: &SimilarRequest) -> Result<Answer> {
        answer(Plan::to_find_similar(*self, request)?)
    }
}

fn answer(plan: Plan) -> Result<Answer> {
    let (ranking, offered) = plan.rank_in_size()?;
    let speaker = Speaker::new(plan.language, plan.locale);
    let mut reasons = Reasons::new(&plan, &speaker);
    let items = offered.into_iter().map(|(pick, entry)| item(&plan, &pick, entry, &mut reasons));
    let items = items.collect::<Result<Vec<_>>>()?;
    let unmet = plan.wishes.asks().zip(&ranking.lists).enumerate().filter_map(|(place, ((ask, _), hits))| match ask {
        Ask::Interest(id) if hits.is_empty() && ranking.picks.iter().all(|pick| pick.ask != place) => Some(*id),
        _ => None,
    });
    let mut answer = Answer {
        relaxations: if items.is_empty() { plan.relaxations()? } else { Vec::new() },
        total_candidates: if items.is_empty() { 0 } else { ranking.total },
        items,
        categories: categories(&plan, &ranking),
        unmet: unmet.collect(),
        segments_used: if plan.source.is_some() { Vec::new() } else { plan.wishes.used(Purpose::Seek) },
        segments_ignored: plan.wishes.ignored(),
        life_stages: plan.wishes.life_stages(),
        occasion: plan.occasion.map(|id| plan.shop.snapshot.taxonomy().occasion(id).id.clone()),
        filters: plan.filters.clone(),
        advice: String::new(),
        language: plan.language,
    };
    answer.advice = advice(&plan, &answer, &speaker);
    Ok(answer)
}

/// Rounding never takes it outside the budget.
fn in_budget_currency(plan: &Plan, price: Money, budget: Budget) -> Option<Money> {
    let converted = plan.shop.snapshot.rates().convert(price, budget.currency)?;
    let amount = converted.rounded(RoundingStrategy::MidpointNearestEven).amount.clamp(budget.min, budget.max);
    Some(Money::new(amount, budget.currency))
}

fn item(plan: &Plan, pick: &Pick, Entry { gift, tags }: Entry, reasons: &mut Reasons) -> Result<Item> {
    let Recommender { snapshot, settings } = plan.shop;
    let mut matched: Vec<&Ask> = Vec::new();
    for (place, (ask, matcher)) in plan.wishes.asks().enumerate() {
        let matches = match ask {
            _ if place == pick.ask => true,
            Ask::Interest(id) => tags.affinity(*id).is_some(),
            _ => snapshot.matches(pick.hit.product, matcher).map_err(unreadable)?,
        };
        matched.extend(matches.then_some(ask));
    }
    let variant = gift.variants.get(pick.hit.variant as usize).ok_or_else(|| crate::gift_not_found(&gift.id.0))?;
    let offer = variant.offer(snapshot.priced_at());
    let budget_price = plan.budget.and_then(|budget| in_budget_currency(plan, offer.price, budget));
    let names = matched.iter().filter_map(|ask| match ask {
        Ask::Interest(id) => Some(snapshot.taxonomy().interest(*id).id.clone()),
        Ask::Words(words) | Ask::Meaning(words) => Some(words.clone()),
        Ask::LikeSource => None,
    });
    let mut matched_segments: Vec<String> = names.collect();
    matched_segments.dedup();
    Ok(Item {
        score: shown_score(pick.score),
        reason: reasons.write(&gift, &tags, pick, &matched, budget_price.unwrap_or(offer.price)),
        title: gift.title(plan.language).to_owned(),
        price: offer.price,
        list_price: offer.list_price,
        budget_price: budget_price.filter(|converted| converted.currency != offer.price.currency),
        variant_id: (gift.variants.len() > 1).then(|| variant.id.clone()),
        url: variant.url.as_ref().or(gift.url.as_ref()).map(|url| settings.link(url)),
        fulfilment: gift.fulfilment,
        matched_segments,
        interest: plan.wishes.asks().nth(pick.ask).and_then(|(ask, _)| ask.interest()),
        image: gift.images.into_iter().next(),
        id: gift.id,
    })
}

/// The commonest categories among the best hits, where there is more to see and more than one.
fn categories(plan: &Plan, ranking: &Ranking) -> Vec<String> {
    let mut counts: Vec<(&str, usize)> = Vec::new();
    let best =
        ranking.lists.iter().flat_map(|hits| hits.iter().take_while(|hit| hit.score >= hits[0].score * NEAR_THE_BEST));
    for name in best.filter_map(|hit| plan.shop.snapshot.category(hit)) {
        match counts.iter_mut().find(|(held, _)| *held == name) {
            Some((_, count)) => *count += 1,
            None if name.chars().count() <= 60 => counts.push((name, 1)),
            None => {}
        }
    }
    if counts.len() < 2 || ranking.total <= ranking.picks.len() as u64 {
        return Vec::new();
    }
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts.into_iter().take(MAX_CATEGORIES).map(|(name, _)| name.to_owned()).collect()
}
