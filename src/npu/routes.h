// The valid calls that the vendor gets wrong or leaves unspecified.
#pragma once

#include <string>

#include "core/plan.h"

namespace openaclnn::npu {

// Why a call cannot go to the device, in words for a message. Empty if it can.
using Obstacle = std::string;

template <class... Args>
Obstacle obstacle(std::string_view pattern, const Args&... args) {
  Text text;
  text.format(pattern, args...);
  return Obstacle(text.view());
}

// This holds whatever the addresses.
Obstacle layout_obstacle(const Plan& plan);

// This can change with every rebinding.
Obstacle overlap_obstacle(const Plan& plan);

}  // namespace openaclnn::npu
