//! The GPU side: egui's shapes and the pictures, drawn on the surface that `pixels` keeps.

use std::sync::Arc;

use egui::{ClippedPrimitive, PaintCallbackInfo, TexturesDelta};
use egui_wgpu::{CallbackResources, CallbackTrait, Renderer, RendererOptions, ScreenDescriptor};
use pixels::wgpu::util::{BufferInitDescriptor, DeviceExt};
use pixels::{Pixels, PixelsBuilder, SurfaceTexture, wgpu};
use winit::window::Window;

use super::pictures::Placement;
use super::{Pictures, WindowError};

/// Neither the buffer nor the surface is sRGB, so the card's colours arrive unconverted.
const SURFACE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;
const PLACEMENT_BYTES: u64 = size_of::<Placement>() as u64;

pub(super) struct Surface {
    pixels: Pixels<'static>,
    /// The size last given to `pixels`. wgpu aborts if egui draws with a newer one.
    size: [u32; 2],
    renderer: Renderer,
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
}

/// What [`DrawPicture`] needs, made anew for each frame.
struct Resources {
    pipeline: wgpu::RenderPipeline,
    buffer: wgpu::BindGroup,
    placements: wgpu::Buffer,
}

/// Draws the picture with this number.
pub(super) struct DrawPicture(pub usize);

impl CallbackTrait for DrawPicture {
    fn paint(&self, _: PaintCallbackInfo, pass: &mut wgpu::RenderPass, all: &CallbackResources) {
        if let Some(Resources { pipeline, buffer, placements }) = all.get() {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, buffer, &[]);
            pass.set_vertex_buffer(0, placements.slice(self.0 as u64 * PLACEMENT_BYTES..));
            pass.draw(0..3, 0..1);
        }
    }
}

fn size_of_window(window: &Window) -> [u32; 2] {
    <[u32; 2]>::from(window.inner_size()).map(|side| side.max(1))
}

impl Surface {
    pub fn new(window: Arc<Window>) -> Result<Self, WindowError> {
        let size = size_of_window(&window);
        let pixels = PixelsBuilder::new(1, 1, SurfaceTexture::new(size[0], size[1], window))
            .texture_format(wgpu::TextureFormat::Rgba8Unorm)
            .surface_texture_format(SURFACE_FORMAT)
            .present_mode(wgpu::PresentMode::Fifo)
            .build()?;
        let device = pixels.device();
        let options = RendererOptions { dithering: false, ..RendererOptions::default() };
        Ok(Self {
            size,
            renderer: Renderer::new(device, SURFACE_FORMAT, options),
            pipeline: sharp_pipeline(device),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            pixels,
        })
    }

    pub fn draw(
        &mut self,
        window: &Window,
        primitives: &[ClippedPrimitive],
        textures: &TexturesDelta,
        pixels_per_point: f32,
        pictures: &Pictures,
    ) -> Result<(), WindowError> {
        self.fit(size_of_window(window), pictures.buffer_size()).map_err(pixels::Error::from)?;
        let placements = pictures.stack(self.pixels.frame_mut(), pixels_per_point);
        let resources = self.resources(&placements);

        let Self { pixels, renderer, size, .. } = self;
        renderer.callback_resources.insert(resources);
        for (id, image) in &textures.set {
            renderer.update_texture(pixels.device(), pixels.queue(), *id, image);
        }
        let screen = ScreenDescriptor { size_in_pixels: *size, pixels_per_point };
        let drawn = pixels.render_with(|encoder, view, gpu| {
            renderer.update_buffers(&gpu.device, &gpu.queue, encoder, primitives, &screen);
            let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view,
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations::default(),
                })],
                ..Default::default()
            });
            renderer.render(&mut pass.forget_lifetime(), primitives, &screen);
            Ok(())
        });
        textures.free.iter().for_each(|id| renderer.free_texture(id));
        match drawn {
            // The window was resized meanwhile, or is hidden. The next frame will do.
            Err(pixels::Error::Surface(
                wgpu::SurfaceError::Outdated | wgpu::SurfaceError::Timeout,
            )) => window.request_redraw(),
            drawn => drawn?,
        }
        Ok(())
    }

    fn fit(&mut self, surface: [u32; 2], buffer: [u32; 2]) -> Result<(), pixels::TextureError> {
        if surface != self.size {
            self.pixels.resize_surface(surface[0], surface[1])?;
            self.size = surface;
        }
        let texture = self.pixels.texture();
        if buffer != [texture.width(), texture.height()] {
            self.pixels.resize_buffer(buffer[0], buffer[1])?;
        }
        Ok(())
    }

    fn resources(&self, placements: &[Placement]) -> Resources {
        let device = self.pixels.device();
        let view = self.pixels.texture().create_view(&Default::default());
        let entry = |binding, resource| wgpu::BindGroupEntry { binding, resource };
        Resources {
            pipeline: self.pipeline.clone(),
            buffer: device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("pictures"),
                layout: &self.pipeline.get_bind_group_layout(0),
                entries: &[
                    entry(0, wgpu::BindingResource::TextureView(&view)),
                    entry(1, wgpu::BindingResource::Sampler(&self.sampler)),
                ],
            }),
            placements: device.create_buffer_init(&BufferInitDescriptor {
                label: Some("placements"),
                contents: bytemuck::cast_slice(placements),
                usage: wgpu::BufferUsages::VERTEX,
            }),
        }
    }
}

fn sharp_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("sharp.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("sharp pictures"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[wgpu::VertexBufferLayout {
                array_stride: PLACEMENT_BYTES,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![
                    0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float32x2
                ],
            }],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(SURFACE_FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview: None,
        cache: None,
    })
}
