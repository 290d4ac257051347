//! Keeping a bank for years: more volumes, changed plans, calendars and `collections --load`.

use super::{MEMBERS, PLAN, bank, falls};
use crate::sandbox::{EASY, HARD, Sandbox};

const SHARED: &str = "SELECT count(*) - count(DISTINCT puzzle_id) FROM members";

fn renamed(name: &str) -> String {
    PLAN.replace("\"book\"", &format!("'{name}'"))
}

#[test]
fn a_collection_takes_nothing_that_another_holds_unless_it_may() {
    let dir = Sandbox::new();
    bank(&dir, PLAN, &[]).success();
    bank(&dir, &renamed("second"), &[]).success();
    bank(&dir, &PLAN.replace("count = 6", "count = 9"), &[]).success().says("added 3 puzzles");
    assert_eq!(dir.sql(SHARED), "0");

    // One more clue makes another puzzle with a solution grid that is held.
    let row = dir.sql("SELECT grid, solution FROM puzzles WHERE clues < 40 ORDER BY id LIMIT 1");
    let (grid, solution) = row.split_once('|').unwrap();
    let blank = grid.find('.').unwrap();
    dir.write("twin.txt", format!("{}{}", &solution[..=blank], &grid[blank + 1..]));
    dir.run(&["import", "twin.txt"]).success();
    dir.run(&["pick", "--save", "twin"]).exits(1).says("unused matches; --reuse allows");
    let any = "name = 'any'\n[[level]]\nname = 'Any'\ncount = 2";
    bank(&dir, any, &[]).success();
    assert_eq!(dir.sql("SELECT count(*) FROM entries JOIN sources ON id = source_id WHERE path = 'generated-any/Any'"), "2");

    bank(&dir, &format!("reuse = true\n{}", renamed("best")), &[]).success();
    assert_eq!(dir.sql(SHARED), "10");
    bank(&dir, &PLAN.replace("count = 6", "count = 9"), &[]).success().says("added 0 puzzles");
}

#[test]
fn two_plans_at_once_take_turns() {
    let dir = Sandbox::new();
    dir.run(&["generate", "-n", "60", "--seed", "1", "--clues", "36", "--db", "puzzles.db"])
        .success();
    let start = |name: &str| {
        dir.write(name, format!("name = '{name}'\n[[level]]\nname = 'L'\ncount = 25"));
        dir.command(&["bank", name]).spawn().unwrap()
    };
    for child in [start("one"), start("two")] {
        assert!(child.wait_with_output().unwrap().status.success());
    }
    assert_eq!(dir.sql("SELECT count(DISTINCT puzzle_id) FROM members"), "50");
}

#[test]
fn a_disliked_puzzle_is_named_and_then_replaced_in_its_place() {
    let dir = Sandbox::new();
    bank(&dir, PLAN, &[]).success();
    let (before, key) = (dir.sql(MEMBERS), dir.sql("SELECT key FROM members WHERE position = 3"));
    dir.run(&["export", "--collection=book", "--where=position = 3", "--out=disliked.txt"])
        .success();
    let plan = format!("exclude = ['disliked.txt']\n{PLAN}");
    let named = format!("plan.toml:6: the member 3 (key {key}) is excluded by `disliked.txt`");
    bank(&dir, &plan, &[])
        .exits(1)
        .says(&named)
        .says("1 member of `book` breaks")
        .says("--replace");
    bank(&dir, &plan, &["--replace", "--dry-run"]).success().says("and replace 1");
    assert_eq!(dir.sql(MEMBERS), before);

    bank(&dir, &plan, &["--replace"])
        .success()
        .says("added 0 puzzles and replaced 1; `book` holds 10");
    let new = dir.sql("SELECT key FROM members WHERE position = 3");
    assert_ne!(new, key);
    assert_eq!(dir.sql(MEMBERS), before.replace(&key, &new));
    assert_eq!(falls(&dir, "1"), "0");
    bank(&dir, &plan, &[]).success().says("added 0 puzzles;");
    dir.run(&["verify"]).success();
}

