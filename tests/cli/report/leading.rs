//! The way from a report to its puzzles and solves, and back to its files.

use super::{between, report, run_shown, section, unescaped, words};
use crate::query::small_library;
use crate::sandbox::Sandbox;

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

#[test]
fn each_count_leads_to_its_first_puzzles_and_to_a_command_that_exports_them_all() {
    let dir = small_library();
    dir.run(&["measure", "--run", "classic"]).success();
    let narrow = ["--by", "source", "--uses", "pointing", "--where", "id % 5 > 0 -- some"];
    for (flags, stride) in [(&[][..], 5), (&narrow, 7)] {
        let page = report(&dir, flags);
        let lists = dir.read("site/puzzles.html");
        let mut links = between(&page, "<a href=\"puzzles.html#", "</a>");
        let kind =
            |link: &str| link.split('"').next().unwrap().rsplit_once('-').unwrap().0.to_owned();
        let kinds: Vec<_> = links.chunk_by(|a, b| kind(a) == kind(b)).collect();
        assert_eq!(kinds.len(), 7);
        links = kinds
            .iter()
            .flat_map(|links| links.iter().step_by(stride).chain(links.last()))
            .copied()
            .collect();
        for link in links {
            let (id, count) = link.split_once("\">").unwrap();
            let list = between(&lists, &format!("<section id=\"{id}\">"), "</section>")[0];
            let command = unescaped(between(list, "<pre><code>", "</code>")[0]);
            let exported =
                run_shown(&dir, &format!("{} --format lines", command.trim_end())).stdout;
            let (all, mut first): (Vec<_>, _) =
                (exported.lines().collect(), between(list, "class=\"grid\">", "<"));
            if id.starts_with("slowest") {
                assert!(words(list).contains(&format!("Puzzle {count}")));
                first.sort_by_key(|grid| all.iter().position(|own| own == grid));
            } else {
                assert_eq!(all.len().to_string(), count, "{command}");
            }
            assert_eq!(first, all[..all.len().min(5)], "{command}");
        }
    }
}

#[test]
fn the_page_gives_its_hashes_and_rules_and_the_commands_that_make_it_again() {
    let dir = small_library();
    dir.run(&["solve", "--rules", "singles,x-wing", "--name", "my run"]).success();
    let page = report(&dir, &["--tier", "hard,diabolical", "--by", "source"]);
    let basis = section(&page, "data");
    for hash in dir.sql("SELECT hash FROM sources").lines() {
        assert!(basis.contains(hash));
    }
    assert!(basis.contains(&format!(
        "my run|{}|naked-single, hidden-single, x-wing|",
        env!("CARGO_PKG_VERSION")
    )));

    let again = Sandbox::new();
    ["a.txt", "b.csv"].iter().for_each(|file| again.write(file, dir.read(file)));
    for command in unescaped(between(&page, "again</h3><pre><code>", "</code>")[0]).lines() {
        run_shown(&again, command);
    }
    for name in ["coverage.csv", "rule-frequency.csv", "tiers.csv"] {
        assert_eq!(
            again.read(&format!("puzzles-report/{name}")),
            dir.read(&format!("site/{name}"))
        );
    }
}
