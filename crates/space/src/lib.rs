//! 3D for Retrace: transforms, cameras, clipping, a rasteriser and voxels.
