"""`Lanes`: eight float64 values that compiled code treats as one number.

A formula written with `Lanes` handles eight samples at once in the CPU's vector registers.
The compiler cannot be relied on to find that by itself in loops as short as a batch of ten.
This file teaches Numba the type; the functions below exist only inside compiled code.
"""

import itertools
import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, models, register_model

from engine.arrays import Floats

WIDTH = 8
# AVX-512 holds 32 of them in registers; other CPUs hold 8. It changes speed and never a result.
HAS_REGISTERS_TO_SPARE = bool(binding.get_host_cpu_features().get("avx512f"))
Lanes: TypeAlias = Any  # it exists only for Numba, which checks its use when it compiles

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_BITS = ir.VectorType(ir.IntType(64), WIDTH)
_FRACTION_BITS, _EXPONENT_BIAS = 52, 1023


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def aligned_zeros(*shape: int) -> Floats:
    """Zeros that start on a cache line, so that no load of eight straddles two."""
    count = math.prod(shape)
    memory = np.zeros(count + WIDTH)
    skip = -(memory.ctypes.data // memory.itemsize) % WIDTH
    return memory[skip : skip + count].reshape(shape)


def _declare(function: Any, result: Any, accepts: Callable[[Any], bool] = bool) -> None:
    def generic(_: Any, arguments: Any, __: Any) -> Any:
        return signature(result, *map(types.unliteral, arguments)) if accepts(arguments) else None

    template = type("Template", (AbstractTemplate,), {"key": function, "generic": generic})
    infer_global(function, types.Function(template))


def _shuffle(builder: Any, a: Any, b: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), WIDTH)(order))


def _as_vector(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float64)
    first = builder.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
    return _shuffle(builder, first, first, [0] * WIDTH)


def _lanewise(function: Any, arity: int, emit: Callable[..., Any]) -> None:
    """Define `function` for any mix of lanes and plain numbers with at least one of lanes."""

    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        pairs = zip(call.args, values, strict=True)
        return emit(builder, *(_as_vector(context, builder, *pair) for pair in pairs))

    _declare(function, _LANES, lambda arguments: _LANES in arguments)
    for kinds in itertools.product((_LanesType, types.Number), repeat=arity):
        if _LanesType in kinds:
            lower_builtin(function, *kinds)(lower)


def _operation(arity: int, emit: Callable[..., Any]) -> Callable[..., Lanes]:
    function = _new_function()
    _lanewise(function, arity, emit)
    return function


def _primitive(result: Any, lower: Callable[..., Any]) -> Callable[..., Any]:
    function = _new_function()
    _declare(function, result)
    lower_builtin(function, types.VarArg(types.Any))(lower)
    return function


def _new_function() -> Callable[..., Any]:
    def only_compiled(*_: Any) -> Any:
        raise TypeError("Lanes exist only inside compiled code.")

    return only_compiled


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *vectors: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(vectors))
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f64")
        return builder.call(function, vectors)

    return emit


def _comparison(symbol: str) -> Callable[..., Any]:
    """True is 1.0 and false is 0.0; any comparison with NaN is false."""
    return lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(symbol, a, b), _VECTOR)


def _where(builder: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    return builder.select(builder.fcmp_ordered("!=", condition, _VECTOR(0.0)), if_true, if_false)


def _power_of_two(builder: Any, whole: Any) -> Any:
    # Adding 2^52 leaves a whole number in the lowest bits, from where it shifts into the exponent.
    biased = builder.fadd(whole, _VECTOR(2.0**_FRACTION_BITS + _EXPONENT_BIAS))
    bits = builder.shl(builder.bitcast(biased, _BITS), _BITS(_FRACTION_BITS))
    return builder.bitcast(bits, _VECTOR)


def _floor_log2(builder: Any, positive: Any) -> Any:
    biased = builder.lshr(builder.bitcast(positive, _BITS), _BITS(_FRACTION_BITS))
    return builder.sitofp(builder.sub(biased, _BITS(_EXPONENT_BIAS)), _VECTOR)


def _total(_: Any, builder: Any, __: Any, values: Any) -> Any:
    (vector,) = values
    for distance in (4, 2, 1):
        partners = [index ^ distance for index in range(WIDTH)]
        vector = builder.fadd(vector, _shuffle(builder, vector, vector, partners))
    return builder.extract_element(vector, ir.IntType(32)(0))


def _first_lanes(context: Any, builder: Any, call: Any, values: Any) -> Any:
    count = _as_vector(context, builder, call.args[0], values[0])
    return _comparison("<")(builder, _VECTOR(list(map(float, range(WIDTH)))), count)


def _address(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """Where `array[index]` starts. Indices are neither checked nor wrapped around."""
    array = context.make_array(kinds[0])(context, builder, values[0])
    pairs = zip(values[1:], kinds[1:], strict=True)
    index = [context.cast(builder, value, kind, types.intp) for value, kind in pairs]
    index += [context.get_constant(types.intp, 0)] * (kinds[0].ndim - len(index))
    return cgutils.get_item_pointer(context, builder, kinds[0], array, index, wraparound=False)


def _load(context: Any, builder: Any, call: Any, values: Any) -> Any:
    address = _address(context, builder, call.args, values)
    return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=8)


def _store(context: Any, builder: Any, call: Any, values: Any) -> Any:
    address = _address(context, builder, call.args[:-1], values[:-1])
    builder.store(values[-1], builder.bitcast(address, _VECTOR.as_pointer()), align=8)
    return context.get_dummy_value()


def _item(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, call.args, values))


