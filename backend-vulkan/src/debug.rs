//! Collects what the validation layer reports.

use crate::convert::Checked;
use ash::ext::debug_utils;
use ash::vk;
use drawstate_core::driver::{DriverError, DriverResult};
use std::ffi::c_void;
use std::mem;
use std::sync::{Arc, Mutex, PoisonError};

/// One fault tends to repeat at every draw, and the first reports say the most.
const MAX_KEPT_ERRORS: usize = 8;

type Errors = Mutex<Vec<String>>;

/// Listens to one instance, and must be dropped before it.
pub(crate) struct Messenger {
    functions: debug_utils::Instance,
    raw: vk::DebugUtilsMessengerEXT,
    errors: Arc<Errors>,
}

impl Messenger {
    pub fn new(entry: &ash::Entry, instance: &ash::Instance) -> DriverResult<Self> {
        use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
        let functions = debug_utils::Instance::new(entry, instance);
        let errors = Arc::<Errors>::default();
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::ERROR | Severity::WARNING)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(report))
            .user_data(Arc::as_ptr(&errors).cast_mut().cast());
        // SAFETY: the instance has the extension, and `errors` outlives the messenger.
        let raw =
            unsafe { functions.create_debug_utils_messenger(&info, None) }.checked("starting validation")?;
        Ok(Self { functions, raw, errors })
    }

    /// Fails with the errors reported since the last call.
    pub fn take_errors(&self) -> DriverResult<()> {
        let errors = mem::take(&mut *self.errors.lock().unwrap_or_else(PoisonError::into_inner));
        if errors.is_empty() { Ok(()) } else { Err(DriverError::Validation(errors.join("\n"))) }
    }
}

impl Drop for Messenger {
    fn drop(&mut self) {
        // SAFETY: the instance is still alive, and nothing else holds the handle.
        unsafe { self.functions.destroy_debug_utils_messenger(self.raw, None) };
    }
}

unsafe extern "system" fn report(
    severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    errors: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: `data` is valid during the call, and `errors` is the pointer given to the live messenger.
    let (message, errors) = unsafe { ((*data).message_as_c_str(), &*errors.cast::<Errors>()) };
    let message = message.unwrap_or_default().to_string_lossy();
    if severity.contains(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR) {
        tracing::error!("{message}");
        let mut errors = errors.lock().unwrap_or_else(PoisonError::into_inner);
        if errors.len() < MAX_KEPT_ERRORS {
            errors.push(message.into_owned());
        }
    } else {
        tracing::warn!("{message}");
    }
    vk::FALSE
}
