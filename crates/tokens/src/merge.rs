//! Byte-pair encoding. A piece starts as one token for each byte. Then, again and again, the two neighbours that
//! together spell the token of lowest rank are merged, leftmost first, until no two spell a token.

use crate::vocabulary;

/// Ranks after every token, for neighbours that spell none.
const NO_MERGE: u32 = u32::MAX;

pub fn count_tokens(piece: &[u8]) -> usize {
    if piece.len() == 1 || vocabulary::rank(piece).is_some() {
        return 1;
    }
    let mut tokens = Tokens::single_bytes(piece);
    let mut count = piece.len();
    while let Some(start) = tokens.merge_ranks.leftmost_lowest() {
        tokens.merge_with_next(start);
        count -= 1;
    }
    count
}

/// A linked list of a piece's tokens, each known by the offset of its first byte.
struct Tokens<'a> {
    piece: &'a [u8],
    neighbours: Vec<Neighbours>,
    /// For each token, the rank of what it would spell together with the next.
    merge_ranks: Tournament,
}

#[derive(Clone, Copy)]
struct Neighbours {
    /// Meaningless for the first token.
    previous: usize,
    /// The piece's length, for the last token.
    next: usize,
}

impl<'a> Tokens<'a> {
    fn single_bytes(piece: &'a [u8]) -> Self {
        let neighbours = (0..piece.len()).map(|at| Neighbours { previous: at.saturating_sub(1), next: at + 1 });
        let ranks = piece.windows(2).map(|pair| vocabulary::rank(pair).unwrap_or(NO_MERGE));
        Self { piece, neighbours: neighbours.collect(), merge_ranks: Tournament::new(piece.len(), ranks) }
    }

    fn merge_with_next(&mut self, start: usize) {
        let absorbed = self.neighbours[start].next;
        let end = self.neighbours[absorbed].next;
        self.neighbours[start].next = end;
        if let Some(following) = self.neighbours.get_mut(end) {
            following.previous = start;
        }
        self.merge_ranks.set(absorbed, NO_MERGE);
        self.update_merge_rank(start);
        if start > 0 {
            self.update_merge_rank(self.neighbours[start].previous);
        }
    }

    fn update_merge_rank(&mut self, start: usize) {
        let next_token = self.neighbours.get(self.neighbours[start].next);
        let rank = next_token.and_then(|token| vocabulary::rank(&self.piece[start..token.next]));
        self.merge_ranks.set(start, rank.unwrap_or(NO_MERGE));
    }
}

/// Finds the lowest of a row of ranks in logarithmic time, so that a very long piece is not slow.
///
/// It is a binary tree in an array. The root is node 1, node `n` holds the lower of nodes `2n` and `2n + 1`, and the
/// second half of the array is the row itself.
struct Tournament {
    nodes: Vec<u32>,
    first_leaf: usize,
}

impl Tournament {
    fn new(length: usize, ranks: impl Iterator<Item = u32>) -> Self {
        let first_leaf = length.next_power_of_two();
        let mut nodes = vec![NO_MERGE; 2 * first_leaf];
        for (leaf, rank) in nodes[first_leaf..].iter_mut().zip(ranks) {
            *leaf = rank;
        }
        for node in (1..first_leaf).rev() {
            nodes[node] = nodes[2 * node].min(nodes[2 * node + 1]);
        }
        Self { nodes, first_leaf }
    }

    fn set(&mut self, position: usize, rank: u32) {
        let mut node = self.first_leaf + position;
        let mut lowest = rank;
        while node > 0 && self.nodes[node] != lowest {
            self.nodes[node] = lowest;
            let sibling = node ^ 1;
            lowest = lowest.min(self.nodes[sibling]);
            node /= 2;
        }
    }

    fn leftmost_lowest(&self) -> Option<usize> {
        let lowest = self.nodes[1];
        if lowest == NO_MERGE {
            return None;
        }
        let mut node = 1;
        while node < self.first_leaf {
            node = 2 * node + usize::from(self.nodes[2 * node] != lowest);
        }
        Some(node - self.first_leaf)
    }
}
