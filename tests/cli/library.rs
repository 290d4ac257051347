//! The Rust library as a program outside the crate sees it.

use std::collections::BTreeSet;
use std::io::Sink;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Barrier};

use ninefold::*;

use crate::sandbox::{Sandbox, project_file};
use crate::solve::support::many;

/// It compiles only while each function keeps its signature.
#[test]
fn the_functions_keep_their_signatures() {
    type Job<Request, Summary> = fn(&Database, &Request, &Context) -> Result<Summary, Error>;
    type Writing<Request, Summary> =
        fn(&Database, &Request, Sink, &Context) -> Result<Summary, Error>;
    type Upkeep<Summary> = fn(&Database, &Context) -> Result<Summary, Error>;
    type Querying = fn(&Database, &str, &[(&str, Value)], &Context) -> Result<Table, Error>;
    let _: fn(&Board, &RuleSet) -> Option<Inference> = find_next_step;
    let _: fn(&mut Board, &Inference) = apply;
    let _: fn(&mut Board, &RuleSet) -> Option<Inference> = step;
    let _: fn(&Board, &RuleSet) -> Solve = solve;
    let _: fn(&Board) -> Result<Ratings, PuzzleError> = rate;
    let _: fn(&Board, Scale) -> Result<Ratings, PuzzleError> = rate_on;
    let _: Job<ImportRequest, ImportSummary> = Database::import;
    let _: Job<SolveRequest, SolveSummary> = Database::solve;
    let _: Job<MeasureRequest, MeasureSummary> = Database::measure;
    let _: Job<GenerateRequest, GenerateSummary> = Database::generate;
    let _: Job<BankRequest, BankSummary> = Database::bank;
    let _: Job<ReportRequest, ReportSummary> = Database::report;
    let _: Job<[PathBuf], MergeSummary> = Database::merge;
    let _: Writing<PickRequest, PickSummary> = Database::pick;
    let _: Writing<ExportRequest, ExportSummary> = Database::export;
    let _: Upkeep<VerifySummary> = Database::verify;
    let _: Upkeep<UpgradeSummary> = Database::upgrade;
    let _: Querying = Database::query;
    assert_eq!(Database::at("a.db").path(), Path::new("a.db"));
}

/// The names on a page of `cargo doc`, before the parts that traits add.
fn names_on(page: &str, html: &str) -> Vec<String> {
    let item = page.trim_end_matches(".html").split_once('.').unwrap().1;
    let own = html.split("id=\"trait-implementations\"").next().unwrap();
    let ids = own.split(" id=\"").filter_map(|rest| rest.split_once('"')?.0.split_once('.'));
    let members = ids.filter(|(kind, _)| {
        ["method", "structfield", "variant", "associatedconstant"].contains(kind)
    });
    members
        .filter(|(_, name)| !name.ends_with(".fields"))
        .map(|(_, name)| format!("{item}::{name}"))
        .chain([item.into()])
        .collect()
}

#[test]
#[ignore = "reads what `cargo doc --lib` wrote"]
fn the_public_names_are_the_listed_ones_and_each_item_has_an_example() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("doc").join("ninefold");
    let all = std::fs::read_to_string(folder.join("all.html")).unwrap();
    let links = all.split("href=\"").filter_map(|rest| rest.split('"').next());
    let is_item = |link: &&str| {
        link.ends_with(".html") && !link.contains('/') && link.matches('.').count() == 2
    };
    let mut names = BTreeSet::new();
    for page in links.filter(is_item) {
        let html = std::fs::read_to_string(folder.join(page)).unwrap();
        assert!(html.contains("rust-example-rendered"), "{page} has no example");
        names.extend(names_on(page, &html));
    }
    let listed = std::fs::read_to_string(project_file("tests/public-api.txt")).unwrap();
    let listed: BTreeSet<_> = listed.split_whitespace().map(str::to_owned).collect();
    assert_eq!((&names - &listed, &listed - &names), Default::default(), "(new, gone)");
}

#[test]
fn cancelling_or_failing_one_job_leaves_another() {
    let (dir, puzzles) = (Sandbox::new(), many(400));
    let [steady, cancelled, failing] = ["a.db", "b.db", "c.db"].map(|name| {
        let database = Database::at(dir.path(name));
        database.import_puzzles("many", puzzles.lines(), &Context::default()).unwrap();
        database
    });
    // The steady job is held at its start, and goes on once the other two have come and gone.
    let meeting = Arc::new(Barrier::new(2));
    let held = meeting.clone();
    let patient = Context::default().with_observer(move |event| {
        if matches!(event, Event::Started { stage: "classic", .. }) {
            held.wait();
            held.wait();
        }
    });
    let (request, stopper) = (SolveRequest::default(), Context::default());
    std::thread::scope(|scope| {
        let solving = scope.spawn(|| steady.solve(&request, &patient));
        meeting.wait();
        let impatient = stopper.clone().with_observer(move |_| stopper.cancel());
        let stopped = cancelled.solve(&request, &impatient);
        let full = std::io::Cursor::new([0; 100]);
        let context = Context::default();
        let failed = failing.export(&ExportRequest::default(), full, &context);
        meeting.wait();
        assert!(matches!(stopped, Err(Error::Interrupted(_))), "{stopped:?}");
        assert!(matches!(failed, Err(Error::Io(_))), "{failed:?}");
        let total = solving.join().unwrap().unwrap().total;
        assert_eq!(total.deduced + total.guessed, 400);
        assert_eq!(cancelled.solve(&request, &context).unwrap().total, total);
    });
}
