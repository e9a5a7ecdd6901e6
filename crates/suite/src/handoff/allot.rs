//! Shares a budget among the pieces of a hand-off. Pure.

use wb_core::SourceRef;
use wb_packet::{Entry, count_up_to, tokens};
use wb_source::secrets;

/// Why a piece is offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The opening request, or the latest.
    KeyRequest,
    Digest,
    ClosingReply,
    Request,
    /// The reply that a short request, such as "yes", answers.
    Question,
    /// A summary of earlier work that the session was given.
    Background,
    Plan,
    RecentReply,
    RecentCall,
    EarlierReply,
    ToolOutput,
    Diff,
    /// The present text of a file that has changed since the session saw it.
    ChangedText,
    FileName,
}

const WHOLE: usize = usize::MAX;

/// The rounds in which tokens are given out: to whom, the most for each piece, and the most in all, in hundredths of
/// the room. What comes late here is what a tight budget loses first.
const ROUNDS: &[(Purpose, usize, usize)] = &[
    (Purpose::KeyRequest, WHOLE, 45),
    (Purpose::Digest, WHOLE, 30),
    (Purpose::Request, 120, 20),
    (Purpose::FileName, WHOLE, 6),
    (Purpose::ClosingReply, WHOLE, 12),
    (Purpose::ChangedText, WHOLE, 12),
    (Purpose::Diff, WHOLE, 15),
    (Purpose::KeyRequest, WHOLE, 100),
    (Purpose::Request, 120, 100),
    (Purpose::Question, 120, 8),
    (Purpose::RecentReply, 200, 8),
    (Purpose::RecentCall, 100, 6),
    (Purpose::Background, WHOLE, 15),
    (Purpose::Plan, WHOLE, 15),
    (Purpose::Request, WHOLE, 25),
    (Purpose::ClosingReply, WHOLE, 100),
    (Purpose::Digest, WHOLE, 100),
    (Purpose::FileName, WHOLE, 10),
    (Purpose::EarlierReply, 200, 15),
    (Purpose::Question, WHOLE, 15),
    (Purpose::Diff, WHOLE, 100),
    (Purpose::Request, WHOLE, 100),
    (Purpose::ChangedText, WHOLE, 100),
    (Purpose::FileName, WHOLE, 100),
    (Purpose::Background, WHOLE, 100),
    (Purpose::Plan, WHOLE, 100),
    (Purpose::RecentReply, WHOLE, 100),
    (Purpose::RecentCall, 100, 100),
    (Purpose::ToolOutput, 400, 100),
];

/// A text is not shortened to fewer tokens than this: the note of the cut takes about ten.
const LEAST_TEXT: usize = 40;

/// What a fence, a label and the notes on an item take, at most.
const FENCE_TOKENS: usize = 12;

impl Purpose {
    /// Pieces that share a round evenly. Others are served one by one, the latest or most used first.
    fn shares_evenly(self) -> bool {
        matches!(self, Self::KeyRequest | Self::Request)
    }
}

/// Something that could go into the packet.
#[derive(Clone, Debug)]
pub struct Piece {
    purpose: Purpose,
    pub entry: Entry,
    /// The tokens of its whole text, or some number over the budget.
    text: usize,
    /// An estimate of the tokens round its text.
    frame: usize,
    /// It is the user's own words or work, and holds a credential.
    pub has_users_secret: bool,
}

impl Piece {
    /// A source under a heading of its own.
    pub fn item(purpose: Purpose, entry: Entry, text: &str, budget: usize) -> Self {
        let frame = tokens::count(&entry.title()) + tokens::count(entry.source_ref.as_str()) + FENCE_TOKENS + 6;
        Self::with_text(purpose, entry, frame, text, budget)
    }

    pub fn message(purpose: Purpose, source: SourceRef, speaker: String, text: &str, budget: usize) -> Self {
        let frame = tokens::count(&speaker) + FENCE_TOKENS - 2;
        let entry = Entry { title: Some(speaker.clone()), speaker: Some(speaker), ..Entry::of(source) };
        Self::with_text(purpose, entry, frame, text, budget)
    }

    fn with_text(purpose: Purpose, entry: Entry, frame: usize, text: &str, budget: usize) -> Self {
        let is_users = matches!(purpose, Purpose::KeyRequest | Purpose::Request | Purpose::Diff);
        let has_users_secret = is_users && !secrets::find(text).is_empty();
        Self { purpose, entry, text: count_up_to(text, budget), frame, has_users_secret }
    }

    /// A file that the packet depends on, and names if there is room.
    pub fn reference(source: SourceRef, note: Option<&str>) -> Self {
        let frame = tokens::count(source.as_str()) + tokens::count(note.unwrap_or_default()) + FENCE_TOKENS - 2;
        let entry = Entry { reference: true, title: note.map(str::to_owned), ..Entry::of(source) };
        Self { purpose: Purpose::FileName, entry, text: 0, frame, has_users_secret: false }
    }

    fn cost(&self, granted: Option<usize>) -> usize {
        granted.map_or(0, |text| self.frame + text)
    }

    /// What it would be granted if it may have `most` tokens of text and `available` more tokens in all.
    fn raised(&self, granted: Option<usize>, most: usize, available: usize) -> Option<usize> {
        let affordable = (self.cost(granted) + available).checked_sub(self.frame)?;
        let text = self.text.min(most).min(affordable);
        let is_worthwhile = text == self.text || text >= LEAST_TEXT;
        granted.max(is_worthwhile.then_some(text))
    }
}

