//! What a recording holds.

use drawstate_core::driver::*;
use drawstate_null::{Call, NullDriver};

#[test]
fn indirect_draws_are_decoded_from_the_stream() -> DriverResult<()> {
    let mut driver = NullDriver::new();
    let command =
        DrawCommand { index_count: 6, instance_count: 2, first_index: 3, base_vertex: 0, first_instance: 9 };
    let commands = vec![command, DrawCommand { first_index: 12, ..command }];
    let at = BufferSlice { buffer: driver.create_buffer(BufferKind::Stream, 256)?, offset: 12 };
    driver.write_buffer(at, bytemuck::cast_slice(&commands))?;

    let recording = driver.recording();
    driver.draw_indirect(Topology::Lines, at, 2);
    assert_eq!(recording.take(), [Call::DrawIndirect { topology: Topology::Lines, commands }]);
    assert_eq!(recording.take(), []);
    Ok(())
}

#[test]
fn resources_are_live_from_before_recording_until_they_are_freed() -> DriverResult<()> {
    let mut driver = NullDriver::new();
    let early = Resource::Buffer(driver.create_buffer(BufferKind::Vertices, 4)?);
    let recording = driver.recording();
    let late = Resource::Buffer(driver.create_buffer(BufferKind::Indices, 4)?);
    assert_eq!(recording.live_resources(), [early, late].into());
    driver.destroy(early);
    assert_eq!(recording.live_resources(), [late].into());
    Ok(())
}

#[test]
fn a_read_gives_zeros_for_one_face() -> DriverResult<()> {
    let mut driver = NullDriver::new();
    let (kind, format) = (TextureKind::Cube, TexelFormat::Rgba16Float);
    let description = TextureDescription { kind, format, size: [3, 3, 6], levels: 1, attachment: true };
    let texture = driver.create_texture(&description)?;
    let read = driver.start_read(Attachment { texture, face: 4 })?;
    assert_eq!(driver.finish_read(read)?, [0; 72]);
    Ok(())
}
