use crate::support::on_each_driver;
use drawstate::glam::{DVec4, Vec3};
use drawstate::shapes::{self, Font, Label};
use drawstate::{state::*, *};

const SIZE: [u32; 2] = [120, 80];

/// On each driver, asserts that two ways to draw give one picture, with something in it.
#[track_caller]
fn assert_same(first: impl Fn(&mut Pass, &Font), second: impl Fn(&mut Pass, &Font)) {
    on_each_driver(SIZE, |renderer| {
        let (first, second) = (picture(renderer, &first)?, picture(renderer, &second)?);
        assert!(first.pixels().iter().any(|pixel| pixel[0] > 200));
        assert_eq!(first.differing_share(&second, 0), 0.0);
        Ok(())
    });
}

fn picture(renderer: &mut Renderer, draw: impl Fn(&mut Pass, &Font)) -> Result<Image> {
    let font = Font::new(renderer)?;
    renderer.frame(|pass| {
        pass.clear(Color::BLACK);
        draw(pass, &font);
    })?;
    renderer.read_image()
}

#[test]
fn a_letter_is_upright_inside_its_box_and_takes_the_colour() {
    on_each_driver(SIZE, |renderer| {
        let label = Label { scale: 2, ..Label::new("L") };
        let picture = picture(renderer, |pass, font| {
            pass.set(Color::RED);
            font.draw(pass, label, [10, 20]);
        })?;
        let ink = |x: u32, y: u32, [width, height]: [u32; 2]| {
            let places = (y..y + height).flat_map(|y| (x..x + width).map(move |x| (x, y)));
            places.filter(|(x, y)| matches!(picture.pixel(*x, *y), [128..=255, 0, 0, 255])).count()
        };
        let half = label.size().map(|side| side / 2);
        assert_eq!(ink(10, 20, label.size()), ink(0, 0, SIZE));
        let [top_right, bottom_right] = [0, half[1]].map(|down| ink(10 + half[0], 20 + down, half));
        assert!(top_right == 0 && bottom_right > 0 && ink(10, 20, half) > 0);
        Ok(())
    });
}

#[test]
fn the_state_of_the_scene_leaves_text_alone() {
    let hostile = |pass: &mut Pass, font: &Font| {
        let black = pass.texture(&TextureData::new([1, 1], PixelFormat::Rgb8, [0; 3])).unwrap();
        let set = StateSet::new()
            .with(Cull::FrontAndBack)
            .with(Depth::new(Compare::Never))
            .with(PolygonMode::Line)
            .with(Lighting::default())
            .with(Fog::linear(Color::BLUE, -2.0, -1.0))
            .with_clip_plane(5, ClipPlane(DVec4::NEG_W))
            .with_unit(0, GenS(TexGen::SPHERE_MAP))
            .with_unit(7, black);
        pass.set_camera(Camera::look_at([5.0; 3], [0.0; 3]));
        pass.scope(&set.overriding(), |pass| font.draw(pass, "Ø 40", [4, 4]));
    };
    assert_same(hostile, |pass, font| font.draw(pass, "Ø 40", [4, 4]));
}

#[test]
fn lines_stack_and_unknown_characters_show_as_question_marks() {
    assert_same(
        |pass, font| font.draw(pass, "a\r\n→b", [0, 0]),
        |pass, font| {
            font.draw(pass, "a", [0, 0]);
            font.draw(pass, "?b", [0, Font::CELL[1] as i32]);
            font.draw(pass, "", [0, 0]);
        },
    );
}

#[test]
fn a_label_at_a_point_follows_the_camera_and_the_viewport() {
    let in_world = |pass: &mut Pass, font: &Font| {
        pass.set(Viewport(Rect::new(40, 0, 80, 80)));
        pass.set_camera(Camera::look_at([0.0, 0.0, 4.0], [0.0; 3]).perspective(90.0, 1.0, 10.0));
        font.draw_at(pass, Label { offset: [3, 0], ..Label::centered("ab") }, [1.0, 2.0, 0.0]);
        font.draw_at(pass, "behind the eye", [0.0, 0.0, 8.0]);
    };
    assert_same(in_world, |pass, font| font.draw(pass, "ab", [93 - Font::CELL[0] as i32, 10]));
}

#[test]
fn a_surface_hides_only_the_depth_tested_labels_behind_it() {
    let around_a_wall = |pass: &mut Pass, font: &Font| {
        pass.scope(&StateSet::new().with(Color::BLACK), |pass| {
            pass.draw_data(&shapes::cuboid([2.0, 2.0, 0.1]), Vec3::ZERO)
        });
        font.draw_at(pass, Label { depth_tested: true, ..Label::new("hidden") }, [0.0, 0.5, -0.5]);
        font.draw_at(pass, Label { depth_tested: true, ..Label::new("near") }, [0.0, 0.0, 0.5]);
        font.draw_at(pass, "far", [0.0, -0.5, -0.5]);
    };
    assert_same(around_a_wall, |pass, font| font.draw(pass, "near\nfar", [60, 40]));
}
