"""Refuses work that PyTorch is watching. It cannot see these operators, and would miss them."""

from typing import Any

from ._errors import AclValueError


class Watchers:
    def __init__(self, torch: Any) -> None:
        self._torch = torch
        self._forward_ad = torch.autograd.forward_ad
        # torch.export keeps its modes off the stack, under a key that early releases lack.
        self._pre_dispatch = getattr(torch._C.DispatchKey, "PreDispatch", None)

    def active(self) -> str | None:
        """Names what is recording or transforming all of this thread's operations."""
        core = self._torch._C
        if core._is_tracing():
            return "torch.jit.trace"
        if core._are_functorch_transforms_active():
            return "a torch.func transform"
        if core._len_torch_dispatch_stack() or (
            self._pre_dispatch is not None
            and core._dispatch_tls_is_dispatch_key_included(self._pre_dispatch)
        ):
            return "a dispatch mode, such as that of make_fx or torch.export"
        return None

    def tangents_exist(self) -> bool:
        return bool(self._forward_ad._current_level >= 0)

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
