//! A compatibility-profile context, and the few of its functions and constants that are needed.

use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::prelude::*;
use std::collections::HashMap;
use std::ffi::{CString, c_void};
use std::sync::LazyLock;

/// Never terminated, since the renderers under test share it. Hardware comes first, as it does for them.
static DISPLAY: LazyLock<Display> = LazyLock::new(|| {
    let devices = Device::query_devices().expect("EGL lists its devices");
    let mut devices: Vec<_> = devices.collect();
    devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software"));
    // SAFETY: no native display is passed.
    let open = |device| unsafe { Display::with_device(device, None) }.ok();
    devices.iter().find_map(open).expect("an EGL device starts")
});

pub fn start_context() -> PossiblyCurrentContext {
    let template =
        ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_surface_type(ConfigSurfaceTypes::empty());
    let attributes = ContextAttributesBuilder::new()
        .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
        .with_profile(GlProfile::Compatibility);
    // SAFETY: neither the template nor the attributes hold a native window.
    let context = unsafe {
        let config = DISPLAY.find_configs(template.build()).unwrap().next().expect("an OpenGL config");
        DISPLAY.create_context(&config, &attributes.build(None)).expect("a compatibility profile")
    };
    context.make_current_surfaceless().unwrap()
}

/// Declares functions that act on the current context. Those that take a pointer stay unsafe.
macro_rules! functions {
    (
        safe { $($safe:ident $safe_args:tt $(-> $result:ty)?;)* }
        unsafe { $($unsafe:ident $unsafe_args:tt;)* }
    ) => {
        $(functions!(@one [] $safe $safe_args $($result)?);)*
        $(functions!(@one [unsafe] $unsafe $unsafe_args);)*
    };
    (@one [$($unsafe:tt)?] $name:ident($($argument:ident: $type:ty),*) $($result:ty)?) => {
        #[allow(non_snake_case, clippy::too_many_arguments, reason = "as in OpenGL")]
        pub $($unsafe)? fn $name($($argument: $type),*) $(-> $result)? {
            type Function = unsafe extern "system" fn($($type),*) $(-> $result)?;
            let address = DISPLAY.get_proc_address(&CString::new(concat!("gl", stringify!($name))).unwrap());
            assert!(!address.is_null(), concat!("OpenGL has gl", stringify!($name)));
            // SAFETY: the signature is OpenGL's, and each reference is as long as any array read through it.
            unsafe { std::mem::transmute::<*const c_void, Function>(address)($($argument),*) }
        }
    };
}

functions! {
    safe {
        ActiveTexture(unit: u32);
        AlphaFunc(func: u32, reference: f32);
        BindFramebuffer(target: u32, name: u32);
        BindRenderbuffer(target: u32, name: u32);
        BindSampler(unit: u32, name: u32);
        BindTexture(target: u32, name: u32);
        BlendColor(r: f32, g: f32, b: f32, a: f32);
        BlendEquationSeparate(color: u32, alpha: u32);
        BlendFuncSeparate(src: u32, dst: u32, src_alpha: u32, dst_alpha: u32);
        Clear(buffers: u32);
        ClearColor(r: f32, g: f32, b: f32, a: f32);
        ClientActiveTexture(unit: u32);
        ClipPlane(plane: u32, equation: &[f64; 4]);
        ColorMask(r: bool, g: bool, b: bool, a: bool);
        ColorMaterial(face: u32, mode: u32);
        CullFace(face: u32);
        DepthFunc(func: u32);
        DepthMask(write: bool);
        DepthRange(near: f64, far: f64);
        Disable(switch: u32);
        Enable(switch: u32);
        EnableClientState(array: u32);
        Fogfv(name: u32, value: &[f32; 4]);
        FramebufferRenderbuffer(target: u32, attachment: u32, kind: u32, name: u32);
        FrontFace(winding: u32);
        Frustum(left: f64, right: f64, bottom: f64, top: f64, near: f64, far: f64);
        GenerateMipmap(target: u32);
        GetError() -> u32;
        Hint(target: u32, mode: u32);
        LightModelfv(name: u32, value: &[f32; 4]);
        Lightfv(light: u32, name: u32, value: &[f32; 4]);
        LineStipple(factor: i32, pattern: u16);
        LineWidth(width: f32);
        LoadMatrixd(matrix: &[f64; 16]);
        Materialfv(face: u32, name: u32, value: &[f32; 4]);
        MatrixMode(mode: u32);
        Ortho(left: f64, right: f64, bottom: f64, top: f64, near: f64, far: f64);
        PixelStorei(name: u32, value: i32);
        PointSize(size: f32);
        PolygonMode(face: u32, mode: u32);
        PolygonOffset(factor: f32, units: f32);
        PopAttrib();
        PopClientAttrib();
        PushAttrib(groups: u32);
        PushClientAttrib(groups: u32);
        RenderbufferStorage(target: u32, format: u32, width: i32, height: i32);
        SamplerParameterfv(sampler: u32, name: u32, value: &[f32; 4]);
        Scissor(x: i32, y: i32, width: i32, height: i32);
        ShadeModel(model: u32);
        StencilFuncSeparate(face: u32, func: u32, reference: i32, mask: u32);
        StencilMaskSeparate(face: u32, mask: u32);
        StencilOpSeparate(face: u32, fail: u32, depth_fail: u32, pass: u32);
        TexEnvfv(target: u32, name: u32, value: &[f32; 4]);
        TexGenfv(coordinate: u32, name: u32, value: &[f32; 4]);
        Viewport(x: i32, y: i32, width: i32, height: i32);
    }
    unsafe {
        ColorPointer(components: i32, scalar: u32, stride: i32, data: *const u8);
        DeleteTextures(count: i32, names: *const u32);
        DrawElements(mode: u32, count: i32, scalar: u32, indices: *const u8);
        GenFramebuffers(count: i32, names: *mut u32);
        GenRenderbuffers(count: i32, names: *mut u32);
        GenSamplers(count: i32, names: *mut u32);
        GenTextures(count: i32, names: *mut u32);
        NormalPointer(scalar: u32, stride: i32, data: *const u8);
        ReadPixels(x: i32, y: i32, width: i32, height: i32, format: u32, scalar: u32, data: *mut u8);
        TexCoordPointer(components: i32, scalar: u32, stride: i32, data: *const u8);
        TexImage2D(target: u32, level: i32, stored: u32, width: i32, height: i32, border: i32,
            format: u32, scalar: u32, data: *const u8);
        TexImage3D(target: u32, level: i32, stored: u32, width: i32, height: i32, depth: i32, border: i32,
            format: u32, scalar: u32, data: *const u8);
        VertexPointer(components: i32, scalar: u32, stride: i32, data: *const u8);
    }
}

