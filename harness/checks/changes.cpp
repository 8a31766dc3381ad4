#include "harness/checks/changes.hpp"

#include <cstdlib>
#include <filesystem>

#include "sim/core/text.hpp"

namespace cairn {
namespace {

// What one seed chooses, another may choose too, so a thorough check tries several.
constexpr unsigned thorough_rounds = 6;
constexpr unsigned first_hash_seed = 4'711;
constexpr double least_leap_s = 300 * 86'400.0;

const std::string& faketime_library() {
  static const std::string path = [] {
    for (const char* folder :
         {"/usr/lib/" CAIRN_MULTIARCH, "/usr/lib64", "/usr/lib", "/usr/local/lib"}) {
      std::string file = std::string(folder) + "/faketime/libfaketime.so.1";
      if (std::error_code ignored; std::filesystem::exists(file, ignored)) return file;
    }
    return std::string();
  }();
  return path;
}

// A runtime that sleeps until a faked monotonic time never wakes. A pause shows that clock.
Variables with_clock(const char* setting) {
  const char* const own = std::getenv("LD_PRELOAD");
  return {{"LD_PRELOAD", (own != nullptr ? own + std::string(" ") : "") + faketime_library()},
          {"FAKETIME", setting},
          {"FAKETIME_DONT_FAKE_MONOTONIC", "1"}};
}

bool differs_in(std::string_view key, const Value& before, const Value& after) {
  return !before[key].is_null() && !after[key].is_null() && before[key] != after[key];
}

bool has_leapt(const Value& before, const Value& after) {
  return differs_in("now", before, after) &&
         std::abs(after["now"].real().value_or(0) - before["now"].real().value_or(0)) >
             least_leap_s;
}

bool is_in_another_zone(const Value& before, const Value& after) {
  return differs_in("utc_offset", before, after);
}

bool has_turned_turkish(const Value& before, const Value& after) {
  return before["locale"] != after["locale"] && lowercase(after["locale"].text()).starts_with("tr");
}

bool hashes_otherwise(const Value& before, const Value& after) {
  return differs_in("string_hash", before, after);
}

}  // namespace

bool has_faketime() { return !faketime_library().empty(); }

std::vector<Change> changes_for(const PlayedRun& played, const DeterminismOptions& options) {
  if (played.game.kit().has_one_process) return {};
  std::vector<Change> changes{{"same_in_another_process", "played in another process"}};
  // Each look at the clock finds it a minute on.
  if (options.may_fake_clock && played.game.kit().is_child && has_faketime())
    changes.push_back({"same_at_another_time", "played by a clock that is set ahead and runs fast",
                       with_clock("+400d i61"), has_leapt,
                       "Go and static programs ignore libfaketime, so see that the rules read no "
                       "clock; a wrapper must pass on LD_PRELOAD and FAKETIME",
                       with_clock("2031-02-03 04:05:06")});
  changes.push_back({"same_in_another_time_zone",
                     "played in another time zone",
                     {{"TZ", "Pacific/Chatham"}},
                     is_in_another_zone,
                     "install tzdata; a wrapper must pass on TZ"});
  changes.push_back({"same_in_another_locale",
                     "played in a Turkish locale",
                     {{"LC_ALL", "tr_TR.UTF-8"}, {"LANG", "tr_TR.UTF-8"}},
                     has_turned_turkish,
                     "if the game takes up a locale, install tr_TR.UTF-8 and pass on LC_ALL"});
  for (unsigned round = 0; round < (options.thorough ? thorough_rounds : options.hasty_rounds);
       ++round) {
    const std::string hash_seed = std::to_string(
        first_hash_seed + (played.start.seed % thorough_rounds + round) % thorough_rounds);
    changes.push_back({.property = "same_with_other_hash_seeds",
                       .how = "played with other hash seeds",
                       .variables = {{"PYTHONHASHSEED", hash_seed}, {"PERL_HASH_SEED", hash_seed}},
                       .was_seen = hashes_otherwise,
                       .if_unseen = "only Python and Perl take a hash seed from outside",
                       .round = round});
    changes.push_back({.property = "same_after_another_seed",
                       .how = "played in a process whose first run had another seed",
                       .round = round,
                       .plays_another_seed_first = true});
  }
  if (options.may_pause)
    changes.push_back({.property = "same_at_another_time",
                       .how = "played with a pause of a second",
                       .round = thorough_rounds,
                       .pauses = true});
  if (is_determinism_check(options.only))
    std::erase_if(changes, [&](const Change& change) { return change.property != options.only; });
  return changes;
}

Change joined(std::span<const Change> changes) {
  if (changes.size() == 1) return changes.front();
  Change all{.property = "same_in_another_process",
             .how = "played in another process with many things changed",
             .round = changes.front().round};
  for (const Change& change : changes) {
    all.variables.insert(all.variables.end(), change.variables.begin(), change.variables.end());
    all.plays_another_seed_first = all.plays_another_seed_first || change.plays_another_seed_first;
  }
  return all;
}

}  // namespace cairn
