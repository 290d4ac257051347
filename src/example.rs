//! What the examples of the jobs start from.

/// Opens an example in which `database`, in `folder`, holds two rated puzzles, and `context` is the default.
macro_rules! with_database {
    () => {
        concat!(
            "```\n",
            "# let (folder, context) = (tempfile::tempdir()?, ninefold::Context::default());\n",
            "# let database = ninefold::Database::at(folder.path().join(\"puzzles.db\"));\n",
            "# let easy = \"....7.......258.46.9.6....27..9....1...4.172..3...64..3.....6.5..4.........1.....\";\n",
            "# let hard = \".29...6....87...2........5...59..3...4..12..6...4.7.....6..9..1.....84...5.....6.\";\n",
            "# database.import_puzzles(\"two\", [easy, hard], &context)?;\n",
            "# let mut rating = ninefold::SolveRequest::default();\n",
            "# rating.rules = \"se\".parse()?;\n",
            "# database.solve(&rating, &context)?;",
        )
    };
}

pub(crate) use with_database;
