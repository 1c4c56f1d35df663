//! Loads Vulkan and starts an instance.

use crate::convert::Checked;
use crate::debug::Messenger;
use ash::vk;
use drawstate_core::driver::{DriverError, DriverResult};
use std::ffi::CStr;
use std::sync::OnceLock;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// The error for a machine without a usable Vulkan.
pub(crate) fn unavailable(reason: String) -> DriverError {
    let remedy = "install a Vulkan 1.3 driver for your GPU; on Debian and Ubuntu, libvulkan1 and \
                  mesa-vulkan-drivers also work without one";
    DriverError::Unavailable { reason, remedy: remedy.into() }
}

/// The library is never unloaded, as system drivers leave threads and exit handlers behind.
fn entry() -> DriverResult<&'static ash::Entry> {
    static ENTRY: OnceLock<DriverResult<ash::Entry>> = OnceLock::new();
    let load = || {
        // SAFETY: this runs the initialisers of the system's Vulkan loader, which has to be trusted.
        unsafe { ash::Entry::load() }
            .map_err(|error| unavailable(format!("the Vulkan library did not load: {error}")))
    };
    ENTRY.get_or_init(load).as_ref().map_err(Clone::clone)
}

/// A Vulkan instance, and its validation if that was asked for.
pub(crate) struct Instance {
    pub raw: ash::Instance,
    messenger: Option<Messenger>,
}

impl Instance {
    pub fn new(validation: bool) -> DriverResult<Self> {
        let entry = entry()?;
        // SAFETY: a query with no argument.
        let version = unsafe { entry.try_enumerate_instance_version() }.checked("asking for the version")?;
        if version.is_none_or(|version| version < vk::API_VERSION_1_3) {
            return Err(unavailable("the Vulkan library is older than 1.3".into()));
        }

        let application =
            vk::ApplicationInfo::default().engine_name(c"drawstate").api_version(vk::API_VERSION_1_3);
        let layers = [VALIDATION_LAYER.as_ptr()];
        let extensions = [ash::ext::debug_utils::NAME.as_ptr(), ash::ext::validation_features::NAME.as_ptr()];
        let mut checks = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        if validation {
            info =
                info.enabled_layer_names(&layers).enabled_extension_names(&extensions).push_next(&mut checks);
        }
        // SAFETY: all that `info` points to outlives the call.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|error| match error {
            vk::Result::ERROR_LAYER_NOT_PRESENT if validation => DriverError::Unavailable {
                reason: "validation was asked for, and the Vulkan validation layer is missing".into(),
                remedy: "install the Vulkan SDK or, on Debian and Ubuntu, vulkan-validationlayers".into(),
            },
            _ => unavailable(format!("no Vulkan driver started: {error:?}")),
        })?;

        let mut instance = Self { raw, messenger: None };
        if validation {
            instance.messenger = Some(Messenger::new(entry, &instance.raw)?);
        }
        Ok(instance)
    }

    /// Fails with what validation has reported since the last call.
    pub fn take_validation_errors(&self) -> DriverResult<()> {
        self.messenger.as_ref().map_or(Ok(()), Messenger::take_errors)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        self.messenger = None;
        // SAFETY: the messenger is gone, and a context drops its device first.
        unsafe { self.raw.destroy_instance(None) };
    }
}
