#include "strict/races.h"

#include "strict/stream.h"

namespace openaclnn::strict {
namespace {

constinit AccessIndex pending_reads;
constinit AccessIndex pending_writes;
constinit AccessIndex blocked_accesses;

const Access* find_rival(const Access& access, AccessIndex::Skips comes_before) {
  const Access* rival = pending_writes.find(access.footprint, comes_before);
  return rival == nullptr && access.writes ? pending_reads.find(access.footprint, comes_before)
                                           : rival;
}

const char* verb_of(const Access& access) { return access.writes ? "write" : "read"; }

Status refuse_host(Label label, const Access* rival) {
  if (rival == nullptr) return kOk;
  return fail(ACL_ERROR_RT_PARAM_INVALID,
              "{} overlaps memory that a queued {} has yet to {} as its {}; synchronise {} first",
              label, rival->call, verb_of(*rival), rival->label, rival->stream->name());
}

}  // namespace

Status require_no_race(int32_t code, const Access& access, const Clock& clock) {
  const Access* rival = find_rival(
      access, [&](Lane lane, Tick tick) { return lane == access.lane || tick <= clock[lane]; });
  if (rival == nullptr) return kOk;
  return fail(code,
              "a race: it would {} {} on {}, while {} on {} may {} the same memory as its {}; no "
              "event or synchronisation orders the two",
              verb_of(access), access.label, access.stream->name(), rival->call,
              rival->stream->name(), verb_of(*rival), rival->label);
}

Status require_no_race(const Access& access) {
  return refuse_host(access.label, find_rival(access, [](Lane, Tick) { return false; }));
}

Status require_unused(const char* name, ByteRange range) {
  TRY(require_no_race({{range}, /*writes=*/true, {name}}));
  return refuse_host({name}, blocked_accesses.find({range}));
}

bool is_yet_to_be_written(const Footprint& footprint) {
  return pending_writes.find(footprint) != nullptr;
}

void remember(Access& access) {
  // Whatever would race with those will race with this one.
  pending_reads.erase_covered_by(access);
  if (access.writes) pending_writes.erase_covered_by(access);
  (access.writes ? pending_writes : pending_reads).insert(access);
}

void remember_blocked(Access& access) { blocked_accesses.insert(access); }

}  // namespace openaclnn::strict
