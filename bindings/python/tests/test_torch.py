import itertools
import sys
import warnings

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch._subclasses import FakeTensorMode
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils.flop_counter import FlopCounterMode

import openaclnn
import views
from openaclnn import _host, _torch, ops
from views import layouts, refused

# PyTorch does not promote the wide unsigned types.
PROMOTING = [getattr(torch, np.dtype(dtype).name) for dtype in views.PUT_TYPES]
forward = (1, 2)


@pytest.fixture(autouse=True, scope="module", params=["compiled", "python"])
def reader(request):
    """Runs each test again as for a PyTorch that lacks what the compiled module needs."""
    kind = _host.host_kind(openaclnn.zero_(torch.ones(1)), "x")
    assert kind.is_compiled
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "python":
            patch.setattr(torch._C, "__file__", "libc.so.6")
            patch.setattr(kind, "is_compiled", _torch._introduce(torch, kind._needs_python))
            patch.setattr(torch._C, "__file__", torch._C.__spec__.origin)
            assert not kind.is_compiled
        yield


def tensor(layout, dtype):
    """Returns a buffer and a view of it."""
    flat = torch.from_numpy(views.buffer(np.int64)).to(dtype)
    pattern = layout.cut(views.buffer(np.uint8))
    return flat, flat.as_strided(pattern.shape, pattern.strides, layout.start)


def assert_same(actual, expected):
    assert type(actual) is torch.Tensor
    torch.testing.assert_close(actual, expected, rtol=0, atol=0)


@given(st.data(), st.sampled_from([d for d in PROMOTING if not d.is_complex]), views.shapes)
def test_foreach_copy(data, dtype, shape):
    _, x = tensor(data.draw(layouts(shape, forward)), dtype)
    layout = data.draw(layouts(shape, forward))
    (ours, out), (theirs, expected) = tensor(layout, dtype), tensor(layout, dtype)
    openaclnn.foreach_copy([x], [out])
    torch._foreach_copy_([expected], [x])
    assert_same(ours, theirs)


# PyTorch rounds the scalar to bfloat16 first, so it is one that every type holds.
@given(
    st.lists(layouts(steps=forward), min_size=1, max_size=3),
    st.sampled_from([torch.float16, torch.bfloat16, torch.float32, torch.int32]),
    st.integers(-256, 256),
)
def test_foreach_sub_scalar(layouts, dtype, scalar):
    xs = [tensor(layout, dtype)[1] for layout in layouts]
    results = openaclnn.foreach_sub_scalar(xs, scalar)
    for result, expected in zip(results, torch._foreach_sub(xs, scalar), strict=True):
        assert_same(result, expected)


@given(st.data(), layouts((3, 4), forward), st.sampled_from(PROMOTING), st.booleans())
def test_put_and_zero(data, layout, dtype, accumulate):
    index = torch.tensor(data.draw(st.lists(st.integers(0, 11), unique=True)), dtype=torch.int64)
    _, source = tensor(data.draw(layouts(tuple(index.shape), forward)), dtype)
    (ours, x), (theirs, expected) = tensor(layout, dtype), tensor(layout, dtype)
    openaclnn.zero_(openaclnn.put_(x, index, source, accumulate)[1])
    expected.put_(index, source, accumulate)[1].zero_()
    assert_same(ours, theirs)


def test_stack_promotes_as_pytorch_does():
    for dtypes in itertools.product(PROMOTING, repeat=2):
        xs = [torch.tensor([0, 1, 100]).to(dtype) for dtype in dtypes]
        assert_same(openaclnn.stack(xs, -1), torch.stack(xs, -1))


@pytest.mark.parametrize("target", PROMOTING)
def test_out_receives_each_input_as_in_pytorch(target):
    for dtypes in itertools.combinations(PROMOTING, 2):
        if torch.can_cast(torch.promote_types(*dtypes), target):
            xs = [torch.tensor([-1, 2049, 100_001]).to(dtype) for dtype in dtypes]
            ours, theirs = torch.empty((2, 2, 3), dtype=target)
            assert_same(openaclnn.stack(xs, out=ours), torch.stack(xs, out=theirs))


def test_only_a_list_of_tensors_alone_follows_pytorch():
    whole, half = torch.tensor([100_000]), np.array([0.5], np.float16)
    assert openaclnn.stack([whole, half]).tolist() == [[100_000], [0.5]]
    with refused(TypeError, "no common dtype"):
        openaclnn.stack([whole, whole.to(torch.uint32)])


def test_a_numpy_scalar_is_rounded_as_in_pytorch():
    x, scalar = torch.ones(1, dtype=torch.float16), np.float32(0.1)
    assert_same(openaclnn.foreach_sub_scalar([x], scalar)[0], x - scalar)


@pytest.mark.parametrize("name", ["float8_e4m3fn", "float8_e5m2", "float4_e2m1fn_x2"])
def test_zero_takes_the_small_floats(name):
    raw = torch.full((5,), 0x77, dtype=torch.uint8)
    openaclnn.zero_(raw.view(getattr(torch, name))[1::2])
    assert raw.tolist() == [0x77, 0, 0x77, 0, 0x77]


