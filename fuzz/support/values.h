// The scalars, lists of scalars and arrays that an input has made.
#pragma once

#include <vector>

#include "aclnn/acl_meta.h"
#include "support/pool.h"

namespace fuzz {

// Each action calls the library, checks the outcome and updates the model.
class Values {
 public:
  explicit Values(AllHandles& all)
      : scalars_(all), lists_(all), int_arrays_(all), float_arrays_(all), bool_arrays_(all) {}

  // Creates, measures or destroys one of them.
  void take_step(model::Choices& choices);
  void destroy_all();

 private:
  using Scalars = std::vector<aclScalar*>;

  void create_scalar(model::Choices& choices);
  void destroy_scalar(aclScalar* handle);
  void create_list(model::Choices& choices);
  void destroy_list(aclScalarList* handle);

  Pool<aclScalar*, aclDataType> scalars_;
  Pool<aclScalarList*, Scalars> lists_;
  // With their lengths.
  Pool<aclIntArray*, uint64_t> int_arrays_;
  Pool<aclFloatArray*, uint64_t> float_arrays_;
  Pool<aclBoolArray*, uint64_t> bool_arrays_;
};

}  // namespace fuzz
