//! Ctrl-C and SIGTERM, which end a render in good order.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::time::Duration;
use std::{process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

/// What a shell reports for a command that Ctrl-C has ended.
pub const EXIT_STATUS: u8 = 130;
const POLL: Duration = Duration::from_millis(20);
/// `timeout` and job managers may send one signal twice, which is no second request.
const ECHO: Duration = Duration::from_secs(1);

static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// The end of a command that was asked to stop, and what became of its work.
#[derive(Debug, thiserror::Error)]
#[error("Interrupted: {0}")]
pub struct Interrupted(pub String);

/// From now on a signal is a request to stop, and only a second one ends the process at once.
/// SIGHUP is left alone, for `nohup`.
pub fn listen() {
    static LISTEN: Once = Once::new();
    LISTEN.call_once(|| {
        let signalled = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, signalled.clone()).expect("both can be caught");
        }
        thread::spawn(move || {
            let wait = || {
                while !signalled.load(Ordering::Relaxed) {
                    thread::sleep(POLL);
                }
            };
            wait();
            IS_REQUESTED.store(true, Ordering::Relaxed);
            tracing::info!("Stopping, to write what there is; a second Ctrl-C gives that up");
            thread::sleep(ECHO);
            signalled.store(false, Ordering::Relaxed);
            wait();
            process::exit(EXIT_STATUS.into());
        });
    });
}

pub fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::Relaxed)
}

/// Stops before the next picture is begun.
pub fn check_between_pictures() -> Result<(), Interrupted> {
    let outcome = "the pictures so far are finished, and the same command goes on from there";
    if is_requested() { Err(Interrupted(outcome.into())) } else { Ok(()) }
}
