//! What a list shows of a gift, kept beside its tags so that an answer reads one small record and parses no JSON.

use giftgenius_catalog::{Currency, Fulfilment, Gift, GiftId, Language, Money, Sale, Text, Variant, VariantId};
use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

type Amount = (i128, u32);
type Moment = i128;

fn amount(own: Decimal) -> Amount {
    (own.mantissa(), own.scale())
}

fn decimal((mantissa, scale): Amount) -> Decimal {
    Decimal::try_from_i128_with_scale(mantissa, scale).unwrap_or_default()
}

fn timestamp(moment: Option<Moment>) -> Option<Timestamp> {
    moment.and_then(|nanosecond| Timestamp::from_nanosecond(nanosecond).ok())
}

#[derive(Serialize, Deserialize)]
struct Offer<'a> {
    id: &'a str,
    options: Vec<(&'a str, &'a str)>,
    price: Amount,
    currency: Currency,
    list_price: Option<Amount>,
    sale: Option<(Amount, [Option<Moment>; 2])>,
    stock: Option<u32>,
    max_quantity: Option<u32>,
    lead_days: u16,
    released: Option<Moment>,
    expires: Option<Moment>,
    url: Option<&'a str>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Card<'a> {
    id: &'a str,
    titles: Vec<(Option<Language>, &'a str)>,
    url: Option<&'a str>,
    image: Option<&'a str>,
    fulfilment: Fulfilment,
    offers: Vec<Offer<'a>>,
}

impl<'a> Offer<'a> {
    fn of(variant: &'a Variant) -> Self {
        let moment = |time: Option<Timestamp>| time.map(Timestamp::as_nanosecond);
        Self {
            id: &variant.id.0,
            options: variant.options.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect(),
            price: amount(variant.price.amount),
            currency: variant.price.currency,
            list_price: variant.list_price.map(amount),
            sale: variant.sale.as_ref().map(|sale| (amount(sale.price), [sale.starts, sale.ends].map(moment))),
            stock: variant.stock,
            max_quantity: variant.max_quantity,
            lead_days: variant.lead_days,
            released: moment(variant.released),
            expires: moment(variant.expires),
            url: variant.url.as_deref(),
        }
    }

    fn into_variant(self) -> Variant {
        let sale = |(price, [starts, ends]): (Amount, [Option<Moment>; 2])| Sale {
            price: decimal(price),
            starts: timestamp(starts),
            ends: timestamp(ends),
        };
        Variant {
            id: VariantId(self.id.to_owned()),
            options: self.options.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            list_price: self.list_price.map(decimal),
            sale: self.sale.map(sale),
            stock: self.stock,
            max_quantity: self.max_quantity,
            lead_days: self.lead_days,
            released: timestamp(self.released),
            expires: timestamp(self.expires),
            url: self.url.map(str::to_owned),
            ..Variant::new(String::new(), Money { amount: decimal(self.price), currency: self.currency })
        }
    }
}

impl<'a> Card<'a> {
    pub(crate) fn of(gift: &'a Gift) -> Self {
        Self {
            id: &gift.id.0,
            titles: gift.texts.iter().map(|text| (text.language, text.title.as_str())).collect(),
            url: gift.url.as_deref(),
            image: gift.images.first().map(String::as_str),
            fulfilment: gift.fulfilment,
            offers: gift.variants.iter().map(Offer::of).collect(),
        }
    }

    /// A gift that has only what the card has.
    pub(crate) fn into_gift(self) -> Gift {
        let text =
            |(language, title): (_, &str)| Text { language, title: title.to_owned(), description: String::new() };
        Gift {
            id: GiftId(self.id.to_owned()),
            texts: self.titles.into_iter().map(text).collect(),
            url: self.url.map(str::to_owned),
            images: self.image.map(str::to_owned).into_iter().collect(),
            fulfilment: self.fulfilment,
            variants: self.offers.into_iter().map(Offer::into_variant).collect(),
            ..Gift::default()
        }
    }
}
