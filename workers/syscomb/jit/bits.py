"""Bit sets and hashing inside kernels. A set of rows is one int64, with bit i for row i of the segment."""

from syscomb.jit import Array, inner_kernel, primitive
from syscomb.jit.interpreted import wrap_int64

_GOLDEN_RATIO = -0x61C8864680B583EB  # 2**64 / phi, as an int64


@primitive
def as_int(value: int) -> int:
    """An int64. int() would keep an unsigned or narrow type."""
    return wrap_int64(value)


@primitive
def unsigned(index: int) -> int:
    """Such an index needs no test for counting from the end."""
    return int(index)


@primitive
def lowest_bit(bits: int) -> int:
    return count_bits((bits & -bits) - 1)


@primitive
def count_bits(bits: int) -> int:
    return (int(bits) % 2**64).bit_count()


@inner_kernel
def without_lowest(bits: int) -> int:
    return as_int(bits & (bits - 1))


@inner_kernel
def mix(state: int, value: int) -> int:
    """Hash a value into a state. The order of the values matters."""
    product = as_int((state * 31 + value + 1) * _GOLDEN_RATIO)
    return product ^ (product >> 29 & 0x7FFFFFFFF)


@inner_kernel
def find_cell(keys: Array, key: int) -> int:
    """The cell that holds `key`, or the empty one (0) where it belongs. The table's size is a power of two."""
    last = len(keys) - 1
    cell = (key ^ key >> 32) & last
    while keys[cell] != key and keys[cell] != 0:
        cell = (cell + 1) & last
    return cell


@inner_kernel
def table_size(entries: int) -> int:
    """A power of two that keeps a hash table at most half full."""
    size = 16
    while size < 2 * entries:
        size *= 2
    return size
