//! `similar_gifts`

use giftgenius_proto::{Failure, v1};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::filters::{Budget, Filters};
use super::list::List;
use super::{Call, Role, Tool};
use crate::relay::relay;

pub(super) struct SimilarGifts;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Arguments {
    /// The id of a gift from an earlier answer.
    #[schemars(required)]
    gift_id: Option<String>,
    /// How many gifts. Default 5.
    #[schemars(range(min = 1, max = 50))]
    limit: Option<i32>,
    /// Only gifts that cost less than this one.
    cheaper: Option<bool>,
    /// What one gift may cost. Send the earlier budget again.
    budget: Option<Budget>,
    /// The shopper's locale, such as en-US, de-DE or uk-UA.
    locale: Option<String>,
    #[serde(flatten)]
    filters: Filters,
}

impl Arguments {
    fn into_request(self) -> Result<v1::SimilarGiftsRequest, Failure> {
        let budget = self.budget.map(v1::Budget::from);
        Ok(v1::SimilarGiftsRequest {
            gift_id: self.gift_id.unwrap_or_default(),
            budget: budget.filter(|budget| *budget != v1::Budget::default()),
            locale: self.locale.unwrap_or_default(),
            cheaper: self.cheaper.unwrap_or_default(),
            filters: Some(self.filters.try_into()?),
            limit: self.limit,
        })
    }
}

/// Reads the arguments of `similar_gifts`.
pub fn similar_request(arguments: Map<String, Value>) -> Result<v1::SimilarGiftsRequest, Failure> {
    super::read::<SimilarGifts>(arguments, &super::input_schema::<SimilarGifts>())?.into_request()
}

impl Tool for SimilarGifts {
    const NAME: &str = "similar_gifts";
    const ROLE: Role = Role::Lists;
    type Arguments = Arguments;
    type Answer = List;

    fn list(list: &List) -> Option<&List> {
        Some(list)
    }

    async fn run(mut arguments: Arguments, call: Call<'_>) -> Result<List, Failure> {
        arguments.locale = Some(call.locale_or_hint(arguments.locale));
        let mut client = call.connection().recommender();
        let response =
            relay(arguments.into_request()?, call.request_id, |request| client.similar_gifts(request)).await?;
        Ok(List::new(response.items, response.meta, call.caller.audience))
    }
}
