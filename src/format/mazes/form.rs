//! Which form a text of mazes has, and the reader of each.

use fewest_core::Result;

use super::MazeReader;
use super::array::Rows;
use super::assemble::Assembler;
use super::field::FieldReader;
use super::flat::Unsized;
use super::lines::Lines;
use super::listing::{self, Listing};
use super::markdown::Markdown;
use super::record::MazeRecord;
use super::rooms::{self, RoomList};
use super::symbols::Role;
use crate::format::array::Array;
use crate::format::keyed::Keyed;
use crate::format::reader::{Header, Item, Items, LONG_LINE};
use crate::format::table::unquoted;
use crate::format::text::{is_markdown, plain};
use crate::settings::Rooms;

pub(super) enum Form {
    Lines(Lines),
    Keyed(Box<FieldReader>, Keyed),
    /// A flat maze a line.
    Flat(Box<FieldReader>),
    Listing(Box<Listing>),
    Markdown(Box<FieldReader>, Markdown),
    Rooms(Box<RoomList>),
    Array(Box<Rows>),
    /// With its format's name.
    Picture(&'static str),
}

impl Form {
    pub fn is_at_rest(&self) -> bool {
        match self {
            Self::Lines(lines) => lines.layouts.settled().is_some_and(Assembler::is_at_rest),
            Self::Keyed(_, keyed) => keyed.is_at_rest(),
            Self::Flat(_) => true,
            Self::Array(rows) => matches!(rows.state, Ok(None)),
            _ => false,
        }
    }

    pub fn fork(&self) -> Option<Self> {
        match self {
            Self::Lines(lines) => lines.fork().map(Self::Lines),
            Self::Keyed(reader, keyed) => Some(Self::Keyed(reader.fork(), keyed.fork()?)),
            Self::Flat(reader) => Some(Self::Flat(reader.fork())),
            Self::Array(rows) => Some(Self::Array(Rows::new(rows.array.clone(), rows.size, u64::MAX))),
            _ => None,
        }
    }
}

impl MazeReader {
    pub(super) fn text_line(
        &mut self,
        text: &[u8],
        ending: &[u8],
        number: u64,
        out: &mut Items<MazeRecord>,
    ) -> Result<()> {
        let has_brackets = self.settings.alphabet.role(b'[') == Role::Open;
        if self.settings.keys.record.is_some() || self.document.is_some() || !has_brackets {
            return self.whole_line(text, ending, number, out);
        }
        let mut lines = self.unwrapper.join(text, number).into_iter().flatten();
        lines.try_for_each(|(text, number)| self.whole_line(&text, ending, number, out))
    }

    fn whole_line(&mut self, text: &[u8], ending: &[u8], number: u64, out: &mut Items<MazeRecord>) -> Result<()> {
        if !self.has_begun && !text.trim_ascii().is_empty() && self.choose_form(text, number, out)? {
            return Ok(());
        }
        self.read_line(text, ending, number, out)
    }

    /// Sees the lines with text down to the first maze. Returns whether this one is used up.
    fn choose_form(&mut self, text: &[u8], number: u64, out: &mut Items<MazeRecord>) -> Result<bool> {
        let settings = self.settings.clone();
        let flags = &settings.flags;
        let reader = |unsized_is: Unsized| FieldReader::new(settings.clone(), unsized_is);
        let Form::Lines(lines) = &mut self.form else { return Ok(false) };
        self.has_begun = !lines.layouts.is_empty();
        if self.has_begun {
            return Ok(false);
        }
        let bracket = self.lone_bracket.take();
        let has_brackets = settings.alphabet.role(b'[') == Role::Open;
        let is_list = has_brackets
            && if bracket.is_some() {
                listing::goes_on(text, flags.numbers)
            } else {
                listing::opens(text, flags.numbers)
            };
        let is_table_of_cells =
            is_markdown(text) && settings.alphabet.role(b'|') == Role::Unknown && lines.may_end_titles();
        let headed_rooms = RoomList::under(text);
        let is_used = headed_rooms.is_some();

        let form = if let Some(keyed) = Keyed::open(&settings.keys, text, self.document.is_some(), LONG_LINE)? {
            Some(Form::Keyed(reader(if keyed.is_json() { Unsized::Row } else { Unsized::Square }), keyed))
        } else if flags.rooms == Some(Rooms::Hex) {
            Some(Form::Rooms(RoomList::hex()))
        } else if flags.rooms == Some(Rooms::Num) || (self.rooms == Some(Rooms::Num) && rooms::is_room(text)) {
            Some(Form::Rooms(RoomList::micromouse()))
        } else if let Some(rooms) = headed_rooms {
            Some(Form::Rooms(rooms))
        } else if is_table_of_cells {
            Some(Form::Markdown(reader(Unsized::Row), Markdown::default()))
        } else if flags.header == Some(Header::Names) && !lines.preamble.has_names {
            None
        } else if bracket.is_none() && has_brackets && text.trim_ascii() == b"[" {
            self.lone_bracket = Some(number);
            return Ok(true);
        } else if is_list || (flags.size.is_some() && bracket.is_some()) {
            Some(Form::Listing(Listing::new(settings.clone())))
        } else {
            flags.size.map(|_| Form::Flat(reader(Unsized::Square)))
        };
        if let Some(form) = form {
            out.extend(lines.preamble.note());
            self.form = form;
            self.has_begun = true;
        }
        if let Some(line) = bracket {
            self.read_line(b"[", b"\n", line, out)?;
        }
        Ok(is_used && self.is_one_record())
    }

    fn read_line(&mut self, text: &[u8], ending: &[u8], number: u64, out: &mut Items<MazeRecord>) -> Result<()> {
        match &mut self.form {
            Form::Lines(lines) => lines.line(text, number, out),
            Form::Keyed(reader, keyed) => {
                keyed.line((text, ending), number, self.document.as_deref(), &mut **reader, out)
            }
            Form::Flat(reader) if !text.is_empty() => {
                out.push(Item::of(number, Keyed::make_room(text).and_then(|()| reader.field(&unquoted(text)))));
            }
            Form::Listing(listing) => listing.line(plain(text, &mut Vec::new()), number, out),
            Form::Markdown(reader, table) => table.line(plain(text, &mut Vec::new()), number, reader, out)?,
            Form::Rooms(rooms) => rooms.line(plain(text, &mut Vec::new()), number, out),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn end_form(&mut self, out: &mut Items<MazeRecord>) {
        let held = self.unwrapper.end().map(|(text, line)| (line, self.whole_line(&text, b"", line, out)));
        let bracket = self.lone_bracket.take().map(|line| (line, self.read_line(b"[", b"", line, out)));
        out.extend(held.into_iter().chain(bracket).filter_map(|(line, read)| Some(Item::fatal(line, read.err()?))));
        match &mut self.form {
            Form::Lines(lines) => lines.end(out),
            Form::Keyed(reader, keyed) => keyed.end(&mut **reader, out),
            Form::Listing(listing) => listing.end(out),
            Form::Markdown(reader, table) => table.end(reader, out),
            Form::Rooms(rooms) => rooms.end(&self.settings, out),
            Form::Array(rows) if rows.done < rows.count => {
                out.push(Item::fatal(rows.done + 1, Array::cut_short(rows.done, rows.count)))
            }
            Form::Flat(_) | Form::Array(_) | Form::Picture(_) => {}
        }
    }
}
