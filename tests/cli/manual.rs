//! The manual against the product.

use std::fs::{read_dir, read_to_string};
use std::path::PathBuf;

use crate::sandbox::{Ran, Sandbox, project_file};

/// The README and every page under `docs/`, with its text.
fn pages() -> Vec<(PathBuf, String)> {
    let entries =
        ["docs", "docs/contributing"].map(|folder| read_dir(project_file(folder)).unwrap());
    let docs = entries.into_iter().flatten().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.is_file()).chain([project_file("README.md").into()]);
    paths.map(|path| (path.clone(), read_to_string(path).unwrap())).collect()
}

/// Each command with its `--help`.
fn commands() -> Vec<(String, String)> {
    let dir = Sandbox::new();
    let with_help = |name: &String| (name.clone(), dir.run(&[name, "--help"]).success().stdout);
    dir.commands().iter().map(with_help).collect()
}

fn flags(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_lowercase() && c != '-')
        .filter(|word| word.starts_with("--") && !word.ends_with('-'))
}

#[test]
fn every_command_has_examples_and_the_manual_has_all_its_flags() {
    let manual: String = pages().into_iter().map(|(_, text)| text).collect();
    let commands = commands();
    assert!(commands.len() >= 18);
    for (name, help) in commands {
        let (_, examples) =
            help.split_once("Examples:").unwrap_or_else(|| panic!("{name} has no examples"));
        assert!(examples.contains(&format!("ninefold {name}")), "{name}");
        assert!(manual.contains(&format!("ninefold {name}")), "the manual never runs {name}");
        for flag in flags(&help) {
            assert!(flags(&manual).any(|known| known == flag), "the manual lacks {name} {flag}");
        }
    }
}

#[test]
fn the_manual_gives_a_command_only_flags_that_it_has() {
    let pages = pages();
    for (name, help) in commands() {
        let call = format!("ninefold {name} ");
        for (path, text) in &pages {
            for after in text.split(&call).skip(1) {
                let arguments = after.split(['\n', '`', '|', ';', '&', '#']).next().unwrap();
                for flag in flags(arguments) {
                    assert!(
                        flags(&help).any(|known| known == flag),
                        "{}: {name} {flag}",
                        path.display()
                    );
                }
            }
        }
    }
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    let readme = read_to_string(project_file("README.md")).unwrap();
    for (path, text) in pages() {
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(name == "README.md" || readme.contains(&format!("/{name})")), "{name}");
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let linked = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(linked.exists(), "{name}: {target}");
            let is_anchor = |line: &str| {
                let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
                line.starts_with('#')
                    && title.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
                        == anchor
            };
            assert!(
                anchor.is_empty() || read_to_string(linked).unwrap().lines().any(is_anchor),
                "{name}: {target}"
            );
        }
    }
}

/// Each `$` line of the page's console blocks, with what follows it.
fn sessions(page: &str) -> Vec<(String, String)> {
    let text = read_to_string(project_file(page)).unwrap();
    let blocks = text.split("```").filter_map(|block| block.strip_prefix("console"));
    let commands = blocks.flat_map(|block| block.trim_end().split("\n$ ").skip(1));
    let parts = commands.map(|command| command.split_once('\n').unwrap_or((command, "")));
    parts.map(|(command, output)| (command.into(), output.into())).collect()
}

#[test]
#[cfg(unix)]
fn the_readme_and_the_tutorial_print_what_they_show() {
    let dir = Sandbox::new();
    for folder in ["data", "docs"] {
        std::os::unix::fs::symlink(project_file(folder), dir.path(folder)).unwrap();
    }
    let all = [sessions("docs/tutorial.md"), sessions("README.md")];
    assert!(all[0].len() > 10 && all[1].len() > 1);
    // The tutorial adds puzzles and runs at its end, so the README goes first.
    for (command, shown) in all.iter().rev().flatten() {
        let script =
            format!("ninefold() {{ '{}' \"$@\"; }}; {command}", env!("CARGO_BIN_EXE_ninefold"));
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", &script]).current_dir(dir.path(".")).output().unwrap();
        assert_eq!(Ran::from(output).success().stdout.trim_end(), shown, "{command}");
    }
    for made in
        ["puzzles-report/index.html", "coverage.svg", "effort.svg", "solve.html", "book.pdf"]
    {
        assert!(dir.path(made).exists(), "{made}");
    }
}
