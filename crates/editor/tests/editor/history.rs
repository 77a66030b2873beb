use glam::Vec3;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use retrace_editor::{Editor, Group, Motion, Selection, UNDO_STEPS};
use retrace_scene::model::{Modifier, Shape};
use retrace_scene::{Precision, SceneFile};

use crate::support::{Folder, editing, select};

fn random_edit(editor: &mut Editor, random: &mut Pcg32) {
    let mut below = |end: usize| random.next_u32() as usize % end.max(1);
    let group = Group::LISTS[below(12).saturating_sub(7)];
    let count = group.len(&editor.scene);
    editor.selection =
        if count > 0 { Selection::one(group, below(count)) } else { Selection::default() };
    if group == Group::Objects && count > 0 {
        (0..below(3)).for_each(|_| editor.selection.toggle(below(count)));
    }
    editor.seek(below(4) as f32);
    let (step, shape) = (Vec3::new(0.25, 0.125, 0.5), Shape::NAMES[below(5)]);
    editor.perform(|editor| match below(14) {
        0 | 1 => editor.add_shape(Shape::named(shape).unwrap()),
        2 => editor.add(group),
        3 => editor.duplicate(),
        4 => editor.copy(),
        5 => editor.make_clone(),
        6 => editor.group(),
        7 => editor.combine(|with| Modifier::Difference { with }),
        8 => editor.toggle_hidden(),
        9 => editor.key_objects(),
        10 => editor.key_camera(),
        11 => editor.handle().map_or(Ok(()), |handle| editor.drag(handle, Motion::Move(step))),
        _ => editor.delete(),
    });
}

#[test]
fn any_edits_keep_links_whole_and_can_be_undone_and_redone() {
    for seed in 0..12 {
        let folder = Folder::new();
        let (mut editor, mut random) = (folder.edit(), Pcg32::new(seed, 1));
        let mut scenes = vec![editor.scene.clone()];
        for _ in 0..40 {
            random_edit(&mut editor, &mut random);
            let scene = &editor.scene;
            if editor.notice.is_some() {
                assert_eq!(Some(scene), scenes.last(), "a refused edit changes nothing");
            }
            assert_eq!(scene.pack(Precision::default()).unwrap().len(), editor.sizes().total);
            assert_eq!(SceneFile::decode("a", scene.to_toml().as_bytes()).unwrap().scene, *scene);
            scenes.push(scene.clone());
        }
        scenes.dedup();
        assert!(scenes.len() > 10);
        for scene in scenes.iter().rev().skip(1) {
            editor.undo();
            assert_eq!(editor.scene, *scene);
        }
        assert!(!editor.can_undo() && !editor.is_modified());
        for scene in &scenes[1..] {
            editor.redo();
            assert_eq!(editor.scene, *scene);
        }
        assert!(!editor.can_redo());
    }
}

#[test]
fn changes_between_commits_are_one_step_and_a_new_step_ends_redo() {
    let (mut editor, _folder) = editing("[[objects]]");
    for x in [1.0, 2.0, 3.0] {
        editor.scene.objects[0].transform.position.x = x;
        editor.rebuild();
    }
    editor.undo();
    assert_eq!(editor.world().bounds(0, 0.0).unwrap().centre().x, 0.0);
    assert!(!editor.can_undo() && editor.can_redo());
    editor.perform(|editor| editor.add(Group::Captions));
    assert!(!editor.can_redo());
}

#[test]
fn undoing_a_deletion_selects_what_came_back() {
    let (mut editor, _folder) = editing("objects = [{name = 'a'}, {name = 'b'}, {name = 'c'}]");
    select(&mut editor, &["c", "a"]);
    editor.perform(Editor::delete);
    assert!(editor.selection.objects().is_empty());
    editor.undo();
    assert_eq!(editor.selection.objects(), [2, 0]);
}

#[test]
fn the_oldest_steps_fall_off() {
    let (mut editor, _folder) = editing("");
    for stars in 1..=UNDO_STEPS as u32 + 5 {
        editor.scene.environment.stars = stars;
        editor.commit();
    }
    while editor.can_undo() {
        editor.undo();
    }
    assert_eq!(editor.scene.environment.stars, 5);
}
