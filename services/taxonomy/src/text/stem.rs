//! Takes off endings, and no more: a full English stemmer would make "organic" an "organ".

use std::borrow::Cow;

use frostem::{Algorithm, Stemmer};
use smallvec::SmallVec;

use crate::text::is_cyrillic;
use giftgenius_catalog::Language;

/// A form shared by an English singular and its regular plural.
pub(crate) fn english(word: &str) -> Cow<'_, str> {
    let singular = word.strip_suffix('s').filter(|rest| rest.len() > 2 && !rest.ends_with('s')).unwrap_or(word);
    if let Some(rest) = singular.strip_suffix("ie").filter(|rest| rest.len() > 1) {
        return format!("{rest}y").into();
    }
    if let Some(rest) =
        singular.strip_suffix("ve").filter(|rest| ["scar", "shel", "wol"].iter().any(|end| rest.ends_with(end)))
    {
        return format!("{rest}f").into();
    }
    let hisses = |rest: &&str| {
        ["ch", "sh", "ss"].iter().any(|end| rest.ends_with(end)) || (rest.len() > 2 && rest.ends_with('x'))
    };
    let like_tomatoes = |rest: &&str| rest.len() > 3 && rest.ends_with('o');
    singular.strip_suffix('e').filter(|rest| hisses(rest) || like_tomatoes(rest)).unwrap_or(singular).into()
}

/// Snowball's stem of a Ukrainian or Russian word. Stems too short to tell words apart are not used.
pub(crate) fn slavic(word: &str, language: Language) -> Cow<'_, str> {
    if !is_cyrillic(word) {
        return word.into();
    }
    let algorithm = if language == Language::Uk { Algorithm::Ukrainian } else { Algorithm::Russian };
    let stem = Stemmer::new(algorithm).stem(word);
    let length = stem.chars().count();
    if length < 3 {
        return word.into();
    }
    // A vowel that drops out when the word is declined: їжачок, їжачка.
    let fleeting = [("ок", "к"), ("ек", "к"), ("ець", "ц"), ("ец", "ц")];
    let shortened = fleeting.iter().find_map(|(full, short)| Some(format!("{}{short}", stem.strip_suffix(full)?)));
    shortened.filter(|_| length > 5).map_or(stem, Cow::Owned)
}

#[derive(Clone, Copy, PartialEq)]
enum After {
    Vowel,
    Consonant,
    Either,
}

/// Azerbaijani suffixes, folded, from the outermost layer in: copula, case, possessive, plural.
const SUFFIXES: [&[(&str, After)]; 4] = [
    &[("dir dur", After::Either)],
    &[
        ("da de dan den daki deki la le", After::Either),
        ("in un a e i u", After::Consonant),
        ("nin nun ya ye na ne ni nu nda nde ndan nden yla yle", After::Vowel),
    ],
    &[("im um imiz umuz iniz unuz i u", After::Consonant), ("m miz muz si su", After::Vowel)],
    &[("lar ler", After::Either)],
];

/// An Azerbaijani word and each form left by taking suffixes off. No stemmer exists for the language, so the
/// lexicon decides which of them is a word.
pub(crate) fn azerbaijani(word: &str) -> SmallVec<[Cow<'_, str>; 6]> {
    let mut forms: SmallVec<[&str; 6]> = SmallVec::from_slice(&[word]);
    for (depth, layer) in SUFFIXES.iter().enumerate() {
        let shortest = if depth == SUFFIXES.len() - 1 { 2 } else { 3 };
        for place in 0..forms.len() {
            for (suffix, after) in
                layer.iter().flat_map(|(list, after)| list.split(' ').map(move |suffix| (suffix, *after)))
            {
                let Some(rest) = forms[place].strip_suffix(suffix).filter(|rest| rest.len() >= shortest) else {
                    continue;
                };
                let ends = if rest.ends_with(['a', 'e', 'i', 'o', 'u']) { After::Vowel } else { After::Consonant };
                if (after == ends || after == After::Either) && !forms.contains(&rest) {
                    forms.push(rest);
                }
            }
        }
    }
    // Before a vowel, a final q becomes ğ and a final k becomes y.
    let hardened = forms[1..].iter().filter(|form| form.len() > 3).filter_map(|form| match form.strip_suffix('g') {
        Some(rest) => Some(format!("{rest}q")),
        None => form.strip_suffix('y').map(|rest| format!("{rest}k")),
    });
    forms.iter().map(|form| Cow::from(*form)).chain(hardened.map(Cow::from)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn english_plurals_meet_their_singulars() {
        for (one, many) in [
            ("puppy", "puppies"),
            ("movie", "movies"),
            ("watch", "watches"),
            ("glass", "glasses"),
            ("scarf", "scarves"),
            ("shoe", "shoes"),
        ] {
            assert_eq!(english(one), english(many));
        }
        assert_ne!(english("organic"), english("organ"));
    }

    #[test]
    fn ukrainian_cases_meet_but_other_words_do_not() {
        let stem = |word| slavic(word, Language::Uk);
        assert_eq!(stem("їжачок"), stem("їжачки"));
        assert_eq!(stem("кава"), stem("кавою"));
        assert_ne!(stem("кава"), stem("кавуна"));
    }

    #[test]
    fn azerbaijani_suffixes_come_off_in_order() {
        for (word, root) in [("oyunlarini", "oyun"), ("bacimin", "baci"), ("qehveni", "qehve"), ("baligi", "baliq")] {
            assert!(azerbaijani(word).iter().any(|form| form == root), "{word}");
        }
    }
}
