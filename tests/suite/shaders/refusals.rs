use super::*;

const SOUND: &str = "fn fragment(in: Varyings) -> vec4f { return in.color; }";

#[track_caller]
fn assert_refused(outcome: Result<Shader, ShaderError>, place: &str, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.starts_with(&format!("test.wgsl:{place}")) && message.contains(cause), "{message}");
}

#[test]
fn errors_give_the_file_line_and_column() {
    let cases = [
        ("fn fragment(in: Varyings) -> vec4f {\r\n  /* é */ return colour;\r\n}", "2:18:", "colour"),
        ("fn fragment(in: Varyings) -> vec4f {\n  let a = 1.0\n  return vec4f(a); }", "3:3:", "`;`"),
        ("fn fragment(in: Varyings) -> vec4f {\n  return in.at; }", "2:10:", "found `vec2<f32>`"),
        (
            "\nfn fragment(in: Vertex) -> vec4f { return in.color; }",
            "2:1:",
            "the struct that `vertex` returns",
        ),
        ("\nfn fragment(in: Varyings) -> vec4f { return to_eye(in.color); }", "2:1:", "only in `vertex`"),
        ("", "1:1:", "no function `fragment`"),
        (
            "\n@group(2) @binding(0) var<uniform> own: vec4f;\nfn fragment(in: Varyings) -> vec4f { return own; }",
            "2:",
            "`own`",
        ),
    ];
    for (text, place, cause) in cases {
        assert_refused(with_fragment(text), place, cause);
    }
}

#[test]
fn a_name_that_the_prelude_needs_is_refused_where_it_is_declared() {
    let cases = [
        ("struct Light { at: vec3f }", "2:8:", "`Light`"),
        ("var<private> view: f32;", "2:14:", "`view`"),
        ("fn saturate(x: f32) -> f32 { return x; }", "2:4:", "`saturate`"),
        ("const floor = 1.0;", "2:7:", "`floor`"),
        ("fn vertex_main() {}", "2:4:", "`vertex_main`"),
        ("fn ds_moved() {}", "2:4:", "`ds_moved`"),
        ("struct DsFace { a: f32 }", "2:8:", "`DsFace`"),
    ];
    for (text, place, cause) in cases {
        assert_refused(with_fragment(&format!("{SOUND}\n{text}")), place, cause);
    }
    let harmless = "// fn view ds_ {\nfn f() { let view = 1; } /* /* ( */ ds_ */ struct Dsp { light: f32 }";
    assert!(with_fragment(&format!("{SOUND}{harmless}")).is_ok());
}

#[test]
fn text_that_breaks_off_says_where() {
    let cases = [
        ("fn f() {\n  let a = 1;", "1:8:", "`{` is never closed"),
        ("fn f() {\n  let a = sin(1.0;\n}", "2:14:", "`(` is not closed"),
        ("fn f() {}\n}", "2:1:", "closes nothing"),
        ("fn f() {}\n/* a /* b */", "2:1:", "comment is never closed"),
        ("const a =", "1:10:", "breaks off after `=`"),
    ];
    for (text, place, cause) in cases {
        assert_refused(Shader::new("test.wgsl", text), place, cause);
    }
}

#[test]
fn damaged_text_gives_an_error_within_it_or_a_shader() {
    let whole =
        painting(&picture_of("texture_2d<f32>", "sampler"), "textureSample(picture, picture_sampler, in.at)");
    let (whole, mut dice) = (whole.source(), fastrand::Rng::with_seed(4));
    for _ in 0..300 {
        let start = dice.usize(..whole.len());
        let end = whole.len().min(start + dice.choice([0, 1, 7, 1000]).unwrap());
        let patch = dice.choice(["", "é", "{", ")", "/*", "@", "<", "\0", "ds_", " var "]).unwrap();
        let text = format!("{}{patch}{}", &whole[..start], &whole[end..]);
        if let Err(error) = Shader::new("test.wgsl", &text) {
            assert!(
                matches!(error, ShaderError::Source { line, .. } if line as usize <= text.split('\n').count())
            );
        }
    }
}

/// Statements that nest `count` deep in each of the ways that the compiler follows by recursion.
pub fn nested(brackets: usize, chain: usize) -> [String; 6] {
    [
        format!("a = {}a{};", "sin(".repeat(brackets), ")".repeat(brackets)),
        format!("{}a = 1.0;{}", "if a < 1.0 {".repeat(brackets), "}".repeat(brackets)),
        format!("a = a{};", " + a".repeat(chain)),
        format!("a = {}a;", "- ".repeat(chain)),
        format!("a = in.at{}.x;", ".yx".repeat(chain)),
        format!("if a < 0.0 {{}}{}", " else if a < 0.0 {}".repeat(chain)),
    ]
    .map(|statement| format!("fn fragment(in: Varyings) -> vec4f {{ var a = in.at.x;\n{statement} return vec4f(1.0 + a * a); }}"))
}

#[test]
fn nesting_and_size_past_the_limits_are_refused() {
    for text in nested(20_000, 20_000) {
        assert_refused(with_fragment(&text), "2:", "nests deeper");
    }
    let calls: String = (0..20_000).map(|index| format!("fn f{index}() {{ f{}(); }}\n", index + 1)).collect();
    assert_refused(with_fragment(&calls), "2049:", "declarations");
    assert_refused(with_fragment(&" ".repeat(1 << 20)), "1:1:", "1 MiB");
    assert_refused(
        with_fragment(&format!("{SOUND}\nvar<private> big: array<f32, 100000000>;")),
        "2:",
        "64 KiB",
    );
}
