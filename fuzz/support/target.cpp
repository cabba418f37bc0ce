#include "support/target.h"

#include <cstdio>
#include <cstdlib>

#include "acl/acl.h"
#include "model/mismatch.h"
#include "support/environment.h"

namespace fuzz {

void try_bytes(std::span<const uint8_t> bytes) {
  [[maybe_unused]] static const bool prepared = (clear_environment(), true);
  model::Choices choices(bytes);
  try {
    try_input(choices);
    aclGetRecentErrMsg();
  } catch (const model::Mismatch& mismatch) {
    std::fprintf(stderr, "The library and the model disagree: %s\n", mismatch.what());
    std::abort();
  }
}

}  // namespace fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  fuzz::try_bytes({data, size});
  return 0;
}
