//! Lists the products that match, in no order of merit and whatever the rules say.

use super::part::Part;
use crate::bits;
use crate::error::{At, Result};
use crate::matcher::Matcher;
use crate::snapshot::{Layer, ProductRef, Snapshot};

/// The product of each document that matches.
fn products<'a>(part: &Part, layer: &'a Layer) -> impl Iterator<Item = u32> + use<'a> {
    let details = &layer.index_segment.columns.details;
    let words = part.marked(details.len().div_ceil(64), 0).into_iter().enumerate();
    let documents = words.flat_map(|(place, word)| bits::ones(word).map(move |bit| place * 64 + bit as usize));
    documents.map(|document| details[document].product).filter(|product| layer.holds(*product))
}

impl Snapshot {
    /// The products on offer that match, once for each of their prices.
    pub fn matching<'a>(&'a self, matcher: &'a Matcher) -> Result<impl Iterator<Item = ProductRef> + 'a> {
        let open =
            |(number, layer): (u32, &'a Layer)| Ok((number, layer, Part::open(matcher, &layer.index_segment, None)?));
        let parts: std::io::Result<Vec<_>> = (0..).zip(&self.layers).map(open).collect();
        let found = parts.at("the index".as_ref())?.into_iter().flat_map(|(number, layer, part)| {
            let found = part.into_iter().flat_map(|part| products(&part, layer));
            found.map(move |product| ProductRef { layer: number, product })
        });
        Ok(found)
    }

    /// Whether a product in stock has these words or tags, whatever its price and audience.
    pub fn knows(&self, matcher: &Matcher) -> Result<bool> {
        for layer in &self.layers {
            let part = Part::open(matcher, &layer.index_segment, None).at("the index".as_ref())?;
            if part.is_some_and(|part| products(&part, layer).next().is_some()) {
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
