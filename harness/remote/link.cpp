#include "harness/remote/link.hpp"

#include <unistd.h>

#include "harness/remote/child.hpp"
#include "recorder/pulse.hpp"
#include "sim/core/error.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

const Value& Link::greet() {
  disown_if_inherited();
  if (child_) return greeting_;
  child_ = std::make_unique<ChildProcess>(command_);
  owner_ = getpid();
  open_requests_ = 0;
  Value hello = Object{{"op", "hello"}, {"protocol", protocol_version}};
  if (!game_.empty()) hello.set("game", game_);
  greeting_ = ask(hello);
  return greeting_;
}

void Link::send(const Value& request) {
  child_->send(to_json(request));
  ++open_requests_;
}

Value Link::receive() {
  const std::string line = child_->receive();
  --open_requests_;
  Problems problems;
  Value reply = parse_json(line, "", problems).value_or(Value());
  if (reply.get<Object>() == nullptr || !problems.errors().empty()) {
    throw SimFailure(
        fmt::format("the child answered nonsense: {} is no JSON object; its own messages belong on "
                    "standard error",
                    quote(line)));
  }
  if (!reply["error"].is_null()) fail("the game says: {}", to_text(reply["error"]));
  return reply;
}

Value Link::ask(const Value& request) {
  for (; open_requests_ > 0; --open_requests_) child_->receive();
  send(request);
  return receive();
}

// After a fork, the child is still the parent's.
void Link::disown_if_inherited() {
  if (owner_ != getpid()) static_cast<void>(child_.release());
}

}  // namespace cairn
