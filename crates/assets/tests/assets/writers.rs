//! Writes pictures in each format, for the readers to get back.

use proptest::prelude::*;

/// An indexed picture whose palette has an entry for every value of `bits` bits.
#[derive(Clone, Debug)]
pub struct Art {
    pub width: usize,
    pub height: usize,
    pub bits: usize,
    pub pixels: Vec<u8>,
    pub palette: Vec<[u8; 3]>,
}

pub fn art(depths: &'static [usize]) -> impl Strategy<Value = Art> {
    (1..40usize, 1..9usize, prop::sample::select(depths)).prop_flat_map(|(width, height, bits)| {
        let runs = prop::collection::vec((0..=u8::MAX >> (8 - bits), 1..6usize), width * height);
        let palette = prop::collection::vec(any::<[u8; 3]>(), 1 << bits);
        (runs, palette).prop_map(move |(runs, palette)| {
            let pixels = runs.into_iter().flat_map(|(index, n)| std::iter::repeat_n(index, n));
            Art { width, height, bits, pixels: pixels.take(width * height).collect(), palette }
        })
    })
}

fn pack(values: &[u8], bits: usize, alignment: usize) -> Vec<u8> {
    let mut bytes = vec![0; (values.len() * bits).div_ceil(8).next_multiple_of(alignment)];
    for (i, value) in values.iter().enumerate() {
        bytes[i * bits / 8] |= value << (8 - bits - i * bits % 8);
    }
    bytes
}

fn plane(row: &[u8], plane: usize) -> Vec<u8> {
    pack(&row.iter().map(|index| index >> plane & 1).collect::<Vec<_>>(), 1, 2)
}

pub fn bmp_file(header: &[u8], table: &[u8], body: &[u8]) -> Vec<u8> {
    let pixels_at = (14 + header.len() + table.len()) as u32;
    [&b"BM\0\0\0\0\0\0\0\0"[..], &pixels_at.to_le_bytes(), header, table, body].concat()
}

pub fn bmp_header(width: i32, height: i32, bits: usize, compression: i32) -> Vec<u8> {
    let fields = [40, width, height, (bits as i32) << 16 | 1, compression, 0, 0, 0, 0, 0];
    fields.iter().flat_map(|field| field.to_le_bytes()).collect()
}

pub fn iff(form: &[u8; 4], chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let mut contents = form.to_vec();
    for (name, data) in chunks {
        contents.extend([&name[..], &(data.len() as u32).to_be_bytes(), data].concat());
        contents.resize(contents.len().next_multiple_of(2), 0);
    }
    [&b"FORM"[..], &(contents.len() as u32).to_be_bytes(), &contents].concat()
}

pub fn bmhd(width: usize, height: usize, planes: usize, masking: u8, packed: bool) -> Vec<u8> {
    let size = [width as u16, height as u16, 0, 0].map(u16::to_be_bytes);
    [size.as_flattened(), &[planes as u8, masking, packed.into(), 0], &[0; 8]].concat()
}

