//! Damaged samples are read or refused, never a panic. `STRATIFORM_MUTATIONS` sets how many of each are tried.
#![allow(clippy::unwrap_used)]

use stratiform_formats::model::Rng;
use stratiform_formats::{Answer, Document, Error, Format, Joined, Reader, Status};

use crate::results::{both, leased};
use crate::run_logs::{SACCT, SWF, TRACE};
use crate::support::*;

const PIECES: [&str; 30] = [
    "\"",
    ",",
    ";",
    "\n",
    "|",
    "{",
    "}",
    "[",
    "]",
    "<",
    ">",
    "\\",
    "-",
    "->",
    ":",
    ".",
    "#",
    " ",
    "é",
    "\u{a0}",
    "0",
    "1e999",
    "1e18",
    "NaN",
    "18446744073709551615",
    "null",
    "'",
    "=",
    "/*",
    "\t",
];

fn mutants(sample: &[u8], stream: usize) -> impl Iterator<Item = Vec<u8>> {
    let count = std::env::var("STRATIFORM_MUTATIONS").map_or(400, |count| count.parse().unwrap());
    let mut rng = Rng::stream(0, stream as u64);
    (0..count).map(move |_| {
        let mut bytes = sample.to_vec();
        for _ in 0..=rng.below(3) {
            let from = rng.below(bytes.len() + 1);
            let to = bytes.len().min(from + rng.below(6));
            match rng.below(12) {
                0 => bytes.truncate(from),
                1 | 2 => _ = bytes.drain(from..to),
                3 => bytes.insert(from, rng.bits() as u8),
                4 => _ = bytes.splice(from..from, sample[rng.below(sample.len())..].iter().copied().take(40)),
                _ => _ = bytes.splice(from..to, PIECES[rng.below(PIECES.len())].bytes()),
            }
        }
        bytes
    })
}

fn is_well_told(error: &Error) -> bool {
    let places = error.diagnostics().iter().filter_map(|one| one.place());
    error.diagnostics().iter().all(|one| one.file() == Some("file"))
        && places.into_iter().all(|place| place.excerpt().get(place.span()).is_some())
}

#[test]
fn workloads_and_platforms() {
    let texts = [
        TASKS,
        DATED,
        NATIVE,
        PRICES,
        DAX,
        DOT,
        STG,
        WF_FLAT,
        WF_SPLIT,
        SWF,
        SACCT,
        TRACE,
        "2 2\n1\n2\n3\n4\n",
        "id,a,b\nx,1,2\n",
        "5\n7\n",
    ];
    let made = [written(Document::from(&read(NATIVE)), Format::Json).unwrap(), xlsx(&[TASKS]), gzip(TASKS.as_bytes())];
    let mut accepted = 0;
    for (index, sample) in texts.map(Vec::from).iter().chain(&made).enumerate() {
        let format = read(&**sample).format();
        for (turn, bytes) in mutants(sample, index).enumerate() {
            let shown = String::from_utf8_lossy(&bytes).into_owned();
            match Reader::new().read(file(bytes).with_format(format.filter(|_| turn % 2 == 0))) {
                Err(error) => assert!(is_well_told(&error), "{error}\n{shown}"),
                Ok(input) => {
                    accepted += 1;
                    let json = written(Document::from(&input), Format::Json).unwrap();
                    assert_eq!(written(Document::from(&read(&*json)), Format::Json).unwrap(), json, "{shown}");
                    _ = Joined::new(input, []);
                }
            }
        }
    }
    assert!(accepted > 300, "{accepted}");
}

#[test]
fn schedules() {
    let (problem, schedule) = leased();
    for (index, sample) in both(&Answer::new(&problem, Status::Feasible).with_schedule(&schedule)).iter().enumerate() {
        for bytes in mutants(sample, index) {
            match Reader::new().schedule(file(bytes), &problem) {
                Err(error) => assert!(is_well_told(&error), "{error}"),
                Ok(stored) => {
                    let violations = stored.check(&problem);
                    let answer = Answer::new(&problem, Status::Invalid).with_violations(&violations);
                    let [json, _] = both(&answer.with_schedule(stored.schedule()));
                    serde_json::from_slice::<serde_json::Value>(&json).unwrap();
                }
            }
        }
    }
}
