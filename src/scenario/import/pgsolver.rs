//! PGSolver's syntax: `parity HIGHEST;`, then `ID PRIORITY OWNER SUCCESSOR,... "LABEL";` for each
//! vertex. The file is read in pieces, so that its text is never in memory whole.

use std::cell::Cell;
use std::io::{BufRead, BufReader, Read};

use rustc_hash::FxHashMap;

use super::edge_list::{formats, names};
use super::position_names::PositionNames;
use crate::control::Control;
use crate::engines::graph::arena::{Arena, MAX_MOVES, MAX_POSITIONS};
use crate::engines::graph::stretches::STRETCH;
use crate::error::{Error, Place, Result};
use crate::scenario::source::{Inputs, MAX_TEXT_BYTES, unreadable};

const MAX_BYTES: u64 = 16 << 30;
const PIECE_BYTES: u64 = 1 << 18;

#[derive(Default)]
pub struct Parity {
    pub arena: Arena,
    pub names: PositionNames,
    pub priorities: Vec<u32>,
    pub start: Option<usize>,
    pub highest: Option<u32>,
}

enum Stop {
    /// The statement goes on in the next piece.
    Incomplete,
    /// A label is not in UTF-8.
    NeedsDecoding,
    Fault(usize, Error),
}

/// The value and the length of a number of one to seven digits, which is below every limit. The digits
/// are worked on side by side, as the bytes of one word.
#[inline(always)]
fn short_number(bytes: &[u8]) -> Option<(u32, usize)> {
    const EACH: u64 = u64::MAX / 0xff;
    let digits = u64::from_le_bytes(*bytes.first_chunk()?) ^ (EACH * u64::from(b'0'));
    // A byte's top bit is now set, or is set by the addition, unless it was a digit.
    let others = (digits | digits.wrapping_add(EACH * (0x80 - 10))) & (EACH * 0x80);
    let length = Some(others.trailing_zeros() / 8).filter(|length| (1..8).contains(length))?;
    let ones = digits << (64 - 8 * length);
    let hundreds = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let myriads = (hundreds * 100 + (hundreds >> 16)) & 0x0000_ffff_0000_ffff;
    Some(((myriads as u32) * 10_000 + (myriads >> 32) as u32, length as usize))
}

struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> Result<u8, Stop> {
        loop {
            match self.bytes.get(self.at) {
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.at += 1,
                Some(&byte) => return Ok(byte),
                None => return Err(Stop::Incomplete),
            }
        }
    }

    #[cold]
    fn expected(&self, what: &str) -> Stop {
        let help = "each vertex reads: id priority owner successor,successor \"label\"; (if the file is an edge list, add `player0` or `player1` to the scenario)";
        Stop::Fault(self.at, Error::input(format!("expected {what} here")).help(help))
    }

    #[inline(always)]
    fn number(&mut self, what: &str, limit: usize) -> Result<u32, Stop> {
        if !self.peek()?.is_ascii_digit() {
            return Err(self.expected(what));
        }
        if let Some((value, length)) = short_number(&self.bytes[self.at..]) {
            self.at += length;
            return Ok(value);
        }
        let (start, mut value) = (self.at, 0u64);
        loop {
            match self.bytes.get(self.at) {
                Some(digit @ b'0'..=b'9') => value = value * 10 + u64::from(digit - b'0'),
                Some(_) => return Ok(value as u32),
                None => return Err(Stop::Incomplete),
            }
            self.at += 1;
            if value > limit as u64 {
                return Err(Stop::Fault(start, Error::limit(format!("this number, {what},"), limit)));
            }
        }
    }

    fn until(&mut self, ends: impl Fn(u8) -> bool) -> Result<&'a [u8], Stop> {
        let rest = &self.bytes[self.at..];
        let length = rest.iter().position(|&byte| ends(byte)).ok_or(Stop::Incomplete)?;
        self.at += length;
        Ok(&rest[..length])
    }

    #[inline(always)]
    fn end(&mut self) -> Result<(), Stop> {
        if self.peek()? != b';' {
            return Err(self.expected("`;`"));
        }
        self.at += 1;
        Ok(())
    }
}

impl Parity {
    fn directive(&mut self, cursor: &mut Cursor) -> Result<(), Stop> {
        let start = cursor.at;
        match cursor.until(|byte| !byte.is_ascii_alphabetic())? {
            b"parity" => self.highest = Some(cursor.number("the highest id", MAX_POSITIONS)?),
            b"start" => self.start = Some(cursor.number("an id", MAX_POSITIONS)? as usize),
            _ => return Err(Cursor { at: start, ..*cursor }.expected("an id")),
        }
        cursor.end()
    }