/// The entries that fit into `room` tokens, in the order of their pieces.
pub fn entries(pieces: &[Piece], room: usize) -> Vec<Entry> {
    let granted = grant(pieces, room);
    let is_given_whole = |file: &SourceRef| {
        let mut given = pieces.iter().zip(&granted).filter(|(_, granted)| granted.is_some());
        given.any(|(piece, _)| piece.purpose == Purpose::ChangedText && piece.entry.source_ref == *file)
    };
    let mut entries = Vec::new();
    for (piece, granted) in pieces.iter().zip(&granted) {
        let entry = piece.entry.clone();
        match (piece.purpose, *granted) {
            (Purpose::FileName, _) if entry.title.is_some() && is_given_whole(&entry.source_ref) => {}
            (Purpose::FileName, granted) => entries.push(Entry { unlisted: granted.is_none(), ..entry }),
            // The packet goes stale with these, even where there is no room for their text.
            (Purpose::Digest | Purpose::Diff, None) => entries.push(Entry { unlisted: true, ..entry }),
            // The next agent is told how many requests it is not shown.
            (Purpose::Request, None) => entries.push(Entry { unlisted: true, ..entry }),
            (_, None) => {}
            (purpose, Some(tokens)) => entries.push(Entry {
                token_limit: (tokens < piece.text).then_some(tokens),
                pinned: matches!(purpose, Purpose::KeyRequest | Purpose::Digest),
                ..entry
            }),
        }
    }
    entries
}

/// For each piece, the tokens that its text may take. `None` for one that is left out.
fn grant(pieces: &[Piece], room: usize) -> Vec<Option<usize>> {
    // The key requests are in whatever the room. If even this little of them is too much, the freeze says so.
    let least = |piece: &Piece| (piece.purpose == Purpose::KeyRequest).then_some(piece.text.min(LEAST_TEXT));
    let mut granted: Vec<_> = pieces.iter().map(least).collect();
    let mut left = room.saturating_sub(pieces.iter().map(|piece| piece.cost(least(piece))).sum());
    for (purpose, most, hundredths) in ROUNDS {
        let mut waiting: Vec<usize> = (0..pieces.len()).filter(|at| pieces[*at].purpose == *purpose).collect();
        if waiting.first().is_some_and(|at| pieces[*at].entry.speaker.is_some()) {
            waiting.reverse();
        }
        let mut allowance = left.min(room / 100 * hundredths + room % 100);
        let most =
            if purpose.shares_evenly() { even_share(pieces, &granted, &waiting, allowance).min(*most) } else { *most };
        for at in waiting {
            // A result follows its call, and means nothing without it.
            if *purpose == Purpose::ToolOutput && granted[..at].last().is_none_or(Option::is_none) {
                continue;
            }
            let raised = pieces[at].raised(granted[at], most, allowance);
            let spent = pieces[at].cost(raised) - pieces[at].cost(granted[at]);
            granted[at] = raised;
            allowance -= spent;
            left -= spent;
        }
    }
    granted
}

/// The longest text that each of the `waiting` pieces can have within the allowance. What a short one does not need
/// goes to the longer ones. If not all can have the least, that is given to as many as possible.
fn even_share(pieces: &[Piece], granted: &[Option<usize>], waiting: &[usize], allowance: usize) -> usize {
    let extra_cost = |share: usize| -> usize {
        let each = waiting.iter().map(|at| (&pieces[*at], granted[*at]));
        each.map(|(piece, granted)| piece.cost(Some(piece.text.min(share))).saturating_sub(piece.cost(granted))).sum()
    };
    let longest = waiting.iter().map(|at| pieces[*at].text).max().unwrap_or(0);
    let shares: Vec<usize> = (LEAST_TEXT..=longest).collect();
    let affordable = shares.partition_point(|share| extra_cost(*share) <= allowance);
    shares[..affordable].last().copied().unwrap_or(LEAST_TEXT)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn piece(purpose: Purpose, text: usize) -> Piece {
        Piece { purpose, entry: Entry::typed(None, "x"), text, frame: 10, has_users_secret: false }
    }

    #[test]
    fn tool_output_goes_first_and_the_key_requests_last() {
        let purposes = [Purpose::KeyRequest, Purpose::Request, Purpose::ToolOutput, Purpose::KeyRequest];
        let pieces = purposes.map(|purpose| piece(purpose, 100));
        assert_eq!(grant(&pieces, 440), [Some(100); 4]);
        assert_eq!(grant(&pieces, 340), [Some(100), Some(100), None, Some(100)]);
        assert_eq!(grant(&pieces, 120), [Some(50), None, None, Some(50)]);
    }

    #[test]
    fn no_room_is_ever_exceeded() {
        let pieces: Vec<_> =
            ROUNDS.iter().zip(1..).map(|((purpose, ..), nth)| piece(*purpose, nth * nth * 7)).collect();
        for room in (100..60_000).step_by(97) {
            let spent: usize =
                pieces.iter().zip(grant(&pieces, room)).map(|(piece, granted)| piece.cost(granted)).sum();
            assert!(spent <= room, "{spent} of {room}");
        }
    }
}
