//! The variants `pass` and `queue`: a `draw` for each object in each frame.

use super::Entry;
use super::resources::{Resources, camera};
use crate::scene::{Frame, Scene};
use drawstate::state::Color;
use drawstate::{Pass, Renderer, Result, Space};

pub struct Draws {
    pub resources: Resources,
    /// Whether they are made inside a queue, which sorts them.
    pub queued: bool,
}

impl Draws {
    fn draw_objects(&self, pass: &mut Pass, scene: &Scene, frame: &Frame) {
        let Resources { meshes, looks, look_of, .. } = &self.resources;
        let range = || frame.objects.clone();
        let objects = scene.objects[range()].iter().zip(&scene.transforms[range()]);
        if scene.is_uniform() {
            pass.apply(&looks[0]);
            for (object, transform) in objects {
                pass.draw(&meshes[object.mesh as usize], transform);
            }
        } else {
            for ((object, transform), &look) in objects.zip(&look_of[range()]) {
                pass.scope(&looks[look as usize], |pass| pass.draw(&meshes[object.mesh as usize], transform));
            }
        }
    }
}

impl Entry for Draws {
    fn draw(&mut self, renderer: &mut Renderer, scene: &Scene, frame: &Frame) -> Result<()> {
        renderer.frame(|pass| {
            pass.clear(Color::TRANSPARENT);
            pass.set_camera(camera(frame));
            pass.apply_in(&self.resources.shared, Space::Eye);
            if self.queued {
                pass.queue(|pass| self.draw_objects(pass, scene, frame));
            } else {
                self.draw_objects(pass, scene, frame);
            }
        })?;
        Ok(())
    }
}
