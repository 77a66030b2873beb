use proptest::prelude::*;
use retrace_scene::model::Shape;
use retrace_scene::schema::Kind;
use retrace_scene::{Rebuilt, Scene, World};

use crate::made_up::{Dice, anything};
use crate::{cases, scene};

#[test]
fn an_edit_rebuilds_only_what_depends_on_it() {
    let mut scene = scene(
        "
        textures = [{ name = 'hills', layers = [{}] }]
        objects = [
            { name = 'drill', shape = 'tube', scale = [0.5, 0.5, 2] },
            { name = 'nut', modifiers = [{ kind = 'difference', with = 'drill' }] },
            { name = 'nuts', shape = 'clone', of = 'nut', count = 5 },
            { name = 'worn', shape = 'copy', of = 'nuts', modifiers = [{ kind = 'blur' }] },
            { name = 'land', shape = 'grid', modifiers = [{ kind = 'map', texture = 'hills', inflate = 1 }] },
            { name = 'ball', shape = 'sphere' },
            { name = 'twin', shape = 'sphere' },
        ]",
    );
    let mut world = World::default();
    let mut after = |edit: fn(&mut Scene)| {
        edit(&mut scene);
        let Rebuilt { meshes, textures } = world.update(&scene);
        assert_eq!(world.errors(), []);
        (meshes, textures)
    };
    assert_eq!(after(|_| {}), (5, 1), "the two balls share a mesh, and the clone has none");
    assert_eq!(after(|_| {}), (0, 0));
    assert_eq!(after(|it| it.objects[5].transform.position.x = 3.0), (0, 0));
    assert_eq!(after(|it| it.objects[2].transform.position.x = 3.0), (0, 0));
    assert_eq!(after(|it| it.rename(Kind::Object, 0, "bit")), (0, 0));
    assert_eq!(after(|it| it.rename(Kind::Texture, 0, "dales")), (0, 0));
    assert_eq!(after(|it| it.objects.swap(0, 6)), (0, 0));
    assert_eq!(after(|it| it.objects[5].shape = Shape::Box { detail: 3 }), (1, 0));
    assert_eq!(after(|it| it.objects[6].transform.position.x = 0.1), (2, 0));
    assert_eq!(after(|it| it.textures[0].layers[0].seed = 1), (1, 1));
}

proptest! {
    #![proptest_config(cases(48))]

    #[test]
    fn the_cache_never_changes_the_result(seed: u64) {
        let (mut scene, donor, mut dice) = (anything(seed), anything(!seed), Dice::new(seed));
        let mut world = World::default();
        for edit in 0..6 {
            let at = dice.below(scene.objects.len());
            let (object, given) = (&mut scene.objects[at], donor.objects[at].clone());
            match edit {
                0 => {}
                1 => object.transform = given.transform,
                2 => object.material = given.material,
                3 => object.shape = given.shape,
                4 => object.modifiers = given.modifiers,
                _ => scene.textures[at] = donor.textures[at].clone(),
            }
            let mut fresh = World::default();
            world.update(&scene);
            fresh.update(&scene);
            prop_assert_eq!(world.errors(), fresh.errors());
            for object in 0..scene.objects.len() {
                prop_assert!(world.surfaces(object, 0.5) == fresh.surfaces(object, 0.5));
            }
        }
    }
}

#[test]
fn renaming_takes_along_only_the_links_that_meant_that_object() {
    let mut scene = scene(
        "\nobjects = [{ name = 'a' }, { name = 'a' }, {}, { shape = 'clone', of = ['a', ''] }]",
    );
    for (index, name) in [(2, "third"), (1, "second"), (0, "first")] {
        scene.rename(Kind::Object, index, name);
    }
    assert_eq!(scene.objects[3].shape.originals(), ["first", ""]);
}
