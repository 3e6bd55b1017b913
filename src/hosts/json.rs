//! Reads a client's JSON loosely. What is missing or of another type is empty.

use serde_json::Value;

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn sum(counts: &Value, keys: &[&str]) -> u64 {
    keys.iter().filter_map(|key| counts[key].as_u64()).fold(0, u64::saturating_add)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_sum_passes_over_what_is_no_count_and_never_overflows() {
        let counts = serde_json::json!({ "a": 1, "b": "2", "c": -3, "d": u64::MAX });
        assert_eq!(
            [&["a", "b", "c", "e"][..], &["a", "d"]].map(|keys| super::sum(&counts, keys)),
            [1, u64::MAX]
        );
    }
}
