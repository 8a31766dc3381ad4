// A kit for a game that lives in a child process.
#pragma once

#include "harness/kit.hpp"
#include "harness/remote/link.hpp"

namespace cairn {

// Greets the child once to learn what it is. An empty `game` takes any. Throws Error.
Kit remote_kit(const Launch& launch, const std::string& game, const WorkerOptions& workers,
               const Link::Listener& listener = {});

}  // namespace cairn
