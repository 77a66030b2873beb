//! `cargo bench -p retrace-scene`
//!
//! Targets: `intro/generate` under 200 ms, and each `edit` under 16 ms. `edit/from-nothing` is the
//! baseline that the cache saves. The table printed first gives packed sizes beside the article's.

#![allow(missing_docs, reason = "criterion's macros declare public items")]

#[path = "../tests/scene/made_up.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod made_up;

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use retrace_roms::scenes::INTRO;
use retrace_scene::model::{Modifier, Object, Shape, Transform};
use retrace_scene::{Precision, Scene, SceneFile, Stage, World};

fn unpacked(bytes: &[u8]) -> Scene {
    Scene::unpack(bytes).expect("the intro unpacks").0
}

fn built(scene: &Scene) -> World {
    World::build(scene).expect("the scene builds")
}

fn draw(stage: &mut Stage, world: &World, time: f32) {
    let (camera, lens) = world.camera(time);
    stage.draw(world, &camera, &lens, time);
}

fn sizes(_: &mut Criterion) {
    println!("bytes an object  objects      48      36      24   article: first  optimised");
    let placed =
        [200, 1000, 10_000].map(|count| ("placed by chance", made_up::rubble(1, count, 50.0)));
    for (name, scene) in
        placed.into_iter().chain(INTRO.map(|(name, bytes)| (name, unpacked(bytes))))
    {
        let each = |bytes: usize| bytes as f64 / scene.objects.len() as f64;
        let [fine, middle, coarse] = Precision::ALL.map(|it| each(scene.packed_sizes(it).objects));
        let (article, count) = (scene.article_sizes(), scene.objects.len());
        let (first, optimised) = (each(article.first), each(article.optimised));
        println!(
            "{name:<17}{count:>7}{fine:>8.1}{middle:>8.1}{coarse:>8.1}{first:>17.1}{optimised:>11.1}"
        );
    }
}

fn intro(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("intro");
    let mut stage = Stage::new(320, 240);
    // With a first picture of each scene, since palettes, normals and shadows wait for one.
    group.bench_function("generate", |bencher| {
        bencher.iter(|| INTRO.map(|(_, bytes)| draw(&mut stage, &built(&unpacked(bytes)), 0.0)));
    });
    for (name, bytes) in INTRO {
        let world = built(&unpacked(bytes));
        let mut moments = (0..16).map(|it| world.scene().duration * it as f32 / 16.0).cycle();
        group.bench_function(format!("draw-{name}"), |bencher| {
            bencher.iter(|| moments.next().map(|time| draw(&mut stage, &world, time)));
        });
    }
}

/// A thousand objects. The first is cut out of the second, which ten clones show.
fn thousand() -> Scene {
    let mut scene = made_up::rubble(1, 988, 50.0);
    let transform = Transform { position: glam::Vec3::splat(0.4), ..Transform::default() };
    let cutter =
        Object { transform, ..Object::new("cutter", Shape::Sphere { segments: 16, rings: 8 }) };
    let modifiers =
        vec![Modifier::Difference { with: "cutter".into() }, Modifier::Butterfly { levels: 1 }];
    let cut = Object { modifiers, ..Object::new("cut", Shape::default()) };
    let shape = Shape::Clone { of: vec!["cut".into()], count: 5, step: transform };
    scene.objects.splice(0..0, [cutter, cut]);
    scene.objects.extend((0..10).map(|index| Object::new(format!("clone{index}"), shape.clone())));
    scene
}

fn edit(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("edit");
    let mut scene = thousand();
    group.bench_function("from-nothing", |bencher| bencher.iter(|| built(black_box(&scene))));
    let mut world = built(&scene);
    let mut measure = |name: &str, meshes: usize, change: fn(&mut Scene, u32)| {
        let mut turn = 0;
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                turn = (turn + 1) % 8;
                change(&mut scene, turn);
                assert_eq!(world.update(&scene).meshes, meshes);
            });
        });
    };
    measure("move", 0, |scene, turn| scene.objects[500].transform.position.x = turn as f32);
    measure("reshape", 1, |scene, turn| {
        scene.objects[500].shape = Shape::Sphere { segments: 40 + turn, rings: 20 };
    });
    measure("move-a-cutter", 1, |scene, turn| {
        scene.objects[0].transform.position.x = 0.3 + turn as f32 / 99.0;
    });
}

fn formats(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("formats");
    for count in [200, 10_000] {
        let scene = made_up::rubble(1, count, 50.0);
        let pack = || scene.pack(Precision::default()).expect("the scene packs");
        let (text, packed) = (scene.to_toml(), pack());
        group.bench_function(format!("write-{count}"), |bencher| bencher.iter(|| scene.to_toml()));
        group.bench_function(format!("read-{count}"), |bencher| {
            bencher.iter(|| SceneFile::decode("x.toml", text.as_bytes()));
        });
        group.bench_function(format!("pack-{count}"), |bencher| bencher.iter(pack));
        group.bench_function(format!("unpack-{count}"), |bencher| {
            bencher.iter(|| unpacked(&packed))
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = sizes, intro, edit, formats
}
criterion_main!(benches);