#[test]
fn a_changed_level_breaks_the_members_that_no_longer_fit() {
    let dir = Sandbox::new();
    bank(&dir, PLAN, &[]).success();
    let unfit = dir.sql("SELECT count(*) FROM members JOIN ratings USING (puzzle_id) WHERE level = 'Gentle' AND clues < 39");
    let plan = PLAN.replace("36..40", "39..40");
    bank(&dir, &plan, &[])
        .exits(1)
        .says("does not fit \"Gentle\": it has 3")
        .says(&format!("error: {unfit} member"));
    bank(&dir, &plan, &["--replace"]).success().says(&format!("replaced {unfit};"));
    assert_eq!(dir.sql("SELECT count(*), min(clues) FROM members JOIN ratings USING (puzzle_id) WHERE level = 'Gentle'"), "6|39");
    assert_eq!(dir.sql("SELECT count(*) FROM sources"), "2");

    let (before, plan) = (dir.sql(MEMBERS), plan.replace("Tough", "Hard"));
    bank(&dir, &plan, &[]).exits(1).says("the plan has no level \"Tough\"");
    bank(&dir, &plan, &["--replace"]).success();
    assert_eq!(dir.sql(MEMBERS), before.replace("Tough", "Hard"));
    let shorter = &plan[..plan.rfind("[[level]]").unwrap()];
    bank(&dir, shorter, &["--replace"]).exits(1).says("It has no place for 4");
}

#[test]
fn six_presets_need_only_counts_and_rise_in_effort_and_rating() {
    let dir = Sandbox::new();
    let presets = ["beginner", "easy", "medium", "hard", "expert", "master"];
    let levels = presets.map(|preset| format!("[[level]]\npreset = '{preset}'\n")).concat();
    let ran = bank(&dir, &format!("name = 'six'\ncount = 3\n{levels}"), &[]).success();
    assert_eq!(ran.stderr, "added 18 puzzles; `six` holds 18\n");
    let rising = "SELECT group_concat(level, ' '), sum(least > before AND lowest > below) FROM (
        SELECT level, min(effort) AS least, min(er) AS lowest,
          lag(max(effort)) OVER levels AS before, lag(max(er)) OVER levels AS below
        FROM members JOIN ratings USING (puzzle_id) GROUP BY level WINDOW levels AS (ORDER BY min(position)))";
    assert_eq!(dir.sql(rising), format!("{}|5", presets.join(" ")));
    assert_eq!(
        dir.sql(
            "SELECT max(er) < 3 FROM members JOIN ratings USING (puzzle_id) WHERE position <= 9"
        ),
        "1"
    );

    let narrowed = dir.run(&["generate", "--preset", "easy", "--clues", "..33"]).success().stdout;
    assert_eq!(narrowed.matches('.').count(), 81 - 33);
    dir.run(&["generate", "--preset", "easy", "--rating", "6.."])
        .exits(2)
        .says("--rating can only narrow the preset easy");
}

#[test]
fn levels_that_share_a_title_keep_their_own_members() {
    let dir = Sandbox::new();
    let plan = |first: u32| {
        format!(
            "name = 'a'\ntitle = 'Easy'
         [[level]]\nname = 'Few'\nclues = '40..43'\ncount = {first}
         [[level]]\nname = 'Many'\nclues = '41..50'\ncount = 8"
        )
    };
    bank(&dir, &plan(4), &[]).success();
    bank(&dir, &plan(16), &[]).success().says("added 12 puzzles");
    assert_eq!(bank(&dir, &plan(16), &[]).success().stderr, "added 0 puzzles; `a` holds 24\n");
    assert_eq!(dir.sql("SELECT DISTINCT level FROM members"), "Easy");
}

const CALENDAR: &str = "name = 'c'\n[calendar]\nfrom = 2028-12-01\nto = 2029-01-31
    [[level]]\nname = 'Week'\nweekdays = ['mon', 'tue', 'wed', 'thu', 'fri']\nclues = '38..44'
    [[level]]\nname = 'Tree'\ndates = ['12-25', 2029-01-07]\nclues = 50";

#[test]
fn a_calendar_has_free_days_single_dates_mixed_efforts_and_its_order() {
    let dir = Sandbox::new();
    assert!(!bank(&dir, CALENDAR, &[]).success().stderr.contains("warning"));
    let trees = "SELECT group_concat(label, ' ') FROM members WHERE level = 'Tree'";
    assert_eq!(dir.sql(trees), "2028-12-25 2029-01-07");
    assert_eq!(
        dir.sql("SELECT count(*), sum(strftime('%w', label) IN ('0', '6')) FROM members"),
        "45|1"
    );
    assert!((12..30).contains(&falls(&dir, "1").parse::<u32>().unwrap()));

    let dated = "SELECT label, key FROM members WHERE label >= '2028-12' ORDER BY position";
    let before = dir.sql(dated);
    bank(&dir, &CALENDAR.replace("2028-12-01", "2028-11-20"), &[])
        .success()
        .says("moved 45 members");
    assert_eq!(dir.sql(dated), before);
    assert!(dir.sql("SELECT label FROM members ORDER BY position").lines().is_sorted());
    assert_eq!(dir.sql("SELECT min(position), max(position) FROM members"), "1|54");

    let plan = CALENDAR.replace("2029-01-07", "2029-01-07, 2029-01-01");
    bank(&dir, &plan, &[]).exits(1).says("the member 2029-01-01 (key ");
    bank(&dir, &plan, &["--replace"]).success().says("replaced 1;");
    assert_eq!(dir.sql(trees), "2028-12-25 2029-01-01 2029-01-07");
}

