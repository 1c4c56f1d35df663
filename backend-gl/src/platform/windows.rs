//! Windows, through WGL, whose contexts all need a window.

use super::{Handles, egl};
use crate::native::{GlApi, NativeContext};
use drawstate_core::driver::DriverOptions;
use glutin::display::{Display, DisplayApiPreference};
use raw_window_handle::{RawWindowHandle, Win32WindowHandle, WindowsDisplayHandle};
use std::num::NonZeroIsize;
use std::{io, mem, ptr};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CS_OWNDC, CreateWindowExW, DefWindowProcW, DestroyWindow, RegisterClassW, WNDCLASSW, WS_POPUP,
};

pub(crate) fn headless(options: DriverOptions, api: GlApi) -> Result<NativeContext, String> {
    let on_hidden_window = || {
        let hidden = HiddenWindow::new().map_err(|error| error.to_string())?;
        let (display, window) = (WindowsDisplayHandle::new().into(), Win32WindowHandle::new(hidden.0).into());
        windowed(Handles { display, window, _owner: Box::new(hidden) }, options, api)
    };
    // WGL comes first, as an EGL library on Windows is mostly some other program's ES emulation.
    on_hidden_window().or_else(|wgl: String| {
        egl::on_device(options, api).map_err(|egl| format!("on a hidden window, {wgl}; {egl}"))
    })
}

pub(crate) fn windowed(
    handles: Handles,
    options: DriverOptions,
    api: GlApi,
) -> Result<NativeContext, String> {
    let RawWindowHandle::Win32(mut window) = handles.window else {
        return Err("WGL draws only to Win32 windows".into());
    };
    // glutin panics on a window that does not name its module.
    window.hinstance = window.hinstance.or(NonZeroIsize::new(program()));
    let window = Some(window.into());
    // SAFETY: the context keeps the owner of the handles.
    unsafe {
        let display = Display::new(handles.display, DisplayApiPreference::Wgl(window))
            .map_err(|error| format!("WGL did not start: {error}"))?;
        Ok(NativeContext::start(&display, window, options, api)?.keeping(handles))
    }
}

fn program() -> isize {
    // SAFETY: a null name asks for the running program.
    unsafe { GetModuleHandleW(ptr::null()) }
}

/// A window that is never shown.
struct HiddenWindow(NonZeroIsize);

impl HiddenWindow {
    fn new() -> io::Result<Self> {
        let name = windows_sys::w!("drawstate hidden window");
        // SAFETY: zeros are a valid class, and the name is static and ends in a zero.
        let window = unsafe {
            // After the first time this fails, and the class is there.
            RegisterClassW(&WNDCLASSW {
                style: CS_OWNDC,
                lpfnWndProc: Some(DefWindowProcW),
                hInstance: program(),
                lpszClassName: name,
                ..mem::zeroed()
            });
            CreateWindowExW(0, name, name, WS_POPUP, 0, 0, 1, 1, 0, 0, program(), ptr::null())
        };
        NonZeroIsize::new(window).map(Self).ok_or_else(io::Error::last_os_error)
    }
}

impl Drop for HiddenWindow {
    fn drop(&mut self) {
        // SAFETY: this thread made the window, and its context is gone.
        unsafe { DestroyWindow(self.0.get()) };
    }
}
