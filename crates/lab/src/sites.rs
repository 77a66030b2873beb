//! Sites as keys: numbered for tables, and grouped as a person names them.

use std::collections::HashMap;

use retrace_machine::Site;

/// Sites remembered without hashing. A loop's accesses come from a handful.
const RECENT: usize = 4;

/// Gives each site a small number, in order of appearance.
#[derive(Default)]
pub(crate) struct Sites {
    list: Vec<Site>,
    numbers: HashMap<Site, u32>,
    recent: [Option<(Site, u32)>; RECENT],
}

impl Sites {
    #[inline]
    pub fn number(&mut self, site: Site) -> u32 {
        if let Some(&(_, number)) = self.recent.iter().flatten().find(|(recent, _)| *recent == site)
        {
            return number;
        }
        let number = *self.numbers.entry(site).or_insert_with(|| {
            self.list.push(site);
            self.list.len() as u32 - 1
        });
        self.recent.rotate_right(1);
        self.recent[0] = Some((site, number));
        number
    }

    pub fn site(&self, number: u32) -> Site {
        self.list[number as usize]
    }

    pub fn into_list(self) -> Vec<Site> {
        self.list
    }
}

/// A site as reports name it: two calls on one line of Rust are the same place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Line(&'static str, u32),
    Other(Site),
}

impl From<Site> for Place {
    fn from(site: Site) -> Self {
        match site {
            Site::Rust(location) => Self::Line(location.file(), location.line()),
            other => Self::Other(other),
        }
    }
}

/// Whether two sites are one statement, as a REP MOVSW and the MOVSB after it are.
pub(crate) fn same_statement(a: Site, b: Site) -> bool {
    const STATEMENT_BYTES: u32 = 8;
    match (a, b) {
        (Site::Code { at: a, caller }, Site::Code { at: b, caller: other }) => {
            caller == other && a.linear().abs_diff(b.linear()) <= STATEMENT_BYTES
        }
        _ => Place::from(a) == Place::from(b),
    }
}