#[test]
fn a_pick_from_a_collection_keeps_levels_and_dates() {
    let dir = Sandbox::new();
    bank(&dir, CALENDAR, &[]).success();
    let pick = ["pick", "--collection=c", "--count=5", "--format=csv"];
    let all = dir.run(&["export", "--collection=c", "--format=csv"]).success().stdout;
    let picked = dir.run(&pick).success().stdout;
    assert_eq!(picked.lines().filter(|line| all.lines().any(|other| other == *line)).count(), 6);
    dir.run(&[&pick[..], &["--save=best", "--reuse"]].concat()).success();
    let same = "SELECT count(*), max(a.position) FROM members AS a JOIN members AS b USING (key, level, label)
                WHERE a.collection = 'best' AND b.collection = 'c'";
    assert_eq!(dir.sql(same), "5|5");
}

#[test]
fn every_export_restores_a_lost_database_and_its_plan_goes_on() {
    let first = Sandbox::new();
    let plan = PLAN.replace("Tough", "=Tough, \\\"très\\\" <b>");
    bank(&first, &plan, &[]).success();
    // As a release that scored a little differently would have.
    let connection = rusqlite::Connection::open(first.path("puzzles.db")).unwrap();
    connection.execute("UPDATE rating_rows SET effort = round(effort - 0.05, 2)", []).unwrap();
    let keys = "SELECT key FROM members ORDER BY position";
    for ending in [
        "json",
        "csv",
        "jsonl",
        "sqlite",
        "parquet",
        "html",
        "txt",
        "sdm",
        "exchange",
        "opensudoku",
    ] {
        let (dir, name) = (Sandbox::new(), format!("app.{ending}"));
        first
            .run(&["export", "--collection=book", "--out", dir.path(&name).to_str().unwrap()])
            .success();
        dir.run(&["collections", "--load", &name, "book"]).success().says("10 new to the database");
        let has_levels = ["json", "csv", "jsonl", "sqlite", "parquet", "html"].contains(&ending);
        let compared = if has_levels { MEMBERS } else { keys };
        assert_eq!(dir.sql(compared), first.sql(compared), "{ending}");
        if ending == "json" {
            dir.run(&["export", "--collection=book", "--format=json"])
                .success()
                .prints(&dir.read(&name));
            bank(&dir, &plan.replace("count = 6", "count = 8"), &[])
                .success()
                .says("added 2 puzzles");
            assert!(dir.sql(MEMBERS).starts_with(&first.sql(MEMBERS)));
            assert_eq!(dir.sql(SHARED), "0");
            dir.run(&["verify"]).success();
        }
    }
}

#[test]
fn an_edited_export_reorders_relevels_and_removes() {
    let dir = Sandbox::new();
    bank(&dir, PLAN, &[]).success();
    let csv = dir.run(&["export", "--collection=book", "--format=csv"]).success().stdout;
    let rows: Vec<_> = csv.lines().collect();
    let edited = [rows[0], rows[10], &rows[1].replace("Gentle", "Très doux"), rows[3]].join("\r\n");
    dir.write("edited.csv", format!("\u{feff}{}", edited.replace(',', ";")));
    dir.run(&["collections", "--load", "edited.csv", "book"])
        .success()
        .says("3 puzzles as `book`, which had 10");
    let members = "SELECT position, level, label FROM members ORDER BY position";
    assert_eq!(dir.sql(members), "1|Tough|10\n2|Très doux|1\n3|Gentle|3");

    dir.write("edited.csv", [rows[0], rows[2], rows[9]].join("\n"));
    dir.run(&["collections", "--load", "edited.csv", "book"]).success();
    bank(&dir, PLAN, &[]).success().says("added 8 puzzles");
    assert_eq!(dir.sql("SELECT count(DISTINCT label), count(DISTINCT key) FROM members"), "10|10");
    dir.run(&["verify"]).success();
}

