//! JSON Lines, and JSON documents that are or hold an array of products, read a product at a time.

use std::borrow::Cow;
use std::fmt;
use std::io::BufRead;
use std::rc::Rc;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::error::Fault;
use crate::options::FeedOptions;
use crate::platform::{acp, shopify_json};
use crate::row::{Notes, Row, Sink};
use crate::source::input::{Input, Place};
use crate::table::columns::Columns;
use crate::table::reader::MAX_COLUMNS;
use crate::value::json::{items, text};

const NATIVE: &str = "JSON";

/// Whether a text is JSON, and not a table under a title in brackets.
pub(crate) fn begins(head: &[u8]) -> bool {
    match head {
        [b'[', rest @ ..] => rest.trim_ascii_start().first().is_none_or(|next| matches!(next, b'{' | b']' | b'[')),
        _ => head.starts_with(b"{") || holds_lines(head),
    }
}

fn opens_document(line: &[u8]) -> bool {
    let opens_list = line.starts_with(b"[") || memchr::memmem::find(line, b"\"products\"").is_some();
    line.ends_with(b"{") || line.ends_with(b"[") || (opens_list && line.ends_with(b","))
}

/// Whether one of the first lines is a whole product, and the lines before it do not open a document.
fn holds_lines(head: &[u8]) -> bool {
    let lines = head.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    lines.take(5).take_while(|line| !opens_document(line)).any(|line| {
        serde_json::from_slice::<Value>(line).is_ok_and(|value| value.is_object() && !value["products"].is_array())
    })
}

pub(crate) fn read(input: Input, options: &FeedOptions, notes: &mut Notes, sink: &mut Sink) -> Result<(), Fault> {
    let columns = (Vec::new(), Columns::find(std::iter::empty(), &[]));
    let mut products = Products {
        options,
        sink,
        place: input.place(),
        format: NATIVE,
        columns,
        keys: Map::new(),
        found: false,
        fault: None,
    };
    if holds_lines(input.head()) {
        products.read_lines(input)?;
    } else {
        products.read_document(input)?;
    }
    if products.format == NATIVE && !products.keys.is_empty() {
        let names: Vec<String> = products.keys.keys().cloned().collect();
        let columns = Columns::find(names.iter().map(String::as_str), &options.columns);
        if let Err(fault) = columns.check(&names) {
            let is_error = names.iter().any(|name| matches!(name.as_str(), "error" | "errors" | "message"));
            let error = "this is a server's error message, and not a feed; check where it came from";
            return Err(if is_error { Fault::new(error) } else { fault });
        }
        notes.warnings.extend(columns.unread_warning(&names));
    }
    notes.format = products.format;
    Ok(())
}

struct Products<'a, 'sink> {
    options: &'a FeedOptions,
    sink: &'a mut Sink<'sink>,
    place: Rc<Place>,
    format: &'static str,
    /// The last product's keys and their meaning, which the next mostly shares.
    columns: (Vec<String>, Columns),
    /// The keys of all flat products, in the order in which they came.
    keys: Map<String, Value>,
    found: bool,
    /// What stopped the sink, since serde's errors cannot carry it.
    fault: Option<Fault>,
}

impl Products<'_, '_> {
    fn read_lines(&mut self, mut input: Input) -> Result<(), Fault> {
        let mut bytes = Vec::new();
        loop {
            bytes.clear();
            self.place.begin_record();
            let line = self.place.line();
            if input.read_until(b'\n', &mut bytes).map_err(|error| Fault::at(line, error))? == 0 {
                return Ok(());
            }
            let text = std::str::from_utf8(&bytes).map_err(|_| Fault::not_text(line))?.trim();
            match serde_json::from_str(text) {
                _ if text.is_empty() => {}
                Ok(product) => self.add(line, &product)?,
                Err(error) if error.is_eof() && self.place.is_mid_line() => return Err(Fault::cut_short(line)),
                Err(error) => {
                    let why = format!("the line is not JSON: {}", error.to_string().replace("line 1 column", "column"));
                    (self.sink)(Row::malformed(line, "", why))?;
                }
            }
        }
    }

