//! The link at which a shopper pays.

use giftgenius_catalog::IdOwner;
use serde::Deserialize;
use url::Url;

use crate::Line;

const SHOPIFY_ORDER: &str = "attributes%5Bgiftgenius_order%5D";
/// Servers commonly refuse a longer one.
const MAX_LINK_BYTES: usize = 8_000;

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
    fn knows(self, owner: IdOwner) -> bool {
        matches!(
            (self, owner),
            (Self::Shopify, IdOwner::Shop | IdOwner::Shopify)
                | (Self::WooCommerce, IdOwner::Shop | IdOwner::WooCommerce)
        )
    }

    /// A filled cart where the platform knows every line's number, and else the first product's page.
    pub(crate) fn link(
        self,
        shop_url: Option<&Url>,
        link_params: &[(String, String)],
        order_id: &str,
        lines: &[Line],
    ) -> Option<String> {
        let item = |line: &Line| {
            let (_, number) = line.cart_number.filter(|(owner, _)| self.knows(*owner))?;
            Some(format!("{number}:{}", line.quantity))
        };
        let cart = || {
            let items = lines.iter().map(item).collect::<Option<Vec<_>>>()?.join(",");
            let mut url = shop_url?.clone();
            let base = url.path().trim_end_matches('/').to_owned();
            let (path, query) = match self {
                Self::ProductPage => return None,
                Self::Shopify => (format!("{base}/cart/{items}"), format!("{SHOPIFY_ORDER}={order_id}")),
                // WooCommerce's order attribution keeps `utm_id` with the order. Nothing keeps a message.
                Self::WooCommerce => (format!("{base}/checkout-link/"), format!("products={items}&utm_id={order_id}")),
            };
            let is_taken = |name: &str| name == "products" || (self == Self::WooCommerce && name == "utm_id");
            url.set_path(&path);
            url.set_query(Some(&query));
            url.query_pairs_mut().extend_pairs(link_params.iter().filter(|(name, _)| !is_taken(name)));
            Some(url.into())
        };
        cart().or_else(|| lines.first()?.page.clone())
    }
}

/// Whether a link that [`Checkout`] made opens a filled cart, and not just a product's page.
pub fn is_cart_link(link: &str) -> bool {
    link.contains(SHOPIFY_ORDER) || link.contains("/checkout-link/?products=")
}

/// A stored link with the gift message, if it is Shopify's. The link is stored without it, so that erasing the message
/// leaves no copy.
pub(crate) fn with_message(link: String, message: Option<&str>) -> String {
    let note = |message| url::form_urlencoded::Serializer::new(String::new()).append_pair("note", message).finish();
    let with_note = message.filter(|_| link.contains(SHOPIFY_ORDER)).map(|message| format!("{link}&{}", note(message)));
    with_note.filter(|link| link.len() <= MAX_LINK_BYTES).unwrap_or(link)
}
