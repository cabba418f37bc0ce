#include "npu/values.h"

#include <unordered_map>
#include <vector>

#include "core/lazy.h"
#include "core/locks.h"

namespace openaclnn::npu {
namespace {

struct Note {
  Kind kind;
  std::vector<std::byte> values;
};

using Notes = std::unordered_map<const void*, Note>;

}  // namespace

void note_values(Kind kind, const void* handle, Bytes values) noexcept {
  Notes& notes = lazy<Notes>();
  const std::scoped_lock lock(locks.vendor);
  // The vendor may have freed an earlier object at this address without passing through us.
  notes.erase(handle);
  try {
    notes.emplace(handle, Note{kind, {values.begin(), values.end()}});
  } catch (const std::bad_alloc&) {
    return;  // Only a fallback misses the note, and it says so.
  }
}

void forget_values(const void* handle) noexcept {
  Notes& notes = lazy<Notes>();
  const std::scoped_lock lock(locks.vendor);
  const auto note = notes.extract(handle);
  if (!note || note.mapped().kind != Kind::scalar_list) return;
  for (const void* member : as_handles(note.mapped().values)) notes.erase(member);
}

Status read_values(Kind kind, const void* handle, Label label, Bytes& values) {
  const Notes& notes = lazy<Notes>();
  const std::scoped_lock lock(locks.vendor);
  const auto note = notes.find(handle);
  if (note == notes.end() || note->second.kind != kind) {
    return invalid(
        "{} cannot be read: it was destroyed, is of another kind, or was not made "
        "through openaclnn",
        label);
  }
  values = note->second.values;
  return kOk;
}

}  // namespace openaclnn::npu
