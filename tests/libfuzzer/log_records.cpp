// The input is what a frame holds, so that no checksum keeps the fuzzer from the records.
#include <sstream>

#include "recorder/log/text_writer.hpp"
#include "tests/libfuzzer/target.hpp"

void read_input(std::string_view input) {
  static cairn::FramePacker packer(cairn::Packing::fast);
  cairn::LogReader log(std::make_unique<std::istringstream>(packer.pack(input)), "log");
  write_text_form(log, [](std::string_view /*lines*/) {});
}
