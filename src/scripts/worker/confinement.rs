//! The rights that a worker gives up on Linux before it loads any script, as far as the kernel allows.

use rustix::process::{Resource, Rlimit, Signal, set_parent_process_death_signal, setrlimit};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

/// The system calls that a worker may make, for open pipes, memory, the clock and running threads.
const ALLOWED_CALLS: [libc::c_long; 21] = [
    libc::SYS_read,
    libc::SYS_write,
    libc::SYS_writev,
    libc::SYS_brk,
    libc::SYS_mmap,
    libc::SYS_munmap,
    libc::SYS_mremap,
    libc::SYS_mprotect,
    libc::SYS_madvise,
    libc::SYS_futex,
    libc::SYS_sched_yield,
    libc::SYS_clock_gettime,
    libc::SYS_clock_nanosleep,
    libc::SYS_gettimeofday,
    libc::SYS_getrandom,
    libc::SYS_restart_syscall,
    libc::SYS_rt_sigaction,
    libc::SYS_rt_sigprocmask,
    libc::SYS_rt_sigreturn,
    libc::SYS_exit,
    libc::SYS_exit_group,
];

/// Cuts a worker's ties to the server as its child process, except that it still ends with the server.
pub(super) fn detach() {
    let _ = set_parent_process_death_signal(Some(Signal::KILL));
    // A core file would hold games' secrets, and a script that keeps crashing would fill the disk with them.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    let _ = rustix::thread::set_name(c"turnkeep-script");
    super::quickjs::close_inherited_files();
}

/// Makes every system call outside [`ALLOWED_CALLS`] fail, in all threads.
pub(super) fn restrict_system_calls() {
    let program = std::env::consts::ARCH.try_into().and_then(|architecture| {
        let rules = ALLOWED_CALLS.iter().map(|&call| (call as _, Vec::new())).collect();
        let refusal = SeccompAction::Errno(libc::EPERM as u32);
        BpfProgram::try_from(SeccompFilter::new(rules, refusal, SeccompAction::Allow, architecture)?)
    });
    let _ = program.map(|program| seccompiler::apply_filter_all_threads(&program));
}
