// What a run reports of one tick.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/faults.hpp"
#include "sim/core/fields.hpp"
#include "sim/core/goods.hpp"
#include "sim/core/value.hpp"

namespace cairn {

struct Event {
  std::string kind;
  Value fields;
  bool loot = true;
  CAIRN_FIELDS(kind, fields, loot)

  bool operator==(const Event&) const = default;
};

// Kinds of event, none of them loot, that mean something to cairn. The fields of the first
// are numbers that tell how far a run has got.
constexpr const char* progress_event = "progress";
constexpr const char* traced_draw_event = "traced_draw";
constexpr const char* late_rejection_event = "rejected_later";

// How much the listener wants to hear. It never changes what a run does.
enum class Detail {
  loot,   // Loot events, and which actions were rejected.
  all,    // Every event.
  draws,  // Also, after each `drop`, a `draws` event that tells how the item was rolled.
};

class Events {
 public:
  explicit Events(Detail detail = Detail::loot) : detail_(detail) {}

  void loot(std::string kind, Object fields) {
    list_.push_back({std::move(kind), std::move(fields), true});
  }

  // Any other event. `make_fields` runs only when someone listens, which keeps ticks cheap.
  template <class MakeFields>
  void note(std::string_view kind, const MakeFields& make_fields) {
    if (detail_ != Detail::loot) list_.push_back({std::string(kind), make_fields(), false});
  }

  // The action at `index` in this tick could not be done, and has changed nothing.
  void reject(std::size_t index, std::uint32_t player, std::string_view reason) {
    rejected_.insert(std::upper_bound(rejected_.begin(), rejected_.end(), index),
                     static_cast<std::uint32_t>(index));
    note("reject", [&] {
      return Object{{"player", player}, {"reason", reason}, {"index", index}};
    });
  }

  // The same for an action that an earlier tick has queued.
  void reject_later(std::uint32_t player, std::string_view verb, std::string_view reason) {
    note(late_rejection_event, [&] {
      return Object{{"player", player}, {"do", verb}, {"reason", reason}};
    });
  }

  // Makes a call to the game's store as a fault point of the action at `index`, or with the number
  // of actions as one of the tick's end. It may throw CallFailed.
  template <class Call>
  void fallible(std::size_t index, const Call& call, const char* file = __builtin_FILE(),
                int line = __builtin_LINE()) {
    if (fault_points != nullptr && !fault_points->pass(index, file, line, false)) return;
    call();
    if (fault_points != nullptr) fault_points->pass(index, file, line, true);
  }

  // In place of waiting for a lock: held actions go on until it is free.
  template <class IsFree>
  void wait_until(const IsFree& is_free) {
    while (!is_free() && fault_points != nullptr && fault_points->give_way()) continue;
  }

  // The rules mean to make or spend this. `make_entry` runs only when someone keeps books.
  template <std::invocable MakeEntry>
  void enter(const MakeEntry& make_entry) {
    if (keeps_books_) enter(make_entry());
  }
  void enter(LedgerEntry entry) {
    if (!keeps_books_) return;
    unpack(entry.made);
    unpack(entry.spent);
    enter_unpacked(std::move(entry));
  }
  void enter_unpacked(LedgerEntry entry) { ledger_.push_back(std::move(entry)); }

  void listen_for(Detail detail) { detail_ = detail; }
  void keep_books() { keeps_books_ = true; }

  void clear() {
    list_.clear();
    ledger_.clear();
    rejected_.clear();
    calls = {};
    new_code.clear();
  }

  Detail detail() const { return detail_; }
  const std::vector<Event>& list() const { return list_; }
  const std::vector<std::uint32_t>& rejected() const { return rejected_; }

  const std::vector<LedgerEntry>& ledger() const { return ledger_; }

  // These are cairn's.
  std::vector<std::uint64_t> new_code;  // Hashes of the lines that this process had not run yet.
  Calls calls;
  FaultPoints* fault_points = nullptr;

 private:
  Detail detail_;
  bool keeps_books_ = false;
  std::vector<LedgerEntry> ledger_;
  std::vector<Event> list_;
  std::vector<std::uint32_t> rejected_;
};

}  // namespace cairn
