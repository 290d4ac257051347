//! No input makes the reader panic or hang. That nothing is lost is tested in `accounting`.

use std::fs;
use std::path::Path;

use fastrand::Rng;

use super::items;
use crate::adapters::input::read_position;

const SPLINTERS: [&str; 28] = [
    "\n", "\n\n", "\r", " ", "\t", ",", ";", "\"", "|", "#", "[", "]", "{", "}", "<", ">", "&",
    ":", "-", ".", "0", "5", "x", "é", "…", "\u{feff}", "\0", "│",
];

fn samples() -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats");
    let files = ["good", "bad", "harder", "wild"]
        .into_iter()
        .flat_map(|kind| fs::read_dir(folder.join(kind)).unwrap());
    let mut paths: Vec<_> =
        files.map(|file| file.unwrap().path()).filter(|path| path.is_file()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

fn damaged(samples: &[Vec<u8>], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = rng.choice(samples).unwrap().clone();
    for _ in 0..rng.usize(1..8) {
        let start = rng.usize(..=bytes.len());
        let end = bytes.len().min(start + [0, 0, 1, 1, 9, 81, 999][rng.usize(..7)]);
        let insert = match rng.u8(..5) {
            0 => Vec::new(),
            1 => vec![rng.u8(..)],
            2 => {
                let other = rng.choice(samples).unwrap();
                other
                    .iter()
                    .skip(rng.usize(..=other.len()) * rng.usize(..2))
                    .take(rng.usize(..300))
                    .copied()
                    .collect()
            }
            3 => rng.choice(SPLINTERS).unwrap().repeat(rng.usize(..90)).into_bytes(),
            _ => rng.choice(SPLINTERS).unwrap().into(),
        };
        bytes.splice(start..end, insert);
    }
    bytes
}

fn survives(seeds: std::ops::Range<u64>) {
    let samples = samples();
    for seed in seeds {
        let bytes = damaged(&samples, &mut Rng::with_seed(seed));
        let checked = std::panic::catch_unwind(|| {
            let items = items(&bytes);
            assert!(!items.is_empty());
            for (item, ordinal) in items.iter().zip(1..) {
                assert_eq!(item.place.ordinal, ordinal);
                if let Some(fields) = item.content.as_ref().ok().and_then(|e| e.fields.as_ref()) {
                    assert!(serde_json::from_str::<serde_json::Value>(fields).unwrap().is_object());
                }
            }
            let _ = read_position(&String::from_utf8_lossy(&bytes));
        });
        assert!(checked.is_ok(), "seed {seed}: {:?}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn damaged_samples_give_items_or_faults() {
    survives(0..2500);
}

#[test]
#[ignore = "takes minutes"]
fn slow_many_more_damaged_samples_give_items_or_faults() {
    survives(2500..200_000);
}

#[test]
fn damage_to_one_line_never_costs_the_puzzles_on_the_others() {
    let (a, b) = (super::A, super::B);
    let lines =
        [a.to_owned(), format!("7,{a},hard"), format!("{{\"id\": 7, \"puzzle\": \"{a}\"}}")];
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let line = rng.choice(&lines).unwrap();
        let (middle, good) = (damaged(&[line.clone().into()], &mut rng), line.replace(a, b));
        let text =
            [format!("{good}\n").as_bytes(), &middle, format!("\n{good}\n{good}").as_bytes()]
                .concat();
        let is_b =
            |item: &&super::Item| item.content.as_ref().is_ok_and(|e| e.grid.to_string() == b);
        let kept = items(&text).iter().filter(is_b).count();
        assert_eq!(kept, 3, "seed {seed}: {:?}", String::from_utf8_lossy(&text));
    }
}

#[test]
fn a_lone_digit_with_an_invisible_mark_holds_up_no_later_puzzle() {
    for mark in ['\u{200b}', '\u{feff}'] {
        let items = items(format!("title\n{mark}5\n{}\n", super::A).as_bytes());
        let is_read = |item: &super::Item| {
            item.content.as_ref().is_ok_and(|entry| entry.grid.to_string() == super::A)
        };
        assert!(items.iter().any(is_read), "{mark:?}");
    }
}
