// How a supervisor sees what the sim in a worker process is doing, even once that has died.
#pragma once

#include <atomic>
#include <cstdint>
#include <stdexcept>

#include "sim/core/game.hpp"

namespace cairn {

struct Pulse {
  std::atomic<Tick> tick{0};
  std::atomic<std::uint64_t> beats{0};  // Odd while the sim is at work.
};

// A worker points this at memory that it shares with its supervisor.
extern thread_local Pulse* current_pulse;

// Marks a call into the sim.
class InSim {
 public:
  explicit InSim(Tick tick) {
    if (pulse_ != nullptr) pulse_->tick.store(tick, std::memory_order_relaxed);
    beat();
  }
  InSim(const InSim&) = delete;
  ~InSim() { beat(); }

 private:
  void beat() {
    if (pulse_ == nullptr) return;
    pulse_->beats.store(pulse_->beats.load(std::memory_order_relaxed) + 1,
                        std::memory_order_relaxed);
  }

  Pulse* pulse_ = current_pulse;
};

// The sim has thrown, or it lives in another process and has died or talks nonsense. It counts as a
// crash.
class SimFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cairn
