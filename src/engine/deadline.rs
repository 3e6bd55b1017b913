//! Turns a time of day into a moment.

use jiff::{Timestamp, ZonedDateTime};

use crate::language::TimeOfDay;

/// The first moment after `now` at which the user's clock shows this time.
pub fn next(time: TimeOfDay, now: &ZonedDateTime) -> Option<Timestamp> {
    let hours = [time.hour, if time.ambiguous { (time.hour + 12) % 24 } else { time.hour }];
    let days = [now.date(), now.date().tomorrow().ok()?];
    let on_the_clock =
        days.iter().flat_map(|day| hours.map(|hour| day.at(hour as i8, time.minute as i8, 0, 0)));
    let moments = on_the_clock.filter_map(|clock| now.time_zone().to_timestamp(clock).ok());
    moments.filter(|moment| *moment > now.timestamp()).min()
}

#[cfg(test)]
mod tests {
    use jiff::tz::{TimeZone, offset};

    use super::*;

    #[test]
    fn the_coming_one_is_meant_on_the_users_own_clock() {
        let now = "2026-03-01T21:00:00Z"
            .parse::<Timestamp>()
            .unwrap()
            .to_zoned_datetime(TimeZone::fixed(offset(1)));
        let hours_to = |(hour, ambiguous)| {
            next(TimeOfDay { hour, minute: 0, ambiguous }, &now)
                .unwrap()
                .duration_since(now.timestamp())
                .as_hours()
        };
        assert_eq!(
            [(7, false), (23, false), (11, true), (11, false), (22, false)].map(hours_to),
            [9, 1, 1, 13, 24]
        );
    }
}
