//! Compiles the Vulkan shaders with glslangValidator.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io};

/// The name of each module, its source and its defines. The name's ending gives the stage.
const MODULES: [(&str, &str, &[&str]); 7] = [
    ("push.vert", "box", &["-DVERTEX"]),
    ("instanced.vert", "box", &["-DVERTEX", "-DINSTANCED"]),
    ("one.frag", "box", &[]),
    ("any.frag", "box", &["-DANYTEX"]),
    ("bgfx.vert", "bgfx", &["-DVERTEX"]),
    ("bgfx-instanced.vert", "bgfx", &["-DVERTEX", "-DINSTANCED"]),
    ("bgfx.frag", "bgfx", &[]),
];

fn main() -> io::Result<()> {
    println!("cargo:rerun-if-changed=shaders");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for (name, source, defines) in MODULES {
        let source = fs::read_to_string(format!("shaders/{source}.glsl"))?;
        fs::write(out.join(name), format!("#version 450\n{source}"))?;
        let result = Command::new("glslangValidator")
            .current_dir(&out)
            .args(defines)
            .args(["-V", name, "-o", &format!("{name}.spv")])
            .output()
            .expect("glslangValidator is needed; Debian has it in glslang-tools");
        assert!(result.status.success(), "{}", String::from_utf8_lossy(&result.stdout));
    }
    Ok(())
}
