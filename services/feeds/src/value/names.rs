//! Names as people write them.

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

/// Whether a squashed name has one of the words separated by `|` in it.
pub(crate) fn holds(name: &str, words: &str) -> bool {
    words.split('|').any(|word| name.contains(word))
}
