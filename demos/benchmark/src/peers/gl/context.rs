//! An OpenGL context with no display, drawing into a framebuffer of the picture's size.

use crate::picture::Picture;
use crate::scene::SIZE;
use anyhow::{Context as _, Error, Result, ensure};
use glow::HasContext;
use khronos_egl as egl;
use std::ffi::c_void;

const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;

/// Current on the thread that made it, which it cannot leave. A process makes only one.
pub struct Context {
    pub gl: glow::Context,
    pub device: String,
    egl: egl::DynamicInstance<egl::EGL1_5>,
    display: egl::Display,
}

impl Context {
    /// OpenGL 4.5, core profile.
    pub fn core() -> Result<Self> {
        Self::new(&[egl::CONTEXT_MAJOR_VERSION, 4, egl::CONTEXT_MINOR_VERSION, 5, egl::NONE])
    }

    /// The newest version that still has fixed function.
    pub fn compatibility() -> Result<Self> {
        Self::new(&[egl::NONE])
    }

    fn new(attributes: &[egl::Int]) -> Result<Self> {
        // SAFETY: the system's libEGL has the functions that EGL specifies.
        let egl = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.context("no libEGL")?;
        // SAFETY: the surfaceless platform takes no native display.
        let display = unsafe {
            egl.get_platform_display(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
        }
        .context("no surfaceless EGL display")?;
        egl.initialize(display)?;
        egl.bind_api(egl::OPENGL_API)?;
        let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = egl.choose_first_config(display, &wanted)?.context("no EGL configuration for OpenGL")?;
        let context = egl.create_context(display, config, None, attributes).context("no OpenGL context")?;
        egl.make_current(display, None, None, Some(context))?;
        // SAFETY: the context is current, and the functions are its own.
        unsafe {
            let gl = glow::Context::from_loader_function(|name| address(&egl, name));
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer().map_err(Error::msg)?));
            for (format, attachment) in
                [(glow::RGBA8, glow::COLOR_ATTACHMENT0), (glow::DEPTH_COMPONENT32F, glow::DEPTH_ATTACHMENT)]
            {
                let buffer = Some(gl.create_renderbuffer().map_err(Error::msg)?);
                gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
                gl.renderbuffer_storage(glow::RENDERBUFFER, format, SIZE as i32, SIZE as i32);
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment, glow::RENDERBUFFER, buffer);
            }
            gl.viewport(0, 0, SIZE as i32, SIZE as i32);
            let device = [glow::RENDERER, glow::VERSION].map(|name| gl.get_parameter_string(name)).join(", ");
            Ok(Self { gl, device, egl, display })
        }
    }

    pub fn address(&self, function: &str) -> *const c_void {
        address(&self.egl, function)
    }

    /// From now on libglvnd makes every OpenGL call return at once.
    pub fn release(&self) -> Result<()> {
        Ok(self.egl.make_current(self.display, None, None, None)?)
    }

    pub fn flush(&self) {
        // SAFETY: it takes no arguments, and does nothing without a context.
        unsafe { self.gl.flush() }
    }

    pub fn finish(&self) {
        // SAFETY: as in `flush`.
        unsafe { self.gl.finish() }
    }

    pub fn read(&self) -> Result<Picture> {
        let (mut picture, size) = (Picture::blank(), SIZE as i32);
        let pixels = glow::PixelPackData::Slice(Some(&mut picture.0));
        // SAFETY: the picture has room for the whole framebuffer.
        let error = unsafe {
            self.gl.read_pixels(0, 0, size, size, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
            self.gl.get_error()
        };
        ensure!(error == glow::NO_ERROR, "OpenGL error {error:#x}");
        Ok(picture)
    }
}

fn address(egl: &egl::DynamicInstance<egl::EGL1_5>, function: &str) -> *const c_void {
    egl.get_proc_address(function).map_or(std::ptr::null(), |function| function as *const c_void)
}
