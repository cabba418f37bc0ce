// The buffers and streams of openaclnn/run.h.
#pragma once

#include "model/choices.h"

namespace fuzz {

// Makes, destroys and copies between them in any order, with live and dead handles.
void try_buffers(model::Choices& choices);

}  // namespace fuzz
