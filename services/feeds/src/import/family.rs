//! Sorts out the rows that share an id: which product each belongs to, and what it takes from the others.

use foldhash::HashMap;

use super::spool::Spooled;
use crate::row::{Field, Role, Row, UNLIMITED};
use crate::value::price;

const PRICING: [Field; 8] = [
    Field::Price,
    Field::ListPrice,
    Field::SalePrice,
    Field::Discount,
    Field::SaleStarts,
    Field::SaleEnds,
    Field::OnSale,
    Field::Currency,
];

/// Whether a variant's title is its product's, perhaps with options added, as in `Tee - Red`.
fn is_named_after(variant: &str, product: &str) -> bool {
    variant.strip_prefix(product).is_some_and(|rest| rest.is_empty() || rest.starts_with(" - "))
}

/// Splits rows with one id into the products that claim it. A row with no group is a product of its own, unless it
/// only heads the variants that name it.
pub(crate) fn claimants(rows: Vec<Spooled>) -> Vec<Vec<Spooled>> {
    let in_family = |row: &Row| row.role != Role::Offer || row.get(Field::GroupId).is_some();
    let family = rows
        .iter()
        .find(|it| in_family(&it.row))
        .map(|it| (it.feed, it.row.texts.first().map(|text| text.title.clone())));
    let mut claimants: Vec<Vec<Spooled>> = Vec::new();
    let mut families: Vec<(usize, usize)> = Vec::new();
    for mut spooled in rows {
        let row = &mut spooled.row;
        let mut joins = in_family(row);
        if let Some((_, title)) = family.as_ref().filter(|(feed, _)| !joins && *feed == spooled.feed) {
            if row.get(Field::Price).is_none() {
                row.role = Role::Product { aliases: Vec::new() };
            }
            joins = row.role != Role::Offer
                || title.as_ref().is_none_or(|title| row.texts.iter().any(|own| is_named_after(title, &own.title)));
        }
        match families.iter().find(|(feed, _)| joins && *feed == spooled.feed) {
            Some((_, place)) => claimants[*place].push(spooled),
            None => {
                families.extend(joins.then_some((spooled.feed, claimants.len())));
                claimants.push(vec![spooled]);
            }
        }
    }
    claimants
}

fn option_key(row: &Row) -> String {
    row.options.iter().flat_map(|(_, value)| ["\0", value]).collect::<String>().to_lowercase()
}

/// Applies amendments to the rows that they name. Returns those that name none.
pub(crate) fn amend<'a>(rows: &mut [Spooled], amendments: &'a [Spooled]) -> Vec<&'a Spooled> {
    let mut places: HashMap<String, usize> = HashMap::default();
    for (place, Spooled { row, .. }) in rows.iter().enumerate().rev() {
        let options = (row.role == Role::Offer).then(|| option_key(row));
        let ids = row.get(Field::Sku).into_iter().chain(row.get(Field::Id)).map(str::to_owned);
        places.extend(ids.chain(options).map(|key| (key, place)));
    }
    // A count for each of a shop's locations adds up.
    let (mut counts, mut unmatched) = (HashMap::<usize, i64>::default(), Vec::new());
    for amendment in amendments {
        let (change, key) = (&amendment.row, amendment.row.get(Field::Id).map(str::to_owned));
        let has_options = |row: &Row| change.options.iter().all(|option| row.options.contains(option));
        let targets: Vec<usize> = match places.get(&key.unwrap_or_else(|| option_key(change))) {
            Some(place) => vec![*place],
            // A rule for one colour holds in every size.
            None if change.id().is_empty() && !change.options.is_empty() && change.get(Field::Stock).is_none() => {
                (0..rows.len()).filter(|place| has_options(&rows[*place].row)).collect()
            }
            None => Vec::new(),
        };
        unmatched.extend(targets.is_empty().then_some(amendment));
        for place in targets {
            let row = &mut rows[place].row;
            row.take_over(change, &[Field::Price, Field::Surcharge, Field::Published, Field::InStock]);
            row.texts.extend(change.texts.iter().cloned());
            if row.options.is_empty() {
                row.options.clone_from(&change.options);
            }
            for count in change.all(Field::Stock).filter_map(price::count) {
                let total = counts.entry(place).or_default();
                *total = total.saturating_add(count);
            }
        }
    }
    for (place, count) in counts {
        let row = &mut rows[place].row;
        if row.get(Field::Stock) != Some(UNLIMITED) {
            row.clear(Field::Stock, None);
            row.set(Field::Stock, &count.to_string());
            row.uncounted = false;
        }
    }
    unmatched
}

/// Puts the product's own rows first, and completes its offers. Returns where those begin.
pub(crate) fn complete(rows: &mut [Spooled]) -> usize {
    if rows.iter().all(|it| it.row.role != Role::Offer)
        && let Some(alone) = rows.iter_mut().find(|it| it.row.get(Field::Price).is_some())
    {
        alone.row.role = Role::Offer;
    }
    rows.sort_by_key(|it| it.row.role == Role::Offer);
    let (heads, offers) = rows.split_at_mut(rows.partition_point(|it| it.row.role != Role::Offer));
    if let Some(head) = heads.iter().map(|it| &it.row).min_by_key(|row| row.texts.is_empty()) {
        for Spooled { row, .. } in offers.iter_mut() {
            if row.shares_price && row.get(Field::Price).is_none() {
                let lacking: Vec<Field> = PRICING.into_iter().filter(|field| row.get(*field).is_none()).collect();
                row.take_over(head, &lacking);
            }
            if row.shares_stock && row.get(Field::Stock).is_none() {
                row.take_over(head, &[Field::Stock]);
            }
            row.take_over(head, &[Field::MaxQuantity]);
        }
    }
    if let Some(first) = offers.first().filter(|first| first.row.has_spare_options) {
        let mut common = first.row.options.clone();
        offers.iter().for_each(|it| common.retain(|option| it.row.options.contains(option)));
        offers.iter_mut().for_each(|it| it.row.options.retain(|option| !common.contains(option)));
    }
    heads.len()
}
