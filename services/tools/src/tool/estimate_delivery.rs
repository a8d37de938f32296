//! `estimate_delivery`

use giftgenius_proto::{Failure, v1};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::{Call, Tool, priced};
use crate::relay::relay;

pub(super) struct EstimateDelivery;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Arguments {
    /// The id of a gift, or of one of its variants.
    #[schemars(required)]
    gift_id: Option<String>,
    /// Two-letter code of the country to deliver to, such as US.
    #[schemars(required)]
    country: Option<String>,
    /// How many. Default 1.
    #[schemars(range(min = 1, max = 10_000))]
    quantity: Option<i32>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Delivery {
    min_days: i32,
    max_days: i32,
    /// As YYYY-MM-DD.
    earliest_date: String,
    latest_date: String,
    /// For the whole quantity.
    cost: Number,
    currency: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Answer {
    delivery: Delivery,
}

impl Tool for EstimateDelivery {
    const NAME: &str = "estimate_delivery";
    type Arguments = Arguments;
    type Answer = Answer;

    fn is_offered(shop: &v1::GetShopResponse) -> bool {
        !shop.shipping_countries.is_empty()
    }

    async fn run(arguments: Arguments, call: Call<'_>) -> Result<Answer, Failure> {
        let request = v1::EstimateDeliveryRequest {
            gift_id: arguments.gift_id.unwrap_or_default(),
            country: arguments.country.unwrap_or_default(),
            quantity: arguments.quantity,
        };
        let mut client = call.connection().recommender();
        let estimate = relay(request, call.request_id, |request| client.estimate_delivery(request)).await?;
        let v1::EstimateDeliveryResponse { min_days, max_days, cost, earliest_date, latest_date } = estimate;
        let (cost, currency) = priced(cost);
        Ok(Answer { delivery: Delivery { min_days, max_days, earliest_date, latest_date, cost, currency } })
    }
}
