//! The lab's data in words, for the command line, the HTML report and the inspector alike.

mod access;
mod diagnostic;
mod html;
mod json;
mod plot;
mod review;
mod text;
mod verdict;

pub use access::{meaning, operation};
pub use diagnostic::{Diagnostic, Share};
pub use review::Review;

/// `1 frame`, `2 frames`.
fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
