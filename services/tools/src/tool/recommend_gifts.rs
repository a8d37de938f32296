//! `recommend_gifts`

use giftgenius_proto::{Failure, v1};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::filters::{Budget, Filters};
use super::list::List;
use super::{Call, Role, Tool};
use crate::relay::relay;

pub(super) struct RecommendGifts;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Arguments {
    /// Interests: ids from profile_to_segments, or plain words in any language. Empty for general ideas.
    #[schemars(required, length(max = 32))]
    segments: Option<Vec<String>>,
    /// What one gift may cost.
    #[schemars(required)]
    budget: Option<Budget>,
    /// The shopper's locale, such as en-US, de-DE or uk-UA.
    #[schemars(required)]
    locale: Option<String>,
    /// Such as birthday, christmas, new_year, anniversary, wedding, baby_shower, housewarming, graduation, thank_you
    /// or novruz; otherwise unspecified.
    #[schemars(required)]
    occasion: Option<String>,
    #[serde(flatten)]
    filters: Filters,
    /// How many gifts. Default 7.
    #[schemars(range(min = 1, max = 50))]
    limit: Option<i32>,
}

impl Arguments {
    fn into_request(self) -> Result<v1::RecommendGiftsRequest, Failure> {
        Ok(v1::RecommendGiftsRequest {
            segments: self.segments.unwrap_or_default(),
            budget: self.budget.map(Into::into),
            locale: self.locale.unwrap_or_default(),
            occasion: self.occasion.unwrap_or_default(),
            filters: Some(self.filters.try_into()?),
            limit: self.limit,
        })
    }
}

/// Reads the arguments of `recommend_gifts`, with the budget optional.
pub fn recommend_request(arguments: Map<String, Value>) -> Result<v1::RecommendGiftsRequest, Failure> {
    super::read::<RecommendGifts>(arguments, &super::input_schema::<RecommendGifts>())?.into_request()
}

impl Tool for RecommendGifts {
    const NAME: &str = "recommend_gifts";
    const ROLE: Role = Role::Lists;
    type Arguments = Arguments;
    type Answer = List;

    fn list(list: &List) -> Option<&List> {
        Some(list)
    }

    async fn run(mut arguments: Arguments, call: Call<'_>) -> Result<List, Failure> {
        if arguments.budget.is_none() {
            let message =
                r#"budget is missing; ask the shopper, and send it as {"min": 0, "max": 50, "currency": "USD"}"#;
            return Err(Failure::invalid("budget", message));
        }
        arguments.locale = Some(call.locale_or_hint(arguments.locale));
        let mut client = call.connection().recommender();
        let response =
            relay(arguments.into_request()?, call.request_id, |request| client.recommend_gifts(request)).await?;
        Ok(List::new(response.items, response.meta, call.caller.audience))
    }
}
