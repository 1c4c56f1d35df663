//! An input's own camera, and where the user has taken it.

use drawstate::glam::{DMat4, DQuat, DVec3};
use drawstate::{Camera, Orbit, Projection};

pub struct Steering {
    home: Camera,
    /// Turns the world so that what the home camera takes for up is y, as an orbit needs.
    upright: DQuat,
    start: Orbit,
    pub orbit: Orbit,
}

impl Steering {
    /// Circles the point of the camera's line of sight that is nearest to `center`.
    pub fn new(home: Camera, center: DVec3) -> Self {
        let to_world = home.view.inverse();
        let [right, up, back] = DVec3::AXES.map(|axis| to_world.transform_vector3(axis).normalize());
        let is_level = |axis: &DVec3| axis.dot(right).abs() < 1e-6 && axis.dot(up) > 1e-6;
        let upright =
            DQuat::from_rotation_arc(DVec3::AXES.into_iter().find(is_level).unwrap_or(up), DVec3::Y);
        let distance = Some(back.dot(home.eye() - center)).filter(|depth| *depth > 0.0).unwrap_or(1.0);
        let mut orbit = Orbit::look_at(upright * home.eye(), upright * (home.eye() - back * distance));
        match home.projection {
            Projection::Perspective { fov_y, .. } => orbit.fov_y = fov_y,
            Projection::Orthographic { height, .. } => {
                orbit.fov_y = 2.0 * (height / 2.0).atan2(distance).to_degrees();
            }
            Projection::Matrix(..) => {}
        }
        Self { home, upright, start: orbit, orbit }
    }

    pub fn is_home(&self) -> bool {
        self.orbit == self.start
    }

    /// At home it is the input's own, so the picture is the one that `render` gives.
    pub fn camera(&self) -> Camera {
        if self.is_home() {
            return self.home;
        }
        let (distance, panned) = (self.orbit.distance, self.orbit.target.distance(self.start.target));
        let projection = match self.home.projection {
            Projection::Perspective { fov_y, near, far } => {
                let near = (near * distance / self.start.distance).min(distance / 50.0);
                Projection::Perspective { fov_y, near, far: far + distance + panned }
            }
            Projection::Orthographic { height, near, far } => {
                let (height, reach) = (height * distance / self.start.distance, far - near);
                let reach = reach + panned.copysign(reach);
                Projection::Orthographic { height, near: distance - reach, far: distance + reach }
            }
            matrix => matrix,
        };
        Camera { view: self.orbit.camera().view * DMat4::from_quat(self.upright), projection }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_touch_makes_no_jump_whichever_way_is_up() {
        for up in [DVec3::Y, DVec3::Z, DVec3::NEG_Y, DVec3::new(1.0, 2.0, -0.5)] {
            let home = Camera::look_at_with_up([3.0, 4.0, 5.0], [1.0, 0.0, -1.0], up);
            let mut steering = Steering::new(home, DVec3::ZERO);
            steering.orbit.turn([1e-9, 1e-9]);
            assert!(!steering.is_home() && steering.camera().view.abs_diff_eq(home.view, 1e-6), "{up}");
        }
    }
}
