//! Reads a plain table's cells, a flat JSON object's values or a Google item's elements by their names.

use giftgenius_catalog::{IdOwner, clip};

use super::names::{ColumnMap, Meaning, OPTIONS, is_sku, meaning, native_name};
use crate::error::Fault;
use crate::row::{Field, Row};
use crate::value::json::text;
use crate::value::{is_any, squash};

/// Whether a value is what people, databases and scripts write for "nothing".
pub(crate) fn is_nothing(field: Field, value: &str) -> bool {
    let null = || is_any(value, "NULL|null|\\N|N/A|n/a|NaN|nan|#N/A|None");
    let dash = || matches!(value, "-" | "–" | "—");
    match field {
        Field::Id | Field::Title => false,
        // Here a dash says no.
        Field::InStock | Field::Stock | Field::Published | Field::OnSale => null(),
        // Taken for a group, it would make one product of all that have none.
        Field::GroupId if matches!(value, "0" | "0.0") => true,
        Field::SaleStarts | Field::SaleEnds | Field::Released | Field::Expires if value.starts_with("0000-00-00") => {
            true
        }
        _ => null() || dash(),
    }
}

pub(crate) fn listed<'a>(names: impl Iterator<Item = &'a String>) -> String {
    names.take(60).map(|name| clip(name, 40)).collect::<Vec<_>>().join(", ")
}

/// Where each field is in a plain table, or among the keys of a JSON object or the children of an XML item.
pub(crate) struct Columns {
    fields: Vec<(usize, Meaning)>,
    options: Vec<(usize, &'static str)>,
    ignored: Vec<usize>,
    /// Those that hold Google's structured texts.
    structured: Vec<usize>,
    /// Whether its ids are the shop's own, and neither SKUs nor those of a feed for advertising.
    pub(crate) has_own_ids: bool,
}

impl Columns {
    pub(crate) fn find<'a>(names: impl Iterator<Item = &'a str>, maps: &[ColumnMap]) -> Self {
        let (mut fields, mut options) = (Vec::new(), Vec::new());
        let (names, mut unknown_price, mut ignored) = (names.collect::<Vec<_>>(), false, Vec::new());
        let squashed: Vec<String> = names.iter().map(|name| squash(name.trim_start_matches("g:"))).collect();
        for (column, name) in names.iter().copied().enumerate() {
            if maps.iter().any(|map| map.field.is_none() && map.names(name)) {
                ignored.push(column);
                continue;
            }
            let own = meaning(name);
            let before = fields.len();
            fields.extend(maps.iter().filter(|map| map.names(name)).filter_map(|map| {
                let currency = own.and_then(|own| own.currency);
                Some((column, Meaning { field: map.field?, language: map.language, currency, rank: 0 }))
            }));
            let remapped =
                |own: &Meaning| maps.iter().any(|map| map.field == Some(own.field) && map.language == own.language);
            // A title may serve as the id too, but a price that is mapped elsewhere is no longer the price.
            let free = fields[before..].iter().all(|(_, mapped)| mapped.field == Field::Id);
            fields.extend(own.filter(|own| free && !remapped(own)).map(|own| (column, own)));
            let sku = own.map(|own| Meaning { field: Field::Sku, ..own }).filter(|sku| !remapped(sku));
            if own.is_some_and(|own| own.field == Field::Id) && is_sku(name) {
                fields.extend(sku.map(|sku| (column, sku)));
            }
            if own.is_none() && free {
                let name = &squashed[column];
                unknown_price |= ["price", "ціна", "цена", "qiymət"].into_iter().any(|word| name.starts_with(word));
                options
                    .extend(OPTIONS.iter().find(|(_, names)| is_any(name, names)).map(|(label, _)| (column, *label)));
            }
        }
        fields.sort_by_key(|(_, meaning)| meaning.rank);
        let has = |wanted: &str| squashed.iter().any(|name| is_any(name, wanted));
        let is_for_advertising = has("iseligiblesearch|enablesearch|sellername|fbproductcategory")
            || (has("link") && has("availability|imagelink|condition"));
        let id = fields.iter().find(|(_, meaning)| meaning.field == Field::Id);
        let has_own_ids = !is_for_advertising && id.is_some_and(|(column, _)| !is_sku(names[*column]));
        let structured = (0..names.len()).filter(|column| squashed[*column].starts_with("structured")).collect();
        let mut columns = Self { fields, options, ignored, structured, has_own_ids };
        // With no other price, a list price is the regular one, and failing that so is a sale price.
        for stand_in in [Field::ListPrice, Field::SalePrice] {
            if !columns.has(Field::Price) && !unknown_price {
                columns
                    .fields
                    .iter_mut()
                    .filter(|(_, it)| it.field == stand_in)
                    .for_each(|(_, it)| it.field = Field::Price);
            }
        }
        columns
    }

    pub(crate) fn column_of(&self, field: Field) -> Option<usize> {
        self.fields.iter().find(|(_, meaning)| meaning.field == field).map(|(column, _)| *column)
    }

    fn has(&self, field: Field) -> bool {
        self.column_of(field).is_some()
    }

