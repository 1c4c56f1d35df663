//! Draws over an image that another program's Vulkan device owns, and saves what that program then sees.
//!
//! `host.rs` stands in for the other program, and uses nothing of drawstate but its copy of ash.

mod host;

use drawstate::embed::{VulkanGuest, VulkanImage, ash::vk};
use drawstate::state::Color;
use drawstate::{Image, MeshData, Mode, glam::Vec3};
use host::{Host, SIZE};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let host = Host::new(vk::Format::R8G8B8A8_UNORM, false)?;
    // SAFETY: the host's device has the three features, and outlives the guest, which is dropped first.
    let mut guest = unsafe { VulkanGuest::new(&host.shared, SIZE) }?;
    let corners = [[-0.8f32, -0.8], [0.8, -0.8], [0.0, 0.8]];
    let colors = [[255u8, 0, 0], [0, 255, 0], [0, 0, 255]];
    let triangle = guest.mesh(MeshData::new(&corners).colors(&colors).all(Mode::Triangles))?;

    host.clear([0.1, 0.2, 0.3, 1.0])?;
    let image = VulkanImage {
        layout_before: vk::ImageLayout::TRANSFER_DST_OPTIMAL,
        blend: true,
        ..VulkanImage::new(host.image, host.format, SIZE, vk::ImageLayout::TRANSFER_SRC_OPTIMAL)
    };
    // SAFETY: that is the host's image as its clear has left it.
    unsafe {
        guest.frame_to(image, |pass| {
            pass.clear(Color::TRANSPARENT);
            pass.draw(&triangle, Vec3::ZERO);
        })
    }?;

    let pixels = host.read()?;
    let path = std::env::args().nth(1).unwrap_or_else(|| "embedded.png".into());
    Image::from_fn(SIZE, |x, y| pixels[(y * SIZE[0] + x) as usize]).save(&path)?;
    println!("saved {path}");
    Ok(())
}
