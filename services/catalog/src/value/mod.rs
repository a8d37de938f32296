//! Reads single values as people and shop platforms write them.

pub(crate) mod age;
pub(crate) mod date;
pub(crate) mod html;
pub(crate) mod price;
pub(crate) mod words;

pub use price::DecimalMark;

/// The first `max_chars` characters of a text.
pub fn clip(text: &str, max_chars: usize) -> &str {
    if text.len() <= max_chars {
        return text;
    }
    text.char_indices().nth(max_chars).map_or(text, |(end, _)| &text[..end])
}

/// An absolute HTTP(S) link in its normal form, or `None` for anything else.
pub fn web_link(text: &str) -> Option<String> {
    let text = text.trim();
    // Shopify writes its images without a scheme.
    let link = if text.starts_with("//") { url::Url::parse(&format!("https:{text}")) } else { url::Url::parse(text) };
    link.ok().filter(|link| matches!(link.scheme(), "http" | "https") && link.as_str().len() <= 4096).map(String::from)
}

/// A name with case, spacing and punctuation taken out, so that `In stock?` equals `in_stock`.
pub(crate) fn squash(name: &str) -> String {
    // Azerbaijani has two letters I, and their capitals do not lower to the small ones.
    let letters = name.chars().flat_map(char::to_lowercase).map(|letter| if letter == 'ı' { 'i' } else { letter });
    letters.filter(|letter| letter.is_alphanumeric() && *letter != 'ʼ').collect()
}

/// Whether a squashed name is one of the names separated by `|`.
pub(crate) fn is_any(name: &str, names: &str) -> bool {
    names.split('|').any(|known| known == name)
}
