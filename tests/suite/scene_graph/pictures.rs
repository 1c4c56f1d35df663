//! Small scenes on every real driver.

use super::*;
use crate::support::on_each_driver;

fn picture(renderer: &mut Renderer, scene: &mut Scene, camera: Camera) -> Result<Image> {
    renderer.frame(|pass| {
        pass.clear(Color::BLACK);
        pass.set_camera(camera);
        scene.draw(pass);
    })?;
    renderer.read_image()
}

fn square(renderer: &mut Renderer, side: f32) -> Result<Mesh> {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
        .map(|corner: [f32; 2]| corner.map(|at| at * side / 2.0));
    renderer.mesh(MeshData::new(&corners).all(Mode::Quads))
}

/// One letter for each pixel of the middle row.
fn row(image: &Image) -> String {
    let letter = |x| match image.pixel(x, image.size()[1] / 2) {
        [0, 0, 0, _] => '.',
        [255, 0, 0, _] => 'r',
        [0, 255, 0, _] => 'g',
        [255, 255, 255, _] => 'w',
        _ => '?',
    };
    (0..image.size()[0]).map(letter).collect()
}

#[test]
fn millimetres_show_without_jitter_10_000_km_from_the_origin() {
    for fillers in [0, MANY] {
        on_each_driver([16, 16], |renderer| {
            let (mesh, mut scene) = (square(renderer, 0.001)?, Scene::new());
            let site = DVec3::new(6e6 + 0.3, 8e6 + 0.7, 0.1);
            let group = scene.add(scene.root(), Node::new().transform(site))?;
            for (x, color) in [(0.0005, Color::RED), (0.0025, Color::GREEN)] {
                scene.add(
                    group,
                    Node::new().mesh(&mesh).transform(DVec3::new(x, -0.0005, 0.0)).state(set(color)),
                )?;
            }
            (0..fillers)
                .try_for_each(|_| scene.add(group, Node::new().mesh(&mesh).transform(-site)).map(drop))?;
            picture(renderer, &mut scene, Camera::default())?;
            for step in 0..6 {
                // A pixel is a millimetre, and so is each step.
                let target = site + DVec3::X * 0.001 * step as f64;
                let camera = Camera::look_at(target + DVec3::Z * 0.008, target).perspective(90.0, 0.001, 1.0);
                let expected = format!("{}r.g{}", ".".repeat(8 - step), ".".repeat(5 + step));
                assert_eq!(row(&picture(renderer, &mut scene, camera)?), expected);
            }
            Ok(())
        });
    }
}

#[test]
fn each_viewport_has_its_own_camera() {
    on_each_driver([16, 8], |renderer| {
        let (mesh, mut scene) = (square(renderer, 0.5)?, Scene::new());
        (0..MANY).try_for_each(|_| scene.add(scene.root(), Node::new().mesh(&mesh)).map(drop))?;
        renderer.frame(|pass| {
            pass.clear(Color::BLACK);
            for (left, x, color) in [(0, 0.5, Color::RED), (8, -0.25, Color::GREEN)] {
                pass.set(Viewport(Rect::new(left, 0, 8, 8)));
                pass.set(color);
                pass.set_camera(Camera::look_at([x, 0.0, 1.0], [x, 0.0, 0.0]).orthographic(2.0, 0.0, 2.0));
                scene.draw(pass);
            }
        })?;
        assert_eq!(row(&renderer.read_image()?), ".rr.........gg..");
        Ok(())
    });
}

#[test]
fn an_edit_between_two_drawings_in_a_frame_shows_in_the_second_alone() {
    on_each_driver([8, 8], |renderer| {
        let (mesh, mut scene) = (square(renderer, 0.5)?, Scene::new());
        (0..MANY).try_for_each(|_| scene.add(scene.root(), Node::new()).map(drop))?;
        let node = scene.add(scene.root(), Node::new().mesh(&mesh).transform(DVec3::X * -0.5))?;
        renderer.frame(|pass| {
            pass.clear(Color::BLACK);
            scene.draw(pass);
            scene.set_transform(node, DVec3::X * 0.5).unwrap();
            scene.draw(pass);
        })?;
        assert_eq!(row(&renderer.read_image()?), ".ww..ww.");
        Ok(())
    });
}

