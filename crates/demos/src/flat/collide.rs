//! Collision detection: a cheap test of boxes first, and of pixels only where boxes overlap.

use retrace_dos::gfx::{Bitmap, Canvas, CompiledSprite, Point, Rect};
use retrace_dos::{Mode, Pc};

use super::art::{self, CAPTION_ROWS, GOLD, GREY, INDIGO, RED, WHITE};
use super::controls::{arrows, program, typed};
use super::motion::bounce;
use crate::{Demo, Variant};

pub const DEMO: Demo = Demo {
    name: "collide",
    about: "Collision by bounding box and by pixel.",
    keys: &[("Arrows", "move the ring"), ("Esc", "quit")],
    variants: &[Variant::new(
        "",
        "A box turns gold where it overlaps another, and red only when solid pixels meet.",
        |_| program(collide),
    )],
    ..Demo::PLAIN
};

const FIELD: Rect = Rect::new(0, 0, 320, 240 - CAPTION_ROWS);
const SIZE: i32 = 72;
const FLOOR: [[u8; 4]; 4] = {
    let (dot, gap) = (INDIGO + 4, INDIGO + 2);
    [[dot, gap, gap, gap], [gap; 4], [gap, gap, dot, gap], [gap; 4]]
};

struct Body {
    sprite: Bitmap,
    code: CompiledSprite,
    /// How far it has come along each axis, and how far it goes in a step.
    travelled: Point,
    speed: Point,
}

impl Body {
    fn new(pc: &mut Pc, toy: &Bitmap, travelled: Point, speed: Point) -> Body {
        let mut sprite = Bitmap::new(SIZE, SIZE);
        sprite.canvas(pc).put_scaled(toy, Rect::new(0, 0, SIZE, SIZE));
        Body { code: CompiledSprite::new(pc, &sprite), sprite, travelled, speed }
    }

    fn rect(&self) -> Rect {
        let (x, y) = self.travelled;
        Rect::new(bounce(x, FIELD.width - SIZE), bounce(y, FIELD.height - SIZE), SIZE, SIZE)
    }

    /// Stops it drifting, and nudges it.
    fn steer(&mut self, (dx, dy): Point) {
        let Rect { x, y, .. } = self.rect();
        (self.travelled, self.speed) = ((x + 2 * dx, y + 2 * dy), (0, 0));
    }
}

fn collide(pc: &mut Pc) {
    let mut pages = art::start_video(pc, Mode::X).pages(2, 240);
    let toys = art::toys();
    let mut bodies = [
        Body::new(pc, &toys[1], (10, 20), (1, 1)),
        Body::new(pc, &toys[2], (330, 150), (1, -1)),
        Body::new(pc, &toys[6], (190, 60), (-1, 0)),
    ];
    while typed(pc).is_some() {
        match arrows(pc) {
            (0, 0) => {}
            direction => bodies[0].steer(direction),
        }
        for Body { travelled, speed, .. } in &mut bodies {
            *travelled = (travelled.0 + speed.0, travelled.1 + speed.1);
        }
        draw(&mut pages.back().canvas(pc), &bodies);
        pages.flip(pc);
    }
}

fn draw(canvas: &mut Canvas, bodies: &[Body; 3]) {
    canvas.fill_pattern(FIELD, &FLOOR);
    let (mut boxes, mut contacts) = (Vec::new(), Vec::new());
    let mut frames = [GREY + 6; 3];
    for (a, b) in [(0, 1), (0, 2), (1, 2)] {
        let (one, other) = (bodies[a].rect(), bodies[b].rect());
        if one.overlaps(other) {
            let before = contacts.len();
            boxes.push(one.intersection(other));
            contacts.extend(bodies[a].sprite.contacts(
                one.corner(),
                &bodies[b].sprite,
                other.corner(),
            ));
            let colour = if contacts.len() > before { RED + 10 } else { GOLD + 10 };
            for body in [a, b] {
                frames[body] = if frames[body] == RED + 10 { RED + 10 } else { colour };
            }
        }
    }

    canvas.fill_all(boxes.iter().copied(), GOLD + 3);
    for (body, frame) in bodies.iter().zip(frames) {
        canvas.put_compiled(&body.code, body.rect().corner());
        canvas.outline(body.rect(), frame);
    }
    // Every other pixel, so that the sprites show through.
    canvas.plot(contacts.iter().filter(|(x, y)| (x + y) % 2 == 0).map(|&point| (point, WHITE)));
    art::caption(canvas, "collide", &format!("boxes {}  pixels {:4}", boxes.len(), contacts.len()));
}
