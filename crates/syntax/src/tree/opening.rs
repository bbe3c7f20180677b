//! Scans and parses a whole text. The work on a long text is shared among the cores.

use std::sync::Mutex;
use std::thread;

use super::segment::Segment;
use super::source::Options;
use crate::scan::{self, Piece, State};

/// A shorter text is parsed before another thread would be of much help.
const MIN_SHARED_BYTES: usize = 32 << 10;

const MAX_THREADS: usize = 8;

pub(super) fn segments(text: &str, options: Options) -> Vec<Segment> {
    // Those who always sketch have many files to share out instead.
    let is_shared = !options.sketch && text.len() >= MIN_SHARED_BYTES;
    let options = Options { sketch: options.sketch || (is_shared && options.sketch_at_opening), ..options };
    let parse =
        |(text, state, piece): (&str, State, Piece)| Segment::new(text.into(), state, piece, options, &mut None);
    if !is_shared {
        return pieces(text).map(parse).collect();
    }
    let pieces = Mutex::new(pieces(text).enumerate());
    let work = || {
        let next_piece = || pieces.lock().ok()?.next();
        std::iter::from_fn(next_piece).map(|(index, piece)| (index, parse(piece))).collect::<Vec<_>>()
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let mut parsed = thread::scope(|scope| {
        let helpers: Vec<_> =
            (1..threads).filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let mut parsed = work();
        for helper in helpers {
            parsed.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        parsed
    });
    parsed.sort_unstable_by_key(|(index, _)| *index);
    parsed.into_iter().map(|(_, segment)| segment).collect()
}

/// Each piece with its text, and the scan's state at its start.
fn pieces(mut rest: &str) -> impl Iterator<Item = (&str, State, Piece)> {
    let (mut state, mut bracket_count) = (State::default(), None);
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let state_before = state.clone();
        let piece = scan::next_piece(rest, &mut state, &mut bracket_count);
        let text;
        (text, rest) = rest.split_at(piece.length);
        Some((text, state_before, piece))
    })
}
