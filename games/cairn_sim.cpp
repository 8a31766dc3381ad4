// cairn-sim: the built-in games behind the child-process protocol.
#include <iostream>

#include "games/kits.hpp"
#include "harness/child/child.hpp"

int main(int argc, char** argv) {
  if (argc > 1) {
    const bool asked = std::string_view(argv[1]) == "--help" || std::string_view(argv[1]) == "-h";
    (asked ? std::cout : std::cerr) << "cairn-sim takes no arguments. It serves the built-in games "
                                       "on standard input and output.\n"
                                       "Example: cairn replay run.cairn --against cairn-sim\n";
    return asked ? 0 : 2;
  }
  std::ios::sync_with_stdio(false);
  cairn::serve_protocol({cairn::cave_kit(), cairn::mine_kit()}, std::cin, std::cout);
}
