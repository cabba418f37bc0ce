#include "model/memory.h"

#include <algorithm>
#include <cstring>
#include <sstream>
#include <stdexcept>

namespace model {
namespace {

Element element_at(const uint8_t* bytes, size_t size) {
  Element element{};
  std::memcpy(element.data(), bytes, size);
  return element;
}

}  // namespace

const Block* Memory::find(const Interval& bytes) const {
  for (const Block& block : blocks) {
    if (block.span().contains(bytes)) return &block;
  }
  return nullptr;
}

std::span<uint8_t> Memory::bytes(const Interval& range) {
  auto* block = const_cast<Block*>(find(range));
  if (block == nullptr) throw std::logic_error("the model has no copy of these bytes");
  return std::span(block->bytes)
      .subspan(static_cast<size_t>(range.begin - block->address),
               static_cast<size_t>(range.end - range.begin));
}

std::vector<Element> Memory::read(const Tensor& tensor) {
  if (count(tensor) == 0) return {};
  const std::span<uint8_t> span = bytes(byte_span(tensor));
  const Wide lowest = element_span(tensor).begin;
  const auto size = static_cast<size_t>(size_of(tensor.dtype));
  std::vector<Element> elements;
  elements.reserve(static_cast<size_t>(count(tensor)));
  for (const int64_t position : positions(tensor)) {
    elements.push_back(element_at(&span[static_cast<size_t>(position - lowest) * size], size));
  }
  return elements;
}

void Memory::write(const Tensor& tensor, const std::vector<Element>& elements) {
  if (elements.empty()) return;
  const std::span<uint8_t> span = bytes(byte_span(tensor));
  const Wide lowest = element_span(tensor).begin;
  const auto size = static_cast<size_t>(size_of(tensor.dtype));
  const Dims places = positions(tensor);
  for (size_t i = 0; i < elements.size(); ++i) {
    std::memcpy(&span[static_cast<size_t>(places[i] - lowest) * size], elements[i].data(), size);
  }
}

void Memory::allow_any_nan(const Tensor& tensor, int64_t position, const Element& element) {
  const aclDataType type = component(tensor.dtype);
  if (facts(type).kind != Kind::real) return;
  const auto size = static_cast<size_t>(size_of(tensor.dtype));
  const auto part_size = static_cast<size_t>(size_of(type));
  for (size_t part = 0; part < size; part += part_size) {
    if (is_nan(element_at(&element[part], part_size), type)) {
      computed_nans_.push_back({tensor.data + static_cast<size_t>(position) * size + part, type});
    }
  }
}

bool Memory::write_computed(const Tensor& tensor, const std::vector<Element>& elements) {
  write(tensor, elements);
  const size_t nans_before = computed_nans_.size();
  const Dims places = positions(tensor);
  for (size_t i = 0; i < places.size(); ++i) allow_any_nan(tensor, places[i], elements[i]);
  return computed_nans_.size() > nans_before;
}

std::string Memory::difference(const Block& block, std::span<const uint8_t> actual) const {
  if (std::memcmp(block.bytes.data(), actual.data(), block.bytes.size()) == 0) return {};
  std::vector<uint8_t> expected = block.bytes;
  for (const auto& [address, type] : computed_nans_) {
    if (!block.span().contains({address, Wide{address} + 1})) continue;
    const size_t at = address - block.address;
    const auto size = static_cast<size_t>(size_of(type));
    if (is_nan(element_at(&expected[at], size), type) &&
        is_nan(element_at(&actual[at], size), type)) {
      std::memcpy(&expected[at], &actual[at], size);
    }
  }
  if (std::memcmp(expected.data(), actual.data(), expected.size()) == 0) return {};
  const auto [want, got] = std::mismatch(expected.begin(), expected.end(), actual.begin());
  std::ostringstream text;
  text << "byte " << want - expected.begin() << " of the " << expected.size() << " at "
       << block.pointer() << std::hex << " is 0x" << int{*got} << ", not 0x" << int{*want};
  return text.str();
}

}  // namespace model
