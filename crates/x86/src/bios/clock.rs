//! The time of day. Every run begins at noon on Friday 1 January 1993, so that runs repeat.

use retrace_machine::bios::{self, data_area};
use retrace_machine::chipset::PIT_HZ;
use retrace_machine::{Machine, Wait, Width};

use super::data;
use crate::call::{Call, Reply};
use crate::cpu::registers::{AX, CX, DX};

pub const YEAR: u16 = 1993;
/// The month in the high byte and the day in the low.
pub const MONTH_AND_DAY: u16 = 0x0101;
/// Counted from Sunday.
pub const WEEKDAY: u8 = 5;
pub const TICKS_AT_START: u32 = 786_522;

/// Hours, minutes, seconds and hundredths.
pub fn time(machine: &Machine) -> [u8; 4] {
    let hundredths = u64::from(bios::ticks(machine)) * 0x1_0000 * 100 / PIT_HZ;
    [hundredths / 360_000 % 24, hundredths / 6000 % 60, hundredths / 100 % 60, hundredths % 100]
        .map(|part| part as u8)
}

pub fn set_time(call: &mut Call, [hours, minutes, seconds, hundredths]: [u8; 4]) {
    let hundredths = ((u64::from(hours) * 60 + u64::from(minutes)) * 60 + u64::from(seconds)) * 100
        + u64::from(hundredths);
    set_ticks(call, (hundredths * PIT_HZ).div_ceil(0x1_0000 * 100) as u32);
}

pub fn set_ticks(call: &mut Call, ticks: u32) {
    call.cpu.write(call.machine, data_area::TICKS, Width::Dword, ticks);
}

/// Two numbers under 100 as a word of binary-coded decimal.
fn decimal(pair: [u8; 2]) -> u16 {
    u16::from_be_bytes(pair.map(|number| number / 10 * 16 + number % 10))
}

/// INT 1Ah.
pub fn serve(call: &mut Call) -> Reply {
    match call.ah() {
        0x00 => {
            let passed_midnight = call.peek_byte(data(data_area::MIDNIGHT));
            call.cpu.write(call.machine, data_area::MIDNIGHT, Width::Byte, 0);
            call.set_byte(AX, passed_midnight);
            call.set_long(CX, DX, bios::ticks(call.machine));
        }
        0x01 => set_ticks(call, call.long(CX, DX)),
        0x02 => {
            let [hours, minutes, seconds, _] = time(call.machine);
            call.set_words([(CX, decimal([hours, minutes])), (DX, decimal([seconds, 0]))]);
            call.set_carry(false);
        }
        0x04 => {
            call.set_words([
                (CX, decimal([(YEAR / 100) as u8, (YEAR % 100) as u8])),
                (DX, decimal(MONTH_AND_DAY.to_be_bytes())),
            ]);
            call.set_carry(false);
        }
        _ => {
            call.set_carry(true);
            return Reply::Unknown;
        }
    }
    Reply::Looked(Wait::Timer)
}
