// What tells one finding from another that breaks the same property.
#pragma once

#include "harness/kit/checker.hpp"
#include "recorder/stock.hpp"

namespace cairn {

struct Deed {
  std::string verb;
  std::vector<std::string> traits{};  // Such as "count=0" or "from=to", sorted.
  CAIRN_FIELDS(verb, traits)
};

// How a run came to break a property. That of a small log has only what the bug needs.
struct Symptom {
  std::string what{};                  // Such as "goods vanish".
  std::string amount{};                // "one" or "several", of goods that are not conserved.
  std::vector<Deed> deeds{};           // The accepted actions of its last tick.
  std::vector<std::string> holders{};  // Their names without numbers, sorted.
  std::vector<std::string> verbs{};    // All that were accepted in the run, sorted.
  Tick ticks = 0;
  std::int64_t actions = 0;  // That were accepted.
  bool falls_short = false;  // Less is taken or given than the ledger says, and no more is wrong.
  CAIRN_FIELDS(what, amount, deeds, holders, verbs, ticks, actions, falls_short)
};

struct Cause {
  std::string property;
  // The symptom in words; or else the place of a crash, a difference between builds, or a table.
  std::string name{};
  std::optional<Symptom> symptom{};
  CAIRN_FIELDS(property, name, symptom)

  static Cause of(std::string property, Symptom symptom);
};

// Whether two failures of this property, with these names for their causes, are one finding.
bool have_one_cause(std::string_view property, std::string_view a, std::string_view b);
// Whether the other has all that the first needs, and so may be the same bug.
bool explains(const Cause& cause, const Cause& other);
// The same for two small logs. A longer way to another amount, or to fewer holders, is then no bug
// of its own.
bool is_the_gist_of(const Cause& cause, const Cause& other);

// The goods that a broken property of the books is about.
struct Blame {
  Symptom symptom{};  // Without its deeds and verbs.
  std::set<std::string> kinds{};
};
// With no step, it is of the opening balance.
Blame blame_for(const Violation& violation, const Step* step, const Stock& stock);

}  // namespace cairn
