use proptest::prelude::*;
use retrace_assets::{MAX_FACE_CORNERS, Model};

const SQUARE: &str = "v 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 0 1 0\nf 1 2 3 4\n";

fn read(text: impl AsRef<[u8]>) -> retrace_assets::Result<Model> {
    Model::decode(text.as_ref(), |_| None)
}

#[test]
fn a_square_is_the_same_however_it_is_written() {
    let clean = read(SQUARE).unwrap();
    assert_eq!(clean.parts[0].triangles, [[0, 1, 2], [0, 2, 3]]);
    let with_face = |face: &str| SQUARE.replace("f 1 2 3 4", face);
    for text in [
        SQUARE.replace('\n', "\r\n"),
        SQUARE.replace('\n', "\r"),
        SQUARE.replace('\n', "  # note\n\n"),
        SQUARE.replace(' ', "\t "),
        SQUARE.replace("1.5", "1,5"),
        SQUARE.replace("1.5", "+15E-001"),
        SQUARE.replace(" 0\n", " 0 1.0 0.5 0.5 1\n"),
        SQUARE.to_uppercase(),
        format!("\u{FEFF}{SQUARE}\x1A"),
        format!("# C:\\models\\\nmtllib lost.mtl\no Plane\nusemtl (null)\ns off\n{SQUARE}l 1 2\n"),
        format!("f 1 2 3 4\n{}", with_face("")),
        with_face("f -4 -3 -2 -1"),
        with_face("f 1 2 \\\n 3 4"),
        with_face("f 1/1 2/2 3/3 4/4"),
        with_face("vt 0 0\nvn 0 0 1\nf 1/1/1 2//1 3/-1 4/1/-1"),
    ] {
        assert_eq!(read(&text).unwrap(), clean, "{text:?}");
    }
    let utf16: Vec<u8> =
        format!("\u{FEFF}{SQUARE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(utf16).unwrap(), clean);
    assert_eq!(read([b"# W\xFCrfel\n", SQUARE.as_bytes()].concat()).unwrap(), clean);
}

#[test]
fn a_fault_is_named_with_its_line() {
    let huge_face = format!("f {}", "1 2 ".repeat(MAX_FACE_CORNERS));
    for (from, to, message) in [
        ("1.5 1", "nan 1", "line 3: `nan` is not a usable number"),
        ("1.5 1", "1e999 1", "line 3: `1e999`"),
        ("1.5 1", "1.5", "line 3: a vertex needs x, y and z"),
        ("3 4", "3 5", "line 5: vertex 5 is out of range, since the file has 4"),
        ("3 4", "3 4294967297", "line 5: vertex 4294967297 is out of range"),
        ("3 4", "3 -5", "line 5: vertex -5 is out of range"),
        ("3 4", "3 0", "line 5: `0` is not the number of a vertex"),
        ("f 1", "vn 0 0 1\nf 1//2", "line 6: normal 2 is out of range"),
        (" 3 4", "", "line 5: a face must have from 3"),
        ("f 1 2 3 4", &huge_face, "line 5: a face must have from 3 to 10000 corners"),
        ("f 1 2 3 4", "l 1 2", "has no faces"),
        ("f 1 2 3 4", "f 1 1 1", "has no face with three different corners"),
        (SQUARE, "", "has no faces"),
    ] {
        let error = read(SQUARE.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn faces_are_gathered_by_the_colours_in_the_library_beside_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let library = "newmtl Material #25\r\nKd 1 0.5 0\r\nnewmtl ash\r\nKd 0.2\r\nnewmtl odd\r\nKd spectral x\r\n";
    std::fs::write(folder.path().join("my paints.mtl"), library).unwrap();
    let faces = ["Material #25", "ash", "odd", "Material #25"]
        .map(|name| format!("usemtl {name}\nf 1 2 3\n"));
    let path = folder.path().join("model.obj");
    std::fs::write(&path, format!("mtllib C:\\Art\\MY PAINTS.MTL\n{SQUARE}{}", faces.concat()))
        .unwrap();

    let model = Model::open(&path).unwrap();
    let parts: Vec<_> =
        model.parts.iter().map(|part| (part.colour, part.triangles.len())).collect();
    assert_eq!(parts, [(None, 3), (Some([255, 128, 0]), 2), (Some([51; 3]), 1)]);
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn the_triangles_of_a_concave_face_cover_it_exactly(
        radii in prop::collection::vec(1.0..9.0_f64, 4..40), turn in prop::sample::select(vec![1.0, -1.0]),
    ) {
        let step = std::f64::consts::TAU / radii.len() as f64;
        let mut text = String::new();
        for (corner, radius) in radii.iter().enumerate() {
            let (sine, cosine) = (corner as f64 * step * turn).sin_cos();
            text += &format!("v {} {} {}\n", 1e6 + radius * cosine, radius * sine, radius * cosine);
        }
        text += &(1..=radii.len()).fold("f".to_owned(), |face, corner| format!("{face} {corner}"));

        let model = read(text).unwrap();
        let areas: Vec<f64> = model.parts[0].triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|vertex| model.positions[vertex as usize]);
            ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) * turn
        }).collect();
        let whole: f64 = radii.iter().zip(radii.iter().cycle().skip(1)).map(|(a, b)| a * b * step.sin()).sum();
        prop_assert!(areas.iter().all(|&area| area > -1e-6));
        prop_assert!((areas.iter().sum::<f64>() - whole).abs() < 1e-5);
    }

    #[test]
    fn any_text_gives_an_error_or_indices_in_range(text in "(v( -?[0-2]){3}\n){1,6}(f( -?[1-4](/[0-2]?)?){2,7}\n){1,3}") {
        if let Ok(model) = read(text) {
            let mut vertices = model.parts.iter().flat_map(|part| part.triangles.as_flattened());
            prop_assert!(vertices.all(|&vertex| (vertex as usize) < model.positions.len()));
        }
    }
}
