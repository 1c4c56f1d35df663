//! A hidden X11 window and GLX, for machines that have no EGL.

use crate::native::{GlApi, NativeContext};
use drawstate_core::driver::DriverOptions;
use glutin::display::{Display, DisplayApiPreference};
use raw_window_handle::{XlibDisplayHandle, XlibWindowHandle};
use std::ffi::{c_int, c_void};
use std::ptr::{self, NonNull};
use std::sync::{LazyLock, OnceLock};
use x11_dl::xlib::{self, XErrorEvent, Xlib};

type ErrorHook = Box<dyn Fn(*mut c_void, *mut c_void) -> bool + Send + Sync>;
type ErrorHandler = unsafe extern "C" fn(*mut xlib::Display, *mut XErrorEvent) -> c_int;

static XLIB: LazyLock<Result<Xlib, String>> =
    LazyLock::new(|| Xlib::open().map_err(|error| format!("Xlib did not load: {error}")));
/// glutin's hook, and the handler that the process had before.
static ERROR_HANDLERS: OnceLock<(ErrorHook, Option<ErrorHandler>)> = OnceLock::new();

pub(super) fn on_hidden_window(options: DriverOptions, api: GlApi) -> Result<NativeContext, String> {
    let xlib = XLIB.as_ref()?;
    // SAFETY: the connection is open in each call, and the context keeps it, and with it the window.
    unsafe {
        (xlib.XInitThreads)();
        let raw = NonNull::new((xlib.XOpenDisplay)(ptr::null())).ok_or("there is no X display")?;
        let (connection, x) = (Connection { xlib, raw }, raw.as_ptr());
        let (screen, root) = ((xlib.XDefaultScreen)(x), (xlib.XDefaultRootWindow)(x));
        let mut window = XlibWindowHandle::new((xlib.XCreateSimpleWindow)(x, root, 0, 0, 1, 1, 0, 0, 0));
        window.visual_id = (xlib.XVisualIDFromVisual)((xlib.XDefaultVisual)(x, screen));
        let register = move |hook| {
            ERROR_HANDLERS.get_or_init(|| (hook, (xlib.XSetErrorHandler)(Some(handle_error))));
        };
        let handle = XlibDisplayHandle::new(Some(raw.cast()), screen).into();
        let display = Display::new(handle, DisplayApiPreference::Glx(Box::new(register)))
            .map_err(|error| format!("GLX did not start: {error}"))?;
        Ok(NativeContext::start(&display, Some(window.into()), options, api)?.keeping(connection))
    }
}

/// GLX refuses a version by an X error, which would otherwise end the process.
unsafe extern "C" fn handle_error(display: *mut xlib::Display, event: *mut XErrorEvent) -> c_int {
    match ERROR_HANDLERS.get() {
        // SAFETY: the arguments are those that Xlib gave.
        Some((hook, earlier)) if !hook(display.cast(), event.cast()) => unsafe {
            earlier.map_or(0, |handler| handler(display, event))
        },
        _ => 0,
    }
}

/// Closing it destroys its windows.
struct Connection {
    xlib: &'static Xlib,
    raw: NonNull<xlib::Display>,
}

impl Drop for Connection {
    fn drop(&mut self) {
        // SAFETY: it is open, and its context is gone.
        unsafe { (self.xlib.XCloseDisplay)(self.raw.as_ptr()) };
    }
}
