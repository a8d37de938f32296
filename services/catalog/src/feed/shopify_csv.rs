//! Shopify's product CSV, with its old or new headers.

use csv::StringRecord;

use super::row::{Field, Row};
use super::table::{Column, Header, Layout};
use crate::value::words::yes_or_no;

/// Facts of the product, which stand on its first row.
const PRODUCT: [(Field, &str); 14] = [
    (Field::Title, "title"),
    (Field::Description, "bodyhtml|description"),
    (Field::Brand, "vendor"),
    (Field::Category, "type|producttype"),
    (Field::Category, "productcategory|googleshoppinggoogleproductcategory"),
    (Field::Tags, "tags"),
    (Field::Published, "published|publishedononlinestore"),
    (Field::Published, "status"),
    (Field::Gender, "googleshoppinggender"),
    (Field::Gender, "targetgenderproductmetafieldsshopifytargetgender"),
    (Field::Ages, "googleshoppingagegroup"),
    (Field::Ages, "agegroupproductmetafieldsshopifyagegroup"),
    (Field::Ages, "recommendedagegroupproductmetafieldsshopifyrecommendedagegroup"),
    (Field::Image, "imagesrc|productimageurl"),
];

struct Shopify {
    handle: Column,
    product: Vec<(Field, Column)>,
    variant_id: Column,
    price: Column,
    list_price: Column,
    image: Column,
    options: [(Column, Column); 3],
    tracker: Column,
    policy: Column,
    quantity: Column,
    gift_card: Column,
    requires_shipping: Column,
    /// Only a product's first row names its options.
    option_names: [String; 3],
    last_handle: String,
}

pub(crate) fn layout(header: &Header) -> Option<Box<dyn Layout>> {
    let (handle, price) = (header.column("handle|urlhandle"), header.column("variantprice|price"));
    let is_shopify = handle.exists() && price.exists() && header.has("variantprice|urlhandle|option1value");
    is_shopify.then(|| {
        let option =
            |number| (header.column(&format!("option{number}name")), header.column(&format!("option{number}value")));
        Box::new(Shopify {
            handle,
            product: PRODUCT.iter().map(|(field, names)| (*field, header.column(names))).collect(),
            variant_id: header.column("variantid"),
            price,
            list_price: header.column("variantcompareatprice|compareatprice"),
            image: header.column("variantimage|variantimageurl"),
            options: [1, 2, 3].map(option),
            tracker: header.column("variantinventorytracker|inventorytracker"),
            policy: header.column("variantinventorypolicy|continuesellingwhenoutofstock"),
            quantity: header.column("variantinventoryqty|inventoryquantity"),
            gift_card: header.column("giftcard"),
            requires_shipping: header.column("variantrequiresshipping|requiresshipping"),
            option_names: Default::default(),
            last_handle: String::new(),
        }) as Box<dyn Layout>
    })
}

/// Whether Shopify stops selling a variant when its quantity runs out.
pub(crate) fn counts_stock(tracker: &str, policy: &str) -> bool {
    !tracker.is_empty() && !policy.eq_ignore_ascii_case("continue") && yes_or_no(policy) != Some(true)
}

/// The `Kind` of a variant that needs no shipping. Shops also untick that box by mistake, so it is only a hint.
pub(crate) const UNSHIPPED: &str = "unshipped";

impl Layout for Shopify {
    fn format(&self) -> &'static str {
        "Shopify CSV"
    }

    fn rows(&mut self, line: u64, cells: &StringRecord) -> Vec<Row> {
        let handle = self.handle.of(cells);
        let mut product = Row::product(line, handle);
        self.product.iter().for_each(|(field, column)| product.set(*field, column.of(cells)));
        product.set(Field::Image, self.image.of(cells));
        if yes_or_no(self.gift_card.of(cells)) == Some(true) {
            product.set(Field::Kind, "digital");
        }
        if self.last_handle != handle {
            self.last_handle = handle.to_owned();
            self.option_names = self.options.map(|(name, _)| name.of(cells).to_owned());
        }
        if self.price.of(cells).is_empty() {
            return vec![product];
        }
        let mut offer = Row::offer(line);
        for (name, (_, value)) in self.option_names.iter().zip(self.options) {
            offer.add_option(name, value.of(cells));
        }
        // Only export apps add variant ids, and SKUs repeat or are blank.
        let id: Vec<&str> =
            std::iter::once(handle).chain(offer.options.iter().map(|(_, value)| value.as_str())).collect();
        let (made_up, own) = (id.join(":"), self.variant_id.of(cells));
        offer.set(Field::Id, if own.parse::<u64>().is_ok() { own } else { made_up.as_str() });
        offer.set(Field::GroupId, handle);
        offer.set(Field::Price, self.price.of(cells));
        offer.set(Field::ListPrice, self.list_price.of(cells));
        // A shop with several locations exports no quantity column, which says nothing about its stock.
        if self.quantity.exists() && counts_stock(self.tracker.of(cells), self.policy.of(cells)) {
            offer.set(Field::Stock, Some(self.quantity.of(cells)).filter(|count| !count.is_empty()).unwrap_or("0"));
        }
        if yes_or_no(self.requires_shipping.of(cells)) == Some(false) {
            offer.set(Field::Kind, UNSHIPPED);
        }
        vec![product, offer]
    }
}
