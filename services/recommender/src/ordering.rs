//! Checks an order against the newest stock and prices.

use giftgenius_catalog::{Gift, Money, Variant, clip};
use giftgenius_index::LiveIndex;
use giftgenius_orders::{Line, NewOrder};
use rust_decimal::Decimal;

use crate::limits::{check_length, quoted, refuse};
use crate::{RecommendError, Recommender, Result, gift_not_found, unreadable};

const LISTED_VARIANTS: usize = 30;

pub struct WantedLine {
    pub gift_id: String,
    pub variant_id: Option<String>,
    pub quantity: u32,
    pub expected_price: Option<Decimal>,
}

pub(crate) fn out_of_stock(id: &str, quantity: u32, left: Option<u32>) -> RecommendError {
    let message = match left.unwrap_or(0) {
        0 => format!("{} is sold out; choose another, or ask for similar gifts", quoted(id)),
        left => format!("quantity is {quantity}, but {} has only {left} left for one order; ask for fewer", quoted(id)),
    };
    RecommendError::OutOfStock(message)
}

/// An address that is safe to put in a header, by HTML's rule for e-mail fields, with letters of any script.
pub fn check_email(address: &str) -> Result<()> {
    check_length("delivery_email", address, 254)?;
    let is_local = |part: &str| {
        !part.is_empty() && part.chars().all(|sign| sign.is_alphanumeric() || ".!#$%&'*+/=?^_`{|}~-".contains(sign))
    };
    let is_label = |label: &str| !label.is_empty() && label.chars().all(|sign| sign.is_alphanumeric() || sign == '-');
    match address.split_once('@') {
        Some((local, domain)) if is_local(local) && domain.contains('.') && domain.split('.').all(is_label) => Ok(()),
        _ => Err(refuse("delivery_email", "is not one e-mail address; give one such as name@example.com")),
    }
}

fn choose_variant<'g>(gift: &'g Gift, wanted: &WantedLine) -> Result<&'g Variant> {
    let in_stock = || gift.variants.iter().filter(|variant| variant.has_stock(1));
    let choices = || {
        let described = in_stock()
            .take(LISTED_VARIANTS)
            .map(|variant| format!("{} ({})", variant.id, clip(&variant.option_values(), 80)));
        let rest = in_stock().count().saturating_sub(LISTED_VARIANTS);
        described
            .chain((rest > 0).then(|| format!("and {rest} more, which the gift's details list")))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let named = wanted.variant_id.as_ref().or(Some(&wanted.gift_id).filter(|id| **id != gift.id.0));
    match (named, in_stock().count()) {
        (_, 0) => Err(out_of_stock(&wanted.gift_id, wanted.quantity, None)),
        (Some(id), _) => gift.variants.iter().find(|variant| variant.id.0 == *id).ok_or_else(|| {
            refuse(
                "lines.variant_id",
                format!("is {}, which this gift does not have; choose from {}", quoted(id), choices()),
            )
        }),
        // The one that is left may not be the one that the shopper saw.
        (None, _) if gift.variants.len() == 1 => Ok(&gift.variants[0]),
        (None, _) => {
            Err(refuse("lines.variant_id", format!("is needed; ask the shopper to choose from {}", choices())))
        }
    }
}

impl Recommender<'_> {
    pub fn price_order(
        &self,
        index: &LiveIndex,
        wanted: &[WantedLine],
        delivery_email: Option<String>,
        message: Option<String>,
    ) -> Result<NewOrder> {
        let (mut lines, now) = (Vec::<Line>::new(), jiff::Timestamp::now());
        for line in wanted {
            self.find(&line.gift_id)?;
            let gift = index.latest(&line.gift_id).map_err(unreadable)?.ok_or_else(|| gift_not_found(&line.gift_id))?;
            let variant = choose_variant(&gift, line)?;
            let same = lines.iter().filter(|earlier| earlier.gift_id == gift.id && earlier.variant_id == variant.id);
            let quantity = line.quantity + same.map(|earlier| earlier.quantity).sum::<u32>();
            if !variant.has_stock(quantity) {
                return Err(out_of_stock(&variant.id.0, quantity, variant.supply()));
            } else if !gift.fulfilment.ships() && delivery_email.is_none() {
                return Err(refuse(
                    "delivery_email",
                    "is needed, because this gift is sent by e-mail; ask the shopper for it",
                ));
            }
            let price = variant.offer(now).price;
            if let Some(expected) = line.expected_price.filter(|expected| *expected != price.amount) {
                let id = quoted(&variant.id.0);
                let message =
                    format!("{id} now costs {price}, not {expected}; tell the shopper, and order only if they agree");
                return Err(RecommendError::PriceChanged(message));
            }
            let (title, options) = (gift.title(self.settings.language), variant.option_values());
            lines.push(Line {
                gift_id: gift.id.clone(),
                variant_id: variant.id.clone(),
                title: if options.is_empty() { title.to_owned() } else { format!("{title} ({options})") },
                quantity: line.quantity,
                unit_price: price,
                cart_number: variant.cart_number(),
                page: variant.url.as_ref().or(gift.url.as_ref()).map(|url| self.settings.link(url)),
            });
        }
        let currency = lines.first().ok_or_else(|| refuse("lines", "is empty; name a gift"))?.unit_price.currency;
        if lines.iter().any(|line| line.unit_price.currency != currency) {
            return Err(refuse("lines", "has gifts priced in different currencies; order them separately"));
        }
        let total = lines.iter().map(|line| line.unit_price.amount * Decimal::from(line.quantity)).sum();
        Ok(NewOrder { lines, total: Money::new(total, currency), delivery_email, message })
    }
}
