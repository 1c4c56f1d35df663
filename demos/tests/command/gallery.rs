//! Each demo is drawn on OpenGL and Vulkan, which must agree, and then probed at points of its world.

use crate::*;
use drawstate::Camera;
use drawstate::glam::{DVec3, Vec3, dvec2, vec3};

const SIZE: [u32; 2] = [400, 300];
const FRONT: [f64; 3] = [0.0, 0.0, 12.0];
const NIGHT: Vec3 = vec3(0.055, 0.07, 0.11);

/// Vulkan's picture of a demo.
struct Shot {
    image: Image,
    eye: [f64; 3],
    report: String,
}

/// What a colour looks like, however brightly it is lit.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Hue {
    Backdrop,
    Grey,
    Red,
    Yellow,
    Green,
    Blue,
}
use Hue::*;

fn hue(color: Vec3) -> Hue {
    let [red, green, blue] = (color / color.max_element()).to_array();
    match color.max_position() {
        _ if color.abs_diff_eq(NIGHT, 0.01) => Backdrop,
        _ if red.min(green).min(blue) > 0.6 => Grey,
        0 if green > 0.62 => Yellow,
        0 => Red,
        1 => Green,
        _ => Blue,
    }
}

impl Shot {
    fn new(demo: &str, eye: [f64; 3]) -> Self {
        let (folder, [width, height]) = (Folder::new(), SIZE);
        let report = folder.succeed(&format!("demo {demo} --validate --size {width}x{height} -o sheet.png"));
        assert!(report.contains("The pictures agree"), "{report}");
        let sheet = folder.picture("sheet.png");
        let (margin, [sheet_width, sheet_height]) = (8, sheet.size());
        let (left, top) = ((sheet_width - margin) / 3 + margin, sheet_height - margin - height);
        Self { image: Image::from_fn(SIZE, |x, y| sheet.pixel(left + x, top + y)), eye, report }
    }

    fn color(&self, point: impl Into<DVec3>) -> Vec3 {
        let seen = Camera::look_at(self.eye, DVec3::ZERO).view.transform_point3(point.into());
        let pixel = dvec2(200.0, 150.0) + 600.0 * dvec2(seen.x, -seen.y) / -seen.z;
        let [red, green, blue, _] = self.image.pixel(pixel.x as u32, pixel.y as u32).map(f32::from);
        vec3(red, green, blue) / 255.0
    }

    fn hue(&self, point: impl Into<DVec3>) -> Hue {
        hue(self.color(point))
    }

    fn brightness(&self, point: impl Into<DVec3>) -> f32 {
        self.color(point).element_sum() / 3.0
    }

    /// The colours at a grid of points in a square that faces +z.
    fn around(&self, middle: impl Into<DVec3>, reach: f64) -> Vec<Vec3> {
        let (middle, steps) = (middle.into(), || (-20..=20).map(|step| reach * f64::from(step) / 20.0));
        let offsets = steps().flat_map(|y| steps().map(move |x| DVec3::new(x, y, 0.0)));
        offsets.map(|offset| self.color(middle + offset)).collect()
    }
}

fn share(colors: &[Vec3], wanted: Hue) -> f64 {
    colors.iter().filter(|color| hue(**color) == wanted).count() as f64 / colors.len() as f64
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.abs_diff_eq(expected, tolerance), "{found} is not {expected}");
}

/// The middles of a table of three by two, row by row.
fn six_cells() -> [DVec3; 6] {
    std::array::from_fn(|cell| DVec3::new([-2.54, 0.0, 2.54][cell % 3], [1.6, -1.2][cell / 3], 0.0))
}

#[test]
fn the_list_has_a_line_for_each_demo_and_the_manual_a_row() {
    let (list, manual) = (Folder::new().succeed("demo"), include_str!("../../../docs/command.md"));
    assert_eq!(list.lines().count(), 12);
    for (name, summary) in list.lines().map(|line| line.split_once(' ').unwrap()) {
        assert!(manual.contains(&format!("[`{name}`]")) && summary.trim().len() > 20, "{name}");
    }
}

#[test]
fn a_wrong_name_or_time_is_refused_with_what_is_right() {
    let folder = Folder::new();
    folder.refuse("demo teapot", &["teapot", "quad", "swarm"]);
    folder.refuse("demo --output sheet.png", &["NAME"]);
    folder.refuse("demo quad --frames 2 --output sheet.png", &["--frames", "--output"]);
    folder.refuse("demo quad --time NaN --output sheet.png", &["from 0 to"]);
}

