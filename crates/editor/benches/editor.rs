//! `cargo bench -p retrace-editor`
//!
//! Target: `edit/1000`, from a changed parameter to a rebuilt world and its packed size, under
//! 16 ms. `open` is the baseline: making everything. `edit-and-commit` ends a gesture, with its undo step and
//! its draft on disk. `panels` lays out a window in which nothing has changed, and `viewport` draws
//! the picture at full size.

#![allow(missing_docs, reason = "criterion's macros declare public items")]

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use glam::vec3;
use retrace_editor::{Editor, Guides, Picture, Selection, Window};
use retrace_inspector::shell::{App, Pictures, theme};
use retrace_scene::Scene;
use retrace_scene::model::{Object, Shape, Transform};

/// A field of the first four generators, each placed and turned on its own.
fn field(objects: usize) -> Scene {
    let side = objects.isqrt();
    let object = |index: usize| {
        let shape = Shape::named(Shape::NAMES[index % 4]).unwrap_or_default();
        let position = vec3((index % side) as f32, (index / side) as f32, 0.0) * 1.7;
        let rotation = vec3(7.3, 11.9, 31.1) * index as f32 % 360.0;
        let transform = Transform { position, rotation, ..Transform::default() };
        Object { transform, ..Object::new(format!("object-{index}"), shape) }
    };
    Scene { objects: (0..objects).map(object).collect(), ..Scene::default() }
}

fn editing(criterion: &mut Criterion) {
    for objects in [50, 1000, 10_000] {
        let id = |name: &str| BenchmarkId::new(name, objects);
        let mut group = criterion.benchmark_group("editor");
        let folder = tempfile::tempdir().expect("there is room for a folder");
        let path = folder.path().join("field.toml");
        std::fs::write(&path, field(objects).to_toml()).expect("and for a scene");
        let open = || Editor::open(&path).expect("the scene opens");
        group.sample_size(10).bench_function(id("open"), |bencher| bencher.iter(open));

        let (mut editor, mut segments) = (open(), (40..48).cycle());
        editor.selection = Selection::of_objects([1]);
        let mut edit = |editor: &mut Editor| {
            let segments = segments.next().unwrap_or_default();
            editor.scene.objects[1].shape = Shape::Sphere { segments, rings: 20 };
            assert_eq!(editor.rebuild().meshes, 1);
        };
        group.bench_function(id("edit"), |bencher| bencher.iter(|| edit(&mut editor)));
        group.bench_function(id("edit-and-commit"), |bencher| {
            bencher.iter(|| {
                edit(&mut editor);
                editor.commit();
            });
        });

        let mut picture = Picture::new([770, 625]);
        let guides = Guides { floor: true, selection: true, wires: false };
        group.bench_function(id("viewport"), |bencher| {
            bencher.iter(|| picture.draw(&editor, guides))
        });

        let mut window = Window::new(editor, |_| Err(String::new()));
        let (context, mut pictures) = (theme::context(), Pictures::default());
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, [1280.0, 860.0].into()));
        let mut frame = || {
            let output =
                context.run(egui::RawInput { screen_rect, ..Default::default() }, |context| {
                    pictures.clear();
                    window.show(context, &mut pictures);
                });
            context.tessellate(output.shapes, output.pixels_per_point)
        };
        group.bench_function(id("panels"), |bencher| bencher.iter(&mut frame));
    }
}

criterion_group!(benches, editing);
criterion_main!(benches);
