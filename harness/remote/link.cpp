#include "harness/remote/link.hpp"

#include <unistd.h>

#include "harness/child/child.hpp"
#include "harness/process/lines.hpp"
#include "recorder/heartbeat.hpp"
#include "sim/core/error.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

std::string why_not_json(const std::string& line, const Problems& problems) {
  if (!trim(line).starts_with('{') || problems.errors().empty())
    return quote(line) + " is no JSON object; its own messages belong on standard error";
  const Problem& problem = problems.errors().front();
  const auto mentions = [&](std::string_view text) {
    return problem.cause.find(text) != std::string::npos;
  };
  const bool not_finite = mentions("invalid ") && (line.find("Infinity") != std::string::npos ||
                                                   line.find("NaN") != std::string::npos);
  return fmt::format("{}: {}{}", quote(line), to_text(problem),
                     mentions("surrogate")
                         ? "; a string holds half of a UTF-16 pair, so it is not Unicode text"
                     : not_finite ? "; JSON has no Infinity or NaN, so send them as strings"
                                  : "");
}

}  // namespace

const Value& Link::greet() {
  disown_if_inherited();
  if (child_) return greeting_;
  const Busy busy(Activity::starting);
  child_ = std::make_unique<ChildProcess>(command_);
  owner_ = getpid();
  open_requests_ = 0;
  has_run_ = false;
  Value hello = Object{{"op", "hello"}, {"protocol", protocol_version}};
  if (!game_.empty()) hello.set("game", game_);
  greeting_ = ask(hello);
  return greeting_;
}

void Link::begin_run(bool fresh) {
  disown_if_inherited();
  try {
    for (; child_ && open_requests_ > 0; --open_requests_) child_->receive();
  } catch (const SimFailure&) {
    child_.reset();  // In a tick that was sent ahead, and was no part of the last run.
  }
  if (child_ && ((fresh && has_run_) || child_->has_died())) child_.reset();
  greet();
  has_run_ = true;
}

void Link::send(const Value& request) {
  const std::string line = to_json(request);
  if (listener_) listener_(line, /*is_reply=*/false);
  child_->send(line);
  const std::string_view op = request["op"].text();
  is_starting_ = op == "hello" || op == "start";
  ++open_requests_;
}

Value& Link::receive() {
  receive_into(reply_);
  return reply_;
}

void Link::receive_into(Value& reply) {
  // In a worker, it is the supervisor that keeps the time.
  const double timeout_s = is_starting_ ? workers_.start_timeout_s : workers_.timeout_s;
  const std::string line =
      child_->receive(current_heartbeat == nullptr ? std::optional(timeout_s) : std::nullopt);
  if (listener_) listener_(line, /*is_reply=*/true);
  --open_requests_;
  const Busy busy(Activity::own_work);
  Problems problems;
  read_line(line, reply, problems);
  if (reply.get<Object>() == nullptr)
    throw SimFailure("the child answered nonsense: " + why_not_json(line, problems));
  // Go writes an empty string where there is no error.
  if (!reply["error"].is_null() && reply["error"] != Value(""))
    fail("the game says: {}", to_text(reply["error"]));
}

Value Link::ask(const Value& request) {
  Value reply;
  ask(request, reply);
  return reply;
}

void Link::ask(const Value& request, Value& reply) {
  for (; open_requests_ > 0; --open_requests_) child_->receive();
  send(request);
  receive_into(reply);
}

// After a fork, the child is still the parent's.
void Link::disown_if_inherited() {
  if (owner_ != getpid()) static_cast<void>(child_.release());
}

}  // namespace cairn
