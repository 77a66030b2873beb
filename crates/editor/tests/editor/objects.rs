use glam::{Quat, Vec3, vec3};
use retrace_editor::{Editor, Group, Motion, Refusal, Selection, Tree};
use retrace_scene::model::{Modifier, Shape};
use retrace_scene::schema::Kind;
use retrace_scene::{Rebuilt, limits};

use crate::support::{editing, notice, object, select, volume};

/// A unit cube with a quarter cut from it.
const NOTCHED: &str = "objects = [
    { name = 'block', modifiers = [{ kind = 'difference', with = 'notch' }] },
    { name = 'notch', position = [0.5, 0.5, 0], scale = [1, 1, 2], hidden = true },
]";

fn drag(editor: &mut Editor, motion: Motion) {
    editor.perform(|editor| editor.drag(editor.handle().unwrap(), motion));
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 0.01, "{found} is not {expected}");
}

#[test]
fn new_shapes_stand_on_the_floor_apart_with_their_own_names() {
    let (mut editor, _folder) = editing("");
    for name in ["grid", "box", "box", "sphere"] {
        editor.perform(|editor| editor.add_shape(Shape::named(name).unwrap()));
    }
    assert_eq!(editor.scene.names(Kind::Object), ["grid", "box", "box-2", "sphere"]);
    let places: Vec<Vec3> =
        editor.scene.objects[1..].iter().map(|it| it.transform.position).collect();
    assert_eq!(places, [vec3(0.0, 0.0, 0.5), vec3(1.5, 0.0, 0.5), vec3(-1.5, 0.0, 0.5)]);
    assert_eq!(editor.selection.objects(), [3]);
}

#[test]
fn a_new_shape_stands_on_terrain_and_its_clone_keeps_out_of_its_neighbour() {
    let (mut editor, _folder) = editing(
        "objects = [{ shape = 'grid', scale = 20, position = [0, 0, 2], rotation = [0, -45, 0] }]",
    );
    editor.look_along(glam::DVec3::new(0.0, 0.1, -1.0));
    (0..2).for_each(|_| editor.perform(|editor| editor.add(Group::Objects)));
    assert_eq!(
        ["box", "box-2"].map(|name| object(&editor, name).transform.position),
        [vec3(0.0, 0.0, 2.5), vec3(1.5, 0.0, 4.0)]
    );

    let (mut editor, _folder) = editing("objects = [{ name = 'a' }, { position = [1.5, 0, 0] }]");
    select(&mut editor, &["a"]);
    editor.perform(Editor::make_clone);
    assert_eq!(object(&editor, "clone").transform.position, Vec3::X * -1.5);
}

#[test]
fn copies_and_clones_follow_their_original_and_a_duplicate_does_not() {
    let (mut editor, _folder) =
        editing("objects = [{ name = 'a' }, { name = 'other', shape = 'cone' }]");
    for make in [Editor::copy, Editor::make_clone, Editor::duplicate] {
        select(&mut editor, &["a"]);
        editor.perform(make);
        assert_eq!(editor.selected_bounds().unwrap().centre().length(), 1.5);
    }
    editor.scene.objects[0].shape = Shape::Box { detail: 2 };
    assert_eq!(editor.rebuild(), Rebuilt { meshes: 1, textures: 0 });
    assert_eq!([2, 3, 4].map(|it| editor.world().triangles_in(it)), [48, 48, 12]);
}

#[test]
fn a_group_looks_as_its_members_did() {
    let (mut editor, _folder) = editing("objects = [{ position = [2, 0, 0] }, { shape = 'cone' }]");
    let before = (editor.world().extent(0.0), editor.world().triangles());
    editor.select_all();
    editor.perform(Editor::group);
    assert_eq!(editor.world().shown().collect::<Vec<_>>(), [2]);
    assert_eq!((editor.world().extent(0.0), editor.world().triangles()), before);
}

#[test]
fn a_boolean_changes_the_first_selected_and_hides_the_rest() {
    let (mut editor, _folder) = editing(
        "objects = [{ name = 'b', position = [0.5, 0, 0], scale = [1, 2, 2] }, { name = 'a' }]",
    );
    select(&mut editor, &["a"]);
    assert_eq!(editor.combine(|with| Modifier::Union { with }), Err(Refusal::NeedsTwo));
    select(&mut editor, &["a", "b"]);
    editor.perform(|editor| editor.combine(|with| Modifier::Difference { with }));
    assert_near(volume(&editor, "a"), 0.5);
    assert!(object(&editor, "b").hidden);
}

#[test]
fn a_hole_goes_with_its_object() {
    let (mut editor, _folder) = editing(NOTCHED);
    select(&mut editor, &["block"]);
    drag(&mut editor, Motion::Move(vec3(5.0, 1.0, 2.0)));
    drag(&mut editor, Motion::Turn(Quat::from_rotation_y(0.7)));
    assert_near(volume(&editor, "block"), 0.75);
    drag(&mut editor, Motion::Scale(vec3(2.0, 1.0, 1.0)));
    assert_near(volume(&editor, "block"), 1.5);

    editor.perform(Editor::duplicate);
    assert_near(volume(&editor, "block-2"), 1.5);
    editor.perform(Editor::delete);
    assert_eq!(editor.scene.names(Kind::Object), ["block", "notch"]);
}

