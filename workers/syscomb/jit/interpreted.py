"""Lets a kernel's source run as plain Python, by making its arrays behave as they do in numba.

Items are read as full-width numbers, a number is cut down to the width that stores it, and fields are attributes.
Arithmetic on two float32 is rounded to float32, so that results agree to the bit.
"""

import operator
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any

import numpy as np

_get, _set = np.ndarray.__getitem__, np.ndarray.__setitem__


def wrap_int64(value: Any) -> int:
    return (int(value) + 2**63) % 2**64 - 2**63


def _single_precision(operation: Callable[[float, float], float], reflected: bool = False) -> Any:
    def apply(self: float, other: Any) -> Any:
        is_single = isinstance(other, _Float32 | np.float32)
        first, second = float(self), float(other) if is_single else other
        result = operation(second, first) if reflected else operation(first, second)
        return _Float32(np.float32(result)) if is_single else result

    return apply


class _Float32(float):
    """numpy's own would also round its product with a Python float, which numba widens."""

    __array_priority__ = 1  # so that an np.float32 on the left gives way
    __add__ = __radd__ = _single_precision(operator.add)
    __mul__ = __rmul__ = _single_precision(operator.mul)
    __sub__, __rsub__ = _single_precision(operator.sub), _single_precision(operator.sub, True)
    __truediv__, __rtruediv__ = _single_precision(operator.truediv), _single_precision(operator.truediv, True)

    def __neg__(self) -> "_Float32":
        return _Float32(-float(self))


def _store(array: Any, index: Any, value: Any) -> None:
    try:
        _set(array, index, value)
    except OverflowError:
        _set(array, index, np.int64(wrap_int64(value)).astype(array.dtype))


class _Numbers(np.ndarray[Any, Any]):
    __setitem__ = _store

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int and self.ndim == 1:
            return self.item(index)
        item = _get(self, index)
        return self.item(index) if isinstance(item, np.generic) else item

    def __iter__(self) -> Iterator[Any]:
        return map(self.item if self.ndim == 1 else self.__getitem__, range(len(self)))


class _Singles(_Numbers):
    def item(self, *index: Any) -> Any:
        return _Float32(super().item(*index))


def _numbers(array: Any) -> Any:
    return array.view(_Singles if array.dtype == np.float32 else _Numbers)


class _Columns(dict[str, Any]):
    """A table's fields, each made when it is first used."""

    def __init__(self, table: Any) -> None:
        self.table = table

    def __missing__(self, field: str) -> Any:
        column = self[field] = _numbers(self.table[field])
        return column


class _Record:
    __slots__ = "_columns", "_index"

    def __init__(self, columns: _Columns, index: int) -> None:
        self._columns, self._index = columns, index

    def __repr__(self) -> str:
        return repr({field: getattr(self, field) for field in self._columns.table.dtype.names})


def _field(name: str, is_array: bool) -> property:
    def number(record: _Record) -> Any:
        return record._columns[name].item(record._index)

    def array(record: _Record) -> Any:
        return record._columns[name][record._index]

    return property(array if is_array else number, lambda row, value: _store(row._columns[name], row._index, value))


@cache
def _record_class(dtype: Any) -> type[_Record]:
    fields = {name: _field(name, bool(dtype[name].shape)) for name in dtype.names}
    return type("Record", (_Record,), {"__slots__": (), **fields})


class _Table(np.ndarray[Any, Any]):
    @cached_property
    def _access(self) -> tuple[type[_Record], _Columns]:
        return _record_class(self.dtype), _Columns(self.view(np.ndarray))

    def __getitem__(self, index: Any) -> Any:
        if type(index) is not int and not isinstance(item := _get(self, index), np.void):
            return item if item.dtype.names else _numbers(item)
        if self.ndim > 1:
            return self[index[:-1]][index[-1]] if isinstance(index, tuple) else _get(self, index)
        record, columns = self._access
        return record(columns, index)

    def __setitem__(self, index: Any, value: Any) -> None:
        _set(self, index, value._columns.table[value._index] if isinstance(value, _Record) else value)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))


def _for_kernel(array: Any) -> Any:
    return array.view(_Table) if array.dtype.names else _numbers(array)


def _converted(value: Any, convert_array: Callable[[Any], Any]) -> Any:
    if isinstance(value, np.ndarray):
        return convert_array(value)
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(_converted(each, convert_array) for each in value)
    if isinstance(value, _Float32):
        return float(value)
    return value.item() if isinstance(value, np.number | np.bool_) else value


def interpret(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    with np.errstate(all="ignore"):  # compiled code warns of nothing
        return _converted(function(*_converted(arguments, _for_kernel)), np.asarray)
