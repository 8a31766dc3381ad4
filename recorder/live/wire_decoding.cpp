#include <capnp/serialize.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <cmath>

#include "recorder/capnp_text.hpp"
#include "recorder/live/wire.capnp.h"
#include "recorder/live/wire.hpp"
#include "sim/core/error.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/limits.hpp"

namespace cairn::wire {
namespace {

Value read(wire_schema::Value::Reader in);

Object read(capnp::List<wire_schema::Member>::Reader in) {
  Object members;
  for (const auto member : in)
    members.push_back({text_of(member.getKey()), read(member.getValue())});
  return members;
}

Value read(wire_schema::Value::Reader in) {
  switch (in.which()) {
    case wire_schema::Value::NONE:
      return {};
    case wire_schema::Value::FLAG:
      return in.getFlag();
    case wire_schema::Value::INTEGER:
      return in.getInteger();
    case wire_schema::Value::REAL:
      if (!std::isfinite(in.getReal())) fail("a number that is not finite");
      return in.getReal();
    case wire_schema::Value::TEXT:
      return text_of(in.getText());
    case wire_schema::Value::OBJECT:
      return read(in.getObject());
    case wire_schema::Value::LIST:
      List list;
      for (const auto element : in.getList()) list.push_back(read(element));
      return list;
  }
  fail("a value of an unknown type");
}

ClientMessage read(wire_schema::ClientMessage::Reader in) {
  if (in.isHello()) return Hello{in.getHello().getProtocol(), text_of(in.getHello().getToken())};
  if (in.isAct()) return Act{text_of(in.getAct().getVerb()), read(in.getAct().getArgs())};
  fail("a message of an unknown kind");
}

ServerMessage read(wire_schema::ServerMessage::Reader in) {
  if (in.isUpdate())
    return Update{static_cast<Tick>(in.getUpdate().getTick()), read(in.getUpdate().getChanged())};
  if (in.isRefusal()) return Refusal{text_of(in.getRefusal())};
  if (!in.isWelcome()) fail("a message of an unknown kind");
  const Value declaration = read(in.getWelcome().getDeclaration());
  GameInfo info = read_game_info(Node(declaration, "declaration"));
  check_game_info(info, "declaration");
  return Welcome{in.getWelcome().getPlayer(), text_of(in.getWelcome().getRun()), std::move(info)};
}

template <class Root>
auto decode(std::string_view bytes) {
  auto aligned = kj::heapArray<capnp::word>(bytes.size() / sizeof(capnp::word));
  if (aligned.size() == 0 || bytes.size() % sizeof(capnp::word) != 0)
    fail("not a Cap'n Proto message");
  std::memcpy(aligned.asBytes().begin(), bytes.data(), bytes.size());
  try {
    // Each word is read about once, so a message cannot make much more of itself than it is.
    const capnp::ReaderOptions options{2 * aligned.size(),
                                       2 * static_cast<int>(limits::json_depth)};
    capnp::FlatArrayMessageReader reader(aligned, options);
    return read(reader.getRoot<Root>());
  } catch (const kj::Exception&) {
    fail("not a sound Cap'n Proto message");
  }
}

}  // namespace

std::size_t read_length(std::string_view first_bytes, std::size_t most) {
  std::array<unsigned char, length_bytes> bytes{};
  std::copy_n(first_bytes.begin(), length_bytes, bytes.begin());
  const std::size_t length = boost::endian::load_little_u32(bytes.data());
  if (length > most) fail("a message of {} bytes; the limit is {}", length, most);
  return length;
}

ClientMessage decode_client_message(std::string_view bytes) {
  return decode<wire_schema::ClientMessage>(bytes);
}
ServerMessage decode_server_message(std::string_view bytes) {
  return decode<wire_schema::ServerMessage>(bytes);
}

}  // namespace cairn::wire
