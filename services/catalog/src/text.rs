//! What any text of a product must be, from a feed or from a live update.

use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;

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

/// Whether a character shows as nothing. One joiner or selector after a letter or an emoji shapes it, and stays.
fn is_invisible(sign: char, previous: char) -> bool {
    let is_ignorable = |sign| CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(sign);
    // Most text is Latin or Cyrillic, which has none but the soft hyphen and the grapheme joiner.
    if sign < '\u{61c}' {
        return matches!(sign, '\u{ad}' | '\u{34f}');
    }
    let may_follow = !is_ignorable(previous) || (previous, sign) == ('\u{fe0f}', '\u{200d}');
    let shapes = matches!(sign, '\u{200c}' | '\u{200d}' | '\u{fe0f}') && previous >= '\u{600}' && may_follow;
    !shapes && is_ignorable(sign)
}

pub fn visible_signs(text: &str) -> impl Iterator<Item = char> {
    let mut previous = ' ';
    text.chars().filter(move |sign| !is_invisible(*sign, std::mem::replace(&mut previous, *sign)))
}

/// The text without the characters that a person cannot see, but a language model would read.
pub fn visible(text: &str) -> String {
    visible_signs(text).collect()
}