impl Art {
    fn rows(&self) -> std::slice::Chunks<'_, u8> {
        self.pixels.chunks(self.width)
    }

    fn bmp_table(&self, entry_bytes: usize) -> Vec<u8> {
        self.palette.iter().flat_map(|&[r, g, b]| [b, g, r, 0][..entry_bytes].to_vec()).collect()
    }

    pub fn bmp(&self, top_down: bool) -> Vec<u8> {
        let mut rows: Vec<_> = self.rows().map(|row| pack(row, self.bits, 4)).collect();
        let mut height = -(self.height as i32);
        if !top_down {
            rows.reverse();
            height = -height;
        }
        let header = bmp_header(self.width as i32, height, self.bits, 0);
        bmp_file(&header, &self.bmp_table(4), &rows.concat())
    }

    pub fn os2_bmp(&self) -> Vec<u8> {
        let header =
            [12, 0, self.width, self.height, 1, self.bits].map(|f| (f as u16).to_le_bytes());
        let body: Vec<u8> = self.rows().rev().flat_map(|row| pack(row, self.bits, 4)).collect();
        bmp_file(header.as_flattened(), &self.bmp_table(3), &body)
    }

    /// Even rows are coded as runs and odd ones as literals.
    pub fn run_length_bmp(&self) -> Vec<u8> {
        let mut body = Vec::new();
        for (y, row) in self.rows().rev().enumerate() {
            if y % 2 == 1 && row.len() >= 3 {
                body.extend([vec![0, row.len() as u8], pack(row, self.bits, 2)].concat());
            } else {
                let repeat = if self.bits == 4 { 0x11 } else { 1 };
                body.extend(row.chunk_by(u8::eq).flat_map(|r| [r.len() as u8, r[0] * repeat]));
            }
            body.extend([0, 0]);
        }
        let compression = 8 / self.bits as i32;
        let header = bmp_header(self.width as i32, self.height as i32, self.bits, compression);
        bmp_file(&header, &self.bmp_table(4), &body)
    }

    pub fn true_colour_bmp(&self) -> Vec<u8> {
        let bgr = |row: &[u8]| -> Vec<u8> {
            row.iter().flat_map(|&i| self.palette[usize::from(i)].into_iter().rev()).collect()
        };
        let body: Vec<u8> = self.rows().rev().flat_map(|row| pack(&bgr(row), 8, 4)).collect();
        bmp_file(&bmp_header(self.width as i32, self.height as i32, 24, 0), &[], &body)
    }

    pub fn lbm(&self, chunky: bool, packed: bool, mask_plane: bool) -> Vec<u8> {
        let planes = |row| (0..self.bits).map(move |p| plane(row, p));
        let lines = self.rows().flat_map(|row| match chunky {
            true => vec![pack(row, 8, 2)],
            false => planes(row).chain(mask_plane.then(|| plane(row, 0))).collect(),
        });
        let byte_run = |run: &[u8]| [1u8.wrapping_sub(run.len() as u8), run[0]];
        let body: Vec<u8> = lines
            .flat_map(|line| match packed {
                true => line.chunk_by(u8::eq).flat_map(byte_run).collect(),
                false => line,
            })
            .collect();
        let header = bmhd(self.width, self.height, self.bits, mask_plane.into(), packed);
        let colours = self.palette.as_flattened();
        let chunks =
            [(b"BMHD", &header[..]), (b"ANNO", b"odd"), (b"CMAP", colours), (b"BODY", &body)];
        iff(if chunky { b"PBM " } else { b"ILBM" }, &chunks)
    }

    pub fn pcx(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let size = (self.width as u16, self.height as u16);
        let mut writer = pcx::WriterPaletted::new(&mut file, size, (72, 72)).unwrap();
        self.rows().for_each(|row| writer.write_row(row).unwrap());
        writer.write_palette(self.palette.as_flattened()).unwrap();
        file
    }

    pub fn gif(&self) -> Vec<u8> {
        let (width, height) = (self.width as u16, self.height as u16);
        let mut encoder =
            gif::Encoder::new(Vec::new(), width, height, self.palette.as_flattened()).unwrap();
        let frame = gif::Frame::from_indexed_pixels(width, height, self.pixels.clone(), None);
        encoder.write_frame(&frame).unwrap();
        encoder.into_inner().unwrap()
    }

    pub fn png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_depth(png::BitDepth::from_u8(self.bits as u8).unwrap());
        encoder.set_palette(self.palette.as_flattened());
        let data: Vec<u8> = self.rows().flat_map(|row| pack(row, self.bits, 1)).collect();
        encoder.write_header().unwrap().write_image_data(&data).unwrap();
        file
    }

    /// The picture in every indexed format that has its depth.
    pub fn files(&self) -> Vec<Vec<u8>> {
        let mut files =
            vec![self.bmp(false), self.bmp(true), self.os2_bmp(), self.gif(), self.png()];
        for packed in [false, true] {
            files.extend([false, true].map(|mask_plane| self.lbm(false, packed, mask_plane)));
            files.push(self.lbm(true, packed, false));
        }
        files.extend((self.bits >= 4).then(|| self.run_length_bmp()));
        files.extend((self.bits == 8).then(|| self.pcx()));
        files
    }
}