#[test]
fn a_drag_is_measured_from_where_it_began() {
    let (mut editor, _folder) = editing(NOTCHED);
    select(&mut editor, &["block"]);
    let (handle, before) = (editor.handle().unwrap(), editor.scene.clone());
    for factor in [0.3, 1e-6, 7.0, 1.0] {
        editor.drag(handle, Motion::Scale(Vec3::splat(factor))).unwrap();
    }
    assert_eq!(editor.scene, before);
}

#[test]
fn several_objects_turn_about_their_middle_and_their_clone_is_not_moved_twice() {
    let (mut editor, _folder) = editing(
        "objects = [{ name = 'a' }, { name = 'b', position = [4, 0, 0] },
         { name = 'c', shape = 'clone', of = ['a', 'b'], position = [0, 0, 3] }]",
    );
    select(&mut editor, &["a", "b"]);
    drag(&mut editor, Motion::Turn(Quat::from_rotation_z(90_f32.to_radians())));
    let b = object(&editor, "b").transform;
    assert_eq!((b.position, b.rotation), (vec3(2.0, 2.0, 0.0), vec3(0.0, 0.0, 90.0)));
    editor.select_all();
    drag(&mut editor, Motion::Move(Vec3::X));
    assert_near(editor.world().bounds(2, 0.0).unwrap().centre().x, 3.0);
}

#[test]
fn turning_on_counts_past_half_a_turn_about_every_axis() {
    for axis in Vec3::AXES {
        let (mut editor, _folder) = editing("objects = [{ name = 'a' }]");
        select(&mut editor, &["a"]);
        (0..8).for_each(|_| {
            drag(&mut editor, Motion::Turn(Quat::from_axis_angle(axis, 50_f32.to_radians())))
        });
        assert_eq!(object(&editor, "a").transform.rotation, axis * 400.0);
    }
}

#[test]
fn renaming_takes_links_along_and_refuses_a_name_in_use() {
    let (mut editor, _folder) = editing(NOTCHED);
    editor.perform(|editor| editor.rename(Kind::Object, 1, " bite "));
    assert_eq!(object(&editor, "block").modifiers[0].operand(), Some("bite"));
    editor.perform(|editor| editor.rename(Kind::Object, 1, "block"));
    assert!(notice(&editor).contains("another object is called `block`"));
    assert_eq!(editor.rename(Kind::Object, 1, " "), Err(Refusal::BadName));
}

#[test]
fn deleting_leaves_no_link_dangling() {
    let (mut editor, _folder) = editing(
        "textures = [{ name = 't' }]
         materials = [{ name = 'm', texture = 't' }]
         emitters = [{ parent = 'a' }]
         objects = [{ name = 'a' }, { name = 'c', shape = 'clone', of = ['a', 'b'] },
           { name = 'b', material = 'm', modifiers = [{ kind = 'map', texture = 't' }, { kind = 'union', with = 'a' }] }]",
    );
    for group in [Group::Textures, Group::Materials, Group::Objects] {
        editor.selection = Selection::one(group, 0);
        editor.perform(Editor::delete);
        assert_eq!((editor.world().errors(), notice(&editor)), (&[][..], ""));
    }
    assert_eq!(object(&editor, "b").modifiers, []);
    select(&mut editor, &["b"]);
    editor.perform(Editor::delete);
    assert!(notice(&editor).starts_with("`c` is made from `b`"));
    editor.select_all();
    editor.perform(Editor::delete);
    assert_eq!(editor.scene.objects, []);
}

#[test]
fn a_full_list_takes_no_more() {
    let (mut editor, _folder) = editing(&"[[captions]]\n".repeat(limits::RESOURCES));
    assert_eq!(
        editor.add(Group::Captions),
        Err(Refusal::Full { noun: "caption", limit: limits::RESOURCES })
    );
}

#[test]
fn the_tree_lists_every_object_and_hidden_sources_only_under_their_users() {
    let (editor, _folder) = editing(
        "objects = [{ name = 'leg', hidden = true }, { name = 'top' },
           { name = 'table', shape = 'clone', of = ['legs', 'top'] },
           { name = 'legs', shape = 'clone', of = ['leg'], hidden = true },
           { name = 'loop', shape = 'copy', of = 'loop', hidden = true }]",
    );
    let mut tree = Tree::default();
    let lines = |tree: &Tree, filter| {
        let line = |row: retrace_editor::Row| {
            "-".repeat(row.depth()) + &editor.scene.objects[row.object()].name
        };
        tree.rows(&editor.scene, filter).into_iter().map(line).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(lines(&tree, ""), "top table -legs -top loop");
    tree.toggle(&tree.rows(&editor.scene, "")[2]);
    assert_eq!(lines(&tree, ""), "top table -legs --leg -top loop");
    assert_eq!(lines(&tree, " LEG"), "leg legs");
}