#[test]
fn a_decal_in_a_later_bin_lands_exactly_on_a_face_of_a_large_scene() {
    on_each_driver([32, 32], |renderer| {
        let (mesh, mut scene) = (square(renderer, 3.0)?, Scene::new());
        let tilt = DMat4::from_translation(DVec3::new(0.37, 0.11, -0.23)) * DMat4::from_rotation_y(0.7);
        let group = scene.add(scene.root(), Node::new().transform(tilt))?;
        let face = || Node::new().mesh(&mesh).transform(DMat4::from_rotation_x(0.3));
        scene.add(group, face())?;
        (0..MANY).try_for_each(|_| scene.add(group, Node::new()).map(drop))?;
        scene.add(group, face().bin(1).state(set(Color::RED).with(Depth::new(Compare::Equal))))?;
        for x in [0.1, 0.77, 1.9] {
            let image = picture(renderer, &mut scene, Camera::look_at([x, 0.3, 5.1], [0.0; 3]))?;
            assert!(row(&image).contains("rrrr") && !image.pixels().contains(&[255; 4]));
        }
        Ok(())
    });
}

#[test]
fn an_outline_runs_around_a_subtree_and_not_between_its_parts() {
    on_each_driver([16, 16], |renderer| {
        let (mesh, mut scene) = (square(renderer, 0.5)?, Scene::new());
        let group = scene.add(scene.root(), Node::new().state(Outline::new(Color::RED, 2.0)))?;
        for x in [-0.25, 0.25] {
            scene.add(group, Node::new().mesh(&mesh).transform(DVec3::X * x).state(set(Color::GREEN)))?;
        }
        let backdrop = DMat4::from_translation(DVec3::Z * -0.5) * DMat4::from_scale(DVec3::splat(3.5));
        scene.add(scene.root(), Node::new().mesh(&mesh).transform(backdrop))?;
        assert_eq!(row(&picture(renderer, &mut scene, Camera::default())?), ".wrrggggggggrrw.");
        Ok(())
    });
}

#[test]
fn lights_are_in_their_nodes_coordinates_and_headlights_in_the_eyes() {
    on_each_driver([12, 12], |renderer| {
        let (mesh, mut scene) = (square(renderer, 1.0 / 3.0)?, Scene::new());
        let model = Lighting { ambient: Color::BLACK, ..Lighting::default() };
        let light = |towards: DVec3, color| Light::directional(towards * 2.0).colored(color);
        let material = set(Material::matte(Color::WHITE)).with_light(5, light(DVec3::Z, Color::BLUE));
        scene.add_state(scene.root(), material)?;
        // In these nodes' coordinates, -x points at the eye.
        let turn = DMat4::from_rotation_y(std::f64::consts::FRAC_PI_2);
        let states: [AnyState; 3] = [
            LightingState::new(model).with_light(light(-DVec3::X, Color::RED)).into(),
            LightingState::new(model).with_headlight(light(DVec3::Z, Color::GREEN)).into(),
            set(model).with_light(5, light(-DVec3::X, Color::WHITE)).into(),
        ];
        for (x, state) in [-2.0, 0.0, 2.0].into_iter().zip(states) {
            let place = DMat4::from_translation(DVec3::X * x / 3.0) * turn;
            let node = scene.add(scene.root(), Node::new().transform(place).state(state))?;
            scene.add(node, Node::new().mesh(&mesh).transform(turn.inverse()))?;
        }
        assert_eq!(row(&picture(renderer, &mut scene, Camera::default())?), ".rr..gg..ww.");
        Ok(())
    });
}

#[test]
fn a_shader_state_shades_its_subtree_wherever_it_moves_the_vertices() {
    on_each_driver([8, 8], |renderer| {
        let (mesh, mut scene) = (square(renderer, 0.5)?, Scene::new());
        let shaded = scene.add(scene.root(), Node::new().state(ShaderState::new(&shifting_shader())))?;
        scene.add(shaded, Node::new().mesh(&mesh).transform(DVec3::X * 9.5))?;
        scene.add(scene.root(), Node::new().mesh(&mesh).transform(DVec3::X * 0.5))?;
        assert_eq!(row(&picture(renderer, &mut scene, Camera::default())?), ".rr..ww.");
        Ok(())
    });
}
