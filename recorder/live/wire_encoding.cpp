#include <capnp/message.h>
#include <capnp/serialize.h>

#include <boost/endian/conversion.hpp>

#include "recorder/capnp_text.hpp"
#include "recorder/live/wire.capnp.h"
#include "recorder/live/wire.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/refusal.hpp"

namespace cairn::wire {
namespace {

void write(wire_schema::Value::Builder out, const Value& value);

unsigned size_of(const auto& list) { return static_cast<unsigned>(list.size()); }

void write(capnp::List<wire_schema::Member>::Builder out, const Object& members) {
  for (unsigned i = 0; i < members.size(); ++i) {
    out[i].setKey(as_text(members[i].key));
    write(out[i].initValue(), members[i].value);
  }
}

void write(wire_schema::Value::Builder out, const Value& value) {
  if (const auto* integer = value.get<std::int64_t>()) return out.setInteger(*integer);
  if (const auto* text = value.get<std::string>()) return out.setText(as_text(*text));
  if (const auto* members = value.get<Object>())
    return write(out.initObject(size_of(*members)), *members);
  if (const auto* flag = value.get<bool>()) return out.setFlag(*flag);
  if (const auto real = value.real()) return out.setReal(*real);
  if (value.is_null()) return;
  auto list = out.initList(size_of(value.list()));
  for (unsigned i = 0; i < list.size(); ++i) write(list[i], value.list()[i]);
}

std::string framed(capnp::MessageBuilder& builder) {
  const kj::Array<capnp::word> words = capnp::messageToFlatArray(builder);
  const kj::ArrayPtr<const char> body = words.asChars();
  std::array<unsigned char, length_bytes> length{};
  boost::endian::store_little_u32(length.data(), size_of(body));
  return std::string(length.begin(), length.end()).append(body.begin(), body.size());
}

}  // namespace

std::string encode(const ClientMessage& message) {
  capnp::MallocMessageBuilder builder;
  auto root = builder.initRoot<wire_schema::ClientMessage>();
  if (const auto* hello = std::get_if<Hello>(&message)) {
    auto out = root.initHello();
    out.setProtocol(hello->protocol);
    out.setToken(as_text(hello->token));
  } else {
    const Act& act = std::get<Act>(message);
    auto out = root.initAct();
    out.setVerb(as_text(act.verb));
    write(out.initArgs(size_of(act.args)), act.args);
  }
  return framed(builder);
}

std::string encode(const ServerMessage& message) {
  capnp::MallocMessageBuilder builder;
  auto root = builder.initRoot<wire_schema::ServerMessage>();
  if (const auto* update = std::get_if<Update>(&message)) {
    auto out = root.initUpdate();
    out.setTick(static_cast<std::uint64_t>(update->tick));
    write(out.initChanged(size_of(update->changed)), update->changed);
  } else if (const auto* welcome = std::get_if<Welcome>(&message)) {
    auto out = root.initWelcome();
    out.setPlayer(welcome->player);
    out.setRun(as_text(welcome->run));
    write(out.initDeclaration(), declaration_of(welcome->info));
  } else {
    root.setRefusal(as_text(std::get<Refusal>(message).reason));
  }
  return framed(builder);
}

}  // namespace cairn::wire
