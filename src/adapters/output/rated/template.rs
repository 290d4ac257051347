//! The line that `rate` prints for a puzzle, such as `%g ED=%r/%p/%d`.

use std::str::FromStr;

use crate::engine::measure::Measure;

/// Text with fields in it.
#[derive(Clone, Debug)]
pub struct Template(pub(super) Vec<Part>);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Part {
    Text(String),
    Field(Field),
}

/// Something that is known of a rated puzzle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Grid,
    Er,
    Ep,
    Ed,
    Ordinal,
    Time,
    Tier,
    Effort,
    Measure(Measure),
}

const FIELDS: [(char, Field); 8] = [
    ('g', Field::Grid),
    ('r', Field::Er),
    ('p', Field::Ep),
    ('d', Field::Ed),
    ('n', Field::Ordinal),
    ('e', Field::Time),
    ('t', Field::Tier),
    ('f', Field::Effort),
];

impl Template {
    pub(super) fn has(&self, field: Field) -> bool {
        self.0.contains(&Part::Field(field))
    }

    /// Ends the line with ` name=value` for each of these fields that it lacks.
    pub(super) fn add_missing(&mut self, fields: &[(&str, Field)]) {
        for &(name, field) in fields {
            if !self.has(field) {
                self.0.extend([Part::Text(format!(" {name}=")), Part::Field(field)]);
            }
        }
    }

    fn push(&mut self, c: char) {
        match self.0.last_mut() {
            Some(Part::Text(text)) => text.push(c),
            _ => self.0.push(Part::Text(c.into())),
        }
    }
}

impl FromStr for Template {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const KNOWN: &str = "%g, %r, %p, %d, %n, %e, %t and %f";
        let mut template = Self(Vec::new());
        let mut chars = text.chars().peekable();
        while let Some(c) = chars.next() {
            if c == '\\' && chars.next_if_eq(&'t').is_some() {
                template.push('\t');
            } else if c != '%' || chars.next_if_eq(&'%').is_some() {
                template.push(c);
            } else {
                let letter = chars.next().unwrap_or(' ');
                let known = FIELDS.iter().find(|&&(known, _)| known == letter);
                let unknown = || format!("'%{letter}' is not a field; there are {KNOWN}");
                template.0.push(Part::Field(known.ok_or_else(unknown)?.1));
            }
        }
        if !FIELDS.iter().any(|&(_, field)| template.has(field)) {
            return Err(format!("expected csv, jsonl, or a template with some of {KNOWN}"));
        }
        Ok(template)
    }
}
