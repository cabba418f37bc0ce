#include "model/signature.h"

#include <stdexcept>
#include <string>

namespace model {

const Operator& operator_named(std::string_view name) {
  for (const Operator& op : operators()) {
    if (op.name == name) return op;
  }
  throw std::logic_error("the spec has no " + std::string(name));
}

std::vector<const Operator*> operators_in(std::string_view group) {
  std::vector<const Operator*> found;
  for (const Operator& op : operators()) {
    if (op.group == group) found.push_back(&op);
  }
  return found;
}

uint32_t key_of(const Operator& op) {
  uint32_t hash = 2166136261;  // FNV-1a.
  for (const char letter : op.name) hash = (hash ^ static_cast<uint8_t>(letter)) * 16777619;
  return hash;
}

}  // namespace model