    /// Reads one statement, and changes nothing that matters unless it is whole.
    #[inline(always)]
    fn statement(&mut self, cursor: &mut Cursor) -> Result<(), Stop> {
        if !cursor.peek()?.is_ascii_digit() {
            return self.directive(cursor);
        }
        let (start, moves) = (cursor.at, &mut self.arena.moves);
        moves.items.truncate(moves.starts[moves.len()] as usize);
        let id = cursor.number("an id", MAX_POSITIONS)?;
        let priority = cursor.number("a priority", u32::MAX as usize)?;
        let owner = cursor.number("the owner", u32::MAX as usize)?;
        if owner > 1 {
            return Err(Cursor { at: cursor.at - 1, ..*cursor }.expected("the owner 0 or 1"));
        }
        if cursor.peek()?.is_ascii_digit() {
            moves.items.push(cursor.number("a successor", MAX_POSITIONS)?);
            while cursor.peek()? == b',' {
                cursor.at += 1;
                moves.items.push(cursor.number("a successor", MAX_POSITIONS)?);
            }
        }
        let mut label: &[u8] = &[];
        if cursor.peek()? == b'"' {
            cursor.at += 1;
            label = cursor.until(|byte| byte == b'"')?;
            cursor.at += 1;
        }
        cursor.end()?;
        if let Some(highest) = self.highest.filter(|&highest| id > highest) {
            let error = Error::input(format!(
                "the id {id} is above {highest}, which the header gives as the highest"
            ));
            return Err(Stop::Fault(start, error.help("correct the header, or remove it")));
        }
        if moves.items.len() > MAX_MOVES {
            return Err(Stop::Fault(start, Error::limit("the number of moves", MAX_MOVES)));
        }
        moves.close();
        self.arena.owners.push(owner as u8);
        self.priorities.push(priority);
        if label.is_empty() {
            self.names.push(id, "");
        } else {
            self.names
                .push(id, &names::composed(std::str::from_utf8(label).map_err(|_| Stop::NeedsDecoding)?));
        }
        Ok(())
    }
}

struct File<'a> {
    inputs: &'a Inputs,
    name: &'a str,
    control: &'a Control,
    needs_decoding: Cell<bool>,
}

impl File<'_> {
    fn open(&self) -> Result<Box<dyn BufRead + '_>> {
        let mut reader = BufReader::new(self.inputs.open(self.name, MAX_BYTES)?);
        // Only a file that starts as this syntax does in ASCII is read in pieces; any other needs decoding first.
        let start = reader.fill_buf().map_err(|cause| unreadable(self.name, &cause))?.trim_ascii_start();
        let is_ascii = start.starts_with(b"parity")
            || start.starts_with(b"start")
            || matches!(start, [b'0'..=b'9', 1..=127, ..]);
        if is_ascii && !self.needs_decoding.get() {
            return Ok(Box::new(reader));
        }
        let source = self.inputs.source(self.name, 8 * MAX_TEXT_BYTES)?;
        formats::refuse_all_but(&source, &["PGSolver"])?;
        Ok(Box::new(std::io::Cursor::new(source.text.clone())))
    }

    /// Reads the file again to find the line at `offset`.
    fn locate(&self, error: Error, mut offset: usize) -> Error {
        let Ok(mut reader) = self.open() else { return error };
        let (mut line, mut number) = (Vec::new(), 1);
        while reader
            .by_ref()
            .take(MAX_TEXT_BYTES)
            .read_until(b'\n', &mut line)
            .is_ok_and(|length| length > 0 && length <= offset)
        {
            (offset, number) = (offset - line.len(), number + 1);
            line.clear();
            if let Err(cancelled) = self.control.check() {
                return cancelled;
            }
        }
        error.at(|| {
            Place::new(
                &self.inputs.shown(self.name),
                &String::from_utf8_lossy(&line),
                number,
                offset..offset + 1,
            )
        })
    }

    /// Parses up to `most` vertices, and gives the offset of the last statement.
    fn parse(&self, most: usize) -> Result<(Parity, usize)> {
        let (mut reader, mut game) = (self.open()?, Parity::default());
        let (mut piece, mut offset, mut last) = (Vec::new(), 0, 0);
        let task = self.control.task("reading the arena, in bytes", 0);
        loop {
            let wanted = PIECE_BYTES.max(piece.len() as u64);
            let added = reader
                .by_ref()
                .take(wanted)
                .read_to_end(&mut piece)
                .map_err(|cause| unreadable(self.name, &cause))?;
            task.advance(added as u64)?;
            let mut cursor = Cursor { bytes: &piece, at: 0 };
            let done = loop {
                let is_blank = cursor.peek().is_err();
                let start = cursor.at;
                match game.statement(&mut cursor) {
                    Ok(()) if game.arena.len() > most => return Ok((game, offset + start)),
                    Ok(()) => last = offset + start,
                    Err(Stop::NeedsDecoding) => {
                        self.needs_decoding.set(true);
                        return self.parse(most);
                    }
                    Err(Stop::Fault(at, error)) => return Err(self.locate(error, offset + at)),
                    Err(Stop::Incomplete) if added == 0 && is_blank => return Ok((game, last)),
                    Err(Stop::Incomplete) if added == 0 || piece.len() as u64 > 4 * MAX_TEXT_BYTES => {
                        let error = Error::input("this statement has no closing `;`")
                            .help("the file may be truncated");
                        return Err(self.locate(error, offset + start));
                    }
                    Err(Stop::Incomplete) => break start,
                }
            };
            piece.drain(..done);
            offset += done;
        }
    }

    fn at_vertex(&self, vertex: usize, message: String, help: &str) -> Error {
        self.parse(vertex)
            .map_or_else(|error| error, |(_, offset)| self.locate(Error::input(message).help(help), offset))
    }
}

