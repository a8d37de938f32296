//! Lists the products that match, in no order of merit and whatever the rules say.

use super::Matcher;
use super::cursor::{Cursor, Scratch};
use crate::error::{At, Result};
use crate::segment::{WINDOW, offset};
use crate::snapshot::Layer;
use crate::{ProductRef, Snapshot};

/// The product of each document that matches.
fn products<'a>(mut cursor: Cursor<'a>, layer: &'a Layer) -> impl Iterator<Item = u32> + 'a {
    let (columns, mut scratch, mut from) = (&layer.index_segment.columns, Scratch::new(), 0);
    let next_window = move || {
        from = cursor.next_document().max(from);
        let (window_start, mut rows) = (from - offset(from) as u32, Vec::new());
        ((from as usize) < columns.rows.len()).then(|| {
            cursor.gather(&(from..window_start + WINDOW as u32), &mut rows, &mut scratch);
            from = window_start + WINDOW as u32;
            rows.into_iter().map(move |row| columns.details[window_start as usize + row.offset()].product)
        })
    };
    std::iter::from_fn(next_window).flatten().filter(|product| layer.holds(*product))
}

impl Snapshot {
    /// The products on offer that match, once for each of their prices.
    pub fn matching<'a>(&'a self, matcher: &'a Matcher) -> Result<impl Iterator<Item = ProductRef> + 'a> {
        let open =
            |(number, layer): (u32, &'a Layer)| Ok((number, layer, Cursor::open(matcher, &layer.index_segment)?));
        let cursors: std::io::Result<Vec<_>> = (0..).zip(&self.layers).map(open).collect();
        let found = cursors.at("the index".as_ref())?.into_iter().flat_map(|(number, layer, cursor)| {
            let found = cursor.into_iter().flat_map(|cursor| products(cursor, layer));
            found.map(move |product| ProductRef { layer: number, product })
        });
        Ok(found)
    }

    /// Whether a product in stock has these words or tags, whatever its price and audience.
    pub fn knows(&self, matcher: &Matcher) -> Result<bool> {
        for layer in &self.layers {
            let cursor = Cursor::open(matcher, &layer.index_segment).at("the index".as_ref())?;
            if cursor.is_some_and(|cursor| products(cursor, layer).next().is_some()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether it is neither sold out nor hidden. Only such products have postings.
    pub fn is_on_offer(&self, at: ProductRef) -> bool {
        self.layers[at.layer as usize].index_segment.documents(at.product).next().is_some()
    }
}
