use super::*;
use crate::support::on_each_driver;
use drawstate::glam::{Mat3, Mat4, UVec2, Vec4, vec3};
use drawstate::state::*;

#[derive(Debug)]
pub struct Red(pub f32);

impl UserAttribute for Red {
    fn uniforms(&self, uniforms: &mut Uniforms) {
        uniforms.set("red", self.0);
    }
}

#[derive(Debug)]
struct Green(f32);

impl UserAttribute for Green {
    fn uniforms(&self, uniforms: &mut Uniforms) {
        uniforms.set("green", self.0).set("unread", 1u32);
    }
}

pub fn uniforms(members: &str) -> String {
    format!("struct Own {{ {members} }} @group(0) @binding(4) var<uniform> own: Own;")
}

fn two_levels() -> Shader {
    painting(&uniforms("green: f32, red: f32"), "vec4f(own.red, own.green, 0.0, 1.0)")
}

#[test]
fn user_attributes_inherit_stack_override_and_fall_back_on_defaults() {
    let shader = two_levels().with_default(Green(0.8));
    on_each_driver([6, 1], |renderer| {
        let mut column = 0;
        let mut next = |pass: &mut Pass, states: StateSet| {
            fill(pass, &states.with(Viewport(Rect::new(column, 0, 1, 1))));
            column += 1;
        };
        let image = picture(renderer, |pass| {
            pass.apply(&StateSet::new().with(&shader).with(Red(0.2)).with(Green(0.4)));
            next(pass, StateSet::new().with(Red(0.6)));
            pass.push();
            pass.set(Green(1.0));
            next(pass, StateSet::new());
            pass.pop();
            next(pass, StateSet::new());
            next(pass, StateSet::new().without::<Green>());
            pass.apply(&StateSet::new().with(Red(1.0)).overriding());
            next(pass, StateSet::new().with(Red(0.0)).with(Green(0.0)));
            next(pass, StateSet::new().with(Red(0.0)).protected());
        })?;
        let levels: Vec<_> = image.pixels().iter().map(|pixel| (pixel[0], pixel[1])).collect();
        assert_eq!(levels, [(153, 102), (51, 255), (51, 102), (51, 204), (255, 0), (0, 102)]);
        Ok(())
    });
}

#[test]
fn only_a_change_of_value_ends_a_batch() {
    let shader = two_levels().with_default(Green(0.0));
    on_each_driver([1, 1], |renderer| {
        let mesh = renderer.mesh(square())?;
        let stats = renderer.frame(|pass| {
            pass.set(&shader);
            for level in [0.5, 0.5, 0.5, 1.0, 1.0] {
                pass.set(Red(level));
                pass.draw(&mesh, Vec3::ZERO);
            }
        })?;
        assert_eq!(stats.draw_calls, 2);
        Ok(())
    });
}

#[test]
fn vectors_matrices_and_arrays_arrive_where_wgsl_lays_them() {
    #[derive(Debug)]
    struct Mixed;

    impl UserAttribute for Mixed {
        fn uniforms(&self, uniforms: &mut Uniforms) {
            uniforms
                .set("a", vec3(0.0, 0.0, 1.0))
                .set("b", -2)
                .set("c", Mat3::from_diagonal(vec3(0.0, 0.0, 4.0)));
            uniforms
                .set("d", UVec2::new(0, 8))
                .set("e", [Vec4::ZERO, Vec4::W * 16.0])
                .set("f", Mat4::from_translation(Vec3::X * 32.0));
        }
    }
    let members = uniforms("a: vec3f, b: i32, c: mat3x3f, d: vec2u, e: array<vec4f, 2>, f: mat4x4f");
    let sum = "vec4f(own.a.z - f32(own.b) + own.c[2].z, f32(own.d.y), own.e[1].w, own.f[3].x) / 255.0";
    let states = StateSet::new().with(painting(&members, sum)).with(Mixed);
    on_each_driver([1, 1], |renderer| {
        shade(renderer, &states).map(|pixel| assert_eq!(pixel, [7, 8, 16, 32]))
    });
}
