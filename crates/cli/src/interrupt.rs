//! Ctrl-C: the first asks the algorithm for its best answer so far, and a second ends the process.

use stratiform::model::Cancel;

use crate::Exit;

/// What the result of a search says if it was cut short.
pub(crate) const NOTE: &str = "Interrupted: this is the best answer so far.";

/// Takes Ctrl-C from now on. Until then it ends the process as usual, since there is no answer to keep.
pub(crate) fn listen() -> Cancel {
    let cancel = Cancel::new();
    let handle = cancel.clone();
    // Without a handler, Ctrl-C still ends the process.
    _ = ctrlc::set_handler(move || {
        if handle.is_cancelled() {
            std::process::exit(Exit::Interrupted as i32);
        }
        handle.cancel();
    });
    cancel
}
