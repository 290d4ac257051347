//! What keeps users' SQL from writing anything.
//!
//! Opening the file read-only is not enough: `ATTACH` and `VACUUM INTO` create other files, and
//! temporary tables and some pragmas write too. So only what is known to read is authorised.

use rusqlite::Connection;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;

/// Pragmas whose argument says what to look at.
const LOOKING_PRAGMAS: &[&str] = &[
    "foreign_key_check",
    "foreign_key_list",
    "index_info",
    "index_list",
    "index_xinfo",
    "integrity_check",
    "quick_check",
    "table_info",
    "table_list",
    "table_xinfo",
];

/// Pragmas that only read as long as they have no argument.
const BARE_PRAGMAS: &[&str] = &[
    "application_id",
    "auto_vacuum",
    "collation_list",
    "compile_options",
    "database_list",
    "encoding",
    "freelist_count",
    "function_list",
    "journal_mode",
    "module_list",
    "page_count",
    "page_size",
    "schema_version",
    "user_version",
];

/// Restricts a connection to reading, for good.
pub fn forbid_writing(connection: &mut Connection) -> rusqlite::Result<()> {
    connection.pragma_update(None, "query_only", true)?;
    connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    connection.authorizer(Some(|context: AuthContext<'_>| {
        if only_reads(context.action) { Authorization::Allow } else { Authorization::Deny }
    }))
}

fn only_reads(action: AuthAction<'_>) -> bool {
    let among = |names: &[&str], name: &str| names.iter().any(|n| n.eq_ignore_ascii_case(name));
    match action {
        AuthAction::Select | AuthAction::Read { .. } | AuthAction::Recursive => true,
        AuthAction::Function { function_name } => {
            !among(&["load_extension", "fts3_tokenizer"], function_name)
        }
        AuthAction::Pragma { pragma_name, pragma_value } => {
            among(LOOKING_PRAGMAS, pragma_name)
                || pragma_value.is_none() && among(BARE_PRAGMAS, pragma_name)
        }
        _ => false,
    }
}
