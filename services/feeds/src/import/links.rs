//! Reads a product's link and its pictures.

use giftgenius_catalog::{Gift, clip, web_link};

use super::describe::{Note, add_new};
use super::spool::Spooled;
use crate::report::Cause;
use crate::row::{Field, Row};

fn values(rows: &[Spooled], field: Field) -> impl Iterator<Item = (&Row, &str)> {
    rows.iter().flat_map(move |it| it.row.all(field).map(move |text| (&it.row, text)))
}

fn under(shop_url: Option<&str>, path: &str) -> Option<String> {
    web_link(&if path.starts_with('/') { format!("{}{path}", shop_url?.trim_end_matches('/')) } else { path.into() })
}

/// A comma or a space may stand inside a link, so they separate only where another link begins.
fn split(list: &str) -> impl Iterator<Item = &str> {
    let is_gap = |sign: char| matches!(sign, ',' | ';') || sign.is_whitespace();
    let begins_link = |text: &str| ["http://", "https://", "//"].iter().any(|start| text.starts_with(start));
    let parts = list.split(['|', '\n']).flat_map(move |part| {
        let gaps = part.match_indices(is_gap).map(|(place, gap)| place + gap.len());
        let mut start = 0;
        let ends = gaps.filter(move |place| begins_link(&part[*place..])).chain([part.len()]);
        ends.map(move |end| part[std::mem::replace(&mut start, end)..end].trim_matches(is_gap))
    });
    parts.filter(|link| !link.is_empty())
}

pub(crate) fn read(gift: &mut Gift, rows: &[Spooled], shop_url: Option<&str>, note: Note) {
    let mut checked = |row, text: &str| {
        let link = web_link(text);
        if link.is_none() {
            note(row, (Cause::BadLink, format!("{:?} is not an HTTP(S) link", clip(text, 80))));
        }
        link
    };
    for (row, text) in values(rows, Field::Url) {
        let link = checked(row, text);
        gift.url = gift.url.take().or(link);
    }
    for (row, list) in values(rows, Field::Image) {
        for text in split(list).take(Gift::MAX_IMAGES) {
            add_new(&mut gift.images, checked(row, text).unwrap_or_default(), Gift::MAX_IMAGES);
        }
    }
    for (_, path) in values(rows, Field::ImagePath) {
        add_new(&mut gift.images, under(shop_url, path).unwrap_or_default(), Gift::MAX_IMAGES);
    }
}

/// The page that the shop's platform gives the product.
pub(crate) fn page(rows: &[Spooled], shop_url: Option<&str>) -> Option<String> {
    under(shop_url, values(rows, Field::Page).next()?.1)
}