    fn read_document(&mut self, input: Input) -> Result<(), Fault> {
        let mut parser = serde_json::Deserializer::from_reader(input);
        let outcome = parser.deserialize_any(&mut *self).and_then(|()| parser.end());
        let line = self.place.line();
        match outcome {
            Ok(()) if self.found => Ok(()),
            Ok(()) => Err(Fault::new(
                "this JSON is not a feed: it is neither an array of products nor has a \"products\" array",
            )),
            Err(error) => Err(self.fault.take().unwrap_or_else(|| match error.to_string() {
                _ if error.is_eof() => Fault::cut_short(line),
                message if message.starts_with("invalid unicode code point") => Fault::not_text(line),
                message => Fault::at(line, format!("the JSON cannot be read: {message}")),
            })),
        }
    }

    fn add(&mut self, line: u64, product: &Value) -> Result<(), Fault> {
        let rows = if shopify_json::recognises(product) {
            self.format = shopify_json::NAME;
            shopify_json::rows(line, product)
        } else if acp::recognises(product) {
            self.format = "Agentic Commerce Protocol";
            acp::rows(line, product)
        } else if let Some(fields) = product.as_object() {
            if !fields.keys().eq(&self.columns.0) {
                let columns = Columns::find(fields.keys().map(String::as_str), &self.options.columns);
                self.columns = (fields.keys().cloned().collect(), columns);
                for key in fields.keys() {
                    if self.keys.len() < MAX_COLUMNS && !self.keys.contains_key(key) {
                        self.keys.insert(key.clone(), Value::Null);
                    }
                }
            }
            let cells: Vec<Cow<str>> = fields.values().map(cell).collect();
            vec![self.columns.1.row(line, |place| &cells[place])]
        } else {
            vec![Row::malformed(line, "", "a product must be a JSON object".into())]
        };
        rows.into_iter().try_for_each(&mut self.sink)
    }
}

/// A flat product's value. An object is a set of options, and anywhere else is reported as unreadable.
fn cell(value: &Value) -> Cow<'_, str> {
    if items(value).any(Value::is_object) {
        return items(value).map(entry).collect::<Vec<String>>().join("|").into();
    }
    let Some(pairs) = value.as_object() else { return text(value) };
    pairs.iter().map(|(name, value)| format!("{name}: {}", text(value))).collect::<Vec<_>>().join("; ").into()
}

/// An object in a list: an option with its value, a picture's link, or a category's or tag's name.
fn entry(value: &Value) -> String {
    if let (Some(name), Some(choice)) = (value.get("name"), value.get("value")) {
        return format!("{}: {}", text(name), text(choice));
    }
    let known = ["src", "url", "name", "value"].into_iter().find_map(|key| value.get(key));
    text(known.unwrap_or(value)).into_owned()
}

impl<'de> Visitor<'de> for &mut Products<'_, '_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an array of products")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some(key) = entries.next_key::<String>()? {
            if key.eq_ignore_ascii_case("products") {
                entries.next_value_seed(&mut *self)?;
            } else {
                entries.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<(), A::Error> {
        self.found = true;
        while let Some((line, product)) = array.next_element_seed(Located(&self.place))? {
            self.add(line, &product).map_err(|fault| {
                self.fault = Some(fault);
                de::Error::custom("stopped")
            })?;
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Products<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_seq(self)
    }
}

/// Reads a value together with the line that it starts on.
struct Located<'a>(&'a Place);

impl<'de> DeserializeSeed<'de> for Located<'_> {
    type Value = (u64, Value);

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Self::Value, D::Error> {
        self.0.begin_record();
        Ok((self.0.line(), Value::deserialize(parser)?))
    }
}
