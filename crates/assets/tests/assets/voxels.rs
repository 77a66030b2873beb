use proptest::prelude::*;
use retrace_assets::VoxelModel;

fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn chunk(id: &str, content: &[u8]) -> Vec<u8> {
    [id.as_bytes(), &words(&[content.len() as i32, 0]), content].concat()
}

fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    let children = chunks.concat();
    [b"VOX ", &words(&[150])[..], b"MAIN", &words(&[0, children.len() as i32]), &children].concat()
}

fn dictionary(pairs: &[(&str, &str)]) -> Vec<u8> {
    let string = |text: &str| [&words(&[text.len() as i32]), text.as_bytes()].concat();
    let strings = pairs.iter().flat_map(|(key, value)| [string(key), string(value)].concat());
    words(&[pairs.len() as i32]).into_iter().chain(strings).collect()
}

fn model(size: [i32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    let content = [&words(&[voxels.len() as i32]), voxels.as_flattened()].concat();
    [chunk("SIZE", &words(&size)), chunk("XYZI", &content)].concat()
}

/// Two cubes along x, in the first two colours.
fn pair() -> Vec<u8> {
    model([2, 1, 1], &[[0, 0, 0, 1], [1, 0, 0, 2]])
}

fn transform(id: i32, child: i32, layer: i32, frame: &[(&str, &str)]) -> Vec<u8> {
    chunk("nTRN", &[words(&[id, 0, child, -1, layer, 1]), dictionary(frame)].concat())
}

fn group(id: i32, children: &[i32]) -> Vec<u8> {
    chunk("nGRP", &[words(&[id, 0, children.len() as i32]), words(children)].concat())
}

fn shape(id: i32, model: i32) -> Vec<u8> {
    chunk("nSHP", &words(&[id, 0, 1, model, 0]))
}

/// The pair as it is; turned a quarter left and moved; and on a hidden layer. Nodes are out of order.
fn scene() -> Vec<u8> {
    file(&[
        pair(),
        shape(9, 0),
        transform(0, 1, -1, &[]),
        group(1, &[2, 3, 4]),
        transform(2, 9, 0, &[]),
        transform(3, 5, 0, &[("_r", "17"), ("_t", "10 0 5")]),
        transform(5, 9, 0, &[("_t", "3 0 0")]),
        transform(4, 9, 7, &[("_t", "-50 0 0")]),
        chunk("LAYR", &[words(&[7]), dictionary(&[("_hidden", "1")]), words(&[-1])].concat()),
    ])
}

#[test]
fn a_file_without_a_palette_has_the_default_one() {
    let model = VoxelModel::decode(&file(&[pair()])).unwrap();
    assert_eq!(model.cubes, [([0, 0, 0], 0), ([1, 0, 0], 1)]);
    assert_eq!(model.colours[..2], [[255, 255, 255], [255, 255, 204]]);
}

#[test]
fn a_file_with_a_palette_has_its_own() {
    let palette: Vec<u8> = (0..=255).flat_map(|index| [index, 7, 9, 255]).collect();
    let model = VoxelModel::decode(&file(&[pair(), chunk("RGBA", &palette)])).unwrap();
    assert_eq!(model.colours[usize::from(model.cubes[1].1)], [1, 7, 9]);
}

#[test]
fn an_animation_gives_its_first_frame() {
    let frames = [chunk("PACK", &words(&[2])), pair(), model([1, 1, 1], &[[0, 0, 0, 9]])];
    assert_eq!(VoxelModel::decode(&file(&frames)).unwrap().cubes.len(), 2);
}

#[test]
fn a_scene_graph_turns_moves_and_hides_models() {
    let mut cubes = VoxelModel::decode(&scene()).unwrap().cubes;
    cubes.sort();
    assert_eq!(cubes, [([0, 0, 0], 0), ([1, 0, 0], 1), ([10, 2, 5], 0), ([10, 3, 5], 1)]);
}

#[test]
fn nodes_are_counted_before_they_are_visited() {
    let uses =
        |count: usize| VoxelModel::decode(&file(&[pair(), group(0, &vec![1; count]), shape(1, 0)]));
    assert_eq!(uses(999_999).unwrap().cubes.len(), 2 * 999_999);
    assert!(uses(1_000_000).unwrap_err().to_string().contains("limit of 1000000 nodes"));
}

#[test]
fn endless_chunks_are_refused() {
    let error = VoxelModel::decode(&file(&[pair(), chunk("NOTE", &[]).repeat(3_000_000)]));
    assert!(error.unwrap_err().to_string().contains("limit of 3000000 chunks"));
}

#[test]
fn a_fault_is_named() {
    let doubling = |levels: i32, model: Vec<u8>| {
        let groups = (0..levels).map(|id| group(id, &[id + 1, id + 1]));
        file(&groups.chain([model, shape(levels, 0)]).collect::<Vec<_>>())
    };
    let far = transform(1, 2, 0, &[("_t", "70000 0 0")]);
    for (bytes, message) in [
        (b"v 0 0 0".to_vec(), "not a MagicaVoxel"),
        (scene()[..60].to_vec(), "cut short"),
        (file(&[pair(), b"RGBA".to_vec()]), "chunk at byte 68"),
        (file(&[]), "no visible voxels"),
        (file(&[model([1, 1, 1], &[])]), "no visible voxels"),
        (
            file(&[chunk("SIZE", &words(&[1, 1, 1])), chunk("XYZI", &words(&[99]))]),
            "only 0 of its 1 models",
        ),
        (file(&[pair(), transform(0, 0, 0, &[])]), "node 0 is inside itself"),
        (file(&[pair(), transform(0, 8, 0, &[])]), "node 8 is used but missing"),
        (file(&[pair(), shape(0, 3)]), "node 0 shows a missing model"),
        (file(&[pair(), transform(0, 1, 0, &[("_r", "0")]), shape(1, 0)]), "impossible rotation"),
        (file(&[pair(), group(0, &[1, 2]), far, shape(2, 0)]), "70002x1x1 cells is over the limit"),
        (
            doubling(15, model([1, 1, 1], &[[0, 0, 0, 1]; 1000])),
            "32768000 voxels is over the limit",
        ),
        (doubling(60, pair()), "1000000 nodes"),
    ] {
        let error = VoxelModel::decode(&bytes).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn a_damaged_file_gives_an_error_or_some_cubes(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let mut bytes = scene();
        changes.iter().for_each(|(place, value)| *place.get_mut(&mut bytes) = *value);
        prop_assert!(VoxelModel::decode(&bytes).map_or(true, |model| !model.cubes.is_empty()));
    }
}
