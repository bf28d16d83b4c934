//! Running a server: its settings, limits, backups and faults.

mod backups;
mod bench;
mod durability;
mod faults;
mod hosting;
mod limits;
mod operating;
mod proxies;
mod recovery;
mod unloadable;
