//! A window, as Vulkan sees it.

use crate::convert::Checked;
use crate::instance::Instance;
use ash::{khr, vk};
use drawstate_core::driver::{DriverError, DriverResult};
use raw_window_handle::{RawDisplayHandle, RawWindowHandle};

/// It is dropped before its instance and its window.
pub(crate) struct Surface {
    pub raw: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    /// There a present that waits for the display never returns while the window is hidden.
    wayland: bool,
}

impl Surface {
    /// # Safety
    /// The handles must be valid until the surface is dropped, and the instance have their extensions.
    pub unsafe fn new(
        instance: &Instance,
        display: RawDisplayHandle,
        window: RawWindowHandle,
    ) -> DriverResult<Self> {
        // SAFETY: the caller vouches for all of them.
        let raw =
            unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, window, None) };
        Ok(Self {
            raw: raw.checked("making a surface")?,
            functions: khr::surface::Instance::new(&instance.entry, &instance.raw),
            wayland: matches!(display, RawDisplayHandle::Wayland(_)),
        })
    }

    pub fn can_present(&self, device: vk::PhysicalDevice, queue_family: u32) -> bool {
        // SAFETY: the device belongs to the surface's instance, and has the family.
        unsafe { self.functions.get_physical_device_surface_support(device, queue_family, self.raw) }
            .unwrap_or(false)
    }

    /// The swapchain that suits the window as it is now. Its extent is empty while the window is minimised.
    pub fn plan(
        &self,
        device: vk::PhysicalDevice,
        picture: vk::Extent2D,
        vsync: bool,
    ) -> DriverResult<vk::SwapchainCreateInfoKHR<'static>> {
        let (functions, asking) = (&self.functions, "asking about a window");
        // SAFETY: the device belongs to the surface's instance, and can present to it.
        let (limits, formats, modes) = unsafe {
            (
                functions.get_physical_device_surface_capabilities(device, self.raw).checked(asking)?,
                functions.get_physical_device_surface_formats(device, self.raw).checked(asking)?,
                functions.get_physical_device_surface_present_modes(device, self.raw).checked(asking)?,
            )
        };
        let is_plain = |format| [vk::Format::B8G8R8A8_UNORM, vk::Format::R8G8B8A8_UNORM].contains(&format);
        let format = formats
            .into_iter()
            .min_by_key(|it| (it.color_space != vk::ColorSpaceKHR::SRGB_NONLINEAR, !is_plain(it.format)))
            .ok_or(DriverError::SurfaceLost)?;
        // The copy writes an alpha of 1, so any mode will do; the lowest bit is the opaque one.
        let alpha = 1 << limits.supported_composite_alpha.as_raw().trailing_zeros().min(3);
        let most_images = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        let upright = vk::SurfaceTransformFlagsKHR::IDENTITY;
        let can_be_upright = limits.supported_transforms.contains(upright);
        Ok(vk::SwapchainCreateInfoKHR::default()
            .surface(self.raw)
            .min_image_count(limits.min_image_count.max(3).min(most_images))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(extent(&limits, picture))
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(if can_be_upright { upright } else { limits.current_transform })
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(present_mode(&modes, vsync, self.wayland))
            .clipped(true))
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: the instance is alive, and each swapchain keeps the surface alive through its context.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}

/// The window's size or, where the swapchain decides that, the picture's.
fn extent(limits: &vk::SurfaceCapabilitiesKHR, picture: vk::Extent2D) -> vk::Extent2D {
    if limits.current_extent.width != u32::MAX {
        return limits.current_extent;
    }
    let (least, most) = (limits.min_image_extent, limits.max_image_extent);
    vk::Extent2D {
        width: picture.width.max(least.width).min(most.width),
        height: picture.height.max(least.height).min(most.height),
    }
}

fn present_mode(offered: &[vk::PresentModeKHR], vsync: bool, wayland: bool) -> vk::PresentModeKHR {
    use vk::PresentModeKHR as Mode;
    let wanted: &[Mode] = match (vsync, wayland) {
        (false, _) => &[Mode::IMMEDIATE, Mode::MAILBOX],
        (true, true) => &[Mode::MAILBOX],
        (true, false) => &[],
    };
    wanted.iter().copied().find(|mode| offered.contains(mode)).unwrap_or(Mode::FIFO)
}

#[cfg(test)]
mod tests {
    use super::*;
    use vk::PresentModeKHR as Mode;

    #[test]
    fn vsync_waits_for_the_display_except_on_wayland() {
        let all = [Mode::FIFO, Mode::MAILBOX, Mode::IMMEDIATE];
        assert_eq!(present_mode(&all, true, false), Mode::FIFO);
        assert_eq!(present_mode(&all, true, true), Mode::MAILBOX);
        assert_eq!(present_mode(&all, false, false), Mode::IMMEDIATE);
        assert_eq!(present_mode(&all[..2], false, false), Mode::MAILBOX);
        assert_eq!(present_mode(&all[..1], false, true), Mode::FIFO);
    }
}
