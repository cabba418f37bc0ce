// The accesses of the work that has yet to run, and what races with them.
//
// Work runs only when the host waits for it. So what has run is exactly what the host knows to be
// finished, which comes before all that it does next and can be forgotten.
#pragma once

#include "core/status.h"
#include "strict/access_index.h"

namespace openaclnn::strict {

// For an access of a task that comes after `clock`, and after those before it on its stream.
Status require_no_race(int32_t code, const Access& access, const Clock& clock);
// For what the host does at once.
Status require_no_race(const Access& access);
// For memory that is being released.
Status require_unused(const char* name, ByteRange range);

bool is_yet_to_be_written(const Footprint& footprint);

// It has passed require_no_race.
void remember(Access& access);
// Its task is behind a wait for a record that has not been made, so it races with nothing yet.
void remember_blocked(Access& access);
inline void forget(Access& access) { AccessIndex::erase(access); }

}  // namespace openaclnn::strict
