//! A trie of phrases, whose steps are words.

use foldhash::HashMap;

use super::vocabulary::WordIds;
use crate::model::Meaning;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) meaning: Meaning,
    pub(super) is_exact: bool,
    /// One word of under five letters.
    pub(super) is_short: bool,
    /// It counts in the text of other languages too.
    pub(super) is_lent: bool,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// One more than the place of its first entry, or 0.
    first: u32,
    continues: bool,
}

#[derive(Default)]
pub(super) struct Lexicon {
    /// The node that each word leads to from the root. Nodes are numbered from 1.
    first_steps: Vec<u32>,
    steps: HashMap<(u32, u32), u32>,
    nodes: Vec<Node>,
    /// Each with its node's next, as in `Node::first`.
    entries: Vec<(Entry, u32)>,
}

impl Lexicon {
    pub(super) fn add(&mut self, path: &WordIds, entry: Entry) {
        let mut node = 0;
        for &word in path {
            let next = if node == 0 {
                self.first_steps.resize(self.first_steps.len().max(word as usize + 1), 0);
                &mut self.first_steps[word as usize]
            } else {
                self.nodes[node as usize - 1].continues = true;
                self.steps.entry((node, word)).or_default()
            };
            if *next == 0 {
                self.nodes.push(Node::default());
                *next = self.nodes.len() as u32;
            }
            node = *next;
        }
        let (mut last, mut next) = (None, self.nodes[node as usize - 1].first);
        while let Some(place) = (next as usize).checked_sub(1) {
            if self.entries[place].0.meaning == entry.meaning {
                return;
            }
            (last, next) = (Some(place), self.entries[place].1);
        }
        self.entries.push((entry, 0));
        let added = self.entries.len() as u32;
        match last {
            Some(place) => self.entries[place].1 = added,
            None => self.nodes[node as usize - 1].first = added,
        }
    }

    /// The nodes of the phrases that begin with a word.
    pub(super) fn starts(&self, word: &WordIds) -> impl Iterator<Item = u32> {
        word.iter().filter_map(|id| self.first_steps.get(*id as usize).copied()).filter(|node| *node != 0)
    }

    /// The nodes that a word leads to from a node.
    pub(super) fn following(&self, node: u32, word: &WordIds) -> impl Iterator<Item = u32> {
        let word = if self.nodes[node as usize - 1].continues { &word[..] } else { &[] };
        word.iter().filter_map(move |id| self.steps.get(&(node, *id)).copied())
    }

    pub(super) fn entries(&self, node: u32) -> impl Iterator<Item = Entry> {
        let at = |number: u32| self.entries.get((number as usize).wrapping_sub(1));
        std::iter::successors(at(self.nodes[node as usize - 1].first), move |(_, next)| at(*next)).map(|(own, _)| *own)
    }
}
