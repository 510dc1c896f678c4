//! The boundary with a browser's worker, `web/page/worker.js`. Requests and answers cross it as UTF-8 in memory.

#![allow(unsafe_code, reason = "exporting and importing functions is a foreign boundary")]

use std::cell::RefCell;

use super::Laboratory;
use crate::api::RunOptions;

#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    /// Both only read the given bytes, before they return.
    safe fn progress(task: *const u8, length: usize, done: f64, total: f64);
    safe fn reply(answer: *const u8, length: usize);
}

thread_local! {
    static LABORATORY: RefCell<Laboratory> = RefCell::default();
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for the next request, which the worker then writes there.
#[unsafe(no_mangle)]
extern "C" fn egtlab_reserve(length: usize) -> *mut u8 {
    REQUEST.with_borrow_mut(|request| {
        *request = vec![0; length];
        request.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn egtlab_answer() {
    let options = RunOptions::new()
        .on_progress(|task, done, total| progress(task.as_ptr(), task.len(), done as f64, total as f64));
    let answer = LABORATORY.with_borrow_mut(|laboratory| laboratory.answer(&REQUEST.take(), options));
    reply(answer.as_ptr(), answer.len());
}
