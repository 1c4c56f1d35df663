//! The driver: it hands out ids, and records.

use crate::buffer::Buffer;
use crate::{Call, Recording, capabilities};
use drawstate_core::driver::*;
use drawstate_core::state::Rect;
use slab::Slab;

/// A [`Driver`] with no device behind it. Work finishes as soon as it is submitted, reads give zeros,
/// and freed ids are used again at once.
pub struct NullDriver {
    info: DeviceInfo,
    capabilities: Capabilities,
    recording: Option<Recording>,
    buffers: Slab<Buffer>,
    textures: Slab<TextureDescription>,
    shaders: Slab<()>,
    pipelines: Slab<()>,
    targets: Slab<()>,
    /// The length of each read's bytes.
    reads: Slab<usize>,
    samplers: Slab<()>,
    layouts: Slab<()>,
    submitted: u64,
}

impl NullDriver {
    /// A driver with [every capability](Self::full_capabilities).
    pub fn new() -> Self {
        Self::with_capabilities(Self::full_capabilities())
    }

    /// A driver that starts as the real ones do: [weak](Self::weak_capabilities) with `baseline`.
    pub fn headless(options: DriverOptions) -> Self {
        if options.baseline { Self::with_capabilities(Self::weak_capabilities()) } else { Self::new() }
    }

    /// A driver that claims these capabilities.
    pub fn with_capabilities(capabilities: Capabilities) -> Self {
        Self {
            info: capabilities::info(),
            capabilities,
            recording: None,
            buffers: Slab::new(),
            textures: Slab::new(),
            shaders: Slab::new(),
            pipelines: Slab::new(),
            targets: Slab::new(),
            reads: Slab::new(),
            samplers: Slab::new(),
            layouts: Slab::new(),
            submitted: 0,
        }
    }

    /// Switches recording on, and returns a handle on it. Until then the driver keeps no calls.
    pub fn recording(&mut self) -> Recording {
        let recording = self.recording.take().unwrap_or_else(|| Recording::new(self.resources().collect()));
        self.recording.insert(recording).clone()
    }

    #[inline]
    pub(crate) fn record(&self, call: impl FnOnce() -> Call) {
        if let Some(recording) = &self.recording {
            recording.push(call());
        }
    }

    fn resources(&self) -> impl Iterator<Item = Resource> {
        fn ids<T>(slab: &Slab<T>) -> impl Iterator<Item = u32> {
            slab.iter().map(|(key, _)| key as u32)
        }
        (ids(&self.buffers).map(BufferId).map(Resource::Buffer))
            .chain(ids(&self.textures).map(TextureId).map(Resource::Texture))
            .chain(ids(&self.shaders).map(ShaderId).map(Resource::Shader))
            .chain(ids(&self.pipelines).map(PipelineId).map(Resource::Pipeline))
            .chain(ids(&self.targets).map(TargetId).map(Resource::Target))
            .chain(ids(&self.reads).map(ReadId).map(Resource::Read))
    }
}

impl Default for NullDriver {
    fn default() -> Self {
        Self::new()
    }
}

impl Driver for NullDriver {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    fn create_buffer(&mut self, kind: BufferKind, size: u32) -> DriverResult<BufferId> {
        let id = BufferId(self.buffers.insert(Buffer::new(kind, size)) as u32);
        self.record(|| Call::CreateBuffer { id, kind, size });
        Ok(id)
    }

    fn write_buffer(&mut self, at: BufferSlice, bytes: &[u8]) -> DriverResult<()> {
        self.record(|| Call::WriteBuffer { at, bytes: bytes.to_vec() });
        self.buffers[at.buffer.0 as usize].write(at.offset, bytes)
    }

    fn create_texture(&mut self, description: &TextureDescription) -> DriverResult<TextureId> {
        let id = TextureId(self.textures.insert(*description) as u32);
        self.record(|| Call::CreateTexture { id, description: *description });
        Ok(id)
    }

    fn write_texture(&mut self, texture: TextureId, region: Region, bytes: &[u8]) -> DriverResult<()> {
        self.record(|| Call::WriteTexture { texture, region, length: bytes.len() });
        Ok(())
    }

    fn generate_mipmaps(&mut self, texture: TextureId) -> DriverResult<()> {
        self.record(|| Call::GenerateMipmaps(texture));
        Ok(())
    }

    fn create_sampler(&mut self, description: &SamplerDescription) -> DriverResult<SamplerId> {
        let id = SamplerId(self.samplers.insert(()) as u32);
        self.record(|| Call::CreateSampler { id, description: *description });
        Ok(id)
    }

