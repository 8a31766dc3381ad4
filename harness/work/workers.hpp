// Runs jobs in forked processes, so that a sim that crashes or hangs is a result like any other.
// The supervising process never runs a sim itself, and so every worker starts clean.
#pragma once

#include <functional>

#include "sim/core/game.hpp"

namespace cairn {

struct Crew {
  int jobs = 1;
  double timeout_s = 5;  // For one call into the sim.
};

struct Death {
  bool hung = false;
  Tick tick = 0;
  std::string cause;
  std::string errors;  // The end of its standard error.

  std::string_view property() const { return hung ? "hang" : "crash"; }
};

struct JobEnd {
  List messages;
  std::optional<std::string> error;  // The job threw Error.
  std::optional<Death> death;

  void throw_error() const;
};

// Sends a message from a worker. It arrives even if the worker dies straight after.
using Tell = std::function<void(const Value&)>;

// Ends are collected in the order of their jobs, until `collect` gives false.
void run_jobs(std::size_t count, const Crew& crew,
              const std::function<void(std::size_t, const Tell&)>& work,
              const std::function<bool(std::size_t, JobEnd)>& collect);
JobEnd run_job(const Crew& crew, const std::function<void(const Tell&)>& work);

// "the sim crashed at tick 12: signal 6 (Aborted)", and the end of its standard error.
std::string to_text(const Death& death);

}  // namespace cairn