def _eight_rows(context: Any, builder: Any, call: Any, values: Any) -> Any:
    (rows, first), kinds = values, (call.args[0], types.intp)
    last = builder.sub(context.make_array(kinds[0])(context, builder, rows).nitems, first.type(1))
    eight = []
    for index in range(WIDTH):
        wanted = builder.add(first, first.type(index))
        position = builder.select(builder.icmp_signed("<", wanted, last), wanted, last)
        eight.append(builder.load(_address(context, builder, kinds, (rows, position))))
    return context.make_tuple(builder, call.return_type, eight)


def _gather(context: Any, builder: Any, call: Any, values: Any) -> Any:
    (table, rows, column), kinds = values, (call.args[0], types.intp, types.intp)
    vector = _VECTOR(ir.Undefined)
    for index, row in enumerate(cgutils.unpack_tuple(builder, rows)):
        number = builder.load(_address(context, builder, kinds, (table, row, column)))
        vector = builder.insert_element(vector, number, ir.IntType(32)(index))
    return vector


def _transpose(context: Any, builder: Any, call: Any, values: Any) -> Any:
    (array, start, stride), loading = values, signature(_LANES, call.args[0], types.intp)
    places = (builder.add(start, builder.mul(stride, stride.type(k))) for k in range(WIDTH))
    rows = [_load(context, builder, loading, (array, place)) for place in places]
    for _ in range(3):  # dealing out the even and the odd places, three times over
        rows = [
            _shuffle(builder, a, b, list(range(first, 2 * WIDTH, 2)))
            for first in (0, 1)
            for a, b in zip(rows[::2], rows[1::2], strict=True)
        ]
    return context.make_tuple(builder, call.return_type, rows)


def _spread(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return _as_vector(context, builder, call.args[0], values[0])


for _operators, _emit in (
    ((operator.add, operator.iadd), ir.IRBuilder.fadd),
    ((operator.sub, operator.isub), ir.IRBuilder.fsub),
    ((operator.mul, operator.imul), ir.IRBuilder.fmul),
    ((operator.truediv,), ir.IRBuilder.fdiv),
    ((operator.lt,), _comparison("<")),
    ((operator.gt,), _comparison(">")),
    ((operator.ge,), _comparison(">=")),
    ((operator.eq,), _comparison("==")),
):
    for _operator in _operators:
        _lanewise(_operator, 2, _emit)
_lanewise(operator.neg, 1, ir.IRBuilder.fneg)
_lanewise(abs, 1, _llvm("fabs"))

sqrt = _operation(1, _llvm("sqrt"))
with_sign = _operation(2, _llvm("copysign"))  # (size, sign)
multiply_add = _operation(3, _llvm("fmuladd"))  # (a, b, c) -> a * b + c
where = _operation(3, _where)  # (condition, if true, if false)
power_of_two = _operation(1, _power_of_two)  # of a whole number from -1022 to 1023
floor_log2 = _operation(1, _floor_log2)

spread: Callable[[float], Lanes] = _primitive(_LANES, _spread)  # one number in every lane
total: Callable[[Lanes], float] = _primitive(types.float64, _total)  # the sum of the lanes
first_lanes: Callable[[int], Lanes] = _primitive(_LANES, _first_lanes)  # true in that many
load: Callable[..., Lanes] = _primitive(_LANES, _load)  # (array, *index): eight from there on
store: Callable[..., None] = _primitive(types.none, _store)  # (array, *index, lanes)
item: Callable[..., float] = _primitive(types.float64, _item)  # (array, *index): one number
# (rows, first): rows[first : first + 8], where the last row fills any gap
eight_rows: Callable[..., Any] = _primitive(types.UniTuple(types.intp, WIDTH), _eight_rows)
gather: Callable[..., Lanes] = _primitive(_LANES, _gather)  # (table, eight rows, column)
# (array, start, stride): the columns of the eight rows of eight that lie there
transpose: Callable[..., Any] = _primitive(types.UniTuple(_LANES, WIDTH), _transpose)
