#include "harness/checks/other_build.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

bool is_among(const Verb& verb, const std::vector<Verb>& verbs) {
  const Verb* namesake = find_by(verbs, &Verb::name, verb.name);
  return namesake != nullptr &&
         std::ranges::is_permutation(names_in(verb.args, &Argument::name),
                                     names_in(namesake->args, &Argument::name));
}

}  // namespace

OtherBuild::OtherBuild(const Kit& kit, LoadedGame ours, Terms terms)
    : ours_(std::move(ours)),
      theirs_(kit, terms.own_packs && ours_.pack() == ours_.kit().pack ? kit.pack : ours_.pack()),
      terms_(std::move(terms)),
      leniency_(leniency_between(info(), ours_.info())),
      translation_(ours_.info().verbs, info().verbs) {
  if (terms_.loot_only || has_another_pack())
    leniency_.skipped.push_back(
        terms_.loot_only
            ? Skip{"state", "only loot was asked for", "leave out --loot-only"}
            : Skip{"state", "the two have different packs", "give both one pack with --data"});
  for (const Verb& verb : ours_.info().verbs) known_verbs_.push_back(is_among(verb, info().verbs));
}

const Files& OtherBuild::pack_beside(const Files& ours) const {
  return ours == ours_.pack() ? theirs_.pack() : ours;
}

TestCase OtherBuild::version_of(TestCase test) const {
  test.pack = pack_beside(test.pack);
  for (TimedAction& timed : test.script.actions) timed = {timed.tick, translation_(timed.action)};
  return test;
}

bool OtherBuild::gives_up_on_state(const Violation& failure, std::string_view cause) {
  if (failure.property != against_property || cause != unlike_hashes) return false;
  leniency_.skipped.push_back({"state", failure.detail, "none is needed: loot is compared"});
  return true;
}

Lines OtherBuild::unlike() const {
  Lines lines;
  const auto add_verbs = [&](const GameInfo& one, const GameInfo& other, std::string_view which) {
    std::vector<std::string> names;
    for (const Verb& verb : one.verbs) {
      if (!is_among(verb, other.verbs)) names.push_back(verb.name);
    }
    if (!names.empty())
      lines.push_back(
          {"verbs", fmt::format("not played, as only {} build has them in that form: {}", which,
                                join(names, ", "))});
  };
  add_verbs(ours_.info(), info(), "this");
  add_verbs(info(), ours_.info(), "the other");
  if (info().rules != ours_.info().rules)
    lines.push_back(
        {"rules", fmt::format("both play version {}, the newest that both have", common_rules())});
  if (has_another_pack())
    lines.push_back({"pack", "the builds' own packs differ, and each plays its own"});
  return lines;
}

}  // namespace cairn
