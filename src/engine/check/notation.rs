//! Reading a list of moves as people and programs write one.

use crate::engine::board::{Candidate, Cell, Digit};

/// The placements in a text: `r1c2=3 r4c5=6`, with any words between them, or a list of
/// `[row, col, digit]` or of objects with those keys. Gives none if there is no list, or if a number
/// in a move is not from 1 to 9: to skip that move would misjudge the rest.
pub fn read_moves(text: &str) -> Option<Vec<Candidate>> {
    let named = named_moves(text)?;
    if !named.is_empty() {
        return Some(named);
    }
    if text.contains('{') { objects(text) } else { triples(text) }
}

fn placement([row, column, digit]: [u8; 3]) -> Option<Candidate> {
    Some(Candidate::new(Cell::new(row, column)?, Digit::new(digit)?))
}

fn named_moves(text: &str) -> Option<Vec<Candidate>> {
    let bytes = text.as_bytes();
    let starts = (0..bytes.len()).filter(|&at| bytes[at].eq_ignore_ascii_case(&b'r'));
    starts.filter_map(|at| named_move(&bytes[at + 1..])).map(placement).collect()
}

/// The numbers of `1c2=3`, which follows an `r`. A removal, such as `r1c2<>3` or `r1c2!=3`, is no move.
fn named_move(mut rest: &[u8]) -> Option<[u8; 3]> {
    let row = number(&mut rest)?;
    rest = rest.strip_prefix(b"c").or_else(|| rest.strip_prefix(b"C"))?;
    let column = number(&mut rest)?;
    // Markdown may set the cell or the digit off.
    let is_filler = |byte: &&u8| matches!(byte, b' ' | b'*' | b'`');
    let past_filler = |rest: &[u8]| rest.iter().take_while(is_filler).count();
    rest = rest[past_filler(rest)..].strip_prefix(b"=")?;
    rest = &rest[past_filler(rest)..];
    Some([row, column, number(&mut rest)?])
}

/// Takes the number that `rest` starts with. Any above 255 is read as that.
fn number(rest: &mut &[u8]) -> Option<u8> {
    let length = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let digits = rest.split_off(..length).filter(|digits| !digits.is_empty())?;
    Some(
        digits
            .iter()
            .fold(0, |number: u8, byte| number.saturating_mul(10).saturating_add(byte - b'0')),
    )
}

fn objects(text: &str) -> Option<Vec<Candidate>> {
    #[derive(serde::Deserialize)]
    struct Object {
        row: u8,
        #[serde(alias = "column")]
        col: u8,
        #[serde(alias = "value")]
        digit: u8,
    }
    let objects: Vec<Object> = serde_json::from_str(text).ok()?;
    objects.into_iter().map(|Object { row, col, digit }| placement([row, col, digit])).collect()
}

/// Threes of numbers, each closed by a bracket, a semicolon or the end of its line.
fn triples(text: &str) -> Option<Vec<Candidate>> {
    let mut moves = Vec::new();
    for group in text.split([']', ')', ';', '\n']) {
        let words = group.split(['[', '(', ',', ' ', '\t', '\r', '"', '\'']);
        let mut numbers = words.filter(|word| !word.is_empty()).map(|word| word.parse().ok());
        match [(); 4].map(|()| numbers.next()) {
            [None, ..] => {}
            [Some(row), Some(column), Some(digit), None] => {
                moves.push(placement([row?, column?, digit?])?);
            }
            _ => return None,
        }
    }
    (!moves.is_empty() || text.contains('[')).then_some(moves)
}
