//! The log that a driver shares with whoever watches it.

use crate::Call;
use drawstate_core::driver::Resource;
use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A handle on the calls of a [`NullDriver`](crate::NullDriver). Clones share one log, which outlives
/// the driver.
#[derive(Clone, Debug)]
pub struct Recording(Arc<Mutex<Log>>);

#[derive(Debug)]
struct Log {
    calls: Vec<Call>,
    live: HashSet<Resource>,
}

impl Recording {
    pub(crate) fn new(live: HashSet<Resource>) -> Self {
        Self(Arc::new(Mutex::new(Log { calls: Vec::new(), live })))
    }

    /// Removes and returns the calls so far, oldest first.
    pub fn take(&self) -> Vec<Call> {
        std::mem::take(&mut self.log().calls)
    }

    /// What has been made and not yet freed, also before recording began. Samplers and layouts are
    /// never freed, so they are left out.
    pub fn live_resources(&self) -> HashSet<Resource> {
        self.log().live.clone()
    }

    pub(crate) fn push(&self, call: Call) {
        let mut log = self.log();
        match call {
            Call::CreateBuffer { id, .. } => log.live.insert(Resource::Buffer(id)),
            Call::CreateTexture { id, .. } => log.live.insert(Resource::Texture(id)),
            Call::CreateShader { id, .. } => log.live.insert(Resource::Shader(id)),
            Call::CreateTarget { id, .. } => log.live.insert(Resource::Target(id)),
            Call::CreatePipeline { id, .. } => log.live.insert(Resource::Pipeline(id)),
            Call::StartRead { id, .. } => log.live.insert(Resource::Read(id)),
            Call::FinishRead(id) => log.live.remove(&Resource::Read(id)),
            Call::Destroy(resource) => log.live.remove(&resource),
            _ => false,
        };
        log.calls.push(call);
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
