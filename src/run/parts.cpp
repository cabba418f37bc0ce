#include "run/parts.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <string_view>

#include "core/subview.h"
#include "cpu/backend.h"
#include "dispatch/arguments.h"

namespace openaclnn::runner {
namespace {

bool is_foreach_operator(const Operator& op) {
  constexpr std::string_view kPrefix = "aclnnForeach";
  return std::strncmp(op.name, kPrefix.data(), kPrefix.size()) == 0;
}

bool is_copy_of_lists(const Operator& op) {
  return std::string_view(op.name) == "aclnnForeachCopy";
}

size_t members_of(const Call& call) {
  const std::span parameters = call.op().parameters;
  return call
      .views(static_cast<size_t>(std::ranges::find_if(parameters, &Declaration::is_list) -
                                 parameters.begin()))
      .size();
}

// The pages of these two compare only element counts, which would scramble rows.
Status require_paired_shapes(const Call& call) {
  const size_t last = call.op().parameters.size() - 1;
  const Views x = call.views(0);
  const Views out = call.views(last);
  for (size_t i = 0; i < std::min(x.size(), out.size()) && !call.is_omitted(last); ++i) {
    if (same_shape(x[i].axes(), out[i].axes())) continue;
    return invalid("out[{}] has shape {}, but needs that of x[{}], {}", i, Shape{out[i].axes()}, i,
                   Shape{x[i].axes()});
  }
  return kOk;
}

Status require_divisible(const Call& call, size_t members) {
  for (size_t i = 0; const Declaration& parameter : call.op().parameters) {
    const Views views = call.views(i);
    const size_t count = call.given(i++).count;
    if ((parameter.is_list() || parameter.kind == Kind::scalar_list) && count != members) {
      return invalid("{} has {} members, but needs as many as the first list, {}", parameter.name,
                     count, members);
    }
    if (parameter.kind != Kind::tensor || call.op().maths == nullptr) continue;
    const View& numbers = views[0];
    if (numbers.size == 0)
      return bad_type("{} has dtype {}, but must hold numbers", parameter.name, numbers.dtype);
    const Extents needed{parameter.per_member ? static_cast<int64_t>(members) : 1};
    if (parameter.per_member ? Extents(numbers) == needed : numbers.count == 1) continue;
    return invalid("{} has shape {}, but needs {}", parameter.name, Shape{numbers.axes()}, needed);
  }
  return kOk;
}

// Within a list, or between those of ForeachCopy.
bool mixes_types(const Call& call) {
  for (size_t i = 0; i < call.op().parameters.size(); ++i) {
    const Views views = call.views(i);
    if (std::ranges::adjacent_find(views, std::not_equal_to(), &View::dtype) != views.end())
      return true;
  }
  return is_copy_of_lists(call.op()) && !call.views(0).empty() && !call.views(1).empty() &&
         call.views(0)[0].dtype != call.views(1)[0].dtype;
}

bool have_same_types(const Call& call, size_t a, size_t b) {
  for (size_t i = 0; i < call.op().parameters.size(); ++i) {
    if (call.op().parameters[i].is_list() && call.views(i)[a].dtype != call.views(i)[b].dtype)
      return false;
  }
  return true;
}

bool casts_floats(DType from, DType to) { return from != to && is_float(from) && is_float(to); }

template <class T>
std::span<T> share_of(const Part& part, std::span<T> members) {
  return part.count == Part::kWhole ? members : members.subspan(part.first, part.count);
}

}  // namespace

Status divide(const Call& call, Parts& parts) {
  const Operator& op = call.op();
  const bool is_foreach = is_foreach_operator(op);
  if (is_foreach && op.page != nullptr) TRY(require_paired_shapes(call));
  if (!is_foreach || !mixes_types(call)) {
    parts.push_back({.op = &op});
    return kOk;
  }
  const size_t members = members_of(call);
  TRY(require_divisible(call, members));
  const bool may_cast = is_copy_of_lists(op);
  for (size_t first = 0, end = 1; first < members; first = end++) {
    const Operator* own = &op;
    if (may_cast && casts_floats(call.views(0)[first].dtype, call.views(1)[first].dtype)) {
      TRY(find_operator("InplaceCopy", own));
    } else {
      while (end < members && have_same_types(call, first, end)) ++end;
    }
    parts.push_back({first, end - first, own});
  }
  return kOk;
}

Status make_arguments(const Call& call, const Part& part, Arguments& arguments) {
  if (part.op != &call.op()) {
    TRY(arguments.add_tensors(share_of(part, call.views(1))));
    return arguments.add_tensors(share_of(part, call.views(0)));
  }
  for (size_t i = 0; const Declaration& parameter : call.op().parameters) {
    const Views views = call.views(i);
    const openaclnnArgument& given = call.given(i++);
    const bool is_absent =
        parameter.optional && views.empty() && given.arrays == nullptr && given.numbers == nullptr;
    if (parameter.kind == Kind::string || is_absent) {
      arguments.add_pointer(given.text);
    } else if (!parameter.holds_tensors()) {
      const std::span numbers(given.numbers, given.count);
      TRY(arguments.add_numbers(parameter.per_member ? share_of(part, numbers) : numbers));
    } else if (parameter.per_member && part.count != Part::kWhole) {
      const Subview own = Subview(views[0]).narrow(0, static_cast<int64_t>(part.first),
                                                   static_cast<int64_t>(part.count));
      TRY(arguments.add_tensors({static_cast<const View*>(&own), 1}));
    } else {
      TRY(arguments.add_tensors(parameter.is_list() ? share_of(part, views) : views));
    }
  }
  return kOk;
}

Status read_on_cpu(const Call& call, const Part& part, std::unique_ptr<Executor>& executor) {
  Arguments arguments(cpu::backend(), *part.op, call.arena());
  TRY(make_arguments(call, part, arguments));
  return read_arguments(cpu::backend(), *part.op, arguments.data(), executor);
}

Status of_part(const Part& part, Status status) {
  if (!status.ok() && part.first > 0)
    cause().format(" (where member 0 is member {} of the lists)", part.first);
  return status;
}

}  // namespace openaclnn::runner
