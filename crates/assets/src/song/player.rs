//! Mixing a song's channels.

use std::sync::Arc;

use xmrs::prelude::Module;
use xmrsplayer::xmrsplayer::XmrsPlayer;

use super::Position;

self_cell::self_cell! {
    /// The player together with the module that it borrows, so that it can outlive its caller.
    struct Engine {
        owner: Arc<Module>,
        #[not_covariant]
        dependent: XmrsPlayer,
    }
}

/// A song being played: an endless iterator of left and right samples.
pub struct Player {
    engine: Engine,
    channels: usize,
    levels: Vec<(i16, i16)>,
}

impl Player {
    pub(super) fn new(module: Arc<Module>, channels: usize, rate: u32) -> Self {
        let engine = Engine::new(module, |module| XmrsPlayer::new(module, rate, 0));
        Self { engine, channels, levels: Vec::new() }
    }

    /// The row that is sounding.
    pub fn position(&self) -> Position {
        self.engine.with_dependent(|_, player| Position {
            order: player.get_current_table_index(),
            pattern: player.playing_pattern(),
            row: player.playing_row(),
        })
    }

    /// Each channel's part in the last sample, for drawing scopes.
    pub fn levels(&self) -> impl Iterator<Item = i16> {
        // The engine leaves out the last channels if they never play.
        let level = |&(left, right): &(i16, i16)| left.saturating_add(right);
        (0..self.channels).map(move |channel| self.levels.get(channel).map_or(0, level))
    }
}

impl Iterator for Player {
    type Item = [i16; 2];

    fn next(&mut self) -> Option<[i16; 2]> {
        let levels = self.engine.with_dependent_mut(|_, player| player.samples_from_channels());
        self.levels = levels.unwrap_or_default();
        let sum = |(l, r), &(left, right): &(i16, i16)| (l + i32::from(left), r + i32::from(right));
        let (left, right) = self.levels.iter().fold((0, 0), sum);
        // Half of the channels are on each side. More than eight are seldom all loud at once.
        let scaled = |level: i32| 2 * level / self.channels.clamp(4, 8) as i32;
        Some(
            [left, right].map(|level| scaled(level).clamp(i16::MIN.into(), i16::MAX.into()) as i16),
        )
    }
}