/// Names are a scene file's where it has one, and else OpenGL's in lower case. Values are hexadecimal, and
/// a name without one follows the name before it.
const CONSTANTS: &str = "
    points=0 lines line_loop line_strip triangles triangle_strip triangle_fan quads quad_strip polygon
    never=200 less equal less_equal greater not_equal greater_equal always
    zero=0 one src_color=300 one_minus_src_color src_alpha one_minus_src_alpha dst_alpha one_minus_dst_alpha
    dst_color one_minus_dst_color src_alpha_saturate
    constant_color=8001 one_minus_constant_color constant_alpha one_minus_constant_alpha
    func_add=8006 func_min func_max func_subtract=800A func_reverse_subtract
    front=404 back front_and_back=408 cw=900 ccw point=1B00 line fill flat=1D00 smooth
    keep=1E00 replace increment decrement invert=150A increment_wrap=8507 decrement_wrap
    i8=1400 u8 i16 u16 u32=1405 f32
    line_stipple=B24 cull_face=B44 lighting=B50 light_model_local_viewer light_model_two_side
    light_model_ambient
    color_material=B57 fog=B60 fog_density=B62 fog_start fog_end fog_mode fog_color exp=800 exp2
    depth_test=B71 stencil_test=B90 normalize=BA1 alpha_test=BC0 dither=BD0 blend=BE2 scissor_test=C11
    fog_hint=C54 nicest=1102 unpack_alignment=CF5 clip_plane0=3000 light0=4000
    polygon_offset_point=2A01 polygon_offset_line polygon_offset_fill=8037
    light_model_color_control=81F8 single_color separate_specular_color
    ambient=1200 diffuse specular position spot_direction spot_exponent spot_cutoff constant_attenuation
    emissive=1600 shininess ambient_and_diffuse modelview=1700 projection texture
    vertex_array=8074 normal_array color_array texture_coord_array=8078
    2d=DE1 3d=806F cube=8513 cube_positive_x=8515 cube_seamless=884F
    texture0=84C0 texture1 texture2 texture3 texture4 texture5 texture6 texture7
    alpha=1906 rgb rgba luminance luminance_alpha alpha8=803C luminance8=8040 luminance_alpha8=8045
    rgb8=8051 rgba8=8058 rgb8_srgb=8C41 rgba8_srgb=8C43
    nearest=2600 linear nearest_mipmap_nearest=2700 linear_mipmap_nearest nearest_mipmap_linear
    linear_mipmap_linear
    mag_filter=2800 min_filter wrap_s wrap_t wrap_r=8072 border_color=1004
    repeat=2901 clamp_to_border=812D clamp_to_edge=812F mirrored_repeat=8370
    texture_env=2300 env_mode=2200 env_color modulate=2100 decal add=104 subtract=84E7 dot3_rgb=86AE dot3_rgba
    combine=8570 combine_rgb combine_alpha rgb_scale add_signed interpolate constant primary previous
    alpha_scale=D1C source0_rgb=8580 source0_alpha=8588 operand0_rgb=8590 operand0_alpha=8598
    s=2000 texture_gen_s=C60 texture_gen_mode=2500 object_plane eye_plane
    eye_linear=2400 object_linear sphere_map normal_map=8511 reflection_map
    framebuffer=8D40 renderbuffer framebuffer_srgb=8DB9 color_attachment0=8CE0
    depth_stencil_attachment=821A depth24_stencil8=88F0 color_depth_and_stencil_bits=4500
    all_attrib_bits=FFFFF
    client_vertex_array_bit=2
";

/// The constant of this name.
pub fn named(name: &str) -> u32 {
    static TABLE: LazyLock<HashMap<&str, u32>> = LazyLock::new(|| {
        let mut last = 0;
        let entry = |word: &'static str| {
            let (name, hex) = word.split_once('=').unwrap_or((word, ""));
            last = u32::from_str_radix(hex, 16).unwrap_or(last + 1);
            (name, last)
        };
        CONSTANTS.split_whitespace().map(entry).collect()
    });
    *TABLE.get(name).unwrap_or_else(|| panic!("no constant is named {name}"))
}

pub fn enable(name: &str) {
    Enable(named(name));
}
