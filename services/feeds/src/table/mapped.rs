//! Lays `--map` over what a platform's reader makes of a line.

use super::columns::set_cell;
use super::header::Layout;
use super::names::{ColumnMap, Meaning, meaning};
use crate::row::{Field, Role, Row};

/// The fields that a mapped one leaves no room for.
fn replaced(field: Field) -> &'static [Field] {
    match field {
        Field::Stock | Field::InStock => &[Field::Stock, Field::InStock],
        Field::SalePeriod => &[Field::SaleStarts, Field::SaleEnds],
        Field::SalePrice => &[Field::Discount, Field::OnSale],
        Field::Image => &[Field::ImagePath],
        _ => &[],
    }
}

fn is_about_product(field: Field) -> bool {
    use Field::{Adult, Boost, Brand, Category, Description, Hidden, Published, StandardCategory, Tags, Title};
    matches!(
        field,
        Title | Description | Category | StandardCategory | Brand | Tags | Adult | Boost | Published | Hidden
    )
}

/// A product's row that gets another id stays known to its variants by the old one.
fn rename(row: &mut Row, id: &str) {
    let old = row.id().to_owned();
    if old != id && !id.is_empty() {
        if let Role::Product { aliases } = &mut row.role {
            aliases.push(old);
        }
        row.clear(Field::Id, None);
        row.set(Field::Id, id);
        row.id_owner = None;
    }
}

pub(crate) fn with_maps(mut layout: Layout, names: &[String], maps: &[ColumnMap]) -> Layout {
    let found = |map: &ColumnMap| {
        let column = names.iter().position(|name| map.names(name))?;
        let currency = meaning(&names[column]).and_then(|own| own.currency);
        Some((column, Meaning { field: map.field?, language: map.language, currency, rank: 0 }))
    };
    let mapped: Vec<(usize, Meaning)> = maps.iter().filter_map(found).collect();
    Box::new(move |line, cells| {
        let mut all = layout(line, cells);
        let mut rows: Vec<&mut Row> = all.iter_mut().filter(|row| row.role != Role::Amendment).collect();
        for (_, Meaning { field, language, .. }) in mapped.iter().filter(|(_, meaning)| meaning.field != Field::Id) {
            for row in &mut rows {
                replaced(*field).iter().chain([field]).for_each(|field| row.clear(*field, *language));
                row.uncounted &= !matches!(field, Field::Stock | Field::InStock);
            }
        }
        for &(column, meaning) in &mapped {
            let cell = cells.get(column).unwrap_or_default().trim();
            match (meaning.field, &mut rows[..]) {
                (Field::Id, [.., last]) => rename(last, cell),
                (Field::GroupId, rows) => rows.iter_mut().for_each(|row| match row.role {
                    Role::Offer => set_cell(row, meaning, cell),
                    _ => rename(row, cell),
                }),
                (field, [first, ..]) if is_about_product(field) => set_cell(first, meaning, cell),
                (_, [.., last]) => set_cell(last, meaning, cell),
                (_, []) => {}
            }
        }
        all
    })
}
