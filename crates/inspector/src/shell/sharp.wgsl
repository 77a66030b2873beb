// Draws one picture from the buffer. Texels are flat, and blend only across the one screen pixel
// that an edge between them falls in: as sharp as nearest filtering, without its uneven columns.

struct Placement {
    @location(0) screen_origin: vec2f,
    @location(1) screen_size: vec2f,
    @location(2) buffer_origin: vec2f,
    @location(3) size: vec2f,
}

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) screen: vec4f,
    @location(1) @interpolate(flat, either) picture: vec4f,
}

@group(0) @binding(0) var pictures: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

// One triangle that covers the viewport.
@vertex
fn corner(@builtin(vertex_index) index: u32, placement: Placement) -> Corner {
    let position = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Corner(
        vec4f(position, 0.0, 1.0),
        vec4f(placement.screen_origin, placement.size / placement.screen_size),
        vec4f(placement.buffer_origin, placement.size),
    );
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
    let texels_a_pixel = corner.screen.zw;
    let texel = (corner.position.xy - corner.screen.xy) * texels_a_pixel;
    let edge = floor(texel + 0.5);
    let sharp = edge + clamp((texel - edge) / min(texels_a_pixel, vec2f(1.0)), vec2f(-0.5), vec2f(0.5));
    let inside = corner.picture.xy + clamp(sharp, vec2f(0.5), corner.picture.zw - 0.5);
    return textureSampleLevel(pictures, bilinear, inside / vec2f(textureDimensions(pictures)), 0.0);
}
