//! The machine, through its public interface.

mod bus;
