//! What a report calls its sources and its database. It may be published, so it has no absolute path
//! and no user's name.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

/// For each path, the least of its end that tells it from the others, and whether that does.
pub fn short_names<'p>(paths: &[&'p str]) -> Vec<(&'p str, bool)> {
    let mut holders = HashMap::<_, usize>::new();
    for ending in paths.iter().flat_map(|path| endings(path)) {
        *holders.entry(ending).or_default() += 1;
    }
    let name = |path: &&'p str| {
        let own = endings(path).into_iter().min_by_key(|ending| holders[ending]);
        own.map_or(("", false), |own| (own, holders[own] == 1))
    };
    paths.iter().map(name).collect()
}

/// The last part of a path of any system.
pub fn file_name(path: &str) -> &str {
    endings(path).first().copied().unwrap_or_default()
}

/// The database as commands name it: as it was given if that leads only down, or else by its file's name.
pub fn database(path: &Path) -> PathBuf {
    let leads_down =
        path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if leads_down { path.into() } else { path.file_name().unwrap_or_default().into() }
}

/// The file name of a path, then that with its folder, and so on, short of the root and of a user's home.
fn endings(path: &str) -> Vec<&str> {
    let parts: Vec<_> = path.split_inclusive(['/', '\\']).collect();
    let is = |index: usize, names: &[&str]| {
        let part = parts[index].trim_end_matches(['/', '\\']);
        names.iter().any(|name| name.eq_ignore_ascii_case(part))
    };
    let is_private = |index: usize| {
        let is_home =
            index > 0 && is(index - 1, &["home", "Users"]) || index == 1 && is(1, &["root"]);
        is_home || is(index, &["", ".", ".."]) || parts[index].contains(':')
    };
    let (mut start, mut endings) = (path.len(), Vec::new());
    for index in
        (0..parts.len()).rev().take_while(|&index| index + 1 == parts.len() || !is_private(index))
    {
        start -= parts[index].len();
        endings.push(&path[start..]);
    }
    endings
}
