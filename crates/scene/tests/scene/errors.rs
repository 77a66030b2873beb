use retrace_scene::model::{Object, Shape};
use retrace_scene::{Problem, Scene, SceneFile, World, limits};

use crate::scene;

/// Checks the line and the words of the first thing that is wrong with a text.
#[track_caller]
fn assert_refused(text: &str, line: usize, words: &str) {
    let file = SceneFile::decode("x.toml", format!("version = 1{text}").as_bytes());
    let message = file.and_then(|file| file.build()).unwrap_err().to_string();
    assert!(
        message.starts_with(&format!("x.toml:{line}: ")) && message.contains(words),
        "{message}"
    );
}

#[test]
fn faults_in_the_text_point_at_their_line() {
    for (line, words) in [
        ("postion = [1, 2, 3]", "no key `postion` here; did you mean `position`?"),
        ("segments = 8", "no key `segments` here; use one of `name`, `shape`, `detail`"),
        ("shape = 'spere'", "did you mean `sphere`?"),
        ("position = [1, 2]", "`position` must be [x, y, z]"),
        ("position = [1, nan, 2]", "`position` is NaN"),
        ("detail = 1.5", "a whole number"),
        ("detail = 0", "object `a`: `detail` is 0; it must be from 1 to 128"),
        ("hidden = 'yes'", "true or false"),
        ("material = 'gold'", "no material is called `gold`"),
        ("modifiers = [{ kind = 'union', with = 'A' }]", "did you mean `a`?"),
        ("modifiers = [{ kind = 'union' }]", "`with` is missing"),
        ("Name = 'b'", "`name` is given twice"),
        ("scale =\u{A0}2", "no-break space"),
        ("shape = “box”", "curly quotes"),
        ("scale = 1,5", "not valid TOML"),
    ] {
        assert_refused(&format!("\n[[objects]]\nname = 'a'\n{line}\n"), 4, words);
    }
    assert_refused("\n[[objects]]\nname = 'a'\n[[objects]]\nname = 'a'", 5, "an earlier object");
}

#[test]
fn an_endless_word_is_not_quoted_or_compared_in_full() {
    let word = "é".repeat(100_000);
    for objects in [
        format!("{{ '{word}' = 1 }}"),
        format!("{{ shape = '{word}' }}"),
        format!("{{ shape = 'copy', of = '{word}' }}"),
        format!("{{ shape = 'copy', of = 'typo' }}, {{ name = '{word}' }}"),
    ] {
        let text = format!("version = 1\nobjects = [{objects}]");
        let error = SceneFile::decode("x.toml", text.as_bytes()).and_then(|file| file.build());
        assert!(error.unwrap_err().to_string().len() < 1000);
    }
}

#[test]
fn bulk_is_refused_where_it_begins_to_be_too_much() {
    // Each ends in a fault that the parser would have met first.
    let many = |text: &str| text.repeat(2 * limits::OBJECTS + 2) + "\n?";
    let words = "over 100000 entries";
    assert_refused(&format!("\nobjects = [{{ position = [{}", many("1,")), 2, words);
    assert_refused(&many("\n[[objects]]\nscale = [1]"), 200_002, words);
    assert_refused(&format!("\n[[objects]]{}", many("\n[[objects.keys]]")), 100_003, words);
    assert_refused(&many("\na = 1"), 100_001, words);
    assert_refused(&format!("\nobjects = {}", many("[")), 2, "more than 64 brackets");
}

#[test]
fn the_fullest_lists_are_read() {
    let object = "\n[[objects]]\nposition = [1, 2, 3]\n[[objects.keys]]\ntime = 1";
    let text = "\n[[camera]]".repeat(limits::KEYS) + &object.repeat(limits::OBJECTS);
    assert_eq!(scene(&text).objects.len(), limits::OBJECTS);
    assert_refused(&"\n[[objects]]".repeat(limits::OBJECTS + 1), 50_002, "at most 50000 entries");
}

