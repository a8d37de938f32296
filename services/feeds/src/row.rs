//! The one shape that every format is read into, with values still as they were written.

use giftgenius_catalog::{IdOwner, Language, Text};
use serde::{Deserialize, Serialize};

use crate::error::Fault;
use crate::value::words::{Availability, availability};

/// The `Kind` of a variant that needs no shipping. Shops also untick that box by mistake, so it is only a hint.
pub(crate) const UNSHIPPED: &str = "unshipped";
/// The `Stock` of what sells whatever any count says.
pub(crate) const UNLIMITED: &str = "unlimited";

/// Takes each row that a reader finds.
pub(crate) type Sink<'a> = dyn FnMut(Row) -> Result<(), Fault> + 'a;

/// What a reader learns of a whole feed.
#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) format: &'static str,
    /// What was left unread.
    pub(crate) warnings: Vec<String>,
    /// Its rows leave out their empty last cells.
    pub(crate) trims_rows: bool,
    /// What to do about rows that are `uncounted`.
    pub(crate) stock_advice: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Field {
    Id,
    Sku,
    GroupId,
    Title,
    /// The product's title, where `Title` is the variant's.
    GroupTitle,
    Description,
    Price,
    ListPrice,
    SalePrice,
    /// An amount or a percentage on top of the price, and one off it while the sale runs.
    Surcharge,
    Discount,
    /// No turns the sale price off.
    OnSale,
    SaleStarts,
    SaleEnds,
    /// `start/end`, as Google and Meta write it.
    SalePeriod,
    /// Any other date, which may show whether days or months come first.
    OtherDate,
    Currency,
    Category,
    /// Google's or Shopify's, where a number means something.
    StandardCategory,
    Brand,
    Url,
    /// The platform's usual page for it, for want of another link. One that starts with `/` is under the shop's address.
    Page,
    Image,
    /// A picture under the shop's address.
    ImagePath,
    Tags,
    Options,
    InStock,
    SoldOut,
    Stock,
    MaxQuantity,
    LeadDays,
    Released,
    Expires,
    MinAge,
    MaxAge,
    Ages,
    Gender,
    Kind,
    Digital,
    Adult,
    Boost,
    Rating,
    RatingCount,
    /// What a platform's webhooks call the variant or its product.
    Alias,
    Published,
    Hidden,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// Something to buy: a whole product, or with a `GroupId` one of its variants.
    #[default]
    Offer,
    /// Facts about the product `Id`, whose offers are in other rows. They may know it by `aliases`. With a price
    /// and no such rows, it is an offer itself.
    Product { aliases: Vec<String> },
    /// More about the row of its product that has this id or SKU or, failing that, these options. It may be in another feed.
    Amendment,
    /// A row that could not be split into values, and why.
    Malformed(String),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(crate) line: u64,
    pub(crate) role: Role,
    /// It had fewer cells than the header.
    pub(crate) short: bool,
    /// It is sold only as a variant, so its product must have a row too.
    pub(crate) needs_product: bool,
    /// Where it has no price or no stock, it has its product's.
    pub(crate) shares_price: bool,
    pub(crate) shares_stock: bool,
    /// The platform counts its stock, but the export leaves the count out.
    pub(crate) uncounted: bool,
    /// Its options describe it, and only those that differ from another variant's are choices.
    pub(crate) has_spare_options: bool,
    /// Whose cart knows its id, if any does.
    pub(crate) id_owner: Option<IdOwner>,
    pub(crate) texts: Vec<Text>,
    pub(crate) options: Vec<(String, String)>,
    values: Vec<(Field, String)>,
}

impl Row {
    pub(crate) fn offer(line: u64) -> Self {
        Self { line, ..Self::default() }
    }

    pub(crate) fn product(line: u64, id: &str) -> Self {
        let mut row = Self { line, role: Role::Product { aliases: Vec::new() }, ..Self::default() };
        row.set(Field::Id, id);
        row
    }

