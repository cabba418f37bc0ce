#include "run/names.h"

#include <array>
#include <cstring>
#include <string_view>

#include "core/lazy.h"
#include "ops/registry.h"

namespace openaclnn::runner {
namespace {

// Open addressing. A binary search would take a tenth of a tiny call, and a std::unordered_map
// could fail to allocate. A test finds every operator, so it would show that this is full.
using NameTable = std::array<const Operator*, 4096>;

const char* short_name(const Operator& op) { return op.name + std::string_view("aclnn").size(); }

// Where the name is, or would go.
size_t slot_of(const NameTable& table, const char* name) {
  size_t slot = std::hash<std::string_view>()(name) % table.size();
  while (table[slot] != nullptr && std::strcmp(short_name(*table[slot]), name) != 0)
    slot = (slot + 1) % table.size();
  return slot;
}

NameTable make_name_table() {
  NameTable table{};
  for (const Operator* op : all_operators()) table[slot_of(table, short_name(*op))] = op;
  return table;
}

}  // namespace

Status find_operator(const char* name, const Operator*& op) {
  TRY(require_pointer("name", name));
  const NameTable& table = lazy<NameTable, make_name_table>();
  op = table[slot_of(table, name)];
  constexpr size_t kShown = 100;
  return op != nullptr ? kOk
                       : unimplemented("no operator is named \"{}\"",
                                       std::string_view(name).substr(0, kShown));
}

}  // namespace openaclnn::runner
