//! Files a long choice under the words that its alternatives begin with, so that matching tries only those that fit.

use super::tables::{Node, TableRange, Tables};

/// A shorter choice is as quick to try in full.
const FEWEST: usize = 4;
/// An alternative that may begin with more words than this is always tried.
const WIDEST: usize = 24;

/// The parts of a `Node::Indexed`.
pub struct ChoiceIndex<'a> {
    /// The same choice without its index.
    pub plain: u32,
    /// The alternatives that are not filed.
    pub others: &'a [u32],
    keys: &'a [u32],
    nodes: &'a [u32],
}

impl<'a> ChoiceIndex<'a> {
    pub fn at(tables: &'a Tables, range: TableRange) -> Self {
        let ids = tables.ids(range);
        let (others, filed) = ids[2..].split_at(ids[1] as usize);
        let (keys, nodes) = filed.split_at(filed.len() / 2);
        Self { plain: ids[0], others, keys, nodes }
    }

    /// The alternatives that may begin with this word.
    pub fn under(&self, key: u32) -> &'a [u32] {
        let first = self.keys.partition_point(|&filed| filed < key);
        &self.nodes[first..][..self.keys[first..].iter().take_while(|&&filed| filed == key).count()]
    }
}

/// A node that matches any of `choices`.
pub fn choice(choices: Vec<u32>, tables: &mut Tables) -> u32 {
    let (mut filed, mut others) = (Vec::new(), Vec::new());
    for &choice in &choices {
        match first_words(tables, choice).filter(|keys| keys.len() <= WIDEST) {
            Some(keys) => filed.extend(keys.into_iter().map(|key| (key, choice))),
            None => others.push(choice),
        }
    }
    let is_short = choices.len() - others.len() < FEWEST;
    let range = tables.add_ids(choices);
    let plain = tables.add(Node::Alt(range));
    if is_short {
        return plain;
    }
    filed.sort_unstable();
    filed.dedup();
    let (keys, nodes): (Vec<_>, Vec<_>) = filed.into_iter().unzip();
    let range = tables.add_ids([vec![plain, others.len() as u32], others, keys, nodes].concat());
    tables.add(Node::Indexed(range))
}

/// The words that a match can begin with. `None` if they are not known, as for a list, which an overlay may extend.
fn first_words(tables: &Tables, node: u32) -> Option<Vec<u32>> {
    match tables.nodes[node] {
        Node::Words(range) => Some(tables.ids(range).to_vec()),
        Node::Indexed(range) => first_words(tables, ChoiceIndex::at(tables, range).plain),
        Node::Capture(_, inner) => first_words(tables, inner),
        Node::Alt(range) => {
            let all = tables.ids(range).iter().map(|&choice| first_words(tables, choice));
            Some(all.collect::<Option<Vec<_>>>()?.concat())
        }
        Node::Seq(range) => {
            let mut keys = Vec::new();
            for &step in tables.ids(range) {
                match tables.nodes[step] {
                    Node::Opt(inner) | Node::Star(inner) => keys.extend(first_words(tables, inner)?),
                    Node::Not(_) | Node::Peek(_) | Node::Begin => {}
                    _ => return Some([keys, first_words(tables, step)?].concat()),
                }
            }
            None
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::super::{template::parse, token::key};
    use super::*;

    #[test]
    fn an_alternative_is_filed_under_each_word_that_can_open_it() {
        let mut tables = Tables::default();
        let root = parse("a b | a c | [d] e f | !x g h | _ i | [j] [k]", &mut tables).unwrap();
        let Node::Indexed(range) = tables.nodes[root] else { panic!("not indexed") };
        let index = ChoiceIndex::at(&tables, range);
        let filed = ["a", "d", "e", "g", "x", "b"].map(|word| index.under(key(word)).len());
        assert_eq!((filed, index.others.len()), ([2, 1, 1, 1, 0, 0], 2));
    }
}
