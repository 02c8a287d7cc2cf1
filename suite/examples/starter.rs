//! A plugin on shadecheck's batch ABI. Unmodified, it is a Lambert surface. Build it with
//!   rustc -O --crate-type cdylib FILE.rs -o brdf.so
//! The frame is local, with the normal along +Z. wo points to the viewer and wi to the light.

use std::f32::consts::PI;
use std::ffi::CStr;
use std::os::raw::{c_char, c_int};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const MANIFEST: &[u8] = b"param albedo 0 1 default=0.8\nclaim isotropic\n\0";
static ALBEDO: AtomicU32 = AtomicU32::new(0); // the bits of an f32

type Vector = [f32; 3];

/// The BRDF, without the cosine.
fn brdf(wo: Vector, wi: Vector) -> Vector {
    let lit = wo[2] > 0.0 && wi[2] > 0.0;
    [if lit {
        f32::from_bits(ALBEDO.load(Relaxed)) / PI
    } else {
        0.0
    }; 3]
}

/// The sampler's density per solid angle.
fn density(wo: Vector, wi: Vector) -> f32 {
    if wo[2] > 0.0 && wi[2] > 0.0 {
        wi[2] / PI
    } else {
        0.0
    }
}

fn draw(_wo: Vector, u: Vector) -> Vector {
    let (sin, cos) = (2.0 * PI * u[1]).sin_cos();
    [u[0].sqrt() * cos, u[0].sqrt() * sin, (1.0 - u[0]).sqrt()]
}

// The rest mirrors shadecheck.h. The host owns every array, and each has `count` elements.

#[repr(C)]
pub struct Batch {
    count: usize,
    wo: [*const f32; 3],
    wi: [*const f32; 3],
    u: [*const f32; 3],
    value: [*mut f32; 3],
    pdf: *mut f32,
    direction: [*mut f32; 3],
    delta: *mut i32,
    random: unsafe extern "C" fn(*const Batch, usize, u32) -> f32,
    corner: [[*const f32; 3]; 4],
}

#[repr(C)]
pub struct Kernel(*const u8, Option<unsafe extern "C" fn(&Batch)>);

#[repr(C)]
pub struct Plugin {
    abi_version: u32,
    manifest: *const u8,
    set_param: unsafe extern "C" fn(*const c_char, f32) -> c_int,
    setup: Option<extern "C" fn()>,
    kernels: *const Kernel,
}

// Its pointers refer only to constants.
unsafe impl Sync for Plugin {}

unsafe fn get(rows: [*const f32; 3], item: usize) -> Vector {
    rows.map(|row| *row.add(item))
}

unsafe fn put(rows: [*mut f32; 3], item: usize, vector: Vector) {
    for (row, x) in rows.iter().zip(vector) {
        *row.add(item) = x;
    }
}

unsafe extern "C" fn eval(batch: &Batch) {
    for i in 0..batch.count {
        put(batch.value, i, brdf(get(batch.wo, i), get(batch.wi, i)));
    }
}

unsafe extern "C" fn pdf(batch: &Batch) {
    for i in 0..batch.count {
        *batch.pdf.add(i) = density(get(batch.wo, i), get(batch.wi, i));
    }
}

unsafe extern "C" fn direction(batch: &Batch) {
    for i in 0..batch.count {
        put(batch.direction, i, draw(get(batch.wo, i), get(batch.u, i)));
    }
}

unsafe extern "C" fn set_param(name: *const c_char, value: f32) -> c_int {
    match CStr::from_ptr(name).to_bytes() {
        b"albedo" => ALBEDO.store(value.to_bits(), Relaxed),
        _ => return 0,
    }
    1
}

const KERNELS: &[Kernel] = &[
    Kernel(b"eval\0".as_ptr(), Some(eval)),
    Kernel(b"pdf\0".as_ptr(), Some(pdf)),
    Kernel(b"direction\0".as_ptr(), Some(direction)),
    Kernel(std::ptr::null(), None),
];

#[no_mangle]
#[allow(non_upper_case_globals)]
pub static sc_plugin_entry: Plugin = Plugin {
    abi_version: 1,
    manifest: MANIFEST.as_ptr(),
    set_param,
    setup: None,
    kernels: KERNELS.as_ptr(),
};
