use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use retrace_editor::{Editor, Group};
use retrace_scene::Precision;
use retrace_scene::model::Shape;

use crate::support::{Folder, editing, notice};

fn add_box(editor: &mut Editor) {
    editor.perform(|editor| editor.add(Group::Objects));
}

#[test]
fn looking_leaves_no_file_and_saving_leaves_one() {
    let folder = Folder::new();
    drop(folder.edit());
    assert!(folder.names().is_empty());
    let mut editor = folder.edit();
    add_box(&mut editor);
    assert!(editor.is_modified() && editor.save() && !editor.is_modified());
    assert_eq!(folder.scene("a.toml"), editor.scene);
    drop(editor);
    assert_eq!(folder.names(), ["a.toml"]);
}

#[test]
fn unsaved_work_comes_back_and_undo_shows_the_file() {
    let (mut editor, folder) = editing("title = 'saved'");
    add_box(&mut editor);
    let work = editor.scene.clone();
    assert_eq!(folder.scene("a.toml.unsaved"), work, "it is kept before any close");
    drop(editor);
    let mut editor = folder.edit();
    assert_eq!(editor.scene, work);
    assert!(editor.is_modified() && notice(&editor).contains("recovered"));
    editor.undo();
    assert_eq!(editor.scene, folder.scene("a.toml"));
}

