//! Streams chosen elements out of an XML document. Entities that it declares are never expanded or fetched.

use std::rc::Rc;

use quick_xml::events::{BytesStart, Event};

use crate::error::Fault;
use crate::source::input::{Input, Place};

const MAX_DEPTH: usize = 64;
/// The parts of a child that are kept apart too: a YML parameter's values, and what Google's structured texts say.
const PARTS: [&str; 2] = ["value", "content"];

/// An element, with names in lower case and without their prefix.
#[derive(Default)]
pub(crate) struct Element {
    pub(crate) name: String,
    pub(crate) prefixed: bool,
    pub(crate) line: u64,
    attributes: Vec<(String, String)>,
    /// All the text inside it, so that markup pasted into a description keeps its words.
    pub(crate) text: String,
    pub(crate) children: Vec<Element>,
}

impl Element {
    fn open(tag: &BytesStart, line: u64) -> Result<Self, Fault> {
        let text = |bytes| std::str::from_utf8(bytes).map_err(|_| Fault::not_text(line));
        let mut attributes = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| malformed(line, error))?;
            let raw = std::str::from_utf8(&attribute.value).map_err(|_| Fault::not_text(line))?;
            let value = quick_xml::escape::unescape(raw).map_or_else(|_| raw.to_owned(), String::from);
            attributes.push((text(attribute.key.local_name().into_inner())?.to_ascii_lowercase(), value));
        }
        let name = text(tag.local_name().into_inner())?.to_ascii_lowercase();
        Ok(Self { name, prefixed: tag.name().prefix().is_some(), line, attributes, ..Self::default() })
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.trim())
    }
}

pub(crate) fn web_page() -> Fault {
    Fault::new("this is a web page, probably an error or a sign-in page, and not a feed; check where it came from")
}

fn malformed(line: u64, error: impl std::fmt::Display) -> Fault {
    Fault::at(line, format!("the XML is not well formed: {error}"))
}

pub(crate) struct Document<'a> {
    reader: quick_xml::Reader<Input<'a>>,
    place: Rc<Place>,
    buffer: Vec<u8>,
    depth: usize,
}

enum Step {
    Open(Element),
    Text,
    Close,
    End,
}

impl<'a> Document<'a> {
    pub(crate) fn new(input: Input<'a>) -> Self {
        let place = input.place();
        let mut reader = quick_xml::Reader::from_reader(input);
        reader.config_mut().expand_empty_elements = true;
        // Shops' generators often forget to escape the `&` in a link.
        reader.config_mut().allow_dangling_amp = true;
        Self { reader, place, buffer: Vec::new(), depth: 0 }
    }

    /// Reads one event, adding any text to `text`.
    fn step(&mut self, text: &mut String) -> Result<Step, Fault> {
        self.buffer.clear();
        let line = self.place.line();
        let event = self.reader.read_event_into(&mut self.buffer).map_err(|error| match error {
            quick_xml::Error::Io(error) if error.kind() != std::io::ErrorKind::UnexpectedEof => Fault::at(line, error),
            quick_xml::Error::Syntax(quick_xml::errors::SyntaxError::InvalidBangMarkup) => malformed(line, error),
            quick_xml::Error::Io(_) | quick_xml::Error::Syntax(_) => Fault::cut_short(line),
            other => malformed(line, other),
        })?;
        let utf8 = |bytes| std::str::from_utf8(bytes).map_err(|_| Fault::not_text(line));
        match &event {
            Event::Start(_) if self.depth == MAX_DEPTH => {
                return Err(Fault::at(line, format!("elements are nested past the limit of {MAX_DEPTH}")));
            }
            Event::Start(tag) => {
                self.depth += 1;
                return Element::open(tag, line).map(Step::Open);
            }
            Event::End(_) => {
                self.depth = self.depth.saturating_sub(1);
                return Ok(Step::Close);
            }
            Event::Eof if self.depth > 0 => return Err(Fault::cut_short(line)),
            Event::Eof => return Ok(Step::End),
            Event::DocType(kind)
                if kind.trim_ascii().get(..4).is_some_and(|name| name.eq_ignore_ascii_case(b"html")) =>
            {
                return Err(web_page());
            }
            Event::Text(run) => text.push_str(utf8(run)?),
            Event::CData(run) => text.push_str(utf8(run)?),
            Event::GeneralRef(name) => {
                let written = format!("&{};", utf8(name)?);
                text.push_str(&quick_xml::escape::unescape(&written).unwrap_or(written.as_str().into()));
            }
            _ => {}
        }
        Ok(Step::Text)
    }

    fn next_opening(&mut self) -> Result<Option<Element>, Fault> {
        loop {
            self.place.begin_record();
            match self.step(&mut String::new())? {
                Step::Open(element) => return Ok(Some(element)),
                Step::End => return Ok(None),
                Step::Text | Step::Close => {}
            }
        }
    }

    pub(crate) fn root(&mut self) -> Result<String, Fault> {
        self.next_opening()?.map(|root| root.name).ok_or_else(|| Fault::cut_short(self.place.line()))
    }

    /// The next element with one of these names, with its children, and of theirs only the [`PARTS`].
    pub(crate) fn next(&mut self, names: &[&str]) -> Result<Option<Element>, Fault> {
        let mut element = loop {
            match self.next_opening()? {
                Some(element) if names.contains(&element.name.as_str()) => break element,
                Some(_) => {}
                None => return Ok(None),
            }
        };
        // The part that is open, and where its text begins in the child's.
        let (own_depth, mut part) = (self.depth, None::<(Element, usize)>);
        while self.depth >= own_depth {
            let level = self.depth - own_depth;
            let Element { text, children, .. } = match element.children.len().checked_sub(1) {
                Some(last) if level > 0 => &mut element.children[last],
                _ => &mut element,
            };
            match self.step(text)? {
                Step::Open(child) if level == 0 => children.push(child),
                Step::Open(inner) if level == 1 && PARTS.contains(&inner.name.as_str()) => {
                    text.push(' ');
                    part = Some((inner, text.len()));
                }
                Step::Close if level == 2 && part.is_some() => {
                    children.extend(part.take().map(|(inner, start)| Element { text: text[start..].into(), ..inner }));
                }
                Step::Open(_) | Step::Close => text.push(' '),
                Step::Text | Step::End => {}
            }
        }
        Ok(Some(element))
    }
}
