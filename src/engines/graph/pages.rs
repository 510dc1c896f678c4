//! Zeroed memory for scattered lookups, which large pages make much faster.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use crate::error::{Error, Result};

#[cfg(not(target_arch = "wasm32"))]
type Memory = memmap2::MmapMut;
/// WebAssembly cannot map memory. The items are as wide as the widest `T`, for their alignment.
#[cfg(target_arch = "wasm32")]
type Memory = Vec<u64>;

#[derive(Debug)]
pub struct Pages<T>(Memory, PhantomData<T>);

impl<T: Pod> Pages<T> {
    pub fn zeroed(count: usize) -> Result<Self> {
        let memory = allocate(count.saturating_mul(size_of::<T>()))
            .map_err(|cause| Error::unfinished(format!("no memory for the search: {cause}")))?;
        Ok(Self(memory, PhantomData))
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn allocate(bytes: usize) -> std::io::Result<Memory> {
    let memory = Memory::map_anon(bytes)?;
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

#[cfg(target_arch = "wasm32")]
fn allocate(bytes: usize) -> Result<Memory, std::collections::TryReserveError> {
    let (mut memory, words) = (Vec::new(), bytes.div_ceil(size_of::<u64>()));
    memory.try_reserve_exact(words)?;
    memory.resize(words, 0);
    Ok(memory)
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