    /// Refuses columns that lack a required one.
    pub(crate) fn check(&self, names: &[String]) -> Result<(), Fault> {
        let missing: Vec<&str> = [Field::Id, Field::Title, Field::Price]
            .into_iter()
            .filter(|field| !self.has(*field))
            .map(native_name)
            .collect();
        if missing.is_empty() {
            return Ok(());
        }
        let flags: Vec<String> = missing.iter().map(|name| format!("--map {name}=COLUMN")).collect();
        let (missing, flags, found) = (missing.join(", "), flags.join(" "), listed(names.iter()));
        Err(Fault::new(format!("no column for {missing}. The columns are: {found}. Add {flags}")))
    }

    pub(crate) fn is_ignored(&self, column: usize) -> bool {
        self.ignored.contains(&column)
    }

    pub(crate) fn is_unread(&self, column: usize) -> bool {
        let read = self.fields.iter().map(|(own, _)| own).chain(self.options.iter().map(|(own, _)| own));
        read.chain(&self.ignored).all(|own| *own != column)
    }

    /// Names the columns with no meaning, since one of them may hold a discount or an age.
    pub(crate) fn unread_warning(&self, names: &[String]) -> Option<String> {
        let unread = names.iter().enumerate().filter(|(column, name)| !name.is_empty() && self.is_unread(*column));
        let unread = listed(unread.map(|(_, name)| name));
        if unread.is_empty() {
            return None;
        }
        Some(format!("these columns were not read: {unread}; to use one, add --map FIELD=COLUMN"))
    }

    /// Reads a table's header, and refuses one that lacks a required column or leaves one in doubt.
    pub(crate) fn of_header(names: &[String], maps: &[ColumnMap]) -> Result<Self, Fault> {
        if let [only] = names {
            return Err(Fault::new(format!(
                "this is not a table, and may be a server's error message: it reads {:?}. Separate columns by commas, \
                 semicolons or tabs",
                clip(only, 80)
            )));
        }
        check_maps(names, maps)?;
        let mut columns = Self::find(names.iter().map(String::as_str), maps);
        columns.check(names)?;
        // A blank id or price must not be filled from a lesser column, which would mix two meanings.
        for field in [Field::Id, Field::GroupId, Field::Price, Field::SalePrice, Field::Stock, Field::InStock] {
            let mut candidates = columns.fields.iter().filter(|(_, meaning)| meaning.field == field);
            let Some(&(best, Meaning { rank, .. })) = candidates.next() else { continue };
            if let Some((other, _)) = candidates.find(|(_, meaning)| meaning.rank == rank) {
                let (field, best, other) = (native_name(field), &names[best], &names[*other]);
                return Err(Fault::new(format!(
                    "both {best:?} and {other:?} could be the {field}; rename one, or choose with --map {field}=COLUMN"
                )));
            }
            columns.fields.retain(|(column, meaning)| meaning.field != field || *column == best);
        }
        Ok(columns)
    }

    pub(crate) fn row<'a>(&self, line: u64, cell: impl Fn(usize) -> &'a str) -> Row {
        let mut row = Row::offer(line);
        row.id_owner = self.has_own_ids.then_some(IdOwner::Shop);
        for &(column, meaning) in &self.fields {
            match self.structured.contains(&column) {
                true => set_cell(&mut row, meaning, &structured_content(cell(column))),
                false => set_cell(&mut row, meaning, cell(column)),
            }
        }
        if row.get(Field::GroupId).is_some() && row.options.is_empty() {
            self.options.iter().for_each(|&(column, name)| row.add_option(name, cell(column)));
        }
        row
    }
}

pub(crate) fn check_maps(names: &[String], maps: &[ColumnMap]) -> Result<(), Fault> {
    let Some(map) = maps.iter().find(|map| !names.iter().any(|name| map.names(name))) else { return Ok(()) };
    Err(Fault::new(format!("--map names the column {:?}, but the columns are: {}", map.column, listed(names.iter()))))
}

/// What Google's `SOURCE:"CONTENT"` says.
fn structured_content(text: &str) -> String {
    let after_source =
        text.split_once(':').filter(|(source, _)| is_any(source.trim(), "|default|trained_algorithmic_media"));
    let content = after_source.map_or(text, |(_, content)| content).trim();
    content
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .map_or(content.into(), |own| own.replace("\"\"", "\""))
}

pub(crate) fn set_cell(row: &mut Row, Meaning { field, language, currency, .. }: Meaning, value: &str) {
    let value = value.trim();
    // Exports write `="007"` to keep a spreadsheet from dropping the zeros.
    let value = value.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(value);
    match (field, currency) {
        _ if is_nothing(field, value) => {}
        (Field::Category, _) if value.bytes().all(|byte| byte.is_ascii_digit()) => {}
        (Field::SalePeriod, _) => {
            // Anything but `start/end` is kept whole, to be reported as no date.
            let (starts, ends) = value.split_once('/').unwrap_or((value, value));
            row.set(Field::SaleStarts, starts);
            row.set(Field::SaleEnds, ends);
        }
        (Field::Options, _) if value.starts_with('{') => {
            let options: serde_json::Map<_, _> = serde_json::from_str(value).unwrap_or_default();
            options.iter().for_each(|(name, value)| row.add_option(name, &text(value)));
        }
        (_, Some(currency)) if value.ends_with(|sign: char| sign.is_ascii_digit()) => {
            row.set(field, &format!("{value} {currency}"));
        }
        _ => row.set_in(field, language, value),
    }
}
