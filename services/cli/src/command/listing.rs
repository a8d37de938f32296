//! `listing`

use anyhow::Result;
use giftgenius_proto::v1;

use crate::config::Config;
use crate::terminal::print;

pub(crate) fn run(config: &Config) -> Result<()> {
    let shop = v1::GetShopResponse {
        takes_orders: config.orders.is_some(),
        shipping_countries: config.shipping.countries().iter().map(ToString::to_string).collect(),
        ..Default::default()
    };
    print(config.listing()?.markdown(&shop))
}