#[test]
fn dates_that_a_spreadsheet_rewrote_are_read_if_they_can_mean_one_thing() {
    let dir = Sandbox::new();
    let load = |first: &str, second: &str| {
        dir.write("days.csv", format!("puzzle,Label\n{EASY},{first}\n{HARD},{second}\n"));
        dir.run(&["collections", "--load", "days.csv", "days"])
    };
    load("1/2/2027", "1/3/2027").exits(1).says("days.csv:2: the labels cannot be read as dates");
    for (first, second) in
        [("1/2/2027", "1/13/2027"), ("02.01.27", "13.01.27"), ("2027-1-2", "2027-01-13 00:00:00")]
    {
        load(first, second).success();
        assert_eq!(
            dir.sql("SELECT label FROM members ORDER BY position"),
            "2027-01-02\n2027-01-13"
        );
    }
}

#[test]
fn a_faulty_row_is_named_and_changes_nothing() {
    let dir = Sandbox::new();
    dir.write("good.txt", HARD);
    let load = |rows: String| {
        dir.write("bad.csv", format!("puzzle,level,label\n{EASY},A,1\n{rows}\n"));
        dir.run(&["collections", "--load", "bad.csv", "mine"]).exits(1).says("nothing was changed")
    };
    load(format!("{},A,2", &HARD[1..])).says("bad.csv:3: ");
    assert!(!dir.path("puzzles.db").exists());
    dir.run(&["collections", "--load", "good.txt", "mine"]).success();
    let before = std::fs::read(dir.path("puzzles.db")).unwrap();
    load(",A,2".into()).says("bad.csv:3: ");
    load(format!("{},A,2", HARD.replace('2', "."))).says("bad.csv:3: ");
    load(format!("{EASY},B,2"))
        .says("bad.csv:3: the same puzzle, or an equivalent one, is at bad.csv:2");
    load(format!("{HARD},B,1")).says("bad.csv:3: the same label is at bad.csv:2");
    load(format!("{HARD},\u{1b}[2J,2")).says("bad.csv:3: level: ");
    assert_eq!(std::fs::read(dir.path("puzzles.db")).unwrap(), before);
}

#[test]
fn a_level_has_one_source_after_a_merge_of_a_grown_plan() {
    let dir = Sandbox::new();
    bank(&dir, PLAN, &[]).success();
    std::fs::copy(dir.path("puzzles.db"), dir.path("grown.db")).unwrap();
    bank(&dir, &PLAN.replace("count = 6", "count = 8"), &["--db", "grown.db"]).success();
    dir.run(&["merge", "grown.db"]).success();
    bank(&dir, &PLAN.replace("count = 6", "count = 9"), &[]).success().says("added 1 puzzle");
    assert_eq!(
        dir.sql("SELECT path FROM sources ORDER BY path"),
        "generated-book/Gentle\ngenerated-book/Tough"
    );
    dir.run(&["verify"]).success();
}

#[test]
fn a_plan_takes_no_puzzle_that_was_edited_out_of_its_file() {
    let dir = Sandbox::new();
    for content in [format!("{EASY}\n{HARD}\n"), format!("{EASY}\n")] {
        dir.write("mine.txt", content);
        dir.run(&["import", "mine.txt"]).success();
    }
    bank(&dir, "name = 'any'\n[[level]]\nname = 'Any'\ncount = 2", &[]).success();
    assert_eq!(dir.sql("SELECT group_concat(puzzle_id) FROM members WHERE puzzle_id <= 2"), "1");
}

#[test]
fn deleting_a_collection_says_how_many_puzzles_went_with_it() {
    let dir = Sandbox::new();
    dir.write("one.txt", EASY);
    dir.write("two.txt", format!("{EASY}\n{HARD}\n"));
    dir.run(&["import", "one.txt"]).success();
    dir.run(&["collections", "--load", "two.txt", "pair"]).success();
    dir.run(&["collections", "--delete", "pair"]).success().says("1 puzzle that nothing else held");
    assert_eq!(dir.sql("SELECT count(*) FROM puzzles"), "1");
}

#[test]
fn a_member_with_no_place_is_blamed_on_no_level() {
    let dir = Sandbox::new();
    let plan = "name = 'c'\n[calendar]\nfrom = 2027-03-01\nto = 2027-03-02
        [[level]]\nname = 'Any'\nweekdays = ['mon']";
    bank(&dir, plan, &[]).success();
    bank(&dir, &plan.replace("mon", "tue"), &[]).exits(1).says("plan.toml: the member 2027-03-01");
}
