//! Bytes and words of main memory, by physical address.

pub(super) fn byte(ram: &[u8], address: u32) -> u8 {
    ram[address as usize]
}

pub(super) fn word(ram: &[u8], address: u32) -> u16 {
    u16::from_le_bytes([byte(ram, address), byte(ram, address + 1)])
}

pub(super) fn set_bytes(ram: &mut [u8], address: u32, bytes: &[u8]) {
    ram[address as usize..][..bytes.len()].copy_from_slice(bytes);
}

pub(super) fn set_word(ram: &mut [u8], address: u32, value: u16) {
    set_bytes(ram, address, &value.to_le_bytes());
}

pub(super) fn set_bits(ram: &mut [u8], address: u32, bits: u8, on: bool) {
    ram[address as usize] = byte(ram, address) & !bits | if on { bits } else { 0 };
}
