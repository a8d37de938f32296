//! `get_gift`

use giftgenius_proto::{Failure, v1};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::filters::non_empty;
use super::{Call, Tool, amount, kind_name, priced};
use crate::Audience;
use crate::relay::relay;

/// A model reads all of an answer, and a product may have thousands of variants.
const VARIANT_BYTES: usize = 24 << 10;
const MAX_IMAGES: usize = 12;

pub(super) struct GetGift;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Arguments {
    /// The id of a gift from an earlier answer.
    #[schemars(required)]
    gift_id: Option<String>,
    /// The shopper's locale, such as en-US, de-DE or uk-UA.
    locale: Option<String>,
    /// Two-letter code of the country to deliver to, for maxDays.
    country: Option<String>,
    /// For more variants: nextVariant from the last answer.
    #[schemars(range(min = 0))]
    first_variant: Option<i32>,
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
    /// The most days until it arrives.
    #[serde(skip_serializing_if = "Option::is_none")]
    max_days: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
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
    /// Where there are more variants than fit: the firstVariant that gives the next ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_variant: Option<i32>,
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
        max_days: variant.max_days,
        url: non_empty(variant.url),
    }
}

impl Tool for GetGift {
    const NAME: &str = "get_gift";
    type Arguments = Arguments;
    type Answer = Answer;

    async fn run(arguments: Arguments, call: Call<'_>) -> Result<Answer, Failure> {
        let (gift_id, locale) = (arguments.gift_id.unwrap_or_default(), call.locale_or_hint(arguments.locale));
        let mut client = call.connection().recommender();
        let request = v1::GetGiftRequest { gift_id, locale, country: arguments.country.unwrap_or_default() };
        let gift = relay(request, call.request_id, |request| client.get_gift(request)).await?.gift.unwrap_or_default();
        let most_images = if call.caller.audience == Audience::Model { MAX_IMAGES } else { usize::MAX };
        let (first, count, mut bytes) = (arguments.first_variant.unwrap_or_default().max(0), gift.variants.len(), 0);
        let fits = |variant: &Variant| {
            let had_room = bytes < VARIANT_BYTES;
            bytes += serde_json::to_vec(variant).map_or(0, |json| json.len());
            had_room
        };
        let variants: Vec<Variant> =
            gift.variants.iter().skip(first as usize).cloned().map(variant).take_while(fits).collect();
        let next = first as usize + variants.len();
        let gift = Gift {
            kind: kind_name(gift.kind()),
            id: gift.id,
            title: gift.title,
            description: gift.description,
            category: non_empty(gift.category),
            brand: non_empty(gift.brand),
            url: non_empty(gift.url),
            images: gift.images.into_iter().take(most_images).collect(),
            segments: gift.segments,
            variants,
            next_variant: (next < count).then_some(next as i32),
        };
        Ok(Answer { gift })
    }
}
