//! .COM and .EXE files. As in DOS, the first two bytes tell which a file is, not its name.

use retrace_machine::FarAddress;

use super::arena;
use crate::call::Call;

/// The paragraphs of a program segment prefix.
pub const PSP_SIZE: u16 = 0x10;
const LARGEST_COM: usize = 0xFF00;
const HEADER_BYTES: usize = 28;
const PAGE: usize = 512;

/// Why a file is not a program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImageError {
    #[error("it is empty")]
    Empty,
    #[error(
        "it has no MZ header, and at {0} bytes it is too large for a .COM program, whose limit is {LARGEST_COM}"
    )]
    TooLargeForCom(usize),
    #[error("it ends at byte {length}, before the end of its {part} at byte {end}")]
    CutShort { part: &'static str, end: usize, length: usize },
    #[error("its header leaves no room for any code")]
    NoCode,
    #[error("it needs {0} KiB of conventional memory, and a PC has 640")]
    TooLargeForMemory(usize),
}

/// A program, ready to be put anywhere in memory. Its addresses count from where it is put.
#[derive(Clone, Debug)]
pub struct Image {
    pub bytes: Vec<u8>,
    /// The words that hold a segment.
    relocations: Vec<FarAddress>,
    /// CS:IP and SS:SP. None for a .COM program.
    pub start: Option<[FarAddress; 2]>,
    /// The paragraphs that it needs and that it would like, with its PSP.
    pub needs: u16,
    pub wants: u16,
    /// Whether this is only the DOS part of a program for another system.
    pub is_stub: bool,
}

impl Image {
    pub fn parse(file: &[u8]) -> Result<Image, ImageError> {
        match file {
            [] => Err(ImageError::Empty),
            [b'M', b'Z', ..] | [b'Z', b'M', ..] => Image::parse_exe(file),
            _ if file.len() > LARGEST_COM => Err(ImageError::TooLargeForCom(file.len())),
            _ => {
                let needs = PSP_SIZE + file.len().div_ceil(16) as u16 + 1;
                Ok(Image {
                    bytes: file.to_vec(),
                    relocations: Vec::new(),
                    start: None,
                    needs,
                    wants: u16::MAX,
                    is_stub: false,
                })
            }
        }
    }

    fn parse_exe(file: &[u8]) -> Result<Image, ImageError> {
        let part = |part, start: usize, bytes: usize| {
            file.get(start..start + bytes).ok_or(ImageError::CutShort {
                part,
                end: start + bytes,
                length: file.len(),
            })
        };
        let header = part("header", 0, HEADER_BYTES)?.as_chunks().0;
        let [
            _,
            in_last_page,
            pages,
            relocations,
            header_size,
            least,
            most,
            ss,
            sp,
            _,
            ip,
            cs,
            table,
            _,
        ] = std::array::from_fn(|n| u16::from_le_bytes(header[n]));

        let start = part("header", 0, 16 * usize::from(header_size))?.len();
        // DOS ignores the top bits of the count, and tiny programs keep code in them.
        let paged = PAGE * usize::from(pages & 0x7FF);
        let end = if usize::from(in_last_page) % PAGE == 0 {
            paged
        } else {
            (paged + usize::from(in_last_page) % PAGE).saturating_sub(PAGE)
        };
        // DOS loads a file that is shorter than its header says, and some linkers make such files.
        let bytes = file
            .get(start..end.min(file.len()))
            .filter(|bytes| !bytes.is_empty())
            .ok_or(ImageError::NoCode)?;
        let table = if relocations == 0 {
            &[]
        } else {
            part("relocation table", table.into(), 4 * usize::from(relocations))?
        };

        let paragraphs =
            |extra: u16| usize::from(PSP_SIZE) + (paged - start).div_ceil(16) + usize::from(extra);
        let needs = u16::try_from(paragraphs(least)).ok().filter(|&needs| needs <= arena::SIZE);
        let needs = needs.ok_or(ImageError::TooLargeForMemory(paragraphs(least).div_ceil(64)))?;
        let other_header = file
            .get(0x3C..)
            .and_then(|rest| file.get(u32::from_le_bytes(*rest.first_chunk()?) as usize..));
        Ok(Image {
            bytes: bytes.to_vec(),
            relocations: table
                .as_chunks()
                .0
                .iter()
                .map(|&entry| FarAddress::unpack(u32::from_le_bytes(entry)))
                .collect(),
            start: Some([FarAddress::new(cs, ip), FarAddress::new(ss, sp)]),
            needs,
            wants: if most == 0 {
                u16::MAX
            } else {
                u16::try_from(paragraphs(most)).unwrap_or(u16::MAX).max(needs)
            },
            is_stub: start >= 0x40
                && matches!(other_header, Some([b'N' | b'P' | b'L', b'E', ..] | [b'L', b'X', ..])),
        })
    }

    /// Copies the program to `segment`, adding `relocation` to each of the segments in it.
    pub fn place(&self, call: &mut Call, segment: u16, relocation: u16) {
        call.poke_bytes(FarAddress::new(segment, 0), &self.bytes);
        for word in &self.relocations {
            let at = FarAddress::new(word.segment.wrapping_add(segment), word.offset);
            let relocated = call.peek_word(at).wrapping_add(relocation);
            call.poke_word(at, relocated);
        }
    }
}
