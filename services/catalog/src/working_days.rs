//! The days of the week on which parcels move.

use jiff::ToSpan;
use jiff::civil::Date;
use serde::Deserialize;

const NAMES: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Deserialize)]
#[serde(untagged, expecting = "working_days must be true, false or a list such as [\"mon\", \"tue\"]")]
enum Written {
    SkipsWeekends(bool),
    Named(Vec<String>),
}

/// From Monday on, whether each day counts. At least one does, and by default all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Written")]
pub struct WorkingDays([bool; 7]);

impl Default for WorkingDays {
    fn default() -> Self {
        Self([true; 7])
    }
}

impl TryFrom<Written> for WorkingDays {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let names = match written {
            Written::SkipsWeekends(skips) => return Ok(Self(std::array::from_fn(|day| day < 5 || !skips))),
            Written::Named(names) if names.is_empty() => return Err("working_days needs at least one day".into()),
            Written::Named(names) => names,
        };
        let mut days = [false; 7];
        for name in names.iter().map(|name| name.trim().to_lowercase()) {
            let day = NAMES.iter().position(|whole| name.len() >= 2 && whole.starts_with(&name));
            days[day.ok_or_else(|| format!("working_days has {name:?}; use mon, tue, wed, thu, fri, sat or sun"))?] =
                true;
        }
        Ok(Self(days))
    }
}

impl WorkingDays {
    /// For each day after `start`, whether it counts.
    fn following(self, start: Date) -> impl Iterator<Item = bool> {
        self.0.into_iter().cycle().skip(start.weekday().to_monday_one_offset() as usize)
    }

    /// The date on which `days` working days after `start` are over.
    pub fn after(self, start: Date, days: u16) -> Date {
        let ends = (1_i64..).zip(self.following(start)).filter_map(|(passed, counts)| counts.then_some(passed));
        start.saturating_add(ends.take(days.into()).last().unwrap_or(0).days())
    }

    /// How many of the `days` after `start` are working days.
    pub fn count(self, start: Date, days: u16) -> u16 {
        self.following(start).take(days.into()).map(u16::from).sum()
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn read(json: &str) -> Result<WorkingDays, String> {
        serde_json::from_str(json).map_err(|error| error.to_string())
    }

    #[test]
    fn days_off_are_skipped() {
        let thursday = date(2030, 5, 2);
        for (written, third_day) in [("false", 5), ("true", 7), (r#"["Sunday", "mon", "tue", "wed", "thu"]"#, 7)] {
            assert_eq!(read(written).unwrap().after(thursday, 3), date(2030, 5, third_day), "{written}");
        }
        let weekdays = read("true").unwrap();
        assert_eq!(weekdays.after(date(2030, 5, 4), 0), date(2030, 5, 4));
        assert_eq!([0, 1, 3, 4, 14].map(|days| weekdays.count(thursday, days)), [0, 1, 1, 2, 10]);
    }

    #[test]
    fn a_wrong_value_names_the_right_ones() {
        assert!(read(r#"["mnday"]"#).unwrap_err().contains("use mon, tue"));
        assert!(read("[]").unwrap_err().contains("at least one"));
        assert!(read("5").unwrap_err().contains("true, false or a list"));
    }
}
