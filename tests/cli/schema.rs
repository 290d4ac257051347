//! `ninefold schema`.

use crate::query::two_puzzles;

/// The lines that open each description.
fn described(output: &str) -> Vec<&str> {
    let headings =
        output.lines().filter(|line| line.contains(" (view): ") || line.contains(" (table): "));
    headings.map(|line| line.split(' ').next().unwrap()).collect()
}

#[test]
fn the_list_puts_the_stable_names_before_the_physical_tables() {
    let listed = two_puzzles().run(&["schema"]).success().stdout;
    let (stable, physical) = listed.split_once("The physical layout").unwrap();
    let names = "sources puzzles entries rejects rules runs solves steps effects rule_uses rule_costs ratings";
    assert!(names.split(' ').all(|name| stable.contains(&format!("\n{name} "))), "{stable}");
    assert!(
        !stable.contains("_rows")
            && physical.contains("\nstep_rows ")
            && physical.contains(" KiB ")
    );
}

#[test]
fn every_column_has_a_meaning() {
    let dir = two_puzzles();
    let everything = dir.run(&["schema", "*"]).success().stdout;
    for description in everything.split("\n\n\n") {
        let name = described(description)[0];
        let lines: Vec<_> =
            description.lines().skip(4).take_while(|line| !line.is_empty()).collect();
        let columns = dir.sql(&format!("SELECT name FROM pragma_table_info('{name}')"));
        assert_eq!(lines.len(), columns.lines().count(), "{name}");
        for (line, column) in lines.iter().zip(columns.lines()) {
            assert!(
                line.starts_with(&format!("{column} ")) && line.ends_with('.'),
                "{name}: {line}"
            );
        }
    }
}

#[test]
fn a_description_has_indexes_constraints_dependencies_and_size() {
    let dir = two_puzzles();
    let has = |name, parts: &[&str]| {
        let text = dir.run(&["schema", name]).success().stdout;
        parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in {text}"));
    };
    let page: u64 = dir.sql("PRAGMA page_size").parse().unwrap();
    has(
        "entries",
        &[
            "entries (table): One row per place where a puzzle was read.\n",
            "\nDepends on: puzzle_rows, source_rows\n",
            "entries: primary key (source_id, ordinal), entries_by_puzzle (puzzle_id)\n",
            "    puzzle_id INTEGER NOT NULL REFERENCES puzzle_rows\n",
            // A page for the table and one for its index.
            &format!("Size on disk: {}.00 KiB", 2 * page / 1024),
        ],
    );
    has(
        "solves",
        &[
            "\nDepends on: run_rows, solve_rows\n",
            "solve_rows: primary key (run_id, puzzle_id)",
            " timing",
        ],
    );
    has(
        "step_rows",
        &["\nUsed by: effects, reason_cells, reason_houses, reasons, steps, reason_rows\n"],
    );
}

#[test]
fn names_take_wildcards_and_slips_get_a_suggestion() {
    let dir = two_puzzles();
    for (pattern, names) in [
        ("rule_*s", &["rule_costs", "rule_phases", "rule_uses", "rule_rows"][..]),
        ("RU?S", &["runs"]),
        ("%ects", &["effects", "rejects"]),
    ] {
        assert_eq!(described(&dir.run(&["schema", pattern]).success().stdout), names);
    }
    dir.run(&["schema", "stpes"]).exits(1).says("Did you mean steps?").prints("");
    dir.run(&["schema", "z*'"]).exits(1).says("no table or view");
}