pub fn read(inputs: &Inputs, name: &str, control: &Control) -> Result<Parity> {
    let file = File { inputs, name, control, needs_decoding: Cell::new(false) };
    let (mut game, last) = file.parse(usize::MAX)?;
    let count = game.arena.len();
    // Where each id is its vertex's place in the file, as it nearly always is, there is nothing to look up.
    let mut places = FxHashMap::with_capacity_and_hasher(game.names.numbers.len(), Default::default());
    for (vertex, &id) in game.names.numbers.iter().enumerate() {
        control.check()?;
        if places.insert(id, vertex as u32).is_some() {
            return Err(file.at_vertex(
                vertex,
                format!("vertex {id} is defined twice"),
                "give each vertex one line and one owner",
            ));
        }
    }
    let place = |id: u32| {
        if places.is_empty() {
            Some(id).filter(|&id| (id as usize) < count)
        } else {
            places.get(&id).copied()
        }
    };
    let moves = &mut game.arena.moves;
    let task = control.task("checking the moves", moves.items.len() as u64);
    let is_plain =
        places.is_empty() && (moves.items.iter().fold(0, |most, &to| to.max(most)) as usize) < count;
    for (index, to) in moves.items.iter_mut().enumerate().take_while(|_| !is_plain) {
        if (index + 1).is_multiple_of(STRETCH) {
            task.advance(STRETCH as u64)?;
        }
        *to = place(*to).ok_or_else(|| {
            let vertex = moves.starts.partition_point(|&start| start as usize <= index) - 1;
            file.at_vertex(
                vertex,
                format!("the successor {to} is not defined"),
                "add its line; the file may be truncated",
            )
        })?;
    }
    // Some programs write the number of vertices in the header, which is one more.
    let beyond = places.keys().max().map_or(count, |&id| id as usize + 1);
    if count == 0 || game.highest.is_some_and(|highest| highest as usize > beyond) {
        let error =
            Error::input(format!("the file ends after {count} vertices, short of what it should hold"));
        return Err(file.locate(error.help("it may be truncated; if not, correct its `parity` header"), last));
    }
    let undefined = |id: usize| {
        file.locate(
            Error::input(format!("the start {id} is not defined")).help("name one of the vertices"),
            0,
        )
    };
    game.start =
        game.start.map(|id| place(id as u32).map(|v| v as usize).ok_or_else(|| undefined(id))).transpose()?;
    game.names = game.names.made_distinct(control)?;
    Ok(game)
}

#[cfg(test)]
mod tests {
    use super::short_number;

    #[test]
    fn a_short_number_ends_at_any_byte_that_is_not_a_digit() {
        for end in (0..=u8::MAX).filter(|byte| !byte.is_ascii_digit()) {
            for digits in ["0", "9", "10", "007", "4096", "90210", "123456", "9999999"] {
                let bytes = [digits.as_bytes(), &[end], b"12345678"].concat();
                assert_eq!(short_number(&bytes), Some((digits.parse().unwrap(), digits.len())));
            }
        }
        assert_eq!(short_number(b"12345678;"), None);
    }
}