#[test]
fn with_no_display_a_demo_writes_its_sheet() {
    let folder = Folder::new();
    let mut command = folder.command("demo quad --size 64x48");
    let outcome = Outcome::of(command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"));
    assert!(outcome.status == 0 && outcome.output.contains("Wrote quad.png"), "{outcome:?}");
    assert!(folder.picture("quad.png").size()[0] > 3 * 64);
}

#[test]
fn a_picture_that_is_large_enough_has_labels() {
    let folder = Folder::new();
    folder.succeed("demo quad --size 480x360 --output sheet.png");
    let sheet = folder.picture("sheet.png");
    let mut below_quad = (335..360).flat_map(|y| (60..200).map(move |x| (x, y)));
    assert!(below_quad.any(|(x, y)| sheet.pixel(x, y)[..3].iter().all(|level| *level > 180)));
}

#[test]
fn the_quad_has_its_four_colours_by_fixed_function_and_by_shader() {
    let shot = Shot::new("quad", FRONT);
    let corners =
        [(-1.0, -1.0, Vec3::X), (1.0, -1.0, Vec3::Y), (1.0, 1.0, Vec3::Z), (-1.0, 1.0, 1.0 - Vec3::Z)];
    for middle in [-1.9, 1.9] {
        for (x, y, color) in corners {
            assert_near(shot.color([middle + 1.55 * x, 0.2 + 1.55 * y, 0.0]), color, 0.05);
        }
        // The indices put the diagonal from red to blue.
        assert_near(shot.color([middle, 0.2, 0.0]), vec3(0.5, 0.0, 0.5), 0.02);
    }
}

#[test]
fn each_cull_and_winding_leaves_the_right_walls() {
    let shot = Shot::new("cull", FRONT);
    // The inside of the far wall lies above the outside of the near one.
    let row = |y: f64| [-1.4, 0.65, 2.7].map(|x| [0.4, -0.4].map(|up| shot.hue([x, y + up, 0.0])));
    let counter_clockwise = [[Red, Blue], [Backdrop, Blue], [Red, Backdrop]];
    assert_eq!(row(1.45), counter_clockwise);
    assert_eq!(row(-0.25), [[Blue, Red], [Blue, Backdrop], [Backdrop, Red]]);
    assert_eq!(row(-1.95), counter_clockwise, "mirrored");
}

#[test]
fn three_discs_overlap_as_each_equation_says() {
    let shot = Shot::new("blending", FRONT);
    let lights = [vec3(0.9, 0.15, 0.1), vec3(0.1, 0.75, 0.2), vec3(0.1, 0.25, 0.9)].into_iter();
    let inks = [vec3(0.15, 0.75, 0.95), vec3(0.95, 0.25, 0.65), vec3(1.0, 0.88, 0.15)].into_iter();
    let (dark, pale) = (Vec3::splat(0.14), vec3(0.9, 0.9, 0.88));
    let expected = [
        lights.clone().fold(dark, |below, disc| below.lerp(disc, 0.6)),
        Vec3::ONE,
        lights.fold(dark, Vec3::max),
        pale * inks.clone().product::<Vec3>(),
        pale - 0.4 * inks.clone().sum::<Vec3>(),
        inks.fold(pale, Vec3::min),
    ];
    for (cell, expected) in six_cells().into_iter().zip(expected) {
        assert_near(shot.color(cell), expected, 0.01);
    }
}

#[test]
fn each_light_reaches_as_far_as_its_kind_does_and_only_glossy_balls_shine() {
    let shot = Shot::new("lights", FRONT);
    let wall = |x: f64, y: f64| shot.brightness([x, y, -0.6]);
    assert_eq!(wall(-2.3, 2.25), wall(3.7, 2.25), "a directional light is the same everywhere");
    assert!(wall(0.7, 0.5) > 2.0 * wall(3.7, 0.5), "a point light fades");
    assert_near(shot.color([-2.35, -1.3, -0.6]), 0.2 * vec3(0.36, 0.39, 0.46), 0.01);
    let whitest =
        |x| shot.around([x, 1.5, 0.0], 0.5).iter().map(|color| color.min_element()).fold(0.0, f32::max);
    assert!(whitest(-1.475) < 0.45 && whitest(-0.025) > 0.8, "highlights");
    assert!(shot.color([3.2, -1.9, 0.4]).y > 0.6, "the emissive ball glows on its dark side");
}

#[test]
fn the_combined_tiles_are_computed_from_the_three_textures() {
    let shot = Shot::new("combiners", FRONT);
    let [colors, lamps, normals, lit, bumped, all] = six_cells().map(|cell| shot.around(cell + 0.011, 0.8));
    let light = vec3(2.2f32.cos(), 2.2f32.sin(), 0.9).normalize();
    let mut error = Vec3::ZERO;
    for at in 0..colors.len() {
        let (flat, dot3) = (2.0 * colors[at] * lamps[at], (2.0 * normals[at] - 1.0).dot(light).max(0.0));
        let pairs = [(lit[at], flat), (bumped[at], Vec3::splat(dot3)), (all[at], flat * dot3)];
        error += Vec3::from(pairs.map(|(found, expected)| found.distance(expected.min(Vec3::ONE))));
    }
    // The tiles do not lie alike on the pixel grid.
    assert_near(error / colors.len() as f32, Vec3::ZERO, 0.06);
    assert!(bumped.iter().any(|color| color.x < 0.2) && bumped.iter().any(|color| color.x > 0.9));
}

#[test]
fn the_maps_reflect_the_sky_upwards_and_the_slide_lands_on_the_table() {
    let shot = Shot::new("texgen", [0.0, 5.4, 11.6]);
    let ring = shot.around([-2.2, 1.65, 0.0], 1.1);
    assert!(share(&ring, Yellow) + share(&ring, Red) > 0.2 && share(&ring, Blue) < 0.05);
    assert_eq!(shot.hue([2.2, 2.5, 0.7]), Blue);
    let ground = shot.around([2.2, 1.2, 1.0], 0.25);
    assert!(share(&ground, Blue) == 0.0 && ground.iter().any(|color| color.x < 0.3));
    assert_eq!([[1.6, 0.0], [0.0, 1.3]].map(|[x, z]| shot.hue([x, -1.34, z])), [Red, Green]);
    assert!(shot.brightness([-2.3, -1.34, 0.0]) < 0.25, "outside the beam");
}

#[test]
fn the_orbital_has_two_warm_lobes_and_a_cool_ring_both_ways() {
    let shot = Shot::new("volume", [0.0, 4.2, 11.6]);
    for x in [-1.9, 1.9] {
        let lobes = [0.75, -0.75].map(|y| shot.hue([x, 0.2 + y, 0.0]));
        assert!(lobes.iter().all(|lobe| [Red, Yellow].contains(lobe)), "{lobes:?}");
        assert!([0.55, -0.55].iter().all(|side| shot.color([x + side, 0.2, 0.0]).z > 0.5));
    }
}

#[test]
fn the_mirror_shows_the_pawns_where_their_reflections_lie_and_only_in_the_glass() {
    let shot = Shot::new("mirror", [4.2, 3.6, 11.8]);
    let reflected = |[x, y, z]: [f64; 3]| [x, y, -2.6 - z];
    let heads = [[0.99, 0.05, 0.76], [-1.06, 0.05, 1.54], [-0.84, 0.05, -0.35]];
    assert_eq!(heads.map(|head| shot.hue(head)), [Red, Green, Blue]);
    assert_eq!(heads.map(|head| shot.hue(reflected(head))), [Red, Green, Blue]);
    assert_eq!(shot.hue(reflected([2.5, 0.05, 2.0])), Backdrop);
}

#[test]
fn the_cylinder_is_cut_open_and_capped_and_its_picked_piston_is_gold() {
    let shot = Shot::new("cad", [4.2, 3.8, 9.4]);
    for (middle, color) in
        [([-0.55, -1.14, 0.0], vec3(0.22, 0.56, 1.0)), ([-2.6, 0.8, 0.0], vec3(1.0, 0.42, 0.25))]
    {
        let cut = shot.around(middle, 0.1);
        assert!(cut.iter().any(|found| found.abs_diff_eq(color, 0.02)), "the cap is flat and unlit");
        assert!(cut.iter().any(|found| found.max_element() < 0.8), "and hatched");
    }
    assert_eq!([[-0.3, 0.4, 0.9], [2.8, 0.1, 0.27]].map(|point| shot.hue(point)), [Yellow, Grey]);
}

#[test]
fn each_node_state_changes_only_its_own_view_of_the_model() {
    let shot = Shot::new("node-states", FRONT);
    let hubs = [[-1.9, 1.7], [1.9, 1.7], [-1.9, -1.1], [1.9, -1.1]];
    let [plain, lines, x_ray, bands] = hubs.map(|[x, y]| shot.around([x, y, 0.0], 0.2));
    assert!(share(&plain, Red) > 0.7 && share(&plain, Backdrop) == 0.0);
    assert!(share(&lines, Backdrop) > 0.1 && share(&lines, Red) > 0.2);
    assert!(x_ray.iter().all(|color| color.z >= color.y && color.y > color.x), "no red or gold shows");
    assert!(x_ray.iter().any(|color| color.z > 0.9), "layers of at most 0.56 add up");
    assert!(share(&bands, Red) > 0.2 && share(&bands, Grey) > 0.2);
}

#[test]
fn the_ball_casts_its_shadow_away_from_the_sun_as_that_moves() {
    let eye = [0.0, 8.0, 11.2];
    // After half a turn, the sun stands opposite.
    let [morning, evening] = ["shadows", "shadows --time 10.47"].map(|demo| Shot::new(demo, eye));
    let (east, west) = ([-0.7, 0.0, 1.8], [-2.2, 0.0, 2.3]);
    assert!(morning.brightness(east) < 0.65 * morning.brightness(west));
    assert!(evening.brightness(west) < 0.65 * morning.brightness(west));
}

#[test]
fn a_hundred_thousand_stars_move_in_a_few_draw_calls() {
    let [now, later] = ["swarm", "swarm --time 1"].map(|demo| Shot::new(demo, [0.0, 9.0, 10.0]));
    assert_eq!(counts(&now.report, "objects"), [100_000; 2]);
    assert!(counts(&now.report, "draw calls").iter().all(|calls| *calls < 20), "{}", now.report);
    assert!(now.brightness([0.0; 3]) > 0.6 && share(&now.around([3.1, 0.0, 0.0], 0.2), Blue) > 0.5);
    assert!(now.image.differing_share(&later.image, 8) > 0.1);
}
