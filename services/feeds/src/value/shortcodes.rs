//! Takes WordPress's shortcodes out of a text, and leaves other square brackets alone.

use std::borrow::Cow;

use foldhash::HashSet;

use super::names::is_any;

/// These enclose code or a link, and no words about the product.
const OPAQUE: &str = "vc_raw_html|vc_raw_js|embed|et_pb_code|fusion_code|ux_html";

fn name_of(tag: &str) -> &str {
    let end = tag.find(|sign: char| !sign.is_ascii_alphanumeric() && !matches!(sign, '_' | '-'));
    &tag[..end.unwrap_or(tag.len())]
}

pub(crate) fn without_shortcodes(text: &str) -> Cow<'_, str> {
    let Some((start, tags)) = text.split_once('[') else { return text.into() };
    let closed: HashSet<&str> = text.split("[/").skip(1).map(name_of).collect();
    let (mut plain, mut opaque) = (start.to_owned(), None);
    for piece in tags.split('[') {
        let (tag, after) = piece.split_once(']').unwrap_or(("", piece));
        let (name, closes) = (name_of(tag.trim_start_matches('/')), tag.starts_with('/'));
        let attributes = &tag.trim_start_matches('/')[name.len()..];
        let is_bare = matches!(attributes.trim(), "" | "/");
        let is_builders = name.contains('_') && !name.contains(|sign: char| sign.is_ascii_digit());
        let is_shortcode = name.starts_with(|sign: char| sign.is_ascii_lowercase())
            && if is_bare {
                closed.contains(name) || is_builders || name == "gallery"
            } else {
                attributes.starts_with(char::is_whitespace)
                    && (attributes.contains("=\"")
                        || attributes.contains("='")
                        || (attributes.contains('=') && (is_builders || closed.contains(name))))
            };
        match opaque {
            Some(open) if closes && open == name => opaque = None,
            Some(_) => continue,
            None if is_shortcode && !closes && is_any(name, OPAQUE) && closed.contains(name) => {
                opaque = Some(name);
                continue;
            }
            None if !is_shortcode => {
                plain.extend(["[", piece]);
                continue;
            }
            None => {}
        }
        plain.extend([" ", after]);
    }
    plain.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortcodes_go_and_other_brackets_stay() {
        let plain = |text| without_shortcodes(text).split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(
            plain(r#"[row width="full"][et_pb_divider]Oak[vc_raw_html]JTND[/vc_raw_html] bowl[/row]"#),
            "Oak bowl"
        );
        assert_eq!(plain(r#"See [gallery ids="4,5"] it"#), "See it");
        for text in ["Bowl [20 cm] [new] [set of 2]", "[size = M] [ref_12] a [ b", "[Limited] [/]"] {
            assert_eq!(plain(text), text);
        }
    }
}
