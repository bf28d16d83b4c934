//! Lowers the priority of threads whose work must never delay a move. Only on Linux has each thread its own.

#[derive(Clone, Copy)]
pub(crate) enum Priority {
    /// A slightly lower priority, for short jobs. Any lower, and every request that wakes would interrupt the next job.
    Reduced = 3,
    /// A low priority that still makes progress on a machine that is busy with play.
    Low = 10,
    Lowest = 19,
}

/// Lowers the priority of the calling thread, which cannot be raised again.
pub(crate) fn lower_priority(_priority: Priority) {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(Some(rustix::thread::gettid()), _priority as i32);
}
