#include "recorder/live/wire.hpp"
#include "tests/libfuzzer/target.hpp"

void read_input(std::string_view input) {
  if (input.empty()) return;
  if (input.front() == 'c') {
    cairn::wire::decode_client_message(input.substr(1));
  } else {
    cairn::wire::decode_server_message(input.substr(1));
  }
}