def test_each_result_is_of_the_kind_of_its_input():
    x = np.ones(2, np.float32)
    inputs = [torch.ones(2), x, openaclnn.DeviceTensor(x)]
    with torch.device("meta"):
        results = openaclnn.foreach_sub_scalar(inputs, torch.tensor(3.0, device="cpu"))
    assert list(map(type, results)) == list(map(type, inputs))
    assert [np.asarray(result).tolist() for result in results] == [[-2, -2]] * 3


def test_bfloat16_goes_to_the_device_and_back():
    x = torch.arange(6, dtype=torch.bfloat16).reshape(2, 3).T
    assert_same(openaclnn.DeviceTensor(x).copy_to(torch.empty_like(x)), x)
    assert openaclnn.DeviceTensor.zeros(1, x.dtype).dtype == "bfloat16"


def test_results_are_tensors_and_numbers_take_their_dtype():
    x = torch.tensor([0.0, 1.5, -3], dtype=torch.bfloat16)
    assert_same(ops.mul(x, [2, 4, 0.5]), x * torch.tensor([2, 4, 0.5], dtype=x.dtype))
    assert_same(ops.nonzero(x), torch.nonzero(x))
    assert_same(ops.cast(x, torch.int16), x.to(torch.int16))
    assert openaclnn.put_(x, [0, 2], 7).tolist() == [7, 1.5, 7]


@pytest.mark.skipif(views.HAS_DEVICE, reason="the host cannot reach a device's memory")
@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.bool, torch.cdouble, torch.float8_e5m2])
def test_a_device_tensor_is_shared_through_dlpack(dtype):
    tensor = openaclnn.DeviceTensor(torch.ones(2, 3).to(dtype))
    shared = torch.from_dlpack(tensor[1, ::2])
    openaclnn.zero_(tensor[:, 2])
    del tensor
    assert (shared.dtype, shared.tolist()) == (dtype, [1, 0])


def shrunk_storage(size):
    x = torch.ones(4)[2:]
    x.untyped_storage().resize_(size)
    return x


def nested():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that the feature is a prototype
        return torch.nested.nested_tensor([torch.ones(1), torch.ones(1)])


def compressed():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that the feature is in beta
        return torch.ones(1, 2).to_sparse_csr()


def fake():
    with FakeTensorMode():
        return torch.ones(2)


@pytest.mark.parametrize(
    ("make", "builtin", "match"),
    [
        (lambda: torch.ones(2, dtype=torch.cfloat).conj().imag, ValueError, "resolve_neg"),
        (lambda: torch.ones(2, dtype=torch.cfloat).conj(), ValueError, "resolve_conj"),
        (lambda: torch.ones(2, requires_grad=True), ValueError, "gradient"),
        (lambda: torch.nn.Parameter(torch.ones(2)), ValueError, "gradient"),
        (lambda: torch.ones(2, device="meta"), ValueError, "device meta"),
        (lambda: torch.ones(2).to_sparse(), TypeError, "not a strided"),
        (lambda: torch.ones(2, dtype=torch.float8_e4m3fnuz), TypeError, "dtype"),
        (lambda: torch._efficientzerotensor(2), ValueError, "storage|memory"),
        (lambda: shrunk_storage(0), ValueError, "storage"),
        (lambda: shrunk_storage(15), ValueError, "storage"),
        (compressed, TypeError, "not a strided"),
        (lambda: torch.ones(2).to_mkldnn(), TypeError, "not a strided"),
        (nested, TypeError, "not a strided"),
        (fake, TypeError, "FakeTensor"),
    ],
)
def test_tensors_whose_memory_is_not_their_value_are_refused(make, builtin, match):
    with refused(builtin, rf"x\[1\].*({match})"):
        openaclnn.foreach_copy([torch.ones(2), make()], [torch.ones(2), torch.ones(2)])
    with refused(builtin, rf"out\[1\].*({match})"):
        openaclnn.foreach_copy([torch.ones(2), torch.ones(2)], [torch.ones(2), make()])


WRITES = [
    openaclnn.zero_,
    lambda x: openaclnn.foreach_copy([torch.zeros(2)] * 2, [torch.ones(2), x]),
    lambda x: openaclnn.foreach_sub_scalar([x], 1, [x]),
    lambda x: openaclnn.put_(x, torch.tensor([0]), torch.zeros(1)),
    lambda x: openaclnn.stack([torch.zeros(2)], out=x[None]),
    lambda x: openaclnn.DeviceTensor.zeros(2).copy_to(x),
    lambda x: ops.inplace_muls(x, 0),
    lambda x: ops.sub(x, x, 1, out=x),
    lambda x: openaclnn.foreach_zero_([np.ones(1), x]),
]
READS = [
    lambda x: openaclnn.stack([x, x]),
    lambda x: openaclnn.stack([x, torch.ones(2, dtype=torch.int64)], out=np.empty((2, 2))),
    lambda x: openaclnn.foreach_sub_scalar([x], 1),
    openaclnn.DeviceTensor,
    lambda x: ops.mul(x, 2.0),
]


