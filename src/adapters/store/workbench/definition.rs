//! Reading a `CREATE TABLE` or `CREATE VIEW`, whose comments say what it and its columns mean.

use super::text;

/// What stands between the first pair of brackets of a definition.
#[derive(Debug, Default, PartialEq)]
pub struct Definition {
    /// The comment after the opening bracket.
    pub meaning: String,
    /// The columns, then the constraints on the whole table.
    pub items: Vec<Item>,
}

/// A column or a constraint.
#[derive(Debug, Default, PartialEq)]
pub struct Item {
    /// Its SQL.
    pub declaration: String,
    /// The comment after it.
    pub meaning: String,
}

impl Definition {
    /// Reads a definition. One without a list of columns gives nothing.
    pub fn parse(sql: &str) -> Self {
        let mut definition = Self::default();
        let mut tokens = text::tokens(sql);
        if tokens.find(|token| *token == "(" || token.eq_ignore_ascii_case("AS")) != Some("(") {
            return definition;
        }
        let (mut depth, mut between_items) = (0, true);
        for token in tokens {
            if let Some(comment) = token.strip_prefix("--") {
                let last = definition.items.last_mut();
                let meaning = last.map_or(&mut definition.meaning, |item| &mut item.meaning);
                *meaning = format!("{meaning} {}", comment.trim()).trim_start().to_owned();
                continue;
            }
            match token {
                ")" if depth == 0 => break,
                "," if depth == 0 => between_items = true,
                _ if between_items && token.trim().is_empty() => {}
                _ => {
                    depth += i32::from(token == "(") - i32::from(token == ")");
                    if std::mem::take(&mut between_items) {
                        definition.items.push(Item::default());
                    }
                    definition.items.last_mut().expect("one was begun").declaration += token;
                }
            }
        }
        for item in &mut definition.items {
            item.declaration = item.declaration.split_whitespace().collect::<Vec<_>>().join(" ");
        }
        definition
    }
}

#[cfg(test)]
mod tests {
    use super::Definition;

    #[test]
    fn comments_go_to_what_they_follow() {
        let Definition { meaning, items } = Definition::parse(
            "CREATE TABLE t ( -- A table (of two).\n a TEXT DEFAULT ',)', -- First,\n -- on two lines.\n\
             b CHECK (b IN (1, 2)) -- Second's.\n, PRIMARY KEY (a, b)) WITHOUT ROWID",
        );
        let items: Vec<_> = items.iter().map(|item| (&*item.declaration, &*item.meaning)).collect();
        assert_eq!(meaning, "A table (of two).");
        assert_eq!(
            items,
            [
                ("a TEXT DEFAULT ',)'", "First, on two lines."),
                ("b CHECK (b IN (1, 2))", "Second's."),
                ("PRIMARY KEY (a, b)", "")
            ]
        );
    }

    #[test]
    fn brackets_in_the_body_of_a_view_are_not_its_columns() {
        assert_eq!(
            Definition::parse("CREATE VIEW v AS SELECT max(a) FROM t"),
            Definition::default()
        );
    }
}
