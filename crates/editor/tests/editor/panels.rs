use egui::{Key, Modifiers, Pos2, Vec2, pos2, vec2};
use glam::{DVec3, Vec3};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use retrace_editor::{Group, Selection, Track, Window};
use retrace_inspector::shell::App;
use retrace_scene::model::Shape;
use retrace_scene::schema::Kind;
use retrace_space::View;

use crate::support::{Folder, User, editing, notice, object, select, volume};

const LARGE: [f32; 2] = [1100.0, 1000.0];
const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;

/// Where a point of the world is on the screen.
fn seen(user: &User, point: [f64; 3]) -> Pos2 {
    let ((camera, lens), rect) = (user.editor().viewpoint(), user.picture);
    let view = View::new(&camera, &lens, rect.width() as usize, rect.height() as usize);
    rect.min + Vec2::from(view.project(point.into()).unwrap().pixel.as_vec2().to_array())
}

/// A user who has selected the one box of a scene, and sees it from the front.
fn with_a_box() -> (User, Folder) {
    let (mut editor, folder) = editing("objects = [{ name = 'a' }]");
    select(&mut editor, &["a"]);
    editor.look_along(DVec3::Y);
    editor.zoom(3.0);
    (User::new(editor, LARGE), folder)
}

#[test]
fn a_newcomer_cuts_a_box_with_a_ball_paints_it_and_saves() {
    let folder = Folder::new();
    let mut user = User::new(folder.edit(), LARGE);
    assert!(user.sees("Click a shape above"));
    user.click("box");
    user.click("sphere");
    user.click_beside("position");
    user.type_text("0,5");
    user.press(PLAIN, Key::Enter);
    user.drag(&[seen(&user, [-0.4, -0.5, 0.9])]);
    user.holding(Modifiers::SHIFT, |user| user.drag(&[seen(user, [0.95, 0.0, 0.5])]));
    user.click("Difference");
    assert!((0.7..0.8).contains(&volume(user.editor(), "box")));
    user.click_beside("material");
    user.click("+ New material");
    user.click("+ Add modifier");
    user.click("map");
    assert!(
        user.sees("unsaved") && user.sees(&format!("{} bytes packed", user.editor().sizes().total))
    );
    user.press(CTRL, Key::S);

    let saved = folder.scene("a.toml");
    assert_eq!((&*saved.objects[0].material, saved.objects[0].modifiers.len()), ("material", 2));
    assert_eq!(user.editor().world().errors(), []);
    assert!(!user.sees("unsaved"));
}

#[test]
fn typing_ahead_of_a_busy_window_reaches_the_right_fields() {
    let (mut user, _folder) = with_a_box();
    user.click_beside("position");
    user.type_ahead("40\t12\t\t30\t");
    let place = object(user.editor(), "a").transform;
    assert_eq!((place.position, place.rotation), (Vec3::new(40.0, 12.0, 0.0), Vec3::X * 30.0));
}

#[test]
fn each_gizmo_drag_is_one_step() {
    let (mut user, _folder) = with_a_box();
    let (middle, unit) =
        (seen(&user, [0.0; 3]), seen(&user, [1.0, 0.0, 0.0]) - seen(&user, [0.0; 3]));
    let arm = middle + Vec2::X * 60.0;
    let eye = user.editor().viewpoint();
    let mut drag = |tool, points: &[Pos2]| {
        user.press(PLAIN, tool);
        user.holding(CTRL, |user| user.drag(points));
        let place = object(user.editor(), "a").transform;
        user.press(CTRL, Key::Z);
        assert!(!user.editor().can_undo() && user.editor().viewpoint() == eye);
        place
    };
    assert_eq!(
        drag(Key::W, &[arm, arm + unit * 0.4, arm + unit + vec2(3.0, 30.0)]).position,
        Vec3::X
    );
    assert_eq!(
        drag(Key::R, &[arm, arm + Vec2::X * 20.0, arm + Vec2::X * 60.0]).scale,
        Vec3::new(2.0, 1.0, 1.0)
    );
    let ring = [-45_f32, -20.0, 15.0].map(|angle| middle + Vec2::angled(angle.to_radians()) * 90.0);
    assert_eq!(drag(Key::E, &ring).rotation, Vec3::Y * 60.0);
}

