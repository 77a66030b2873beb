//! Retrace's gallery of VGA demos.