#[test]
fn a_cycle_is_spelled_out() {
    let text = "
        objects = [
            { name = 'a', shape = 'clone', of = ['b'] },
            { name = 'b', modifiers = [{ kind = 'union', with = 'c' }] },
            { name = 'c', shape = 'copy', of = 'a' },
        ]";
    assert_refused(text, 5, "(c -> a -> b -> c)");
    assert_refused("\nobjects = [{ name = 'a', shape = 'copy', of = 'a' }]", 2, "(a -> a)");
}

#[test]
fn a_boolean_names_the_open_mesh() {
    let pair = |first: &str, second: &str| {
        format!(
            "\n[[objects]]\nname = 'a'\nshape = '{first}'\n[[objects]]\nname = 'b'\nshape = '{second}'\n\
             [[objects.modifiers]]\nkind = 'difference'\nwith = 'a'"
        )
    };
    assert_refused(&pair("grid", "box"), 8, "`a` is an open surface");
    assert_refused(&pair("box", "grid"), 8, "`b` is an open surface");
}

#[test]
fn too_many_triangles_are_refused_by_counting() {
    let levels = "{ kind = 'butterfly', levels = 10 },".repeat(8);
    assert_refused(
        &format!("\n[[objects]]\nmodifiers = [{levels}]"),
        3,
        "past the limit of 2000000",
    );

    let mut doubling = "\n[[objects]]\nname = 'c0'".to_owned();
    for level in 1..60 {
        doubling += &format!(
            "\n[[objects]]\nname = 'c{level}'\nshape = 'clone'\nof = ['c{0}', 'c{0}']",
            level - 1
        );
    }
    assert_refused(&doubling, 70, "object `c17`: its 1572864 triangles");
}

#[test]
fn a_boolean_of_small_solids_that_cross_everywhere_is_refused() {
    let text = "
        objects = [
            { name = 'warp', scale = [900, 0.5, 1] },
            { name = 'weft', scale = [0.5, 900, 1.5] },
            { name = 'warps', shape = 'clone', of = ['warp'], count = 400, step.position = [0, 1, 0] },
            { name = 'wefts', shape = 'clone', of = ['weft'], count = 400, step.position = [1, 0, 0] },
            { shape = 'copy', of = 'warps', modifiers = [{ kind = 'union', with = 'wefts' }] },
        ]";
    assert_refused(text, 7, "cross in more than 500000 places");
}

#[test]
fn nesting_is_limited_in_either_order() {
    let link =
        |level: usize| Object::new(level.to_string(), Shape::Copy { of: (level - 1).to_string() });
    for (levels, is_allowed) in
        [(limits::NESTING, true), (limits::NESTING + 1, false), (20_000, false)]
    {
        let objects = [Object::new("0", Shape::default())]
            .into_iter()
            .chain((1..=levels).map(link))
            .collect();
        let mut scene = Scene { objects, ..Scene::default() };
        for _ in 0..2 {
            let problem = World::build(&scene).err().map(|error| error.problem);
            assert_eq!(problem, (!is_allowed).then_some(Problem::TooDeep));
            scene.objects.reverse();
        }
    }
}

#[test]
fn an_editor_sees_every_error_and_keeps_what_it_can() {
    let scene = scene(
        "
        objects = [
            { name = 'sheet', shape = 'grid', modifiers = [{ kind = 'union', with = 'fine' }] },
            { name = 'loop', shape = 'clone', of = ['loop'] },
            { name = 'fine' },
            { name = 'group', shape = 'clone', of = ['fine', 'gone', 'loop'] },
            { name = 'huge', modifiers = [{ kind = 'linear', levels = 10 }] },
        ]",
    );
    let mut world = World::default();
    world.update(&scene);
    let mut faulty: Vec<usize> = world.errors().iter().filter_map(|error| error.object()).collect();
    faulty.sort_unstable();
    assert_eq!(faulty, [0, 1, 3, 4]);
    assert_eq!([0, 1, 2, 3, 4].map(|object| world.triangles_in(object)), [128, 0, 12, 12, 12]);
    assert_eq!(SceneFile::decode("x.toml", scene.to_toml().as_bytes()).unwrap().scene, scene);
}
