//! `get_gift_pictures`, with which the widget completes its cards. Links to pictures would only cost a model tokens.

use giftgenius_proto::{Failure, v1};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Role, Tool};
use crate::relay::relay;

pub(super) struct GetGiftPictures;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Arguments {
    /// The ids of the gifts on the cards.
    #[schemars(required, length(max = 50))]
    gift_ids: Option<Vec<String>>,
    /// Every picture of each gift, and not only its first.
    all: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
struct Picture {
    id: String,
    url: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Shop {
    name: String,
    takes_orders: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Answer {
    /// Of the latest list that had just these gifts, if it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    answer_id: Option<String>,
    pictures: Vec<Picture>,
    shop: Shop,
}

impl Tool for GetGiftPictures {
    const NAME: &str = "get_gift_pictures";
    const ROLE: Role = Role::ServesCards;
    type Arguments = Arguments;
    type Answer = Answer;

    async fn run(arguments: Arguments, call: Call<'_>) -> Result<Answer, Failure> {
        let gift_ids = arguments.gift_ids.unwrap_or_default();
        let answer_id =
            call.tools.0.recent.find(call.caller.shopper, &gift_ids.iter().map(String::as_str).collect::<Vec<_>>());
        let request = v1::BatchGetGiftsRequest { gift_ids, without_variants: true, ..Default::default() };
        let mut client = call.connection().recommender();
        let gifts = relay(request, call.request_id, |request| client.batch_get_gifts(request)).await?.gifts;
        let most = if arguments.all == Some(true) { usize::MAX } else { 1 };
        let pictures =
            |gift: v1::Gift| gift.images.into_iter().take(most).map(move |url| Picture { url, id: gift.id.clone() });
        let shop = call.tools.shop().await;
        let shop = Shop { name: shop.name.clone(), takes_orders: shop.takes_orders };
        Ok(Answer { answer_id, pictures: gifts.into_iter().flat_map(pictures).collect(), shop })
    }
}
