//! The rules, by subject. Each says what it takes as evidence; where a correct program could do the
//! same, it stays quiet.

pub mod interrupts;
pub mod memory;
pub mod modes;
pub mod pages;
pub mod palette;
pub mod ports;
pub mod scrolling;
pub mod waits;

use super::Severity::{Error, Note, Warning};
use super::lasting::{Lasting, State};
use super::log::{MOST_SITES, Origin};
use super::page::Page;
use super::rule::{Access, Context, Definition, RegisterWrite, Rule};
