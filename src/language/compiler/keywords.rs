//! Derives the gate: for each rule, a few words of which every match must hold one.

use super::index::ChoiceIndex;
use super::tables::{Node, Tables};

/// Lists may use lists this deep. A list that uses itself goes deeper.
const DEEPEST: usize = 12;
/// The lists of frequent words, each with its cost: one such word opens the gate as often as this many rare ones.
const FREQUENT: [(&str, usize); 2] = [("common", 150), ("fairly_common", 15)];

pub struct KeywordFinder<'a> {
    tables: &'a Tables,
    frequent: [(&'a [u32], usize); 2],
    /// For each list already visited: its keywords, and how deep its own lists go.
    lists: Vec<Option<GateAndDepth>>,
}

type GateAndDepth = (Option<Vec<u32>>, usize);

/// The list uses itself, or nests too deep.
#[derive(Debug, PartialEq)]
pub struct TooDeep;

impl<'a> KeywordFinder<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        let words = |name| match tables.list(name).map(|at| tables.nodes[tables.lists[at].node]) {
            Some(Node::Words(range)) => tables.ids(range),
            _ => &[],
        };
        let frequent = FREQUENT.map(|(name, cost)| (words(name), cost));
        Self { tables, frequent, lists: vec![None; tables.lists.len()] }
    }

    /// Sorted keys, or `None` if the node can match without any particular word.
    pub fn keywords(&mut self, node: u32) -> Result<Option<Vec<u32>>, TooDeep> {
        Ok(self.visit(node, 0)?.0)
    }

    fn visit(&mut self, node: u32, depth: usize) -> Result<GateAndDepth, TooDeep> {
        let tables = self.tables;
        Ok(match tables.nodes[node] {
            Node::Words(range) => (Some(tables.ids(range).to_vec()), 0),
            Node::Seq(range) | Node::Alt(range) => {
                let parts: Vec<_> =
                    tables.ids(range).iter().map(|&n| self.visit(n, depth)).collect::<Result<_, _>>()?;
                let height = parts.iter().map(|part| part.1).max().unwrap_or(0);
                let parts = parts.into_iter().map(|part| part.0);
                let keys = if matches!(tables.nodes[node], Node::Seq(_)) {
                    parts.flatten().min_by_key(|keys| self.cost(keys))
                } else {
                    parts.collect::<Option<Vec<_>>>().map(|all| {
                        let mut keys = all.concat();
                        keys.sort_unstable();
                        keys.dedup();
                        keys
                    })
                };
                (keys, height)
            }
            Node::Indexed(range) => self.visit(ChoiceIndex::at(tables, range).plain, depth)?,
            Node::Capture(_, inner) | Node::Peek(inner) => self.visit(inner, depth)?,
            Node::Opt(inner) | Node::Star(inner) | Node::Not(inner) => (None, self.visit(inner, depth)?.1),
            Node::List(at) => {
                let found = match self.lists[at as usize].clone() {
                    Some(found) => found,
                    None if depth >= DEEPEST => return Err(TooDeep),
                    None => self.visit(tables.lists[at as usize].node, depth + 1)?,
                };
                if depth + found.1 >= DEEPEST {
                    return Err(TooDeep);
                }
                self.lists[at as usize] = Some(found.clone());
                (found.0, found.1 + 1)
            }
            Node::Class(_) | Node::Ending(_) | Node::Any | Node::Gap | Node::Begin | Node::End => (None, 0),
        })
    }

    fn cost(&self, keys: &[u32]) -> usize {
        let tier = |key| self.frequent.iter().find(|(words, _)| words.binary_search(key).is_ok());
        keys.iter().map(|key| tier(key).map_or(1, |(_, cost)| *cost)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::super::{template::parse, token::key};
    use super::*;

    #[test]
    fn the_rarest_required_step_is_the_gate() {
        let mut tables = Tables::default();
        let gated = parse("[big] (go | run) until {promise}", &mut tables).unwrap();
        let open = parse("until | @number", &mut tables).unwrap();
        let mut finder = KeywordFinder::new(&tables);
        assert_eq!(finder.keywords(gated), Ok(Some(vec![key("until")])));
        assert_eq!(finder.keywords(open), Ok(None));
    }
}
