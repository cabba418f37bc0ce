// How often sequences have reached each case that tells a right checker of races from a wrong one.
#pragma once

namespace fuzz {

struct Tally {
  // Must be reported.
  int races = 0;
  int races_behind_early_waits = 0;
  int races_with_the_host = 0;
  int races_with_resets = 0;
  int waits_without_records = 0;
  int waits_in_cycles = 0;

  // Must not be, although the work conflicts with unfinished work on another stream but for this.
  int ordered_by_events = 0;
  int apart_by_strides = 0;
};

}  // namespace fuzz
