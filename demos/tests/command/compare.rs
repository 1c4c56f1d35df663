use crate::*;

#[test]
fn the_sheet_shows_both_pictures_and_their_difference_under_labels() {
    let folder = Folder::new();
    let report = folder.succeed("compare triangle.json --size 600x100 --output sheet.png");
    assert!(report.contains("The pictures agree: 0.0"), "{report}");
    assert_eq!([counts(&report, "objects"), counts(&report, "draw calls")], [[1, 1]; 2]);
    for name in ["state changes sent", "state changes skipped", "pipelines made"] {
        assert_eq!(counts(&report, name).len(), 2);
    }
    let sheet = folder.picture("sheet.png");
    let ([width, height], third) = (sheet.size(), sheet.size()[0] / 3);
    let middles = [0, 1, 2].map(|panel| sheet.pixel(panel * third + 300, height - 50));
    assert_eq!(middles, [RED, RED, [21, 21, 21, 255]]);
    for start in (0..width - 3).step_by(third as usize) {
        let mut header = (0..40).flat_map(|y| (start..start + 200).map(move |x| (x, y)));
        assert!(header.any(|(x, y)| sheet.pixel(x, y)[1] > 200), "no label at {start}");
    }
}

#[test]
fn pictures_that_differ_give_status_1_and_still_a_sheet() {
    let folder = Folder::new();
    let outcome = folder.run("compare triangle.json --backend null");
    assert!(outcome.status == 1 && outcome.output.contains("differ: 100.000%"), "{outcome:?}");
    assert!(folder.picture("compare.png").pixels().contains(&[255, 48, 48, 255]));
    folder.succeed("compare triangle.json --backend null --allow 100");
    folder.succeed("compare triangle.json --backend null --tolerance 255");
}

#[test]
fn opengl_and_vulkan_agree_on_the_showcase() {
    for options in ["", "--backend gles --baseline"] {
        let report = Folder::new().succeed(&format!("compare --validate {options}"));
        assert!(report.starts_with("showcase") && report.contains("The pictures agree"), "{report}");
    }
}
