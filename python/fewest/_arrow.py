"""Columns of Arrow, Polars and pandas, taken through Arrow's C data interface.

`np.asarray` would lose their nulls and the shapes of tensors, and make a Python object for each row.
"""

import ctypes
import json
from collections.abc import Iterator
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_int32, c_int64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._columns import Column, Lists, Numbers, Texts, joined

_NUMBERS = dict(zip("cCsSiIlLefg", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"], strict=True))
_OFFSETS = {"u": np.int32, "z": np.int32, "+l": np.int32, "U": np.int64, "Z": np.int64, "+L": np.int64}
# A view of a string holds up to so many bytes itself, after its length.
_INLINE = 12


class _Schema(ctypes.Structure):
    pass


class _Array(ctypes.Structure):
    pass


class _Stream(ctypes.Structure):
    pass


_Schema._fields_ = [
    ("format", c_char_p),
    ("name", c_char_p),
    ("metadata", c_void_p),
    ("flags", c_int64),
    ("n_children", c_int64),
    ("children", POINTER(POINTER(_Schema))),
    ("dictionary", POINTER(_Schema)),
    ("release", CFUNCTYPE(None, c_void_p)),
    ("private_data", c_void_p),
]
_Array._fields_ = [
    ("length", c_int64),
    ("null_count", c_int64),
    ("offset", c_int64),
    ("n_buffers", c_int64),
    ("n_children", c_int64),
    ("buffers", POINTER(c_void_p)),
    ("children", POINTER(POINTER(_Array))),
    ("dictionary", POINTER(_Array)),
    ("release", CFUNCTYPE(None, c_void_p)),
    ("private_data", c_void_p),
]
_Stream._fields_ = [
    ("get_schema", CFUNCTYPE(c_int, c_void_p, c_void_p)),
    ("get_next", CFUNCTYPE(c_int, c_void_p, c_void_p)),
    ("get_last_error", CFUNCTYPE(c_char_p, c_void_p)),
    ("release", c_void_p),
    ("private_data", c_void_p),
]
_address = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


class _OtherTypeError(Exception):
    """The column holds neither numbers nor text nor lists of those."""


class _Owned:
    """A schema or an array that a stream has handed over. It is released when nothing views it any more."""

    def __init__(self, struct: _Schema | _Array) -> None:
        self.struct = struct
        self.address = ctypes.addressof(struct)

    def __del__(self) -> None:
        if self.struct.release:
            self.struct.release(self.address)


class _Memory:
    """Shows NumPy a buffer, and keeps its owner alive."""

    def __init__(self, owner: object, address: int, count: int, dtype: DTypeLike) -> None:
        self.owner = owner
        self.__array_interface__ = dict(version=3, data=(address, True), shape=(count,), typestr=np.dtype(dtype).str)


class _Chunk:
    """One array of the C interface, with whatever keeps its buffers alive."""

    def __init__(self, schema: Any, array: Any, owner: object) -> None:
        self.schema = schema
        self.array = array
        self.owner = owner
        self.rows = slice(array.offset, array.offset + array.length)

    def buffer(self, index: int, dtype: DTypeLike, count: int) -> NDArray[Any]:
        address = self.array.buffers[index]
        return np.asarray(_Memory(self.owner, address, count, dtype)) if address and count else np.zeros(count, dtype)

    def bits(self, index: int) -> NDArray[np.bool_]:
        packed = self.buffer(index, np.uint8, (self.rows.stop + 7) // 8)
        return np.unpackbits(packed, bitorder="little")[self.rows].view(bool)

    def column(self) -> Column:
        form = self.schema.format.decode()
        if form == "n":
            return Numbers(np.ones(self.array.length, bool), np.zeros(self.array.length, np.uint8))
        has_nulls = self.array.null_count != 0 and self.array.n_buffers > 0 and self.array.buffers[0]
        nulls = ~self.bits(0) if has_nulls else None
        if form == "b":
            return Numbers(nulls, self.bits(1))
        if form in _NUMBERS:
            values = self.buffer(1, _NUMBERS[form], self.rows.stop)[self.rows]
            if not self.schema.dictionary:
                return Numbers(nulls, values)
            return _Chunk(self.schema.dictionary[0], self.array.dictionary[0], self.owner).column().take(values, nulls)
        if form in ("vu", "vz"):
            return self.views(nulls)
        if form.startswith("+w:"):
            offsets = np.arange(self.rows.start, self.rows.stop + 1) * int(form[3:])
        elif form in _OFFSETS:
            offsets = self.buffer(1, _OFFSETS[form], self.rows.stop + 1)[self.rows.start :]
        else:
            raise _OtherTypeError
        if not form.startswith("+"):
            return Texts(nulls, offsets[:-1], offsets[1:], self.buffer(2, np.uint8, int(offsets[-1])))
        items = _Chunk(self.schema.children[0][0], self.array.children[0][0], self.owner).column()
        return Lists(nulls, offsets[:-1], offsets[1:], items, self.tensor())

    def views(self, nulls: NDArray[np.bool_] | None) -> Texts:
        """Strings as Polars holds them: each in its view, or in one of several buffers."""
        views = self.buffer(1, np.int32, 4 * self.rows.stop).reshape(-1, 4)[self.rows]
        sizes = self.buffer(self.array.n_buffers - 1, np.int64, self.array.n_buffers - 3)
        buffers = [self.buffer(2 + index, np.uint8, int(size)) for index, size in enumerate(sizes)]
        lengths = views[:, 0] if nulls is None else np.where(nulls, 0, views[:, 0])
        starts = np.arange(4, views.nbytes + 4, 16)
        is_long = lengths > _INLINE
        starts[is_long] = np.cumsum([views.nbytes, *sizes])[views[is_long, 2]] + views[is_long, 3]
        inline = views.reshape(-1).view(np.uint8)
        return Texts(nulls, starts, starts + lengths, np.concatenate([inline, *buffers]) if buffers else inline)

    def tensor(self) -> tuple[list[int], list[int]] | None:
        """The shape of each row and the order of its axes, if the rows are tensors."""
        texts = list(_metadata(self.schema.metadata))
        metadata = dict(zip(texts[::2], texts[1::2], strict=True))
        if metadata.get(b"ARROW:extension:name") != b"arrow.fixed_shape_tensor":
            return None
        facts = json.loads(metadata[b"ARROW:extension:metadata"])
        return facts["shape"], facts.get("permutation") or list(range(len(facts["shape"])))


def _metadata(address: int | None) -> Iterator[bytes]:
    """Each key, and then its value."""
    if not address:
        return
    count = c_int32.from_address(address).value
    address += 4
    for _ in range(2 * count):
        length = c_int32.from_address(address).value
        yield ctypes.string_at(address + 4, length)
        address += 4 + length


def _streamed(capsule: object) -> Iterator[Column]:
    address = _address(capsule, b"arrow_array_stream")
    stream = _Stream.from_address(address)

    def fetched(call: Any, struct: _Schema | _Array) -> _Owned:
        owned = _Owned(struct)
        if call(address, owned.address) != 0:
            raise OSError(f"the column cannot be read: {stream.get_last_error(address)!r}")
        return owned

    schema = fetched(stream.get_schema, _Schema())
    if schema.struct.format == b"+s":
        raise _OtherTypeError
    while (array := fetched(stream.get_next, _Array())).struct.release:
        yield _Chunk(schema.struct, array.struct, array).column()


def column_of(value: Any) -> Column | None:
    """The column that `value` is, unless it is none or is better taken as a NumPy array."""
    if isinstance(value, Column):
        return value
    if isinstance(getattr(value, "dtype", None), np.dtype) or hasattr(value, "columns"):
        return None
    try:
        if hasattr(value, "__arrow_c_array__"):
            schema, array = capsules = value.__arrow_c_array__()
            structs = (
                _Schema.from_address(_address(schema, b"arrow_schema")),
                _Array.from_address(_address(array, b"arrow_array")),
            )
            return _Chunk(*structs, capsules).column()
        if hasattr(value, "__arrow_c_stream__"):
            return joined(list(_streamed(value.__arrow_c_stream__())))
    except (_OtherTypeError, ImportError):
        # pandas exports its columns only where PyArrow is installed.
        pass
    return None
