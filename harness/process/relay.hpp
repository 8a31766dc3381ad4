// A game that cairn did not start connects once, but workers come and go. So a process of its own
// holds the line, and passes on the requests of each worker and the replies to them.
#pragma once

#include "harness/process/sockets.hpp"
#include "harness/process/workers.hpp"

namespace cairn {

class Relay {
 public:
  // It tells the address, and then waits for the game. Throws Error if none connects in time.
  Relay(const Address& address, const WorkerOptions& workers,
        const std::function<void(const Address&)>& tell);
  Relay(const Relay&) = delete;
  ~Relay();

  // For a worker. It is closed if the game drops its line, or is gone.
  kj::AutoCloseFd connect() const { return connect_locally(workers_door_); }

 private:
  kj::AutoCloseFd workers_door_ = listen_locally();
  pid_t process_ = 0;
  std::optional<SignalCleanup> cleanup_;
};

// What else a game writes is its own chatter.
bool looks_like_a_reply(std::string_view line);
// Whether a reply to hello has the token in $CAIRN_TOKEN, if that is set.
bool knows_the_token(const Value& greeting);

}  // namespace cairn
