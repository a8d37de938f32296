//! Turns a shop's HTML into plain text.

use html5gum::{DefaultEmitter, Token, Tokenizer};

use super::is_any;

const BLOCKS: &str =
    "p|br|div|li|ul|ol|tr|table|h1|h2|h3|h4|h5|h6|hr|section|article|blockquote|dl|dt|dd|pre|body|html";
const INLINE: &str = "a|b|i|u|s|em|strong|span|font|img|td|th|sup|sub|small|meta|link|center|video";
/// What these hold is not about the product.
const UNSEEN: &str = "script|style|noscript|iframe|template|select|nav|svg|head|button";

/// Whether the text holds a real tag, unlike `5 < 7` or `<Limited Edition>`.
fn has_markup(text: &str) -> bool {
    text.split('<').skip(1).any(|rest| {
        let tag = rest.strip_prefix('/').unwrap_or(rest);
        let name = tag[..tag.find([' ', '>', '/', '\n']).unwrap_or(0)].to_ascii_lowercase();
        rest.starts_with("!--") || [BLOCKS, INLINE, UNSEEN].iter().any(|names| is_any(&name, names))
    })
}

fn render(html: &str) -> String {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut text = String::with_capacity(html.len());
    let mut unseen: Option<String> = None;
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        let (name, opens) = match &token {
            Token::StartTag(tag) => (String::from_utf8_lossy(&tag.name), !tag.self_closing),
            Token::EndTag(tag) => (String::from_utf8_lossy(&tag.name), false),
            Token::String(run) if unseen.is_none() => {
                text.extend(String::from_utf8_lossy(run).chars().map(|sign| if sign == '\n' { ' ' } else { sign }));
                continue;
            }
            _ => continue,
        };
        match &unseen {
            Some(open) if *open == name && !opens => unseen = None,
            Some(_) => {}
            None if opens && is_any(&name, UNSEEN) => unseen = Some(name.into_owned()),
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
    for sign in text.chars() {
        if sign == '\n' {
            gap = Some(line_break);
        } else if sign.is_whitespace() || sign.is_control() {
            gap = gap.or(Some(' '));
        } else if !matches!(sign, '\u{feff}' | '\u{200b}' | '\u{ad}') {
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
    fn markup_becomes_text_and_text_stays() {
        assert_eq!(
            plain("<style>p{}</style><p>Dark&nbsp;&amp; <b>smooth</b></p><p>Roast</p>", '\n'),
            "Dark & smooth\nRoast"
        );
        assert_eq!(plain("&lt;p&gt;Tea &amp;amp; cake&lt;/p&gt;", '\n'), "Tea & cake");
        assert_eq!(plain("Cup 5 < 7 cm <Limited Edition> R&D; ok", ' '), "Cup 5 < 7 cm <Limited Edition> R&D; ok");
    }
}
