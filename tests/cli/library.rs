//! The Rust library as a program outside the crate sees it.

use std::io::Sink;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Barrier};

use ninefold::*;

use crate::sandbox::{EASY, Sandbox};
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

#[test]
fn keywords_fill_a_request_and_a_fault_names_its_field() {
    let read = |json: &str| from_keywords::<SolveRequest>(serde_json::from_str(json).unwrap());
    let request = read(
        r#"{"rules": ["singles", "x-wing"], "timeout": 0.5, "tier": "Easy,hard", "rating": [3, null],
            "clues": "20..24", "uses": ["guess", "x-wing"], "source": 7, "where": "id > 2", "name": null}"#,
    );
    let SolveRequest { rules, timeout, selection, .. } = request.unwrap();
    assert_eq!((rules.rules().len(), timeout.unwrap().as_millis()), (3, 500));
    assert_eq!(
        selection.to_string(),
        "from 7; tier easy or hard; ER from 3; clues from 20 up to 24; using guess; using x-wing; where id > 2"
    );

    let unknown = read(r#"{"tiers": "easy"}"#).unwrap_err();
    assert_eq!(unknown.to_string(), "there is no option `tiers`; did you mean `tier`?");
    let wrong = read(r#"{"redo": true, "clues": "9..3"}"#).unwrap_err();
    assert!(matches!(wrong, Error::Request(_)));
    assert_eq!(wrong.field(), Some("clues"));
    assert_eq!(wrong.spelled(&Spelling::Flags("a.db".into())), "--clues: 9 is above 3");
}

#[test]
fn an_analysis_of_two_sources_measures_what_shows_their_overlap() {
    let dir = Sandbox::new();
    dir.write("a.txt", EASY);
    dir.write("b.txt", EASY.replacen('.', &solved_first_cell(), 1));
    let request = AnalyzeRequest::new([dir.path("a.txt"), dir.path("b.txt")]);
    let summary = Database::at(dir.path("puzzles.db")).analyze(&request, &Context::default());
    assert_eq!(summary.unwrap().tiers.iter().map(|(_, count)| count).sum::<u64>(), 2);
    assert_eq!(dir.sql("SELECT count(*), count(DISTINCT solution_class) FROM measures"), "2|1");
}

fn solved_first_cell() -> String {
    solve(&EASY.parse().unwrap(), &RuleSet::default()).board.to_string()[..1].into()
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
