use glam::{DVec2, Vec3, vec3};
use retrace_editor::{Editor, Motion, Refusal, Track};

use crate::support::{editing, object, select};

#[test]
fn once_an_object_has_a_key_moving_it_sets_keys() {
    let (mut editor, _folder) = editing("objects = [{ name = 'a' }]");
    select(&mut editor, &["a"]);
    editor.perform(Editor::key_objects);
    editor.seek(2.0);
    editor.perform(|editor| editor.drag(editor.handle().unwrap(), Motion::Move(Vec3::X * 4.0)));
    let a = object(&editor, "a");
    assert_eq!(a.transform.position, Vec3::ZERO);
    assert_eq!(
        (a.keys[1].time, a.keys[1].position, a.keys[1].rotation),
        (2.0, Some(vec3(4.0, 0.0, 0.0)), None)
    );
    editor.seek(1.0);
    assert_eq!(editor.handle().unwrap().pivot, vec3(2.0, 0.0, 0.0));
}

#[test]
fn a_channel_without_keys_is_changed_for_all_time() {
    let (mut editor, _folder) =
        editing("objects = [{ name = 'a', keys = [{ time = 5, rotation = [0, 0, 90] }] }]");
    select(&mut editor, &["a"]);
    editor.perform(|editor| editor.drag(editor.handle().unwrap(), Motion::Move(Vec3::Y)));
    let a = object(&editor, "a");
    assert_eq!((a.transform.position, a.keys.len()), (Vec3::Y, 1));
}

#[test]
fn a_keyed_camera_sees_what_the_viewport_saw() {
    let (mut editor, _folder) = editing("[[objects]]");
    editor.orbit(DVec2::new(1.0, 0.2));
    editor.pan(DVec2::new(0.1, 0.3));
    editor.zoom(2.0);
    let (seen, lens) = editor.viewpoint();
    editor.perform(Editor::key_camera);
    editor.through_camera = true;
    let (keyed, keyed_lens) = editor.viewpoint();
    assert!(
        keyed.location.distance(seen.location) < 0.001
            && keyed.interest.distance(seen.interest) < 0.001
    );
    assert_eq!(keyed_lens.field_of_view, lens.field_of_view);
}

#[test]
fn keys_are_found_moved_past_each_other_and_deleted() {
    let (mut editor, _folder) = editing("camera = [{ time = 1, fov = 30 }, { time = 3 }]");
    assert_eq!(editor.delete_key(), Err(Refusal::NeedsKey));
    editor.seek_key(true);
    editor.move_key(3.0);
    assert_eq!(Track::Camera.times(&editor.scene), [1.0, 3.0], "one key does not land on another");
    editor.move_key(4.5);
    assert_eq!((editor.time, editor.scene.camera[1].fov), (4.5, 30.0));
    editor.seek_key(false);
    editor.perform(Editor::delete_key);
    assert_eq!(Track::Camera.times(&editor.scene), [4.5]);
}
