//! Steers an orbit with the mouse.

use crate::Orbit;
use winit::dpi::PhysicalPosition;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};

/// How much larger one notch of the wheel makes things.
const ZOOM_PER_NOTCH: f64 = 1.15;
/// How many notches a touchpad's scroll over the whole viewport counts as.
const NOTCHES_PER_HEIGHT: f64 = 16.0;

/// Feeds winit's events to an [`Orbit`]: the left button turns, the others pan, and the wheel zooms.
#[derive(Clone, Debug, Default)]
pub struct OrbitControls {
    pointer: Option<PhysicalPosition<f64>>,
    held: Option<MouseButton>,
}

impl OrbitControls {
    /// Takes an event for a viewport that is `height` physical pixels high, and says whether the orbit moved.
    pub fn handle(&mut self, event: &WindowEvent, height: u32, orbit: &mut Orbit) -> bool {
        let (before, height) = (*orbit, f64::from(height.max(1)));
        match *event {
            WindowEvent::MouseInput { state, button, .. } => self.held = state.is_pressed().then_some(button),
            WindowEvent::Focused(false) => self.held = None,
            WindowEvent::CursorMoved { position, .. } => {
                let last = self.pointer.replace(position).unwrap_or(position);
                let drag = [(position.x - last.x) / height, (position.y - last.y) / height];
                match self.held {
                    Some(MouseButton::Left) => orbit.turn(drag),
                    Some(MouseButton::Middle | MouseButton::Right) => orbit.pan(drag),
                    _ => {}
                }
            }
            WindowEvent::MouseWheel { delta, .. } => orbit.zoom(ZOOM_PER_NOTCH.powf(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches.into(),
                MouseScrollDelta::PixelDelta(pixels) => NOTCHES_PER_HEIGHT * pixels.y / height,
            })),
            WindowEvent::PinchGesture { delta, .. } => orbit.zoom(1.0 + delta),
            _ => {}
        }
        *orbit != before
    }
}
