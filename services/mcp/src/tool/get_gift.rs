//! `get_gift`

use giftgenius_proto::{Failure, v1};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use super::filters::non_empty;
use super::{Call, Tool, amount, kind_name, priced};
use crate::adapter::relay;

pub(super) struct GetGift;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Arguments {
    /// The id of a gift from an earlier answer.
    #[schemars(required)]
    gift_id: Option<String>,
    /// The shopper's locale, such as en-US, uk-UA or az-AZ.
    locale: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Variant {
    id: String,
    title: String,
    /// Such as "Size: M; Colour: Red".
    #[serde(skip_serializing_if = "Option::is_none")]
    options: Option<String>,
    price: Number,
    /// The price before a sale.
    #[serde(skip_serializing_if = "Option::is_none")]
    list_price: Option<Number>,
    currency: String,
    in_stock: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Gift {
    id: String,
    title: String,
    description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    category: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    brand: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    images: Vec<String>,
    /// The interests that it suits.
    segments: Vec<String>,
    /// physical, digital or experience.
    kind: &'static str,
    variants: Vec<Variant>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Answer {
    gift: Gift,
}

fn variant(variant: v1::Variant) -> Variant {
    let named = |v1::VariantOption { name, value }| if name.is_empty() { value } else { format!("{name}: {value}") };
    let (price, currency) = priced(variant.price);
    Variant {
        id: variant.id,
        title: variant.title,
        options: non_empty(variant.options.into_iter().map(named).collect::<Vec<_>>().join("; ")),
        price,
        list_price: amount(variant.list_price.as_ref()),
        currency,
        in_stock: variant.in_stock,
        url: non_empty(variant.url),
    }
}

impl Tool for GetGift {
    const NAME: &str = "get_gift";
    type Arguments = Arguments;
    type Answer = Answer;

    async fn run(arguments: Arguments, call: Call<'_>) -> Result<(Answer, Option<Value>), Failure> {
        let (gift_id, locale) = (arguments.gift_id.unwrap_or_default(), call.locale_or_hint(arguments.locale));
        let mut client = call.adapter.0.connection.recommender();
        let response =
            relay(v1::GetGiftRequest { gift_id, locale }, call.request_id, |request| client.get_gift(request));
        let gift = response.await?.gift.unwrap_or_default();
        let gift = Gift {
            kind: kind_name(gift.kind()),
            id: gift.id,
            title: gift.title,
            description: gift.description,
            category: non_empty(gift.category),
            brand: non_empty(gift.brand),
            url: non_empty(gift.url),
            images: gift.images,
            segments: gift.segments,
            variants: gift.variants.into_iter().map(variant).collect(),
        };
        Ok((Answer { gift }, None))
    }
}
