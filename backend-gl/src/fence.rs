//! Counting finished submissions, with one fence for each.

use crate::context::Gl;
use drawstate_core::driver::DriverResult;
use glow::HasContext;
use std::collections::VecDeque;

/// How long a wait goes on before it looks for a lost context.
const WAIT_NANOSECONDS: i32 = 500_000_000;

#[derive(Default)]
pub(crate) struct Fences {
    /// Of the unfinished submissions, oldest first.
    pending: VecDeque<glow::Fence>,
    finished: u64,
}

impl Fences {
    pub fn submit(&mut self, gl: &Gl) -> DriverResult<()> {
        // SAFETY: the context is current.
        unsafe {
            let fence =
                gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0).map_err(|error| gl.failure(error))?;
            self.pending.push_back(fence);
            gl.flush();
        }
        Ok(())
    }

    pub fn destroy(&mut self, gl: &Gl) {
        // SAFETY: the context is current, and nothing else holds the fences.
        self.pending.drain(..).for_each(|fence| unsafe { gl.delete_sync(fence) });
    }

    pub fn finished(&mut self, gl: &Gl, at_least: u64) -> DriverResult<u64> {
        let before = self.finished;
        while let Some(&fence) = self.pending.front() {
            let timeout = if self.finished < at_least { WAIT_NANOSECONDS } else { 0 };
            // SAFETY: the context is current, and the fence has not been deleted.
            match unsafe { gl.client_wait_sync(fence, 0, timeout) } {
                glow::TIMEOUT_EXPIRED if timeout == 0 => break,
                glow::TIMEOUT_EXPIRED => gl.check_device()?,
                glow::ALREADY_SIGNALED | glow::CONDITION_SATISFIED => {
                    self.pending.pop_front();
                    self.finished += 1;
                    // SAFETY: the context is current, and nothing else holds the fence.
                    unsafe { gl.delete_sync(fence) };
                }
                _ => return Err(gl.failure("waiting for a fence failed")),
            }
        }
        // A reset ends every wait as though the work were done.
        if before < at_least {
            gl.check_device()?;
        }
        Ok(self.finished)
    }
}