def trace(function, x):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about constants, and that tracing is deprecated
        return torch.jit.trace(function, x, check_trace=False)


def count_flops(function, x):
    with FlopCounterMode(display=False):
        function(x)


@pytest.mark.parametrize("call", [*WRITES, *READS])
@pytest.mark.parametrize(
    ("watch", "name"),
    [
        (trace, "torch.jit.trace"),
        (lambda f, x: make_fx(f)(x), "a dispatch mode"),
        (lambda f, x: make_fx(f, pre_dispatch=True)(x), "a dispatch mode"),
        (count_flops, "a dispatch mode"),
        (lambda f, x: torch.vmap(f)(x[None]), "a torch.func transform"),
        (lambda f, x: torch.func.functionalize(f)(x), "a torch.func transform"),
        (lambda f, x: torch.func.grad(lambda _: f(x))(torch.ones(())), "a torch.func transform"),
    ],
)
def test_what_pytorch_watches_and_cannot_see_is_refused(watch, name, call):
    x = torch.ones(2)
    with refused(ValueError, f"is used under {name}"):
        watch(lambda x: call(x), x)
    assert x.all()


def test_a_custom_operator_can_be_traced(request):
    @torch.library.custom_op(f"test::pair_{id(request)}", mutates_args=())
    def pair(x: torch.Tensor) -> torch.Tensor:
        return openaclnn.stack([x, x])

    pair.register_fake(lambda x: x.new_empty(2, *x.shape))
    x = torch.ones(1)
    for traced in (trace(lambda x: pair(x), x), make_fx(lambda x: pair(x))(x)):
        assert traced(3 * x).tolist() == [[3], [3]]
    assert torch.vmap(pair)(x[None]).tolist() == [[[1], [1]]]


@pytest.mark.filterwarnings("ignore:.*torch.jit.script")  # which PyTorch's make_dual calls
@pytest.mark.parametrize("call", [*WRITES, *READS])
def test_a_tensor_with_a_tangent_is_refused(call):
    with forward_ad.dual_level(), torch.no_grad():
        x = forward_ad.make_dual(torch.ones(2), torch.ones(2))
        with refused(ValueError, "forward-mode tangent"):
            call(x)
        assert x.all()
        call(x.detach())


@pytest.mark.parametrize("write", WRITES)
def test_an_inference_tensor_is_written_only_in_inference_mode(write):
    with torch.inference_mode():
        x = torch.ones(2)
    with refused(ValueError, "inference tensor"):
        write(x)
    assert openaclnn.stack([x]).all()
    with torch.inference_mode():
        write(x)
    assert not x.all()


def test_partners_of_unequal_shapes_are_refused():
    out = [torch.ones(2), torch.ones(2, 4)]
    with refused(ValueError, r"out\[1\] has shape \[2, 4\], but needs that of x\[1\], \[2, 3\]"):
        openaclnn.foreach_copy([torch.zeros(2), torch.zeros(2, 3)], out)
    assert all(y.all() for y in out)


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_parameters_can_be_updated_without_gradients(mode):
    layer = torch.nn.Linear(2, 2)
    expected = [parameter.detach() - 1 for parameter in layer.parameters()]
    with mode():
        openaclnn.foreach_sub_scalar(layer.parameters(), 1, layer.parameters())
        assert not openaclnn.zero_(torch.ones(2)).any()
    assert all(map(torch.equal, layer.parameters(), expected))


@pytest.mark.parametrize("write", WRITES)
def test_autograd_notices_that_a_saved_tensor_changed(write):
    saved = torch.ones(2)
    loss = (torch.ones(2, requires_grad=True) * saved).sum()
    openaclnn.stack([saved])
    loss.backward(retain_graph=True)
    write(saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def interrupt(step, function, argument):
    """Raises KeyboardInterrupt, as a signal can, at the `step`th return after the write."""
    steps = itertools.count()

    def profile(frame, event, value):
        ours = frame.f_globals["__name__"].startswith("openaclnn")
        if ours and event.endswith("return") and not argument.all() and next(steps) == step:
            raise KeyboardInterrupt

    sys.setprofile(profile)
    try:
        function(argument)
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
    return False


@pytest.mark.parametrize("write", WRITES)
def test_no_interrupt_comes_between_a_write_and_its_version(write):
    for step in range(8):
        x = torch.ones(2)
        assert interrupt(step, write, x) or step
        assert x._version > 0


def test_a_refused_call_leaves_the_version():
    x = torch.ones(2)
    with refused(IndexError, "index"):
        openaclnn.put_(x, torch.tensor([2]), torch.ones(1))
    assert x._version == 0


def test_a_lazy_clone_does_not_write_through_to_its_original():
    original = torch.ones(2)
    assert not openaclnn.zero_(original._lazy_clone()).any()
    assert original.all()
