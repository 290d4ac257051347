//! Just enough reading of SQL text to find names, defaults and comments in it.

use crate::engine::prose::printable;

/// Splits SQL into words, quoted texts, comments and single other characters, spaces included.
pub fn tokens(sql: &str) -> impl Iterator<Item = &str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut rest = sql;
    std::iter::from_fn(move || {
        let through =
            |from: usize, end: &str| rest[from..].find(end).map(|at| from + at + end.len());
        let length = match rest.chars().next()? {
            '-' if rest.starts_with("--") => through(2, "\n"),
            '/' if rest.starts_with("/*") => through(2, "*/"),
            '\'' | '"' | '`' => through(1, &rest[..1]),
            first if is_word(first) => rest.find(|c| !is_word(c)),
            other => Some(other.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(length.unwrap_or(rest.len()));
        Some(token)
    })
}

/// The tokens that are neither spaces nor comments.
pub fn code(sql: &str) -> Vec<&str> {
    let is_comment = |token: &str| token.starts_with("--") || token.starts_with("/*");
    tokens(sql).filter(|token| !token.trim().is_empty() && !is_comment(token)).collect()
}

/// Whether `name` follows a `FROM` or a `JOIN`.
pub fn reads_from(sql: &str, name: &str) -> bool {
    code(sql).windows(2).any(|pair| {
        ["FROM", "JOIN"].iter().any(|keyword| pair[0].eq_ignore_ascii_case(keyword))
            && unquoted(pair[1]).eq_ignore_ascii_case(name)
    })
}

/// The parameters written as `coalesce(:name, default)`, each with the start of its default. A blank
/// one gets its default too if it is written `coalesce(nullif(:name, ''), default)`.
pub fn defaults(sql: &str) -> Vec<(&str, &str)> {
    let (code, mut found) = (code(sql), Vec::<(&str, &str)>::new());
    for start in 0..code.len() {
        if let [function, "(", ":" | "@" | "$", name, ",", default, ..]
        | [
            function,
            "(",
            "nullif" | "NULLIF",
            "(",
            ":" | "@" | "$",
            name,
            ",",
            "''",
            ")",
            ",",
            default,
            ..,
        ] = code[start..]
            && ["coalesce", "ifnull"].iter().any(|known| function.eq_ignore_ascii_case(known))
            && found.iter().all(|&(known, _)| known != name)
        {
            found.push((name, default.trim_matches('\'')));
        }
    }
    found
}

/// A name without the quotes that SQL allows around it.
pub fn unquoted(name: &str) -> &str {
    name.trim_matches(['"', '`'])
}

/// A text, quoted so that SQL takes it as a text whatever it holds, and so that it can be printed.
pub fn literal(text: &str) -> String {
    let spell = |c: char| match c.to_string() {
        _ if c == '\'' => "''".into(),
        plain if printable(&plain) == plain => plain,
        _ => format!("' || char({}) || '", u32::from(c)),
    };
    format!("'{}'", text.chars().map(spell).collect::<String>())
}
