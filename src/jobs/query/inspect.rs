//! What a database says of its tables, and of the values in a column.

use super::{Description, Object, Profile};
use crate::error::Result;
use crate::{Context, Database};

const USUAL_TOP: u16 = 10;

/// Which tables and views to tell of. The default lists them all.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SchemaRequest {
    /// A table or view to describe. * or % stands for any text, and ? for any one character
    pub name: Option<String>,
}

/// A table or a view.
#[derive(Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SchemaEntry {
    /// Its name, kind and meaning.
    #[serde(flatten)]
    pub object: Object,
    /// In a list of all, a table's size with its indexes.
    pub bytes: Option<u64>,
    /// All that is known of it, if it was asked for by name.
    pub description: Option<Description>,
}

/// Which column to summarise.
#[derive(clap::Args, Clone, Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ProfileRequest {
    /// A view or a table, as `schema` lists them
    pub view: String,
    /// One of its columns
    pub column: String,
    /// How many of the most frequent values to show
    #[arg(long, value_name = "N", default_value_t = USUAL_TOP)]
    #[serde(default = "usual_top")]
    pub top: u16,
}

fn usual_top() -> u16 {
    USUAL_TOP
}

impl ProfileRequest {
    /// With the ten most frequent values.
    pub fn new(view: &str, column: &str) -> Self {
        Self { view: view.into(), column: column.into(), top: USUAL_TOP }
    }
}

impl Database {
    /// Lists the tables and views, the stable interface first, or describes those that match a name.
    ///
    #[doc = crate::example::with_database!()]
    /// let entries = database.schema(&ninefold::SchemaRequest::default(), &context)?;
    /// assert!(entries.iter().any(|entry| entry.object.name == "steps"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn schema(&self, request: &SchemaRequest, context: &Context) -> Result<Vec<SchemaEntry>> {
        self.with_workbench(context, |workbench| {
            let is_named = request.name.is_some();
            let entry = |object: Object| {
                let bytes =
                    (!is_named && object.kind == "table").then(|| workbench.bytes_of(&object));
                let description = is_named.then(|| workbench.describe(&object)).transpose()?;
                Ok(SchemaEntry { bytes: bytes.transpose()?, description, object })
            };
            let objects = match &request.name {
                Some(pattern) => workbench.objects_matching(pattern)?,
                None => workbench.objects()?,
            };
            objects.into_iter().map(entry).collect()
        })
    }

    /// What a column of a table or a view holds.
    ///
    #[doc = crate::example::with_database!()]
    /// let profile = database.profile(&ninefold::ProfileRequest::new("puzzles", "grid"), &context)?;
    /// assert_eq!((profile.rows, profile.distinct), (2, 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn profile(&self, request: &ProfileRequest, context: &Context) -> Result<Profile> {
        let ProfileRequest { view, column, top } = request;
        self.with_workbench(context, |workbench| workbench.profile(view, column, (*top).into()))
    }
}
