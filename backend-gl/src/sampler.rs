//! Sampler objects.

use crate::context::Gl;
use crate::convert;
use drawstate_core::driver::{DriverResult, SamplerDescription, TexelFormat};
use drawstate_core::state::{Filter, MipmapFilter};
use glow::HasContext;

pub(crate) struct Sampler {
    color: glow::Sampler,
    /// The same object, unless the context cannot filter depth.
    depth: glow::Sampler,
}

impl Sampler {
    pub fn new(gl: &Gl, description: &SamplerDescription) -> DriverResult<Self> {
        let color = create(gl, description)?;
        let depth = if gl.quirks.cannot_filter_depth && description.compare.is_none() {
            let (mag, min, mipmap) = (Filter::Nearest, Filter::Nearest, MipmapFilter::None);
            create(gl, &SamplerDescription { mag, min, mipmap, anisotropy: 1, ..*description })?
        } else {
            color
        };
        Ok(Self { color, depth })
    }

    pub fn destroy(self, gl: &Gl) {
        // SAFETY: the context is current. OpenGL passes over a name that is already deleted.
        [self.color, self.depth].into_iter().for_each(|sampler| unsafe { gl.delete_sampler(sampler) });
    }

    #[inline]
    pub fn bind(&self, gl: &Gl, unit: u32, format: TexelFormat) {
        // SAFETY: the context is current.
        unsafe { gl.bind_sampler(unit, Some(if format.is_depth() { self.depth } else { self.color })) }
    }
}

fn create(gl: &Gl, description: &SamplerDescription) -> DriverResult<glow::Sampler> {
    // SAFETY: the context is current, and no memory is passed.
    unsafe {
        let sampler = gl.create_sampler().map_err(|error| gl.failure(error))?;
        let set = |name, value: u32| gl.sampler_parameter_i32(sampler, name, value as i32);
        set(glow::TEXTURE_MAG_FILTER, convert::filter(description.mag, MipmapFilter::None));
        set(glow::TEXTURE_MIN_FILTER, convert::filter(description.min, description.mipmap));
        for (axis, mode) in WRAP_AXES.into_iter().zip(description.address) {
            set(axis, convert::address_mode(mode));
        }
        if let Some(func) = description.compare {
            set(glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE);
            set(glow::TEXTURE_COMPARE_FUNC, convert::compare(func));
        }
        if description.anisotropy > 1 {
            gl.sampler_parameter_f32(sampler, glow::TEXTURE_MAX_ANISOTROPY, description.anisotropy.into());
        }
        Ok(sampler)
    }
}

/// The parameters that wrap s, t and r.
pub(crate) const WRAP_AXES: [u32; 3] = [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T, glow::TEXTURE_WRAP_R];
