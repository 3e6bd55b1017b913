//! Scores the reader on labelled messages.

use std::fmt;
use std::path::Path;

use ralphloop::language::{Frame, Intent, parse};
use serde::Deserialize;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/messages");
/// The batches of everyday messages. The others were written to be hard.
const EVERYDAY: [u32; 20] = [1, 2, 3, 4, 5, 12, 13, 14, 15, 18, 19, 24, 25, 29, 30, 32, 33, 34, 35, 36];

#[derive(Deserialize)]
struct Labelled {
    text: String,
    #[serde(default)]
    active: bool,
    #[serde(default)]
    kind: String,
    #[serde(flatten)]
    frame: Frame,
}

#[derive(Clone, Copy, Default)]
struct Share {
    part: usize,
    whole: usize,
}

impl Share {
    fn count(&mut self, holds: bool) {
        self.part += usize::from(holds);
        self.whole += 1;
    }

    /// Not a number if nothing was counted, which meets no target.
    fn percent(self) -> f64 {
        100.0 * self.part as f64 / self.whole as f64
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} of {} ({:.1}%)", self.part, self.whole, self.percent())
    }
}

#[derive(Default)]
struct Score {
    intents: Share,
    start_frames: Share,
    false_starts: Share,
    /// Orders that start a loop, and those that neither start nor ask.
    started: Share,
    lost: Share,
    misses: Vec<String>,
}

impl Score {
    fn of(batch: &str) -> Self {
        let mut score = Self::default();
        for line in batch.lines().filter(|line| !line.trim().is_empty()) {
            let Labelled { text, active, kind, frame: wanted } = serde_json::from_str(line).expect(line);
            let read = parse(&text, active);
            // Labels do not say whether a limit adds to the loop's own, or whether to ask, and they leave out provisos.
            let (protect, ignore, skip_sections) = Default::default();
            let got = Frame {
                more: false,
                ask: false,
                protect,
                ignore,
                skip_optional: false,
                skip_sections,
                ..read.clone()
            };
            if wanted.intent == Intent::Start {
                score.started.count(read.intent == Intent::Start);
                score.lost.count(read.intent != Intent::Start && !read.ask);
            }
            score.intents.count(got.intent == wanted.intent);
            match wanted.intent {
                Intent::Start => score.start_frames.count(got == wanted),
                Intent::None if kind != "none-plain" => score.false_starts.count(got.intent == Intent::Start),
                _ => {}
            }
            if got != wanted {
                let [wanted, got] = [wanted, got].map(|frame| serde_json::to_string(&frame).unwrap());
                score.misses.push(format!("{text:?}\n  label {wanted}\n  read  {got}"));
            }
        }
        score
    }

    fn meets_the_targets(&self) -> bool {
        self.intents.percent() >= 97.0
            && self.start_frames.percent() >= 90.0
            && self.false_starts.percent() <= 1.0
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { intents, start_frames, false_starts, misses, .. } = self;
        misses.iter().try_for_each(|miss| writeln!(f, "{miss}"))?;
        write!(f, "| {intents} | {start_frames} | {false_starts} |")
    }
}

fn read(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    std::fs::read_to_string(path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()))
}

fn batches(numbers: impl Iterator<Item = u32>) -> String {
    numbers.map(|number| read(format!("{FOLDER}/{number:02}.jsonl"))).collect()
}

#[test]
fn real_peoples_orders_start_or_ask_and_their_look_alikes_do_nothing() {
    let orders = read(format!("{FOLDER}/orders.jsonl"));
    let score = Score::of(&orders);
    println!("orders: {} start, {} are lost", score.started, score.lost);
    assert!(
        score.started.percent() >= 65.0 && score.lost.percent() <= 3.0,
        "{} {}",
        score.started,
        score.lost
    );
    assert_eq!(score.intents.whole - score.intents.part, score.started.whole - score.started.part, "{score}");
}

#[test]
fn every_everyday_batch_meets_the_targets() {
    for number in EVERYDAY {
        let score = Score::of(&batches([number].into_iter()));
        assert!(score.intents.whole >= 200 && score.meets_the_targets(), "batch {number}:\n{score}");
    }
    println!("everyday: {}", Score::of(&batches(EVERYDAY.into_iter())).to_string().lines().last().unwrap());
}

/// The agent declines these false starts, or fails to; the grammar has no exception for each.
#[test]
fn messages_written_to_be_hard_are_read_no_worse_than_is_published() {
    let stories = ["tuning", "held-out"].map(|name| read(format!("{FOLDER}/intents/{name}.jsonl"))).concat();
    let score = Score::of(&(batches((1..=36).filter(|number| !EVERYDAY.contains(number))) + &stories));
    println!("hard: {} start, {} are lost, {} false starts", score.started, score.lost, score.false_starts);
    assert!(
        score.started.percent() >= 96.0 && score.lost.percent() <= 0.5,
        "{} {}",
        score.started,
        score.lost
    );
    assert!(score.false_starts.percent() <= 2.0, "{}", score.false_starts);
}

#[test]
fn the_scorer_counts_each_kind_of_miss() {
    let score = Score::of(
        r#"{"text": "run ralph", "active": false, "kind": "start", "intent": "start"}
        {"text": "run ralph", "active": false, "kind": "start", "intent": "start", "task": "x"}
        {"text": "run ralph", "active": false, "kind": "none-quoted", "intent": "none"}
        {"text": "hello", "active": false, "kind": "none-plain", "intent": "none"}"#,
    );
    assert!(score.to_string().ends_with("| 3 of 4 (75.0%) | 1 of 2 (50.0%) | 1 of 1 (100.0%) |"), "{score}");
    assert!(score.misses.len() == 2 && !score.meets_the_targets());
}