#[test]
fn dragging_elsewhere_orbits_and_clicking_the_sky_selects_nothing() {
    let (mut user, _folder) = with_a_box();
    let (sky, eye) = (user.picture.left_center() + Vec2::X * 30.0, user.editor().viewpoint().0);
    user.drag(&[sky, sky + Vec2::X * 50.0, sky + Vec2::X * 100.0]);
    let now = user.editor().viewpoint().0;
    assert!(now.location.x < eye.location.x - 1.0 && now.interest == eye.interest);
    assert!(!user.editor().is_modified() && user.editor().selection.objects() == [0]);
    user.drag(&[sky]);
    assert!(user.editor().selection.objects().is_empty() && user.sees("PALETTE"));
}

#[test]
fn a_parameter_shows_as_it_is_typed_and_letters_are_not_commands() {
    let (mut user, _folder) = with_a_box();
    user.click_beside("detail");
    user.type_text("10");
    user.press(PLAIN, Key::H);
    assert!(user.sees("1,200 triangles") && !object(user.editor(), "a").hidden);
    user.press(PLAIN, Key::Enter);
    user.press(CTRL, Key::Z);
    assert_eq!(object(user.editor(), "a").shape, Shape::Box { detail: 1 });
}

#[test]
fn tabbing_through_fields_rounds_nothing() {
    let (mut editor, _folder) =
        editing("objects = [{ name = 'a', position = [1.2345678, 0.0000123, 3] }]");
    select(&mut editor, &["a"]);
    let mut user = User::new(editor, LARGE);
    user.click("1.2346");
    (0..4).for_each(|_| user.press(PLAIN, Key::Tab));
    assert!(user.sees("0.0000123") && !user.editor().is_modified());
}

#[test]
fn a_new_texture_shows_on_a_plain_material() {
    let (mut user, _folder) = with_a_box();
    for link in ["material", "texture"] {
        user.click_beside(link);
        user.click(&format!("+ New {link}"));
    }
    let material = &user.editor().scene.materials[0];
    assert_eq!((&*material.texture, material.colour.len()), ("texture", 2));
    assert!(user.sees("+ Add layer"));
}

#[test]
fn a_half_typed_name_goes_to_its_own_object() {
    let (mut editor, folder) = editing("objects = [{ name = 'one' }, { name = 'two' }]");
    select(&mut editor, &["one"]);
    let mut user = User::new(editor, LARGE);
    user.drag(&[user.places("one")[0]]);
    user.type_text("first");
    user.click("two");
    user.drag(&[user.places("two")[0]]);
    user.type_text("second");
    user.press(CTRL, Key::S);
    assert_eq!(folder.scene("a.toml").names(Kind::Object), ["first", "second"]);
}

#[test]
fn keys_are_set_and_dragged_on_the_timeline() {
    let (mut user, _folder) = with_a_box();
    let [two, four, six] = ["2", "4", "6"].map(|figure| user.find(figure));
    user.drag(&[two]);
    user.click("Key object");
    user.press(PLAIN, Key::C);
    user.drag(&[two, four, six].map(|at| at + Vec2::Y * 42.0));
    let times = [Track::Camera, Track::Object(0)].map(|track| track.times(&user.editor().scene));
    assert_eq!(times, [[2.0], [6.0]]);
    assert!(user.sees("The key at 6.00 s"));
    user.press(PLAIN, Key::Delete);
    assert!(object(user.editor(), "a").keys.is_empty(), "Delete takes the key that was clicked");
    user.press(PLAIN, Key::Space);
    assert!(user.editor().time > 6.0);
}

#[test]
fn a_fault_is_shown_and_leads_to_its_object() {
    let (editor, _folder) =
        editing("objects = [{ name = 'a' }, { name = 'b', shape = 'copy', of = 'aa' }]");
    let fault = format!("⚠ {}", editor.world().errors()[0]);
    let mut user = User::new(editor, LARGE);
    user.click(&fault);
    user.click("aa");
    user.click("a");
    assert_eq!(user.editor().world().errors(), []);
}

#[test]
fn a_scene_that_cannot_play_says_why() {
    let (mut user, _folder) = with_a_box();
    user.press(PLAIN, Key::F5);
    assert_eq!(notice(user.editor()), "no PC for 1 objects");
    assert!(user.sees("no PC") && user.sees("Key object"));
}

