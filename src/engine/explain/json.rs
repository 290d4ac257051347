//! Hints and solves as JSON, with enough to draw each step. `docs/explain.md` lists the fields.
//!
//! A corpus gives gigabytes of it, so it is written as it goes, with no tree in between.

use std::io::Write;

use serde::Serialize;

use super::{Hint, Mistake, Moment, StepChoice, Symbols, Walk, drawing};
use crate::engine::board::{Board, Candidate, Cell, Digits, House, HouseKind, Solutions};
use crate::engine::prose::is_unprintable;
use crate::engine::rules::{Cause, CellRole, HouseRole, Inference, Node, Pattern};
use crate::engine::solver::Outcome;

/// A little more than most steps take.
const STEP_BYTES: usize = 1500;

/// An array of mistakes and then inferences, one to a line.
pub fn hints(mistakes: &[Mistake], hints: &[Hint]) -> Vec<u8> {
    let mistakes = mistakes.iter().map(|&mistake| Json::object_of(|json| json.mistake(mistake)));
    let objects: Vec<_> = mistakes.chain(hints.iter().map(hint)).collect();
    [b"[", &objects.join(&b",\n"[..])[..], b"]\n"].concat()
}

/// One inference, as an object.
pub fn hint(hint: &Hint) -> Vec<u8> {
    Json::object_of(|json| json.hint(hint))
}

/// What other programs know a puzzle by.
pub struct Identity {
    /// Its id, if it is stored.
    pub id: Option<i64>,
    /// Its name in every database.
    pub key: String,
}

/// A solve as one line. Its `steps` may be `only` one.
pub fn walk(walk: &Walk, identity: Option<Identity>, only: Option<StepChoice>) -> Vec<u8> {
    let steps = if only.is_some() { 1 } else { walk.solve.steps.len() };
    let mut line = Json(Vec::with_capacity(STEP_BYTES * (steps + 1)));
    line.object(|json| {
        if let Some(Identity { id, key }) = identity {
            if let Some(id) = id {
                json.key("puzzle_id").value(id);
            }
            json.key("key").value(key);
        }
        json.key("puzzle").grid(&walk.start);
        json.key("symbols").array(walk.symbols.0, Json::symbol);
        json.key("rules").value(walk.rules.name());
        json.key("solutions").word(match walk.solutions {
            Solutions::None => "none",
            Solutions::One(_) => "one",
            Solutions::Several => "several",
        });
        json.key("outcome").word(match walk.solve.outcome {
            Outcome::Deduced => "deduced",
            Outcome::Guessed => "guessed",
            Outcome::Inconsistent => "inconsistent",
        });
        json.key("text").value(walk.verdict(Symbols::DIGITS));
        let end = &walk.solve.board;
        json.key("solution").value(end.is_solved().then(|| end.to_string()));
        json.key("hardest").value(walk.hardest());
        match only {
            Some(choice) => json.key("steps").objects(walk.moment(choice), Json::step),
            None => json.key("steps").objects(walk.moments(), Json::step),
        }
        json.key("end").object(|json| json.position(end));
    });
    line.0.push(b'\n');
    line.0
}

/// JSON so far.
struct Json(Vec<u8>);

/// The members of each kind of object.
impl Json {
    fn step(&mut self, Moment { seq, step, hint, undone, .. }: Moment) {
        self.key("seq").value(seq);
        self.key("depth").value(step.depth);
        self.key("on_path").value(step.on_path);
        self.hint(&hint);
        self.position(&hint.board);
        if let Some((guess, dead)) = undone {
            self.key("undoes").value(guess);
            self.key("failed").object(|json| json.position(&dead));
        }
    }

    fn hint(&mut self, hint: &Hint) {
        let Hint { board, inference, .. } = hint;
        self.key("rule").word(inference.rule.key());
        self.key("name").value(inference.rule.name());
        self.key("text").value(hint.sentence(Symbols::DIGITS));
        self.key("place").objects(inference.placement(), Self::candidate);
        self.key("remove").objects(inference.removals(), Self::candidate);
        self.key("rating").value(hint.rating.map(f64::from));
        let pattern = inference.pattern();
        self.pattern(&pattern);
        self.key("marks").objects(drawing::marks(board, inference), |json, (candidate, role)| {
            json.candidate(candidate);
            json.key("role").value(role);
        });
        self.key("links").objects(drawing::links(board, inference), |json, link| {
            json.key("from").object(|json| json.candidate(link.from));
            json.key("to").object(|json| json.candidate(link.to));
            json.key("strong").value(link.is_strong);
        });
        self.chains(inference);
        self.key("proof").array(hint.proof(Symbols::DIGITS), |json, line| json.value(line.text));
        self.key("variant").value(pattern.variant.map(|variant| variant.name()));
        self.key("length").value(pattern.length);
        self.key("groups").objects(drawing::groups(board, inference), |json, group| {
            json.key("kind").value(group.kind);
            json.key("cells").objects(group.cells, Self::cell);
            json.digits(group.digits);
        });
        self.key("eureka").value(drawing::notation::eureka(board, inference, Symbols::DIGITS));
    }

