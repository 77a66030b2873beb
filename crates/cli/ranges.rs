//! Ranges as options give them: `A..B` leaves B out, and `A-B` and `A..=B` take it in.

use std::ops::RangeInclusive;

type Parsed = Result<RangeInclusive<u64>, String>;

/// A lone number is a count, as `--frames` is for the other commands.
pub(crate) fn frames(text: &str) -> Parsed {
    match text.parse::<u64>() {
        Ok(count) => decimal(&format!("0..{count}")),
        Err(_) => decimal(text),
    }
}

pub(crate) fn decimal(text: &str) -> Parsed {
    range(text, |number| number.parse().map_err(|_| format!("`{number}` is not a whole number")))
}

pub(crate) fn hexadecimal(text: &str) -> Parsed {
    range(&text.to_ascii_lowercase(), |number| {
        let digits = number.trim_start_matches("0x").trim_start_matches('$').trim_end_matches('h');
        u64::from_str_radix(digits, 16)
            .map_err(|_| format!("`{number}` is not a hexadecimal number"))
    })
}

/// Either end may be left open.
fn range(text: &str, number: impl Fn(&str) -> Result<u64, String>) -> Parsed {
    let parts =
        ["..=", "..", "-"].into_iter().find_map(|dots| Some((dots, text.split_once(dots)?)));
    let Some((dots, (start, end))) = parts else {
        return number(text.trim()).map(|only| only..=only);
    };
    let start = if start.is_empty() && dots != "-" { 0 } else { number(start.trim())? };
    let end = if end.is_empty() { u64::MAX } else { number(end.trim())? };
    match end.checked_sub((dots == "..").into()).filter(|&last| last >= start) {
        Some(last) => Ok(start..=last),
        None => Err("the range is empty; A..B stops before B, and A-B includes it".into()),
    }
}
