#include "harness/replay/lockstep.hpp"

#include <fmt/core.h>

#include "harness/replay/explain.hpp"
#include "harness/replay/playback.hpp"

namespace cairn {
namespace {

struct Parting {
  Tick tick = 0;
  std::optional<LootChange> loot;
};

std::optional<Parting> find_parting(const std::string& path, const Subject& here,
                                    const Subject& there, Report& report) {
  LogReader log_here(path);
  LogReader log_there(path);
  Playback ours(log_here, here);
  Playback theirs(log_there, there);
  ours.allow_working_ahead();
  theirs.allow_working_ahead();
  const bool same_schema = here.info().state_schema == there.info().state_schema &&
                           here.info().hash_scheme == there.info().hash_scheme;
  while (ours.next() != nullptr && theirs.next() != nullptr) {
    const Tick tick = ours.step().tick;
    auto loot = find_loot_change(theirs.driver().events().list(), ours.driver().events().list(),
                                 there.info());
    const auto our_hash = ours.driver().hash();
    const auto their_hash = theirs.driver().hash();
    const bool comparable = same_schema && our_hash && their_hash;
    if (!comparable) report.skipped.try_emplace("state", "the two builds do not hash it alike");
    if (loot || (comparable && our_hash != their_hash)) return Parting{tick, std::move(loot)};
  }
  return std::nullopt;
}

}  // namespace

void compare_in_lockstep(Report& report, const std::string& path, const Subject& subject,
                         Games& other_build) {
  const Subject other(other_build.kit(report.game), subject.pack());
  const std::optional<Parting> parting = find_parting(path, subject, other, report);
  if (!parting) {
    report.summary += "; the other build agrees with this one";
    return;
  }
  report.lines.clear();
  report.loot_changed = parting->loot.has_value();
  report.conclude(Verdict::diverged, parting->tick, subject.info(),
                  fmt::format("the other build has other {}", parting->loot ? "loot" : "state"));
  explain_tick(report, path, subject);
  if (parting->loot) return report.add(*parting->loot, "other", "this");
  const auto state_in = [&](const Subject& build) {
    LogReader again(path);
    return Playback(again, build).state_after(parting->tick);
  };
  const Value theirs = state_in(other);
  const Value ours = state_in(subject);
  report.add("state", "other != this");
  report.add("differs", state_differences(theirs, ours, subject.info()));
}

}  // namespace cairn
