//! `find`: a sentence to gifts, in one call.

use giftgenius_proto::{Failure, v1};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::filters::{Filters, non_empty, wire_budget};
use super::list::List;
use super::{Call, Role, Tool};
use crate::relay::relay;

pub(super) struct Find;

#[derive(Deserialize, JsonSchema)]
struct Budget {
    /// Lowest price.
    min: Option<serde_json::Number>,
    /// Highest price.
    #[schemars(required)]
    max: Option<serde_json::Number>,
    /// ISO 4217 code. Default the catalog's.
    currency: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Arguments {
    /// Who the gift is for, in the shopper's own words.
    #[schemars(length(max = 4_000))]
    text: Option<String>,
    /// Interests, beside those in the text.
    #[serde(default)]
    #[schemars(length(max = 32))]
    segments: Vec<String>,
    /// What one gift may cost.
    budget: Option<Budget>,
    /// Such as en-US, de-DE or uk-UA. Default the text's own language.
    locale: Option<String>,
    /// Such as birthday or new_year.
    occasion: Option<String>,
    #[serde(flatten)]
    filters: Filters,
    /// How many gifts. Default 7.
    #[schemars(range(min = 1, max = 50))]
    limit: Option<i32>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Answer {
    #[serde(flatten)]
    list: List,
    /// What to ask the shopper, when the text names no interest.
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<String>,
    /// The text has a deadline, but the shop has no shipping table to check it against.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    deadline_unchecked: bool,
}

/// Adds what a description says to a request, whose own values overrule it. Returns false if its deadline had to be
/// left out.
pub fn add_profile(
    request: &mut v1::RecommendGiftsRequest,
    profile: v1::ProfileToSegmentsResponse,
    shop: &v1::GetShopResponse,
) -> bool {
    let (filters, can_check) = (request.filters.get_or_insert_default(), !shop.shipping_countries.is_empty());
    filters.recipient = profile.recipient;
    filters.avoid.extend(profile.avoid);
    filters.arrive_within_days = filters.arrive_within_days.or(profile.arrive_within_days.filter(|_| can_check));
    request.segments.extend(profile.segments);
    request.budget = request.budget.take().or(profile.budget);
    for (own, read) in [(&mut request.occasion, profile.occasion), (&mut request.locale, profile.language)] {
        if own.is_empty() {
            *own = read;
        }
    }
    can_check || profile.arrive_within_days.is_none()
}

impl Tool for Find {
    const NAME: &str = "find";
    const ROLE: Role = Role::Lists;
    const IS_FOR_MODELS: bool = false;
    type Arguments = Arguments;
    type Answer = Answer;

    fn list(answer: &Answer) -> Option<&List> {
        Some(&answer.list)
    }

    async fn run(arguments: Arguments, call: Call<'_>) -> Result<Answer, Failure> {
        let (shop, mut client) = (call.tools.shop().await, call.connection().recommender());
        let mut request = v1::RecommendGiftsRequest {
            segments: arguments.segments,
            budget: arguments.budget.map(|Budget { min, max, currency }| {
                wire_budget(min, max, currency.unwrap_or_else(|| shop.catalog_currency.clone()))
            }),
            locale: call.locale_or_hint(arguments.locale),
            occasion: arguments.occasion.unwrap_or_default(),
            filters: Some(arguments.filters.try_into()?),
            limit: arguments.limit,
        };
        let (mut question, mut deadline_unchecked) = (None, false);
        if let Some(description) = arguments.text {
            let recipient = request.filters.as_ref().and_then(|filters| filters.recipient.clone());
            let known = v1::ProfileToSegmentsRequest {
                description,
                recipient,
                locale: request.locale.clone(),
                interests: Vec::new(),
            };
            let profile = relay(known, call.request_id, |request| client.profile_to_segments(request)).await;
            let profile = profile.map_err(|mut failure| {
                failure.message = failure.message.replacen("description", "text", 1);
                failure
            })?;
            question = non_empty(profile.question.clone()).filter(|_| request.segments.is_empty());
            deadline_unchecked = !add_profile(&mut request, profile, &shop);
        }
        let response = relay(request, call.request_id, |request| client.recommend_gifts(request)).await?;
        Ok(Answer {
            list: List::new(response.items, response.meta, call.caller.audience),
            question,
            deadline_unchecked,
        })
    }
}