    fn create_shader(&mut self, source: &ShaderSource) -> DriverResult<ShaderId> {
        let id = ShaderId(self.shaders.insert(()) as u32);
        self.record(|| Call::CreateShader { id, source: source.clone() });
        Ok(id)
    }

    fn create_layout(&mut self, layout: &VertexLayout) -> DriverResult<LayoutId> {
        let id = LayoutId(self.layouts.insert(()) as u32);
        self.record(|| Call::CreateLayout { id, layout: layout.clone() });
        Ok(id)
    }

    fn create_target(&mut self, description: &TargetDescription) -> DriverResult<TargetId> {
        let id = TargetId(self.targets.insert(()) as u32);
        self.record(|| Call::CreateTarget { id, description: description.clone() });
        Ok(id)
    }

    fn create_pipeline(&mut self, description: &PipelineDescription) -> DriverResult<PipelineId> {
        let id = PipelineId(self.pipelines.insert(()) as u32);
        let &PipelineDescription { shader, layout, topology, formats, raster } = description;
        self.record(|| Call::CreatePipeline {
            id,
            shader,
            layout,
            topology,
            formats: formats.clone(),
            raster,
        });
        Ok(id)
    }

    fn destroy(&mut self, resource: Resource) {
        self.record(|| Call::Destroy(resource));
        match resource {
            Resource::Buffer(id) => _ = self.buffers.remove(id.0 as usize),
            Resource::Texture(id) => _ = self.textures.remove(id.0 as usize),
            Resource::Shader(id) => self.shaders.remove(id.0 as usize),
            Resource::Pipeline(id) => self.pipelines.remove(id.0 as usize),
            Resource::Target(id) => self.targets.remove(id.0 as usize),
            Resource::Read(id) => _ = self.reads.remove(id.0 as usize),
        }
    }

    fn begin_pass(&mut self, target: TargetId) -> DriverResult<()> {
        self.record(|| Call::BeginPass(target));
        Ok(())
    }

    fn apply_pipeline(&mut self, pipeline: PipelineId) {
        self.record(|| Call::Pipeline(pipeline));
    }

    fn apply_uniforms(&mut self, blocks: &[BufferSlice; UNIFORM_BLOCKS], changed: u32) {
        self.record(|| Call::Uniforms { blocks: *blocks, changed });
    }

    fn apply_textures(&mut self, units: &[Option<TextureBinding>; UNITS], changed: u32) {
        self.record(|| Call::Textures { units: *units, changed });
    }

    fn apply_geometry(&mut self, geometry: &GeometryBinding) {
        self.record(|| Call::Geometry(*geometry));
    }

    fn apply_instances(&mut self, layout: LayoutId, instances: BufferSlice) {
        self.record(|| Call::Instances { layout, instances });
    }

    fn clear(&mut self, values: &Clear, rect: Rect) {
        self.record(|| Call::Clear { values: *values, rect });
    }

    fn draw(&mut self, topology: Topology, command: DrawCommand) {
        self.record(|| Call::Draw { topology, command });
    }

    fn draw_indirect(&mut self, topology: Topology, commands: BufferSlice, count: u32) {
        self.record(|| {
            let commands = self.buffers[commands.buffer.0 as usize].commands(commands.offset, count);
            Call::DrawIndirect { topology, commands }
        });
    }

    fn end_pass(&mut self) -> DriverResult<()> {
        self.record(|| Call::EndPass);
        Ok(())
    }

    fn resolve(&mut self, target: TargetId) -> DriverResult<()> {
        self.record(|| Call::Resolve(target));
        Ok(())
    }

    fn start_read(&mut self, attachment: Attachment) -> DriverResult<ReadId> {
        let TextureDescription { size: [width, height, _], format, .. } =
            self.textures[attachment.texture.0 as usize];
        let id = ReadId(self.reads.insert(width as usize * height as usize * format.bytes()) as u32);
        self.record(|| Call::StartRead { id, attachment });
        Ok(id)
    }

    fn finish_read(&mut self, read: ReadId) -> DriverResult<Vec<u8>> {
        self.record(|| Call::FinishRead(read));
        Ok(vec![0; self.reads.remove(read.0 as usize)])
    }

    fn present(&mut self, picture: TextureId, vsync: bool) -> DriverResult<()> {
        self.record(|| Call::Present { picture, vsync });
        Ok(())
    }

    fn submit(&mut self) -> DriverResult<()> {
        self.record(|| Call::Submit);
        self.submitted += 1;
        Ok(())
    }

    fn finished(&mut self, at_least: u64) -> DriverResult<u64> {
        self.record(|| Call::Finished { at_least });
        Ok(self.submitted)
    }
}
