//! Drawing inside someone else's application.
//!
//! A guest is a [`Renderer`](crate::Renderer) on a context or device that a host owns. Frames draw into the
//! guest's own main target, so they have depth, stencil and multisampling whatever the host has, and end
//! with one copy to the host's framebuffer or image.

#[cfg(feature = "gl")]
mod gl;
#[cfg(feature = "vulkan")]
mod vulkan;

#[cfg(feature = "gl")]
pub use {drawstate_gl::GlFramebuffer, gl::GlGuest};
#[cfg(feature = "vulkan")]
pub use {
    drawstate_vulkan::{VulkanDevice, VulkanImage, ash},
    vulkan::VulkanGuest,
};
