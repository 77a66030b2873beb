//! Encoding on the other cores while the guest runs on this one.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver};

/// Gives each job to `work` on another thread, and the results to `take` in the jobs' order.
///
/// Only a few jobs are under way at once, so memory does not grow with their number. A job that
/// could not be made ends the run, once those before it have been taken.
pub(crate) fn in_order<Job: Send, Done: Send, E>(
    jobs: impl Iterator<Item = Result<Job, E>>,
    work: impl Fn(Job) -> Done + Sync,
    mut take: impl FnMut(Done) -> Result<(), E>,
) -> Result<(), E> {
    let (work, most_under_way) = (&work, 2 * rayon::current_num_threads());
    let mut take = |done: Receiver<Done>| take(done.recv().expect("a job gives a result"));
    rayon::in_place_scope_fifo(|scope| {
        let mut under_way = VecDeque::new();
        for job in jobs {
            let job = match job {
                Ok(job) => job,
                Err(error) => return under_way.into_iter().try_for_each(take).and(Err(error)),
            };
            let (sender, done) = mpsc::sync_channel(1);
            scope.spawn_fifo(move |_| drop(sender.send(work(job))));
            under_way.push_back(done);
            under_way
                .drain(..under_way.len().saturating_sub(most_under_way))
                .try_for_each(&mut take)?;
        }
        under_way.into_iter().try_for_each(take)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_up_to_the_job_that_fails() {
        let jobs = (0..).map(|n| if n < 500 { Ok(n) } else { Err(n) });
        let mut taken = Vec::new();
        let outcome = in_order(
            jobs,
            |n| 2 * n,
            |done| {
                taken.push(done);
                Ok(())
            },
        );
        assert_eq!((outcome, taken), (Err(500), (0..1000).step_by(2).collect()));
    }

    #[test]
    fn a_result_that_cannot_be_taken_stops_endless_jobs() {
        let refuse_ten = |n| if n == 10 { Err(n) } else { Ok(()) };
        assert_eq!(in_order((0..).map(Ok), |n| n, refuse_ten), Err(10));
    }
}
