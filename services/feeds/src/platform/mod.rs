//! What each platform's export means. One that is a table is a file here and a line in [`PLATFORMS`].

pub(crate) mod acp;
mod amazon;
mod attribute;
mod bigcommerce;
mod ebay;
mod etsy;
pub(crate) mod google;
mod horoshop;
mod magento;
mod prestashop;
mod prom;
mod shopify_csv;
mod shopify_inventory;
pub(crate) mod shopify_json;
mod shopware;
mod square;
mod squarespace;
mod wix;
mod woocommerce;
pub(crate) mod woocommerce_json;
pub(crate) mod yml;

use crate::table::header::Platform;

/// The first that recognises a header reads the table.
pub(crate) const PLATFORMS: &[Platform] = &[
    wix::PLATFORM,
    shopify_csv::PLATFORM,
    shopify_inventory::PLATFORM,
    squarespace::PLATFORM,
    square::PLATFORM,
    etsy::PLATFORM,
    ebay::PLATFORM,
    amazon::PLATFORM,
    magento::PLATFORM,
    prestashop::PLATFORM,
    shopware::PLATFORM,
    bigcommerce::PLATFORM,
    prom::PLATFORM,
    horoshop::PLATFORM,
    woocommerce::PLATFORM,
];
