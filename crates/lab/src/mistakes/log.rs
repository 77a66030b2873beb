//! The sites that have broken one rule.

use retrace_machine::Site;

use super::Mistake;
use super::rule::Definition;
use crate::sites::Place;

/// Unrolled code can make one mistake from thousands of sites. The first few say it all.
pub(super) const MOST_SITES: usize = 16;

/// An access, as a mistake cites it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    pub site: Site,
    pub frame: u64,
    pub scanline: usize,
}

struct Entry {
    first: Origin,
    cause: String,
    count: u64,
    pardoned: bool,
}

#[derive(Default)]
pub(super) struct Log(Vec<Entry>);

impl Log {
    #[cold]
    pub fn add(&mut self, origin: Origin, cause: impl FnOnce() -> String) {
        if let Some(entry) = self.entry(origin.site) {
            entry.count += 1;
        } else if self.0.len() < MOST_SITES {
            self.0.push(Entry { first: origin, cause: cause(), count: 1, pardoned: false });
        }
    }

    /// What an accused site has done since shows that it means what it does.
    #[inline]
    pub fn pardon(&mut self, site: Site) {
        self.entry(site).into_iter().for_each(|entry| entry.pardoned = true);
    }

    /// Takes back the last few times that a site was accused.
    pub fn withdraw(&mut self, site: Site, times: u64) {
        self.entry(site).into_iter().for_each(|entry| entry.count -= times.min(entry.count));
        self.0.retain(|entry| entry.count > 0);
    }

    #[inline]
    fn entry(&mut self, site: Site) -> Option<&mut Entry> {
        self.0.iter_mut().find(|entry| Place::from(entry.first.site) == Place::from(site))
    }

    pub fn mistakes(&self, rule: &Definition) -> impl Iterator<Item = Mistake> {
        let standing = |entry: &&Entry| entry.count >= rule.threshold && !entry.pardoned;
        self.0.iter().filter(standing).map(|entry| Mistake {
            name: rule.name,
            severity: rule.severity,
            site: entry.first.site,
            frame: entry.first.frame,
            scanline: entry.first.scanline,
            count: entry.count,
            cause: entry.cause.clone(),
            effect: rule.effect,
            fix: rule.fix,
        })
    }
}
