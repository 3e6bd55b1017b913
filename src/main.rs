//! The `ralphloop` program.
use ralphloop::language::*;
fn main() {
    for line in std::io::stdin().lines() {
        let v: serde_json::Value = serde_json::from_str(&line.unwrap()).unwrap();
        let r = Grammar::builtin().read(
            v["text"].as_str().unwrap(),
            if v["active"] == true { Situation::Active } else { Situation::Idle },
        );
        let mut o = serde_json::to_value(&r.frame).unwrap();
        if r.offer.is_some() {
            o["offer"] = true.into();
        }
        o["why"] = r
            .matches
            .iter()
            .map(|m| {
                format!("{}={}{:?}", m.rule, m.score, m.cues.iter().map(|c| c.0.as_str()).collect::<Vec<_>>())
            })
            .collect::<Vec<_>>()
            .join(" ")
            .replace('"', "")
            .into();
        println!("{o}");
    }
}
