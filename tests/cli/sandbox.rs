//! Runs the real binary in a fresh folder.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// Solved by singles.
pub const EASY: &str =
    "....7.......258.46.9.6....27..9....1...4.172..3...64..3.....6.5..4.........1.....";
/// Rated 7.6, so `classic` has to guess.
pub const HARD: &str =
    ".29...6....87...2........5...59..3...4..12..6...4.7.....6..9..1.....84...5.....6.";
/// Rated 11.6, which takes a thousand times as long as most.
pub const SLOW: &str =
    "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1";
/// A `--timeout` that has run out before any work begins.
pub const NO_TIME: &str = "0.000000001";

/// A file of the checkout.
pub fn project_file(name: &str) -> String {
    format!("{}/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A file of the folder `shared` beside the checkout, for `#[ignore]`d tests.
pub fn shared_file(name: &str) -> String {
    project_file(&format!("../shared/{name}"))
}

/// Tests that run in the background or under `nohup` ignore some signals, and so would the binary.
/// A signal with a handler is back to its default in a child.
#[cfg(unix)]
fn heed_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            let always = std::sync::Arc::new(true.into());
            signal_hook::flag::register_conditional_default(signal, always).unwrap();
        }
    });
}

/// A fresh folder, deleted on drop.
pub struct Sandbox(tempfile::TempDir);

/// What a run of the binary did.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    /// The signal that it died of.
    pub signal: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        #[cfg(unix)]
        heed_signals();
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary, ready to start in this folder with every stream piped.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ninefold"));
        command.args(args).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(args).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        std::thread::scope(|scope| {
            // The command may end without reading its input.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap().into()
        })
    }

    /// The commands that the main help lists.
    pub fn commands(&self) -> Vec<String> {
        let help = self.run(&["--help"]).success().stdout;
        let lines = help.lines().take_while(|&line| line != "Options:");
        let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        let names: Vec<_> = names.filter(|name| !name.is_empty()).map(str::to_owned).collect();
        assert!(names.contains(&"analyze".to_owned()));
        names
    }

    /// The rows of a query on `puzzles.db` through plain SQLite: a line each, with `|` between values.
    pub fn sql(&self, query: &str) -> String {
        self.sql_on("puzzles.db", query)
    }

    pub fn sql_on(&self, database: &str, query: &str) -> String {
        use rusqlite::types::Value;
        let flags = rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY;
        let connection = rusqlite::Connection::open_with_flags(self.path(database), flags).unwrap();
        // The shell and Python have it, but the bundled SQLite may not.
        let sqrt = |call: &mut rusqlite::functions::Context| {
            Ok(call.get::<Option<f64>>(0)?.map(f64::sqrt))
        };
        connection.create_scalar_function("sqrt", 1, Default::default(), sqrt).unwrap();
        let mut statement = connection.prepare(query).unwrap();
        let columns = statement.column_count();
        let text = |value: Value| match value {
            Value::Null => String::new(),
            Value::Integer(number) => number.to_string(),
            Value::Real(number) => format!("{number:?}"),
            Value::Text(text) => text,
            Value::Blob(bytes) => format!("{bytes:02x?}"),
        };
        let rows = statement
            .query_map([], |row| (0..columns).map(|index| row.get(index).map(text)).collect());
        let lines: Vec<_> =
            rows.unwrap().map(|row: Result<Vec<_>, _>| row.unwrap().join("|")).collect();
        lines.join("\n")
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).expect("the product prints UTF-8");
        Self {
            code: output.status.code(),
            #[cfg(unix)]
            signal: std::os::unix::process::ExitStatusExt::signal(&output.status),
            #[cfg(not(unix))]
            signal: None,
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    /// Checks that it died of `INT` or `TERM`.
    #[track_caller]
    pub fn dies_of(self, name: &str) -> Self {
        assert_eq!(self.signal, Some(if name == "INT" { 2 } else { 15 }), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn success(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn prints(self, stdout: &str) -> Self {
        assert_eq!(self.stdout, stdout, "standard error: {}", self.stderr);
        self
    }

    /// Checks that standard error contains `part`.
    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(self.stderr.contains(part), "expected {part:?} in {:?}", self.stderr);
        self
    }
}
