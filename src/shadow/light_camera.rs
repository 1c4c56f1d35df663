//! What a light sees.

use drawstate_core::glam::{DMat4, DVec3};
use drawstate_core::state::Light;
use drawstate_core::{Bounds, Camera, Error, Result};

/// Degrees. A wider cone would spend nearly all of a flat map on its rim.
const WIDEST_CUTOFF: f32 = 80.0;
/// Keeps surfaces off the edges of the map and of its depth range.
const MARGIN: f64 = 1.02;

/// A square camera at a light, which `to_world` places, that sees all that it lights within `bounds`.
/// `None` if there is nothing to see.
pub(super) fn fit(light: &Light, to_world: &DMat4, bounds: Bounds) -> Result<Option<Camera>> {
    let position = *to_world * light.position;
    let spot = light.spot.filter(|spot| spot.cutoff <= WIDEST_CUTOFF);
    let (eye, direction) = match spot {
        _ if position.w == 0.0 => (bounds.center(), -position.truncate()),
        Some(spot) => (position.truncate() / position.w, to_world.transform_vector3(spot.direction)),
        None => {
            let rule =
                "a light that casts shadows is directional, or a spot with a cutoff of at most 80 degrees";
            return Err(Error::InvalidState { value: format!("{light:?}"), rule });
        }
    };
    let Some(direction) = direction.try_normalize().filter(|_| bounds.is_finite()) else { return Ok(None) };
    let turned = Camera::look_at_with_up(DVec3::ZERO, direction, direction.any_orthonormal_vector());
    let camera = Camera { view: turned.view * DMat4::from_translation(-eye), ..turned };
    let seen = bounds.transformed(&camera.view);
    let fitted = match spot.filter(|_| position.w != 0.0) {
        Some(spot) => {
            let far = -seen.min.z * MARGIN;
            camera.perspective(
                2.0 * f64::from(spot.cutoff) * MARGIN,
                (-seen.max.z / MARGIN).max(far / 1e3),
                far,
            )
        }
        None => {
            let reach = seen.max.length() * MARGIN;
            camera.orthographic(2.0 * seen.max.truncate().max_element() * MARGIN, -reach, reach)
        }
    };
    Ok(fitted.validate().is_ok().then_some(fitted))
}
