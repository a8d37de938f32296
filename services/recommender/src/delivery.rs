//! Days and cost of delivery, from the shop's shipping table.

use giftgenius_catalog::{Country, Money};
use giftgenius_proto::{ErrorCode, Failure};
use rust_decimal::Decimal;

use crate::ordering::out_of_stock;
use crate::{Recommender, Result};

pub(crate) struct Estimate {
    pub(crate) min_days: u32,
    pub(crate) max_days: u32,
    pub(crate) cost: Money,
}

impl Recommender<'_> {
    pub(crate) fn estimate_delivery(&self, gift_id: &str, country: Country, quantity: u32) -> Result<Estimate> {
        let (shipping, rates, now) = (&self.settings.shipping, self.snapshot.rates(), jiff::Timestamp::now());
        if !shipping.is_configured() {
            return Err(Failure::new(
                ErrorCode::NotConfigured,
                "this shop has no shipping table; see its site for delivery",
            ));
        }
        let gift = self.find(gift_id)?.1.gift;
        let named = gift.variants.iter().filter(|variant| gift.id.0 == gift_id || variant.id.0 == gift_id);
        let in_stock = named.clone().filter(|variant| variant.has_stock(quantity));
        let variant = in_stock.min_by_key(|variant| rates.key(variant.offer(now).price));
        let variant =
            variant.ok_or_else(|| out_of_stock(gift_id, quantity, named.filter_map(|variant| variant.stock).max()))?;
        let in_catalog_currency = |amount| Money::new(amount, rates.catalog());
        if !gift.fulfilment.ships() {
            return Ok(Estimate { min_days: 0, max_days: 0, cost: in_catalog_currency(Decimal::ZERO) });
        }
        let zone = shipping.zone(Some(country)).ok_or_else(|| {
            let served: Vec<String> = shipping.countries().iter().map(Country::to_string).collect();
            let message =
                format!("country is {country}, where the shop does not ship; it ships to {}", served.join(", "));
            Failure::new(ErrorCode::RegionUnavailable, message)
        })?;
        let each =
            rates.convert(variant.offer(now).price, rates.catalog()).map(|price| price.amount).unwrap_or_default();
        let days = |shipping: u16| u32::from(shipping) + u32::from(variant.lead_days);
        let cost = in_catalog_currency(zone.cost_for(each * Decimal::from(quantity)));
        Ok(Estimate { min_days: days(zone.min_days), max_days: days(zone.max_days), cost })
    }
}
