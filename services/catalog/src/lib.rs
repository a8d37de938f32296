//! Gifts, money and exchange rates, and what a shop decides about them.

mod correction;
mod curation;
mod gift;
mod language;
mod money;
mod progress;
mod rates;
mod shipping;
mod text;
mod variant;
mod working_days;

pub use correction::{Campaign, Correction, MeantFor};
pub use curation::{Curation, link_step};
pub use gift::{AgeRange, Fulfilment, Gender, Gift, GiftId, Rating, Text};
pub use language::{Language, LanguageSet};
pub use money::{Currency, Money, PriceKey};
pub use progress::{Progress, Silent};
pub use rates::{BankRates, Rates};
pub use shipping::{Country, Shipping, ShippingZone};
pub use text::{clip, visible, visible_signs, web_link};
pub use variant::{IdOwner, Offer, Sale, Variant, VariantId};
pub use working_days::WorkingDays;
