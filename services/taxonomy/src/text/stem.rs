//! Takes off endings, and no more: a full English stemmer would make "organic" an "organ".

use std::borrow::Cow;

use frostem::{Algorithm, Stemmer};
use smallvec::SmallVec;

use super::is_cyrillic;
use super::rules::{Endings, Stems};

const SHORTEST_STEM: usize = 3;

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

/// Endings of Ukrainian nouns and adjectives, the longest first.
const UKRAINIAN_ENDINGS: &str = "ього ьому ами ями ого ому ими іми ові еві ієї ою ею єю ом ем єм ам ям ах ях ів їв ей \
    еї ий ій их іх им ім ої а я у ю и і ї е є о ь й";
/// A verb's endings in the present, and the end of its infinitive's stem.
const UKRAINIAN_VERBS: [(&str, &str); 11] = [
    ("ають", "ат"),
    ("яють", "ят"),
    ("ують", "уват"),
    ("юють", "юват"),
    ("лять", "ит"),
    ("ять", "ит"),
    ("ить", "ит"),
    ("ає", "ат"),
    ("яє", "ят"),
    ("ує", "уват"),
    ("ює", "юват"),
];

/// Takes off one ending. Snowball's stemmer takes suffixes too, and so makes a kettle tea and a driver water.
fn ukrainian(word: &str) -> Cow<'_, str> {
    let keeps = |letters: usize| move |rest: &&str| rest.chars().count() >= letters;
    let reflexive = word.strip_suffix("ся").filter(|rest| rest.ends_with("ти") || rest.ends_with("ть"));
    let word =
        reflexive.map_or(word, |rest| rest.strip_suffix("ть").filter(|rest| rest.ends_with('є')).unwrap_or(rest));
    let verb =
        UKRAINIAN_VERBS.iter().find_map(|(end, own)| Some(word.strip_suffix(end).filter(keeps(2))?.to_owned() + own));
    let bare = || UKRAINIAN_ENDINGS.split(' ').find_map(|end| word.strip_suffix(end).filter(keeps(3)));
    // The і of "хімія" and the е of "музею" belong to the ending as much as to the stem.
    // "Келих" and "альбом" seem to have an ending, so their other forms lose those letters too.
    let trimmed = |bare| {
        let mut shorter =
            ["і", "е", "их", "ом", "ем", "ам", "им", "ів"].iter().filter_map(|end| str::strip_suffix(bare, end));
        shorter.find(keeps(3)).unwrap_or(bare)
    };
    verb.map_or_else(|| bare().map_or(word, trimmed).into(), Cow::Owned)
}

/// The stem of a Ukrainian or Russian word. Stems too short to tell words apart are not used.
fn slavic<'a>(word: &'a str, stem: fn(&str) -> Cow<'_, str>) -> Cow<'a, str> {
    if !is_cyrillic(word) {
        return english(word);
    }
    let stem = stem(word);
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
fn azerbaijani(word: &str) -> SmallVec<[Cow<'_, str>; 6]> {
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

impl Endings {
    /// A word without its ending, which it shares with all its regular forms.
    fn bare<'a>(&self, word: &'a str) -> Cow<'a, str> {
        let keeps = |rest: &&str| rest.len() >= SHORTEST_STEM;
        let bare = self.any.iter().find_map(|ending| word.strip_suffix(ending).filter(keeps)).unwrap_or(word);
        let changed =
            |(from, to): &(String, String)| Some(bare.strip_suffix(from.as_str()).filter(keeps)?.to_owned() + to);
        self.stem_changes.iter().find_map(changed).map_or(bare.into(), Cow::Owned)
    }

    /// A word, and each word of which it could be a regular form.
    pub(crate) fn bases<'a>(&self, word: &'a str) -> impl Iterator<Item = Cow<'a, str>> {
        let base = move |(ending, own): &(String, String)| {
            let rest = word.strip_suffix(ending.as_str()).filter(|rest| rest.len() + own.len() >= SHORTEST_STEM)?;
            Some(if own.is_empty() { rest.into() } else { (rest.to_owned() + own).into() })
        };
        let endings = if self.whole_words.has(word) { &[] } else { &self.of_lone_words[..] };
        std::iter::once(word.into()).chain(endings.iter().filter_map(base))
    }
}

impl Stems {
    /// The stem under which a phrase's word is kept.
    pub(crate) fn of_listed<'a>(&self, word: &'a str) -> Cow<'a, str> {
        match self {
            Self::English => english(word),
            Self::Ukrainian => slavic(word, ukrainian),
            Self::Russian => slavic(word, |word| Stemmer::new(Algorithm::Russian).stem(word)),
            Self::Azerbaijani => word.into(),
            Self::Endings(endings) if endings.whole_words.has(word) => word.into(),
            Self::Endings(endings) => endings.bare(word),
        }
    }

    /// Another stem for a phrase's last word. An Azerbaijani compound ends in a possessive, which the plural goes before.
    pub(crate) fn of_last_listed<'a>(&self, word: &'a str) -> Option<&'a str> {
        let bare = ["si", "su", "i", "u"].iter().find_map(|suffix| word.strip_suffix(suffix));
        bare.filter(|bare| matches!(self, Self::Azerbaijani) && bare.len() > 2)
    }

    /// The stems that a text's word may have.
    pub(crate) fn of_written<'a>(&self, word: &'a str) -> SmallVec<[Cow<'a, str>; 6]> {
        match self {
            Self::Azerbaijani => azerbaijani(word),
            _ => SmallVec::from_iter([self.of_listed(word)]),
        }
    }

    /// The one stem by which a word is searched for.
    pub(crate) fn for_search<'a>(&self, word: &'a str) -> Option<Cow<'a, str>> {
        match self {
            // A root of three letters is more often an English word, or half of one.
            Self::Azerbaijani => {
                azerbaijani(word).into_iter().filter(|form| form.len() > 3).min_by_key(|form| form.len())
            }
            _ => Some(self.of_listed(word)),
        }
    }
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
        let stem = |word| Stems::Ukrainian.of_listed(word);
        assert_eq!(stem("їжачок"), stem("їжачки"));
        assert_eq!(stem("кава"), stem("кавою"));
        let forms = [("самокат", "самокати"), ("келих", "келихи"), ("хімія", "хімією"), ("малювати", "малює")];
        for (one, other) in forms.into_iter().chain([("кататися", "катається"), ("футбольний", "футбольного")])
        {
            assert_eq!(stem(one), stem(other));
        }
        for (one, other) in [("кава", "кавуна"), ("чай", "чайник"), ("собі", "собака"), ("модель", "моделізм")]
        {
            assert_ne!(stem(one), stem(other));
        }
    }

    #[test]
    fn azerbaijani_suffixes_come_off_in_order() {
        for (word, root) in [("oyunlarini", "oyun"), ("bacimin", "baci"), ("qehveni", "qehve"), ("baligi", "baliq")] {
            assert!(azerbaijani(word).iter().any(|form| form == root), "{word}");
        }
    }
}
