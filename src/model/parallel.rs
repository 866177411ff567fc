//! Work on all cores.

use std::sync::Mutex;

use rayon::prelude::*;

/// What `work` makes of each of `items`, in their order.
pub(crate) fn par_map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let mut jobs = Vec::from_iter(items.into_iter().map(|it| Mutex::new((Some(it), None))));
    each(jobs.len(), &|at| {
        let job = &mut *jobs[at].lock().expect("only this thread takes the job");
        job.1 = job.0.take().map(&work);
    });
    let result = |job: &mut Mutex<(_, Option<R>)>| job.get_mut().ok()?.1.take();
    jobs.iter_mut().map(|job| result(job).expect("each job is done")).collect()
}

/// Not generic, so that the scheduler is compiled once.
fn each(count: usize, job: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().for_each(job);
}
