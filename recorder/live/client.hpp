// A client of a live run. It has no pack and no seed: it knows only what it was sent.
#pragma once

#include <functional>

#include "recorder/live/address.hpp"
#include "recorder/live/wire.hpp"

namespace cairn {

class Client {
 public:
  // Connects and joins. Throws Error.
  Client(const Address& address, const std::string& token);
  ~Client();

  const wire::Welcome& welcome() const { return welcome_; }
  const Value& picture() const { return picture_; }
  std::optional<Tick> last_tick() const { return last_tick_; }

  // Takes in what has come, waiting at most this long for it, and calls `on_update` after each
  // tick. False once the server has hung up. Throws Error for a refusal, or nonsense.
  bool receive(int wait_ms);
  void send(const Action& action);

  std::function<void(const wire::Update&)> on_update;

 private:
  struct Socket;

  void write(const wire::ClientMessage& message);
  void take(wire::ServerMessage message);

  std::string server_;
  std::unique_ptr<Socket> socket_;
  std::string received_;
  wire::Welcome welcome_;
  Value picture_ = Object{};
  std::optional<Tick> last_tick_;
};

}  // namespace cairn