#[test]
#[cfg(unix)]
fn a_private_scene_has_a_private_draft() {
    use std::os::unix::fs::PermissionsExt;

    let (mut editor, folder) = editing("");
    fs::set_permissions(folder.path("a.toml"), fs::Permissions::from_mode(0o600)).unwrap();
    add_box(&mut editor);
    assert_eq!(
        fs::metadata(editor.draft_path().unwrap()).unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[test]
fn discarded_work_stays_gone() {
    let (mut editor, folder) = editing("");
    add_box(&mut editor);
    editor.discard();
    drop(editor);
    assert_eq!(folder.names(), ["a.toml"]);
}

#[test]
fn a_faulty_scene_is_explained_kept_saved_and_reopened() {
    let faults = [
        (
            "{name = 'a', shape = 'clone', of = ['b']}, {name = 'b', shape = 'copy', of = 'a'}",
            "made from itself",
        ),
        ("{shape = 'copy', of = 'nobody'}", "no object is called `nobody`"),
        (
            "{name = 'g', shape = 'grid'}, {modifiers = [{kind = 'union', with = 'g'}]}",
            "open surface",
        ),
        ("{modifiers = [{kind = 'linear', levels = 10}]}", "past the limit"),
        ("{shape = 'sphere', segments = 1}", "must be from 3"),
    ];
    for (objects, words) in faults {
        let (mut editor, folder) = editing(&format!("objects = [{objects}]"));
        let faulty = editor.scene.objects.clone();
        add_box(&mut editor);
        let error = &editor.world().errors()[0];
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(Group::blame(error).0, Group::Objects);
        drop(editor);
        assert!(folder.edit().save());
        assert_eq!(folder.edit().scene.objects.split_last().unwrap().1, faulty);
    }
}

#[test]
fn an_unreadable_file_is_refused_with_its_line_and_left_alone() {
    for (text, words) in
        [("titel = 'x'", "a.toml:2: there is no key"), ("duration = nan", "a.toml:2:")]
    {
        let folder = Folder::with(text);
        let error = Editor::open(&folder.path("a.toml")).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
        assert_eq!(folder.names(), ["a.toml"]);
    }
    let error = Editor::open(&Folder::new().path("nowhere/a.toml")).unwrap_err();
    assert!(error.to_string().contains("there is no folder"));
}

#[test]
fn saving_keeps_comments_and_with_no_changes_the_very_text() {
    let (mut editor, folder) = editing("# The keep.\n[[objects]]\nname = 'keep'");
    let text = fs::read(folder.path("a.toml")).unwrap();
    assert!(editor.save());
    assert_eq!(fs::read(folder.path("a.toml")).unwrap(), text);
    add_box(&mut editor);
    assert!(editor.save());
    assert!(fs::read_to_string(folder.path("a.toml")).unwrap().contains("# The keep."));
}

#[test]
fn a_change_from_elsewhere_is_loaded_as_a_step() {
    let (mut editor, folder) = editing("title = 'old'");
    folder.write("a.toml", "title = 'new'");
    editor.follow_file();
    assert_eq!((&*editor.scene.title, editor.is_modified()), ("new", false));
    folder.write("a.toml", "title = ");
    editor.follow_file();
    assert!(editor.scene.title == "new" && notice(&editor).contains("a.toml:2"));
    editor.undo();
    assert_eq!(editor.scene.title, "old");
}

#[test]
fn when_both_sides_have_changed_neither_is_lost() {
    let (mut editor, folder) = editing("title = 'old'");
    for (title, backup) in [("theirs", "a.toml.bak"), ("again", "a.toml.2.bak")] {
        add_box(&mut editor);
        folder.write("a.toml", &format!("title = '{title}'"));
        editor.follow_file();
        assert_eq!(editor.scene.title, "old");
        assert!(editor.save() && notice(&editor).contains(backup));
        assert_eq!(folder.scene(backup).title, title);
        assert_eq!(folder.scene("a.toml"), editor.scene);
    }
}

#[test]
fn a_file_that_is_newer_than_its_draft_is_backed_up() {
    let (mut editor, folder) = editing("title = 'old'");
    add_box(&mut editor);
    drop(editor);
    let draft = File::options().write(true).open(folder.path("a.toml.unsaved")).unwrap();
    draft.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    folder.write("a.toml", "title = 'pulled'");
    assert!(folder.edit().save());
    assert_eq!(folder.scene("a.toml.bak").title, "pulled");
}

#[test]
fn a_failed_save_keeps_the_file_and_the_work() {
    let (mut editor, folder) = editing("title = 'old'");
    let mut permissions = fs::metadata(folder.path("a.toml")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("a.toml"), permissions).unwrap();
    add_box(&mut editor);
    assert!(!editor.save() && notice(&editor).contains("read-only") && editor.is_modified());
    assert!(folder.scene("a.toml").objects.is_empty());

    folder.write("b.toml", "title = 'other'");
    assert!(editor.save_as(&folder.path("b.toml")));
    assert_eq!(folder.scene("b.toml"), editor.scene);
    assert_eq!(folder.scene("b.toml.bak").title, "other");
    drop(editor);
    assert_eq!(folder.names(), ["a.toml", "b.toml", "b.toml.bak"]);
}

#[test]
fn a_draft_that_cannot_be_written_is_reported() {
    let (mut editor, folder) = editing("");
    fs::create_dir(folder.path("a.toml.unsaved")).unwrap();
    add_box(&mut editor);
    assert!(editor.draft_path().is_none() && notice(&editor).contains("cannot write"));
}

#[test]
fn a_packed_scene_is_saved_as_new_text() {
    let (mut editor, folder) = editing("title = 'source'");
    editor.perform(|editor| editor.add_shape(Shape::named("cone").unwrap()));
    let packed = editor.scene.pack(Precision::default()).unwrap();
    fs::write(folder.path("a.rsc"), &packed).unwrap();
    let mut editor = Editor::open(&folder.path("a.rsc")).unwrap();
    assert!(editor.save() && !editor.save_as(&folder.path("a.rsc")));
    assert_eq!(folder.scene("a.2.toml").objects.len(), 1);
    assert!(folder.scene("a.toml").objects.is_empty());
    assert_eq!(fs::read(folder.path("a.rsc")).unwrap(), packed);
}

#[test]
fn two_editors_never_share_a_draft() {
    let (mut first, folder) = editing("");
    let mut second = folder.edit();
    add_box(&mut first);
    assert!(Editor::open(first.path()).unwrap_err().to_string().contains("another editor"));
    second.perform(|editor| editor.add(Group::Captions));
    assert!(second.draft_path().is_none() && notice(&second).contains("another editor"));
    second.undo();
    assert_eq!(folder.scene("a.toml.unsaved"), first.scene);

    drop(first);
    second.redo();
    assert_eq!(folder.scene("a.toml.unsaved"), second.scene);
    assert_eq!(folder.scene("a.toml.unsaved.bak").objects.len(), 1);
}
