//! Files as people save them, and the files that a model may name.

use super::samples::{Gltf, MTL, OBJ, STL, ply};
use super::{Folder, assert_refused, png};
use drawstate::Model;
use drawstate::import::Problem;

#[test]
fn text_as_other_systems_save_it_gives_the_same_model() {
    let folder = Folder::new();
    folder.write("a.png", png(&[[5; 4]]));
    let ply = String::from_utf8(ply("ascii")).unwrap();
    let savers: [fn(&str) -> Vec<u8>; 6] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace(' ', "\t ").replace('\n', " \n\n").into(),
        |text| {
            text.replace("v 4 0", "v 4 \\\r\n 0")
                .replace("Kd 1", "Kd \\\n1")
                .replace("0 1\n", "0 1 # note\n")
                .into()
        },
        |text| {
            text.split_once('\n')
                .map(|(a, b)| [a.as_bytes(), b"\n# caf\xe9 C:\\\n", b.as_bytes()].concat())
                .unwrap()
        },
    ];
    for (name, text) in [("a.OBJ", OBJ), ("a.Stl", STL), ("a.PLY", &ply)] {
        folder.write("a.mtl", MTL);
        let clean = folder.load(name, text).unwrap();
        for (index, save) in savers.iter().enumerate() {
            folder.write("a.mtl", save(MTL));
            assert_eq!(folder.load(name, save(text)).unwrap(), clean, "{name}, form {index}");
        }
    }
}

#[test]
fn textures_are_found_by_windows_paths_in_any_case_and_beside_the_folder() {
    let folder = Folder::new();
    for image in ["model/My Maps/Bark.PNG", "textures/leaf.png", "model/moss.png"] {
        folder.write(image, png(&[[5; 4]]));
    }
    for name in [r".\my maps\bark.png", r"..\textures\leaf.png", r"C:\Users\someone\moss.png", "\"moss.png\""]
    {
        folder.write("model/my tree.mtl", format!("newmtl red\nmap_Kd {name}"));
        let model = folder.load("model/a.obj", OBJ.replace("a.mtl", "my tree.mtl")).unwrap();
        assert_eq!((model.images.len(), model.warnings), (1, vec![]), "{name}");
    }
}

#[test]
fn a_missing_library_or_texture_warns_by_name_and_the_rest_is_drawn() {
    let folder = Folder::new();
    let model = folder.load("a.obj", OBJ).unwrap();
    assert!(model.parts.len() == 3 && model.warnings[0].contains("`a.mtl`"), "{:?}", model.warnings);
    folder.write("a.mtl", MTL);
    let model = folder.load("a.obj", OBJ).unwrap();
    assert_eq!(model.warnings, ["texture `a.png` is left out: there is no file `a.png`"]);
    assert_eq!((model.materials[0].base_color.r, model.materials[0].base_color_texture), (1.0, None));
}

#[test]
fn a_buffer_is_read_only_from_the_trusted_tree() {
    let (folder, gltf) = (Folder::new(), Gltf::triangle());
    let outside = folder.write("outside.bin", &gltf.buffer);
    folder.write("model/data/a b.bin", &gltf.buffer);
    assert_eq!(folder.load("model/a.gltf", gltf.with_uri("data/a%20b.bin")).unwrap().parts.len(), 1);
    let mut uris = vec!["../outside.bin", "data/%2E%2E/..\\outside.bin", outside.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.0.path().join("model/link.bin")).unwrap();
        uris.push("link.bin");
    }
    for uri in uris {
        let path = folder.write("model/a.gltf", gltf.with_uri(uri));
        assert!(matches!(Model::load(&path).unwrap_err().problem, Problem::OutsideFolder(_)), "{uri}");
        assert_eq!(Model::load_within(&path, folder.0.path()).unwrap().parts.len(), 1);
    }
}

#[test]
fn only_files_named_as_images_or_libraries_are_read_outside() {
    let folder = Folder::new();
    folder.write("notes.txt", MTL);
    let model = folder.load("model/a.obj", OBJ.replace("a.mtl", "../notes.txt")).unwrap();
    assert!(model.warnings[0].contains("outside the model's folder"), "{:?}", model.warnings);
}

#[test]
fn a_uri_with_a_scheme_is_not_followed() {
    let (folder, gltf) = (Folder::new(), Gltf::triangle());
    let uri = format!("file://{}", folder.write("a.bin", &gltf.buffer).display());
    assert!(matches!(folder.load("a.gltf", gltf.with_uri(&uri)).unwrap_err().problem, Problem::Remote(_)));
}

#[test]
fn an_unknown_format_lists_the_known_ones() {
    assert_refused("a.fbx", "", ".gltf, .glb, .obj, .stl, .ply");
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let folder = Folder::new();
    let path = folder.write("a.stl", "");
    std::fs::File::create(&path).unwrap().set_len((2 << 30) + 1).unwrap();
    assert!(matches!(Model::load(path).unwrap_err().problem, Problem::TooLarge(_)));
}
