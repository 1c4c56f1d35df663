//! Spreads a few large jobs over the processor's cores.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The results, in the order of the jobs. A single job starts no thread.
pub(super) fn map<'a, Job: Sync, Done: Send + Sync>(
    jobs: &'a [Job],
    run: impl Fn(&'a Job) -> Done + Sync,
) -> Vec<Done> {
    let results: Vec<OnceLock<Done>> = jobs.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for index in claims.take_while(|index| *index < jobs.len()) {
            results[index].get_or_init(|| run(&jobs[index]));
        }
    };
    thread::scope(|scope| {
        for _ in 1..jobs.len().min(thread::available_parallelism().map_or(1, usize::from)) {
            // If no more threads can start, those that run take all the jobs.
            if thread::Builder::new().spawn_scoped(scope, work).is_err() {
                break;
            }
        }
        work();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
