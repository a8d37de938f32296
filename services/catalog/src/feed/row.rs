//! The one shape that every format is read into, with values still as they were written.

use serde::{Deserialize, Serialize};

use crate::{Language, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Field {
    Id,
    GroupId,
    Title,
    Description,
    Price,
    ListPrice,
    SalePrice,
    /// No turns the sale price off.
    OnSale,
    SaleStarts,
    SaleEnds,
    /// `start/end`, as Google and Meta write it.
    SalePeriod,
    Currency,
    Category,
    Brand,
    Url,
    Image,
    Tags,
    Options,
    InStock,
    Stock,
    LeadDays,
    MinAge,
    MaxAge,
    Ages,
    Gender,
    Kind,
    Adult,
    Boost,
    Published,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// Something to buy: a whole product, or with a `GroupId` one of its variants.
    #[default]
    Offer,
    /// Facts about the product `Id`, whose offers are in other rows. They may know it by `aliases`.
    Product { aliases: Vec<String> },
    /// A row that could not be split into values, and why.
    Malformed(String),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(crate) line: u64,
    pub(crate) role: Role,
    /// It had fewer cells than the header.
    pub(crate) short: bool,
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
