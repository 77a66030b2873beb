//! Which events to print.

use std::ops::RangeInclusive;

use retrace_vga::Beam;

use super::line::{Access, Kind};
use crate::ranges;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Filters")]
pub(super) struct Filter {
    /// Only these kinds of event
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',', ignore_case = true)]
    kinds: Vec<Kind>,

    /// Only these ports, in hexadecimal: 3C4,3C8-3C9
    #[arg(long = "port", value_name = "PORT", value_delimiter = ',', value_parser = ranges::hexadecimal)]
    ports: Vec<RangeInclusive<u64>>,

    /// Only these physical addresses, in hexadecimal: A0000-A013F
    #[arg(long = "address", value_name = "ADDRESS", value_delimiter = ',', value_parser = ranges::hexadecimal)]
    addresses: Vec<RangeInclusive<u64>>,

    /// Only while the beam is on these scanlines: 200, 0..400
    #[arg(long, value_name = "A..B", value_parser = ranges::decimal)]
    scanlines: Option<RangeInclusive<u64>>,

    /// Only these sites, or the sites in this file or segment: tear.rs:41, tear.rs, 1000:0132
    #[arg(long = "site", value_name = "SITE")]
    sites: Vec<String>,
}

impl Filter {
    pub(super) fn passes(&self, access: &Access, beam: Beam, site: &str) -> bool {
        let touches = |ranges: &[RangeInclusive<u64>], first: u64, count: u32| {
            let end = first + access.width as u64 * u64::from(count);
            ranges.iter().any(|range| first <= *range.end() && *range.start() < end)
        };
        let mut addresses = access.address.into_iter().chain(access.source);
        let at_place = (self.ports.is_empty() && self.addresses.is_empty())
            || access.port.is_some_and(|port| touches(&self.ports, port.into(), 1))
            || addresses.any(|first| touches(&self.addresses, first.into(), access.count));
        at_place
            && (self.kinds.is_empty() || self.kinds.contains(&access.kind))
            && self.scanlines.as_ref().is_none_or(|lines| lines.contains(&(beam.scanline as u64)))
            && (self.sites.is_empty() || self.sites.iter().any(|wanted| names(wanted, site)))
    }
}

/// Whether `wanted` is a site's name, or what comes before its colon, with or without folders.
fn names(wanted: &str, site: &str) -> bool {
    let file = site.rsplit(['/', '\\']).next().unwrap_or(site);
    let forms = [site, file]
        .into_iter()
        .flat_map(|name| [Some(name), name.rsplit_once(':').map(|(before, _)| before)]);
    forms.flatten().any(|form| form.eq_ignore_ascii_case(wanted))
}
