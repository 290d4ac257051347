//! The one position that `explain` and `hint` are given.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::PathBuf;

use crate::adapters::input::{Fault, Item, Position, ReadOptions, decoded, read_position};
use crate::engine::board::{Board, Cells, Grid, Solutions, solutions};
use crate::engine::explain::Symbols;
use crate::error::{Error, Result};
use crate::spelling::field;
use crate::{Context, jobs};

/// Far more than the largest drawn grid of pencil marks.
const MOST_BYTES: u64 = 1 << 20;

/// The position in `text`, or on standard input if that is `-`. `what` names it in a fault.
pub fn from_text(text: &str, what: &str, context: &Context) -> Result<Position> {
    let faulty = |place: &str, fault: Fault| Error::Input(format!("{place}: {}", fault.message));
    if text != "-" {
        return read_position(text).map_err(|fault| faulty(what, fault));
    }
    let read = || {
        let mut bytes = Vec::new();
        io::stdin().take(MOST_BYTES).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = context.wait_for(read)?.map_err(|cause| Error::io("standard input", cause))?;
    if bytes.len() as u64 == MOST_BYTES {
        return Err(Error::Input("standard input: too long for one puzzle".into()));
    }
    read_position(&decoded(&bytes)).map_err(|fault| faulty("standard input", fault))
}

/// The one position in some files, and where it stands.
pub(super) fn from_files(
    paths: &[PathBuf],
    options: &ReadOptions,
    context: &Context,
) -> Result<(Position, String)> {
    let (sources, options) = (jobs::input_sources(paths, None, context)?, options.clone());
    let found = context.wait_for(move || {
        let mut found = Vec::new();
        let _ = sources.iter().try_for_each(|source| {
            source.read(&options, &mut |item: Item| {
                found.push((item.content, item.place.label(source.name())));
                if found.len() > 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })
        });
        found
    })?;
    match &found[..] {
        [(Ok(entry), place)] => Ok((Position::of(entry), place.clone())),
        [(Err(fault), place), ..] | [_, (Err(fault), place)] => {
            Err(Error::Input(format!("{place}: {}", fault.message)))
        }
        [_, (_, place)] => Err(Error::Input(format!(
            "{place}: a second puzzle, where one is needed; {} explains many",
            field("format").is("jsonl")
        ))),
        _ => Err(Error::Input("there is no puzzle to explain".into())),
    }
}

/// The symbols to speak in.
pub fn symbols(position: &Position) -> Symbols {
    Symbols::shown(position.symbols.iter().flatten().copied())
}

/// The position's digits without those that are marked as a player's.
pub fn givens(position: &Position) -> Grid {
    let mut givens = *position.board.grid();
    let entered = Cells::ALL - position.entered.blanks();
    entered.iter().for_each(|cell| givens.set(cell, None));
    givens
}

/// The board, which knows its givens if the position tells them and they have only one solution.
pub(super) fn board(position: &Position) -> Board {
    let (board, givens) = (position.board.clone(), givens(position));
    if givens == *board.grid() || solutions(&givens) == Solutions::Several {
        return board;
    }
    board.with_givens(Cells::ALL - givens.blanks())
}
