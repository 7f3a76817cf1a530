"""Spares numba the work that would otherwise be half of a first run.

Left to itself, it builds a callee once for each literal or width of integer that it is given, and optimises it and
turns it into machine code at every level of the calls above it. This overrides private methods, which is why
pyproject.toml bounds numba's version.
"""

from collections.abc import Callable
from typing import Any

from llvmlite.binding import Linkage
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, Flags
from numba.core.registry import CPUDispatcher


class _EntryLibrary(JITCodeLibrary):
    """Optimises fully just once, when all callees have been linked in."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                manager, builder = self._codegen._function_pass_manager(opt=1)
                manager.run(function, builder)


class _CalleeLibrary(_EntryLibrary):
    """Keeps its code for its callers, and leaves the engine nothing to build."""

    def _optimize_final_module(self) -> None:
        self._for_callers = self._final_module.clone()
        for kept, here in zip(self._for_callers.functions, self._final_module.functions, strict=True):
            if not here.is_declaration:
                kept.linkage = Linkage.linkonce_odr if here.linkage == Linkage.external else here.linkage
                here.linkage = Linkage.available_externally

    def _get_module_for_linking(self) -> Any:
        self._ensure_finalized()
        return self._for_callers


class _QuickFlags(Flags):
    """numba compares these for every operator that it types. The few that were set are enough to tell them apart."""

    def values(self) -> dict[str, Any]:
        return self._values


class KernelCompiler(Compiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        state = self.state
        library = _CalleeLibrary if state.flags.no_cpython_wrapper else _EntryLibrary
        state.library, state.flags = library(state.targetctx.codegen(), function.__qualname__), _QuickFlags(state.flags)
        state.library.enable_object_caching()
        return super().compile_extra(function)


def _widened(argument: types.Type) -> types.Type:
    argument = types.unliteral(argument)
    return types.int64 if isinstance(argument, types.Integer) else argument


class _CalleeDispatcher(CPUDispatcher):
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return super().get_call_template(tuple(map(_widened, arguments)), keywords)


def compiled_callee(function: Callable[..., Any]) -> Any:
    """For kernels to call. Python must not: it has no way in."""
    options = {"nopython": True, "error_model": "numpy", "_nrt": False}
    options |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return _CalleeDispatcher(function, {}, options, pipeline_class=KernelCompiler)