#[test]
fn closing_with_unsaved_work_asks() {
    for (answer, closes, saved, drafted) in [
        ("Save", true, true, false),
        ("Keep for later", true, false, true),
        ("Discard", true, false, false),
        ("Cancel", false, false, true),
    ] {
        let (mut user, folder) = with_a_box();
        assert!(user.window.may_close());
        user.press(PLAIN, Key::H);
        assert!(!user.window.may_close());
        user.wait();
        user.click(answer);
        let found = (
            user.closed,
            folder.scene("a.toml").objects[0].hidden,
            folder.path("a.toml.unsaved").exists(),
        );
        assert_eq!(found, (closes, saved, drafted), "{answer}");
    }
}

#[test]
fn another_scene_is_opened_and_the_first_ones_work_is_kept() {
    let (mut user, folder) = with_a_box();
    folder.write("b.toml", "title = 'second'");
    user.press(PLAIN, Key::H);
    user.press(CTRL, Key::O);
    user.click("b.toml");
    user.click("Open");
    assert_eq!(user.editor().scene.title, "second");
    assert!(folder.edit().scene.objects[0].hidden);
}

#[test]
fn every_panel_fits_the_smallest_window_and_changes_nothing_by_being_shown() {
    let shapes =
        Shape::NAMES.iter().map(|name| format!("{{ shape = '{name}', crease = 12.3456 }},"));
    let folder = Folder::with(&format!(
        "camera = [{{ fov = 999 }}]\ntextures = [{{ name = 't', layers = [{{ warp = 0.12345 }}] }}]
         materials = [{{ name = 'm', texture = 't', shine = 7, colour = '#010203' }}]\nemitters = [{{}}]\ncaptions = [{{}}]
         objects = [{} {{ modifiers = [{{ kind = 'map' }}, {{ kind = 'blur' }}], keys = [{{ scale = 2 }}] }}]",
        shapes.collect::<String>()
    ));
    let mut editor = folder.edit();
    let mut pictures = Vec::new();
    for group in [Group::Scene, Group::Camera].into_iter().chain(Group::LISTS) {
        for index in 0..group.len(&editor.scene) {
            editor.selection = Selection::one(group, index);
            let user = User::of(Window::new(editor, |_| Err(String::new())), [640.0, 480.0]);
            assert!(
                user.sees("bytes packed")
                    && user.sees("Play on the VGA")
                    && user.sees("Key camera")
            );
            pictures.push(user.picture);
            editor = user.window.into_editor();
            assert!(!editor.is_modified(), "{group:?} {index}");
        }
    }
    pictures.dedup();
    assert_eq!(pictures.len(), 1, "no panel pushes the viewport aside: {pictures:?}");
}

#[test]
fn a_monkey_can_break_nothing_that_undo_cannot_mend() {
    let keys = "W E R X F 0 1 3 Z G H L K C D A Y Delete Escape Space Period Home Tab Enter";
    let keys: Vec<Key> = keys.split(' ').map(|name| Key::from_name(name).unwrap()).collect();
    for (seed, size) in (0..).zip([[640.0, 480.0], [1000.0, 600.0]]) {
        let (editor, folder) =
            editing("objects = [{ name = 'a', rotation = [inf, 0, 0], keys = [{ time = 1e30 }] }]");
        let (mut user, mut random) = (User::new(editor, size), Pcg32::new(seed, 1));
        let mut below = |end: usize| random.next_u32() as usize % end;
        for _ in 0..250 {
            // Below the menus, so that it opens and saves no files.
            let [from, to] = [(); 2].map(|()| {
                pos2(below(size[0] as usize) as f32, 40.0 + below(size[1] as usize - 40) as f32)
            });
            let modifiers = [PLAIN, PLAIN, CTRL, Modifiers::SHIFT][below(4)];
            match below(6) {
                0 => user.holding(modifiers, |user| user.drag(&[from, from.lerp(to, 0.5), to])),
                1 | 2 => user.press(modifiers, keys[below(keys.len())]),
                3 => user.drag(&[user.picture.left_top() + vec2(below(330) as f32, -30.0)]),
                _ => user.holding(modifiers, |user| user.drag(&[from])),
            }
        }
        let mut editor = user.window.into_editor();
        assert_eq!(folder.scene("a.toml.unsaved"), editor.scene);
        while editor.can_undo() {
            editor.undo();
        }
        assert_eq!(editor.scene, folder.scene("a.toml"));
    }
}
