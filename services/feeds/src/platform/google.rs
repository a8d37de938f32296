//! Google Merchant Center's feeds and Meta's, which as tables are read by their columns' names.

use crate::error::Fault;
use crate::format::xml::{Document, Element};
use crate::row::Sink;
use crate::table::columns::Columns;
use crate::table::header::Header;

pub(crate) fn table_format(header: &Header) -> Option<&'static str> {
    let meta = header.has("quantitytosellonfacebook|fbproductcategory").then_some("Meta catalog");
    meta.or(header.has_all(&["id", "title|structuredtitle", "link", "price"]).then_some("Google Merchant table"))
}

/// An element's name as a table would have it.
fn column_name(element: &Element) -> &str {
    match element.name.as_str() {
        "summary" | "content" if !element.prefixed => "description",
        // Atom's other links lead to the feed itself, or to an attachment.
        "link" if element.attribute("rel").is_some_and(|relation| relation != "alternate") => "",
        name => name,
    }
}

pub(crate) fn read_xml(mut document: Document, sink: &mut Sink) -> Result<&'static str, Fault> {
    // Items mostly have the same elements as the one before, so their meaning is worked out once.
    let mut known: (Vec<String>, Columns) = (Vec::new(), Columns::find(std::iter::empty(), &[]));
    while let Some(mut item) = document.next(&["item", "entry"])? {
        // Atom has an `id` and a `link` of its own, which give way to Google's.
        item.children.sort_by_key(|child| !child.prefixed);
        let names = || item.children.iter().map(column_name);
        if !names().eq(&known.0) {
            known = (names().map(str::to_owned).collect(), Columns::find(names(), &[]));
            known.1.has_own_ids = false;
        }
        sink(known.1.row(item.line, |place| {
            let child = &item.children[place];
            let content = child.children.iter().find(|part| part.name == "content");
            child.attribute("href").unwrap_or(&content.unwrap_or(child).text)
        }))?;
    }
    Ok("Google Merchant XML")
}
