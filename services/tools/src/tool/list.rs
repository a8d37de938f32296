//! The answer of the tools that list gifts.

use std::collections::BTreeMap;

use giftgenius_proto::v1;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Number, Value};

use super::filters::{Budget, Filters, non_empty};
use super::{Call, amount, kind_name, number, priced, success};
use crate::Audience;

/// ChatGPT shows a model the answer twice. Marketplace titles are cut until a default one fits in this.
const DEFAULT_ANSWER_BYTES: usize = 5_000;
const DEFAULT_ITEMS: usize = 7;
const TITLE_CUTS: [usize; 3] = [140, 90, 60];

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Item {
    id: String,
    /// From 0 to 1.
    score: f64,
    reason: String,
    title: String,
    price: Number,
    currency: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<String>,
    /// The variant that the price is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    variant_id: Option<String>,
    /// The price before a sale.
    #[serde(skip_serializing_if = "Option::is_none")]
    list_price: Option<Number>,
    /// The price in the budget's currency.
    #[serde(skip_serializing_if = "Option::is_none")]
    budget_price: Option<Number>,
    /// digital or experience; absent for goods that ship.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Relaxation {
    field: String,
    /// The value that would work; absent means that the field should be left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Number>,
    /// Where field is related: a close interest to send in segments instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    segment: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    candidates: i64,
}

#[derive(Serialize, JsonSchema)]
struct Criteria {
    #[serde(skip_serializing_if = "Option::is_none")]
    occasion: Option<String>,
    #[serde(flatten)]
    filters: Filters,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Meta {
    total_candidates: i64,
    returned: i64,
    segments_used: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    segments_ignored: Vec<String>,
    /// The segments that stand for an age.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    life_stages: Vec<String>,
    language: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    budget: Option<Budget>,
    /// The day of the exchange rates behind budgetPrice.
    #[serde(skip_serializing_if = "Option::is_none")]
    rates_date: Option<String>,
    /// The occasion and filters as understood.
    criteria: Criteria,
    /// Values for require that would narrow the list.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    categories: Vec<String>,
    /// The useful next step.
    advice: String,
    /// For an empty list, changes that would each find something.
    #[serde(skip_serializing_if = "Option::is_none")]
    relaxations: Option<Vec<Relaxation>>,
    /// What the ids here are called in the shopper's language.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    names: BTreeMap<String, String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct List {
    items: Vec<Item>,
    meta: Meta,
    #[serde(skip)]
    id: Option<String>,
}

fn item(item: v1::Item, audience: Audience) -> Item {
    let kind = Some(kind_name(item.kind())).filter(|kind| *kind != "physical");
    let (price, currency) = priced(item.price);
    Item {
        id: item.id,
        score: item.score,
        reason: item.reason,
        title: item.title,
        price,
        currency,
        url: non_empty(item.url),
        image: non_empty(item.image).filter(|_| audience == Audience::Program),
        variant_id: non_empty(item.variant_id),
        list_price: amount(item.list_price.as_ref()),
        budget_price: amount(item.budget_price.as_ref()),
        kind,
    }
}

fn relaxation(relaxation: v1::Relaxation) -> Relaxation {
    let field = match relaxation.field.as_str() {
        "exclude_ids" => "excludeIds".to_owned(),
        "arrive_within_days" => "arriveWithinDays".to_owned(),
        _ => relaxation.field,
    };
    let value = relaxation.value.as_deref().map(number);
    Relaxation {
        field,
        value,
        segment: relaxation.segment,
        name: relaxation.segment_name,
        candidates: relaxation.candidates,
    }
}

impl List {
    pub(super) fn new(items: Vec<v1::Item>, meta: Option<v1::ListMeta>, audience: Audience) -> Self {
        let meta = meta.unwrap_or_default();
        let id = non_empty(meta.answer_id);
        // The cards name only what an empty list could do without.
        let names = meta.names.into_iter().filter(|_| audience == Audience::Program || items.is_empty());
        let meta = Meta {
            total_candidates: meta.total_candidates,
            returned: items.len() as i64,
            segments_used: meta.segments_used,
            segments_ignored: meta.segments_ignored,
            life_stages: meta.life_stages,
            language: meta.language,
            budget: meta.budget.map(Into::into),
            rates_date: non_empty(meta.rates_date),
            criteria: Criteria { occasion: non_empty(meta.occasion), filters: meta.filters.unwrap_or_default().into() },
            categories: meta.categories,
            advice: meta.advice,
            relaxations: items.is_empty().then(|| meta.relaxations.into_iter().map(relaxation).collect()),
            names: names.map(|named| (named.id, named.name)).collect(),
        };
        let mut list = Self { items: items.into_iter().map(|one| item(one, audience)).collect(), meta, id };
        if audience == Audience::Model {
            list.shorten();
        }
        list
    }

    /// Its id, which is also remembered for a model's later calls.
    pub(super) fn noted_id(&self, call: Call) -> Option<String> {
        if let Some(id) = self.id.as_ref().filter(|_| call.caller.audience == Audience::Model && !self.items.is_empty())
        {
            let gifts: Vec<&str> = self.items.iter().map(|item| item.id.as_str()).collect();
            call.tools.0.recent.note(call.caller.shopper, &gifts, id);
        }
        self.id.clone()
    }

    fn shorten(&mut self) {
        // Ten bytes are for `ok`.
        let allowed = DEFAULT_ANSWER_BYTES * self.items.len().max(DEFAULT_ITEMS) / DEFAULT_ITEMS - 10;
        for most in TITLE_CUTS {
            if serde_json::to_vec(self).is_ok_and(|json| json.len() <= allowed) {
                return;
            }
            for title in self.items.iter_mut().map(|item| &mut item.title) {
                if let Some((end, _)) = title.char_indices().nth(most) {
                    *title = format!("{}…", title[..end].rsplit_once(' ').map_or(&title[..end], |(words, _)| words));
                }
            }
        }
    }
}

/// A list as the tools give it.
pub fn list_json(items: Vec<v1::Item>, meta: Option<v1::ListMeta>) -> Value {
    success(List::new(items, meta, Audience::Model))
}
