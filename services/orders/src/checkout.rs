//! The link at which a shopper pays.

use serde::Deserialize;
use url::Url;

use crate::Line;

/// The shop's platform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Checkout {
    #[default]
    ProductPage,
    Shopify,
    #[serde(rename = "woocommerce")]
    WooCommerce,
}

impl Checkout {
    /// A filled cart where every line has a cart number, and else the first product's page.
    pub(crate) fn link(self, shop_url: Option<&Url>, order_id: &str, lines: &[Line]) -> Option<String> {
        let cart = || {
            let items = lines.iter().map(|line| Some(format!("{}:{}", line.cart_number?, line.quantity)));
            let items = items.collect::<Option<Vec<_>>>()?.join(",");
            let mut url = shop_url?.clone();
            let base = url.path().trim_end_matches('/').to_owned();
            let (path, query) = match self {
                Self::ProductPage => return None,
                Self::Shopify => {
                    (format!("{base}/cart/{items}"), format!("attributes%5Bgiftgenius_order%5D={order_id}"))
                }
                // WooCommerce's checkout link has no place for our order's id.
                Self::WooCommerce => (format!("{base}/checkout-link/"), format!("products={items}")),
            };
            url.set_path(&path);
            url.set_query(Some(&query));
            Some(url.into())
        };
        cart().or_else(|| lines.first()?.page.clone())
    }
}