    /// With the members of an inference, so that one program can show both.
    fn mistake(&mut self, mistake: Mistake) {
        let Candidate { cell, digit } = mistake.candidate();
        self.key("rule").word("mistake");
        self.key("name").word("Mistake");
        self.key("text").value(mistake.sentence(Symbols::DIGITS));
        self.digits(Digits::of(digit));
        self.key("houses")
            .objects(mistake.house().map(|h| (h, HouseRole::Base)), Self::house_in_role);
        self.key("cells").objects([(cell, CellRole::Pattern)], Self::cell_in_role);
        self.key("variant").word(match mistake {
            Mistake::Digit(..) => "wrong digit",
            Mistake::Erased(_) => "erased candidate",
        });
        for empty in ["place", "remove", "marks", "links", "chains", "proof", "groups"] {
            self.key(empty).value([(); 0]);
        }
        for null in ["rating", "length", "eureka"] {
            self.key(null).value(());
        }
    }

    fn pattern(&mut self, pattern: &Pattern) {
        self.digits(pattern.digits);
        self.key("houses").objects(pattern.houses_with_roles(), Self::house_in_role);
        self.key("cells").objects(pattern.cells_with_roles(), Self::cell_in_role);
    }

    fn digits(&mut self, digits: Digits) {
        self.key("digits").array(digits, |json, digit| json.figure(digit.get()));
    }

    fn chains(&mut self, inference: &Inference) {
        let branches = inference.reason.branches();
        self.key("chains").array(branches, |json, branch| json.objects(branch, Self::node));
    }

    fn node(&mut self, node: &Node) {
        self.candidate(node.statement.candidate);
        self.key("holds").value(node.statement.holds);
        self.key("parents").value(&node.parents);
        match &node.cause {
            Cause::Assumption => self.key("cause").word("assumption"),
            Cause::Cell => self.key("cause").word("cell"),
            Cause::House(house) => {
                self.key("cause").word("house");
                self.key("house").object(|json| json.house(*house));
            }
            Cause::Rule(inner) => {
                self.key("cause").word("rule");
                self.key("rule").word(inner.rule.key());
                self.chains(inner);
            }
        }
    }

    fn position(&mut self, board: &Board) {
        self.key("grid").grid(board);
        self.key("candidates").quoted(&board.marks_to_ascii());
    }

    fn candidate(&mut self, candidate: Candidate) {
        self.cell(candidate.cell);
        self.key("digit").figure(candidate.digit.get());
    }

    fn cell(&mut self, cell: Cell) {
        self.key("row").figure(cell.row());
        self.key("col").figure(cell.column());
    }

    fn cell_in_role(&mut self, (cell, role): (Cell, CellRole)) {
        self.cell(cell);
        self.key("role").word(role.name());
    }

    fn house(&mut self, house: House) {
        self.key("kind").word(match house.kind() {
            HouseKind::Box => "box",
            HouseKind::Column => "column",
            HouseKind::Row => "row",
        });
        self.key("number").figure(house.number());
    }

    fn house_in_role(&mut self, (house, role): (House, HouseRole)) {
        self.house(house);
        self.key("role").word(role.name());
    }
}

/// The syntax.
impl Json {
    fn object_of(members: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut json = Self(Vec::new());
        json.object(members);
        json.0
    }

    fn object(&mut self, members: impl FnOnce(&mut Self)) {
        self.0.push(b'{');
        members(self);
        self.0.push(b'}');
    }

    #[inline(always)]
    fn key(&mut self, name: &str) -> &mut Self {
        if self.0.last() != Some(&b'{') {
            self.0.push(b',');
        }
        self.word(name);
        self.0.push(b':');
        self
    }

    fn array<T>(&mut self, items: impl IntoIterator<Item = T>, mut each: impl FnMut(&mut Self, T)) {
        self.0.push(b'[');
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.0.push(b',');
            }
            each(self, item);
        }
        self.0.push(b']');
    }

    fn objects<T>(&mut self, items: impl IntoIterator<Item = T>, members: impl Fn(&mut Self, T)) {
        self.array(items, |json, item| json.object(|json| members(json, item)));
    }

    fn value(&mut self, value: impl Serialize) {
        serde_json::to_writer(&mut self.0, &value).expect("plain values can be written to memory");
    }

    /// A number from 1 to 9.
    fn figure(&mut self, number: u8) {
        self.0.push(b'0' + number);
    }

    /// One of our own names, which need no escapes.
    #[inline(always)]
    fn word(&mut self, word: &str) {
        self.quoted(word.as_bytes());
    }

    #[inline(always)]
    fn quoted(&mut self, plain: &[u8]) {
        self.0.push(b'"');
        self.0.extend_from_slice(plain);
        self.0.push(b'"');
    }

    fn grid(&mut self, board: &Board) {
        self.quoted(&board.grid().to_ascii());
    }

    /// The only text that comes from a user, and so might steer a terminal.
    fn symbol(&mut self, symbol: char) {
        if is_unprintable(symbol) {
            let _ = write!(self.0, "\"\\u{:04x}\"", u32::from(symbol));
        } else {
            self.value(symbol);
        }
    }
}
