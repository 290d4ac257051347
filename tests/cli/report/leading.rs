//! The way from a report to its solves.

use super::{between, report};
use crate::query::small_library;

#[test]
fn the_hardest_puzzles_and_each_rule_link_to_the_right_step_of_a_walkthrough() {
    let dir = small_library();
    let page = report(&dir, &[]);
    let cards = between(between(&page, "<ol class=\"cards\">", "</ol>")[0], "<li>", "</li>");
    let hardest = dir.sql(
        "SELECT puzzle_id, er, path, line, seq, min(source_id) FROM ratings JOIN entries USING (puzzle_id)
         JOIN sources ON id = source_id JOIN bottlenecks USING (puzzle_id) WHERE run = 'se'
         GROUP BY puzzle_id ORDER BY er DESC, effort DESC, puzzle_id LIMIT 10",
    );
    assert_eq!(cards.len(), 10);
    for (card, row) in cards.iter().zip(hardest.lines()) {
        let [id, er, path, line, seq, _] = row.split('|').collect::<Vec<_>>()[..] else { panic!() };
        let link = format!("href=\"walkthroughs/{id}-se.html#{seq}\"");
        for part in ["<svg", &format!("ER {er},"), &format!(">{path}, line {line}<"), &link] {
            assert!(card.contains(part), "{part} for {row}");
        }
    }

    let list = between(&page, "<ul class=\"examples\">", "</ul>")[0];
    let mut rules = Vec::new();
    for link in between(list, "href=\"walkthroughs/", "</a>") {
        let (target, rule) = link.split_once("\">").unwrap();
        let ((file, seq), id) =
            (target.split_once(".html#").unwrap(), target.split('-').next().unwrap());
        let run = &file[id.len() + 1..];
        let step = format!(
            "SELECT rule FROM steps WHERE run = '{run}' AND puzzle_id = {id} AND seq = {seq}"
        );
        assert_eq!(dir.sql(&step), rule);
        rules.push(rule);
    }
    rules.sort_unstable();
    assert_eq!(
        rules.join("\n"),
        dir.sql("SELECT DISTINCT rule FROM steps WHERE on_path ORDER BY 1")
    );
}