    /// A variant of a product. Without an id, it gets one from its options.
    pub(crate) fn variant(line: u64, product_id: &str, id: &str) -> Self {
        let mut row = Self::offer(line);
        row.set(Field::GroupId, product_id);
        row.set(Field::Id, id);
        row
    }

    pub(crate) fn amendment(line: u64, product_id: &str, id: &str) -> Self {
        Self { role: Role::Amendment, ..Self::variant(line, product_id, id) }
    }

    pub(crate) fn malformed(line: u64, id: &str, why: String) -> Self {
        Self { role: Role::Malformed(why), ..Self::product(line, id) }
    }

    /// Adds a value unless it is blank. Where a field takes one value, the first wins.
    pub(crate) fn set(&mut self, field: Field, value: &str) {
        self.set_in(field, None, value);
    }

    pub(crate) fn set_in(&mut self, field: Field, language: Option<Language>, value: &str) {
        let value = value.trim();
        if value.is_empty() {
            return;
        }
        if !matches!(field, Field::Title | Field::Description) {
            return self.values.push((field, value.to_owned()));
        }
        let place = self.texts.iter().position(|text| text.language == language).unwrap_or_else(|| {
            self.texts.push(Text { language, ..Text::default() });
            self.texts.len() - 1
        });
        let text = &mut self.texts[place];
        let slot = if field == Field::Title { &mut text.title } else { &mut text.description };
        if slot.is_empty() {
            value.clone_into(slot);
        }
    }

    pub(crate) fn clear(&mut self, field: Field, language: Option<Language>) {
        self.values.retain(|(own, _)| *own != field);
        match (field, self.texts.iter_mut().find(|text| text.language == language)) {
            (Field::Title, Some(text)) => text.title.clear(),
            (Field::Description, Some(text)) => text.description.clear(),
            (Field::Options, _) => self.options.clear(),
            _ => {}
        }
    }

    /// Takes another row's values for those of these fields that it has.
    pub(crate) fn take_over(&mut self, other: &Self, fields: &[Field]) {
        for &field in fields.iter().filter(|field| other.get(**field).is_some()) {
            self.clear(field, None);
            other.all(field).for_each(|value| self.set(field, value));
        }
    }

    pub(crate) fn has_some_stock(&self) -> bool {
        self.get(Field::Stock).is_none_or(|stock| availability(stock) == Some(Availability::InStock))
    }

    /// It can be ordered in any number, and comes late if there is none.
    pub(crate) fn sell_on_backorder(&mut self) {
        if !self.has_some_stock() {
            self.clear(Field::InStock, None);
            self.set(Field::InStock, "backorder");
        }
        self.clear(Field::Stock, None);
    }

    /// Adds a category whose steps are separated by `/`, with `\/` for one inside a name.
    pub(crate) fn add_category_path(&mut self, path: &str) {
        let parts: Vec<String> = path.split("\\/").map(|part| part.replace('/', ">")).collect();
        self.set(Field::Category, &parts.join("/"));
    }

    pub(crate) fn add_option(&mut self, name: &str, value: &str) {
        // Shopify gives this option to products that have none.
        if !matches!(value.trim(), "" | "Default Title") {
            self.options.push((name.trim().to_owned(), value.trim().to_owned()));
        }
    }

    pub(crate) fn get(&self, field: Field) -> Option<&str> {
        self.all(field).next()
    }

    pub(crate) fn all(&self, field: Field) -> impl Iterator<Item = &str> {
        self.values.iter().filter(move |(known, _)| *known == field).map(|(_, value)| value.as_str())
    }

    pub(crate) fn id(&self) -> &str {
        self.get(Field::Id).unwrap_or_default()
    }

    /// The id of the product that the row belongs to.
    pub(crate) fn product_id(&self) -> &str {
        self.get(Field::GroupId).unwrap_or(self.id())
    }
}
