//! A pipeline for each state, made on first use.

use super::resources::{COLOR, DEPTH};
use crate::cell::Variant;
use crate::scene::{POLYGON_OFFSET, State, Vertex};
use std::cell::OnceCell;
use wgpu::*;

const ONE_OBJECT: &str = "@group(2) @binding(0) var<uniform> current: Object;
    fn object(index: u32) -> Object { return current; }";
const ALL_OBJECTS: &str = "@group(2) @binding(0) var<storage> objects: array<Object>;
    fn object(index: u32) -> Object { return objects[index]; }";
const ONE_TEXTURE: &str = "alias Image = texture_2d<f32>;
    fn texel(uv: vec2f, layer: i32) -> vec4f { return textureSample(image, linear, uv); }";
const ALL_TEXTURES: &str = "alias Image = texture_2d_array<f32>;
    fn texel(uv: vec2f, layer: i32) -> vec4f { return textureSample(image, linear, uv, layer); }";

pub struct Pipelines {
    device: Device,
    layout: PipelineLayout,
    shader: ShaderModule,
    by_state: Vec<(State, OnceCell<RenderPipeline>)>,
}

impl Pipelines {
    pub fn new(device: &Device, layout: &PipelineLayout, states: &[State], variant: Variant) -> Self {
        let object = if variant.has("offsets") { ONE_OBJECT } else { ALL_OBJECTS };
        let texel = if variant.has("anytex") { ALL_TEXTURES } else { ONE_TEXTURE };
        let source =
            ShaderSource::Wgsl([object, texel, include_str!("../../../shaders/box.wgsl")].join("\n").into());
        Self {
            device: device.clone(),
            layout: layout.clone(),
            shader: device.create_shader_module(ShaderModuleDescriptor { label: None, source }),
            by_state: states.iter().map(|&state| (state, OnceCell::new())).collect(),
        }
    }

    pub fn get(&self, state: u8) -> &RenderPipeline {
        let (state, pipeline) = &self.by_state[state as usize];
        pipeline.get_or_init(|| self.create(*state))
    }

    fn create(&self, state: State) -> RenderPipeline {
        use {BlendFactor::*, CompareFunction::*};
        let blend = state.blend.map(|factors| {
            let [src_factor, dst_factor] = factors.map(|factor| {
                [Zero, One, Src, OneMinusSrc, SrcAlpha, OneMinusSrcAlpha, OneMinusDst][factor as usize]
            });
            let sum = BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
            BlendState { color: sum, alpha: sum }
        });
        let vertices = VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: VertexStepMode::Vertex,
            attributes: &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2],
        };
        self.device.create_render_pipeline(&RenderPipelineDescriptor {
            label: None,
            layout: Some(&self.layout),
            vertex: VertexState {
                module: &self.shader,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(vertices)],
            },
            primitive: PrimitiveState {
                front_face: FrontFace::Cw,
                cull_mode: state.cull.then_some(Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(state.depth_write),
                depth_compare: Some([Less, LessEqual, Always][state.compare as usize]),
                stencil: Default::default(),
                bias: DepthBiasState {
                    constant: if state.offset { POLYGON_OFFSET as i32 } else { 0 },
                    ..Default::default()
                },
            }),
            multisample: Default::default(),
            fragment: Some(FragmentState {
                module: &self.shader,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(ColorTargetState { format: COLOR, blend, write_mask: ColorWrites::ALL })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
