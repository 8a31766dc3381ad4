// What a run reports of one tick.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/value.hpp"

namespace cairn {

struct Event {
  std::string kind;
  Value fields;
  bool loot = true;

  bool operator==(const Event&) const = default;
};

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
    rejected_.push_back(static_cast<std::uint32_t>(index));
    note("reject", [&] {
      return Object{{"player", player}, {"reason", reason}, {"index", index}};
    });
  }

  void clear() {
    list_.clear();
    rejected_.clear();
  }

  Detail detail() const { return detail_; }
  const std::vector<Event>& list() const { return list_; }
  const std::vector<std::uint32_t>& rejected() const { return rejected_; }

 private:
  Detail detail_;
  std::vector<Event> list_;
  std::vector<std::uint32_t> rejected_;
};

}  // namespace cairn
