//! Voxels beside a plain baseline, and meshes against a frame's time.
//!
//! `cargo bench -p retrace-space` prints both tables; add `-- voxels` or `-- meshes` for one. Rivals
//! take turns and each is given its median, so a busy machine slows them alike.

use std::f32::consts::TAU;
use std::hint::black_box;
use std::time::{Duration, Instant};

use retrace_space::glam::{DAffine3, DVec3, Vec2, Vec3, u16vec3};
use retrace_space::voxel::{Cloud, Voxel};
use retrace_space::{Camera, Lens, Material, Mesh, Paint, Ramp, Renderer, ShadeTable, Texture};

const WIDTH: usize = 320;
const HEIGHT: usize = 240;

fn main() {
    let named = |table: &str| std::env::args().any(|argument| argument == table);
    if !named("meshes") {
        voxels();
    }
    if !named("voxels") {
        meshes();
    }
}

/// The median time of each job, in seconds, over about a second of taking turns.
fn race<const N: usize>(mut jobs: [&mut dyn FnMut() -> Duration; N]) -> [f64; N] {
    let mut times = [const { Vec::new() }; N];
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(1) || times[0].len() < 9 {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            job(); // Warms the caches, which the rival has just used.
            times.extend([job(), job(), job()]);
        }
    }
    times.map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64()
    })
}

fn time(job: impl FnOnce()) -> Duration {
    let start = Instant::now();
    job();
    start.elapsed()
}

/// A point and a normal on a torus that fits in a ball of radius 1.
fn torus(uv: Vec2) -> (Vec3, Vec3) {
    let (outward, around) = (Vec2::from_angle(uv.x * TAU), Vec2::from_angle(-uv.y * TAU));
    let normal = (outward * around.x).extend(around.y);
    (outward.extend(0.0) * 0.7 + normal * 0.3, normal)
}

fn tilt() -> DAffine3 {
    DAffine3::from_rotation_x(0.9) * DAffine3::from_rotation_z(0.4)
}

fn renderer(distance: f64) -> Renderer {
    let mut renderer = Renderer::new(WIDTH, HEIGHT);
    renderer.look(&Camera::new(DVec3::Y * -distance, DVec3::ZERO), &Lens::default());
    renderer
}

/// The baseline: scalar `f64`, a point at a time, on one thread, with the matrix made beforehand and
/// the same depth test.
fn plain(points: &[(DVec3, u8)], m: &DAffine3, words: &mut [u32]) {
    let [a, b, c, d] = m.to_cols_array_2d();
    for &(DVec3 { x, y, z }, colour) in points {
        let vx = a[0] * x + b[0] * y + c[0] * z + d[0];
        let vy = a[1] * x + b[1] * y + c[1] * z + d[1];
        let vz = a[2] * x + b[2] * y + c[2] * z + d[2];
        let nearness = 1.0 / vy;
        let (column, row) = (vx * nearness, vz * nearness);
        if vy > 0.0 && (0.0..WIDTH as f64).contains(&column) && (0.0..HEIGHT as f64).contains(&row)
        {
            let shown = &mut words[row as u32 as usize * WIDTH + column as u32 as usize];
            *shown = (*shown).max(((nearness as f32).to_bits() << 1) & !0xFF | u32::from(colour));
        }
    }
}

fn voxels() {
    println!("Million points a second at {WIDTH}x{HEIGHT}; all in view, drawn in the same order.");
    println!(
        "{:8}{:>10}{:>10}{:>18}{:>18}",
        "shape", "points", "baseline", "1 thread", "2 threads"
    );
    let shapes: [(&str, Shape); 3] = [
        ("surface", |_, random| torus(random.truncate()).0),
        ("ordered", |in_turn, _| torus(in_turn).0),
        ("volume", |_, random| random * 1.2 - 0.6),
    ];
    for (name, shape) in shapes {
        for count in [10_000, 100_000, 1_000_000, 10_000_000] {
            // Enough cells that points seldom share one, and are under a pixel as the baseline's are.
            let side = (2.0 * (count as f64).sqrt()).max(500.0);
            let cloud = scatter(count, side as f32, shape);
            let points: Vec<_> = cloud.voxels().map(|it| (it.cell.as_dvec3(), it.colour)).collect();
            let object = tilt() * DAffine3::from_translation(DVec3::splat(-side / 2.0));
            let distance = side * 1.6;
            let m = renderer(distance).view().matrix(&object);
            let mut words = vec![0; WIDTH * HEIGHT];
            let ours = |threads| {
                let (mut renderer, cloud) = (renderer(distance), &cloud);
                renderer.set_threads(threads);
                move || {
                    renderer.clear(0);
                    time(|| black_box(&mut renderer).draw_clouds(&[(cloud, object)]))
                }
            };
            let mut baseline = || {
                words.fill(0);
                time(|| plain(&points, &m, black_box(&mut words)))
            };
            let [baseline, one, two] = race([&mut baseline, &mut ours(1), &mut ours(2)])
                .map(|seconds| count as f64 / seconds / 1e6);
            let (on_one, on_two) = (one / baseline, two / baseline);
            println!(
                "{name:8}{count:>10}{baseline:>10.0}{one:>11.0} {on_one:>5.1}x{two:>11.0} {on_two:>5.1}x"
            );
        }
    }
}

/// Places a point, given its turn in a row-by-row sweep of the unit square and three random numbers.
type Shape = fn(Vec2, Vec3) -> Vec3;

fn scatter(count: usize, side: f32, shape: Shape) -> Cloud {
    let row = count.isqrt();
    let mut generator = rand_pcg::Pcg32::new(1993, 6);
    let mut random = || rand_pcg::rand_core::Rng::next_u32(&mut generator) as f32 / u32::MAX as f32;
    let voxels: Vec<_> = (0..count)
        .map(|index| {
            let in_turn = Vec2::new((index % row) as f32, (index / row) as f32) / row as f32;
            let at = (shape(in_turn, Vec3::new(random(), random(), random())) + 1.0) * (side / 2.0);
            Voxel { cell: u16vec3(at.x as u16, at.y as u16, at.z as u16), colour: index as u8 }
        })
        .collect();
    Cloud::new(&voxels)
}

fn meshes() {
    println!("Milliseconds to clear and draw a torus at {WIDTH}x{HEIGHT}, on one thread.");
    println!("{:8}{:>10}{:>10}{:>10}{:>10}", "view", "triangles", "flat", "Gouraud", "textured");
    let ramp = Ramp::new(0, 63);
    let (texture, shades) =
        (Texture::from_fn(64, 64, |x, y| (x ^ y) as u8), ShadeTable::from_ramps(&[ramp]));
    for (view, distance) in [("whole", 2.4), ("close", 1.2)] {
        for (columns, rows) in [(25, 20), (250, 200), (1000, 500)] {
            let mesh = &Mesh::surface(columns, rows, torus);
            let job = |material| {
                let mut renderer = renderer(distance);
                move || {
                    time(|| {
                        renderer.clear(0);
                        black_box(&mut renderer).draw_mesh(mesh, &tilt(), &material);
                    })
                }
            };
            let [flat, gouraud, textured] = race([
                &mut job(Material::flat(Paint::Ramp(ramp))),
                &mut job(Material::gouraud(Paint::Ramp(ramp))),
                &mut job(Material::gouraud(Paint::ShadedTexture(&texture, &shades))),
            ])
            .map(|seconds| seconds * 1e3);
            println!(
                "{view:8}{:>10}{flat:>10.2}{gouraud:>10.2}{textured:>10.2}",
                mesh.triangles.len()
            );
        }
    }
}
