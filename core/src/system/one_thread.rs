//! Stands in for `pool` where there are no threads: all work is done in order by the caller.

use crate::report::Result;

pub fn threads() -> usize {
    1
}

pub(crate) fn spawn(work: impl FnOnce()) {
    work();
}

pub(crate) fn on_own_pool<T>(work: impl Fn() -> T) -> T {
    work()
}

pub(crate) fn for_each_run<T>(
    items: &mut [T],
    length: usize,
    work: impl Fn(usize, &mut [T]) -> Result<()>,
) -> Result<()> {
    for (run, items) in items.chunks_mut(length).enumerate() {
        work(run * length, items)?;
    }
    Ok(())
}

/// Rayon's names for the ordinary iterators.
pub(crate) mod parallel {
    use std::slice::{Chunks, ChunksMut, Iter, IterMut};

    pub trait Slice<T>: AsRef<[T]> {
        fn par_iter(&self) -> Iter<'_, T> {
            self.as_ref().iter()
        }

        fn par_chunks(&self, length: usize) -> Chunks<'_, T> {
            self.as_ref().chunks(length)
        }

        fn par_iter_mut(&mut self) -> IterMut<'_, T>
        where
            Self: AsMut<[T]>,
        {
            self.as_mut().iter_mut()
        }

        fn par_chunks_mut(&mut self, length: usize) -> ChunksMut<'_, T>
        where
            Self: AsMut<[T]>,
        {
            self.as_mut().chunks_mut(length)
        }
    }

    impl<T> Slice<T> for [T] {}

    pub trait Items: IntoIterator + Sized {
        fn into_par_iter(self) -> Self::IntoIter {
            self.into_iter()
        }

        fn with_min_len(self, _: usize) -> Self {
            self
        }

        fn map_init<S, T>(
            self,
            start: impl Fn() -> S,
            each: impl Fn(&mut S, Self::Item) -> T,
        ) -> impl Iterator<Item = T> {
            let mut state = start();
            self.into_iter().map(move |item| each(&mut state, item))
        }

        fn flat_map_iter<I: IntoIterator>(self, each: impl FnMut(Self::Item) -> I) -> impl Iterator<Item = I::Item> {
            self.into_iter().flat_map(each)
        }
    }

    impl<I: IntoIterator> Items for I {}
}
