//! Days and cost of delivery, from the shop's shipping table.

use giftgenius_catalog::{Country, Gift, Money, ShippingZone, Variant};
use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use rust_decimal::Decimal;

use crate::ordering::out_of_stock;
use crate::{RecommendError, Recommender, Result};

#[non_exhaustive]
pub struct Estimate {
    pub today: Date,
    pub earliest: Date,
    pub latest: Date,
    pub cost: Money,
}

fn arrival(zone: &ShippingZone, variant: &Variant, today: Date) -> [Date; 2] {
    let released = today.saturating_add(i64::from(variant.days_to_release(Timestamp::now())).days());
    zone.arrival(released, variant.lead_days)
}

impl Recommender<'_> {
    /// For each variant, the day by which it arrives in a country, or else wherever the shop ships.
    pub fn latest_arrivals(&self, gift: &Gift, country: Option<Country>) -> Vec<Date> {
        let today = self.settings.today();
        let zone = self.settings.shipping.zone(country, today).filter(|_| gift.fulfilment.ships());
        zone.iter().flat_map(|zone| gift.variants.iter().map(|variant| arrival(zone, variant, today)[1])).collect()
    }

    pub fn estimate_delivery(&self, gift_id: &str, country: Country, quantity: u32) -> Result<Estimate> {
        let (shipping, rates, now) = (&self.settings.shipping, self.snapshot.rates(), Timestamp::now());
        if !shipping.is_configured() {
            return Err(RecommendError::NoShippingTable);
        }
        let (gift, today) = (self.find(gift_id)?.1.gift, self.settings.today());
        let named = gift.variants.iter().filter(|variant| gift.id.0 == gift_id || variant.id.0 == gift_id);
        let in_stock = named.clone().filter(|variant| variant.has_stock(quantity));
        let variant = in_stock.min_by_key(|variant| rates.key(variant.offer(now).price));
        let variant = variant
            .ok_or_else(|| out_of_stock(gift_id, quantity, named.filter_map(|variant| variant.supply()).max()))?;
        let in_catalog_currency = |amount| Money::new(amount, rates.catalog());
        if !gift.fulfilment.ships() {
            return Ok(Estimate { today, earliest: today, latest: today, cost: in_catalog_currency(Decimal::ZERO) });
        }
        let zone = shipping.zone(Some(country), today).ok_or_else(|| {
            let served: Vec<String> = shipping.countries().iter().map(Country::to_string).collect();
            let message =
                format!("country is {country}, where the shop does not ship; it ships to {}", served.join(", "));
            RecommendError::RegionUnavailable(message)
        })?;
        let each =
            rates.convert(variant.offer(now).price, rates.catalog()).map(|price| price.amount).unwrap_or_default();
        let [earliest, latest] = arrival(zone, variant, today);
        Ok(Estimate {
            today,
            earliest,
            latest,
            cost: in_catalog_currency(zone.cost_for(each * Decimal::from(quantity))),
        })
    }
}
