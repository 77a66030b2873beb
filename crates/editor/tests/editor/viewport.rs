use glam::DVec3;
use retrace_editor::{Editor, Guides, Picture};
use retrace_scene::Stage;

use crate::support::{editing, select};

const PAIR: &str =
    "objects = [{ name = 'left', position = [-1, 0, 0] }, { name = 'right', position = [1, 0, 0] },
    { name = 'ghost', position = [0, 0, 1], hidden = true }]";

fn drawn(editor: &Editor, guides: Guides) -> Picture {
    let mut picture = Picture::new([320, 240]);
    picture.draw(editor, guides);
    picture
}

#[test]
fn the_camera_view_is_the_players_picture() {
    let (mut editor, _folder) = editing(PAIR);
    (editor.through_camera, editor.time) = (true, 3.0);
    let (world, mut stage) = (editor.world(), Stage::new(320, 240));
    let (camera, lens) = world.camera(3.0);
    stage.draw(world, &camera, &lens, 3.0);
    let colours =
        stage.pixels().iter().map(|&it| retrace_vga::colour(world.palette()[usize::from(it)]));
    assert!(colours.eq(drawn(&editor, Guides::default()).frame().pixels.iter().copied()));
}

#[test]
fn picking_finds_what_is_shown() {
    let (mut editor, _folder) = editing(PAIR);
    editor.look_along(DVec3::Y);
    let picture = drawn(&editor, Guides::default());
    let found = [[0.3, 0.5], [0.7, 0.5], [0.5, 0.25], [1.0, 1.0]].map(|at| picture.object_at(at));
    assert_eq!(found, [Some(0), Some(1), None, None]);
}

#[test]
fn a_selection_is_marked_where_it_is_even_if_hidden() {
    let (mut editor, _folder) = editing(PAIR);
    editor.look_along(DVec3::Y);
    let plain = drawn(&editor, Guides::default());
    for (name, columns) in [("left", 0..160), ("right", 160..320), ("ghost", 110..210)] {
        select(&mut editor, &[name]);
        let marked = drawn(&editor, Guides { selection: true, ..Guides::default() });
        let differs = |&at: &usize| marked.frame().pixels[at] != plain.frame().pixels[at];
        let marks: Vec<usize> = (0..320 * 240).filter(differs).collect();
        assert!(
            marks.len() > 100 && marks.iter().all(|at| columns.contains(&(at % 320))),
            "{name}"
        );
    }
}

#[test]
fn a_scene_opens_from_its_camera_and_framing_stays_out_of_the_fog() {
    let (mut editor, _folder) = editing(
        "camera = [{ position = [1, 2, 3] }]\nenvironment = { fog = 40 }\nobjects = [{ shape = 'grid', scale = 500 }]",
    );
    assert_eq!(
        (editor.viewpoint().0.location, editor.through_camera),
        (DVec3::new(1.0, 2.0, 3.0), false)
    );
    editor.frame_selection();
    assert!(editor.viewpoint().0.location.length() < 21.0);
}

#[test]
fn no_zoom_or_size_loses_the_eye() {
    let (mut editor, _folder) =
        editing("objects = [{ scale = 0 }, { scale = 100000, position = [100000, 0, 0] }]");
    editor.select_all();
    for factor in [1e-9, 1e30, 0.0] {
        editor.zoom(factor);
        drawn(&editor, Guides { floor: true, selection: true, wires: true });
        let eye = editor.viewpoint().0;
        assert!(eye.location.is_finite() && eye.location != eye.interest);
    }
}
