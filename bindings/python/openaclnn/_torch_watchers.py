"""Refuses work that PyTorch is watching. It cannot see these operators, and would miss them."""

import functools
from collections.abc import Callable
from typing import Any

from ._errors import AclValueError


class Watchers:
    def __init__(self, torch: Any) -> None:
        self._torch = torch
        self._forward_ad = torch.autograd.forward_ad
        core = torch._C
        # Each of these is asked at every call, so they are looked up once.
        self._is_tracing = core._is_tracing
        self._is_transforming = core._are_functorch_transforms_active
        self._count_modes = core._len_torch_dispatch_stack
        # torch.export keeps its modes off the stack, under a key that early releases lack.
        key = getattr(core.DispatchKey, "PreDispatch", None)
        is_included = functools.partial(core._dispatch_tls_is_dispatch_key_included, key)
        self._is_exporting: Callable[[], bool] = bool if key is None else is_included

    def active(self) -> str | None:
        """Names what is recording or transforming all of this thread's operations."""
        if self._is_tracing():
            return "torch.jit.trace"
        if self._is_transforming():
            return "a torch.func transform"
        if self._count_modes() or self._is_exporting():
            return "a dispatch mode, such as that of make_fx or torch.export"
        return None

    def tangents_exist(self) -> bool:
        level: int = self._forward_ad._current_level
        return level >= 0

    def require_none(self, name: str) -> None:
        if watcher := self.active():
            raise AclValueError(
                f"{name} is used under {watcher}, which cannot see these operators; "
                "wrap the call in torch.library.custom_op"
            )

    def require_untracked(self, tensor: Any, name: str, written: bool) -> None:
        torch = self._torch
        if tensor.requires_grad and torch.is_grad_enabled():
            raise AclValueError(
                f"{name} requires a gradient, which these operators do not record; "
                "use torch.no_grad() or detach()"
            )
        if self.tangents_exist() and self._forward_ad.unpack_dual(tensor).tangent is not None:
            raise AclValueError(
                f"{name} has a forward-mode tangent, which these operators do not carry; "
                "use detach()"
            )
        if written and tensor.is_inference() and not torch.is_inference_mode_enabled():
            raise AclValueError(
                f"{name} is an inference tensor, which may be written only under "
                "torch.inference_mode(); use clone()"
            )
