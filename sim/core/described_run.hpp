// A run that gets hash, save and load from the field lists of its state.
#pragma once

#include "sim/core/game.hpp"
#include "sim/core/hash.hpp"

namespace cairn {

template <Described State>
class DescribedRun : public Run {
 public:
  // Fills in the part of a game's declaration that follows from its state.
  static GameInfo declare(GameInfo info) {
    info.state_schema = schema_of<State>();
    info.hash_scheme = hash_scheme;
    return info;
  }

  const State& state() const { return state_; }

  std::optional<std::uint64_t> hash() const override { return hash_of(state_); }
  Value save() const override { return to_value(state_); }
  void load(const Value& state) override { state_ = from_value<State>(state, "snapshot"); }

 protected:
  State state_{};
};

}  // namespace cairn
