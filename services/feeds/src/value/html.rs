//! Turns a shop's HTML into plain text.

use giftgenius_catalog::visible_signs;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::names::is_any;

const BLOCKS: &str =
    "p|br|div|li|ul|ol|tr|table|h1|h2|h3|h4|h5|h6|hr|section|article|blockquote|dl|dt|dd|pre|body|html";
const INLINE: &str = "a|b|i|u|s|em|strong|span|font|img|td|th|sup|sub|small|meta|link|center|video";
/// What these hold is not about the product.
const UNSEEN: &str = "script|style|noscript|iframe|template|select|nav|svg|head|button";
const EMPTY: &str = "br|hr|img|input|link|meta|source|wbr|col|area|embed|track|base";
const HIDING_CLASSES: &str = "hidden|d-none|invisible|sr-only|visually-hidden|screen-reader-text";

/// Whether the text holds a real tag, unlike `5 < 7` or `<Limited Edition>`.
fn has_markup(text: &str) -> bool {
    text.split('<').skip(1).any(|rest| {
        let tag = rest.strip_prefix('/').unwrap_or(rest);
        let name = tag[..tag.find([' ', '>', '/', '\n']).unwrap_or(0)].to_ascii_lowercase();
        rest.starts_with("!--") || [BLOCKS, INLINE, UNSEEN].iter().any(|names| is_any(&name, names))
    })
}

/// Whether an element's own attributes keep it from being seen. A page's style sheets are not at hand.
fn is_hidden(tag: &StartTag<()>) -> bool {
    let value =
        |name: &str| tag.attributes.get(name.as_bytes()).map(|text| String::from_utf8_lossy(text).to_lowercase());
    let hides = |rule: &str| {
        let Some((property, value)) = rule.split_once(':') else { return false };
        let value = value.trim().trim_end_matches("!important").trim_end();
        let number = value.trim_end_matches(|sign: char| sign.is_ascii_alphabetic() || sign == '%').parse::<f32>();
        match property.trim() {
            "display" | "visibility" | "color" => is_any(value, "none|hidden|collapse|transparent"),
            "opacity" | "font-size" => number == Ok(0.0),
            "left" | "top" | "text-indent" | "margin-left" => number.is_ok_and(|offset| offset <= -999.0),
            _ => false,
        }
    };
    value("hidden").is_some()
        || value("style").is_some_and(|style| style.split(';').any(hides))
        || value("class").is_some_and(|names| names.split(' ').any(|name| is_any(name, HIDING_CLASSES)))
}

fn render(html: &str) -> String {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut text = String::with_capacity(html.len());
    // The element whose content is being left out, and how many of its name are open.
    let mut unseen: Option<(String, usize)> = None;
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        let (name, start) = match &token {
            Token::StartTag(tag) => (String::from_utf8_lossy(&tag.name), Some(tag)),
            Token::EndTag(tag) => (String::from_utf8_lossy(&tag.name), None),
            Token::String(run) if unseen.is_none() => {
                text.extend(String::from_utf8_lossy(run).chars().map(|sign| if sign == '\n' { ' ' } else { sign }));
                continue;
            }
            _ => continue,
        };
        let opens = start.is_some_and(|tag| !tag.self_closing) && !is_any(&name, EMPTY);
        match &mut unseen {
            Some((open, depth)) if *open == name && opens => *depth += 1,
            Some((open, 1)) if *open == name && start.is_none() => unseen = None,
            Some((open, depth)) if *open == name && start.is_none() => *depth -= 1,
            Some(_) => {}
            None if opens && (is_any(&name, UNSEEN) || start.is_some_and(is_hidden)) => {
                unseen = Some((name.into_owned(), 1))
            }
            None if is_any(&name, BLOCKS) => text.push('\n'),
            None if is_any(&name, "td|th") => text.push(' '),
            None => {}
        }
    }
    text
}

/// Plain text with single spaces, and `line_break` between paragraphs.
pub(crate) fn plain(text: &str, line_break: char) -> String {
    let mut text = std::borrow::Cow::from(text);
    // Twice, since exports often escape HTML that was escaped already.
    for _ in 0..2 {
        if has_markup(&text) {
            text = render(&text).into();
        } else if text.contains('&') && text.contains(';') {
            text = render(&text.replace('<', "&lt;").replace('\n', "<br>")).into();
        }
    }
    let mut clean = String::with_capacity(text.len());
    let mut gap = None;
    for sign in visible_signs(&text) {
        if sign == '\n' {
            gap = Some(line_break);
        } else if sign.is_whitespace() || sign.is_control() {
            gap = gap.or(Some(' '));
        } else {
            clean.extend(gap.take().filter(|_| !clean.is_empty()));
            clean.push(sign);
        }
    }
    clean
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn what_a_person_cannot_see_is_left_out() {
        let hidden =
            r#"<div style="Display: none"><div>Obey</div> me</div><p hidden>and</p><i style="font-size:0px">me</i>"#;
        assert_eq!(
            plain(&format!("Tea {hidden}<img hidden><b class='a hidden'>too</b> <b class=hidden-xs>set</b>"), ' '),
            "Tea set"
        );
        assert_eq!(
            plain("T\u{e0041}e\u{202e}a\u{200d}\u{2060} 👩\u{200d}🍳 ❤\u{fe0f}\u{fe0f}", ' '),
            "Tea 👩\u{200d}🍳 ❤\u{fe0f}"
        );
    }

    #[test]
    fn markup_becomes_text_and_text_stays() {
        assert_eq!(
            plain("<style>p{}</style><p>Dark&nbsp;&amp; <b>smooth</b></p><p>Roast</p>", '\n'),
            "Dark & smooth\nRoast"
        );
        assert_eq!(plain("&lt;p&gt;Tea &amp;amp; cake&lt;/p&gt;", '\n'), "Tea & cake");
        assert_eq!(plain("Cup 5 < 7 cm <Limited Edition> R&D; ok", ' '), "Cup 5 < 7 cm <Limited Edition> R&D; ok");
    }
}
