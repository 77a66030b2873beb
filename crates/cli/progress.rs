//! A progress bar that appears only on a terminal, and only if the work turns out to be long.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(400);

/// Counts the items of `frames` as they are taken.
pub(crate) fn shown<I: Iterator>(
    doing: &'static str,
    count: u64,
    frames: I,
) -> impl Iterator<Item = I::Item> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} frames, {eta} left");
    let bar = ProgressBar::with_draw_target(Some(count), ProgressDrawTarget::hidden())
        .with_style(style.expect("the template is well formed"))
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear);
    let mut is_drawn = false;
    frames.inspect(move |_| {
        bar.inc(1);
        if !is_drawn && bar.elapsed() > PATIENCE {
            bar.set_draw_target(ProgressDrawTarget::stderr());
            is_drawn = true;
        }
    })
}
