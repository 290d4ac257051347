//! The manual against the product.

use std::fs::{read_dir, read_to_string};
use std::path::PathBuf;

use crate::sandbox::{Sandbox, project_file};

/// The README and every page under `docs/`, with its text.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = read_dir(project_file("docs")).unwrap().map(|entry| entry.unwrap().path());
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
        assert!(name == "README.md" || readme.contains(&format!("(docs/{name})")), "{name}");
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
